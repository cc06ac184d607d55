//! How a process of CCS is shown.

use std::collections::BTreeSet;

use cfsm_ccs::{Move, Process, Share, State, TermId};
use cfsm_model::{Diagnostic, Fairness, Span};
use cfsm_system::{Defect, Fate};
use cfsm_verify::process::component_name;
use cfsm_verify::{Report, RunOf, Walk};
use serde_json::json;

use crate::chart::{Party, Passage, StepView};
use crate::draw::{Arrival, Lane, LaneId, Message, Row, RowId, Sequence};
use crate::ending::shortlist;
use crate::explanation::{Explanation, temporal};
use crate::findings::ReportOn;
use crate::page::{ACTION, DOUBTFUL, FAINT, PLAIN, Page, paint};
use crate::panel::{Panel, Standing, View};
use crate::present::{Present, Tables};
use crate::snippet::MOST_MARKS;
use crate::words::{counted, listed, name, quoted, visible};

type Run = RunOf<Process>;

fn party(number: usize) -> Party {
    Party {
        is_channel: false,
        number,
        title: component_name(number),
    }
}

/// The places that components have at the start of a run, or move in.
fn places(process: &Process, run: &Run) -> usize {
    let movers = run
        .steps
        .iter()
        .flat_map(Move::shares)
        .map(|share| share.position as usize + 1);
    movers.fold(process.initial().components().count(), usize::max)
}

/// The channel of a handshake.
fn channel(process: &Process, step: &Move) -> Option<String> {
    step.second
        .map(|input| name(process.action_text(process.prefix(input).0)))
}

impl Present for Process {
    fn facts(&self, _: u32) -> Vec<String> {
        vec![counted(self.initial().components().count(), "component")]
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    fn definition(&self) -> Option<Span> {
        Some(self.span)
    }

    fn fairness(&self) -> Fairness {
        Fairness::None
    }

    fn on_machines<'a>(&'a self, _: &'a Report<Run>) -> Option<ReportOn<'a>> {
        None
    }

    fn parties(&self) -> Vec<Party> {
        (0..self.initial().components().count())
            .map(party)
            .collect()
    }

    fn show_step(&self, step: &Move) -> StepView {
        let mover = |share: Share| party(share.position as usize);
        let change = |share: Share| {
            let (from, to) = (
                name(self.component_text(share.component)),
                name(self.target_text(share)),
            );
            (PLAIN, format!("{}: {from} → {to}", mover(share).title))
        };
        let event = match (channel(self, step), name(self.action_text(step.action))) {
            (Some(channel), _) => (FAINT, format!("handshake on {channel}")),
            (None, tau) if step.action == cfsm_ccs::Action::TAU => (FAINT, tau),
            (None, action) => (ACTION, format!("action {action}")),
        };
        let arrow = channel(self, step).zip(step.second.map(mover));
        StepView {
            mover: mover(step.first),
            partner: step.second.map(mover),
            span: self.prefix(step.first).1,
            received: None,
            sent: Vec::from_iter(
                arrow.map(|(label, waits_at)| (Passage { label, waits_at }, Fate::Queued)),
            ),
            clauses: step.shares().map(change).chain([event]).collect(),
        }
    }

    fn show_state(&self, state: &State) -> Vec<(&'static str, Vec<String>)> {
        let components = state.components().enumerate().map(|it| (false, it));
        vec![(
            "components",
            shortlist(components, |(at, term)| whereabouts(self, at, term)),
        )]
    }

    fn whereabouts(&self, state: &State, who: &str) -> Option<String> {
        let (at, term) = state
            .components()
            .enumerate()
            .find(|&(at, _)| component_name(at) == who)?;
        Some(whereabouts(self, at, term))
    }

    fn explain(&self, run: &Run, defect: &Defect) -> Explanation {
        match *defect {
            Defect::Livelock { can_escape } => temporal::livelock(self, run, can_escape),
            Defect::Hml { property, rest } => temporal::hml(self, run, property, rest),
            Defect::Ltl { property, is_final } => temporal::ltl(self, run, property, is_final),
            _ => deadlock(self, &run.end),
        }
    }

    /// There is a lifeline for each place of a component, and a handshake takes two rows.
    fn sequence(&self, run: &Run, _: Option<&Defect>, skipped: usize) -> Sequence {
        let mut starts = self.initial().components().filter(|_| skipped == 0);
        let lanes = (0..places(self, run)).map(|at| Lane {
            name: component_name(at),
            start: Some(
                starts
                    .next()
                    .map(|term| name(self.component_text(term)))
                    .unwrap_or_default(),
            ),
            trouble: None,
        });
        let mut chart = Sequence {
            lanes: lanes.collect(),
            ..Sequence::default()
        };
        let lane = |share: Share| LaneId::new(share.position as usize);
        for (at, step) in run.steps.iter().enumerate().skip(skipped) {
            let first = chart.rows.next_idx();
            chart.rows.extend(step.shares().map(|share| {
                Row {
                    step: at - skipped + 1,
                    stamp: (at + 1).to_string(),
                    lane: lane(share),
                    state: name(self.target_text(share)),
                    remark: step
                        .second
                        .map_or_else(|| name(self.action_text(step.action)), |_| String::new()),
                }
            }));
            chart
                .messages
                .extend(
                    channel(self, step)
                        .zip(step.second)
                        .map(|(label, input)| Message {
                            channel: label.clone(),
                            label,
                            from: lane(step.first),
                            sent: Some(first),
                            to: lane(input),
                            arrival: Arrival::Received(RowId::new(first.index() + 1)),
                            is_corrupted: false,
                            is_duplicate: false,
                        }),
                );
        }
        chart
    }

    fn tables(&self, run: &Run, _: Option<&Defect>) -> Tables<'_, Self> {
        let count = places(self, run).max(run.end.components().count());
        let cells = move |state: &State| {
            let mut texts = state
                .components()
                .map(|term| name(self.component_text(term)));
            (0..count)
                .map(|_| json!({"text": texts.next().unwrap_or_default()}))
                .collect()
        };
        Tables {
            names: vec![("Components", (0..count).map(component_name).collect())],
            cells: Box::new(cells),
            diagrams: Vec::new(),
            edge: Box::new(|_| None),
        }
    }

