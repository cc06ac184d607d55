//! Checks a claimed invariant, trusting nothing about how it was found.

use ahash::AHashMap;

use super::steps::{Region, RegionStepper};
use super::{Obstacle, Shown};

/// What the regions show, if they hold the initial state and every exact step from them.
pub(super) fn confirm(
    stepper: &mut RegionStepper,
    regions: &[Region],
    seeks_frozen: bool,
) -> Result<Shown, Obstacle> {
    let mut by_control = AHashMap::<_, Vec<_>>::new();
    for region in regions {
        by_control
            .entry(&region.control)
            .or_default()
            .push(&region.queues);
    }
    let check_is_inside = |stepper: &mut RegionStepper, part: Region| {
        let mut wholes = by_control.get(&part.control).into_iter().flatten();
        let is_inside = wholes.any(|whole| {
            let mut pairs = whole.iter().zip(&part.queues);
            pairs.all(|(&whole, &part)| stepper.library.includes(whole, part))
        });
        is_inside.then_some(()).ok_or(Obstacle::Unconfirmed)
    };
    let initial = stepper.initial();
    check_is_inside(stepper, initial)?;
    let mut shown = Shown::default();
    for region in regions {
        stepper.examine(region, seeks_frozen, &mut shown)?;
        for successor in stepper.successors(region, false, &mut shown.keys)? {
            check_is_inside(stepper, successor)?;
        }
    }
    Ok(shown)
}

#[cfg(test)]
mod tests {
    use cfsm_graph::{Budget, Limits, Progress};
    use cfsm_model::{Overrides, Source};
    use cfsm_system::System;

    use super::super::steps::Survey;
    use super::super::{Precision, search::search};
    use super::*;

    #[test]
    fn an_invariant_that_lacks_any_one_of_its_sets_is_refused() {
        let text = "A: {Initial: s, Transitions: [{from: s, to: t, event: -a, channel: B}, {from: t, to: s, event: -b, channel: B}]}\n\
                    B: {Initial: s, Transitions: [{from: s, to: t, event: +a}, {from: t, to: s, event: +b}]}";
        let model = cfsm_model::load(Source::new("m.yaml", text), &Overrides::default()).unwrap();
        let (system, progress) = (System::roomy(&model, 8, &[]), Progress::default());
        let budget = Budget::new(&Limits::default(), &progress);
        let stepper = &mut RegionStepper::new(&system, Survey::new(&model, &[]).unwrap(), &budget);
        let regions = search(
            stepper,
            &cfsm_system::Query {
                checks: vec![cfsm_model::Check::Deadlock],
                ..cfsm_system::Query::states(8, u64::MAX)
            },
            Precision {
                depth: 2,
                loses_all: false,
            },
            &|_| false,
            &budget,
        )
        .unwrap();

        assert!(confirm(stepper, &regions, true).unwrap().keys.is_empty());
        for left_out in 0..regions.len() {
            let fewer = [&regions[..left_out], &regions[left_out + 1..]].concat();
            assert_eq!(
                confirm(stepper, &fewer, true).err(),
                Some(Obstacle::Unconfirmed)
            );
        }
    }
}
