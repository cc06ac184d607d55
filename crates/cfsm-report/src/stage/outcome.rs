//! How a run ends: in a defect, at rest, or differently from its trace.

use cfsm_model::{ChannelId, Monitor};
use cfsm_verify::trace::{Ending, Followed, NamedDefect, NamedStep, Trace};
use cfsm_verify::{Counterexample, Defect, Fate, Walk};

use super::Standing;
use crate::chart;
use crate::page::{BAD, DOUBTFUL, GOOD, Page, STRONG, paint, wrapped};
use crate::story::Story;
use crate::verdicts::after;
use crate::words::{counted, grouped, listed, name, quoted, whereabouts};

/// The steps that are listed in place of one that cannot be taken.
const MOST_INSTEAD: usize = 5;

/// The defects at the cursor that are the model's fault. An order is broken by one step only.
pub(super) fn defects(walk: &Walk) -> Vec<Defect> {
    let mut defects = walk.defects();
    defects.retain(|defect| match *defect {
        Defect::Overflow { .. } => false,
        Defect::Order { before, .. } => before != Monitor::BROKEN,
        _ => true,
    });
    defects
}

/// The channels on which the bound cuts a send at the cursor.
pub(super) fn cut_channels(walk: &Walk) -> Vec<ChannelId> {
    let cut = walk.defects().into_iter().filter_map(|it| match it {
        Defect::Overflow { channel, .. } => Some(channel),
        _ => None,
    });
    let mut channels = Vec::from_iter(cut);
    channels.sort_unstable();
    channels.dedup();
    channels
}

/// Says which sends are not on offer because of the bound.
pub(super) fn held_back(walk: &Walk) -> Option<String> {
    let channels = cut_channels(walk).into_iter();
    let names = channels.map(|id| name(&walk.model().channels[id].name));
    let (names, bound) = (listed(names, "and", 3), walk.bound());
    (!names.is_empty()).then(|| format!("the bound of {bound} holds back a send on {names}"))
}

/// Writes defects, each given with the name of its check, and returns their title.
pub(crate) fn tell(page: &mut Page, stories: &[(String, Story)]) -> String {
    let mut checks: Vec<&str> = stories.iter().map(|(check, _)| check.as_str()).collect();
    checks.dedup();
    for (_, story) in stories {
        for line in wrapped(&story.headline, page.width) {
            page.line(&paint(STRONG, &line));
        }
        for sentence in &story.details {
            page.paragraph("", sentence);
        }
        if let Some(help) = &story.help {
            page.paragraph("help: ", help);
        }
    }
    paint(BAD.bold(), &format!("✘ {}", checks.join(", ")))
}

/// Writes why a run with no defect cannot go on, and returns a title, unless it can.
pub(super) fn rest(page: &mut Page, walk: &Walk, standing: Standing) -> Option<String> {
    if standing == Standing::Finished {
        page.paragraph(
            "",
            "Every machine is in a final state, and every channel is empty.",
        );
        return Some(paint(GOOD.bold(), "✔ finished"));
    }
    let why = held_back(walk).filter(|_| standing == Standing::Limited)?;
    page.paragraph(
        "",
        &format!("No step is left: {why}. That is no defect of the model."),
    );
    Some(paint(DOUBTFUL.bold(), "? stopped by the bound"))
}

