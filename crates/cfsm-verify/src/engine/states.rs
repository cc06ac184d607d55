//! The answers that single states give, whichever engine has seen them.

use std::collections::{BTreeMap, BTreeSet};

use cfsm_graph::Stop;
use cfsm_model::{Check, MachineId, Model, PropertyKind, StateId, TransitionId};
use cfsm_system::{Coverage, FindingKey, Observations};
use petgraph::graphmap::DiGraphMap;
use petgraph::visit::{Dfs, Walker};

use super::{Answer, Findings};
use crate::{ChannelUse, Doubt, NeverEntered, Statistics};

/// Completes the statistics of a search from what it saw.
pub(crate) fn statistics(
    seen: &Observations,
    stopped: Option<Stop>,
    counts: Statistics,
) -> Statistics {
    let doubts = seen.keys.keys().filter_map(|key| match key.check() {
        Check::Overflow => Some(Doubt::Bound),
        Check::Range => Some(Doubt::RangeError),
        _ => None,
    });
    let usage = |(id, &peak)| ChannelUse {
        peak,
        is_cut: seen.keys.contains_key(&FindingKey::Overflow(id)),
    };
    Statistics {
        stopped,
        gap: doubts.chain(stopped.map(|_| Doubt::Stopped)).max(),
        channels: seen.peaks.iter_enumerated().map(usage).collect(),
        ..counts
    }
}

/// The findings of a search about some checks.
pub(crate) fn findings(
    model: &Model,
    checks: impl Iterator<Item = Check>,
    seen: &Observations,
    search: Statistics,
) -> Findings {
    let mut keys = Vec::from_iter(seen.keys.iter().map(|(&key, &rank)| (rank, key)));
    keys.sort_unstable();
    let fired = || {
        model
            .transitions
            .iter()
            .zip(&seen.coverage)
            .filter(|it| *it.1 == Coverage::Fired)
            .map(|it| it.0)
    };
    let answer = |check: Check| Answer {
        keys: keys
            .iter()
            .map(|&(_, key)| key)
            .filter(|key| key.check() == check)
            .collect(),
        gap: search.gap,
        is_vacuous: match (
            check,
            check
                .property(model)
                .map(|it| (&it.kind, it.premises.len())),
        ) {
            (_, Some((PropertyKind::Order(monitor), _))) => !fired()
                .filter_map(|it| it.action.as_ref())
                .any(|call| monitor.follows(call.action)),
            (Check::Property(id), Some((_, premises))) => {
                (0..premises).any(|number| !seen.premises.contains(&(id, number)))
            }
            _ => false,
        },
        never_entered: match check {
            Check::NonExecutable => never_entered(model, fired().map(|it| (it.machine, it.to))),
            _ => Vec::new(),
        },
        ..Answer::default()
    };
    Findings {
        answers: checks.map(|check| (check, answer(check))).collect(),
        never_fired: never_fired(model, seen),
        search: Some(search),
        ..Findings::default()
    }
}

/// The states that no instance of a machine starts in or has `entered`.
pub(crate) fn never_entered(
    model: &Model,
    entered: impl Iterator<Item = (MachineId, StateId)>,
) -> Vec<NeverEntered> {
    let ids = Vec::from_iter(model.machines.indices());
    let families = ids.chunk_by(|&a, &b| model.machines[a].family == model.machines[b].family);
    let firsts = Vec::from_iter(families.flat_map(|family| family.iter().map(|_| family[0])));
    let in_family = |(machine, state): (MachineId, StateId)| (firsts[machine.index()], state);
    let starts = || {
        model
            .machines
            .iter_enumerated()
            .map(|(id, machine)| (id, machine.initial))
    };

    let leaders = ids.iter().filter(|&&id| firsts[id.index()] == id);
    let mut missing = BTreeSet::from_iter(leaders.flat_map(|&id| {
        model.machines[id]
            .states
            .indices()
            .map(move |state| (id, state))
    }));
    starts()
        .chain(entered)
        .for_each(|state| _ = missing.remove(&in_family(state)));
    if missing.is_empty() {
        return Vec::new();
    }
    let graph = DiGraphMap::<_, ()>::from_edges(
        model
            .transitions
            .iter()
            .map(|it| ((it.machine, it.from), (it.machine, it.to))),
    );
    let connected = BTreeSet::from_iter(
        starts()
            .flat_map(|start| Dfs::new(&graph, start).iter(&graph))
            .map(in_family),
    );
    let describe = |(machine, state)| NeverEntered {
        machine,
        state,
        is_disconnected: !connected.contains(&(machine, state)),
    };
    missing.into_iter().map(describe).collect()
}

/// The first copy of each written transition of which no copy could ever fire.
fn never_fired(model: &Model, seen: &Observations) -> Vec<TransitionId> {
    let mut idle = BTreeMap::new();
    for (id, transition) in model.transitions.iter_enumerated() {
        if seen.coverage[id] == Coverage::Idle {
            idle.entry(transition.span).or_insert(id);
        }
    }
    for (transition, &coverage) in model.transitions.iter().zip(&seen.coverage) {
        if coverage != Coverage::Idle {
            idle.remove(&transition.span);
        }
    }
    idle.into_values().collect()
}
