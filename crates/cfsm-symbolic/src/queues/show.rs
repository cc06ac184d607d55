//! Sets of queue contents as regular expressions.

use std::collections::BTreeMap;

use cfsm_model::ChannelId;
use cfsm_system::{Code, Letter, Snapshot};
use index_vec::IndexVec;

use super::language::Language;
use super::steps::{Region, RegionStepper};

/// Past this many products, a set is written by eliminating nodes instead.
const MOST_PRODUCTS: usize = 256;
/// An expression is cut off at about this many bytes.
const LONGEST: usize = 2000;

pub(super) fn sets(
    stepper: &RegionStepper,
    regions: &[Region],
    spelling: &dyn Fn(&Letter) -> String,
) -> Vec<Reached> {
    let system = stepper.system;
    let reached = |region: &Region| {
        let queues = region.queues.iter_enumerated().map(|(channel, &contents)| {
            let spell = |code| spelling(&system.letter(channel, code));
            let language = stepper.library.get(contents);
            let text = || simple(language, &spell).unwrap_or_else(|| eliminated(language, &spell));
            system.model().channels[channel]
                .capacity
                .is_none()
                .then(text)
        });
        Reached {
            state: system.unpack(&region.control),
            queues: queues.collect(),
        }
    };
    let mut sets: Vec<_> = regions.iter().map(reached).collect();
    sets.sort_by(|a, b| {
        let key = |it: &'_ Reached| {
            (
                it.state.states.clone(),
                it.state.values.clone(),
                it.state.queues.clone(),
                it.queues.clone(),
            )
        };
        key(a).cmp(&key(b))
    });
    sets
}

/// Any number of some letters or, if it does not repeat, at most one.
#[derive(Clone)]
struct RegexAtom {
    letters: Vec<Code>,
    repeats: bool,
}

fn language_of(product: &[RegexAtom]) -> Option<Language> {
    let visit = |&first: &usize, edges: &mut Vec<_>| {
        for (at, atom) in product.iter().enumerate().skip(first) {
            edges.extend(
                atom.letters
                    .iter()
                    .map(|&letter| (letter, at + usize::from(!atom.repeats))),
            );
        }
        true
    };
    Language::of([0], visit).ok()
}

/// As a sum of products such as `a? (b | c)*`, which any set has that losing messages keeps.
fn simple(language: &Language, spell: &dyn Fn(Code) -> String) -> Option<String> {
    let (mut paths, mut products) = (
        vec![(0, Vec::new())],
        Vec::<(Vec<RegexAtom>, Language)>::new(),
    );
    for _ in 0..MOST_PRODUCTS {
        let Some((at, mut product)) = paths.pop() else {
            break;
        };
        let (loops, exits): (Vec<(Code, usize)>, _) = language
            .nodes
            .get(at)?
            .edges
            .iter()
            .partition(|edge| edge.1 == at);
        if !loops.is_empty() {
            let letters: Vec<_> = loops.iter().map(|edge| edge.0).collect();
            product.pop_if(|last: &mut RegexAtom| letters.contains(&last.letters[0]));
            product.push(RegexAtom {
                letters,
                repeats: true,
            });
        }
        let step = |&(letter, target): &(Code, usize)| {
            (
                target,
                [
                    &product[..],
                    &[RegexAtom {
                        letters: vec![letter],
                        repeats: false,
                    }],
                ]
                .concat(),
            )
        };
        paths.extend(exits.iter().rev().map(step));
        let own = language_of(&product).filter(|own| language.includes(own))?;
        if !products.iter().any(|(_, other)| other.includes(&own)) {
            products.retain(|(_, other)| !own.includes(other));
            products.push((product, own));
        }
    }
    let atom = |atom: &RegexAtom| {
        let letters: Vec<_> = atom
            .letters
            .iter()
            .map(|&letter| Regex::letter(spell(letter)))
            .collect();
        letters
            .into_iter()
            .reduce(Regex::or)
            .unwrap_or_default()
            .suffixed(if atom.repeats { '*' } else { '?' })
    };
    let product = |(atoms, _): &(Vec<RegexAtom>, _)| {
        atoms.iter().map(atom).fold(Regex::default(), Regex::then)
    };
    let sum = products.iter().map(product).reduce(Regex::or)?;
    paths.is_empty().then(|| sum.finished())
}

