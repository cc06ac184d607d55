//! Holds the relations to their definitions, and each formula to both systems, on random graphs.

use std::collections::BTreeSet;

use cfsm_graph::{Budget, Edge, Graph, Label, Limits, Node, Progress};
use cfsm_logic::compare::{ActionGraph, Distinction, Likeness, Relation, compare, minimize};
use cfsm_model::hml::Formula;
use proptest::prelude::*;

const ACTIONS: [&str; 3] = ["tau", "a", "b"];

/// Edges as source, action and target. The start is 0.
#[derive(Clone, Debug, Default)]
struct System {
    nodes: usize,
    edges: Vec<(usize, usize, usize)>,
    open: BTreeSet<usize>,
}

type Set = BTreeSet<usize>;

impl System {
    fn graph<'b>(&self, budget: &'b Budget<'b>) -> Graph<'b> {
        let (mut graph, mut edges) = (Graph::new(budget).unwrap(), vec![Vec::new(); self.nodes]);
        for &(from, action, to) in &self.edges {
            let (label, target) = (Label::new(action), Node::new(to));
            edges[from].push(Edge { label, target });
        }
        for (node, edges) in edges.iter().enumerate() {
            graph.push(edges, self.open.contains(&node)).unwrap();
        }
        graph
    }

    fn observed<'b>(&self, budget: &'b Budget<'b>) -> ActionGraph<'b> {
        ActionGraph {
            graph: self.graph(budget),
            actions: (0..ACTIONS.len()).map(Label::new).collect(),
        }
    }

    fn step(&self, from: &Set, action: usize) -> Set {
        let edges = self
            .edges
            .iter()
            .filter(|it| from.contains(&it.0) && it.1 == action);
        edges.map(|it| it.2).collect()
    }

    fn settle(&self, from: Set, is_weak: bool) -> Set {
        let wider = &from | &self.step(&from, 0);
        if is_weak && wider != from {
            self.settle(wider, true)
        } else {
            from
        }
    }

    fn after(&self, from: &Set, action: usize, is_weak: bool) -> Set {
        let before = self.settle(from.clone(), is_weak);
        match is_weak && action == 0 {
            true => before,
            false => self.settle(self.step(&before, action), is_weak),
        }
    }

    /// Each open node gets the edges that start at it.
    fn completed(&self, more: &[(usize, usize, usize)]) -> Self {
        let more = more
            .iter()
            .map(|&(from, action, to)| (from % self.nodes, action, to % self.nodes));
        let more = more.filter(|edge| self.open.contains(&edge.0));
        Self {
            nodes: self.nodes,
            edges: self.edges.iter().copied().chain(more).collect(),
            open: Set::new(),
        }
    }
}

/// The greatest simulation, or bisimulation, by striking out pairs until none fails.
fn greatest(a: &System, b: &System, is_mutual: bool, is_weak: bool) -> BTreeSet<(usize, usize)> {
    let mut pairs =
        BTreeSet::from_iter((0..a.nodes).flat_map(|p| (0..b.nodes).map(move |q| (p, q))));
    loop {
        let known = pairs.clone();
        pairs.retain(|&(p, q)| {
            (0..ACTIONS.len()).all(|action| {
                let [ps, qs] =
                    [(a, p), (b, q)].map(|(it, at)| it.after(&[at].into(), action, is_weak));
                ps.iter()
                    .all(|&p| qs.iter().any(|&q| known.contains(&(p, q))))
                    && (!is_mutual
                        || qs
                            .iter()
                            .all(|&q| ps.iter().any(|&p| known.contains(&(p, q)))))
            })
        });
        if pairs == known {
            return pairs;
        }
    }
}

