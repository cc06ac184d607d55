# The invariant breaks only with five messages in the channel.
A:
  Initial: s
  Final: s
  Variables: {n: 0..5}
  Transitions:
    - {from: s, to: s, event: -m, channel: B, when: n < 5, do: n = n + 1}
    - {from: s, to: s, event: -go, channel: C, when: n == 5, do: n = 0}
B:
  Initial: s
  Final: s
  Transitions:
    - {from: s, to: s, event: +m}
C: {Initial: s, Final: s, Transitions: [{from: s, to: s, event: +go}]}
Properties:
  short: {invariant: len(A -> B) < 5}
