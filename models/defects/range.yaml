# A range error: the network repeats a `release`, and the pool counts more free connections than
# it has. The search cannot go on from there, so the checks that found nothing are `unknown`.
#
# expect: range violated after 5 steps, non-executable proved, others unknown
# expect --faults none: all proved
Parameters: {SIZE: 2}
Channels:
  Returns: {faults: [duplicate]}
Worker:
  Initial: idle
  Transitions:
    - {from: idle, to: waiting, event: -acquire, channel: Pool}
    - {from: waiting, to: working, event: +connection}
    - {from: working, to: idle, event: -release, channel: Returns}
Pool:
  Initial: open
  Variables:
    free: {type: 0..SIZE, initial: SIZE}
  Transitions:
    - {from: open, to: open, event: [+acquire, -connection], channel: Worker, when: free > 0, do: free = free - 1}
    - {from: open, to: open, event: +release, channel: Returns, do: free = free + 1}
