//! A run to step through. The interpreter records every state here, so the script only shows them.

use askama::Template;
use cfsm_system::Defect;
use cfsm_verify::{RunOf, Walk};
use serde_json::{Value, json};

use crate::present::Present;
use crate::views::sequence;
use crate::words::counted;

/// Of a longer run, only the end is played.
const MOST_STEPS: usize = 1000;
/// With more machines than this, those of one array share a diagram.
const MOST_DIAGRAMS: usize = 3;

#[derive(Template)]
#[template(path = "player.html")]
pub(crate) struct RunStepper {
    chart: String,
    /// How many steps are left out, if any are.
    skipped: Option<String>,
    /// Groups of things whose values the script fills in, each group under a title.
    tables: Vec<(&'static str, Vec<String>)>,
    recording: Value,
}

impl RunStepper {
    /// `None` if the run is none of the subject's.
    pub(crate) fn new<S: Present>(
        subject: &S,
        bound: u32,
        run: &RunOf<S>,
        defect: Option<&Defect>,
    ) -> Option<Self> {
        let skipped = run.steps.len().saturating_sub(MOST_STEPS);
        let mut walk = Walk::with_values(subject, bound, 0, subject.timing(run).0.to_vec());
        for step in &run.steps[..skipped] {
            walk.retake(step)?;
        }
        let (tables, mut shown) = (subject.tables(run, defect), Vec::new());
        // A frame has only the cells that differ from those before.
        let mut frame = |walk: &Walk<S>, caption: String| {
            let cells = (tables.cells)(&walk.state());
            let changes = cells
                .iter()
                .enumerate()
                .filter(|&(at, cell)| shown.get(at) != Some(cell));
            let frame = json!({"cells": Vec::from_iter(changes), "caption": caption});
            shown = cells;
            frame
        };
        let mut frames = vec![frame(
            &walk,
            match skipped {
                0 => "The initial state.".into(),
                _ => format!("The state after {}.", counted(skipped, "step")),
            },
        )];
        for step in &run.steps[skipped..] {
            walk.retake(step)?;
            let mut frame = frame(&walk, subject.show_step(step).plain_sentence());
            if let Some((mover, edge)) = (tables.edge)(step) {
                (frame["mover"], frame["edge"]) = (mover.into(), edge.into());
            }
            frames.push(frame);
        }
        let chart = sequence(subject, run, defect, skipped);
        let machines = tables
            .diagrams
            .iter()
            .zip(&tables.names[0].1)
            .map(|(part, name)| json!({"name": name, "part": part}));
        Some(Self {
            chart: chart.picture().inline(&chart.title),
            skipped: (skipped > 0).then(|| counted(skipped, "step")),
            recording: json!({
                "skipped": skipped,
                "loop": run.loop_start.filter(|_| skipped == 0),
                "machines": Vec::from_iter(machines),
                "shares": tables.diagrams.len() > MOST_DIAGRAMS,
                "frames": frames,
            }),
            tables: tables.names,
        })
    }
}
