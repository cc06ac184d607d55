# Starvation: the batch job waits for an idle database, and the web shop, once open, always starts
# its next session before it ends the last one.
#
# This is no deadlock: the database keeps moving and has a transition for the batch job's message.
# Only the whole state graph shows that it never gets to take it.
#
# expect: starvation violated after 3 steps, others proved
Shop:
  Initial: closed
  Transitions:
    - {from: closed, to: connecting, event: -connect, channel: Database}
    - {from: connecting, to: open, event: +connected}
    - {from: open, to: renewing, event: -connect, channel: Database}
    - {from: renewing, to: open, event: [+connected, -disconnect], channel: Database}
Batch:
  Initial: start
  Final: [done]
  Transitions:
    - {from: start, to: waiting, event: -backup, channel: Database}
    - {from: waiting, to: done, event: +saved}
Database:
  Initial: up
  Variables: {sessions: 0..2}
  Transitions:
    - {from: up, to: up, event: [+connect, -connected], channel: Shop, do: sessions = sessions + 1}
    - {from: up, to: up, event: +disconnect, do: sessions = sessions - 1}
    - {from: up, to: up, event: [+backup, -saved], channel: Batch, when: sessions == 0}
