//! Numbers the languages of one search, and remembers what operations on them gave.

use std::rc::Rc;

use ahash::AHashMap;
use cfsm_graph::{Budget, Stop};
use cfsm_system::Code;
use index_vec::IndexVec;

use super::language::Language;

index_vec::define_index_type! {
    /// A set of contents of one channel.
    pub(super) struct Contents = u32;
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// Add one of the letters or, if `may_lose`, nothing.
    Send {
        letters: Vec<Code>,
        may_lose: bool,
        is_sorted: bool,
    },
    Receive {
        letter: Code,
        is_sorted: bool,
    },
    Union(Contents),
    Widen(usize),
}

pub(super) struct Library<'b> {
    budget: &'b Budget<'b>,
    languages: IndexVec<Contents, Rc<Language>>,
    numbers: AHashMap<Rc<Language>, Contents>,
    results: AHashMap<(Contents, Operation), Contents>,
    inclusions: AHashMap<[Contents; 2], bool>,
    /// Nodes and edges of all the languages.
    parts: usize,
}

/// The work of an operation on automata, for each of their nodes and edges.
const PART_COST: usize = 8;

impl<'b> Library<'b> {
    pub(super) fn new(budget: &'b Budget<'b>) -> Self {
        Self {
            budget,
            languages: IndexVec::new(),
            numbers: AHashMap::new(),
            results: AHashMap::new(),
            inclusions: AHashMap::new(),
            parts: 0,
        }
    }

    /// Counts an operation on a language.
    pub(super) fn spend(&self, contents: Contents) -> Result<(), Stop> {
        self.budget.spend(PART_COST * self.get(contents).parts())
    }

    pub(super) fn number(&mut self, language: Language) -> Contents {
        *self
            .numbers
            .entry(Rc::new(language))
            .or_insert_with_key(|language| {
                self.parts += language.parts();
                self.languages.push(Rc::clone(language))
            })
    }

    pub(super) fn get(&self, contents: Contents) -> &Language {
        &self.languages[contents]
    }

    /// Roughly the memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        32 * self.parts + 64 * self.results.capacity() + 16 * self.inclusions.capacity()
    }

    pub(super) fn apply(
        &mut self,
        contents: Contents,
        operation: Operation,
    ) -> Result<Contents, Stop> {
        let key = (contents, operation);
        if let Some(&known) = self.results.get(&key) {
            return Ok(known);
        }
        self.spend(contents)?;
        let language = self.get(contents);
        let result = match key.1 {
            Operation::Send {
                ref letters,
                may_lose: false,
                is_sorted,
            } => language.with(letters, is_sorted),
            Operation::Send {
                ref letters,
                is_sorted,
                ..
            } => language.with(letters, is_sorted)?.union(language),
            Operation::Receive { letter, is_sorted } => language.without(letter, is_sorted),
            Operation::Union(other) => language.union(self.get(other)),
            Operation::Widen(depth) => language.widened(depth),
        };
        let result = self.number(result?);
        self.spend(result)?;
        self.results.insert(key, result);
        Ok(result)
    }

    pub(super) fn includes(&mut self, larger: Contents, smaller: Contents) -> bool {
        let compare = || self.languages[larger].includes(&self.languages[smaller]);
        larger == smaller
            || *self
                .inclusions
                .entry([larger, smaller])
                .or_insert_with(compare)
    }
}
