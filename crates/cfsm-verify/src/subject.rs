//! What can be checked: communicating machines, or a process of CCS.
//!
//! Walks, traces, confirmation and reports are written once, against these traits.

use std::collections::BTreeSet;
use std::fmt::Debug;

use cfsm_graph::{Budget, Stop};
use cfsm_model::{Check, Expr, Model, Overrides, Property, Source};
use cfsm_system::{Defect, FindingKey, Observed, Query, Run, Starved, Time};

use crate::engine::{Engines, Lts};
use crate::fairness::FairnessConstraint;
use crate::trace::{Call, Missing, NamedDefect, NamedStep, Trace};
use crate::{Reduction, Statistics, VerifyError};

/// A run of a subject.
pub type RunOf<S> = Run<<S as Subject>::Step, <S as Subject>::State>;

/// A system with states, steps and properties.
pub trait Subject: AsRef<[Property]> + Debug + Sized {
    /// One step, with all that it does.
    type Step: Clone + Debug;
    /// One state, unpacked.
    type State: Clone + Debug + PartialEq;
    /// A place in a run.
    type Simulator<'s>: Simulator<Self::Step, Self::State>
    where
        Self: 's;
    /// Its graph.
    type Lts<'b>: Lts<'b, Self::Step>
    where
        Self: 'b;

    /// Its text.
    fn source(&self) -> &Source;
    /// What it was loaded with.
    fn overrides(&self) -> &Overrides;
    /// The machines, if that is what it is.
    fn machines(&self) -> Option<&Model>;
    /// Its name in its file, if it is a process.
    fn process_name(&self) -> Option<&str>;
    /// Its name on the command line.
    fn title(&self) -> String {
        let file = self.source().name();
        self.process_name()
            .map_or(file.to_owned(), |name| format!("{file}:{name}"))
    }

    /// Whether a built-in check means anything for its kind of system.
    fn has(&self, check: Check) -> bool;
    /// Why such a check cannot be asked of this one, if it cannot.
    fn obstacle(&self, _: Check) -> Option<VerifyError> {
        None
    }
    /// The engines for the first search.
    fn engines<'b>(
        &'b self,
        query: &Query,
        reduction: Reduction,
        budget: &'b Budget<'b>,
    ) -> Engines<'b, Self::Step>;
    /// The engines that can go on beyond the bound of a `first` search.
    fn further_engines<'b>(
        &'b self,
        _: &Query,
        _: Reduction,
        _first: &Statistics,
        _: &'b Budget<'b>,
    ) -> Engines<'b, Self::Step> {
        Vec::new()
    }

    /// Its initial state, with a value for each free parameter.
    fn simulator(&self, bound: u32, values: Vec<Time>) -> Self::Simulator<'_>;
    /// Refuses to do `purpose`, unless the subject has a graph.
    fn ensure_graph(&self, _purpose: &str) -> Result<(), VerifyError> {
        Ok(())
    }
    /// Searches for its graph. With too many states, that is the graph of the nearest.
    fn lts<'b>(
        &'b self,
        bound: u32,
        budget: &'b Budget<'b>,
    ) -> (Statistics, Result<Self::Lts<'b>, Stop>);

    /// What an observer sees of a step.
    fn action(&self, step: &Self::Step) -> Option<Observed>;
    /// Names an action.
    fn name_action(&self, action: &Observed) -> Call;
    /// The actions that its text has without values, whether or not they can occur.
    fn bare_actions(&self) -> BTreeSet<String>;
    /// Names everything in a step.
    fn name_step(&self, step: &Self::Step) -> NamedStep;
    /// Names everything in a defect of the state `end`.
    fn name_defect(&self, end: &Self::State, defect: &Defect) -> NamedDefect;
    /// With clocks: the value of each free parameter in a run, and the time after its last step.
    fn timing<'r>(&self, _: &'r RunOf<Self>) -> (&'r [Time], Option<Time>) {
        (&[], None)
    }
    /// The gravest name in a trace that it lacks.
    fn missing(&self, trace: &Trace) -> Option<Missing>;
}

