//! Compares two systems, and says no more than their searches support.

use std::collections::BTreeSet;

use cfsm_graph::{Budget, Limit, Limits, Phase, Progress, Stop};
use cfsm_logic::compare::{Distinction, Likeness};
use cfsm_model::hml::Formula;

use crate::behaviour::{Behaviour, Observable, SharedActions};
use crate::{Doubt, Statistics, Verdict};

pub use cfsm_logic::compare::Relation;

/// The result of comparing two systems.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The question.
    pub relation: Relation,
    /// Whether silent steps went unobserved.
    pub is_weak: bool,
    /// The answer.
    pub verdict: Verdict,
    /// Why the comparison ended early, if it did.
    pub stopped: Option<Stop>,
    /// The limit that ended it.
    pub limit: Option<Limit>,
    /// How much of each system was searched.
    pub searches: [Statistics; 2],
    /// How the searched graphs differ. It holds of the systems only if the verdict is `Violated`.
    pub difference: Option<Difference>,
    /// For each system, the actions that only it was seen to do.
    pub unshared: [Vec<String>; 2],
    /// The actions whose values were ignored, because one system gives them none.
    pub blurred: Vec<String>,
}

/// Something that is true of one system and false of the other.
#[derive(Clone, Debug)]
pub struct Difference {
    /// The system of which it is true: 0 or 1.
    pub holder: usize,
    /// It, in Hennessy-Milner logic.
    pub formula: Formula,
    /// The actions, if all that it says is that they can happen in turn.
    pub trace: Option<Vec<String>>,
}

/// Decides a relation. The limit on states is for each system, and the others are for the whole.
pub fn compare(
    subjects: [&dyn Observable; 2],
    bound: u32,
    relation: Relation,
    is_weak: bool,
    limits: &Limits,
    progress: &Progress,
) -> Comparison {
    let mut comparison = Comparison {
        relation,
        is_weak,
        verdict: Verdict::Unknown(Doubt::Stopped),
        stopped: None,
        limit: None,
        searches: Default::default(),
        difference: None,
        unshared: Default::default(),
        blurred: Vec::new(),
    };
    let ended = comparison.decide(subjects, bound, &Budget::new(limits, progress));
    let [first, second] = comparison.searches.each_ref().map(|search| search.stopped);
    comparison.stopped = ended.err().or(first).or(second);
    comparison.limit = comparison.stopped.and_then(|stop| limits.behind(stop));
    comparison
}

impl Comparison {
    fn decide<'b>(
        &mut self,
        subjects: [&'b dyn Observable; 2],
        bound: u32,
        budget: &'b Budget<'b>,
    ) -> Result<(), Stop> {
        let mut search = |at: usize| {
            let behaviour;
            (self.searches[at], behaviour) = subjects[at].behaviour(bound, budget);
            behaviour
        };
        let systems = [search(0)?, search(1)?];
        let alphabet = SharedActions::new(&systems);
        let names = systems.each_ref().map(Behaviour::names);
        self.unshared = [0, 1].map(|at| names[at].difference(&names[1 - at]).cloned().collect());
        let blurred: BTreeSet<_> = systems.iter().flat_map(|it| alphabet.blurred(it)).collect();
        self.blurred = blurred.into_iter().map(String::from).collect();

        budget.progress().begin(Phase::Compare);
        let (relation, is_weak) = (self.relation, self.is_weak);
        let systems = systems.map(|system| alphabet.observe(system));
        let likeness = cfsm_logic::compare::compare(systems, relation, is_weak, budget)?;
        let named = |found: Distinction| Difference {
            holder: found.holder,
            formula: found.formula(is_weak, |action| alphabet.name(action)),
            trace: (found.trace()).map(|all| all.into_iter().map(|it| alphabet.name(it)).collect()),
        };
        let [first, second] = self.searches.each_ref().map(|search| search.gap);
        (self.verdict, self.difference) = match likeness {
            // More steps of the second system can only help it to match the first.
            Likeness::Alike => (
                Verdict::passed(first.max(second.filter(|_| relation.is_symmetric()))),
                None,
            ),
            Likeness::Different(found) => (Verdict::Violated, Some(named(found))),
            Likeness::Doubtful(found) => {
                let doubt = first.max(second).unwrap_or(Doubt::Stopped);
                // Where a limit cut the graph off, a difference is only that cut.
                let found = Some(found).filter(|_| doubt != Doubt::Stopped);
                (Verdict::Unknown(doubt), found.map(named))
            }
        };
        Ok(())
    }
}
