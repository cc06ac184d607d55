//! The start of the state graph, unpacked, for those who draw it.

use std::collections::HashMap;

use cfsm_model::{ChannelId, Model, PropertyKind};
use cfsm_system::{Attempt, Snapshot, Step, System};

use crate::{Check, Node, Options, VerifyError};

/// The states that are nearest the initial one.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The bound.
    pub bound: u32,
    /// In breadth-first order.
    pub states: Vec<ExcerptState>,
}

/// One state of an [`Excerpt`].
#[derive(Clone, Debug)]
pub struct ExcerptState {
    /// What it is.
    pub snapshot: Snapshot,
    /// Its steps to other states of the excerpt.
    pub steps: Vec<(Step, Node)>,
    /// The number of its steps to states past the limit.
    pub left_out: usize,
    /// Whether the bound cuts a step from it.
    pub is_cut: bool,
    /// The selected checks that it violates by itself, whatever run leads to it.
    pub violates: Vec<Check>,
}

impl Excerpt {
    /// Whether it has every state within the bound.
    pub fn is_whole(&self) -> bool {
        self.states.iter().all(|state| state.left_out == 0)
    }
}

/// Up to `most` states of a model. Of the options, only the bound and the checks matter.
pub fn excerpt(model: &Model, options: &Options, most: usize) -> Result<Excerpt, VerifyError> {
    let (bound, checks) = (options.first_bound(), options.checks.resolve(model)?.checks);
    if model.is_timed() {
        return Err(VerifyError::NotWithClocks("--view states".to_owned()));
    }
    // The monitors of orders would multiply the states.
    let invariants = model.properties.indices().filter(|&id| {
        matches!(model.properties[id].kind, PropertyKind::Invariant(_))
            && checks.contains(&Check::Property(id))
    });
    let mut system = System::new(model, bound, &invariants.collect::<Vec<_>>());
    loop {
        match nearest(&system, &checks, most) {
            Ok(states) => return Ok(Excerpt { bound, states }),
            Err(cramped) => system.widen_keeping(cramped, &mut []),
        }
    }
}

/// Fails with a channel that needs more slots.
fn nearest(system: &System, checks: &[Check], most: usize) -> Result<Vec<ExcerptState>, ChannelId> {
    let mut packed = vec![system.initial()];
    let mut nodes = HashMap::from([(system.initial(), Node::new(0))]);
    let mut states = Vec::new();
    while let Some(state) = packed.get(states.len()).cloned() {
        let (mut steps, mut left_out, mut cuts) = (Vec::new(), 0, Vec::new());
        system.attempt_all(&state, |_, attempt| match attempt {
            Attempt::Fired(firing) => {
                if packed.len() < most && !nodes.contains_key(firing.target) {
                    nodes.insert(firing.target.to_vec(), Node::new(packed.len()));
                    packed.push(firing.target.to_vec());
                }
                match nodes.get(firing.target) {
                    Some(&target) => steps.push((system.describe(&state, &firing), target)),
                    None => left_out += 1,
                }
            }
            Attempt::Cut(channel) => cuts.push(channel),
            Attempt::Failed(_) | Attempt::Held => {}
        });
        if let Some(&cramped) = cuts.iter().find(|&&channel| system.is_cramped(channel)) {
            return Err(cramped);
        }
        let defects = system.defects(&state, &state);
        let is_violated = |check: &Check| defects.iter().any(|it| Check::violated_by(it) == *check);
        states.push(ExcerptState {
            snapshot: system.unpack(&state),
            steps,
            left_out,
            is_cut: !cuts.is_empty(),
            violates: checks.iter().copied().filter(is_violated).collect(),
        });
    }
    Ok(states)
}
