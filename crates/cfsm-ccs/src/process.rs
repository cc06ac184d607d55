//! One process of a file, and the taking of its steps.

use std::collections::BTreeSet;

use cfsm_model::{Diagnostic, Overrides, Property, PropertyId, Source, Span};
use index_vec::IndexVec;

use crate::action::Action;
use crate::step::{Move, Semantics, State};
use crate::term::{File, TermId};
use crate::{step, term};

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
    pub(super) file: term::File,
    pub(super) initial: State,
    /// What each sequential term can do.
    pub(super) offers: IndexVec<TermId, Vec<step::Offer>>,
    /// The size of the largest state that the file writes out. Only growth makes larger ones.
    pub(super) largest: usize,
}

impl Process {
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

    /// The components that it mentions, directly or through others.
    pub fn components(&self) -> BTreeSet<TermId> {
        let mut seen = BTreeSet::from_iter(self.initial.components());
        let mut pending = Vec::from_iter(seen.iter().copied());
        while let Some(term) = pending.pop() {
            let next = self.offers[term]
                .iter()
                .flat_map(|it| it.target.components());
            pending.extend(next.filter(|&it| seen.insert(it)));
        }
        seen
    }

    /// Those that have names, in the order of the file.
    pub fn named_components(&self) -> Vec<TermId> {
        let (seen, named) = (
            self.components(),
            self.file.definitions.iter().map(|it| it.term),
        );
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

/// Takes the steps of a process. A state means something only to the stepper that made it.
#[derive(Clone, Debug)]
pub struct Stepper<'p> {
    /// What it runs.
    pub process: &'p Process,
    engine: Semantics,
}

impl<'p> Stepper<'p> {
    /// One that starts from [`Process::initial`].
    pub fn new(process: &'p Process) -> Self {
        let File {
            filters, channels, ..
        } = &process.file;
        let engine = Semantics::new(filters.clone(), channels.len());
        Self { process, engine }
    }

    /// Replaces `moves` by the steps of a state, always in the same order. Returns false if it has
    /// too many, and these are only some.
    pub fn moves(&mut self, state: &State, moves: &mut Vec<Move>) -> bool {
        self.engine.moves(&self.process.offers, state, moves)
    }

    /// The state after one of its moves, unless that has grown too large to follow.
    pub fn after(&mut self, state: &State, step: &Move) -> Option<State> {
        let target = self.engine.after(&self.process.offers, state, step);
        (target.0.len() <= 2 * self.process.largest + GROWTH).then_some(target)
    }
}

/// How far a state may grow beyond twice the largest that its file writes out, in parts.
const GROWTH: usize = 256;
