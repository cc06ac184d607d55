# The deadline of `t` forbids the step that would overflow n.
Parameters: {TOP: 1}
A:
  Initial: s
  Final: s
  Clocks: [x]
  Variables: {n: 0..TOP}
  Deadlines: {t: x <= 3}
  Transitions:
    - {from: s, to: t, event: τ, do: n = n + 1}
    - {from: t, to: u, event: τ}
    - {from: u, to: s, event: τ, when: x > 3}
B: {Initial: s, Transitions: [{from: s, to: s, event: τ}]}
Properties: {once: {invariant: A.n <= 1}}
