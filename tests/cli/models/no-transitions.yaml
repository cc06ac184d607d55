# With ON=0, no copy of the transition of A exists.
Parameters: {ON: 0}
A:
  Initial: s
  Transitions: [{from: s, to: same, event: τ, when: ON == 1}]
B:
  Initial: s
  Final: t
  Transitions: [{from: s, to: t, event: τ}]
