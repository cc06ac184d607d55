//! Documents for a terminal: the verdicts first, then each defect with the run that leads to it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use cfsm_model::{Check, Severity};
use cfsm_verify::Verdict;
use unicode_width::UnicodeWidthStr;

use crate::chart;
use crate::document::{
    Case, CheckEntry, ComparisonDocument, DifferenceEntry, Document, ReachedEntry, VerdictEntry,
};
use crate::ending::shortlist;
use crate::limits::stop_phrase;
use crate::page::{DOUBTFUL, FAINT, Page, STRONG, paint};
use crate::snippet::Notice;
use crate::verdicts::sign;
use crate::words::{after, counted, duration, grouped, name, padded, quoted, shell_word, visible};

/// The defects of one check that are listed after its first.
const MOST_OTHERS: usize = 8;
/// Of a longer formula, it is only said that the JSON report has it.
const LONGEST_FORMULA: usize = 4000;
/// The actions that are shown at each end of a long trace.
const TRACE_END: usize = 30;
/// A longer name pushes only its own row out of line.
const WIDEST_NAME: usize = 28;
/// With fewer columns left, the reasons go beneath the verdicts.
const NARROWEST_REASON: usize = 24;

impl Document<'_> {
    /// The report for a terminal `width` columns wide. Only `elapsed` differs from run to run.
    pub fn text(&self, width: usize, elapsed: Option<Duration>) -> String {
        let (page, prose) = (&mut Page::new(width), &self.prose);
        page.line(&format!(
            "{}: {}",
            paint(STRONG, &visible(&self.title)),
            prose.facts.join(", ")
        ));
        let ending = elapsed
            .map(duration)
            .into_iter()
            .chain(self.stopped().map(|stop| stop_phrase(stop).to_owned()));
        page.list("", prose.figures.iter().cloned().chain(ending).collect());
        let not_run = self
            .not_run
            .iter()
            .map(|it| ((DOUBTFUL, "-"), it.check, "not run", &*it.reason));
        write_table(
            page,
            self.checks
                .iter()
                .map(|(check, it)| row(check, &it.answer))
                .chain(not_run)
                .collect(),
        );
        self.write_peaks(page);
        for (kind, note) in &prose.notes {
            page.remark(kind, note);
        }
        let mut told = Vec::from_iter(
            self.checks
                .iter()
                .filter_map(|(check, entry)| Some((check, entry, entry.cases().next()?))),
        );
        // A state that is never entered often just follows from a defect that has a run.
        told.sort_by_key(|(.., case)| {
            (
                case.witness.is_none() || case.is_asked_for,
                case.steps.is_none(),
            )
        });
        for (check, entry, case) in told {
            if case.witness.is_none() || case.is_asked_for {
                self.write_case(page, check, entry, case);
            } else {
                write_replay_command(page, &format!("  why {} holds: ", quoted(check)), case);
            }
        }
        self.reachable
            .iter()
            .flatten()
            .for_each(|sets| write_reachable(page, sets));
        format!("{}\n", page.text.trim_end())
    }

    /// The warnings from checking, for a terminal `width` columns wide. Often empty.
    pub fn warnings_text(&self, width: usize) -> String {
        let mut page = Page::new(width);
        for it in &self.prose.search_warnings {
            page.blank();
            Notice {
                severity: Severity::Warning,
                code: None,
                headline: &it.headline,
                marks: &it.marks,
                help: it.help.as_deref(),
            }
            .write(&mut page, self.prose.source);
        }
        page.text
    }

    fn write_peaks(&self, page: &mut Page) {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for channel in self.channels.iter().filter(|_| self.has_peaks()) {
            groups
                .entry(Reverse((channel.bound_hit, channel.peak)))
                .or_default()
                .push((false, channel.name));
        }
        for (Reverse((is_cut, peak)), channels) in groups {
            let cut = if is_cut { ", cut by the bound" } else { "" };
            page.list(
                &paint(FAINT, &format!("  peak length {peak}{cut}: ")),
                shortlist(channels.into_iter(), name),
            );
        }
    }

    fn write_case(&self, page: &mut Page, check: &str, entry: &CheckEntry, case: &Case) {
        let explanation = &case.explanation;
        page.blank();
        if case.witness.is_some() {
            page.line(&paint(STRONG, &explanation.headline));
        } else {
            // The headline of a model's property names it.
            let code = Some(check).filter(|check| {
                self.prose.machines.is_none() || Check::BUILT_IN.iter().any(|it| it.1 == *check)
            });
            Notice {
                severity: Severity::Error,
                code,
                headline: &explanation.headline,
                marks: &explanation.marks,
                help: None,
            }
            .write(page, self.prose.source);
        }
        page.blank();
        entry
            .comparison
            .iter()
            .flat_map(|it| &it.difference)
            .for_each(|it| write_difference(page, it, true));
        let Some(run) = case.run() else {
            return;
        };
        chart::write(page, run.length(), case.loop_start, |at| run.shown(at));
        page.blank();
        for sentence in &explanation.details {
            page.paragraph("  ", sentence);
        }
        explanation
            .help
            .iter()
            .for_each(|help| page.remark("help", help));
        page.blank();
        for (title, items) in run.end() {
            page.list(&paint(FAINT, &format!("  {title:<11}")), items);
        }
        write_replay_command(page, "  step through it: ", case);
        page.blank();
        for other in entry.cases().skip(1).take(MOST_OTHERS) {
            page.remark(
                "also",
                &format!(
                    "{}, {}",
                    other.explanation.headline,
                    after(other.run().map_or(0, |run| run.length()))
                ),
            );
            // Never wrapped, so that it can be copied.
            other
                .trace_file
                .iter()
                .for_each(|file| page.line(&format!("        {}", visible(file))));
        }
        if let hidden @ 1.. = entry.cases().skip(1 + MOST_OTHERS).count() {
            page.remark(
                "also",
                &format!("{hidden} more, which `--format json` lists"),
            );
        }
        if entry.has_more == Some(true) {
            page.remark(
                "note",
                "there are more distinct defects than the search keeps",
            );
        }
    }
}

