//! The zone graph, as far as it has been searched.

use cfsm_graph::{Budget, Claim, Stop};
use cfsm_model::{PropertyId, TransitionId};
use cfsm_system::{Observations, Query};
use index_vec::IndexVec;

use super::locations::{Delay, LocationId, Locations};
use super::zone::Zone;

pub(super) struct ZoneNode<Z> {
    pub(super) location: LocationId,
    pub(super) zone: Z,
    pub(super) stay: Delay,
    pub(super) parent: Option<(ZoneId, TransitionId)>,
    pub(super) depth: u64,
    /// Whether a node that is no deeper has taken its location.
    pub(super) is_superseded: bool,
    /// The `order` properties that the step to it broke.
    pub(super) breaks: Vec<PropertyId>,
}

impl<Z: Zone> ZoneNode<Z> {
    /// A node whose order was broken earlier is not examined for that, so it cannot stand for one
    /// that has just broken it.
    pub(super) fn covers(&self, zone: &Z, breaks: &[PropertyId]) -> Result<bool, Stop> {
        Ok(breaks.iter().all(|order| self.breaks.contains(order)) && self.zone.includes(zone)?)
    }
}

pub(super) struct ZoneGraph<'s, Z> {
    pub(super) locations: Locations<'s>,
    pub(super) nodes: IndexVec<ZoneId, ZoneNode<Z>>,
    /// For each location, the nodes that no other includes.
    pub(super) largest: IndexVec<LocationId, Vec<ZoneId>>,
    pub(super) origin: Z,
    pub(super) observations: Observations,
    pub(super) transitions: u64,
    pub(super) budget: &'s Budget<'s>,
    pub(super) query: &'s Query,
    /// From 0. Zones are enlarged less in each later round.
    pub(super) round: u32,
    pub(super) claim: Claim<'s>,
    pub(super) zone_bytes: usize,
}

index_vec::define_index_type! {
    /// A location with a zone. The initial ones come first.
    pub(super) struct ZoneId = u32;
}
