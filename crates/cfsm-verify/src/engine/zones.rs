//! The search of a model with clocks, over zones.

use cfsm_graph::{Budget, Phase, Profile};
use cfsm_model::{Check, Model, PropertyKind};
use cfsm_symbolic::{ParameterSet, TimedAnswer, Unsearchable, ZoneResult, explore_timed};
use cfsm_system::{FindingKey, Query, Step};

use super::cost::afford_run;
use super::{Engine, Findings, Turn, TurnStatus, Witness, WitnessError, states};
use crate::{Constraint, Doubt, SearchKind, Statistics, Sufficiency, VerifyError};

pub(crate) struct Zones<'b> {
    model: &'b Model,
    query: Query,
    budget: &'b Budget<'b>,
    found: Option<ZoneResult>,
}

impl<'b> Zones<'b> {
    pub(crate) fn new(model: &'b Model, query: &Query, budget: &'b Budget<'b>) -> Self {
        Self {
            model,
            query: query.clone(),
            budget,
            found: None,
        }
    }
}

fn statistics(found: &ZoneResult) -> Statistics {
    let mut profile = Profile::default();
    (0..)
        .zip(&found.levels)
        .for_each(|(depth, &zones)| profile.add(depth, zones));
    let counts = Statistics {
        kind: SearchKind::Zones,
        states: found.levels.iter().sum(),
        transitions: found.transitions,
        depth: found.levels.len().saturating_sub(1) as u64,
        levels: profile.levels,
        ..Statistics::default()
    };
    let search = states::statistics(&found.observations, found.stopped, counts);
    // An enlarged zone may show a range error that is not real.
    let has_range_error = found
        .answers
        .get(&Check::Range)
        .is_some_and(|it| !it.witnesses.is_empty());
    let doubts = [
        (found.stopped.is_some(), Doubt::Stopped),
        (has_range_error, Doubt::RangeError),
        (search.bound_hit(), Doubt::Bound),
    ];
    Statistics {
        gap: doubts
            .into_iter()
            .find_map(|(applies, doubt)| applies.then_some(doubt)),
        ..search
    }
}

impl Engine<Step> for Zones<'_> {
    fn supports(&self, check: Check) -> bool {
        check.is_standstill()
            || matches!(
                check,
                Check::NonExecutable
                    | Check::Range
                    | Check::Timelock
                    | Check::Overflow
                    | Check::Property(_)
            ) && !check.is_temporal(self.model)
    }

    fn advance(&mut self, turn: &Turn) -> Result<(TurnStatus, u64), VerifyError> {
        let (model, budget) = (self.model, self.budget.limited(u64::MAX, turn.work));
        budget.progress().begin(Phase::Sets);
        let found = explore_timed(model, &self.query, &budget).map_err(|why| match why {
            Unsearchable::Contradiction | Unsearchable::Numbers => VerifyError::NoValues,
            Unsearchable::BrokenAtStart(bound) => VerifyError::BrokenAtStart(
                bound
                    .plus
                    .map(|clock| model.machines[model.clocks[clock].owner].name.clone())
                    .unwrap_or_default(),
            ),
        })?;
        if found
            .answers
            .values()
            .any(|it| it.witnesses.is_empty() && !it.values.is_empty())
        {
            return Err(VerifyError::Unconfirmed);
        }
        self.found = Some(found);
        Ok((TurnStatus::FINISHED, budget.work()))
    }

    fn findings(&self) -> Findings {
        let (model, budget, Some(found)) = (self.model, &self.budget.with_grace(), &self.found)
        else {
            return Findings::default();
        };
        let mut findings = states::findings(
            model,
            self.query.checks.iter().copied(),
            &found.observations,
            statistics(found),
        );
        let constraint = |failing: &ParameterSet, sufficiency| {
            let is_wanted = !model.free.is_empty() && !failing.is_empty();
            let clauses =
                is_wanted.then(|| failing.complement(&model.assumption, budget).ok())??;
            Some(Constraint {
                clauses,
                sufficiency,
            })
        };
        let unsuspected = TimedAnswer {
            is_exact: found.stopped.is_none(),
            ..TimedAnswer::default()
        };
        let (mut failing, mut least) = (Vec::new(), Sufficiency::Exact);
        for (&check, answer) in &mut findings.answers {
            let timed = found.answers.get(&check).unwrap_or(&unsuspected);
            answer.keys = timed.witnesses.iter().map(|run| run.key).collect();
            let mut values = timed.values.clone();
            let mut sufficiency = match answer.gap {
                None if timed.is_exact => Sufficiency::Exact,
                Some(Doubt::Bound) if timed.is_exact => Sufficiency::WithinBound,
                _ => Sufficiency::Unknown,
            };
            if !model.free.is_empty()
                && check
                    .property(model)
                    .is_some_and(|it| matches!(it.kind, PropertyKind::Reachable(_)))
            {
                // A goal has to be met for all values, and a witness speaks only for its own.
                match std::mem::take(&mut values).others(&model.assumption, budget) {
                    Ok(unmet) if unmet.is_empty() => sufficiency = Sufficiency::Exact,
                    Ok(unmet) if sufficiency == Sufficiency::Exact => {
                        (answer.keys, values) = (Vec::new(), unmet)
                    }
                    _ => {
                        (answer.keys, answer.gap, sufficiency) = (
                            Vec::new(),
                            answer.gap.or(Some(Doubt::OtherValues)),
                            Sufficiency::Unknown,
                        )
                    }
                }
            }
            answer.constraint = constraint(&values, sufficiency);
            least = least.min(sufficiency);
            failing.push(values);
        }
        Findings {
            constraint: constraint(&ParameterSet::union(&failing), least),
            ..findings
        }
    }

    fn witness(
        &self,
        key: FindingKey,
        budget: &Budget,
    ) -> Result<Option<Witness<Step>>, WitnessError> {
        let mut runs = self
            .found
            .iter()
            .flat_map(|found| found.answers.values())
            .flat_map(|it| &it.witnesses);
        let run = runs
            .find(|run| run.key == key)
            .ok_or(WitnessError::Unconfirmed)?;
        // Exact times make a step cost many times the usual.
        afford_run(8 * run.steps.len(), budget)?;
        let last = run.steps.last().and_then(|step| step.moment.as_ref());
        let wait = Some(last.map_or(run.end.clone(), |moment| &run.end - &moment.time));
        Ok(Some(Witness {
            steps: run.steps.clone(),
            loop_start: None,
            parameters: run.parameters.clone(),
            wait,
        }))
    }
}