impl ComparisonDocument {
    /// The report for a terminal `width` columns wide. Only `elapsed` differs from run to run.
    pub fn text(&self, width: usize, elapsed: Option<Duration>) -> String {
        let page = &mut Page::new(width);
        for (letter, figures) in &self.figures {
            page.list(&format!("{}: ", paint(STRONG, letter)), figures.clone());
        }
        elapsed
            .iter()
            .for_each(|&elapsed| page.line(&duration(elapsed)));
        write_table(page, vec![row(self.entry.relation, &self.answer)]);
        self.entry
            .difference
            .iter()
            .for_each(|it| write_difference(page, it, self.answer.verdict == Verdict::Violated));
        page.blank();
        self.notes.iter().for_each(|note| page.remark("note", note));
        self.answer
            .help
            .iter()
            .for_each(|help| page.remark("help", help));
        format!("{}\n", page.text.trim_end())
    }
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

/// A sign, a check, its verdict and the reason.
type TableRow<'a> = (
    (anstyle::Style, &'static str),
    &'a str,
    &'static str,
    &'a str,
);

fn row<'a>(check: &'a str, answer: &'a VerdictEntry) -> TableRow<'a> {
    (
        sign(answer.verdict),
        check,
        answer.verdict.name(),
        &answer.summary,
    )
}

fn write_table(page: &mut Page, rows: Vec<TableRow>) {
    let column = rows
        .iter()
        .map(|row| name(row.1).width())
        .max()
        .unwrap_or(0)
        .min(WIDEST_NAME);
    page.blank();
    for ((style, sign), check, verdict, reason) in rows {
        let (title, verdict) = (
            padded(&name(check), column),
            paint(style, &padded(verdict, 8)),
        );
        let lead = format!("  {} {title}  {verdict}  ", paint(style, sign));
        if textwrap::core::display_width(&lead) + NARROWEST_REASON <= page.width {
            page.paragraph(&lead, reason);
        } else {
            page.line(&lead);
            page.paragraph("      ", reason);
        }
    }
    page.blank();
}

fn write_replay_command(page: &mut Page, lead: &str, case: &Case) {
    if let Some(file) = &case.trace_file {
        page.line(&format!(
            "{}cfsm-check replay {}",
            paint(FAINT, lead),
            shell_word(file)
        ));
    }
}

fn write_reachable(page: &mut Page, sets: &[ReachedEntry]) {
    page.blank();
    page.line(&paint(
        STRONG,
        "Every reachable state is in one of these sets, whatever the channel size",
    ));
    page.line(&paint(
        FAINT,
        "A queue is written head first. A channel that is not named is empty.",
    ));
    for group in sets.chunk_by(|a, b| (&a.states, &a.variables) == (&b.states, &b.variables)) {
        page.blank();
        let machines = group[0]
            .states
            .iter()
            .map(|(machine, state)| format!("{} @ {}", name(machine), name(state)));
        page.list("  ", machines.chain(group[0].variables.clone()).collect());
        for set in group {
            let queues = set
                .channels
                .iter()
                .map(|(channel, text)| format!("{}: {}", name(channel), visible(text)));
            page.list(
                "      ",
                queues
                    .chain(
                        set.channels
                            .is_empty()
                            .then(|| "all channels empty".to_owned()),
                    )
                    .collect(),
            );
        }
    }
}

fn write_difference(page: &mut Page, difference: &DifferenceEntry, is_certain: bool) {
    let (holder, other) = (difference.true_of, difference.false_of);
    let scope = if is_certain {
        ""
    } else {
        " as far as it was searched"
    };
    if let Some(trace) = &difference.trace {
        page.paragraph(
            "  ",
            &format!("{holder} can do these actions in turn, and {other}{scope} cannot:"),
        );
        let mut actions = Vec::from_iter(trace.iter().map(name));
        if let hidden @ 2.. = actions.len().saturating_sub(2 * TRACE_END) {
            let gap = format!("… {} …", counted(hidden, "more action"));
            actions.splice(TRACE_END..TRACE_END + hidden, [gap]);
        }
        page.list("    ", actions);
    }
    page.paragraph(
        "  ",
        &format!("This formula is true of {holder}, and false of {other}{scope}:"),
    );
    let formula = &difference.formula;
    // Never wrapped, so that it can be copied.
    page.line(&match formula.len() <= LONGEST_FORMULA {
        true => format!("    {}", visible(formula)),
        false => paint(FAINT, "    too long to show; `--format json` has it"),
    });
}
