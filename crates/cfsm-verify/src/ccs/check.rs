//! Searches a process once, and answers each check from its graph.

use cfsm_ccs::{Action, Process, Space};
use cfsm_graph::{Budget, Limit, Node, Path, Phase, Progress, Stop};
use cfsm_logic::hml::Explanation;
use cfsm_logic::{Livelock, livelocks};
use cfsm_model::Logic;

use super::formulas::{Hml, Ltl};
use super::{Formulas, Run};
use crate::trace::NamedDefect;
use crate::{Doubt, Extent, Options, Verdict, VerifyError};

/// The result of checking one process.
#[derive(Clone, Debug)]
pub struct Report {
    /// How much was searched, and why the check ended early if it did.
    pub extent: Extent,
    /// The limit that ended it.
    pub limit: Option<Limit>,
    /// One for each check that ran.
    pub outcomes: Vec<Outcome>,
}

impl Report {
    /// The worst of the verdicts.
    pub fn verdict(&self) -> Verdict {
        let verdicts = self.outcomes.iter().map(|outcome| outcome.verdict);
        verdicts.max().unwrap_or(Verdict::Proved)
    }
}

/// What one check found.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The name of the check.
    pub check: String,
    /// The answer.
    pub verdict: Verdict,
    /// The run that explains it, if one does.
    pub run: Option<Run>,
    /// Whether a formula holds while its actions, or a premise, never occur.
    pub holds_emptily: bool,
}

#[derive(Clone, Copy)]
enum Question<'f> {
    Deadlock,
    Livelock,
    Hml(&'f str, &'f Hml),
    Ltl(&'f str, &'f Ltl),
}

impl<'f> Question<'f> {
    fn name(self) -> &'f str {
        match self {
            Self::Deadlock => "deadlock",
            Self::Livelock => "livelock",
            Self::Hml(name, _) | Self::Ltl(name, _) => name,
        }
    }
}

/// A path that explains a verdict, and what is wrong at its end.
type Lead = (Path, NamedDefect);

/// Checks a process. Of the options, the checks, `fail_fast` and the limits matter.
pub fn verify(
    process: &Process,
    formulas: &Formulas,
    options: &Options,
    progress: &Progress,
) -> Result<Report, VerifyError> {
    let mut questions = vec![Question::Deadlock, Question::Livelock];
    questions.extend(
        formulas
            .hml
            .iter()
            .map(|(name, it)| Question::Hml(name, it)),
    );
    questions.extend(
        formulas
            .ltl
            .iter()
            .map(|(name, it)| Question::Ltl(name, it)),
    );
    options
        .checks
        .vet(&Vec::from_iter(questions.iter().map(|it| it.name())))?;
    questions.retain(|it| {
        (options.checks).wants(
            it.name(),
            !matches!(it, Question::Livelock),
            &formulas.logic,
        )
    });
    let first = questions.first().ok_or(VerifyError::NothingToCheck)?;

    let budget = Budget::new(&options.limits, progress);
    let stops_at_deadlock = options.fail_fast && matches!(first, Question::Deadlock);
    let mut space = Space::new(process, stops_at_deadlock, &budget);
    let mut report = Report {
        extent: space.as_ref().map(Extent::of).unwrap_or_default(),
        limit: None,
        outcomes: Vec::new(),
    };
    for question in questions {
        let mut outcome = Outcome {
            check: question.name().to_owned(),
            verdict: Verdict::Unknown(Doubt::Stopped),
            run: None,
            holds_emptily: false,
        };
        let found = match &space {
            _ if options.fail_fast && report.verdict() == Verdict::Violated => Err(Stop::FailFast),
            Ok(space) => answer(process, question, space, &budget, &mut outcome),
            Err(stop) => Err(*stop),
        };
        match (found, &mut space) {
            (Ok(Some(lead)), Ok(space)) => {
                let run = replay(space, question, lead, &formulas.logic);
                outcome.run = Some(run.ok_or(VerifyError::Unconfirmed)?);
            }
            (Err(stop), _) => _ = report.extent.stopped.get_or_insert(stop),
            _ => {}
        }
        report.outcomes.push(outcome);
    }
    report.limit = report
        .extent
        .stopped
        .and_then(|stop| options.limits.behind(stop));
    Ok(report)
}

/// Gives an outcome its verdict, unless a limit hides that.
fn answer(
    process: &Process,
    question: Question,
    space: &Space,
    budget: &Budget,
    outcome: &mut Outcome,
) -> Result<Option<Lead>, Stop> {
    let (progress, property) = (budget.progress(), question.name().to_owned());
    let path = |edges, loop_start| Path { edges, loop_start };
    let counterexample = match question {
        Question::Deadlock => space.deadlock.map(|node| {
            let defect = NamedDefect::stuck_process(process, &space.state(node));
            (path(space.way_to(node), None), defect)
        }),
        Question::Livelock => {
            progress.begin(Phase::Livelock);
            let is_silent = |label| label == Action::TAU.label();
            // The last is one that no run escapes, if there is such a one.
            let worst = livelocks(space.sound_graph()?, is_silent, budget)?.pop();
            worst.map(|Livelock { lasso, can_escape }| {
                let stem = Some(lasso.stem.len());
                let edges = [lasso.stem, lasso.cycle].concat();
                (path(edges, stem), NamedDefect::Livelock { can_escape })
            })
        }
        Question::Ltl(_, ltl) => {
            progress.begin(Phase::Formula);
            let found = ltl.counterexample(space.sound_graph()?, budget)?;
            outcome.holds_emptily =
                found.is_none() && space.stopped.is_none() && ltl.is_idle(&space.graph, budget)?;
            found.map(|path| (path, NamedDefect::Ltl { property }))
        }
        Question::Hml(_, hml) => {
            progress.begin(Phase::Formula);
            let answer = hml.ask(
                space.sound_graph()?,
                (hml.formula.goal, Node::new(0)),
                budget,
            )?;
            let holds = answer.truth().ok_or(Stop::States)?;
            outcome.verdict = if holds {
                Verdict::Proved
            } else {
                Verdict::Violated
            };
            outcome.holds_emptily = holds && space.stopped.is_none() && hml.is_idle(&space.graph);
            return Ok(answer.explanation.map(|Explanation { path, rest }| {
                let false_at_end = rest.map(|it| hml.formula.show(it).to_string());
                let defect = NamedDefect::Hml {
                    property,
                    false_at_end,
                };
                (path, if holds { NamedDefect::None } else { defect })
            }));
        }
    };
    outcome.verdict = match counterexample {
        Some(_) => Verdict::Violated,
        None => space.stopped.map_or(Ok(Verdict::Proved), Err)?,
    };
    Ok(counterexample)
}

/// Takes a path again by the rules of the calculus, and not by the search's bit fields.
fn replay(
    space: &mut Space,
    question: Question,
    (path, defect): Lead,
    logic: &Logic,
) -> Option<Run> {
    let (mut node, mut moves) = (Node::new(0), Vec::new());
    for edge in path.edges {
        moves.push(space.move_along(node, edge)?);
        node = edge.target;
    }
    if let Question::Ltl(_, ltl) = question {
        let is_over = space.graph.edges(node).is_empty() && !space.graph.is_open(node);
        ltl.is_broken_by(&moves, path.loop_start, is_over)
            .then_some(())?;
    }
    Some(Run {
        moves,
        loop_start: path.loop_start,
        end: space.state(node),
        defect,
        logic: logic.clone(),
    })
}
