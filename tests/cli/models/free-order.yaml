# The first `bad` needs P >= 3, and the one behind s3 happens for every P.
Parameters: {P: 1}
A:
  Initial: s0
  Clocks: [x, y]
  Deadlines: {L: x <= P}
  Transitions:
    - {from: s0, to: L, event: τ, when: x >= 3 and x <= P, do: x = 0, action: bad}
    - {from: L, to: L, event: τ, when: x >= 3 and y >= 0, do: x = 0}
    - {from: s0, to: s1, event: τ}
    - {from: s1, to: s2, event: τ}
    - {from: s2, to: s3, event: τ}
    - {from: s3, to: L, event: τ, when: y >= 100, do: x = 0, action: bad}
B: {Initial: s, Transitions: [{from: t, to: t, event: τ, action: good}]}
Properties:
  p: {order: good bad}
