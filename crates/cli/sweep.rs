//! `cfsm-check sweep`: one check over ranges of bounds, parameters and faults.

use std::io;
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Instant;

use cfsm_graph::Budget;
use cfsm_model::{Diagnostic, Faults, Overrides, Rejected, Source};
use cfsm_report::{Axis, Document, Figures, Sweep, SweepRow, TraceFiles};
use cfsm_verify::{Options, Progress, Reduction};
use clap::ValueEnum;

use crate::model_args::{FreeArgs, InputArg, assignment};
use crate::policy::PolicyArgs;
use crate::search_args::{SearchArgs, positive};
use crate::status::Status;
use crate::{console, input, interrupt, output_file, progress};

const MOST_RUNS: usize = 100_000;

pub(crate) const AFTER_HELP: &str = "\
Examples:
  cfsm-check sweep protocol.yaml --bound 1..6
  cfsm-check sweep protocol.yaml --set N=2..5 --set W=1,2,4 --where 'W < N' --format csv
  cfsm-check sweep protocol.yaml --faults none --faults lose --check deadlock,livelock";

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The model to check
    #[arg(value_name = "MODEL")]
    path: PathBuf,
    /// The bounds to try, such as 1..6 or 2,4,8
    #[arg(long, value_name = "VALUES", default_value = "4", value_parser = bounds)]
    bound: Values,
    /// The values to try for a parameter, such as N=2..5; may be repeated
    #[arg(long, value_name = "NAME=VALUES", value_parser = parameter)]
    set: Vec<(String, Values)>,
    /// Faults to give every channel, such as lose,duplicate or none; repeat it for each set to try
    #[arg(long, value_name = "LIST")]
    faults: Vec<Faults>,
    /// Run only the combinations for which this holds; it reads the parameters and `bound`
    #[arg(long = "where", value_name = "EXPR")]
    condition: Option<String>,
    /// A table for people, each run's report as a line of JSON, or CSV
    #[arg(long, default_value = "text")]
    format: Format,
    /// Also write a page with the table and a chart
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    input: InputArg,
    #[command(flatten)]
    free: FreeArgs,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
}

#[derive(Clone)]
struct Values(Vec<String>);

/// A list of values and ranges. Anything with brackets is one expression.
fn values(text: &str) -> Result<Values, String> {
    let mut values = Vec::new();
    for item in text
        .split(|c| c == ',' && !text.contains('('))
        .map(str::trim)
    {
        let Some((low, high)) = item.split_once("..") else {
            values.push(item.to_owned());
            continue;
        };
        let range = match (low.trim().parse::<i64>(), high.trim().parse::<i64>()) {
            (Ok(low), Ok(high)) if low <= high => low..=high,
            _ => return Err(format!("`{item}` is not a range such as 2..5")),
        };
        values.extend(range.take(MOST_RUNS + 1).map(|value| value.to_string()));
        if values.len() > MOST_RUNS {
            return Err(format!("that is more than {MOST_RUNS} runs"));
        }
    }
    Ok(Values(values))
}

fn bounds(text: &str) -> Result<Values, String> {
    let values = values(text)?;
    values
        .0
        .iter()
        .try_for_each(|value| positive::<NonZeroU32>(value).map(drop))?;
    Ok(values)
}

fn parameter(text: &str) -> Result<(String, Values), String> {
    let (name, list) = assignment(text)?;
    Ok((name, values(&list)?))
}

/// One call of the command.
struct Sweeper<'a> {
    args: &'a Args,
    source: Source,
    progress: &'a Progress,
    sweep: Sweep,
    /// The rows that have been written.
    written: usize,
    /// So that each is shown once, not for each run.
    shown: Vec<Diagnostic>,
    status: Status,
}

pub(crate) fn run(args: &Args) -> Result<Status, Status> {
    if let Some(page) = &args.html {
        output_file::PAGE.ensure_spares_inputs(page, std::slice::from_ref(&args.path))?;
    }
    let source = console::accepted(args.input.read(
        &args.path,
        &args.search.options(None, Reduction::Off).limits,
        crate::interrupt::progress(),
    ))?;
    let axis = |name: &str, values: Vec<String>| Axis {
        name: name.to_owned(),
        values,
    };
    let faults = (!args.faults.is_empty()).then(|| {
        axis(
            "faults",
            args.faults.iter().map(Faults::to_string).collect(),
        )
    });
    let parameters = args
        .set
        .iter()
        .map(|(name, values)| axis(name, values.0.clone()));
    let axes: Vec<_> = faults
        .into_iter()
        .chain(parameters)
        .chain([axis("bound", args.bound.0.clone())])
        .collect();
    let runs = axes
        .iter()
        .map(|axis| axis.values.len())
        .fold(1, usize::saturating_mul);
    let refuse = |message: &str| console::refuse(&source, Diagnostic::error(None, message));
    if runs > MOST_RUNS {
        return Err(refuse(&format!("that is more than {MOST_RUNS} runs")));
    }
    let mut sweeper = Sweeper {
        args,
        source: source.clone(),
        progress: interrupt::progress(),
        sweep: Sweep {
            title: source.name().to_owned(),
            axes,
            checks: Vec::new(),
            rows: Vec::new(),
        },
        written: 0,
        shown: Vec::new(),
        status: Status::Passed,
    };
    let written = sweeper.run_all(runs);
    let is_whole = written.is_ok() && !sweeper.progress.is_interrupted();
    if let Some(page) = &args.html {
        output_file::save(page, &cfsm_report::sweep_html(&sweeper.sweep))?;
    }
    console::finish(written)?;
    if is_whole && sweeper.sweep.rows.is_empty() && sweeper.status == Status::Passed {
        return Err(refuse("`--where` leaves no combination to run"));
    }
    Ok(sweeper.status.max(if is_whole {
        Status::Passed
    } else {
        Status::Unknown
    }))
}

