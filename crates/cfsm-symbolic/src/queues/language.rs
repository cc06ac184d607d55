//! Regular sets of queue contents, as minimal deterministic automata.
//!
//! Invariant: every state lies on an accepting path, and states are numbered breadth-first from 0.
//! Equal sets are therefore equal values. The empty set has no states.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use ahash::{AHashMap, AHashSet};
use cfsm_graph::{Budget, Stop};
use cfsm_system::Code;

/// An automaton that grows past this is given up, as a search is at a limit on states.
const MOST_STATES: usize = 1024;
const MOST_EDGES: usize = 8192;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct DfaState {
    pub(super) accepts: bool,
    /// In ascending order of letters.
    pub(super) edges: Vec<(Code, usize)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Language {
    pub(super) nodes: Vec<DfaState>,
}

/// Numbers the distinct values of `signatures` in order of appearance.
fn classes<T: Hash + Eq>(signatures: impl Iterator<Item = T>) -> Vec<usize> {
    let mut numbers = AHashMap::new();
    let number = |signature| {
        let next = numbers.len();
        *numbers.entry(signature).or_insert(next)
    };
    signatures.map(number).collect()
}

impl Language {
    /// Just the empty queue.
    pub(super) fn empty_queue() -> Self {
        Self {
            nodes: vec![DfaState {
                accepts: true,
                edges: Vec::new(),
            }],
        }
    }

    /// The language of any automaton. `visit` adds a state's edges, and says whether it accepts.
    pub(super) fn of<S: Clone + Ord + Hash>(
        starts: impl IntoIterator<Item = S>,
        mut visit: impl FnMut(&S, &mut Vec<(Code, S)>) -> bool,
    ) -> Result<Self, Stop> {
        let mut sets = vec![BTreeSet::from_iter(starts)];
        let mut numbers = AHashMap::from([(sets[0].clone(), 0)]);
        let (mut nodes, mut edges, mut edge_count) = (Vec::<DfaState>::new(), Vec::new(), 0);
        while let Some(set) = sets.get(nodes.len()) {
            let accepts = set
                .iter()
                .fold(false, |accepts, state| visit(state, &mut edges) | accepts);
            let mut targets = BTreeMap::<_, BTreeSet<S>>::new();
            for (letter, target) in edges.drain(..) {
                targets.entry(letter).or_default().insert(target);
            }
            let number = |(letter, set)| {
                let number = numbers.entry(set).or_insert_with_key(|set| {
                    sets.push(set.clone());
                    sets.len() - 1
                });
                (letter, *number)
            };
            nodes.push(DfaState {
                accepts,
                edges: targets.into_iter().map(number).collect(),
            });
            edge_count += nodes[nodes.len() - 1].edges.len();
            if sets.len() > MOST_STATES || edge_count > MOST_EDGES {
                return Err(Stop::States);
            }
        }
        Ok(Self::minimal(nodes))
    }

    fn minimal(mut nodes: Vec<DfaState>) -> Self {
        let mut is_live: Vec<bool> = nodes.iter().map(|node| node.accepts).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (at, node) in nodes.iter().enumerate().rev() {
                if !is_live[at] && node.edges.iter().any(|&(_, target)| is_live[target]) {
                    (is_live[at], has_grown) = (true, true);
                }
            }
        }
        if !is_live[0] {
            return Self::default();
        }
        nodes
            .iter_mut()
            .for_each(|node| node.edges.retain(|&(_, target)| is_live[target]));
        let mut class = vec![0; nodes.len()];
        loop {
            let finer = classes(nodes.iter().map(|node| node.renumbered(&class)));
            if std::mem::replace(&mut class, finer) == class {
                break;
            }
        }
        let (mut order, mut numbers) = (vec![0], vec![None; nodes.len()]);
        numbers[class[0]] = Some(0);
        let mut kept = Vec::new();
        while let Some(&at) = order.get(kept.len()) {
            let mut node = std::mem::take(&mut nodes[at]);
            for (_, target) in &mut node.edges {
                *target = *numbers[class[*target]].get_or_insert_with(|| {
                    order.push(*target);
                    order.len() - 1
                });
            }
            kept.push(node);
        }
        Self { nodes: kept }
    }

    fn start(&self) -> Option<usize> {
        (!self.nodes.is_empty()).then_some(0)
    }

    fn edges<S>(&self, at: usize, state: impl Fn(usize) -> S) -> impl Iterator<Item = (Code, S)> {
        self.nodes[at]
            .edges
            .iter()
            .map(move |&(letter, target)| (letter, state(target)))
    }

    /// Its size: three for each node, and one for each edge.
    pub(super) fn parts(&self) -> usize {
        self.nodes.iter().map(|node| 3 + node.edges.len()).sum()
    }

    /// A shortest queue of the set.
    pub(super) fn shortest(&self) -> Vec<Code> {
        let mut word = Vec::new();
        let mut at = self.nodes.iter().position(|node| node.accepts).unwrap_or(0);
        // Nodes are numbered breadth-first, so the first edge into one is on a shortest path.
        let entry = |at| {
            self.nodes.iter().enumerate().find_map(|(from, node)| {
                Some((from, node.edges.iter().find(|edge| edge.1 == at)?.0))
            })
        };
        while at > 0
            && let Some((from, letter)) = entry(at)
        {
            word.push(letter);
            at = from;
        }
        word.reverse();
        word
    }

    pub(super) fn includes(&self, other: &Self) -> bool {
        let Some(start) = other.start() else {
            return true;
        };
        let (mut pairs, mut seen) = (vec![(0, start)], AHashSet::new());
        while let Some((own, theirs)) = pairs.pop() {
            let Some(own) = self
                .nodes
                .get(own)
                .filter(|own| own.accepts || !other.nodes[theirs].accepts)
            else {
                return false;
            };
            for &(letter, theirs) in &other.nodes[theirs].edges {
                let Some(own) = own.next(letter) else {
                    return false;
                };
                pairs.extend(seen.insert((own, theirs)).then_some((own, theirs)));
            }
        }
        true
    }

    pub(super) fn union(&self, other: &Self) -> Result<Self, Stop> {
        let both = [self, other];
        Self::of(
            (0..2).filter_map(|side| Some((side, both[side].start()?))),
            |&(side, at), edges| {
                edges.extend(both[side].edges(at, |target| (side, target)));
                both[side].nodes[at].accepts
            },
        )
    }

    /// Each queue with one of `letters` added at its end, or in order if it `is_sorted`.
    pub(super) fn with(&self, letters: &[Code], is_sorted: bool) -> Result<Self, Stop> {
        // A state is a node, and the added letter once it has been read.
        let add = |&added: &Code| {
            Self::of(
                self.start().map(|at| (at, false)),
                |&(at, is_added), edges| {
                    let fits = |&(letter, _): &(Code, _)| match is_added {
                        true => is_sorted && letter > added,
                        false => !is_sorted || letter <= added,
                    };
                    edges.extend(self.edges(at, |target| (target, is_added)).filter(fits));
                    edges.extend((!is_added).then_some((added, (at, true))));
                    is_added && self.nodes[at].accepts
                },
            )
        };
        letters
            .iter()
            .try_fold(Self::default(), |all, letter| all.union(&add(letter)?))
    }

    /// Each queue with `letter` taken from its head, or from anywhere if it `is_sorted`.
    pub(super) fn without(&self, letter: Code, is_sorted: bool) -> Result<Self, Stop> {
        let states = |at: usize| {
            let taken = self.nodes[at].next(letter).map(|next| (next, true));
            taken.into_iter().chain(is_sorted.then_some((at, false)))
        };
        Self::of(
            self.start().into_iter().flat_map(states),
            |&(at, is_taken), edges| {
                for &(letter, target) in &self.nodes[at].edges {
                    match is_taken {
                        true => edges.push((letter, (target, true))),
                        false => edges.extend(states(target).map(|state| (letter, state))),
                    }
                }
                is_taken && self.nodes[at].accepts
            },
        )
    }

    /// The states in which the queues leave a deterministic observer.
    pub(super) fn observed<O: Clone + Ord>(
        &self,
        start: O,
        next: impl Fn(&O, Code) -> O,
        budget: &Budget,
    ) -> Result<BTreeSet<O>, Stop> {
        let mut waiting = Vec::from_iter(self.start().map(|at| (at, start)));
        let mut seen = BTreeSet::from_iter(waiting.clone());
        while let Some((at, observer)) = waiting.pop() {
            budget.spend(2 * self.nodes[at].edges.len())?;
            for &(letter, target) in &self.nodes[at].edges {
                let pair = (target, next(&observer, letter));
                waiting.extend(seen.insert(pair.clone()).then_some(pair));
            }
        }
        let accepted = seen.into_iter().filter(|&(at, _)| self.nodes[at].accepts);
        Ok(accepted.map(|(_, observer)| observer).collect())
    }

    /// Splits the queues by where they take a deterministic observer, each part with that state.
    pub(super) fn split<O: Clone + Ord + Hash>(
        &self,
        start: O,
        next: impl Fn(&O, Code) -> O,
        budget: &Budget,
    ) -> Result<Vec<(O, Self)>, Stop> {
        let part = |end: O| {
            let mut visited = 0;
            let part = Self::of(
                self.start().map(|at| (at, start.clone())),
                |(at, seen), edges| {
                    let node = &self.nodes[*at];
                    visited += 1 + node.edges.len();
                    edges.extend(
                        node.edges
                            .iter()
                            .map(|&(letter, target)| (letter, (target, next(seen, letter)))),
                    );
                    node.accepts && *seen == end
                },
            )?;
            budget.spend(8 * visited).map(|()| (end, part))
        };
        self.observed(start.clone(), &next, budget)?
            .into_iter()
            .map(part)
            .collect()
    }

    /// A superset, from merging the nodes that `depth` letters cannot tell apart: neither the next
    /// ones, nor ones picked from anywhere later. Each depth has finitely many results, and keeps
    /// the subsequences of up to that length. A set of sorted queues stays sorted.
    pub(super) fn widened(&self, depth: usize) -> Result<Self, Stop> {
        let mut class = vec![0; self.nodes.len()];
        for _ in 0..depth {
            let mut later: Vec<BTreeSet<_>> = (self.nodes.iter())
                .map(|node| node.renumbered(&class).edges.into_iter().collect())
                .collect();
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for (at, node) in self.nodes.iter().enumerate().rev() {
                    for &(_, target) in &node.edges {
                        let new: Vec<_> = later[target].difference(&later[at]).copied().collect();
                        has_grown |= !new.is_empty();
                        later[at].extend(new);
                    }
                }
            }
            let finer = classes(
                self.nodes
                    .iter()
                    .map(|node| node.renumbered(&class))
                    .zip(later),
            );
            if std::mem::replace(&mut class, finer) == class {
                break;
            }
        }
        let mut members = vec![Vec::new(); self.nodes.len()];
        class
            .iter()
            .enumerate()
            .for_each(|(at, &class)| members[class].push(at));
        Self::of(self.start(), |&merged, edges| {
            members[merged]
                .iter()
                .for_each(|&at| edges.extend(self.edges(at, |target| class[target])));
            self.nodes[members[merged][0]].accepts
        })
    }
}

