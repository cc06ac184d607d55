# The server may drop the request and idle on, so the client waits for ever.
Client:
  Initial: s
  Final: done
  Transitions:
    - {from: s, to: wait, event: -req, channel: Server}
    - {from: wait, to: done, event: +rsp}
Server:
  Initial: s
  Transitions:
    - {from: s, to: idle, event: [+req, -rsp], channel: Client}
    - {from: s, to: idle, event: +req, action: drop}
    - {from: idle, to: same, event: τ tick}