    fn panel(walk: &mut Walk<Self>, view: View, width: usize) -> Option<Panel> {
        let (process, mut page) = (walk.subject(), Page::new(width));
        let title = match view {
            View::Parties => return Some(components(walk, page)),
            View::Design => {
                for line in process.definitions().flat_map(str::lines) {
                    page.paragraph("", &visible(&line.replace('\t', " ")));
                }
                "Definitions"
            }
            View::Coverage => {
                let is_missed = |&term: &TermId| {
                    !walk.has_visited(term.index())
                        && process.initial().components().all(|it| it != term)
                };
                let missed = process.named_components().into_iter().filter(is_missed);
                match Vec::from_iter(missed.map(|term| name(process.component_text(term)))) {
                    none if none.is_empty() => page.line("none"),
                    missed => page.list("", missed),
                }
                "Definitions not visited"
            }
            View::Messages | View::Source | View::Outcome => return None,
        };
        Some(Panel::of(title.to_owned(), &page))
    }

    fn held_back(walk: &Walk<Self>) -> Option<(String, Standing)> {
        let note = || {
            (
                "the process has grown too large to follow".to_owned(),
                Standing::Limited,
            )
        };
        walk.simulator().is_outgrown().then(note)
    }
}

fn whereabouts(process: &Process, at: usize, term: TermId) -> String {
    format!(
        "{} in {}",
        component_name(at),
        quoted(process.component_text(term))
    )
}

fn components(walk: &mut Walk<Process>, mut page: Page) -> Panel {
    let (process, now, mut focus) = (walk.subject(), walk.state(), 0..0);
    // A step that adds components moves the others.
    let keeps_places = walk
        .state_at(walk.at().saturating_sub(1))
        .components()
        .count()
        == now.components().count();
    let last = walk.run(1).steps.pop().filter(|_| keeps_places);
    for (at, term) in now.components().enumerate() {
        let has_moved = last
            .iter()
            .flat_map(Move::shares)
            .any(|share| share.position as usize == at);
        let who = component_name(at);
        let lead = if has_moved {
            paint(DOUBTFUL.bold(), &format!("▸ {who} "))
        } else {
            format!("  {who} ")
        };
        let ready = readiness(process, term).unwrap_or_default();
        page.paragraph(
            &lead,
            &format!("{}  {ready}", name(process.component_text(term))),
        );
        if has_moved {
            let end = page.text.lines().count();
            focus = end - 1..end;
        }
    }
    Panel {
        focus,
        ..Panel::of("Components".to_owned(), &page)
    }
}

/// What a component could do if it had partners.
fn readiness(process: &Process, term: TermId) -> Option<String> {
    let mut seen = BTreeSet::new();
    let actions = process.readiness(term).filter(|it| seen.insert(it.label()));
    let actions = listed(actions.map(|it| quoted(process.action_text(it))), "or", 6);
    (!actions.is_empty()).then(|| format!("is ready for {actions}"))
}

fn deadlock(process: &Process, state: &State) -> Explanation {
    let who = name(&process.name);
    if state.has_ended() {
        return Explanation {
            headline: format!("{who} comes to an end"),
            marks: vec![(process.span, String::new())],
            details: vec!["Nothing is left of it but `0`, which can take no step.".to_owned()],
            help: Some("if it is meant to end, give `--skip deadlock`".to_owned()),
        };
    }
    let marks = state.components().enumerate().filter_map(|(at, term)| {
        let label = format!("{} {}", component_name(at), readiness(process, term)?);
        Some((process.component_span(term)?, label))
    });
    let mut marks: Vec<_> = marks.take(MOST_MARKS).collect();
    marks.extend(marks.is_empty().then(|| (process.span, String::new())));
    Explanation {
        headline: format!("{who} can take no step"),
        marks,
        details: vec![
            "Each action that a component is ready for is restricted, and has no partner."
                .to_owned(),
        ],
        help: None,
    }
}
