//! Sorts the questions about a state into *lanes*, each of which sees only a few of its bits.

use cfsm_graph::{Budget, Stop};
use cfsm_model::MachineId;
use cfsm_system::{Agenda, Field, Footprints, Question, System};
use index_vec::IndexVec;

/// A lane takes on more questions while its view stays within this many bits, so that the answers
/// for all the views that occur stay in the processor's cache.
const VIEW_BITS: usize = 15;

/// Some of one machine's questions.
#[derive(Debug)]
pub(super) struct Lane {
    pub(super) machine: MachineId,
    pub(super) control: Field,
    /// The words of the state that it reads or changes, in ascending order.
    pub(super) words: Vec<usize>,
    /// For each control state, its view as a mask for each of `words`.
    pub(super) masks: Vec<u64>,
    /// For each control state.
    pub(super) questions: Vec<Vec<Question>>,
}

/// The lanes of a system, machine by machine. All threads share it.
#[derive(Debug)]
pub(crate) struct Plan<'s> {
    pub(crate) system: &'s System<'s>,
    pub(super) lanes: Vec<Lane>,
    /// For each machine, the words and bits that matter once it is frozen.
    pub(super) frozen_views: IndexVec<MachineId, Vec<(usize, u64)>>,
}

/// The questions of one lane in one control state.
#[derive(Default)]
struct Facet {
    questions: Vec<Question>,
    view: Vec<Field>,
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

fn facets(
    footprints: &Footprints,
    control: Field,
    mut questions: Vec<Question>,
    budget: &Budget,
) -> Result<Vec<Facet>, Stop> {
    questions.sort_by_key(|question| match *question {
        Question::Move(tried) => tried.input,
        Question::Unreadable(channel) | Question::Drained(channel) => Some(channel),
        Question::Property(_) => None,
    });
    let mut facets: Vec<Facet> = Vec::new();
    let (mut last_bits, mut joined) = (0, Vec::new());
    let (mut view, mut reach) = (Vec::new(), Vec::new());
    for question in questions {
        view.clear();
        view.push(control);
        footprints.add(question, &mut view, &mut reach);
        budget.spend(view.len() + joined.len())?;
        let bits = tidy(&mut view);
        joined.clone_from(&view);
        joined.extend(facets.last().iter().flat_map(|last| &last.view));
        let joined_bits = tidy(&mut joined);
        let allowed = VIEW_BITS.max(control.width + 6).max(bits).max(last_bits);
        if facets.is_empty() || joined_bits > allowed {
            facets.push(Facet::default());
            last_bits = bits;
        } else {
            std::mem::swap(&mut view, &mut joined);
            last_bits = joined_bits;
        }
        if let Some(facet) = facets.last_mut() {
            facet.view.clone_from(&view);
            facet.questions.push(question);
            facet.reach.append(&mut reach);
        }
    }
    Ok(facets)
}

impl<'s> Plan<'s> {
    /// With `is_narrow`, every lane has all the words of the state.
    pub(crate) fn new(
        system: &'s System<'s>,
        is_narrow: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let footprints = Footprints::new(system);
        let masks = |mut view: Vec<Field>| {
            tidy(&mut view);
            view.into_iter().flat_map(Field::masks).collect()
        };
        let mut plan = Self {
            system,
            lanes: Vec::new(),
            frozen_views: footprints.when_frozen().into_iter().map(masks).collect(),
        };
        // Properties make no steps, so it does not matter whose lanes they are.
        let properties = system.properties().iter().copied().map(Question::Property);
        let properties = Agenda {
            control: Field::default(),
            questions: vec![properties.collect()].into(),
        };
        let properties =
            (!system.properties().is_empty()).then_some((MachineId::new(0), properties));
        for (machine, agenda) in footprints
            .agendas(budget)?
            .into_iter_enumerated()
            .chain(properties)
        {
            let control = agenda.control;
            let by_state = agenda
                .questions
                .into_iter()
                .map(|questions| Ok(facets(&footprints, control, questions, budget)?.into_iter()));
            let mut by_state: Vec<_> = by_state.collect::<Result<_, Stop>>()?;
            // Even a machine with no questions has a lane, which says whether it has finished.
            for _ in 0..by_state
                .iter()
                .map(|facets| facets.len())
                .fold(1, usize::max)
            {
                let facets = by_state
                    .iter_mut()
                    .map(|facets| facets.next().unwrap_or_default());
                let lane = plan.lane(machine, control, facets.collect(), is_narrow);
                budget.spend(lane.masks.len())?;
                plan.lanes.push(lane);
            }
        }
        Ok(plan)
    }

    fn lane(
        &self,
        machine: MachineId,
        control: Field,
        facets: Vec<Facet>,
        is_narrow: bool,
    ) -> Lane {
        let mut words: Vec<usize> = (0..self.system.words()).collect();
        if !is_narrow {
            let fields = (facets.iter()).flat_map(|facet| facet.view.iter().chain(&facet.reach));
            words = fields
                .flat_map(|field| field.masks())
                .map(|m| m.0)
                .collect();
            words.push(control.start / 64);
            words.sort_unstable();
            words.dedup();
        }
        let mut masks = vec![0; facets.len() * words.len()];
        for (facet, masks) in facets.iter().zip(masks.chunks_mut(words.len())) {
            for field in facet.view.iter().chain([&control]) {
                for (word, mask) in field.masks() {
                    masks[words.partition_point(|&other| other < word)] |= mask;
                }
            }
        }
        Lane {
            machine,
            control,
            words,
            masks,
            questions: facets.into_iter().map(|facet| facet.questions).collect(),
        }
    }
}
