# A lock server for N clients, and why a lease that runs out is not a release.
#
# All clients write to one mailbox. It has the fault `reorder`, so the server can pick a `release`
# from behind the requests that it cannot grant yet. Try `--faults none`: in a first-in, first-out
# mailbox a second request blocks the release for ever.
#
# BUG=1: the server takes the lock back from a holder that seems dead, but is only slow.
#
# expect: all proved
# expect --set N=4 --bound 5 --check all: all proved
# expect --faults none: unspecified-reception violated, starvation violated
# expect --set BUG=1 --set N=2 --bound 3: mutual-exclusion violated after 7 steps, takes-turns violated after 7 steps, starvation unknown
Parameters: {N: 3, BUG: 0}
Messages:
  acquire: [0..N-1]   # who asks
Channels:
  Mailbox: {faults: [reorder]}
Client[N]:
  Initial: idle
  Transitions:
    - {from: idle, to: waiting, event: -acquire(id), channel: Mailbox}
    - {from: waiting, to: holding, event: +grant, action: enter(id)}
    - {from: holding, to: idle, event: -release, channel: Mailbox, action: leave(id)}
Server:
  Initial: free
  Transitions:
    - {for: c in 0..N-1, from: free, to: taken, event: [+acquire(c), -grant], channel: [Mailbox, "Client[c]"]}
    - {from: taken, to: free, event: +release, channel: Mailbox}
    - {from: taken, to: free, event: τ lease runs out, when: BUG == 1}
Properties:
  mutual-exclusion: {invariant: "count(c in 0..N-1, Client[c] @ holding) <= 1"}
  takes-turns: {order: (enter leave)*}
