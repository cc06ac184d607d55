//! Works out each term's state and each component's offers, operands first, so with no recursion.

use cfsm_graph::Budget;
use cfsm_model::{Diagnostic, Source};
use index_vec::{IndexVec, index_vec};
use petgraph::graph::{DiGraph, NodeIndex};

use crate::Process;
use crate::parse::{Failure, undefined};
use crate::step::{Offer, Semantics, State, StatePart};
use crate::term::{Definition, File, Term, TermId};

/// The most parts, in all the states and offers of a file. Names can double them at each level.
const MOST_PARTS: usize = 1 << 24;
/// The processes that are named in a help.
const MOST_LISTED: usize = 12;

pub(crate) fn process(
    file: File,
    source: &Source,
    name: Option<&str>,
    budget: &Budget,
) -> Result<Process, Failure> {
    let order = operands_first(&file).map_err(Failure::Errors)?;
    let chosen = choose(&file, source, name).map_err(|error| Failure::Errors(vec![error]))?;
    let mut compiler = Compiler {
        engine: Semantics::new(file.filters.clone(), file.channels.len()),
        states: index_vec![State::default(); file.terms.len()],
        offers: index_vec![Vec::new(); file.terms.len()],
        parts: 0,
        file: &file,
        budget,
    };
    for pass in [Compiler::add_state, Compiler::add_offers] {
        for &term in &order {
            budget.spend(1)?;
            pass(&mut compiler, term)?;
        }
    }
    let (states, offers, filters) = (compiler.states, compiler.offers, compiler.engine.filters);
    Ok(Process {
        overrides: Default::default(),
        properties: IndexVec::new(),
        warnings: Vec::new(),
        source: source.clone(),
        name: chosen.name.clone(),
        span: chosen.span,
        initial: states[chosen.term].clone(),
        largest: states.iter().map(|it| it.0.len()).max().unwrap_or(1),
        offers,
        file: File { filters, ..file },
    })
}

fn choose<'f>(
    file: &'f File,
    source: &Source,
    name: Option<&str>,
) -> Result<&'f Definition, Diagnostic> {
    let all = || file.definitions.iter();
    let roots: Vec<_> = all().filter(|it| !it.is_used).collect();
    let error = match (name, &roots[..]) {
        (None, [only]) => return Ok(only),
        _ if file.definitions.is_empty() => {
            let error = Diagnostic::error(None, "the file defines no process");
            return Err(error.help("a definition looks like `Clock = tick.Clock;`"));
        }
        (None, _) => {
            Diagnostic::error(None, "the file has several processes, so one must be named")
        }
        (Some(name), _) => match all().find(|it| it.name == name) {
            Some(found) => return Ok(found),
            None => undefined("process", name, None, all().map(|it| it.name.as_str())),
        },
    };
    let likeliest = roots.into_iter().chain(all().filter(|it| it.is_used));
    let mut names: Vec<_> = (likeliest.map(|it| it.name.as_str()).take(MOST_LISTED)).collect();
    names.extend((file.definitions.len() > MOST_LISTED).then_some("…"));
    let (path, names) = (source.name(), names.join(", "));
    let help = format!("write `{path}:NAME`, with one of {names}");
    Err(Diagnostic {
        help: error.help.clone().or(Some(help)),
        ..error
    })
}

/// The terms, each after those that make its first steps. A circle of them is an error.
fn operands_first(file: &File) -> Result<Vec<TermId>, Vec<Diagnostic>> {
    let mut graph = DiGraph::<TermId, ()>::new();
    for term in file.terms.indices() {
        graph.add_node(term);
    }
    for term in file.terms.indices() {
        for operand in file.unguarded(term) {
            let [from, to] = [term, *operand].map(|it| NodeIndex::new(it.index()));
            graph.add_edge(from, to, ());
        }
    }
    let (mut order, mut errors) = (Vec::new(), Vec::new());
    for component in petgraph::algo::kosaraju_scc(&graph) {
        let terms = component.iter().map(|&node| graph[node]);
        let first = graph[component[0]];
        if component.len() == 1 && !file.unguarded(first).contains(&first) {
            order.push(first);
            continue;
        }
        let names = terms.filter_map(|term| match file.terms[term] {
            Term::Named(id) => Some(id),
            _ => None,
        });
        errors.extend(names.min().map(|id| {
            let Definition { name, span, .. } = &file.definitions[id];
            let message = format!("`{name}` has unguarded recursion");
            let help = format!("put an action before the way back to it, as in `a.{name}`");
            Diagnostic::error(*span, message).help(help)
        }));
    }
    errors.is_empty().then_some(order).ok_or(errors)
}

struct Compiler<'f> {
    file: &'f File,
    budget: &'f Budget<'f>,
    engine: Semantics,
    states: IndexVec<TermId, State>,
    offers: IndexVec<TermId, Vec<Offer>>,
    parts: usize,
}

impl Compiler<'_> {
    /// Counts the parts that a term is about to get.
    fn spend(&mut self, term: TermId, parts: usize) -> Result<(), Failure> {
        self.parts += parts;
        if self.parts > MOST_PARTS {
            let message = "this process is too large once its names are written out";
            return Err(Failure::Errors(vec![Diagnostic::error(
                self.file.spans[term],
                message,
            )]));
        }
        Ok(self.budget.spend(parts)?)
    }

    fn add_state(&mut self, term: TermId) -> Result<(), Failure> {
        let operands = self.file.unguarded(term);
        let operator = match self.file.terms[term] {
            Term::Parallel(_) => Some(StatePart::Parallel(operands.len() as u32)),
            Term::Filtered(_, filter) => Some(StatePart::Filter(filter)),
            // A component goes by its name, so that it is shown by it.
            Term::Named(_) if !self.is_sequential(operands[0]) => None,
            _ => {
                self.states[term] = State(vec![StatePart::Component(term)]);
                return Ok(());
            }
        };
        self.spend(
            term,
            operands.iter().map(|&it| self.states[it].0.len()).sum(),
        )?;
        let parts = operands.iter().flat_map(|&it| &self.states[it].0).copied();
        let state = self.engine.tidy(parts.chain(operator));
        if let Some(&StatePart::Filter(filter)) = state.0.last() {
            self.spend(term, self.engine.filters.rules(filter).len())?;
        }
        self.states[term] = state;
        Ok(())
    }

    fn is_sequential(&self, term: TermId) -> bool {
        matches!(self.file.terms[term], Term::Prefix(..) | Term::Choice(_))
    }

    fn add_offers(&mut self, term: TermId) -> Result<(), Failure> {
        if self.states[term].0 != [StatePart::Component(term)] {
            return Ok(());
        }
        let mut offers = Vec::new();
        if let Term::Prefix(action, rest) = self.file.terms[term] {
            self.spend(term, self.states[rest].0.len())?;
            offers.push(Offer {
                action,
                target: self.states[rest].clone(),
                span: self.file.spans[term],
            });
        }
        let mut moves = Vec::new();
        for &operand in self.file.unguarded(term) {
            let state = self.states[operand].clone();
            let is_whole = self.engine.moves(&self.offers, &state, &mut moves);
            self.spend(term, if is_whole { 0 } else { MOST_PARTS + 1 })?;
            for step in &moves {
                let target = self.engine.after(&self.offers, &state, step);
                self.spend(term, target.0.len())?;
                offers.push(Offer {
                    action: step.action,
                    target,
                    span: step.first.offer(&self.offers).span,
                });
            }
        }
        self.offers[term] = offers;
        Ok(())
    }
}
