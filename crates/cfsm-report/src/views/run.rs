//! A run of any subject as a sequence chart.

use cfsm_system::Defect;
use cfsm_verify::RunOf;

use crate::draw::Sequence;
use crate::present::Present;
use crate::words::counted;

/// The chart of a run without its first `skipped` steps, and of the defect that it ends in.
pub fn sequence<S: Present>(
    subject: &S,
    run: &RunOf<S>,
    defect: Option<&Defect>,
    skipped: usize,
) -> Sequence {
    let chart = subject.sequence(run, defect, skipped);
    let (headline, notes) = match defect.map(|defect| subject.explain(run, defect)) {
        Some(explanation) => (explanation.headline, explanation.details),
        None => (
            format!("a run of {}", counted(run.steps.len(), "step")),
            Vec::new(),
        ),
    };
    Sequence {
        title: format!("{}: {headline}", subject.title()),
        notes,
        loop_start: run
            .loop_start
            .and_then(|stem| chart.rows.position(|row| row.step + skipped > stem)),
        ..chart
    }
}
