# A deadlock: after a wrong password the server waits for another try, but never tells the client.
# To mend it, have the server send `denied`, and the client go back to `start` on receiving it.
#
# expect: deadlock violated after 3 steps, starvation violated, others proved
Client:
  Initial_global_state: [start]
  States: [start, waiting, logged_in]
  Final_states: [logged_in]
  Transitions:
    - {from: start, to: waiting, event: -login, channel: Server}
    - {from: waiting, to: logged_in, event: +welcome}
Server:
  Initial_global_state: [listening]
  States: [listening, checking, serving]
  Final_states: [serving]
  Transitions:
    - {from: listening, to: checking, event: +login}
    - {from: checking, to: serving, event: -welcome, channel: Client}
    - {from: checking, to: listening, event: τ wrong password}
