//! Whether two graphs behave alike, and the smallest graph that behaves like one.
//!
//! Both start from the quotient by strong or branching bisimilarity, which keeps every relation
//! here. So the dearer algorithms, and the closure under silent steps, never see the whole graph.

mod actions;
mod bisimulation;
mod distinction;
mod formula;
mod game;
mod minimize;
mod quotient;
mod refine;
mod sets;
mod traces;

pub use actions::{ActionGraph, SILENT};
use cfsm_graph::{Budget, Graph, Node, Stop};

use actions::Rules;
use game::Sides;

pub use distinction::{Distinction, Modality};
pub use minimize::minimize;

/// A way in which two systems can be alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// Each can match every step of the other, and they stay so.
    Bisimilar,
    /// Each is simulated by the other.
    Similar,
    /// The second can match every step of the first, and stays able to.
    Simulated,
    /// They have the same sequences of actions.
    SameTraces,
    /// The second has every sequence of actions that the first has.
    TracesIncluded,
}

impl Relation {
    /// All of them, the finest first.
    pub const ALL: [Self; 5] = [
        Self::Bisimilar,
        Self::Similar,
        Self::Simulated,
        Self::SameTraces,
        Self::TracesIncluded,
    ];

    /// Its name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bisimilar => "bisimilar",
            Self::Similar => "similar",
            Self::Simulated => "simulated",
            Self::SameTraces => "same-traces",
            Self::TracesIncluded => "traces-included",
        }
    }

    /// Whether the steps of the second system have to be matched too.
    pub fn is_symmetric(self) -> bool {
        !matches!(self, Self::Simulated | Self::TracesIncluded)
    }
}

/// What two graphs show about a relation.
#[derive(Clone, Debug)]
pub enum Likeness {
    /// It holds between the graphs as they are, whatever their open nodes lack.
    Alike,
    /// It fails, whichever steps the open nodes lack.
    Different(Distinction),
    /// It fails between the graphs as they are, but a step that they lack might mend that.
    Doubtful(Distinction),
}

/// Decides a relation between the initial nodes of two graphs.
pub fn compare<'b>(
    systems: [ActionGraph<'b>; 2],
    relation: Relation,
    is_weak: bool,
    budget: &'b Budget<'b>,
) -> Result<Likeness, Stop> {
    let (graph, roots) = quotient::reduced(systems, is_weak, budget)?;
    if roots[0] == roots[1] {
        return Ok(Likeness::Alike);
    }
    let distinguish = |minds_open| {
        let rules = Rules {
            is_weak,
            minds_open,
        };
        distinguish(&graph, roots, relation, rules, budget)
    };
    let Some(apparent) = distinguish(false)? else {
        return Ok(Likeness::Alike);
    };
    if !graph.nodes().any(|node| graph.is_open(node)) {
        return Ok(Likeness::Different(apparent));
    }
    Ok(distinguish(true)?.map_or(Likeness::Doubtful(apparent), Likeness::Different))
}

fn distinguish<'b>(
    graph: &Graph,
    roots: [Node; 2],
    relation: Relation,
    rules: Rules,
    budget: &'b Budget<'b>,
) -> Result<Option<Distinction>, Stop> {
    let one_way = |pair| match relation {
        Relation::Bisimilar if rules.minds_open => {
            game::play(graph, pair, Sides::Both, rules, budget)
        }
        Relation::Bisimilar => bisimulation::distinguish(graph, pair, rules, budget),
        Relation::Similar | Relation::Simulated => {
            game::play(graph, pair, Sides::First, rules, budget)
        }
        Relation::SameTraces | Relation::TracesIncluded => {
            traces::unmatched(graph, pair, rules, budget)
        }
    };
    let forth = one_way(roots)?;
    if forth.is_some() || !matches!(relation, Relation::Similar | Relation::SameTraces) {
        return Ok(forth);
    }
    let back = one_way([roots[1], roots[0]])?;
    Ok(back.map(|found| Distinction { holder: 1, ..found }))
}