/// The length of the shortest trace that `a` has and `b` lacks.
fn shortest_excess(a: &System, b: &System, is_weak: bool) -> Option<usize> {
    let mut queue = vec![(Set::from([0]), Set::from([0]))];
    let mut lengths = vec![0];
    for at in 0.. {
        let (ps, qs) = queue.get(at)?.clone();
        if !ps.is_empty() && qs.is_empty() {
            return Some(lengths[at]);
        }
        for action in usize::from(is_weak)..ACTIONS.len() {
            let next = (a.after(&ps, action, is_weak), b.after(&qs, action, is_weak));
            if !queue.contains(&next) {
                queue.push(next);
                lengths.push(lengths[at] + 1);
            }
        }
    }
    None
}

fn by_definition([a, b]: [&System; 2], relation: Relation, is_weak: bool) -> bool {
    let simulated = |a, b| greatest(a, b, false, is_weak).contains(&(0, 0));
    let included = |a, b| shortest_excess(a, b, is_weak).is_none();
    match relation {
        Relation::Bisimilar => greatest(a, b, true, is_weak).contains(&(0, 0)),
        Relation::Similar => simulated(a, b) && simulated(b, a),
        Relation::Simulated => simulated(a, b),
        Relation::SameTraces => included(a, b) && included(b, a),
        Relation::TracesIncluded => included(a, b),
    }
}

fn with_budget<R>(work: impl for<'b> FnOnce(&'b Budget<'b>) -> R) -> R {
    work(&Budget::new(&Limits::default(), &Progress::default()))
}

fn likeness(systems: [&System; 2], relation: Relation, is_weak: bool) -> Likeness {
    with_budget(|budget| {
        compare(
            systems.map(|it| it.observed(budget)),
            relation,
            is_weak,
            budget,
        )
    })
    .unwrap()
}

/// The formula, as a user would paste it, is true of its holder and false of the other.
fn assert_tells_apart(found: &Distinction, systems: [&System; 2], is_weak: bool) {
    let text = found
        .formula(is_weak, |it| ACTIONS[it.index()].to_owned())
        .to_string();
    let formula: Formula = text.parse().unwrap();
    for (at, system) in systems.into_iter().enumerate() {
        let answer = with_budget(|budget| {
            let matches = |label: Label, name: &str| ACTIONS[label.index()] == name;
            let graph = system.graph(budget);
            cfsm_logic::hml::check(&graph, &formula, matches, |it| it.index() == 0, budget)
        });
        assert_eq!(
            answer.unwrap().holds,
            at == found.holder,
            "{text} in {system:?}"
        );
    }
}

fn edges(nodes: usize, most: usize) -> impl Strategy<Value = Vec<(usize, usize, usize)>> {
    prop::collection::vec((0..nodes, 0..ACTIONS.len(), 0..nodes), 0..=most)
}

fn system() -> impl Strategy<Value = System> {
    (1..9_usize).prop_flat_map(|nodes| {
        edges(nodes, 3 * nodes).prop_map(move |edges| System {
            nodes,
            edges,
            ..System::default()
        })
    })
}

/// Two copies of each node with the edges shared out, and then a few changes: so the pair is often
/// related, and otherwise differs deep down.
fn pair() -> impl Strategy<Value = [System; 2]> {
    let akin = (system(), any::<u64>(), edges(64, 2), 0..3_usize).prop_map(
        |(a, mut bits, more, pauses)| {
            let mut b = System {
                nodes: 2 * a.nodes,
                ..System::default()
            };
            for &(from, action, to) in &a.edges {
                for copy in [from, from + a.nodes] {
                    bits = bits.rotate_left(1);
                    b.edges
                        .push((copy, action, to + a.nodes * (bits & 1) as usize));
                }
            }
            for at in 0..pauses.min(b.edges.len()) {
                let target = std::mem::replace(&mut b.edges[at].2, b.nodes);
                b.edges.push((b.nodes, 0, target));
                b.nodes += 1;
            }
            let nodes = b.nodes;
            b.edges
                .extend(more.iter().map(|it| (it.0 % nodes, it.1, it.2 % nodes)));
            if bits & 2 == 0 { [a, b] } else { [b, a] }
        },
    );
    prop_oneof![3 => akin, 1 => [system(), system()]]
}

