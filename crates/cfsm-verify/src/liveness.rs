//! The checks that need the whole state graph: livelock, starvation and temporal properties.

use cfsm_explore::StateGraph;
use cfsm_graph::{Budget, Edge, Label, Node, Phase, Stop, path_to};
use cfsm_logic::{Needs, livelocks, starvation};
use cfsm_system::{Defect, Run, Standstill, Starved, Step, System};

use crate::evidence::{keep_distinct, retrace};
use crate::{Check, Counterexample, Doubt, Outcome, Verdict, VerifyError};

/// A path to a defect, and the check that the defect follows from.
type Suspect = (Vec<Edge>, Defect, Option<Check>);

/// A system and its graph.
pub(crate) struct Liveness<'a> {
    pub(crate) system: &'a System<'a>,
    pub(crate) states: &'a StateGraph<'a>,
    pub(crate) budget: &'a Budget<'a>,
    /// Whether a machine needs to move on even from a final state, if a transition leaves it.
    pub(crate) rests_only_at_ends: bool,
    /// The kinds of standstill that other checks report.
    pub(crate) standstills: &'a [Standstill],
}

/// The parties are the machines, then the channels.
impl Needs for Liveness<'_> {
    type Cause = Standstill;

    fn parties(&self) -> usize {
        Starved::count(self.system.model())
    }

    fn causes(&self, node: Node) -> impl Fn(usize) -> Option<Standstill> {
        let causes = self
            .system
            .consequences(self.states.state(node), self.standstills);
        move |party| causes.get(&self.starved(party)).copied()
    }

    fn is_needy(&self, party: usize, node: Node) -> bool {
        let state = self.states.state(node);
        match self.starved(party) {
            Starved::Machine(machine) => {
                let state = &self.system.model().machines[machine].states
                    [self.system.control(state, machine)];
                !state.is_final || self.rests_only_at_ends && !state.outgoing.is_empty()
            }
            Starved::Channel(channel) => self.system.length(state, channel) > 0,
        }
    }

    fn served(&self, label: Label) -> impl Iterator<Item = usize> {
        let (model, step) = (self.system.model(), &self.states.steps[label]);
        let read = step
            .received
            .iter()
            .map(|received| received.channel.index());
        let mover = model.transitions[step.transition].machine.index();
        read.map(|channel| model.machines.len() + channel)
            .chain([mover])
    }
}

impl Liveness<'_> {
    fn starved(&self, party: usize) -> Starved {
        Starved::nth(self.system.model(), party)
    }

    /// Gives an outcome its verdict and its runs. `gap` says why the graph may lack steps.
    pub(crate) fn complete(
        &self,
        outcome: &mut Outcome,
        gap: Option<Doubt>,
    ) -> Result<Result<(), VerifyError>, Stop> {
        if let Check::Property(property) = outcome.check {
            let lead = self.decide(property, gap, outcome)?;
            return Ok(lead.map_or(Ok(()), |lead| self.attach(property, lead, outcome)));
        }
        let paths = self.find(outcome, gap.unwrap_or(Doubt::Bound))?;
        Ok(paths
            .into_iter()
            .try_for_each(|(path, defect, follows_from)| {
                let found = self.run(&path)?.map(|run| Counterexample {
                    run,
                    defect,
                    follows_from,
                });
                outcome.counterexamples.extend(found);
                outcome.has_long_run = outcome.counterexamples.is_empty();
                outcome.verdict = Verdict::Violated;
                Ok(())
            }))
    }

    /// Paths to the defects of a check. An outcome that can only be suspected becomes `doubt`.
    fn find(&self, outcome: &mut Outcome, doubt: Doubt) -> Result<Vec<Suspect>, Stop> {
        let (graph, budget) = (&self.states.graph, self.budget);
        if outcome.check == Check::Livelock {
            budget.progress().begin(Phase::Livelock);
            let steps = self.states.steps.iter();
            let is_silent: Vec<bool> = steps.map(|step| step.action.is_none()).collect();
            let found = livelocks(graph, |label| is_silent[label.index()], budget)?;
            let paths = found.into_iter().map(|livelock| {
                let (stem, can_escape) = (livelock.lasso.stem.len(), livelock.can_escape);
                let path = [livelock.lasso.stem, livelock.lasso.cycle].concat();
                (path, Defect::Livelock { stem, can_escape }, None)
            });
            return Ok(paths.collect());
        }
        budget.progress().begin(Phase::Starvation);
        let mut found = starvation(graph, self, budget)?;
        if found.is_suspected {
            outcome.verdict = Verdict::Unknown(doubt);
        }
        outcome.has_more = keep_distinct(&mut found.certain, |(.., cause)| cause.is_some());
        let paths = found.certain.into_iter().map(|(node, party, cause)| {
            let defect = self
                .system
                .starvation(self.states.state(node), self.starved(party));
            Ok((
                path_to(graph, node, budget)?,
                defect,
                cause.map(Check::from),
            ))
        });
        paths.collect()
    }

    /// Has the interpreter take the steps of a path.
    pub(crate) fn run(&self, path: &[Edge]) -> Result<Option<Run>, VerifyError> {
        let targets = path.iter().map(|edge| self.states.state(edge.target));
        let is_same =
            |position: usize, step: &Step| step.is_like(&self.states.steps[path[position].label]);
        retrace(self.system, targets, is_same, &self.budget.with_grace())
    }
}
