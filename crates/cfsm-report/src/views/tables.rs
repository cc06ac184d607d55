//! What the page's stepper shows of machines: those that take part, their channels and variables.

use cfsm_model::Model;
use cfsm_system::{Defect, Run, Snapshot, Step};
use cfsm_verify::trace::Call;
use serde_json::json;

use super::machines::Families;
use super::sequence::Cast;
use super::{variable_name, variable_value};
use crate::present::Tables;
use crate::words::{grouped, machine, name, state_of};

/// The messages that are shown of one channel, and the variables of one run.
const MOST_LETTERS: usize = 16;
const MOST_VARIABLES: usize = 64;

pub(crate) fn tables<'m>(
    model: &'m Model,
    run: &Run,
    defect: Option<&Defect>,
) -> Tables<'m, Model> {
    let (Cast { machines, channels }, families) =
        (Cast::new(model, run, defect), Families::new(model));
    let variables = model
        .variables
        .iter_enumerated()
        .filter(|(_, it)| it.owner.is_none_or(|owner| machines.contains(&owner)));
    let variables = Vec::from_iter(variables.map(|(id, _)| id).take(MOST_VARIABLES));
    let movers = Vec::from_iter(machines.clone());
    Tables {
        names: vec![
            (
                "Machines",
                machines.iter().map(|&id| machine(model, id)).collect(),
            ),
            (
                "Channels",
                channels
                    .iter()
                    .map(|&id| name(&model.channels[id].name))
                    .collect(),
            ),
            (
                "Variables",
                variables
                    .iter()
                    .map(|&id| variable_name(model, id))
                    .collect(),
            ),
        ],
        diagrams: machines.iter().map(|&id| families.part_of[id]).collect(),
        cells: Box::new(move |at: &Snapshot| {
            let machines = machines.iter().map(|&id| json!({"text": name(&state_of(model, at, id).name), "node": at.states[id].index()}));
            let channels = channels.iter().map(|&id| {
                let letters = at.queues[id].iter().take(MOST_LETTERS);
                let mut letters = Vec::from_iter(letters.map(|it| name(Call::message(model, it))));
                if let more @ 1.. = at.queues[id].len() - letters.len() {
                    letters.push(format!("{} more", grouped(more as u64)));
                }
                json!({"letters": letters})
            });
            let variables = variables
                .iter()
                .map(|&id| json!({"text": variable_value(model, at, id)}));
            machines.chain(channels).chain(variables).collect()
        }),
        edge: Box::new(move |step: &Step| {
            let mover = movers
                .binary_search(&model.transitions[step.transition].machine)
                .ok()?;
            Some((mover, families.place_of(model, step.transition).1))
        }),
    }
}
