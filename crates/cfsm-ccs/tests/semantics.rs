//! Holds the search to the rules of CCS, applied to whole terms, on random files.

use std::collections::HashMap;
use std::fmt::{self, Display};

use cfsm_ccs::{Process, Space};
use cfsm_graph::{Budget, Edge, Graph, Label, Limits, Node, Progress};
use cfsm_logic::compare::{ActionGraph, Likeness, Relation, compare};
use cfsm_model::Source;
use fastrand::Rng;

/// An action is a position here, and its complement is next to it.
const ACTIONS: [&str; 8] = ["tau", "", "a", "'a", "b", "'b", "c", "'c"];
const DEFINITIONS: usize = 3;
const MOST_STATES: usize = 40;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Term {
    Nil,
    Name(usize),
    Prefix(usize, Box<Term>),
    Choice(Box<Term>, Box<Term>),
    Parallel(Box<Term>, Box<Term>),
    /// Channels go by their input.
    Restrict(Box<Term>, usize),
    Relabel(Box<Term>, usize, usize),
}

impl Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nil => write!(out, "0"),
            Self::Name(at) => write!(out, "P{at}"),
            Self::Prefix(action, rest) => write!(out, "{}.{rest}", ACTIONS[*action]),
            Self::Choice(left, right) => write!(out, "({left} + {right})"),
            Self::Parallel(left, right) => write!(out, "({left} | {right})"),
            Self::Restrict(inner, at) => write!(out, "({inner}) \\ {{{}}}", ACTIONS[*at]),
            Self::Relabel(inner, new, old) => {
                write!(out, "({inner})[{}/{}]", ACTIONS[*new], ACTIONS[*old])
            }
        }
    }
}

/// Outside a prefix, only the names from `first_free` on may be used.
fn random(rng: &mut Rng, depth: usize, first_free: usize) -> Box<Term> {
    let [new, old] = [0; 2].map(|_| 2 * rng.usize(1..4));
    let (kind, action) = (
        rng.usize(if depth == 0 { 0..3 } else { 2..13 }),
        rng.usize(1..8),
    );
    let name = (first_free < DEFINITIONS).then(|| rng.usize(first_free..DEFINITIONS));
    let mut inner = |first_free| random(rng, depth - 1, first_free);
    Box::new(match kind {
        0 => Term::Nil,
        1 | 2 => name.map_or(Term::Nil, Term::Name),
        3..=7 => Term::Prefix(if action == 1 { 0 } else { action }, inner(0)),
        8 | 9 => Term::Choice(inner(first_free), inner(first_free)),
        10 => Term::Parallel(inner(first_free), inner(first_free)),
        11 => Term::Restrict(inner(first_free), old),
        _ => Term::Relabel(inner(first_free), new, old),
    })
}

fn steps(term: &Term, bodies: &[Term]) -> Vec<(usize, Box<Term>)> {
    let of = |term| steps(term, bodies).into_iter();
    match term {
        Term::Nil => Vec::new(),
        Term::Name(at) => steps(&bodies[*at], bodies),
        Term::Prefix(action, rest) => vec![(*action, rest.clone())],
        Term::Choice(left, right) => of(left).chain(of(right)).collect(),
        Term::Parallel(left, right) => {
            let join = |action, left, right| (action, Box::new(Term::Parallel(left, right)));
            let mut all = Vec::from_iter(of(left).map(|(a, it)| join(a, it, right.clone())));
            all.extend(of(right).map(|(a, it)| join(a, left.clone(), it)));
            for (a, left) in of(left) {
                let partners = of(right).filter(|&(b, _)| a == b ^ 1);
                all.extend(partners.map(|(_, right)| join(0, left.clone(), right)));
            }
            all
        }
        Term::Restrict(inner, channel) => {
            let free = of(inner).filter(|(action, _)| action & !1 != *channel);
            free.map(|(a, it)| (a, Box::new(Term::Restrict(it, *channel))))
                .collect()
        }
        Term::Relabel(inner, new, old) => {
            let rename = |a: usize| if a & !1 == *old { new | a & 1 } else { a };
            of(inner)
                .map(|(a, it)| (rename(a), Box::new(Term::Relabel(it, *new, *old))))
                .collect()
        }
    }
}

