//! Trace inclusion, by the subset construction: follows one system node by node, and the other as the set of its nodes.

use cfsm_graph::{Budget, Buffer, Graph, Label, Lists, Node, Stop};

use super::actions::Rules;
use super::sets::{SetId, Sets};
use super::{Distinction, SILENT};

/// A shortest trace that the first node has and the second lacks.
pub(super) fn unmatched<'b>(
    graph: &Graph,
    [first, second]: [Node; 2],
    rules: Rules,
    budget: &'b Budget<'b>,
) -> Result<Option<Distinction>, Stop> {
    let mut sets = Sets::new(graph, rules.is_weak, budget)?;
    let mut places = Lists::new(budget);
    // For each place but the first, the place before it and the action between them.
    let mut origins = Buffer::<(u32, Label)>::new(budget);
    places.intern(&[first.raw(), sets.start(second)?.0])?;
    let is_hidden = |action| rules.is_weak && action == SILENT;

    let mut level = 0..1;
    while !level.is_empty() {
        // Hidden steps add nothing to a trace, so they widen the level before any action is taken.
        for takes_hidden in [true, false] {
            let mut at = level.start;
            while at < level.end {
                budget.tick(at as usize)?;
                let (node, set) = (Node::from_raw(places.get(at)[0]), SetId(places.get(at)[1]));
                let is_safe = sets.contains(set, node) || rules.minds_open && sets.is_open(set);
                let edges = if is_safe { &[] } else { graph.edges(node) };
                for edge in edges
                    .iter()
                    .filter(|it| is_hidden(it.label) == takes_hidden)
                {
                    let after = sets.after(set, edge.label)?;
                    if sets.members(after).is_empty() {
                        let back = |&(place, _): &(u32, Label)| {
                            Some(origins[place.checked_sub(1)? as usize])
                        };
                        let steps = std::iter::successors(Some((at, edge.label)), back);
                        let actions = steps.map(|it| it.1).filter(|&it| !is_hidden(it));
                        return Ok(Some(Distinction::of_trace(actions)));
                    }
                    if places.intern(&[edge.target.raw(), after.0])?.1 {
                        origins.push((at, edge.label))?;
                        level.end += u32::from(takes_hidden);
                    }
                }
                at += 1;
            }
        }
        level = level.end..places.count() as u32;
    }
    Ok(None)
}
