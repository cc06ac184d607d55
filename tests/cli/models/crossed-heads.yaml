# Each `data` looks readable by way of the other channel, and R is never frozen.
R:
  Initial: s
  Transitions:
    - {from: s, to: up, event: +hi}
    - {from: up, to: same, event: "+*"}
    - {from: "*", to: same, event: τ tick}
X: &peer
  Initial: s
  Final: u
  Transitions:
    - {from: s, to: t, event: -hi, channel: R}
    - {from: [s, t], to: u, event: -data, channel: R}
Y: *peer
