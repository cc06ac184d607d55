//! Whether one state, at one moment, is a timelock. It searches forwards, with exact zones, and so
//! checks what `timelock` finds backwards.
//!
//! If time can go on for ever, then at some point it passes, and every clock that is under a strict
//! deadline there is reset later. The search looks for such a run.

use std::collections::{BTreeSet, VecDeque};

use ahash::AHashSet;
use cfsm_model::{ClockBound, ClockId, Linear, MachineId, StateId};
use cfsm_system::{Attempt, Clocks, Defect, System, Time, evaluate};
use num_integer::Integer;

use super::dbm::Dbm;
use super::zone::{Zone, complement};

/// The search gives up after this many entries of matrices.
const MOST_ENTRIES: usize = 1 << 21;

/// A state, a zone on arrival, and for each earlier delay the strict clocks not yet reset since.
type Configuration = (Vec<u64>, Dbm, BTreeSet<Vec<ClockId>>);

/// Why the search ended before it had seen everything.
enum EarlyEnd {
    Diverges,
    TooLarge,
}

struct DivergenceSearch<'a> {
    system: &'a System<'a>,
    clocks: &'a Clocks,
    /// Makes every value a whole number.
    scale: Time,
    /// One more clock, which is never reset.
    elapsed: ClockId,
    /// The longest time that may pass, and the deadlines that run out then.
    longest: i64,
    deadlines: BTreeSet<(MachineId, StateId)>,
}

/// The timelock of a state, if it is one. Where that is too hard to tell, it is if it `is_expected`.
pub fn timelock_at(
    system: &System,
    state: &[u64],
    clocks: &Clocks,
    is_expected: bool,
) -> Option<Defect> {
    let values = clocks
        .resets
        .iter()
        .chain(&clocks.parameters)
        .chain([&clocks.now]);
    let scale = values.fold(Time::from_integer(1.into()), |scale, value| {
        scale.numer().lcm(value.denom()).into()
    });
    let elapsed = clocks.resets.next_idx();
    let mut search = DivergenceSearch {
        system,
        clocks,
        scale,
        elapsed,
        longest: 0,
        deadlines: BTreeSet::new(),
    };
    match search.run(state) {
        Err(EarlyEnd::Diverges) => None,
        Err(EarlyEnd::TooLarge) => is_expected.then(|| Defect::Timelock {
            horizon: None,
            deadlines: Vec::new(),
        }),
        Ok(()) => Some(Defect::Timelock {
            horizon: (search.longest > 0)
                .then(|| &clocks.now + Time::from_integer(search.longest.into()) / &search.scale),
            deadlines: search.deadlines.into_iter().collect(),
        }),
    }
}

