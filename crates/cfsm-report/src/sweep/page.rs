//! A sweep as a page, with its states on a log scale.

use askama::Template;
use unicode_width::UnicodeWidthStr;

use super::Sweep;
use super::table::FIGURES;
use crate::draw::Canvas;
use crate::html::framed;
use crate::words::{grouped, name, visible};

const PLOT_WIDTH: f64 = 480.0;
const PITCH: f64 = 22.0;
const TOP: f64 = 28.0;
const CHARACTER: f64 = 7.5;

#[derive(Template)]
#[template(path = "sweep.html")]
struct SweepPage {
    title: String,
    headings: Vec<String>,
    rows: Vec<Curve>,
    chart: String,
    notes: Vec<String>,
}

struct Curve {
    cells: Vec<String>,
    verdicts: Vec<&'static str>,
    mark: String,
}

/// The whole page.
pub fn sweep_html(sweep: &Sweep) -> String {
    let line = |at: usize| {
        let row = &sweep.rows[at];
        let figures = row
            .figures
            .iter()
            .flat_map(|figures| sweep.cells(at, figures));
        let verdicts = row.figures.iter().flat_map(|figures| {
            sweep
                .checks
                .iter()
                .filter_map(|check| Sweep::verdict(figures, check))
        });
        Curve {
            cells: row.settings.iter().map(name).chain(figures).collect(),
            verdicts: verdicts.map(|it| it.name()).collect(),
            mark: Sweep::mark(row),
        }
    };
    let axes = sweep.axes.iter().map(|axis| name(&axis.name));
    let body = SweepPage {
        title: visible(&sweep.title),
        headings: axes
            .chain(FIGURES.map(|(title, _)| title.to_owned()))
            .chain(sweep.checks.iter().map(name))
            .collect(),
        rows: (0..sweep.rows.len()).map(line).collect(),
        chart: chart(sweep).inline("States, on a log scale"),
        notes: sweep.conclusions(),
    };
    framed(&body.title, &body.to_string(), "")
}

fn chart(sweep: &Sweep) -> Canvas {
    let bars = sweep.bars();
    let decades = bars
        .iter()
        .map(|(_, figures)| figures.states)
        .fold(1, u64::max)
        .ilog10()
        + 1;
    let left = 24.0
        + CHARACTER
            * bars
                .iter()
                .map(|(label, _)| label.width())
                .max()
                .unwrap_or(0) as f64;
    let reach = |states: f64| PLOT_WIDTH * states.log10() / f64::from(decades);
    let floor = TOP + PITCH * bars.len() as f64;
    let mut canvas = Canvas::new(left + PLOT_WIDTH + 120.0, floor + 12.0);
    for decade in 0..=decades {
        let x = left + reach(10_f64.powi(decade as i32));
        let label = format!(
            "{}{}",
            10_u32.pow(decade % 3),
            ["", "k", "M", "G", "T", "P", "E"][decade as usize / 3]
        );
        canvas.path("frame", format_args!("M{x:.1} {TOP}V{floor}"));
        canvas.text("faint middle", [x, TOP - 12.0], &label);
    }
    for (at, (label, figures)) in bars.iter().enumerate() {
        let (y, length) = (
            TOP + PITCH * (at as f64 + 0.5),
            reach(figures.states as f64).max(1.0),
        );
        let (least, opacity) = if figures.stopped.is_some() {
            ("≥ ", 0.4)
        } else {
            ("", 1.0)
        };
        canvas.text("end", [left - 8.0, y], label);
        canvas.group(
            format_args!(r#"class="bar" opacity="{opacity}""#),
            |canvas| {
                canvas.rect("", [left, y - 7.0, length, 14.0], 0.0);
            },
        );
        canvas.text(
            "",
            [left + length + 6.0, y],
            &format!("{least}{}", grouped(figures.states)),
        );
    }
    canvas
}
