//! Stubborn sets, after Valmari: which other machines have to be explored together with a move.
//!
//! Take a set of machines that holds all that each of their moves needs. Then no run of the other
//! machines can enable, disable or change one of those moves, or tell whether one has been taken.
//! `docs/reduction.md` has the argument. Every answer here depends only on the move's read set.

use cfsm_model::{Expr, MachineId, PropertyKind, Read, Transition};

use crate::effects::Place;
use crate::{Attempt, Firing, Move, System};

impl System<'_> {
    fn each_source(&self, read: Read, visit: &mut impl FnMut(MachineId)) {
        // While a chosen move can fire, nobody can make the state quiescent.
        if let Some(place) = Place::of(read).filter(|&place| place != Place::Quiescent) {
            self.dependence.each_writer(place, visit);
        }
    }

    /// A false part of the guard that keeps it false, without a range error, while it stays so.
    /// One that only the machine itself can change is the best.
    fn blocking_part<'t>(&self, state: &[u64], transition: &'t Transition) -> Option<&'t Expr> {
        let mut found = None;
        for part in &transition.guard {
            if !part.reads_message() && part.holds(&self.world(state)) == Ok(false) {
                let mut is_own = true;
                part.each_read(|read| {
                    self.each_source(read, &mut |source| is_own &= source == transition.machine)
                });
                if is_own {
                    return Some(part);
                }
                found = found.or(Some(part));
            }
            if !part.is_total() {
                break;
            }
        }
        found
    }

    /// Shows `visit` what a move needs whatever its outcomes. It `is_idle` if it has none.
    pub fn each_needed(
        &self,
        state: &[u64],
        tried: Move,
        is_idle: bool,
        mut visit: impl FnMut(MachineId),
    ) {
        let transition = &self.model.transitions[tried.transition];
        if is_idle && let Some(part) = self.blocking_part(state, transition) {
            return part.each_read(|read| self.each_source(read, &mut visit));
        }
        if let Some(input) = tried.input {
            let (channel, is_empty) = (&self.model.channels[input], self.length(state, input) == 0);
            if is_empty || channel.faults.reorder {
                channel.senders.iter().copied().for_each(&mut visit);
            }
            if is_empty {
                return;
            }
            channel.receivers.iter().copied().for_each(&mut visit);
        }
        self.reads(tried)
            .for_each(|read| self.each_source(read, &mut visit));
    }

    /// Shows `visit` what one outcome of a move needs besides.
    pub fn each_needed_by(
        &self,
        state: &[u64],
        tried: Move,
        attempt: &Attempt,
        mut visit: impl FnMut(MachineId),
    ) {
        let model = self.model;
        for channel in self.dependence.effects[tried.transition]
            .outputs
            .iter()
            .map(|&id| &model.channels[id])
        {
            let users = match attempt {
                Attempt::Fired(_) => &channel.senders,
                Attempt::Cut(_) | Attempt::Failed(_) | Attempt::Held => &channel.receivers,
            };
            users.iter().copied().for_each(&mut visit);
        }
        match attempt {
            Attempt::Fired(firing) => self.each_affected(state, firing, &mut visit),
            Attempt::Failed(_) => model.machines.indices().for_each(visit),
            Attempt::Cut(_) | Attempt::Held => {}
        }
    }

    /// Whoever could tell that the firing has happened, or write what it writes.
    fn each_affected(&self, state: &[u64], firing: &Firing, visit: &mut impl FnMut(MachineId)) {
        let (model, dependence) = (self.model, &self.dependence);
        let transition = &model.transitions[firing.transition];
        let effects = &dependence.effects[firing.transition];
        effects
            .writes()
            .for_each(|place| dependence.each_writer(place, &mut *visit));
        let variables = effects
            .variables()
            .filter(|&id| !self.values(state, id).eq(self.values(firing.target, id)));
        let channels = effects
            .outputs
            .iter()
            .copied()
            .chain(firing.taken.map(|taken| taken.channel));
        let moves = transition.from != transition.to;
        let changed: Vec<_> = (variables.map(Place::Variable))
            .chain(channels.map(Place::Queue))
            .chain(moves.then_some(Place::Control(transition.machine)))
            .collect();
        for &place in &changed {
            dependence
                .readers(place)
                .iter()
                .copied()
                .for_each(&mut *visit);
        }
        let kinds = self.properties.iter().map(|&id| &model.properties[id].kind);
        for claim in kinds.flat_map(PropertyKind::watched) {
            let is_changed = |read| {
                let is_elsewhere = matches!(read, Read::Control(_, at) if at != transition.from && at != transition.to);
                !is_elsewhere && Place::of(read).is_some_and(|place| changed.contains(&place))
            };
            if claim.reads(&is_changed) {
                claim.each_read(|read| self.each_source(read, visit));
            }
        }
    }
}
