//! What differs between machines and processes when they are shown. All text in it is visible.

use cfsm_model::{Diagnostic, Fairness, Span};
use cfsm_system::Defect;
use cfsm_verify::{Report, RunOf, Subject, Walk};
use serde_json::Value;

use crate::chart::{Party, StepView};
use crate::draw::Sequence;
use crate::explanation::Explanation;
use crate::findings::ReportOn;
use crate::panel::{Panel, Standing, View};

/// A subject that can be put into words and pictures.
pub trait Present: Subject {
    /// Its size, and what it is searched with.
    fn facts(&self, bound: u32) -> Vec<String>;
    /// What loading it warned of.
    fn warnings(&self) -> &[Diagnostic];
    /// Where it is defined, if that is one place of its file.
    fn definition(&self) -> Option<Span>;
    /// The runs that count for `ltl`.
    fn fairness(&self) -> Fairness;
    /// The report, if it is on machines, which have diagrams.
    fn on_machines<'a>(&'a self, report: &'a Report<RunOf<Self>>) -> Option<ReportOn<'a>>;

    /// All who can have a lifeline.
    fn parties(&self) -> Vec<Party>;
    /// A step in words and arrows.
    fn show_step(&self, step: &Self::Step) -> StepView;
    /// A state, as lists with titles.
    fn show_state(&self, state: &Self::State) -> Vec<(&'static str, Vec<String>)>;
    /// ``Client in `idle` ``, unless there is nobody of that name.
    fn whereabouts(&self, state: &Self::State, who: &str) -> Option<String>;
    /// What is wrong at the end of a run.
    fn explain(&self, run: &RunOf<Self>, defect: &Defect) -> Explanation;

    /// The chart of a run without its first `skipped` steps. It has no title yet.
    fn sequence(&self, run: &RunOf<Self>, defect: Option<&Defect>, skipped: usize) -> Sequence;
    /// What the page's stepper shows beside that chart.
    fn tables(&self, run: &RunOf<Self>, defect: Option<&Defect>) -> Tables<'_, Self>;

    /// One of the views of the state at the cursor, unless there is nothing of that kind.
    fn panel(walk: &mut Walk<Self>, view: View, width: usize) -> Option<Panel>;
    /// Which steps a limit of the tool keeps off the list, and how the run stands for that.
    fn held_back(walk: &Walk<Self>) -> Option<(String, Standing)>;
}

/// Things whose values a stepper shows, state by state.
#[allow(
    clippy::type_complexity,
    missing_debug_implementations,
    reason = "it holds closures"
)]
pub struct Tables<'a, S: Subject> {
    /// Their names, in groups with titles.
    pub(crate) names: Vec<(&'static str, Vec<String>)>,
    /// Their values in a state, in that order.
    pub(crate) cells: Box<dyn Fn(&S::State) -> Vec<Value> + 'a>,
    /// The first few have diagrams: the number of each among those of the page.
    pub(crate) diagrams: Vec<usize>,
    /// Which of those takes a step, and by which edge.
    pub(crate) edge: Box<dyn Fn(&S::Step) -> Option<(usize, usize)> + 'a>,
}
