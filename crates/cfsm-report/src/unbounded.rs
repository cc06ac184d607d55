//! The method that decided a check beyond the bound, or why none did.

use cfsm_model::Model;
use cfsm_verify::{GiveUpReason, Method};

use crate::limits::stop_phrase;
use crate::words::{counted, name};

pub(crate) fn method_phrase(method: Method) -> String {
    match method {
        Method::Inspection => "by the machines' own graphs".to_owned(),
        Method::Search {
            bound,
            reduced: true,
        } => format!("by a reduced search at bound {bound}"),
        Method::Search { bound, .. } => format!("by a search at bound {bound}"),
        Method::Compatibility { k } => format!("by {k}-multiparty compatibility"),
        Method::Invariant { sets } => {
            format!("by an invariant of {}", counted(sets, "regular set"))
        }
    }
}

/// Why nothing decided, in one sentence.
pub(crate) fn give_up_phrase(model: &Model, give_up_reasons: &[GiveUpReason]) -> String {
    let phrase = |reason: &GiveUpReason| {
        Some(match *reason {
            GiveUpReason::Unneeded | GiveUpReason::HighestBound => return None,
            GiveUpReason::BoundReached(bound) => format!("raising the bound got as far as {bound}, and always cut a step"),
            GiveUpReason::NotSessionAutomata => "k-multiparty compatibility needs plain, deterministic machines on reliable channels, with no state that both sends and receives".to_owned(),
            GiveUpReason::Incompatible(bound) => format!("the machines are not k-multiparty compatible for any k up to {bound}"),
            GiveUpReason::NoInvariant(depth) => format!("no regular invariant was found, with refinement up to depth {depth}"),
            GiveUpReason::Counted(channel) => format!("a regular invariant cannot follow the length of {}, unless it has a capacity of at most 100 or is only compared with numbers up to that", name(&model.channels[channel].name)),
            GiveUpReason::Memory => "a method ran out of memory".to_owned(),
            GiveUpReason::RangeError => "a range error turned up beyond the bound".to_owned(),
            GiveUpReason::Stopped(stop) => format!("the attempt {}", stop_phrase(stop)),
        })
    };
    give_up_reasons
        .iter()
        .filter_map(phrase)
        .collect::<Vec<_>>()
        .join("; ")
}