fn questions() -> impl Iterator<Item = (Relation, bool)> {
    Relation::ALL
        .into_iter()
        .flat_map(|it| [(it, false), (it, true)])
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(600))]

    #[test]
    fn each_relation_is_its_definition_and_each_formula_tells_the_two_apart([a, b] in pair()) {
        for (relation, is_weak) in questions() {
            let holds = by_definition([&a, &b], relation, is_weak);
            match likeness([&a, &b], relation, is_weak) {
                Likeness::Alike => prop_assert!(holds, "{relation:?} {is_weak}"),
                Likeness::Doubtful(_) => prop_assert!(false, "no node is open"),
                Likeness::Different(found) => {
                    prop_assert!(!holds, "{relation:?} {is_weak}");
                    assert_tells_apart(&found, [&a, &b], is_weak);
                    if relation == Relation::TracesIncluded {
                        let length = found.trace().map(|it| it.len());
                        prop_assert_eq!(length, shortest_excess(&a, &b, is_weak));
                    }
                }
            }
        }
    }

    #[test]
    fn a_certain_difference_outlasts_any_steps_that_open_nodes_lack(
        mut systems in pair(),
        open in prop::collection::vec((0..2_usize, 0..64_usize), 1..3),
        more in edges(64, 40),
    ) {
        for (side, node) in open {
            systems[side].open.insert(node % systems[side].nodes);
        }
        let [a, b] = &systems;
        let [whole_a, whole_b] = systems.each_ref().map(|it| it.completed(&more));
        for (relation, is_weak) in questions() {
            let found = likeness([a, b], relation, is_weak);
            prop_assert_eq!(matches!(found, Likeness::Alike), by_definition([a, b], relation, is_weak));
            match found {
                Likeness::Alike => {}
                Likeness::Doubtful(found) => assert_tells_apart(&found, [a, b], is_weak),
                Likeness::Different(found) => {
                    assert_tells_apart(&found, [a, b], is_weak);
                    assert_tells_apart(&found, [&whole_a, &whole_b], is_weak);
                }
            }
        }
    }

    #[test]
    fn the_minimal_graph_is_weakly_bisimilar_and_has_nothing_to_spare([whole, _] in pair()) {
        let least = with_budget(|budget| {
            let graph = minimize(whole.observed(budget), budget).unwrap();
            let edges = graph.nodes().flat_map(|node| {
                let edges = graph.edges(node).iter();
                edges.map(move |it| (node.index(), it.label.index(), it.target.index()))
            });
            System { nodes: graph.node_count(), edges: edges.collect(), open: Set::new() }
        });
        prop_assert!(by_definition([&whole, &least], Relation::Bisimilar, true));
        prop_assert_eq!(greatest(&least, &least, true, true).len(), least.nodes);
        for at in 0..least.edges.len() {
            let mut less = least.clone();
            let (from, action, to) = less.edges.remove(at);
            prop_assert!(!less.after(&[from].into(), action, true).contains(&to));
        }
    }
}

#[test]
fn a_difference_at_the_end_of_a_long_chain_is_found_and_can_be_read_back() {
    let chain = |length: usize| System {
        nodes: length + 1,
        edges: (0..length).map(|at| (at, 1, at + 1)).collect(),
        open: Set::new(),
    };
    for (relation, is_weak) in questions() {
        let Likeness::Different(found) =
            likeness([&chain(30_001), &chain(30_000)], relation, is_weak)
        else {
            panic!("{relation:?} {is_weak}");
        };
        assert_eq!(found.parts.len(), 30_001, "{relation:?} {is_weak}");
    }
    let systems = [&chain(301), &chain(300)];
    let Likeness::Different(found) = likeness(systems, Relation::Bisimilar, false) else {
        panic!("the chains differ");
    };
    assert_tells_apart(&found, systems, false);
}
