# A livelock: two replicas each take the other for the leader, and pass a write back and forth.
#
# An `action` marks a step as progress that the outside world sees. A livelock is a cycle without
# one. Something is always moving, and a replica may yet take over, so the default checks pass.
#
# expect: all proved
# expect --check livelock: livelock violated
Client:
  Initial: ready
  Transitions:
    - {from: ready, to: waiting, event: -write, channel: "Replica[0]", action: submit}
    - {from: waiting, to: ready, event: +stored, action: confirm}
Replica[2]:
  Initial: leader
  Final: [leader, follower]
  Transitions:
    - {from: leader, to: leader, event: [+write, -stored], channel: Client}
    - {from: leader, to: leader, event: [+forward, -stored], channel: ["Replica[1 - id]", Client]}
    # The bug: a replica steps down without making sure that the other one leads.
    - {from: leader, to: follower, event: τ step down}
    - {from: follower, to: leader, event: τ take over}
    - {from: follower, to: follower, event: [+write, -forward], channel: [Client, "Replica[1 - id]"]}
    - {from: follower, to: follower, event: [+forward, -forward], channel: "Replica[1 - id]"}
