# Time never reaches 5, though A keeps moving.
A: {Initial: s, Clocks: [x], Deadlines: {s: x < 5}, Transitions: [{from: s, to: same, event: τ}]}
B: {Initial: s, Final: [s, bad], Clocks: [y], Variables: {hit: bool}, Transitions: [{from: s, to: bad, event: τ}, {from: s, to: s, event: τ, when: y >= 10, do: hit = true}]}
Properties: {ok: {invariant: not B.hit}}
