# Time never reaches 5, so B never sends.
A:
  Initial: wait
  Clocks: [x]
  Deadlines: {wait: x < 5}
  Transitions: [{from: wait, to: same, event: +kick, do: x = 0}]
B:
  Initial: s
  Clocks: [y]
  Transitions: [{from: s, to: same, event: -kick, channel: A, when: y >= 10, do: y = 0}]
