# How TCP opens and closes a connection, with the two races that are easy to forget: both ends
# open at once, and both close at once.
#
# Peer[0] always dials; Peer[1] dials or listens. Sequence numbers, data, resets and losses are left
# out. `event: [+SYN, -SYNACK]` receives and answers in one step.
#
# BUG=1: no simultaneous close. A FIN that crosses the peer's own FIN is never received.
# BUG=2: no simultaneous open. Peer[0] then has no use for a SYN.
#
# expect: all proved
# expect --check all: all proved
# expect --set BUG=1: unspecified-reception violated, non-executable violated, both-close-at-once violated, starvation violated
# expect --set BUG=2: unspecified-reception violated after 1 step, starvation violated, others proved
Parameters: {BUG: 0}
Peer[2]:
  Initial: CLOSED
  Final: [DONE]
  Transitions:
    # The three-way handshake.
    - {from: CLOSED, to: LISTEN, event: τ listen, when: id == 1}
    - {from: CLOSED, to: SYN_SENT, event: -SYN, channel: "Peer[1 - id]"}
    - {from: LISTEN, to: SYN_RECEIVED, event: [+SYN, -SYNACK], channel: "Peer[1 - id]"}
    - {from: SYN_SENT, to: ESTABLISHED, event: [+SYNACK, -ACK], channel: "Peer[1 - id]"}
    - {from: SYN_RECEIVED, to: ESTABLISHED, event: +ACK}
    # Both ends dialled.
    - {from: SYN_SENT, to: SYN_RECEIVED, event: [+SYN, -ACK], channel: "Peer[1 - id]", when: BUG != 2}

    # The end that closes first.
    - {from: ESTABLISHED, to: FIN_WAIT_1, event: -FIN, channel: "Peer[1 - id]"}
    - {from: FIN_WAIT_1, to: FIN_WAIT_2, event: +ACK}
    - {from: FIN_WAIT_2, to: TIME_WAIT, event: [+FIN, -ACK], channel: "Peer[1 - id]"}
    - {from: TIME_WAIT, to: DONE, event: τ timeout}
    # The end that closes second.
    - {from: ESTABLISHED, to: CLOSE_WAIT, event: [+FIN, -ACK], channel: "Peer[1 - id]"}
    - {from: CLOSE_WAIT, to: LAST_ACK, event: -FIN, channel: "Peer[1 - id]"}
    - {from: LAST_ACK, to: DONE, event: +ACK}
    # Both ends closed first.
    - {from: FIN_WAIT_1, to: CLOSING, event: [+FIN, -ACK], channel: "Peer[1 - id]", when: BUG != 1}
    - {from: CLOSING, to: TIME_WAIT, event: +ACK}
Properties:
  both-close-at-once: {reachable: "all(i in 0..1, Peer[i] @ CLOSING)"}
  # An end that has finished leaves no peer that still thinks the connection open.
  no-half-open: {invariant: "all(i in 0..1, Peer[i] @ DONE implies not Peer[1 - i] @ ESTABLISHED)"}
