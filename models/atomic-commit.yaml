# Two-phase commit with N participants: why a participant that has voted yes must wait, and what
# that costs.
#
# The coordinator asks everyone, counts the votes and announces the decision. It may run out of
# patience while it counts; it then decides to abort.
#
# BUG=1: a prepared participant runs out of patience too, and aborts while the others commit.
# CRASH=1: the coordinator may die before everyone has the decision. Nobody decides wrongly, but
# prepared participants wait for ever: two-phase commit blocks.
#
# expect: all proved
# expect --set N=4 --check all: all proved
# expect --set BUG=1: agreement violated, others proved
# expect --set CRASH=1: deadlock violated, starvation violated, others proved
Parameters: {N: 3, BUG: 0, CRASH: 0}
Messages:
  vote: [bool]
  decision: [bool]   # true to commit
Coordinator:
  Initial: asking
  Final: [done]
  Variables:
    turn: 0..N-1   # how many have been asked, heard or told in this phase
    commit: {type: bool, initial: true}
  Transitions:
    # A channel's index is a constant, so `for` makes a copy for each participant.
    - {for: p in 0..N-2, from: asking, to: asking, event: -prepare, channel: "Participant[p]", when: turn == p, do: turn = p + 1}
    - {from: asking, to: counting, event: -prepare, channel: "Participant[N - 1]", when: turn == N - 1, do: turn = 0}

    - {from: counting, to: counting, event: +vote(yes), when: turn < N - 1, do: commit = commit and yes; turn = turn + 1}
    - {from: counting, to: telling, event: +vote(yes), when: turn == N - 1, do: commit = commit and yes; turn = 0}
    - {from: counting, to: telling, event: τ timeout, do: commit = false; turn = 0}

    - {for: p in 0..N-2, from: telling, to: telling, event: -decision(commit), channel: "Participant[p]", when: turn == p, do: turn = p + 1}
    - {from: telling, to: done, event: -decision(commit), channel: "Participant[N - 1]", when: turn == N - 1}
    - {from: telling, to: done, event: τ crash, when: CRASH == 1}
    - {from: done, to: done, event: +vote(_)}   # too late to count
Participant[N]:
  Initial: working
  Final: [committed, aborted]
  Transitions:
    - {from: working, to: prepared, event: [+prepare, -vote(true)], channel: Coordinator}
    - {from: working, to: aborted, event: [+prepare, -vote(false)], channel: Coordinator}
    - {from: prepared, to: committed, event: +decision(true)}
    - {from: prepared, to: aborted, event: +decision(false)}
    - {from: prepared, to: aborted, event: τ timeout, when: BUG == 1}
    - {from: aborted, to: aborted, event: +decision(_)}
Properties:
  agreement:
    invariant: not (any(p in 0..N-1, Participant[p] @ committed) and any(p in 0..N-1, Participant[p] @ aborted))
  can-commit:
    reachable: all(p in 0..N-1, Participant[p] @ committed)
