//! Holds the checker of Hennessy-Milner logic to plain fixed-point iteration, on random graphs.

use std::collections::BTreeSet;

use cfsm_graph::{Budget, Edge, Graph, Label, Limits, Node, Progress};
use cfsm_logic::hml::{Evaluation, check};
use cfsm_model::hml::{Formula, Modality, Term, TermId};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

const ACTIONS: [&str; 3] = ["tau", "a", "'b"];

/// For each node, its steps as a label and a target.
type Steps = Vec<Vec<(usize, usize)>>;
type Nodes = BTreeSet<usize>;

fn steps() -> impl Strategy<Value = Steps> {
    (1..8usize).prop_flat_map(|nodes| vec(vec((0..ACTIONS.len(), 0..nodes), 0..4), nodes))
}

fn term(leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
    let leaf = select(leaves).prop_map(String::from);
    leaf.prop_recursive(4, 12, 2, |inner| {
        let brackets = select(&[("<", ">"), ("[", "]"), ("<<", ">>"), ("[[", "]]")][..]);
        let actions = select(&["tau", "a", "'b", "-", "a,tau", "a,'b"][..]);
        prop_oneof![
            3 => (brackets, actions, inner.clone())
                .prop_map(|((open, close), actions, then)| format!("{open}{actions}{close}{then}")),
            2 => (inner.clone(), select(&["and", "or"][..]), inner)
                .prop_map(|(left, word, right)| format!("({left} {word} {right})")),
        ]
    })
}

fn formula() -> impl Strategy<Value = String> {
    let kind = || select(&["min", "max"][..]);
    let (outer, inner) = (term(&["tt", "ff", "X", "X", "Y"]), term(&["T", "F", "Y"]));
    (kind(), outer, kind(), inner, term(&["X", "X", "Y"]))
        .prop_map(|(x, outer, y, inner, goal)| format!("X {x}= {outer}; Y {y}= {inner}; {goal}"))
}

fn answer(steps: &Steps, open: &Nodes, formula: &Formula) -> Evaluation {
    let progress = Progress::default();
    let limits = Limits {
        threads: 1.try_into().ok(),
        max_memory: Some(1 << 32),
        ..Limits::default()
    };
    let budget = Budget::new(&limits, &progress);
    let mut graph = Graph::new(&budget).unwrap();
    for (node, steps) in steps.iter().enumerate() {
        let edges = steps.iter().map(|&(label, target)| Edge {
            label: Label::new(label),
            target: Node::new(target),
        });
        (graph.push(&Vec::from_iter(edges), open.contains(&node))).unwrap();
    }
    let matches = |label: Label, name: &str| ACTIONS[label.index()] == name;
    check(&graph, formula, matches, |label| label == 0, &budget).unwrap()
}

fn after(steps: &Steps, nodes: &Nodes, action: usize) -> Nodes {
    let all = nodes.iter().flat_map(|&node| &steps[node]);
    all.filter(|it| it.0 == action).map(|it| it.1).collect()
}

fn after_silence(steps: &Steps, nodes: Nodes) -> Nodes {
    (0..steps.len()).fold(nodes, |nodes, _| &nodes | &after(steps, &nodes, 0))
}

fn successors(steps: &Steps, node: usize, modality: &Modality) -> Nodes {
    let is_named = |&action: &usize| {
        (modality.actions.as_ref()).is_none_or(|names| names.iter().any(|it| it == ACTIONS[action]))
    };
    let start = Nodes::from([node]);
    let each = |action| match (modality.is_weak, after_silence(steps, start.clone())) {
        (false, _) => after(steps, &start, action),
        (true, before) if action == 0 => before,
        (true, before) => after_silence(steps, after(steps, &before, action)),
    };
    (0..ACTIONS.len()).filter(is_named).flat_map(each).collect()
}

