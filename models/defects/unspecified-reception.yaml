# An unspecified reception: the client's `cancel` crosses the server's `reply` on the way.
# To mend it, let the client receive `reply` in `cancelling`, and stay there.
#
# expect: unspecified-reception violated after 4 steps, starvation violated, others proved
Client:
  Initial_global_state: [idle]
  States: [idle, waiting, cancelling]
  Transitions:
    - {from: idle, to: waiting, event: -request, channel: Server}
    - {from: waiting, to: idle, event: +reply}
    - {from: waiting, to: cancelling, event: -cancel, channel: Server}
    - {from: cancelling, to: idle, event: +cancelled}
Server:
  Initial_global_state: [idle]
  States: [idle, working, stopping]
  Transitions:
    - {from: idle, to: working, event: +request}
    - {from: working, to: idle, event: -reply, channel: Client}
    - {from: working, to: stopping, event: +cancel}
    - {from: idle, to: stopping, event: +cancel}
    - {from: stopping, to: idle, event: -cancelled, channel: Client}
