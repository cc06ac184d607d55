//! The runs of a sweep, and what they say about growth.

mod page;
mod table;

use std::time::Duration;

use bytesize::ByteSize;
use cfsm_model::Model;
use cfsm_verify::{Report, Stop, Verdict};

use crate::words::{duration, grouped, name};

pub use page::sweep_html;
pub use table::{sweep_csv, sweep_ending, sweep_heading, sweep_line};

/// One thing that a sweep varies.
#[derive(Clone, Debug)]
pub struct Axis {
    /// `faults`, a parameter or `bound`.
    pub name: String,
    /// What it is set to, in turn.
    pub values: Vec<String>,
}

/// The runs so far. The last axis is the bound, and later axes change faster.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// The model's name.
    pub title: String,
    /// What is varied.
    pub axes: Vec<Axis>,
    /// The names of the checks, once a run has had any.
    pub checks: Vec<String>,
    /// In the order in which they ran.
    pub rows: Vec<SweepRow>,
}

/// One run.
#[derive(Clone, Debug)]
pub struct SweepRow {
    /// A value for each axis.
    pub settings: Vec<String>,
    /// `None` when the model could not be checked with these.
    pub figures: Option<Figures>,
}

/// What a run found and cost.
#[derive(Clone, Debug)]
pub struct Figures {
    verdicts: Vec<(String, Verdict)>,
    states: u64,
    transitions: u64,
    depth: u64,
    stopped: Option<Stop>,
    reduced: bool,
    /// The least bound that cuts no step, if this run shows it.
    sufficient_bound: Option<u32>,
    elapsed: Duration,
    memory: u64,
}

impl Figures {
    /// `memory` is the most bytes that the check's tables held.
    pub fn new(model: &Model, report: &Report, elapsed: Duration, memory: u64) -> Self {
        let unlimited = model
            .channels
            .iter()
            .zip(&report.search.channels)
            .filter(|(it, _)| it.capacity.is_none());
        let is_whole = report.search.stopped.is_none()
            && !report.search.is_reduced()
            && !report.search.bound_hit();
        Self {
            verdicts: report
                .outcomes
                .iter()
                .map(|it| (it.check.name(model).to_owned(), it.verdict))
                .collect(),
            states: report.search.states,
            transitions: report.search.transitions,
            depth: report.search.depth,
            stopped: report.search.stopped,
            reduced: report.search.is_reduced(),
            sufficient_bound: is_whole
                .then(|| unlimited.map(|(_, usage)| usage.peak).fold(1, u32::max)),
            elapsed,
            memory,
        }
    }
}

impl SweepRow {
    fn finished(&self) -> Option<&Figures> {
        self.figures
            .as_ref()
            .filter(|figures| figures.stopped.is_none())
    }
}

impl Sweep {
    /// Adds a run.
    pub fn push(&mut self, row: SweepRow) {
        if let Some(figures) = row.figures.as_ref().filter(|_| self.checks.is_empty()) {
            self.checks = figures
                .verdicts
                .iter()
                .map(|(name, _)| name.clone())
                .collect();
        }
        self.rows.push(row);
    }

    /// The axis along which growth is measured: the last that has several values, all numbers.
    fn growth_axis(&self) -> Option<usize> {
        let last = self.axes.iter().rposition(|axis| axis.values.len() > 1)?;
        self.axes[last]
            .values
            .iter()
            .all(|value| value.parse::<i64>().is_ok())
            .then_some(last)
    }

    fn is_same_series(&self, first: &SweepRow, second: &SweepRow) -> bool {
        self.growth_axis()
            .is_some_and(|axis| first.settings[..axis] == second.settings[..axis])
    }

    /// Runs that differ only along the axis of growth.
    fn series(&self) -> impl Iterator<Item = &[SweepRow]> {
        self.rows
            .chunk_by(|first, second| self.is_same_series(first, second))
    }

    /// How many times the states of the row before it a row has.
    fn growth(&self, at: usize) -> Option<f64> {
        let (before, row) = (&self.rows[at.checked_sub(1)?], &self.rows[at]);
        let factor = row.finished()?.states as f64 / before.finished()?.states as f64;
        self.is_same_series(before, row).then_some(factor)
    }

    /// The settings of a row that vary, among the first `axes`.
    fn label(&self, row: &SweepRow, axes: usize) -> String {
        let settings = self.axes.iter().zip(&row.settings).take(axes);
        let varied = settings.filter(|(axis, _)| axis.values.len() > 1);
        varied
            .map(|(axis, value)| name(format!("{}={value}", axis.name)))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The runs that have figures, each with its label.
    fn bars(&self) -> Vec<(String, &Figures)> {
        let rows = self.rows.iter();
        rows.filter_map(|row| Some((self.label(row, usize::MAX), row.figures.as_ref()?)))
            .collect()
    }

    /// For each series, where it stops growing or what its next size may cost.
    fn conclusions(&self) -> Vec<String> {
        let Some(axis) = self.growth_axis() else {
            return Vec::new();
        };
        let conclude = |series: &[SweepRow]| {
            let finished: Vec<_> = series
                .iter()
                .map_while(|row| Some((row.settings[axis].parse().ok()?, row.finished()?)))
                .collect();
            let sufficient = finished
                .iter()
                .find_map(|(_, figures)| Some((figures.sufficient_bound?, figures.states)));
            let conclusion = match sufficient.filter(|_| axis + 1 == self.axes.len()) {
                Some((bound, states)) => format!(
                    "the space stops growing at bound {bound}, the least that cuts no step, with {} states",
                    grouped(states)
                ),
                None => estimate(&self.axes[axis].name, &finished)?,
            };
            Some(match self.label(&series[0], axis) {
                label if label.is_empty() => conclusion,
                label => format!("with {label}, {conclusion}"),
            })
        };
        self.series().filter_map(conclude).collect()
    }
}

/// Carries the last growth factor on, and its own trend with it.
fn estimate(axis: &str, runs: &[(i64, &Figures)]) -> Option<String> {
    let [.., (previous, before), (value, last)] = *runs else {
        return None;
    };
    let mut factor = last.states as f64 / before.states as f64;
    if let [.., (_, earlier), _, _] = *runs {
        factor *= (factor * earlier.states as f64 / before.states as f64)
            .sqrt()
            .clamp(0.5, 2.0);
    }
    let states = last.states as f64 * factor;
    let unit = 10_f64.powf((states.log10().floor() - 1.0).max(0.0));
    let next = value.checked_add(value.checked_sub(previous)?)?;
    (last.states > before.states).then_some(())?;
    Some(format!(
        "{}={next} may take {} states, {} and {} (an estimate)",
        name(axis),
        grouped(((states / unit).round() * unit) as u64),
        duration(Duration::try_from_secs_f64(last.elapsed.as_secs_f64() * factor).ok()?),
        ByteSize((last.memory as f64 * factor) as u64),
    ))
}
