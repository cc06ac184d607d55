# `+*` takes m once B clears `busy`, although it is too late for `+m` by then.
Variables: {busy: {type: bool, initial: true}}
A:
  Initial: s
  Final: [late, done]
  Clocks: [x]
  Deadlines: {fast: x <= 1}
  Transitions:
    - {from: s, to: fast, event: +m, when: busy}
    - {from: s, to: late, event: "+*"}
    - {from: fast, to: done, event: τ}
B:
  Initial: s
  Final: u
  Clocks: [y]
  Transitions:
    - {from: s, to: t, event: -m, channel: A}
    - {from: t, to: u, event: τ, when: y >= 5, do: busy = false}
Properties: {reads-later: {reachable: A @ late}}