impl Sweeper<'_> {
    fn run_all(&mut self, runs: usize) -> io::Result<()> {
        for mut number in (0..runs).take_while(|_| !self.progress.is_interrupted()) {
            let mut picks = Vec::new();
            for axis in self.sweep.axes.iter().rev() {
                picks.insert(0, number % axis.values.len());
                number /= axis.values.len();
            }
            if !self.run_one(&picks)? {
                break;
            }
            // The heading waits for the names of the checks.
            if !self.sweep.checks.is_empty() {
                self.write_rows()?;
            }
        }
        match self.args.format {
            Format::Text => console::out(&cfsm_report::sweep_ending(
                &self.sweep,
                console::out_width(),
            )),
            _ => Ok(()),
        }
    }

    /// Runs the combination with these values of the axes. Returns whether others are worth trying.
    fn run_one(&mut self, picks: &[usize]) -> io::Result<bool> {
        let (args, axes) = (self.args, &self.sweep.axes);
        let settings: Vec<_> = axes
            .iter()
            .zip(picks)
            .map(|(axis, &pick)| axis.values[pick].clone())
            .collect();
        let values = settings.iter().skip(args.faults.len().min(1)).cloned();
        let overrides = Overrides {
            parameters: args
                .set
                .iter()
                .map(|(name, _)| name.clone())
                .zip(values)
                .collect(),
            faults: args.faults.get(picks[0]).copied(),
            ..args.free.overrides(args.search.logic())
        };
        let bound = settings[settings.len() - 1]
            .parse()
            .unwrap_or(Options::DEFAULT_BOUND);
        let options = &args.search.options(Some(bound), Reduction::Off);
        if let Some(condition) = &args.condition {
            let admits = |budget: &Budget| {
                cfsm_model::admits(&self.source, &overrides, (bound.get(), condition), budget)
            };
            match input::within(&options.limits, self.progress, admits) {
                Ok(true) => {}
                Ok(false) => return Ok(true),
                Err(errors) => return self.reject(&errors).map(|()| false),
            }
        }
        let figures = match self.check(&overrides, options) {
            Ok((figures, json)) if args.format == Format::Json => {
                console::out(&json).map(|()| Some(figures))?
            }
            Ok((figures, _)) => Some(figures),
            Err(errors) => self.reject(&errors).map(|()| None)?,
        };
        self.sweep.push(SweepRow { settings, figures });
        Ok(true)
    }

    fn check(
        &mut self,
        overrides: &Overrides,
        options: &Options,
    ) -> Result<(Figures, String), Rejected> {
        let started = Instant::now();
        let load =
            |budget: &Budget| cfsm_model::load_within(self.source.clone(), overrides, budget);
        let model = input::within(&options.limits, self.progress, load)?;
        self.show_new(&model.warnings);
        let report = progress::watch(model.source.name(), |progress| {
            cfsm_verify::verify(&model, options, progress)
        });
        let report = report.map_err(|error| {
            Rejected::new(self.source.clone(), vec![cfsm_report::refusal(&error)])
        })?;
        let figures = Figures::new(
            &model,
            &report,
            started.elapsed(),
            self.progress.take_peak_memory(),
        );
        let document = Document::new(&model, &report, &TraceFiles::new());
        let (status, denials) = self
            .args
            .policy
            .judge(report.verdict(), document.warnings().len());
        self.status = self.status.max(status);
        self.show_new(
            &[
                document.notices(),
                if denials.is_empty() {
                    Vec::new()
                } else {
                    document.warnings()
                },
                denials,
            ]
            .concat(),
        );
        let json = (self.args.format == Format::Json).then(|| document.json());
        Ok((figures, json.unwrap_or_default()))
    }

    fn show_new(&mut self, diagnostics: &[Diagnostic]) {
        let new: Vec<_> = diagnostics
            .iter()
            .filter(|it| !self.shown.contains(it))
            .cloned()
            .collect();
        console::diagnose(&self.source, &new);
        self.shown.extend(new);
    }

    fn reject(&mut self, rejected: &Rejected) -> io::Result<()> {
        self.status = self.status.max(rejected.into());
        self.show_new(&rejected.diagnostics);
        match self.args.format {
            Format::Json => console::out(&cfsm_report::errors_json(rejected)),
            _ => Ok(()),
        }
    }

    fn write_rows(&mut self) -> io::Result<()> {
        let rows = std::mem::replace(&mut self.written, self.sweep.rows.len())..self.written;
        let mut lines = (rows.start == 0)
            .then_some(None)
            .into_iter()
            .chain(rows.map(Some));
        lines.try_for_each(|line| match (self.args.format, line) {
            (Format::Json, _) => Ok(()),
            (Format::Csv, _) => console::raw(&cfsm_report::sweep_csv(&self.sweep, line)),
            (Format::Text, None) => console::out(&cfsm_report::sweep_heading(&self.sweep)),
            (Format::Text, Some(at)) => console::out(&cfsm_report::sweep_line(&self.sweep, at)),
        })
    }
}
