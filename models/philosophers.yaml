# N dining philosophers and N forks: many small machines, and about ten times the states for each
# further seat. Everyone takes the fork with the lower number first, so nobody deadlocks.
#
# BUG=1: everyone takes the left fork first. Once all hold one, all wait for ever, and their
# requests for the second are never read.
#
# expect --bound 2: all proved
# expect --bound 2 --set N=4: all proved
# expect --bound 2 --set BUG=1: deadlock violated after 15 steps, unspecified-reception violated, starvation violated
Parameters: {N: 3, BUG: 0}
Diner[N]:
  Initial: thinking
  Transitions:
    # Only the last diner sits between a higher fork on the left and a lower one on the right.
    - {from: thinking, to: wants_first, event: -take, channel: "Fork[if(id < N - 1 or BUG == 1, id, 0)]"}
    - {from: wants_first, to: has_first, event: +ok, channel: "Fork[if(id < N - 1 or BUG == 1, id, 0)]"}
    - {from: has_first, to: wants_second, event: -take, channel: "Fork[if(id < N - 1 or BUG == 1, (id + 1) % N, id)]"}
    - {from: wants_second, to: eating, event: +ok, channel: "Fork[if(id < N - 1 or BUG == 1, (id + 1) % N, id)]"}
    - {from: eating, to: leaving, event: -put, channel: "Fork[if(id < N - 1 or BUG == 1, id, 0)]"}
    - {from: leaving, to: thinking, event: -put, channel: "Fork[if(id < N - 1 or BUG == 1, (id + 1) % N, id)]"}
Fork[N]:
  Initial: free
  Variables:
    user: 0..1   # which of its two neighbours; back to 0 when free, so that there is one free state
  Transitions:
    - {for: side in 0..1, from: free, to: asked, event: +take, channel: "Diner[(id - side) % N]", do: user = side}
    - {for: side in 0..1, from: asked, to: held, event: -ok, channel: "Diner[(id - side) % N]", when: user == side}
    - {for: side in 0..1, from: held, to: free, event: +put, channel: "Diner[(id - side) % N]", when: user == side, do: user = 0}
