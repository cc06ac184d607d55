//! The report for people: the verdicts first, then each defect with the run that leads to it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use cfsm_model::{Fairness, Model, Severity};
use cfsm_verify::{Check, Extent, Outcome, Report, Verdict};

use crate::limits::stop_phrase;
use crate::page::{FAINT, Page, STRONG, paint};
use crate::snippet::Notice;
use crate::story::{Story, falsehood};
use crate::verdicts::{self, absences, after, surely_never};
use crate::words::{counted, grouped, name, quoted, visible};
use crate::{Findings, chart, ending};

/// The channels named for one peak length.
const MOST_CHANNELS: usize = 12;
/// The defects of one check that are listed after its first.
const MOST_OTHERS: usize = 8;

pub(crate) const REDUCTION: &str = "the search skipped orders of steps that make no difference; \
    `--reduce off` gives the model's own counts, peak lengths and shortest runs";
pub(crate) const QUIESCENCE: &str = "the model uses `quiescent`, so these verdicts rest on the \
    assumption that no timer fires while anything else can still happen";

/// The report, for a terminal `width` columns wide. Only `elapsed` differs from run to run.
pub fn report_text(findings: &Findings, width: usize, elapsed: Option<Duration>) -> String {
    let mut page = Page::new(width);
    write_summary(&mut page, findings, elapsed);
    page.blank();
    verdicts::write_table(&mut page, findings);
    page.blank();
    if findings.report.reduced {
        page.remark("note", REDUCTION);
    } else {
        write_peaks(&mut page, findings);
    }
    if let Some(faults) = crate::notes::faults(findings.model) {
        page.remark("faults", &faults);
    }
    if let Some(constraint) = &findings.report.constraint {
        let verbs = ["all these checks hold", "some check fails"];
        page.remark(
            "constraint",
            &crate::time::condition(findings.model, constraint, verbs),
        );
    }
    if findings.rests_on_quiescence() {
        page.remark("note", QUIESCENCE);
    }
    for outcome in findings
        .report
        .outcomes
        .iter()
        .filter(|it| it.witness.is_some())
    {
        if let Some(file) = findings.trace_file(outcome.check, 0) {
            let check = quoted(outcome.check.name(findings.model));
            let lead = paint(FAINT, &format!("  why {check} holds: "));
            page.line(&format!("{lead}cfsm-check replay {}", shell_word(file)));
        }
    }
    for advice in verdicts::advice(findings) {
        page.remark("help", &advice);
    }

    let violated = findings.report.outcomes.iter();
    let mut violated: Vec<_> = violated
        .filter(|it| it.verdict == Verdict::Violated && it.follows_from().is_none())
        .collect();
    // A state that is never entered often just follows from a defect that has a run.
    violated.sort_by_key(|outcome| outcome.counterexamples.is_empty());
    for outcome in violated {
        page.blank();
        write_violation(&mut page, findings, outcome);
    }
    if let Some(sets) = &findings.report.reachable {
        crate::unbounded::write_reachable(&mut page, findings.model, sets);
    }
    format!("{}\n", page.text.trim_end())
}

/// The last line of a report on several models. `None` stands for one that was not checked.
pub fn tally_text(verdicts: &[Option<Verdict>]) -> String {
    let mut counts = BTreeMap::new();
    for verdict in verdicts {
        *counts
            .entry(verdict.map_or("not checked", Verdict::name))
            .or_insert(0) += 1;
    }
    let counts = counts
        .iter()
        .map(|(what, &count)| format!("{} {what}", grouped(count)));
    let counts = counts.collect::<Vec<_>>().join(", ");
    format!(
        "{}: {counts}\n",
        paint(STRONG, &counted(verdicts.len(), "model"))
    )
}

/// The size of a model, and what it was checked with.
pub(crate) fn facts(model: &Model, bound: u32) -> Vec<String> {
    let mut facts = vec![
        counted(model.machines.len(), "machine"),
        counted(model.channels.len(), "channel"),
    ];
    facts.extend(settings(model, bound));
    facts
}

/// What a model was searched with.
pub(crate) fn settings(model: &Model, bound: u32) -> Vec<String> {
    let mut facts = vec![format!("bound {bound}")];
    let parameters = model.overrides.parameters.iter();
    facts.extend(parameters.map(|(key, value)| name(format!("{key}={value}"))));
    facts.extend((!model.free.is_empty()).then(|| {
        format!(
            "any {}",
            model.free.iter().map(name).collect::<Vec<_>>().join(", ")
        )
    }));
    facts.extend(
        model
            .overrides
            .assumption
            .iter()
            .map(|it| format!("assuming {}", visible(it))),
    );
    facts.extend(model.overrides.faults.map(|it| format!("faults {it}")));
    facts.extend((model.overrides.logic.fairness == Fairness::None).then(|| "no fairness".into()));
    facts
}

/// The size of a search.
pub(crate) fn figures(model: &Model, report: &Report) -> Vec<String> {
    let mut figures = vec![
        counted(
            report.states,
            if model.is_timed() { "zone" } else { "state" },
        ),
        counted(report.transitions, "transition"),
        format!("depth {}", grouped(report.depth)),
    ];
    figures.extend(report.reduced.then(|| "reduced".to_owned()));
    figures
}

/// The size of a search for a labelled graph.
pub(crate) fn extent_figures(extent: &Extent) -> Vec<String> {
    let mut figures = vec![
        counted(extent.states, "state"),
        counted(extent.transitions, "transition"),
        format!("depth {}", grouped(extent.depth)),
    ];
    figures.extend(extent.stopped.map(|stop| stop_phrase(stop).to_owned()));
    figures
}

