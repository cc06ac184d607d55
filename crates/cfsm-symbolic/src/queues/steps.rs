//! The steps and the keys of a whole set of states, from the one interpreter.
//!
//! A transition sees little of a queue: its head, or which letters it holds if it reorders, and its
//! length up to the largest number that this is compared with. So a set splits into a few *cases*,
//! and the interpreter is asked about one sample queue of each. Nothing here is approximate.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use ahash::AHashMap;
use cfsm_graph::{Budget, Stop};
use cfsm_model::{ChannelId, Expr, Matcher, Model, PropertyId, PropertyKind, Read, Transition};
use cfsm_system::{Attempt, Code, Fate, FindingKey, Move, Scratch, Step, System};
use index_vec::{IndexVec, index_vec};

use super::language::Language;
use super::library::{Contents, Library, Operation};
use super::{Obstacle, Shown};

/// The largest capacity, and the largest number that a length may be compared with.
const LONGEST: u32 = 100;
/// The work of asking the interpreter about one case.
const CASE_COST: usize = 12;

/// A set of states: all that is finite, packed, and any combination of some contents for each
/// unlimited channel. Those are empty in `control`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Region {
    pub(super) control: Vec<u64>,
    pub(super) queues: IndexVec<ChannelId, Contents>,
}

/// How much of a queue a question depends on, besides its length.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Sight {
    Length,
    Front,
    Patterns,
}

/// Queues that a question cannot tell apart, and one of them or one that looks the same.
type Cases = Rc<[(Vec<Code>, Contents)]>;

pub(super) struct RegionStepper<'s> {
    pub(super) system: &'s System<'s>,
    pub(super) library: Library<'s>,
    pub(super) budget: &'s Budget<'s>,
    pub(super) survey: Survey,
    cases: AHashMap<(ChannelId, Contents, Sight), Cases>,
}

/// What a model's expressions ask about each channel.
pub(super) struct Survey {
    /// The largest number that its length is compared with.
    pub(super) thresholds: IndexVec<ChannelId, u32>,
    patterns: IndexVec<ChannelId, Vec<Arc<Matcher>>>,
}

fn claim(model: &Model, property: PropertyId) -> Option<&Expr> {
    match &model.properties[property].kind {
        PropertyKind::Invariant(claim) | PropertyKind::Reachable(claim) => Some(claim),
        _ => None,
    }
}

impl Survey {
    pub(super) fn new(model: &Model, properties: &[PropertyId]) -> Result<Self, Obstacle> {
        let count = model.channels.len();
        let mut survey = Self {
            thresholds: index_vec![0; count],
            patterns: index_vec![Vec::new(); count],
        };
        let claims = properties
            .iter()
            .filter_map(|&property| claim(model, property));
        for expr in model
            .transitions
            .iter()
            .flat_map(Transition::expressions)
            .chain(claims)
        {
            survey.read(model, expr)?;
        }
        let too_long = model
            .channels
            .iter()
            .position(|it| it.capacity.is_some_and(|room| room > LONGEST));
        too_long.map_or(Ok(survey), |channel| {
            Err(Obstacle::LongChannel(channel.into()))
        })
    }

    pub(super) fn longest_threshold(&self) -> u32 {
        self.thresholds.iter().copied().max().unwrap_or(0)
    }

    fn read(&mut self, model: &Model, expr: &Expr) -> Result<(), Obstacle> {
        if let (
            Expr::Binary(operator, _),
            [Expr::Length(id), Expr::Constant(limit)] | [Expr::Constant(limit), Expr::Length(id)],
        ) = (expr, expr.operands())
            && operator.compares()
        {
            let limit = u32::try_from(*limit.max(&0))
                .ok()
                .filter(|&limit| limit <= LONGEST);
            self.thresholds[*id] =
                self.thresholds[*id].max(limit.ok_or(Obstacle::LongChannel(*id))?);
            return Ok(());
        }
        match expr.own_read() {
            Some(Read::Contents(id)) if let Expr::Matches(_, pattern) = expr => {
                let is_new = !self.patterns[id]
                    .iter()
                    .any(|known| Arc::ptr_eq(known, pattern));
                self.patterns[id].extend(is_new.then(|| Arc::clone(pattern)));
            }
            Some(Read::Length(id)) if model.channels[id].capacity.is_some() => {}
            Some(Read::Length(id) | Read::Contents(id)) => return Err(Obstacle::Counted(id)),
            Some(Read::Variable(..) | Read::Received | Read::Quiescent | Read::Control(..))
            | None => {}
        }
        expr.operands()
            .iter()
            .try_for_each(|operand| self.read(model, operand))
    }
}

impl<'s> RegionStepper<'s> {
    pub(super) fn new(system: &'s System<'s>, survey: Survey, budget: &'s Budget<'s>) -> Self {
        Self {
            system,
            library: Library::new(budget),
            budget,
            survey,
            cases: AHashMap::new(),
        }
    }

