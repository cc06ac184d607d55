# The deadline of `u` forbids the urgent send, so it is not cut and does not stop time.
A:
  Initial: s
  Clocks: [x]
  Deadlines: {u: x <= 1}
  Transitions:
    - {from: s, to: t, event: -m, channel: B, when: x == 2}
    - {from: t, to: u, event: -m, channel: B, urgent: true}
    - {from: t, to: bad, event: τ, when: x >= 3}
B: {Initial: s, Transitions: [{from: never, to: same, event: +m}]}
Properties: {ok: {invariant: not A @ bad}}