fn write_summary(page: &mut Page, findings: &Findings, elapsed: Option<Duration>) {
    let Findings { model, report, .. } = *findings;
    let title = paint(STRONG, &visible(model.source.name()));
    page.line(&format!(
        "{title}: {}",
        facts(model, report.bound).join(", ")
    ));

    let mut figures = figures(model, report);
    figures.extend(elapsed.map(crate::sweep::duration));
    figures.extend(report.stopped.map(|stop| stop_phrase(stop).to_owned()));
    page.list("", figures);
}

fn write_peaks(page: &mut Page, findings: &Findings) {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, usage) in findings.report.channels.iter_enumerated() {
        groups
            .entry(Reverse((usage.is_cut, usage.peak)))
            .or_default()
            .push(id);
    }
    for (Reverse((is_cut, peak)), channels) in groups {
        let shown = channels.iter().take(MOST_CHANNELS);
        let mut names: Vec<_> = shown
            .map(|&id| name(&findings.model.channels[id].name))
            .collect();
        if let more @ 1.. = channels.len() - names.len() {
            names.push(format!("and {} more", grouped(more as u64)));
        }
        let cut = if is_cut { ", cut by the bound" } else { "" };
        page.list(
            &paint(FAINT, &format!("  peak length {peak}{cut}: ")),
            names,
        );
    }
}

fn write_violation(page: &mut Page, findings: &Findings, outcome: &Outcome) {
    let model = findings.model;
    let first = outcome.distinct().next();
    let story = first.map_or_else(
        || absence(findings, outcome),
        |(_, it)| Story::of(model, it),
    );
    let is_built_in = !matches!(outcome.check, Check::Property(_));
    let notice = Notice {
        severity: Severity::Error,
        code: is_built_in.then(|| outcome.check.name(model)),
        headline: &story.headline,
        marks: &story.marks,
        help: None,
    };
    notice.write(page, &model.source);
    let Some((position, first)) = first else {
        return;
    };

    page.blank();
    chart::write(page, model, &first.run, first.loop_start());
    page.blank();
    for sentence in &story.details {
        page.paragraph("  ", sentence);
    }
    if let Some(help) = &story.help {
        page.remark("help", help);
    }
    page.blank();
    ending::write(page, model, &first.run.end);
    if let Some(file) = findings.trace_file(outcome.check, position) {
        write_replay_command(page, file);
    }
    write_others(page, findings, outcome);
}

pub(crate) fn write_replay_command(page: &mut Page, file: &Path) {
    let lead = paint(FAINT, "  step through it: ");
    page.line(&format!("{lead}cfsm-check replay {}", shell_word(file)));
}

/// A path as it is typed in a shell.
fn shell_word(path: &Path) -> String {
    let path = visible(&path.to_string_lossy());
    let lead = if path.starts_with('-') { "./" } else { "" };
    let is_safe = |c: char| c.is_alphanumeric() || "-_.:".contains(c) || std::path::is_separator(c);
    match path.chars().all(is_safe) {
        true => format!("{lead}{path}"),
        false => format!("'{lead}{}'", path.replace('\'', r"'\''")),
    }
}

fn write_trace_file(page: &mut Page, lead: &str, findings: &Findings, check: Check, at: usize) {
    if let Some(file) = findings.trace_file(check, at) {
        // Never wrapped, so that it can be copied.
        page.line(&(paint(FAINT, lead) + &visible(&file.to_string_lossy())));
    }
}

fn write_others(page: &mut Page, findings: &Findings, outcome: &Outcome) {
    let others = outcome.distinct().skip(1);
    let hidden = others.clone().count().saturating_sub(MOST_OTHERS);
    page.blank();
    for (position, other) in others.take(MOST_OTHERS) {
        let headline = Story::of(findings.model, other).headline;
        page.remark(
            "also",
            &format!("{headline}, {}", after(other.run.steps.len())),
        );
        write_trace_file(page, "        ", findings, outcome.check, position);
    }
    if hidden > 0 {
        page.remark(
            "also",
            &format!("{hidden} more, which `--format json` lists"),
        );
    }
    if outcome.has_more {
        page.remark(
            "note",
            "there are more distinct defects than the search keeps",
        );
    }
}

/// A violation that has no run, since it is that something never happens.
pub(crate) fn absence(findings: &Findings, outcome: &Outcome) -> Story {
    let model = findings.model;
    if outcome.has_long_run {
        let check = quoted(outcome.check.name(model));
        let why = "has over a million steps, or cannot be written out within the limits";
        return Story {
            headline: format!("{check} is violated by a run that {why}"),
            ..Story::default()
        };
    }
    if let Check::Property(id) = outcome.check {
        let property = &model.properties[id];
        if property.kind.is_temporal() {
            return falsehood(model, id);
        }
        let values = if outcome.constraint.is_some() {
            "for some values, "
        } else {
            ""
        };
        return Story {
            headline: format!("{values}no run reaches {}", quoted(&property.name)),
            marks: vec![(property.span, "false in every reachable state".into())],
            ..Story::default()
        };
    }
    let states = surely_never(findings, outcome);
    let marks = states.iter().map(|it| {
        let label = match it.is_disconnected {
            true => "no path of transitions leads here",
            false => "never entered",
        };
        (
            model.machines[it.machine].states[it.state].span,
            label.to_owned(),
        )
    });
    Story {
        headline: absences(model, &states, "never enters"),
        marks: marks.collect(),
        ..Story::default()
    }
}
