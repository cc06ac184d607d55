//! How a run ends: in a defect, at rest, or differently from its trace.

use cfsm_model::Monitor;
use cfsm_system::{Defect, Fate};
use cfsm_verify::trace::{Ending, Followed, NamedDefect, NamedStep, Trace};
use cfsm_verify::{Simulator, Walk};

use crate::explanation::Explanation;
use crate::page::{BAD, DOUBTFUL, GOOD, Page, STRONG, paint, wrapped};
use crate::panel::{Panel, Standing};
use crate::present::Present;
use crate::words::{after, counted, grouped, name, quoted};

/// The steps that are listed in place of one that cannot be taken.
const MOST_INSTEAD: usize = 5;

/// The defects at the cursor that are the model's fault. An order is broken by one step only.
pub(super) fn defects(walk: &Walk<impl Present>) -> Vec<Defect> {
    let mut defects = walk.simulator().all_defects();
    defects.retain(|defect| match *defect {
        Defect::Overflow { .. } => false,
        Defect::Order { before, .. } => before != Monitor::BROKEN,
        _ => true,
    });
    defects
}

/// Writes defects, each given with the name of its check, and returns their title.
pub(super) fn write_defects(page: &mut Page, explanations: &[(String, Explanation)]) -> String {
    let mut checks: Vec<&str> = explanations
        .iter()
        .map(|(check, _)| check.as_str())
        .collect();
    checks.dedup();
    for (_, explanation) in explanations {
        for line in wrapped(&explanation.headline, page.width) {
            page.line(&paint(STRONG, &line));
        }
        for sentence in &explanation.details {
            page.paragraph("", sentence);
        }
        if let Some(help) = &explanation.help {
            page.paragraph("help: ", help);
        }
    }
    paint(BAD.bold(), &format!("✘ {}", checks.join(", ")))
}

/// Writes why a run with no defect cannot go on, and returns a title, unless it can.
pub(super) fn write_rest<S: Present>(
    page: &mut Page,
    walk: &Walk<S>,
    standing: Standing,
) -> Option<String> {
    if standing == Standing::Finished {
        page.paragraph(
            "",
            "Every machine is in a final state, and every channel is empty.",
        );
        return Some(paint(GOOD.bold(), "✔ finished"));
    }
    let (why, _) = S::held_back(walk).filter(|_| standing == Standing::Limited)?;
    page.paragraph(
        "",
        &format!("The run cannot go on: {why}. That is no defect of the model."),
    );
    let limit = walk.subject().machines().map_or("a limit", |_| "the bound");
    Some(paint(DOUBTFUL.bold(), &format!("? stopped by {limit}")))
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
    pub(super) fn on(trace: &Trace, followed: &Followed<impl Present>) -> Option<Self> {
        let Followed { walk, run, .. } = followed;
        let (subject, check) = (walk.subject(), quoted(&trace.check));
        let number = |step: usize| grouped(step as u64 + 1);
        let mut paragraphs = Vec::new();
        if let Some(step) = followed.altered {
            let first = format!("The first step that differs is step {}.", number(step));
            paragraphs.push(("", first));
            paragraphs.push(("  was: ", stored_sentence(&trace.steps[step])));
            paragraphs.push((
                "  is:  ",
                stored_sentence(&subject.name_step(&run.steps[step])),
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
            let headline = subject.explain(run, &defect).headline;
            paragraphs.push((
                "note: ",
                format!("there is another defect here: {headline}"),
            ));
        }
        let style = if followed.ending == Ending::Undecided {
            DOUBTFUL
        } else if followed.ending == Ending::Blocked && !trace.has_defect() {
            BAD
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

/// The step that cannot be taken, and what its mover can do instead.
fn obstacle<S: Present>(followed: &Followed<S>, stored: &NamedStep) -> Vec<(&'static str, String)> {
    let (walk, subject) = (&followed.walk, followed.walk.subject());
    let mut paragraphs = vec![("the step: ", stored_sentence(stored))];
    let offers = walk.simulator().describe(|_| true, None);
    let instead = offers.iter().map(|(_, step)| subject.show_step(step));
    let instead = instead.filter(|it| {
        it.partner
            .iter()
            .chain([&it.mover])
            .any(|it| it.title == name(&stored.machine))
    });
    paragraphs.extend(
        instead
            .take(MOST_INSTEAD)
            .map(|it| ("possible: ", it.plain_sentence())),
    );
    if paragraphs.len() == 1 {
        paragraphs.push((
            "",
            match subject.whereabouts(&followed.run.end, &stored.machine) {
                Some(who) => format!("{who} can take no step."),
                None => format!("There is no machine {}.", quoted(&stored.machine)),
            },
        ));
    }
    paragraphs.extend(S::held_back(walk).map(|(note, _)| ("note: ", note)));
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
    clauses.extend(step.partner.as_deref().map(stored_sentence));
    clauses.join(", ")
}

/// Whether a trace still ends in its defect and, if not, where it first differs.
pub fn verification_text(trace: &Trace, followed: &Followed<impl Present>, width: usize) -> String {
    let (subject, steps) = (followed.walk.subject(), followed.run.steps.len());
    let mut page = Page::new(width.saturating_sub(2));
    let title = match (followed.ending.defect(), Remarks::on(trace, followed)) {
        (_, Some(remarks)) => remarks.write(&mut page),
        (Some(defect), None) => {
            let explanation = (name(&trace.check), subject.explain(&followed.run, defect));
            format!(
                "{}: reproduced {}",
                write_defects(&mut page, &[explanation]),
                after(steps)
            )
        }
        (None, None) => {
            let steps = counted(steps, "step");
            paint(
                GOOD,
                &format!("✔ the trace runs for its {steps}; it records no defect"),
            )
        }
    };
    Panel::of(title, &page).text()
}