impl DfaState {
    pub(super) fn next(&self, letter: Code) -> Option<usize> {
        let at = self
            .edges
            .binary_search_by_key(&letter, |edge| edge.0)
            .ok()?;
        Some(self.edges[at].1)
    }

    fn renumbered(&self, class: &[usize]) -> Self {
        let edges = self
            .edges
            .iter()
            .map(|&(letter, target)| (letter, class[target]));
        Self {
            accepts: self.accepts,
            edges: edges.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use cfsm_graph::{Limits, Progress};

    use super::*;

    type Words = BTreeSet<Vec<u32>>;

    fn of(words: &Words) -> Language {
        let starts = words.iter().map(|word| &word[..]);
        let visit = |rest: &&[u32], edges: &mut Vec<_>| {
            edges.extend(
                rest.split_first()
                    .map(|(&letter, rest)| (Code(letter), rest.to_vec())),
            );
            rest.is_empty()
        };
        Language::of(starts.map(<[u32]>::to_vec), |rest, edges| {
            visit(&&rest[..], edges)
        })
        .unwrap()
    }

    proptest! {
        #[test]
        fn operations_agree_with_those_on_lists_of_words(
            words in prop::collection::btree_set(prop::collection::vec(0..3_u32, 0..5), 0..5),
            others in prop::collection::btree_set(prop::collection::vec(0..3_u32, 0..3), 0..3),
            letter in 0..3_u32,
            is_sorted: bool,
        ) {
            let tidy = |mut word: Vec<u32>| {
                if is_sorted {
                    word.sort_unstable();
                }
                word
            };
            let words: Words = words.into_iter().map(tidy).collect();
            let language = of(&words);
            let longer = words.iter().map(|word| tidy([&word[..], &[letter]].concat()));
            prop_assert_eq!(language.with(&[Code(letter)], is_sorted).unwrap(), of(&longer.collect()));
            let shorter = words.iter().filter_map(|word| {
                let at = word.iter().position(|&it| it == letter).filter(|&at| is_sorted || at == 0)?;
                Some([&word[..at], &word[at + 1..]].concat())
            });
            prop_assert_eq!(language.without(Code(letter), is_sorted).unwrap(), of(&shorter.collect()));
            prop_assert_eq!(language.union(&of(&others)).unwrap(), of(&(&words | &others)));
            prop_assert_eq!(language.includes(&of(&others)), words.is_superset(&others));
            for (head, part) in language.split(None, |head, letter| head.or(Some(letter.0)), &Budget::new(&Limits::default(), &Progress::default())).unwrap() {
                prop_assert_eq!(part, of(&words.iter().filter(|word| word.first().copied() == head).cloned().collect()));
            }
            prop_assert!((1..4).all(|depth| language.widened(depth).unwrap().includes(&language)));
            prop_assert_eq!(language.widened(6).unwrap(), language);
        }
    }
}
