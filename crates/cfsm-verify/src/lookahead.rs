//! What can still happen from a state.

use cfsm_explore::{Exploration, Findings, Lookahead};
use cfsm_graph::Budget;
use cfsm_model::Model;
use cfsm_system::{Snapshot, System};

use crate::verify::gap;

/// Whether a search found what it looked for. `None` if a cut, a range error or a limit hides that.
pub(crate) fn answer(found: &Exploration, is_found: impl Fn(&Findings) -> bool) -> Option<bool> {
    let is_whole = gap(found).is_none() && !found.findings.is_cramped;
    Some(is_found(&found.findings)).filter(|&is_found| is_found || is_whole)
}

/// Whether some run from a state gives findings that `is_found` accepts.
pub(crate) fn can_lead_to(
    model: &Model,
    bound: u32,
    start: &Snapshot,
    is_found: &(dyn Fn(&Findings) -> bool + Sync),
    budget: &Budget,
) -> Option<bool> {
    // A system of its own, with no monitors to multiply the states.
    let mut system = System::new(model, bound, &[]);
    loop {
        let state = system.adopt(start);
        let found = Lookahead::new(&system, budget)
            .ok()?
            .search(&state, is_found, budget);
        let answer = answer(&found, is_found);
        if answer.is_some() || !found.findings.is_cramped || found.stopped.is_some() {
            return answer;
        }
        system
            .widen(|channel| found.findings.peaks[channel].max(start.queues[channel].len() as u32));
    }
}
