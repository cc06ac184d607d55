//! The engines, each behind the one contract.

mod compatibility;
mod contract;
mod cost;
mod deepening;
mod full;
mod inspection;
mod lts;
mod needs;
pub(crate) mod process;
mod reduced;
mod regular;
mod shorten;
mod states;
mod table;
mod zones;

pub(crate) use contract::{
    Answer, Engine, Engines, Findings, Turn, TurnStatus, Witness, WitnessError,
};
pub(crate) use cost::SearchCost;
pub(crate) use full::{Full, state_graph};
pub(crate) use lts::Lts;
pub(crate) use lts::{GraphFindings, action_atoms, condition_atoms, evaluate_hml};
pub(crate) use reduced::Reduced;
pub(crate) use regular::reachable_sets;
pub(crate) use table::{first_engines, further_engines};
pub(crate) use zones::Zones;
