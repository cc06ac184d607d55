//! How communicating machines are shown.

use cfsm_model::{Diagnostic, Fairness, Model, Span};
use cfsm_system::{Defect, Run, Snapshot, Step};
use cfsm_verify::{Report, Walk};

use crate::chart::{Party, StepView, caption};
use crate::draw::Sequence;
use crate::explanation::{Explanation, deadlock, endless, property, range, reception, temporal};
use crate::findings::ReportOn;
use crate::panel::{Panel, Standing, View};
use crate::present::{Present, Tables};
use crate::session::{design, state};
use crate::words::{counted, listed, name, settings, whereabouts};
use crate::{ending, time, views};

impl Present for Model {
    fn facts(&self, bound: u32) -> Vec<String> {
        let sizes = vec![
            counted(self.machines.len(), "machine"),
            counted(self.channels.len(), "channel"),
        ];
        [sizes, settings(self, bound)].concat()
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn definition(&self) -> Option<Span> {
        None
    }

    fn fairness(&self) -> Fairness {
        self.overrides.logic.fairness
    }

    fn on_machines<'a>(&'a self, report: &'a Report) -> Option<ReportOn<'a>> {
        Some(ReportOn {
            subject: self,
            report,
        })
    }

    fn parties(&self) -> Vec<Party> {
        caption::parties(self)
    }

    fn show_step(&self, step: &Step) -> StepView {
        caption::step_view(self, step)
    }

    fn show_state(&self, state: &Snapshot) -> Vec<(&'static str, Vec<String>)> {
        ending::lists(self, state)
    }

    fn whereabouts(&self, state: &Snapshot, who: &str) -> Option<String> {
        Some(whereabouts(
            self,
            state,
            self.machines.position(|it| it.name == who)?,
        ))
    }

    fn explain(&self, run: &Run, defect: &Defect) -> Explanation {
        match *defect {
            Defect::Deadlock { ref stuck } => deadlock::explain(self, run, stuck),
            Defect::UnspecifiedReception {
                channel,
                ref letter,
                refusal,
            } => reception::explain(self, run, channel, letter, refusal),
            Defect::Overflow {
                transition,
                channel,
            } => endless::overflow(self, run, transition, channel),
            Defect::Livelock { can_escape } => temporal::livelock(self, run, can_escape),
            Defect::Timelock {
                ref horizon,
                ref deadlines,
            } => time::timelock(self, &run.end, horizon.as_ref(), deadlines),
            Defect::Starvation {
                starved,
                ref masked_timers,
                ref busy,
            } => endless::masking(
                self,
                endless::starvation(self, run, starved),
                masked_timers,
                busy,
            ),
            Defect::Hml { property, rest } => temporal::hml(self, run, property, rest),
            Defect::Ltl { property, is_final } => temporal::ltl(self, run, property, is_final),
            Defect::Range { transition, error } => range::in_step(self, transition, error),
            Defect::PropertyRange { property, error } => range::in_property(self, property, error),
            Defect::Invariant { property } => property::invariant(self, run, property),
            Defect::Order { property, before } => property::order(self, run, property, before),
        }
    }

    fn sequence(&self, run: &Run, defect: Option<&Defect>, skipped: usize) -> Sequence {
        views::deliveries(self, run, defect, skipped)
    }

    fn tables(&self, run: &Run, defect: Option<&Defect>) -> Tables<'_, Self> {
        views::tables(self, run, defect)
    }

    fn panel(walk: &mut Walk<Self>, view: View, width: usize) -> Option<Panel> {
        let (model, last) = (walk.subject(), walk.run(1).steps.pop());
        match view {
            View::Parties => Some(state::machines(walk, last.as_ref(), width)),
            View::Messages => {
                (!model.channels.is_empty()).then(|| state::channels(walk, last.as_ref(), width))
            }
            View::Design => Some(design::table(model, width)),
            View::Coverage => Some(design::coverage(walk, width)),
            View::Source | View::Outcome => None,
        }
    }

    fn held_back(walk: &Walk<Self>) -> Option<(String, Standing)> {
        let cut = walk
            .simulator()
            .defects()
            .into_iter()
            .filter_map(|it| match it {
                Defect::Overflow { channel, .. } => Some(channel),
                _ => None,
            });
        let cut = std::collections::BTreeSet::from_iter(cut);
        let names = listed(
            cut.iter()
                .map(|&id| name(&walk.subject().channels[id].name)),
            "and",
            3,
        );
        let standing = if walk.simulator().offers().is_empty() {
            Standing::Limited
        } else {
            Standing::Running
        };
        (!cut.is_empty()).then(|| {
            (
                format!("the bound of {} holds back a send on {names}", walk.bound()),
                standing,
            )
        })
    }
}