    pub(super) fn initial(&mut self) -> Region {
        let empty = self.library.number(Language::empty_queue());
        Region {
            control: self.system.initial(),
            queues: index_vec![empty; self.system.model().channels.len()],
        }
    }

    pub(super) fn is_unlimited(&self, channel: ChannelId) -> bool {
        self.system.model().channels[channel].capacity.is_none()
    }

    fn cases(
        &mut self,
        channel: ChannelId,
        contents: Contents,
        sight: Sight,
    ) -> Result<Cases, Stop> {
        if let Some(known) = self.cases.get(&(channel, contents, sight)) {
            return Ok(Rc::clone(known));
        }
        let is_sorted = self.system.model().channels[channel].faults.reorder;
        let longest = self.survey.thresholds[channel] + 1;
        let patterns = if sight == Sight::Patterns {
            &self.survey.patterns[channel][..]
        } else {
            &[]
        };
        let start = (0, BTreeSet::new(), vec![Matcher::START; patterns.len()]);
        let parts = self.library.get(contents).split(
            start,
            |(length, front, matched), letter| {
                let is_seen = sight == Sight::Front && (is_sorted || *length == 0);
                let front = front
                    .iter()
                    .copied()
                    .chain(is_seen.then_some(letter))
                    .collect();
                let matched = patterns.iter().zip(matched).map(|(pattern, &at)| {
                    pattern.next(at, self.system.letter(channel, letter).message)
                });
                (longest.min(length + 1), front, matched.collect())
            },
            self.budget,
        )?;
        let mut cases = Vec::new();
        for ((length, front, _), part) in parts {
            // A pattern needs a real queue. Otherwise the shortest that looks the same will do.
            let mut sample = part.shortest();
            if patterns.is_empty() {
                sample = front
                    .into_iter()
                    .chain(sample.first().copied().filter(|_| sight != Sight::Front))
                    .collect();
                sample.resize(
                    sample.len().max(length as usize),
                    sample.last().copied().unwrap_or(Code(0)),
                );
            }
            cases.push((sample, self.library.number(part)));
        }
        Ok(Rc::clone(
            self.cases
                .entry((channel, contents, sight))
                .or_insert(cases.into()),
        ))
    }

