//! The sizes past which a model is refused. `docs/language.md` lists them.

pub(crate) const FILE_BYTES: u64 = 32 << 20;
/// Of YAML lists and maps, aliases followed.
pub(crate) const NESTING: usize = 32;
/// The size of a file with its aliases written out.
pub(crate) const EXPANDED_BYTES: usize = 64 << 20;
/// Of brackets and operators in one expression or pattern.
pub(crate) const EXPRESSION_DEPTH: usize = 100;
/// The most machines in a model.
pub const MACHINES: usize = 4096;
pub(crate) const CHANNELS: usize = 65_536;
/// Variables, with arrays counted in full.
pub(crate) const VARIABLES: usize = 65_536;
/// With every copy counted.
pub(crate) const TRANSITIONS: usize = 2_000_000;
/// States, copies and parts of expressions that unfolding may make.
pub(crate) const UNFOLDED_PARTS: usize = 20_000_000;
/// Values of a type, and different messages in one channel.
pub(crate) const VALUES: u64 = u32::MAX as u64;
/// Ways in which faults can end the sends of one transition.
pub(crate) const OUTCOMES: u64 = 65_536;
/// Names written in one pattern, and the states of its automaton.
pub(crate) const PATTERN_NAMES: usize = 1000;
pub(crate) const PATTERN_STATES: usize = 10_000;
/// Different actions and conditions in one `ltl` formula, and its `G`, `F`, `X`, `U` and `R`.
pub(crate) const LTL_ATOMS: usize = 64;
/// Parts of one `ltl` formula, with `<->` and `W` written out.
pub(crate) const LTL_TERMS: usize = 1 << 20;
pub(crate) const LTL_OPERATORS: usize = 63;
/// Errors, and warnings, that are collected for one file.
pub(crate) const DIAGNOSTICS: usize = 200;
pub(crate) const CLOCKS: usize = 256;
/// The size of a number that a clock is compared with.
pub(crate) const TIME: u64 = 1_000_000_000_000;
