//! A sweep as a table that grows row by row, in text or CSV.

use bytesize::ByteSize;
use cfsm_verify::Verdict;
use unicode_width::UnicodeWidthStr;

use super::{Figures, Sweep, SweepRow};
use crate::limits::stop_phrase;
use crate::page::{MESSAGE, Page, STRONG, paint};
use crate::verdicts::sign;
use crate::words::{duration, grouped, name, padded, visible};

pub(super) const FIGURES: [(&str, usize); 6] = [
    ("states", 13),
    ("transitions", 14),
    ("depth", 9),
    ("time", 7),
    ("memory", 10),
    ("growth", 7),
];
const LONGEST_BAR: usize = 60;

impl Sweep {
    pub(super) fn verdict(figures: &Figures, check: &str) -> Option<Verdict> {
        figures
            .verdicts
            .iter()
            .find(|(name, _)| name == check)
            .map(|&(_, verdict)| verdict)
    }

    /// The figures of a row, for people.
    pub(super) fn cells(&self, at: usize, figures: &Figures) -> [String; 6] {
        let least = if figures.stopped.is_some() {
            "≥ "
        } else {
            ""
        };
        [
            format!("{least}{}", grouped(figures.states)),
            format!("{least}{}", grouped(figures.transitions)),
            grouped(figures.depth),
            duration(figures.elapsed),
            ByteSize(figures.memory).to_string(),
            self.growth(at)
                .map_or(String::new(), |factor| format!("×{factor:.2}")),
        ]
    }

    /// Why a row is not like the others.
    pub(super) fn mark(row: &SweepRow) -> String {
        let Some(figures) = &row.figures else {
            return "not checked".to_owned();
        };
        let marks = figures
            .stopped
            .map(stop_phrase)
            .into_iter()
            .chain(figures.reduced.then_some("reduced"));
        marks.collect::<Vec<_>>().join(", ")
    }

    fn settings_cells<'a>(&self, texts: impl Iterator<Item = &'a String>) -> Vec<String> {
        let widths = self.axes.iter().map(|axis| {
            axis.values
                .iter()
                .chain([&axis.name])
                .map(|it| name(it).width())
                .max()
        });
        texts
            .zip(widths)
            .map(|(text, width)| padded(&name(text), width.unwrap_or(0)))
            .collect()
    }
}

fn check_width(check: &str) -> usize {
    name(check).width().max("✘ violated".width())
}

/// The line above the table. The checks are known once a run has had any.
pub fn sweep_heading(sweep: &Sweep) -> String {
    let mut cells = sweep.settings_cells(sweep.axes.iter().map(|axis| &axis.name));
    cells.extend(FIGURES.map(|(title, width)| format!("{title:>width$}")));
    cells.extend(
        sweep
            .checks
            .iter()
            .map(|check| padded(&name(check), check_width(check))),
    );
    paint(STRONG, cells.join("  ").trim_end()) + "\n"
}

/// One row of the table.
pub fn sweep_line(sweep: &Sweep, at: usize) -> String {
    let row = &sweep.rows[at];
    let mut cells = sweep.settings_cells(row.settings.iter());
    if let Some(figures) = &row.figures {
        cells.extend(
            sweep
                .cells(at, figures)
                .iter()
                .zip(FIGURES)
                .map(|(text, (_, width))| format!("{text:>width$}")),
        );
        for check in &sweep.checks {
            let verdict = Sweep::verdict(figures, check);
            let text = verdict.map_or(String::new(), |it| format!("{} {}", sign(it).1, it.name()));
            let fill = " ".repeat(check_width(check) - text.width());
            cells.push(verdict.map_or(String::new(), |it| paint(sign(it).0, &text)) + &fill);
        }
    }
    cells.push(Sweep::mark(row));
    format!("{}\n", cells.join("  ").trim_end())
}

/// What follows the table: a bar for each run, and what the runs say about growth.
pub fn sweep_ending(sweep: &Sweep, width: usize) -> String {
    let mut page = Page::new(width);
    let bars = sweep.bars();
    if bars.len() > 1 {
        let column = bars
            .iter()
            .map(|(label, _)| label.width())
            .max()
            .unwrap_or(0);
        let most = bars
            .iter()
            .map(|(_, figures)| figures.states)
            .fold(2, u64::max);
        let room = width
            .saturating_sub(column + grouped(most).len() + 8)
            .clamp(8, LONGEST_BAR);
        page.line("");
        page.line(&paint(STRONG, "States, on a log scale"));
        for (label, figures) in bars {
            let length =
                1 + ((figures.states as f64).log(most as f64) * (room - 1) as f64).round() as usize;
            let (block, least) = if figures.stopped.is_some() {
                ("░", "≥ ")
            } else {
                ("█", "")
            };
            let bar = paint(MESSAGE, &block.repeat(length));
            page.line(&format!(
                "  {}  {bar} {least}{}",
                padded(&label, column),
                grouped(figures.states)
            ));
        }
    }
    for (position, conclusion) in sweep.conclusions().iter().enumerate() {
        if position == 0 {
            page.blank();
        }
        page.remark("note", conclusion);
    }
    page.text
}

/// The header if `at` is `None`, or else one row, as CSV.
pub fn sweep_csv(sweep: &Sweep, at: Option<usize>) -> String {
    const TITLES: [&str; 8] = [
        "states",
        "transitions",
        "depth",
        "seconds",
        "bytes",
        "growth",
        "reduced",
        "stopped",
    ];
    let mut fields: Vec<String> = match at {
        None => sweep
            .axes
            .iter()
            .map(|axis| &*axis.name)
            .chain(TITLES)
            .chain(sweep.checks.iter().map(|it| &**it))
            .map(String::from)
            .collect(),
        Some(at) => sweep.rows[at].settings.clone(),
    };
    match at.map(|at| (at, &sweep.rows[at].figures)) {
        Some((at, Some(figures))) => {
            fields.extend(
                [figures.states, figures.transitions, figures.depth].map(|it| it.to_string()),
            );
            fields.extend([
                format!("{:.4}", figures.elapsed.as_secs_f64()),
                figures.memory.to_string(),
                sweep
                    .growth(at)
                    .map_or(String::new(), |factor| format!("{factor:.4}")),
                figures.reduced.to_string(),
                figures.stopped.map(stop_name).unwrap_or_default(),
            ]);
            fields.extend(sweep.checks.iter().map(|check| {
                Sweep::verdict(figures, check)
                    .map_or("", Verdict::name)
                    .to_owned()
            }));
        }
        Some((_, None)) => {
            fields.extend(
                TITLES.map(|title| if title == "stopped" { "error" } else { "" }.to_owned()),
            );
            fields.extend(sweep.checks.iter().map(|_| String::new()));
        }
        None => {}
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    let _ = writer.write_record(fields.iter().map(|field| inert(field)));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Text that a spreadsheet will not run as a formula.
fn inert(field: &str) -> String {
    let is_formula = field.starts_with(['=', '+', '-', '@']) && field.parse::<i64>().is_err();
    format!("{}{}", if is_formula { "'" } else { "" }, visible(field))
}

/// As the JSON report spells it.
fn stop_name(stop: cfsm_verify::Stop) -> String {
    serde_json::json!(stop)
        .as_str()
        .unwrap_or_default()
        .to_owned()
}
