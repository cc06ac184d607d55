//! The `hml` and `ltl` formulas of a process. CCS has no fairness, so every run counts.

use cfsm_ccs::{Action, Move, Process, Space};
use cfsm_graph::{Budget, Graph, Label, Node, Path, Stop};
use cfsm_logic::hml::{Answer, check_at};
use cfsm_logic::ltl::{Atoms, Fairness, Letter, counterexample, evaluate};
use cfsm_model::hml::{self, TAU};
use cfsm_model::{Diagnostic, Logic, Severity, closest, ltl};

use crate::temporal::holds_emptily;

/// The formulas to check of one process.
#[derive(Clone, Debug, Default)]
pub struct Formulas {
    /// Their text.
    pub logic: Logic,
    /// About the actions that they name and the file does not.
    pub warnings: Vec<Diagnostic>,
    /// By the names of their checks.
    pub(super) hml: Vec<(String, Hml)>,
    pub(super) ltl: Vec<(String, Ltl)>,
}

/// The name of each label.
fn names(process: &Process) -> Vec<String> {
    process
        .actions()
        .map(|it| process.action_text(it))
        .collect()
}

impl Formulas {
    /// Reads them. An action that the file lacks is no error, since a formula that tells two
    /// systems apart may name one that only the other has.
    pub fn read(process: &Process, logic: &Logic) -> Result<Self, Diagnostic> {
        let (known, mut named) = (names(process), Vec::new());
        let (mut hml, mut ltl) = (Vec::new(), Vec::new());
        for (check, text) in logic.named_hml() {
            let formula = hml::Formula::parse_with(text, |action, _| {
                named.push(action.to_owned());
                Ok(())
            });
            let formula = formula.map_err(|error| error.outside("cannot read `--hml`"))?;
            hml.push((
                check,
                Hml {
                    formula,
                    names: known.clone(),
                },
            ));
        }
        for (check, text) in logic.named_ltl() {
            let (formula, atoms) = ltl::Formula::over_labels(text)
                .map_err(|error| error.outside("cannot read `--ltl`"))?;
            let bits = |name| {
                atoms
                    .iter()
                    .position(|it| it == name)
                    .map_or(0, |at| 1 << at)
            };
            let labels = known.iter().map(bits).collect();
            named.extend(atoms);
            ltl.push((check, Ltl { formula, labels }));
        }
        named.sort();
        named.dedup();
        let warnings = named
            .iter()
            .filter(|name| !known.contains(name))
            .map(|name| Diagnostic {
                severity: Severity::Warning,
                help: closest(name, known.iter().map(String::as_str))
                    .map(|it| format!("did you mean `{it}`?")),
                ..Diagnostic::error(
                    None,
                    format!("a formula names `{name}`, which the file does not"),
                )
            });
        Ok(Self {
            logic: logic.clone(),
            warnings: warnings.collect(),
            hml,
            ltl,
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Hml {
    pub(super) formula: hml::Formula,
    names: Vec<String>,
}

impl Hml {
    pub(super) fn ask(
        &self,
        graph: &Graph,
        question: (hml::TermId, Node),
        budget: &Budget,
    ) -> Result<Answer, Stop> {
        let matches = |label: Label, name: &str| self.names[label.index()] == name;
        let is_silent = |label| label == Action::TAU.label();
        check_at(graph, &self.formula, question, matches, is_silent, budget)
    }

    /// Whether it names actions, and none of them ever occurs.
    pub(super) fn is_idle(&self, graph: &Graph) -> bool {
        let lists = self.formula.terms().iter().filter_map(|term| match term {
            hml::Term::Diamond(modality, _) | hml::Term::Box(modality, _) => {
                modality.actions.as_ref()
            }
            _ => None,
        });
        let named = Vec::from_iter(lists.flatten().filter(|&name| name != TAU));
        let is_named = Vec::from_iter(self.names.iter().map(|name| named.contains(&name)));
        let mut edges = graph.nodes().flat_map(|node| graph.edges(node));
        !named.is_empty() && !edges.any(|edge| is_named[edge.label.index()])
    }

    /// Whether it is false at the start, and the part that reads `rest` is false after the moves.
    /// `None` when the size of the graph hides that.
    pub(super) fn is_still_false(
        &self,
        process: &Process,
        moves: &[Move],
        rest: Option<&str>,
        budget: &Budget,
    ) -> Option<bool> {
        let mut terms = self.formula.terms().indices();
        let rest =
            rest.and_then(|text| terms.find(|&it| self.formula.show(it).to_string() == text));
        // Small searches come first, for a trace that was found under a limit.
        for max_states in [1 << 10, 1 << 16, u64::MAX] {
            let budget = budget.limited(max_states, u64::MAX);
            let mut space = Space::new(process, false, &budget).ok()?;
            let (end, graph) = (space.node_after(moves), space.sound_graph().ok()?);
            let truth =
                |term, node: Option<Node>| self.ask(graph, (term, node?), &budget).ok()?.truth();
            let at_start = truth(self.formula.goal, Some(Node::new(0)));
            match (at_start, rest.map_or(Some(false), |rest| truth(rest, end))) {
                (Some(true), _) | (_, Some(true)) => return Some(false),
                (Some(false), Some(false)) => return Some(true),
                _ => {}
            }
        }
        None
    }
}

#[derive(Clone, Debug)]
pub(super) struct Ltl {
    formula: ltl::Formula,
    /// The atoms that each label is, as bits.
    labels: Vec<u64>,
}

impl Atoms for Ltl {
    fn of_node(&self, _: Node) -> Option<u64> {
        Some(0)
    }

    fn of_label(&self, label: Label) -> u64 {
        self.labels[label.index()]
    }
}

struct EveryRun;

impl Fairness for EveryRun {
    fn duties(&self) -> usize {
        0
    }

    fn is_weak(&self, _: usize) -> bool {
        false
    }

    fn each_offered(&self, _: Node, _: impl FnMut(usize)) {}

    fn served(&self, _: Label) -> &[usize] {
        &[]
    }

    fn spoilt(&self, _: Label) -> &[usize] {
        &[]
    }
}

impl Ltl {
    pub(super) fn counterexample(
        &self,
        graph: &Graph,
        budget: &Budget,
    ) -> Result<Option<Path>, Stop> {
        counterexample(graph, &self.formula, self, &EveryRun, budget)
    }

    pub(super) fn is_idle(&self, graph: &Graph, budget: &Budget) -> Result<bool, Stop> {
        holds_emptily(&self.formula, graph, self, budget)
    }

    /// Whether a run breaks it, by the formula's definition alone. `is_over` says that no step
    /// follows the last.
    pub(super) fn is_broken_by(
        &self,
        moves: &[Move],
        loop_start: Option<usize>,
        is_over: bool,
    ) -> bool {
        let letters = moves
            .iter()
            .map(|it| Letter::exactly(self.of_label(it.action.label())));
        let mut word = Vec::from_iter(letters);
        let loop_start = match (loop_start, is_over) {
            (Some(stem), _) => Some(stem),
            (None, true) => {
                word.push(Letter::exactly(0));
                Some(moves.len())
            }
            (None, false) => {
                word.push(Letter::before_step(&self.formula, 0));
                None
            }
        };
        evaluate(&self.formula, &word, loop_start)[self.formula.root()] == Some(false)
    }
}
