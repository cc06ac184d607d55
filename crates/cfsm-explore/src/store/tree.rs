//! Tree compression, as in LTSmin. It turns a wide state into one word, exactly: each half, and each half of a half, gets a number.
//!
//! Far fewer halves occur than states, so the tables of halves stay small.

use cfsm_graph::{Budget, Claim, Stop};
use hashbrown::HashTable;

use crate::words::{ANY, mix, width};

/// Numbers the distinct words that it is shown, from 0.
#[derive(Debug)]
pub(super) struct Dictionary<'b> {
    numbers: HashTable<(u64, u32)>,
    claim: Claim<'b>,
}

impl<'b> Dictionary<'b> {
    pub(super) fn new(budget: &'b Budget<'b>) -> Self {
        Self {
            numbers: HashTable::new(),
            claim: Claim::new(budget),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline(always)]
    pub(super) fn number(&mut self, word: u64) -> Result<u32, Stop> {
        match self.numbers.find(mix(word), |entry| entry.0 == word) {
            Some(entry) => Ok(entry.1),
            None => self.add(word),
        }
    }

    #[cold]
    fn add(&mut self, word: u64) -> Result<u32, Stop> {
        let number = u32::try_from(self.len()).map_err(|_| Stop::Memory)?;
        let rehash = |entry: &(u64, u32)| mix(entry.0);
        self.claim.make_room(&mut self.numbers, rehash)?;
        self.numbers
            .insert_unique(mix(word), (word, number), rehash);
        Ok(number)
    }
}

#[derive(Debug)]
struct TreeNode<'b> {
    dictionary: Dictionary<'b>,
    /// The word that it last numbered, and its number. Neighbours differ in few of many words.
    last: Option<(u64, u32)>,
}

/// Nodes `0..words` number the words of a state. Each later one numbers a pair of earlier ones.
#[derive(Debug)]
pub(super) struct Tree<'b> {
    nodes: Vec<TreeNode<'b>>,
    /// The children of each later node, and last those of the root.
    pairs: Vec<[usize; 2]>,
    numbers: Vec<u32>,
}

/// Adds the pairs above some words, and returns the node that stands for them all.
fn pair_up(first: usize, count: usize, words: usize, pairs: &mut Vec<[usize; 2]>) -> usize {
    if count == 1 {
        return first;
    }
    let half = count / 2;
    let halves = [(first, half), (first + half, count - half)];
    let children = halves.map(|(first, count)| pair_up(first, count, words, pairs));
    pairs.push(children);
    words + pairs.len() - 1
}

impl<'b> Tree<'b> {
    pub(super) fn new(words: usize, budget: &'b Budget<'b>) -> Self {
        let mut pairs = Vec::new();
        let count = pair_up(0, words, words, &mut pairs);
        let node = |_| TreeNode {
            dictionary: Dictionary::new(budget),
            last: None,
        };
        Self {
            nodes: (0..count).map(node).collect(),
            pairs,
            numbers: vec![0; count],
        }
    }

    /// The numbers of the two halves of a state of at least two words.
    #[inline(always)]
    pub(super) fn halves<const W: usize>(&mut self, state: &[u64]) -> Result<[u32; 2], Stop> {
        let words = width::<W>(state.len());
        let count = 2 * words - 2;
        let (nodes, numbers) = (&mut self.nodes[..count], &mut self.numbers[..count]);
        for (at, node) in nodes.iter_mut().enumerate() {
            let word = match at.checked_sub(words) {
                None => state[at],
                Some(pair) => join(self.pairs[pair].map(|child| numbers[child])),
            };
            numbers[at] = match node.last {
                Some((last, number)) if W == ANY && last == word => number,
                _ => node.dictionary.number(word)?,
            };
            if W == ANY {
                node.last = Some((word, numbers[at]));
            }
        }
        Ok(self.pairs[words - 2].map(|child| numbers[child]))
    }
}

#[inline(always)]
pub(super) fn join([left, right]: [u32; 2]) -> u64 {
    u64::from(left) << 32 | u64::from(right)
}
