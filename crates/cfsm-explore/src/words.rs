//! The hot loops are compiled once for each small width `W` of a state, in words. `W` is
//! [`ANY`] for the rest: wider states, and more machines than one word can name.

pub(crate) use cfsm_graph::mix;
use cfsm_system::System;

pub(crate) const ANY: usize = 0;

/// `W`, or the given number when `W` is [`ANY`].
#[inline(always)]
pub(crate) fn width<const W: usize>(otherwise: usize) -> usize {
    if W == ANY { otherwise } else { W }
}

pub(crate) fn compiled_width(system: &System) -> usize {
    let is_small = system.words() <= 4 && system.model().machines.len() < 64;
    if is_small { system.words() } else { ANY }
}

/// Calls a function that is generic over the width, for a system's states.
macro_rules! at_width {
    ($system:expr, $function:ident($($argument:expr),*)) => {
        match $crate::words::compiled_width($system) {
            1 => $function::<1>($($argument),*),
            2 => $function::<2>($($argument),*),
            3 => $function::<3>($($argument),*),
            4 => $function::<4>($($argument),*),
            _ => $function::<{ $crate::words::ANY }>($($argument),*),
        }
    };
}
pub(crate) use at_width;

#[inline(always)]
pub(crate) fn hash(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash, word| mix(hash ^ word))
}

/// Maps a hash to `0..count`, keeping the order of hashes.
#[inline(always)]
pub(crate) fn scale(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

/// Compares without a call or a branch for each word.
#[inline(always)]
pub(crate) fn same(left: &[u64], right: &[u64]) -> bool {
    left.iter().zip(right).fold(0, |sum, (a, b)| sum | a ^ b) == 0
}