/// One of the steps on offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// Its number among them.
    pub offer: usize,
    /// With clocks, when it is taken, unless that is the time on offer.
    pub time: Option<Time>,
}

impl From<usize> for Choice {
    fn from(offer: usize) -> Self {
        Self { offer, time: None }
    }
}

/// What may still happen after a state.
#[derive(Clone, Copy, Debug)]
pub enum Prospect {
    /// A step that serves the party.
    Service(Starved),
    /// A step with an action.
    Action,
}

/// One state of a subject, moved by the interpreter. The provided methods are those of a system with
/// no variables, channels or clocks.
pub trait Simulator<Step, State>: Debug {
    /// A state to come back to.
    type Bookmark: Debug;

    /// The state.
    fn state(&self) -> State;
    /// The state, to come back to, and about how many words that takes.
    fn bookmark(&self) -> (Self::Bookmark, usize);
    /// Goes back to a state of its own run.
    fn restore(&mut self, bookmark: &Self::Bookmark);

    /// The number of steps on offer.
    fn offer_count(&self) -> usize;
    /// The steps whose numbers are `wanted`, at `time` if one is given.
    fn describe(&self, wanted: impl Fn(usize) -> bool, time: Option<&Time>) -> Vec<(usize, Step)>;
    /// The choice that does what a step of another run does, and its own step.
    fn find(&self, step: &Step) -> Option<(Choice, Step)>;
    /// The choice that best stands for a stored step, and whether it differs from that.
    fn resemble(&self, stored: &NamedStep) -> Option<(Choice, bool)>;
    /// Takes a step, unless that makes the state too large. `visit` gets the numbers of the parts of
    /// the text that the step gets to.
    fn step(&mut self, choice: &Choice, visit: impl FnMut(usize)) -> bool;
    /// Makes this the time since the last step. Returns false if time cannot get that far.
    fn wait(&mut self, _delay: &Time) -> bool {
        false
    }

    /// What is wrong here, as far as this state alone shows it.
    fn defects(&self) -> Vec<Defect>;
    /// The timelock here, which takes a search. One that is too hard to confirm counts if it `is_expected`.
    fn timelock(&self, _is_expected: bool) -> Option<Defect> {
        None
    }
    /// Both kinds.
    fn all_defects(&self) -> Vec<Defect> {
        self.timelock(false)
            .into_iter()
            .chain(self.defects())
            .collect()
    }
    /// The defects of one check.
    fn defects_of(&self, check: Check) -> Vec<Defect> {
        let all = if check == Check::Timelock {
            Vec::from_iter(self.timelock(true))
        } else {
            self.defects()
        };
        all.into_iter()
            .filter(|defect| defect.check() == check)
            .collect()
    }
    /// The keys of one of those.
    fn keys(&self, defect: &Defect) -> Vec<FindingKey>;
    /// Whether a defect is only one of the state before that has spread or moved on.
    fn is_echo(&self, _: &Defect) -> bool {
        false
    }
    /// Whether there is a defect that a step could undo. This is cheap.
    fn has_passing_defect(&self) -> bool {
        false
    }
    /// Whether a condition is true. `None` after a range error.
    fn satisfies(&self, _: &Expr) -> Option<bool> {
        None
    }
    /// The constraints of fairness that are on offer, even by a step that is cut or fails.
    fn offered(&self) -> BTreeSet<FairnessConstraint> {
        BTreeSet::new()
    }
    /// Those that a step touches, each with whether it serves it.
    fn touched(&self, _: &Step) -> Vec<(FairnessConstraint, bool)> {
        Vec::new()
    }
    /// The defect here, given that a party is never served. `None` if it needs no step.
    fn starvation(&self, _: Starved) -> Option<Defect> {
        None
    }
    /// Whether something can still happen. `None` if a cut, a range error or a limit hides that.
    fn can_lead_to(&self, _: Prospect, _: &Budget) -> Option<bool> {
        None
    }
}
