//! The parts of a model that its defects are about.

use std::collections::{BTreeMap, BTreeSet};

use cfsm_model::{ChannelId, Check, MachineId, Model, TransitionId};
use cfsm_system::{Defect, Run, Starved};
use cfsm_verify::Counterexample;

use crate::draw::Mark;
use crate::findings::ReportOn;
use crate::limits::stop_phrase;
use crate::words::{name, state_of};

/// Who and what is at fault at the end of one counterexample.
#[derive(Default)]
pub(super) struct Blame {
    /// Those that are at fault in the state that they end in.
    pub(super) machines: Vec<MachineId>,
    pub(super) transitions: Vec<TransitionId>,
    pub(super) channel: Option<ChannelId>,
}

impl Blame {
    pub(super) fn of(model: &Model, run: &Run, defect: &Defect) -> Self {
        let mut blame = Self::default();
        let mut taken = run.steps.iter().map(|step| step.transition);
        match *defect {
            Defect::Deadlock { ref stuck } => {
                let unfinished = stuck.iter().filter(|it| {
                    !it.held.is_empty() || !state_of(model, &run.end, it.machine).is_final
                });
                blame.machines.extend(unfinished.map(|it| it.machine));
            }
            Defect::UnspecifiedReception { channel, .. }
            | Defect::Starvation {
                starved: Starved::Channel(channel),
                ..
            } => {
                blame.machines.extend(&model.channels[channel].receivers);
                blame.channel = Some(channel);
            }
            Defect::Timelock { .. } => {}
            Defect::Starvation {
                starved: Starved::Machine(machine),
                ..
            } => blame.machines.push(machine),
            Defect::Overflow {
                transition,
                channel,
            } => {
                blame.transitions.push(transition);
                blame.channel = Some(channel);
            }
            Defect::Range { transition, .. } => blame.transitions.push(transition),
            Defect::Livelock { .. } | Defect::Hml { .. } | Defect::Ltl { .. } => {
                let last = run.steps.len().saturating_sub(1);
                blame
                    .transitions
                    .extend(taken.skip(run.loop_start.unwrap_or(last)));
            }
            _ => blame.transitions.extend(taken.next_back()),
        }
        blame
    }

    /// The machines at fault, and those of the transitions at fault.
    pub(super) fn parties(&self, model: &Model) -> impl Iterator<Item = MachineId> {
        let movers = (self.transitions.iter()).map(|&id| model.transitions[id].machine);
        self.machines.iter().copied().chain(movers)
    }
}

/// Every counterexample of a check, if there was one.
pub(super) fn counterexamples<'a>(
    findings: Option<&ReportOn<'a>>,
) -> impl Iterator<Item = &'a Counterexample> + use<'a> {
    let outcomes = findings.map_or(&[][..], |it| &it.report.outcomes);
    outcomes
        .iter()
        .flat_map(|outcome| outcome.distinct().map(|(_, found)| found))
}

/// `✘ deadlock`: a defect's mark in words, for those who cannot see its colour.
pub(super) fn flag(model: &Model, check: Check) -> String {
    format!("✘ {}", name(check.name(model)))
}

/// The checks that each of some things violates.
pub(super) struct Flags<K>(BTreeMap<K, BTreeSet<Check>>);

impl<K: Ord> Flags<K> {
    pub(super) fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub(super) fn raise(&mut self, keys: impl IntoIterator<Item = K>, found: &Counterexample) {
        for key in keys {
            self.0.entry(key).or_default().insert(found.defect.check());
        }
    }

    /// Adds a thing's flags to its text, and returns its mark.
    pub(super) fn show(&self, model: &Model, key: K, lines: &mut Vec<String>, idle: bool) -> Mark {
        match self.0.get(&key) {
            Some(checks) => {
                lines.extend(checks.iter().map(|&check| flag(model, check)));
                Mark::Defect
            }
            None if idle => Mark::Unused,
            None => Mark::Plain,
        }
    }
}

/// What the marks that occur mean, and how far they can be trusted. `idle` tells of an unused part.
pub(super) fn legend(findings: Option<&ReportOn>, marks: &[Mark], idle: &str) -> Vec<String> {
    let Some(findings) = findings else {
        return Vec::new();
    };
    let mut notes = Vec::new();
    if marks.contains(&Mark::Defect) {
        notes.push("Red, with ✘: where a counterexample goes wrong.".to_owned());
    }
    if marks.contains(&Mark::Unused) {
        notes.push(format!("Grey and dashed: {idle}{}.", findings.scope()));
    }
    let stop = findings.report.search.stopped.map(stop_phrase);
    notes.extend(stop.map(|stop| format!("The search {stop}, so marks may be missing.")));
    notes
}