    /// Visits each combination of the cases of some channels, as a sample state and its queues.
    fn each_case(
        &mut self,
        region: &Region,
        sights: &[(ChannelId, Sight)],
        mut visit: impl FnMut(&mut Self, &[u64], &IndexVec<ChannelId, Contents>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let cases = sights
            .iter()
            .map(|&(channel, sight)| self.cases(channel, region.queues[channel], sight));
        let cases: Vec<_> = cases.collect::<Result<_, _>>()?;
        let (mut sample, mut picks) = (region.clone(), vec![0; sights.len()]);
        loop {
            self.budget.spend(CASE_COST + 2 * region.queues.len())?;
            for ((&(channel, _), cases), &pick) in sights.iter().zip(&cases).zip(&picks) {
                self.system
                    .fill(&mut sample.control, channel, &cases[pick].0)
                    .ok_or(Stop::States)?;
                sample.queues[channel] = cases[pick].1;
            }
            visit(self, &sample.control, &sample.queues)?;
            let mut counters = picks.iter_mut().zip(&cases);
            let count_on = |(pick, cases): (&mut usize, &Cases)| {
                *pick = (*pick + 1) % cases.len();
                *pick > 0
            };
            if !counters.any(count_on) {
                return Ok(());
            }
        }
    }

    /// The unlimited channels among some reads.
    fn measured(
        &self,
        reads: impl IntoIterator<Item = Read>,
        sight: Sight,
    ) -> Vec<(ChannelId, Sight)> {
        let mut sights = Vec::new();
        for read in reads {
            match read {
                Read::Length(channel) | Read::Contents(channel) => sights.push((channel, sight)),
                Read::Quiescent => sights.extend(self.fronts()),
                Read::Variable(..) | Read::Received | Read::Control(..) => {}
            }
        }
        self.tidy(sights)
    }

    fn fronts(&self) -> Vec<(ChannelId, Sight)> {
        self.tidy(
            self.system
                .model()
                .channels
                .indices()
                .map(|channel| (channel, Sight::Front))
                .collect(),
        )
    }

    fn tidy(&self, mut sights: Vec<(ChannelId, Sight)>) -> Vec<(ChannelId, Sight)> {
        sights.retain(|&(channel, _)| self.is_unlimited(channel));
        sights.sort_unstable_by(|a, b| b.cmp(a));
        sights.dedup_by_key(|&mut (channel, _)| channel);
        sights
    }

    /// Every set that one step leads to. The keys of range errors go to `keys`.
    pub(super) fn successors(
        &mut self,
        region: &Region,
        loses_all: bool,
        keys: &mut BTreeSet<FindingKey>,
    ) -> Result<Vec<Region>, Stop> {
        let (system, model) = (self.system, self.system.model());
        let (mut successors, scratch) = (Vec::new(), &mut Scratch::default());
        for tried in model
            .machines
            .indices()
            .flat_map(|machine| system.moves(&region.control, machine))
        {
            let mut sights = self.measured(system.reads(tried), Sight::Length);
            let is_patient = system.reads(tried).any(|read| read == Read::Quiescent);
            sights.extend(tried.input.map(|channel| (channel, Sight::Front)));
            self.each_case(region, &self.tidy(sights), |this, sample, queues| {
                let (mut steps, mut is_cut) = (Vec::new(), false);
                let mut note = |attempt: Attempt| match attempt {
                    Attempt::Fired(firing) => {
                        steps.push((system.describe(sample, &firing), firing.target.to_vec()))
                    }
                    Attempt::Failed(_) => {
                        _ = keys.insert(FindingKey::Range(model.transitions[tried.transition].span))
                    }
                    Attempt::Cut(_) => is_cut = true,
                    Attempt::Held => {}
                };
                match is_patient {
                    true => system.attempt_all(sample, |other: Move, attempt| {
                        if other == tried {
                            note(attempt)
                        }
                    }),
                    false => system.attempt(sample, tried, false, scratch, &mut note),
                }
                if is_cut {
                    return Err(Stop::States);
                }
                for (step, control) in steps {
                    successors.extend(this.take(
                        &step,
                        Region {
                            control,
                            queues: queues.clone(),
                        },
                        loses_all,
                    )?);
                }
                Ok(())
            })?;
        }
        Ok(successors)
    }

    /// Does to the sets of contents what a step did to their samples. The outcome with no fault in
    /// an unlimited channel stands for all, so the others give nothing.
    fn take(
        &mut self,
        step: &Step,
        mut region: Region,
        loses_all: bool,
    ) -> Result<Option<Region>, Stop> {
        let (system, model) = (self.system, self.system.model());
        if let Some(received) = step
            .received
            .as_ref()
            .filter(|it| self.is_unlimited(it.channel) && !it.duplicated)
        {
            let (letter, is_sorted) = (
                system.code(received.channel, &received.letter),
                model.channels[received.channel].faults.reorder,
            );
            let queue = &mut region.queues[received.channel];
            *queue = self
                .library
                .apply(*queue, Operation::Receive { letter, is_sorted })?;
        }
        for sent in step
            .sent
            .iter()
            .filter(|sent| model.channels[sent.channel].capacity.is_none())
        {
            if sent.fate != Fate::Queued {
                return Ok(None);
            }
            let faults = model.channels[sent.channel].faults;
            let corrupt = cfsm_system::Letter {
                message: Model::CORRUPT,
                values: Vec::new(),
            };
            let letters = [&sent.letter]
                .into_iter()
                .chain(faults.corrupt.then_some(&corrupt));
            let letters = letters
                .map(|letter| system.code(sent.channel, letter))
                .collect();
            let send = Operation::Send {
                letters,
                may_lose: faults.lose || loses_all,
                is_sorted: faults.reorder,
            };
            region.queues[sent.channel] = self.library.apply(region.queues[sent.channel], send)?;
        }
        for channel in model
            .channels
            .indices()
            .filter(|&channel| self.is_unlimited(channel))
        {
            system.fill(&mut region.control, channel, &[]);
        }
        Ok(Some(region))
    }

    /// Adds what some state of the region shows.
    pub(super) fn examine(
        &mut self,
        region: &Region,
        seeks_frozen: bool,
        shown: &mut Shown,
    ) -> Result<(), Stop> {
        let (system, keys) = (self.system, &mut shown.keys);
        let machines = system.model().machines.indices();
        shown
            .entered
            .extend(machines.map(|machine| (machine, system.control(&region.control, machine))));
        for &property in system.properties() {
            let mut reads = Vec::new();
            claim(system.model(), property)
                .into_iter()
                .for_each(|claim| claim.each_read(|read| reads.push(read)));
            let sights = self.measured(reads, Sight::Patterns);
            self.each_case(region, &sights, |_, sample, _| {
                keys.extend(system.property_key(sample, property));
                shown.premises.extend(
                    system
                        .true_premises(sample, property)
                        .map(|number| (property, number)),
                );
                Ok(())
            })?;
        }
        if !seeks_frozen {
            return Ok(());
        }
        self.each_case(region, &self.fronts(), |this, sample, _| {
            this.budget
                .spend(CASE_COST * system.model().machines.len())?;
            keys.extend(
                system
                    .standstills(sample)
                    .iter()
                    .flat_map(|defect| system.keys(sample, defect)),
            );
            Ok(())
        })
    }
}
