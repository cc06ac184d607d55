//! The `hml` and `ltl` properties of a model, decided on its state graph.

mod atoms;
mod confirm;
mod duties;
mod recheck;

use std::collections::BTreeMap;

use cfsm_explore::StateGraph;
use cfsm_graph::{Budget, Label, Node, Path, Phase, Stop};
use cfsm_logic::hml::Answer;
use cfsm_logic::ltl;
use cfsm_model::{PropertyId, PropertyKind, Symbol, hml};
use cfsm_system::Defect;

use crate::liveness::Liveness;
use crate::verify::passed;
use crate::{Counterexample, Doubt, Outcome, Verdict, VerifyError};
use atoms::{Reading, shows};
use duties::Duties;

pub(crate) use atoms::holds_emptily;
pub(crate) use confirm::breach;
pub(crate) use recheck::is_still_false;

/// An `hml` formula, and the actions that its names stand for.
type Hml<'a> = (&'a hml::Formula, &'a BTreeMap<String, Symbol>);

fn ask(
    states: &StateGraph,
    (formula, symbols): Hml,
    question: (hml::TermId, Node),
    budget: &Budget,
) -> Result<Answer, Stop> {
    let steps = &states.steps;
    let matches =
        |label: Label, name: &str| symbols.get(name).is_some_and(|it| shows(&steps[label], it));
    let is_silent = |label: Label| steps[label].action.is_none();
    cfsm_logic::hml::check_at(&states.graph, formula, question, matches, is_silent, budget)
}

/// A path that has yet to be replayed, with the term that is left at its end.
pub(crate) type Lead = (Path, Option<hml::TermId>);

impl Liveness<'_> {
    /// Gives a temporal property its verdict, and returns the path that explains it.
    pub(crate) fn decide(
        &self,
        property: PropertyId,
        gap: Option<Doubt>,
        outcome: &mut Outcome,
    ) -> Result<Option<Lead>, Stop> {
        self.budget.progress().begin(Phase::Formula);
        match &self.system.model().properties[property].kind {
            PropertyKind::Hml { formula, symbols } => {
                self.decide_hml((formula, symbols), gap, outcome)
            }
            PropertyKind::Ltl(formula) => {
                let path = self.decide_ltl(formula, gap, outcome)?;
                Ok(path.map(|path| (path, None)))
            }
            _ => Ok(None),
        }
    }

    fn decide_hml(
        &self,
        hml @ (formula, symbols): Hml,
        gap: Option<Doubt>,
        outcome: &mut Outcome,
    ) -> Result<Option<Lead>, Stop> {
        let (graph, steps) = (&self.states.graph, &self.states.steps);
        let answer = ask(self.states, hml, (formula.goal, Node::new(0)), self.budget)?;
        let doubt = gap.unwrap_or(Doubt::Bound);
        outcome.verdict = match answer.truth() {
            Some(true) => Verdict::Proved,
            Some(false) => Verdict::Violated,
            None if answer.holds => passed(Some(doubt)),
            None => Verdict::Unknown(doubt),
        };
        if outcome.verdict <= Verdict::Bounded && !symbols.is_empty() {
            let is_named = |step| symbols.values().any(|symbol| shows(step, symbol));
            let is_named = Vec::from_iter(steps.iter().map(is_named));
            let mut edges = graph.nodes().flat_map(|node| graph.edges(node));
            outcome.holds_emptily = !edges.any(|edge| is_named[edge.label.index()]);
        }
        Ok(answer.explanation.map(|it| (it.path, it.rest)))
    }

    fn decide_ltl(
        &self,
        formula: &cfsm_model::ltl::Formula,
        gap: Option<Doubt>,
        outcome: &mut Outcome,
    ) -> Result<Option<Path>, Stop> {
        let (graph, budget) = (&self.states.graph, self.budget);
        let duties = Duties::new(self.system, self.states);
        let atoms = Reading::new(formula, self.system, self.states);
        let found = ltl::counterexample(graph, formula, &atoms, &duties, budget)?;
        let gap = gap.max(atoms.has_failed.get().then_some(Doubt::RangeError));
        outcome.verdict = match passed(gap) {
            _ if found.is_some() => Verdict::Violated,
            // Otherwise the runs that break it may be just those that the bound hides.
            Verdict::Bounded if !ltl::has_fair_runs(graph, &duties, budget)? => {
                Verdict::Unknown(Doubt::Bound)
            }
            verdict => verdict,
        };
        outcome.holds_emptily =
            outcome.verdict <= Verdict::Bounded && holds_emptily(formula, graph, &atoms, budget)?;
        Ok(found)
    }

    /// Replays the path that explains a verdict, and gives it to the outcome.
    pub(crate) fn attach(
        &self,
        property: PropertyId,
        (path, rest): Lead,
        outcome: &mut Outcome,
    ) -> Result<(), VerifyError> {
        let (model, stem) = (self.system.model(), path.loop_start);
        let Some(run) = self.run(&path.edges)? else {
            outcome.has_long_run = true;
            return Ok(());
        };
        let defect = match &model.properties[property].kind {
            PropertyKind::Ltl(formula) => {
                let sequel = breach(model, self.system.bound(), formula, &run.steps, stem);
                let sequel = sequel.ok_or(VerifyError::Unconfirmed)?;
                Defect::Ltl { property, sequel }
            }
            _ if outcome.verdict == Verdict::Violated => Defect::Hml {
                property,
                stem,
                rest,
            },
            _ => {
                (outcome.witness, outcome.witness_loop) = (Some(run), stem);
                return Ok(());
            }
        };
        outcome
            .counterexamples
            .push(Counterexample::new(run, defect));
        Ok(())
    }
}