/// The nodes of which a term is true, with `bound` giving some variables their values.
fn meaning(steps: &Steps, formula: &Formula, term: TermId, bound: &[(usize, Nodes)]) -> Nodes {
    let of = |term: &TermId| meaning(steps, formula, *term, bound);
    let all = || 0..steps.len();
    match &formula[term] {
        Term::Constant(value) => all().filter(|_| *value).collect(),
        Term::And(parts) => parts.iter().map(of).reduce(|a, b| &a & &b).unwrap(),
        Term::Or(parts) => parts.iter().flat_map(of).collect(),
        Term::Diamond(modality, then) => {
            let then = of(then);
            let holds = |&node: &usize| !successors(steps, node, modality).is_disjoint(&then);
            all().filter(holds).collect()
        }
        Term::Box(modality, then) => {
            let then = of(then);
            let holds = |&node: &usize| successors(steps, node, modality).is_subset(&then);
            all().filter(holds).collect()
        }
        Term::Variable(id) => {
            if let Some((_, nodes)) = bound.iter().find(|it| it.0 == id.index()) {
                return nodes.clone();
            }
            let definition = &formula.definitions()[*id];
            let mut nodes: Nodes = all().filter(|_| definition.is_max).collect();
            loop {
                let bound = [(id.index(), nodes.clone())];
                match meaning(steps, formula, definition.body, &bound) {
                    next if next == nodes => return nodes,
                    next => nodes = next,
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_answer_is_that_of_fixed_point_iteration(steps in steps(), text in formula()) {
        let formula: Formula = text.parse().unwrap();
        let answer = answer(&steps, &Nodes::new(), &formula);
        let holds_in = |term, node| meaning(&steps, &formula, term, &[]).contains(&node);
        prop_assert_eq!(answer.truth(), Some(holds_in(formula.goal, 0)));

        if let Some(explanation) = answer.justification {
            let mut nodes = vec![0];
            for edge in &explanation.path.edges {
                let step = (edge.label.index(), edge.target.index());
                prop_assert!(steps[nodes[nodes.len() - 1]].contains(&step));
                nodes.push(step.1);
            }
            let end = nodes[nodes.len() - 1];
            prop_assert!(explanation.path.loop_start.is_none_or(|start| nodes[start] == end));
            prop_assert!(explanation.rest.is_none_or(|rest| holds_in(rest, end) == answer.holds));
        }
    }

    #[test]
    fn no_missing_step_changes_a_certain_answer(
        steps in steps(),
        text in formula(),
        open in proptest::collection::btree_set(0..8usize, 1..4),
    ) {
        let formula: Formula = text.parse().unwrap();
        let holds = |steps| meaning(steps, &formula, formula.goal, &[]).contains(&0);
        let mut cut = steps.clone();
        for &node in open.iter().filter(|&&node| node < steps.len()) {
            cut[node].pop();
        }
        let answer = answer(&cut, &open, &formula);
        prop_assert_eq!(answer.holds, holds(&cut));
        prop_assert!(answer.truth().is_none_or(|truth| truth == holds(&steps)));
    }

    #[test]
    fn a_formula_reads_back_as_it_is_shown(steps in steps(), text in formula()) {
        let formula: Formula = text.parse().unwrap();
        let again: Formula = formula.to_string().parse().unwrap();
        prop_assert_eq!(again.to_string(), formula.to_string());
        let meaning = |it: &Formula| meaning(&steps, it, it.goal, &[]);
        prop_assert_eq!(meaning(&again), meaning(&formula));
    }

    #[test]
    fn no_text_makes_the_parser_panic(text in "([<>\\[\\]();,'\"*é -]|tt|X|a|or|min=){0,12}") {
        if let Err(error) = text.parse::<Formula>() {
            let span = error.span.unwrap();
            prop_assert!(text.get(span.start..span.end).is_some());
        }
    }
}

#[test]
fn one_run_explains_what_one_run_can() {
    // 0 -a-> 1 -tau-> 2 -tau-> 1, and 2 -'b-> 3, which is stuck.
    let steps = vec![vec![(1, 1)], vec![(0, 2)], vec![(0, 1), (2, 3)], vec![]];
    let cases = [
        ("X min= [-]ff or <->X", true, Some((3, None, "[-]ff"))),
        ("X max= <->tt and [-]X", false, Some((3, None, "<->tt"))),
        (
            "Y min= Z or <->Y; Z max= <tau>Z",
            true,
            Some((3, Some(1), "")),
        ),
        (
            "E min= <a>ff or (<->tt and [a,tau]E)",
            false,
            Some((3, Some(1), "")),
        ),
        ("<<a>><<'b>>tt", true, Some((3, None, ""))),
        ("[a]<<a>>tt", false, Some((1, None, "<<a>>tt"))),
        ("I max= R and [a]I; R min= <'b>tt or <->R", true, None),
        ("X max= <<a>>X", false, None),
    ];
    for (text, holds, expected) in cases {
        let formula: Formula = text.parse().unwrap();
        let answer = answer(&steps, &Nodes::new(), &formula);
        let found = answer.justification.map(|it| {
            let rest = it.rest.map(|rest| formula.show(rest).to_string());
            (
                it.path.edges.len(),
                it.path.loop_start,
                rest.unwrap_or_default(),
            )
        });
        let expected = expected.map(|(length, start, rest)| (length, start, rest.to_owned()));
        assert_eq!((answer.holds, found), (holds, expected), "{text}");
    }
}

#[test]
fn a_formula_of_any_depth_is_checked_and_shown() {
    let text = "<a>".repeat(50_000) + "tt";
    let formula: Formula = text.parse().unwrap();
    assert_eq!(formula.to_string(), text);
    assert!(answer(&vec![vec![(1, 0)]], &Nodes::new(), &formula).holds);
}

#[test]
fn a_bad_formula_is_refused_with_its_cause() {
    let cases = [
        ("", "found the end"),
        ("<a>Z", "`Z` is not defined"),
        ("X min= <a>Y; Y max= X", "depend on each other"),
        ("X min= tt; X max= tt", "defined twice"),
        ("x min= tt", "cannot be a variable"),
        ("<'tau>tt", "no output form"),
        ("<<a>tt", "expected `>>`"),
        ("tt; ff", "a definition or the end"),
        (&"(".repeat(100_000), "nested more than"),
    ];
    for (text, cause) in cases {
        let message = text.parse::<Formula>().unwrap_err().message;
        assert!(message.contains(cause), "{cause}: {message}");
    }
}