/// The graph of the nearest terms. A node with a step past them is open.
fn naive<'b>(bodies: &[Term], budget: &'b Budget<'b>) -> Graph<'b> {
    let (mut graph, mut terms) = (Graph::new(budget).unwrap(), vec![Term::Name(0)]);
    let mut numbers = HashMap::from([(Term::Name(0), 0)]);
    while let Some(term) = terms.get(graph.node_count()) {
        let (mut edges, mut is_open) = (Vec::new(), false);
        for (action, target) in steps(term, bodies) {
            if !numbers.contains_key(&target)
                && terms.len() < MOST_STATES
                && target.to_string().len() < 150
            {
                numbers.insert((*target).clone(), terms.len());
                terms.push((*target).clone());
            }
            let (label, number) = (Label::new(action), numbers.get(&target));
            is_open |= number.is_none();
            edges.extend(number.map(|&it| Edge {
                label,
                target: Node::new(it),
            }));
        }
        graph.push(&edges, is_open).unwrap();
    }
    graph
}

fn try_load(text: &str, name: &str) -> Result<Process, cfsm_model::Rejected> {
    let progress = Progress::default();
    Process::load(
        Source::new("p.ccs", text),
        Some(name),
        &Default::default(),
        &Budget::new(&Limits::default(), &progress),
    )
}

fn load(text: &str, name: &str) -> Process {
    let loaded = try_load(text, name);
    loaded.unwrap_or_else(|rejected| panic!("{text}\n{:?}", rejected.diagnostics))
}

fn limits() -> Limits {
    Limits {
        max_states: Some(2 * MOST_STATES as u64),
        ..Limits::default()
    }
}

#[test]
fn the_graph_is_bisimilar_to_that_of_the_rules() {
    let (progress, mut whole) = (Progress::default(), 0);
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let mut bodies = Vec::from_iter((0..DEFINITIONS).map(|at| *random(&mut rng, 3, at + 1)));
        if seed % 2 == 0 {
            bodies[0] = Term::Parallel(random(&mut rng, 2, 1), random(&mut rng, 2, 1));
        }
        let text: String = bodies
            .iter()
            .enumerate()
            .map(|(at, it)| format!("P{at} = {it};\n"))
            .collect();
        let (process, budget) = (load(&text, "P0"), Budget::new(&limits(), &progress));
        let space = Space::new(&process, false, &budget).unwrap();
        for node in space.graph.nodes().take(10) {
            for &edge in space.graph.edges(node) {
                assert!(
                    space
                        .moves_along(&[space.way_to(node), vec![edge]].concat())
                        .is_some(),
                    "{text}"
                );
            }
        }
        let number = |action| {
            ACTIONS
                .iter()
                .position(|&it| it == process.action_text(action))
        };
        let own = ActionGraph {
            actions: process
                .actions()
                .map(|it| Label::new(number(it).unwrap()))
                .collect(),
            graph: space.graph,
        };
        let theirs = ActionGraph {
            graph: naive(&bodies, &budget),
            actions: (0..ACTIONS.len()).map(Label::new).collect(),
        };
        let is_whole = !theirs.graph.nodes().any(|node| theirs.graph.is_open(node));
        whole += usize::from(is_whole);
        match compare([own, theirs], Relation::Bisimilar, false, &budget).unwrap() {
            Likeness::Alike => {}
            Likeness::Doubtful(_) => assert!(!is_whole, "{text}"),
            Likeness::Different(found) => panic!("{text}{found:?}"),
        }
    }
    assert!(whole > 200, "only {whole} were finite");
}