/// Why a trace does not end in its defect.
#[derive(Debug)]
pub(super) struct Remarks {
    title: String,
    /// Each with its lead.
    paragraphs: Vec<(&'static str, String)>,
}

impl Remarks {
    /// `None` when the trace does all that it says.
    pub(super) fn on(trace: &Trace, followed: &Followed) -> Option<Self> {
        let Followed { walk, run, .. } = followed;
        let (model, check) = (walk.model(), quoted(&trace.check));
        let number = |step: usize| grouped(step as u64 + 1);
        let mut paragraphs = Vec::new();
        if let Some(step) = followed.altered {
            let first = format!("The first step that differs is step {}.", number(step));
            paragraphs.push(("", first));
            paragraphs.push(("  was: ", stored_sentence(&trace.steps[step])));
            paragraphs.push((
                "  is:  ",
                stored_sentence(&NamedStep::new(model, &run.steps[step])),
            ));
        }
        let title = match followed.ending {
            Ending::Reproduced(_) => return None,
            Ending::Clear if !trace.has_defect() && paragraphs.is_empty() => return None,
            Ending::Clear if !trace.has_defect() => "✔ the trace runs, with differences".to_owned(),
            Ending::Clear => format!("✔ the trace runs, but no longer violates {check}"),
            Ending::Undecided => {
                let hidden = match trace.defect {
                    NamedDefect::Hml { .. } => "the formula is still false",
                    _ => "the starved party is served later",
                };
                let why = "The bound, a range error or the size of the search hides whether";
                paragraphs.push(("", format!("{why} {hidden}.")));
                format!("? the trace runs, and may still violate {check}")
            }
            Ending::Blocked => {
                let (step, all) = (run.steps.len(), grouped(trace.steps.len() as u64));
                paragraphs.extend(obstacle(followed, &trace.steps[step]));
                format!(
                    "{} the trace no longer runs: step {} of {all} cannot be taken",
                    if trace.has_defect() { "✔" } else { "✘" },
                    number(step)
                )
            }
        };
        if let Some(defect) = defects(walk).into_iter().next() {
            let run = run.clone();
            let headline = Story::of(model, &Counterexample::new(run, defect)).headline;
            paragraphs.push((
                "note: ",
                format!("there is another defect here: {headline}"),
            ));
        }
        let style = if followed.ending == Ending::Undecided {
            DOUBTFUL
        } else if followed.ending == Ending::Blocked && !trace.has_defect() {
            crate::page::BAD
        } else {
            GOOD
        };
        let title = paint(style.bold(), &title);
        Some(Self { title, paragraphs })
    }

    /// Writes the paragraphs, and returns the title.
    pub(super) fn write(&self, page: &mut Page) -> String {
        for (lead, text) in &self.paragraphs {
            page.paragraph(lead, text);
        }
        self.title.clone()
    }
}

/// The step that a model cannot take, and what its machine can do instead.
fn obstacle(followed: &Followed, stored: &NamedStep) -> Vec<(&'static str, String)> {
    let (walk, model) = (&followed.walk, followed.walk.model());
    let mut paragraphs = vec![("the step: ", stored_sentence(stored))];
    let Some(mover) = model.machines.position(|it| it.name == stored.machine) else {
        paragraphs.push((
            "",
            format!("There is no machine {}.", quoted(&stored.machine)),
        ));
        return paragraphs;
    };
    let instead = walk.choices(|id| model.transitions[id].machine == mover);
    if instead.is_empty() {
        let who = whereabouts(model, &followed.run.end, mover);
        paragraphs.push(("", format!("{who} can take no step.")));
    }
    for (_, step) in instead.iter().take(MOST_INSTEAD) {
        paragraphs.push(("possible: ", chart::plain_sentence(model, step)));
    }
    paragraphs.extend(held_back(walk).map(|note| ("note: ", note)));
    paragraphs
}

/// A step in words, from its names alone: it may be of a model that is no more.
fn stored_sentence(step: &NamedStep) -> String {
    let [who, from, to] = [&step.machine, &step.from, &step.to].map(name);
    let mut clauses = vec![format!("{who}: {from} → {to}")];
    clauses.extend(step.received.iter().map(|it| {
        let copy = if it.duplicated {
            " (a duplicate stays)"
        } else {
            ""
        };
        format!(
            "receives {} on {}{copy}",
            name(&it.what.message),
            name(&it.what.channel)
        )
    }));
    clauses.extend(step.sent.iter().map(|it| {
        let fate = match it.fate {
            Fate::Queued => "",
            Fate::Corrupted => " (corrupted)",
            Fate::Lost => " (lost)",
        };
        format!(
            "sends {} on {}{fate}",
            name(&it.what.message),
            name(&it.what.channel)
        )
    }));
    if clauses.len() == 1 {
        clauses.push(name(&step.event));
    }
    clauses.extend(step.changes.iter().map(name));
    clauses.extend(step.action.iter().map(|it| format!("action {}", name(it))));
    clauses.join(", ")
}

/// Whether a trace still ends in its defect and, if not, where it first differs.
pub fn verification_text(trace: &Trace, followed: &Followed, width: usize) -> String {
    let (model, steps) = (followed.walk.model(), followed.run.steps.len());
    let mut page = Page::new(width.saturating_sub(2));
    let title = match (followed.counterexample(), Remarks::on(trace, followed)) {
        (_, Some(remarks)) => remarks.write(&mut page),
        (Some(found), None) => {
            let story = (name(&trace.check), Story::of(model, &found));
            format!("{}: reproduced {}", tell(&mut page, &[story]), after(steps))
        }
        (None, None) => {
            let steps = counted(steps, "step");
            paint(
                GOOD,
                &format!("✔ the trace runs for its {steps}; it records no defect"),
            )
        }
    };
    super::Panel::of(title, &page).text()
}
