# `ok` needs P < 3 within bound 4, and holds for no P beyond it.
Parameters: {P: 1}
A:
  Initial: s
  Clocks: [x]
  Variables: {n: 0..5}
  Transitions:
    - {from: s, to: bad, event: τ, when: x >= 3 and x <= P}
    - {from: s, to: s, event: -m, channel: B, when: n < 5, do: n = n + 1}
    - {from: s, to: bad, event: τ, when: len(A -> B) == 5}
B: {Initial: s, Transitions: [{from: s, to: s, event: +m}]}
Properties: {ok: {invariant: not A @ bad}, short: {invariant: len(A -> B) < 5}}