#[test]
fn processes_have_the_states_and_steps_that_their_operators_give() {
    let cases = [
        ("P = a.b.0 + c.0 | d.0;", 5, 6),
        (
            "agent P = (a.0 | 'a.0) \\ S; set S = {a}; * a comment",
            2,
            1,
        ),
        ("P = a.0 | 'a.0;", 4, 5),
        ("P = a.b.0 \\ {a};", 3, 2),
        ("P = (a.0 | 'b.0)[a/b] \\ {a};", 1, 0),
        ("P = (a.0 | ('b.0)[a/b]) \\ {a};", 2, 1),
        ("P = a.P + a.P;", 1, 1),
        ("P = a.(P \\ {b}) + b.P;", 2, 3),
        ("P = a.(b.0 | 'b.P) \\ {b};", 3, 3),
        ("P = Q-2'; Q-2' = x?!_#^.P;", 1, 1),
    ];
    for (text, states, edges) in cases {
        let (process, progress) = (load(text, "P"), Progress::default());
        let budget = Budget::new(&limits(), &progress);
        let space = Space::new(&process, false, &budget).unwrap();
        let found = (space.state_count(), space.graph.edge_count(), space.stopped);
        assert_eq!(found, (states, edges, None), "{text}");
    }
}

#[test]
fn a_bad_file_is_refused_with_the_reason_and_the_place() {
    let deep = format!("P = {}0{};", "(".repeat(5000), ")".repeat(5000));
    let doubling: String = (0..40)
        .map(|at| format!("P{at} = P{0} | P{0};", at + 1))
        .collect();
    let doubling = format!("P = P0; {doubling} P40 = a.0;");
    let cases = [
        ("P = a.Q;", "there is no process `Q`", "Q"),
        ("P = 0 \\ L;", "there is no set `L`", "L"),
        ("P = 0; P = 0;", "`P` is given twice", "P"),
        (
            "P = a.0 + Q; Q = P | b.0;",
            "`P` has unguarded recursion",
            "P",
        ),
        ("P = P;", "`P` has unguarded recursion", "P"),
        ("P = 'tau.0;", "`tau` has no output", "tau"),
        ("P = 0 \\ {tau};", "`tau` cannot be restricted", "tau"),
        ("P = 0[a/tau];", "`tau` cannot be relabelled", "tau"),
        ("P = 0[a/c, b/c];", "`c` is given twice", "c"),
        ("P = a;", "expected `.`, found `;`", ";"),
        ("P = a.é;", "expected a process, found `é`", "é"),
        ("P = a.0", "expected `;`, found the end", ""),
        ("p = a.0;", "upper-case", "p"),
        (&deep, "nested", "("),
        (&doubling, "too large", "P"),
    ];
    for (text, message, place) in cases {
        let rejected = try_load(text, "P").unwrap_err();
        let (error, span) = (
            &rejected.diagnostics[0],
            rejected.diagnostics[0].span.unwrap(),
        );
        assert!(error.message.contains(message), "{text}: {error:?}");
        assert!(
            text[span.start..span.end].starts_with(place),
            "{text}: {error:?}"
        );
    }
}

#[test]
fn long_chains_need_no_stack() {
    let names: String = (0..50_000)
        .map(|at| format!("P{at} = P{};", at + 1))
        .collect();
    let filters = " \\ {b}".repeat(50_000);
    let process = load(
        &format!("{names} P50000 = {}(0{filters});", "a.".repeat(50_000)),
        "P0",
    );
    let progress = Progress::default();
    let budget = Budget::new(&Limits::default(), &progress);
    let space = Space::new(&process, false, &budget).unwrap();
    assert_eq!((space.state_count(), space.depth), (50_001, 50_000));
    let last = space.state(Node::new(49_999)).components().next().unwrap();
    assert!(process.component_text(last).len() < 80);
}
