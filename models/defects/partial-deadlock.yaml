# A deadlock beside machines that keep running: the worker drops a job without a word, and the
# scheduler waits for its result for ever. The health probe goes on answering, so the system as a
# whole never stops, and a check for "nothing can move" would pass.
#
# expect: deadlock violated after 3 steps, starvation violated, others proved
Scheduler:
  Initial_global_state: [idle]
  States: [idle, waiting]
  Transitions:
    - {from: idle, to: waiting, event: -job, channel: Worker}
    - {from: waiting, to: idle, event: +result}
Worker:
  Initial_global_state: [idle]
  States: [idle, running]
  Final_states: [idle]
  Transitions:
    - {from: idle, to: running, event: +job}
    - {from: running, to: idle, event: -result, channel: Scheduler}
    - {from: running, to: idle, event: τ out of memory}
Monitor:
  Initial_global_state: [idle]
  States: [idle, waiting]
  Transitions:
    - {from: idle, to: waiting, event: -ping, channel: Probe}
    - {from: waiting, to: idle, event: +pong}
Probe:
  Initial_global_state: [idle]
  States: [idle, pinged]
  Transitions:
    - {from: idle, to: pinged, event: +ping}
    - {from: pinged, to: idle, event: -pong, channel: Monitor}
