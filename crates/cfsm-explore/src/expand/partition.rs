//! Sorts the probes of a state into *transition groups*, as in the PINS interface of LTSmin. Each
//! group reads only a few of the state's bits.

use std::sync::Arc;

use cfsm_graph::{Budget, Stop};
use cfsm_model::MachineId;
use cfsm_system::{Field, Footprints, MachineProbes, Probe, System};
use index_vec::IndexVec;

/// A group takes on more probes while its read set stays within this many bits, so that the answers
/// for all the read sets that occur stay in the processor's cache.
const READ_SET_BITS: usize = 15;

/// Some of one machine's probes.
#[derive(Debug)]
pub(super) struct TransitionGroup {
    pub(super) machine: MachineId,
    pub(super) control: Field,
    /// The words of the state that it reads or changes, in ascending order.
    pub(super) words: Vec<usize>,
    /// For each control state, its read set as a mask for each of `words`.
    pub(super) masks: Arc<[u64]>,
    /// For each control state.
    pub(super) probes: Vec<Vec<Probe>>,
}

/// The groups of a system, machine by machine. All threads share it.
#[derive(Debug)]
pub(crate) struct Partition<'s> {
    pub(crate) system: System<'s>,
    pub(super) groups: Vec<Arc<TransitionGroup>>,
    /// For each machine, the words and bits that matter once it is frozen.
    pub(super) frozen_read_sets: IndexVec<MachineId, Vec<(usize, u64)>>,
}

/// The probes of one group in one control state.
#[derive(Default)]
struct GroupPart {
    probes: Vec<Probe>,
    read_set: Vec<Field>,
    reach: Vec<Field>,
}

/// Sorts fields and joins those that touch. Returns the number of bits.
fn tidy(fields: &mut Vec<Field>) -> usize {
    fields.sort_unstable();
    fields.dedup_by(|next, kept| {
        let touches = next.start <= kept.end();
        if touches {
            kept.width = kept.width.max(next.end() - kept.start);
        }
        touches
    });
    fields.iter().map(|field| field.width).sum()
}

fn parts(
    footprints: &Footprints,
    control: Field,
    mut probes: Vec<Probe>,
    budget: &Budget,
) -> Result<Vec<GroupPart>, Stop> {
    probes.sort_by_key(|probe| match *probe {
        Probe::Move(tried) => tried.input,
        Probe::Unreadable(channel) | Probe::Drained(channel) => Some(channel),
        Probe::Property(_) => None,
    });
    let mut parts: Vec<GroupPart> = Vec::new();
    let (mut last_bits, mut joined) = (0, Vec::new());
    let (mut read_set, mut reach) = (Vec::new(), Vec::new());
    for probe in probes {
        read_set.clear();
        read_set.push(control);
        footprints.add(probe, &mut read_set, &mut reach);
        budget.spend(read_set.len() + joined.len())?;
        let bits = tidy(&mut read_set);
        joined.clone_from(&read_set);
        joined.extend(parts.last().iter().flat_map(|last| &last.read_set));
        let joined_bits = tidy(&mut joined);
        let allowed = READ_SET_BITS
            .max(control.width + 6)
            .max(bits)
            .max(last_bits);
        if parts.is_empty() || joined_bits > allowed {
            parts.push(GroupPart::default());
            last_bits = bits;
        } else {
            std::mem::swap(&mut read_set, &mut joined);
            last_bits = joined_bits;
        }
        if let Some(part) = parts.last_mut() {
            part.read_set.clone_from(&read_set);
            part.probes.push(probe);
            part.reach.append(&mut reach);
        }
    }
    Ok(parts)
}

impl<'s> Partition<'s> {
    /// With `is_narrow`, every group has all the words of the state.
    pub(crate) fn new(
        system: &System<'s>,
        is_narrow: bool,
        budget: &Budget,
    ) -> Result<Arc<Self>, Stop> {
        let footprints = Footprints::new(system);
        let masks = |mut read_set: Vec<Field>| {
            tidy(&mut read_set);
            read_set.into_iter().flat_map(Field::masks).collect()
        };
        let mut partition = Self {
            system: system.clone(),
            groups: Vec::new(),
            frozen_read_sets: footprints.when_frozen().into_iter().map(masks).collect(),
        };
        // Properties make no steps, so it does not matter whose groups they are.
        let properties = system.properties().iter().copied().map(Probe::Property);
        let properties = MachineProbes {
            control: Field::default(),
            probes: vec![properties.collect()].into(),
        };
        let properties =
            (!system.properties().is_empty()).then_some((MachineId::new(0), properties));
        for (machine, probes) in footprints
            .machine_probes(budget)?
            .into_iter_enumerated()
            .chain(properties)
        {
            let control = probes.control;
            let by_state = probes
                .probes
                .into_iter()
                .map(|probes| Ok(parts(&footprints, control, probes, budget)?.into_iter()));
            let mut by_state: Vec<_> = by_state.collect::<Result<_, Stop>>()?;
            // Even a machine with no probes has a group, which says whether it has finished.
            for _ in 0..by_state.iter().map(|parts| parts.len()).fold(1, usize::max) {
                let parts = by_state
                    .iter_mut()
                    .map(|parts| parts.next().unwrap_or_default());
                let group = partition.group(machine, control, parts.collect(), is_narrow);
                budget.spend(group.masks.len())?;
                partition.groups.push(group.into());
            }
        }
        Ok(partition.into())
    }

    fn group(
        &self,
        machine: MachineId,
        control: Field,
        parts: Vec<GroupPart>,
        is_narrow: bool,
    ) -> TransitionGroup {
        let mut words: Vec<usize> = (0..self.system.words()).collect();
        if !is_narrow {
            let fields = (parts.iter()).flat_map(|part| part.read_set.iter().chain(&part.reach));
            words = fields
                .flat_map(|field| field.masks())
                .map(|m| m.0)
                .collect();
            words.push(control.start / 64);
            words.sort_unstable();
            words.dedup();
        }
        let mut masks = vec![0; parts.len() * words.len()];
        for (part, masks) in parts.iter().zip(masks.chunks_mut(words.len())) {
            for field in part.read_set.iter().chain([&control]) {
                for (word, mask) in field.masks() {
                    masks[words.partition_point(|&other| other < word)] |= mask;
                }
            }
        }
        TransitionGroup {
            machine,
            control,
            words,
            masks: masks.into(),
            probes: parts.into_iter().map(|part| part.probes).collect(),
        }
    }
}
