# `never` is met for no values of the parameters.
Parameters: {OPEN: 5, WALK: 3}
Door:
  Initial: shut
  Clocks: [x]
  Deadlines: {open: x <= OPEN}
  Transitions:
    - {from: shut, to: open, event: -go, channel: Walker, do: x = 0}
    - {from: open, to: closed, event: τ, when: x >= OPEN}
  Final: closed
Walker:
  Initial: outside
  Clocks: [y]
  Deadlines: {walking: y <= WALK}
  Transitions:
    - {from: outside, to: walking, event: +go, do: y = 0, urgent: true}
    - {from: walking, to: inside, event: τ, when: y > 1}
  Final: inside
Properties:
  unhurt: {invariant: not (Door @ closed and Walker @ walking)}
  never: {reachable: Door @ shut and Walker @ inside}
