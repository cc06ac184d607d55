//! Milner's CCS, in the syntax of CAAL: a file's text to a [`Process`], its steps and its graph.
//!
//! A state is a row of sequential components under a tree of parallel compositions and filters.
//! What each component can do is worked out once, when the file is loaded, so a step rewrites no
//! term: it replaces one or two components.

mod compile;
mod filter;
mod formulas;
mod parse;
mod project;
mod show;
mod space;
mod step;
mod term;
mod tokens;

use std::collections::BTreeSet;

use cfsm_graph::{Budget, Stop};
use cfsm_model::{Diagnostic, Format, Overrides, Property, PropertyId, Rejected, Source, Span};
use index_vec::IndexVec;

pub use project::{Claim, Project, SavedProperty};
pub use space::Space;
pub use step::{Move, Share, State, Stepper};
pub use term::{Action, TermId};

/// Why a file gives no process.
enum Failure {
    Errors(Vec<Diagnostic>),
    Stopped(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// One process of a file, ready to run.
#[derive(Debug)]
pub struct Process {
    /// The text of the whole file.
    pub source: Source,
    /// Its name in the file.
    pub name: String,
    /// Where it is defined.
    pub span: Span,
    /// What it was loaded with.
    pub overrides: Overrides,
    /// The formulas of those overrides.
    pub properties: IndexVec<PropertyId, Property>,
    /// About the actions that they name and the file does not.
    pub warnings: Vec<Diagnostic>,
    file: term::File,
    initial: State,
    /// What each sequential term can do.
    offers: IndexVec<TermId, Vec<step::Offer>>,
    /// The size of the largest state that the file writes out. Only growth makes larger ones.
    largest: usize,
}

impl Process {
    /// Reads a file or a project, and picks a process. With no name, it is the only one that no
    /// other uses.
    pub fn load(
        source: Source,
        name: Option<&str>,
        overrides: &Overrides,
        budget: &Budget,
    ) -> Result<Self, Rejected> {
        if !overrides.parameters.is_empty()
            || overrides.faults.is_some()
            || !overrides.free.is_empty()
        {
            let message = "`--set`, `--faults` and `--free` are for machines, and not for CCS";
            return Err(Rejected::new(
                source,
                vec![Diagnostic::error(None, message)],
            ));
        }
        let source = match source.format() {
            Format::Caal => Project::read(&source)?.source,
            _ => source,
        };
        let file = parse::file(source.text(), budget);
        let loaded = file.and_then(|file| {
            let process = compile::process(file, &source, name, budget)?;
            let labels = Vec::from_iter(process.actions().map(|it| process.action_text(it)));
            let (properties, warnings) = formulas::read(&overrides.logic, &labels)
                .map_err(|error| Failure::Errors(vec![error]))?;
            Ok(Self {
                overrides: overrides.clone(),
                properties,
                warnings,
                ..process
            })
        });
        loaded.map_err(|failure| match failure {
            Failure::Errors(mut errors) => {
                errors.sort_by_key(|error| error.span);
                Rejected::new(source, errors)
            }
            Failure::Stopped(stop) => Rejected::stopped(source, stop),
        })
    }

    /// `FILE:Name`.
    pub fn title(&self) -> String {
        format!("{}:{}", self.source.name(), self.name)
    }

    /// The state in which it starts.
    pub fn initial(&self) -> &State {
        &self.initial
    }

    /// Every action that the file can spell, in the order of their labels in a graph.
    pub fn actions(&self) -> impl Iterator<Item = Action> + use<> {
        Action::all(self.file.channels.len())
    }

    /// The named components that it mentions, directly or through others, in the order of the file.
    pub fn named_components(&self) -> Vec<TermId> {
        let mut seen = BTreeSet::from_iter(self.initial.components());
        let mut pending = Vec::from_iter(seen.iter().copied());
        while let Some(term) = pending.pop() {
            let next = self.offers[term]
                .iter()
                .flat_map(|it| it.target.components());
            pending.extend(next.filter(|&it| seen.insert(it)));
        }
        let named = self.file.definitions.iter().map(|it| it.term);
        named.filter(|term| seen.contains(term)).collect()
    }

    /// The text of each definition.
    pub fn definitions(&self) -> impl Iterator<Item = &str> {
        let spans = self.file.definitions.iter().map(|it| it.whole);
        spans.map(|span| &self.source.text()[span.start..span.end])
    }
}

impl AsRef<[Property]> for Process {
    fn as_ref(&self) -> &[Property] {
        &self.properties.raw
    }
}
