//! A run in a document. Its steps are named or drawn only when they are asked for, since a run may
//! have a million.

use std::fmt::Debug;

use cfsm_system::Defect;
use cfsm_verify::RunOf;
use cfsm_verify::trace::NamedStep;
use serde::{Serialize, Serializer};

use crate::chart::StepView;
use crate::present::Present;
use crate::views::RunStepper;

pub(crate) type Steps<'a> = Box<dyn AnyRun + 'a>;

/// A run of any subject.
pub(crate) trait AnyRun: Debug {
    fn length(&self) -> usize;
    fn named(&self, at: usize) -> NamedStep;
    fn shown(&self, at: usize) -> StepView;
    fn end(&self) -> Vec<(&'static str, Vec<String>)>;
    fn stepper(&self) -> Option<RunStepper>;
}

#[derive(Debug)]
pub(super) struct SubjectRun<'a, S: Present> {
    pub(super) subject: &'a S,
    pub(super) bound: u32,
    pub(super) run: &'a RunOf<S>,
    pub(super) defect: Option<&'a Defect>,
}

impl<S: Present> AnyRun for SubjectRun<'_, S> {
    fn length(&self) -> usize {
        self.run.steps.len()
    }

    fn named(&self, at: usize) -> NamedStep {
        self.subject.name_step(&self.run.steps[at])
    }

    fn shown(&self, at: usize) -> StepView {
        self.subject.show_step(&self.run.steps[at])
    }

    fn end(&self) -> Vec<(&'static str, Vec<String>)> {
        self.subject.show_state(&self.run.end)
    }

    fn stepper(&self) -> Option<RunStepper> {
        RunStepper::new(self.subject, self.bound, self.run, self.defect)
    }
}

impl Serialize for dyn AnyRun + '_ {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq((0..self.length()).map(|at| self.named(at)))
    }
}
