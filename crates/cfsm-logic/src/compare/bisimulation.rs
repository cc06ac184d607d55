//! Bisimilarity, and a formula of the least depth where it fails.
//!
//! Two nodes are together after round k exactly when no formula of depth k tells them apart.

use cfsm_graph::{Budget, Graph, Node, Stop};

use super::Distinction;
use super::actions::Rules;
use super::distinction::{Attack, paired};
use super::quotient::edges_with;
use super::refine::{BlockPartition, Criteria};
use super::sets::saturate;

/// Takes open nodes as they are.
pub(super) fn distinguish<'b>(
    graph: &Graph,
    roots: [Node; 2],
    rules: Rules,
    budget: &'b Budget<'b>,
) -> Result<Option<Distinction>, Stop> {
    let weak = rules.is_weak.then(|| saturate(graph, budget)).transpose()?;
    match &weak {
        Some(weak) => by_refinement(weak, roots, rules, budget),
        None => by_refinement(graph, roots, rules, budget),
    }
}

fn by_refinement<'b>(
    graph: &Graph,
    roots: [Node; 2],
    rules: Rules,
    budget: &'b Budget<'b>,
) -> Result<Option<Distinction>, Stop> {
    let criteria = Criteria {
        is_branching: false,
        minds_open: false,
        until_apart: Some(roots),
    };
    let partition = BlockPartition::new(graph, criteria, budget)?;
    if partition.of(roots[0]) == partition.of(roots[1]) {
        return Ok(None);
    }
    let attack = |pair| Ok(attack(graph, &partition, pair));
    Distinction::of_strategy(roots, rules.is_weak, attack, budget).map(Some)
}

/// Of the steps that parted a pair, one with the fewest kinds of match.
fn attack(graph: &Graph, partition: &BlockPartition, pair: [Node; 2]) -> Attack {
    let round = partition.parting(pair) - 1;
    // One target in each block of that round stands for all of them.
    let kinds = |node, action| {
        let targets = edges_with(graph, node, action).iter().map(|it| it.target);
        let mut kinds = Vec::from_iter(targets.map(|it| (partition.after(round, it), it)));
        kinds.sort_unstable();
        kinds.dedup_by_key(|&mut (block, _)| block);
        kinds
    };
    let attack_with = |side: usize, action| {
        let matches = kinds(pair[1 - side], action);
        let is_unmatched =
            |&(block, _): &(u32, Node)| matches.binary_search_by_key(&block, |it| it.0).is_err();
        let (_, target) = kinds(pair[side], action).into_iter().find(is_unmatched)?;
        // The formula against one match is also against all that were still with it then.
        let keyed = matches.iter().map(|&(_, other)| {
            let round = partition.parting([target, other]);
            ((round, partition.after(round, other)), other)
        });
        let mut keyed = Vec::from_iter(keyed);
        keyed.sort_unstable();
        keyed.dedup_by_key(|&mut (key, _)| key);
        let outcomes = keyed.iter().map(|&(_, other)| paired(side, target, other));
        Some(Attack {
            side,
            action,
            outcomes: outcomes.collect(),
        })
    };
    let attacks = [0, 1].into_iter().flat_map(|side| {
        let groups = graph.edges(pair[side]).chunk_by(|a, b| a.label == b.label);
        groups.filter_map(move |group| attack_with(side, group[0].label))
    });
    let best = attacks.min_by_key(|attack| attack.outcomes.len());
    best.expect("the signatures of a parted pair differed")
}
