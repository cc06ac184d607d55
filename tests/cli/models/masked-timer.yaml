# Led can always move, so the timer of Sender never fires.
Channels:
  "* -> *": {faults: [lose]}
Sender:
  Initial: idle
  Transitions:
    - {from: idle, to: waiting, event: -data, channel: Receiver, action: accept}
    - {from: waiting, to: waiting, event: -data, channel: Receiver, when: quiescent}
    - {from: waiting, to: idle, event: +ack}
Receiver:
  Initial: ready
  Transitions:
    - {from: ready, to: ready, event: [+data, -ack], channel: Sender, action: deliver}
Led:
  Initial: off
  Transitions:
    - {from: off, to: on, event: τ}
    - {from: on, to: off, event: τ}
Properties:
  exactly-once: {order: (accept deliver)*}