/// As any regular expression.
fn eliminated(language: &Language, spell: &dyn Fn(Code) -> String) -> String {
    let (start, end) = (language.nodes.len(), language.nodes.len() + 1);
    let mut edges = BTreeMap::from([((start, 0), Regex::default())]);
    let add = |edges: &mut BTreeMap<_, Regex>, ends, new| {
        let joined = match edges.remove(&ends) {
            Some(old) => old.or(new),
            None => new,
        };
        edges.insert(ends, joined);
    };
    for (at, node) in language.nodes.iter().enumerate() {
        node.edges.iter().for_each(|&(letter, target)| {
            add(&mut edges, (at, target), Regex::letter(spell(letter)))
        });
        edges.extend(node.accepts.then(|| ((at, end), Regex::default())));
    }
    for at in (0..start).rev() {
        let circling = edges
            .remove(&(at, at))
            .map_or_else(Regex::default, |it| it.suffixed('*'));
        let touching = edges.extract_if(.., |&(from, to), _| from == at || to == at);
        let (leaving, entering): (Vec<_>, Vec<_>) =
            touching.partition(|((from, _), _)| *from == at);
        for (((from, _), first), ((_, to), last)) in entering
            .iter()
            .flat_map(|first| leaving.iter().map(move |last| (first, last)))
        {
            add(
                &mut edges,
                (*from, *to),
                first.clone().then(circling.clone()).then(last.clone()),
            );
        }
    }
    edges.remove(&(start, end)).unwrap_or_default().finished()
}

/// The default is the empty queue.
#[derive(Clone, Default)]
struct Regex {
    text: String,
    /// 0 for a letter, 1 with a suffix, 2 for a sequence, 3 for a choice.
    looseness: u8,
}

impl Regex {
    fn letter(text: String) -> Self {
        Self { text, looseness: 0 }
    }

    fn new(mut text: String, looseness: u8) -> Self {
        if text.len() > LONGEST {
            text.replace_range(text.floor_char_boundary(LONGEST).., "…");
        }
        Self { text, looseness }
    }

    fn within(&self, looseness: u8) -> String {
        if self.looseness > looseness {
            format!("({})", self.text)
        } else {
            self.text.clone()
        }
    }

    fn suffixed(self, suffix: char) -> Self {
        match self
            .text
            .strip_suffix(['*', '+', '?'])
            .filter(|_| self.looseness == 1)
        {
            _ if self.text.is_empty() || self.looseness == 1 && self.text.ends_with(suffix) => self,
            Some(inner) => Self::new(format!("{inner}*"), 1),
            None => Self::new(format!("{}{suffix}", self.within(0)), 1),
        }
    }

    fn then(self, next: Self) -> Self {
        match (self.text.is_empty(), next.text.is_empty()) {
            (true, _) => next,
            (_, true) => self,
            _ if next.text == format!("{}*", self.within(0)) => self.suffixed('+'),
            _ => Self::new(format!("{} {}", self.within(2), next.within(2)), 2),
        }
    }

    fn or(self, other: Self) -> Self {
        match (self.text.is_empty(), other.text.is_empty()) {
            (true, _) => other.suffixed('?'),
            (_, true) => self.suffixed('?'),
            _ => Self::new(format!("{} | {}", self.text, other.text), 3),
        }
    }

    fn finished(self) -> String {
        if self.text.is_empty() {
            "ε".to_owned()
        } else {
            self.text
        }
    }
}

/// One set of a cover.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reached {
    /// The machines, the variables and the channels with a capacity.
    pub state: Snapshot,
    /// For each unlimited channel, its contents as a regular expression, head first.
    pub queues: IndexVec<ChannelId, Option<String>>,
}