impl DivergenceSearch<'_> {
    fn whole(&self, value: Time) -> Result<Linear, EarlyEnd> {
        let scaled = i64::try_from((value * &self.scale).to_integer()).ok();
        scaled
            .filter(|it| it.unsigned_abs() < 1 << 56)
            .map(Linear::of)
            .ok_or(EarlyEnd::TooLarge)
    }

    fn within(&self, zone: &Dbm, bounds: &[ClockBound]) -> Result<Option<Dbm>, EarlyEnd> {
        let scaled = |&bound: &ClockBound| {
            let limit = self.whole(evaluate(&bound.limit, &self.clocks.parameters))?;
            Ok(ClockBound { limit, ..bound })
        };
        let bounds: Vec<_> = bounds.iter().map(scaled).collect::<Result<_, _>>()?;
        zone.clone().within(&bounds).map_err(|_| EarlyEnd::TooLarge)
    }

    fn run(&mut self, start: &[u64]) -> Result<(), EarlyEnd> {
        let (model, size) = (self.system.model(), self.elapsed.index() + 1);
        let mut point = Dbm::origin(size);
        for clock in model.clocks.indices() {
            let limit = self.whole(self.clocks.value(clock))?;
            let at_most = ClockBound {
                limit,
                ..ClockBound::ordered(Some(clock), None)
            };
            point.forget(clock).map_err(|_| EarlyEnd::TooLarge)?;
            point = point
                .within(&[at_most, at_most.strict().negated()])
                .ok()
                .flatten()
                .ok_or(EarlyEnd::TooLarge)?;
        }
        let mut waiting = VecDeque::from([(start.to_vec(), point, BTreeSet::new())]);
        let mut seen: AHashSet<Configuration> = waiting.iter().cloned().collect();
        while let Some(node) = waiting.pop_front() {
            for next in self.successors(&node)? {
                waiting.extend(seen.insert(next.clone()).then_some(next));
            }
            if seen.len() * (size + 1).pow(2) > MOST_ENTRIES {
                return Err(EarlyEnd::TooLarge);
            }
        }
        Ok(())
    }

    fn successors(
        &mut self,
        (state, zone, owed): &Configuration,
    ) -> Result<Vec<Configuration>, EarlyEnd> {
        let (system, model) = (self.system, self.system.model());
        let mut exits = Vec::new();
        system.attempt_all(state, |tried, attempt| {
            let transition = &model.transitions[tried.transition];
            match attempt {
                Attempt::Fired(firing) => exits.push((transition, Some(firing.target.to_vec()))),
                Attempt::Cut(_) | Attempt::Failed(_) => exits.push((transition, None)),
                Attempt::Held => {}
            }
        });
        if exits.len() * self.elapsed.index().pow(2) > MOST_ENTRIES {
            return Err(EarlyEnd::TooLarge);
        }
        let deadlines = Vec::from_iter(system.deadlines(state).copied());
        let before_deadlines = Vec::from_iter(deadlines.iter().map(|it| it.strict()));
        let mut calm = Vec::from_iter(self.within(zone, &before_deadlines)?);
        for (urgent, _) in exits
            .iter()
            .filter(|(transition, _)| transition.timing.is_urgent)
        {
            let enabling = model.enabling(urgent);
            let pieces = calm
                .iter()
                .flat_map(|zone| complement(&enabling).map(|piece| self.within(zone, &piece)));
            calm = pieces
                .filter_map(Result::transpose)
                .collect::<Result<_, _>>()?;
        }
        let strict: Vec<_> = deadlines
            .iter()
            .filter_map(|it| it.plus.filter(|_| it.is_strict))
            .collect();
        let mut stays = vec![(zone.clone(), owed.clone())];
        for mut zone in calm {
            if strict.is_empty() {
                return Err(EarlyEnd::Diverges);
            }
            zone.delay().map_err(|_| EarlyEnd::TooLarge)?;
            self.note_deadlines(state, &zone)?;
            let owed = owed.iter().cloned().chain([strict.clone()]);
            stays.extend(
                self.within(&zone, &deadlines)?
                    .map(|zone| (zone, owed.collect())),
            );
        }
        let mut successors = Vec::new();
        for (transition, target) in exits {
            let (enabling, resets) = (model.enabling(transition), &transition.timing.resets);
            for (zone, owed) in &stays {
                let Some(mut zone) = self.within(zone, &enabling)? else {
                    continue;
                };
                resets
                    .iter()
                    .try_for_each(|&clock| zone.reset(clock))
                    .map_err(|_| EarlyEnd::TooLarge)?;
                let rest = |clocks: &Vec<ClockId>| {
                    clocks
                        .iter()
                        .copied()
                        .filter(|it| !resets.contains(it))
                        .collect()
                };
                let owed: BTreeSet<Vec<_>> = owed.iter().map(rest).collect();
                // Beyond a cut or a range error, anything may follow.
                let target = target.clone().filter(|_| !owed.contains(&Vec::new()));
                successors.push((target.ok_or(EarlyEnd::Diverges)?, zone, owed));
            }
        }
        Ok(successors)
    }

    /// Notes how far the time gets in a zone that has been delayed, and what stops it there.
    fn note_deadlines(&mut self, state: &[u64], delayed: &Dbm) -> Result<(), EarlyEnd> {
        let mut ends = Vec::new();
        for (id, machine) in self.system.model().machines.iter_enumerated() {
            let control = self.system.control(state, id);
            let bounds = self
                .within(delayed, &machine.states[control].deadline)?
                .map(|zone| zone.bounds());
            let ceiling = bounds
                .into_iter()
                .flatten()
                .find(|it| (it.plus, it.minus) == (Some(self.elapsed), None));
            ends.extend(ceiling.map(|ceiling| (ceiling.limit.constant, (id, control))));
        }
        let end = ends.iter().map(|&(end, _)| end).min().unwrap_or(0);
        if end > self.longest {
            (self.longest, self.deadlines) = (end, BTreeSet::new());
        }
        let due = ends
            .into_iter()
            .filter(|&(own, _)| own == end && end == self.longest);
        self.deadlines.extend(due.map(|(_, location)| location));
        Ok(())
    }
}
