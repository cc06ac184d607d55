//! `cfsm-check check`: loads each model, checks it, saves its counterexamples and reports.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use cfsm_model::{Diagnostic, Format as InputFormat, Model, Overrides, Rejected, Source};
use cfsm_report::{CiReport, Findings, HtmlReport, ProcessFindings, ProjectFindings, Summary};
use cfsm_verify::ccs::{Checked, Formulas, Process, Project, verify_project};
use cfsm_verify::{Options, Reduction, Verdict};
use clap::ValueEnum;

use crate::input::{self, Input};
use crate::model_args::{FreeArgs, ModelArgs};
use crate::policy::PolicyArgs;
use crate::search_args::{BoundArg, SearchArgs};
use crate::status::Status;
use crate::trace_folder::TraceFolder;
use crate::{console, interrupt, output_file, progress};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The models to check: .yaml, .json, .fsm, .fsa, .kmc, .scm, .caal, or FILE.ccs:Name
    #[arg(value_name = "MODEL", required = true)]
    models: Vec<PathBuf>,
    /// The form of the report on standard output
    #[arg(long, default_value = "text")]
    format: Format,
    /// Where counterexamples are saved, as MODEL-STEM.CHECK.json
    #[arg(long, value_name = "DIR", default_value = "cfsm-traces")]
    traces: PathBuf,
    /// Also write a self-contained page, with diagrams and counterexamples to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    bound: BoundArg,
    #[command(flatten)]
    search: SearchArgs,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    free: FreeArgs,
    #[command(flatten)]
    policy: PolicyArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// For people
    Text,
    /// One line for each model
    Json,
    /// JUnit XML, with a test case for each check
    Junit,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// One call of the command.
struct Batch<'a> {
    args: &'a Args,
    traces: TraceFolder,
    page: Option<HtmlReport>,
    /// Filled only for the formats that are one document.
    ci: CiReport,
    /// For each model so far, its worst verdict, or `None` if it could not be checked.
    verdicts: Vec<Option<Verdict>>,
    status: Status,
}

pub(crate) fn run(args: &Args) -> Result<Status, Status> {
    if let Some(path) = &args.html {
        output_file::PAGE.ensure_spares_inputs(path, &args.models)?;
    }
    let mut batch = Batch {
        args,
        traces: TraceFolder::new(&args.traces),
        page: args.html.as_ref().map(|_| HtmlReport::default()),
        ci: CiReport::default(),
        verdicts: Vec::new(),
        status: Status::Passed,
    };
    let printed = console::finish(batch.check_all());
    if let Some((path, page)) = args.html.as_ref().zip(batch.page.as_mut()) {
        for unreached in &args.models[batch.verdicts.len()..] {
            page.add_unchecked(&Source::new(&unreached.to_string_lossy(), ""), &[]);
        }
        output_file::save(path, &page.html())?;
    }
    printed.map(|_| batch.status())
}

fn warn_unsaved(failure: &Option<String>) {
    if let Some(failure) = failure {
        console::warning(&format!("{failure}; `--traces DIR` names another folder"));
    }
}

impl Batch<'_> {
    fn check_all(&mut self) -> io::Result<()> {
        let has_tally = self.args.models.len() > 1 && self.args.format == Format::Text;
        for path in &self.args.models {
            self.check(path)?;
            if has_tally {
                console::out("\n")?;
            }
        }
        match self.args.format {
            Format::Text if has_tally => console::out(&cfsm_report::tally_text(&self.verdicts)),
            Format::Text | Format::Json => Ok(()),
            Format::Junit => console::out(&self.ci.junit()),
            Format::Sarif => console::out(&self.ci.sarif()),
            Format::Github => console::out(&self.ci.github()),
        }
    }

    /// GitHub reads commands in standard error too, where a quoted line of a model could pose as one.
    fn may_quote_model(&self) -> bool {
        self.args.format != Format::Github
    }

    fn diagnose(&self, source: &Source, diagnostics: &[Diagnostic]) {
        if self.may_quote_model() {
            console::diagnose(source, diagnostics);
        }
    }

    fn check(&mut self, path: &Path) -> io::Result<()> {
        let Args { search, model, .. } = self.args;
        let options = &search.options(self.args.bound.bound, Reduction::Auto);
        let overrides = model.over(self.args.free.overrides(search.logic()));
        let (_, process) = input::split(path, model.input.input_format);
        let source = match model.input.read(path) {
            Ok(source) => source,
            Err(rejected) => return self.reject(&rejected),
        };
        if source.format() == InputFormat::Caal
            && process.is_none()
            && let Ok(project) = Project::read(&source)
            && !project.properties.is_empty()
        {
            return self.check_project(&project, &overrides, options);
        }
        match input::within(&options.limits, interrupt::progress(), |budget| {
            Input::load(source, process, &overrides, budget)
        }) {
            Ok(Input::Machines(model)) => self.check_model(&model, options),
            Ok(Input::Process(process)) => self.check_process(&process, options),
            Err(rejected) => self.reject(&rejected),
        }
    }

    fn check_model(&mut self, model: &Model, options: &Options) -> io::Result<()> {
        self.diagnose(&model.source, &model.warnings);
        let report = &match progress::watch(model.source.name(), |progress| {
            cfsm_verify::verify(model, options, progress)
        }) {
            Ok(report) => report,
            Err(error) => return self.refuse(&model.source, cfsm_report::refusal(&error)),
        };
        let elapsed = elapsed(options);
        let (trace_files, failure) = &self.traces.save(model, report);
        let findings = Findings {
            model,
            report,
            trace_files,
        };
        if let Some(page) = &mut self.page {
            page.add(&findings);
        }
        let denials = self.conclude(report.verdict(), findings.warnings(), || findings.summary());
        match self.args.format {
            Format::Text => console::out(&cfsm_report::report_text(
                &findings,
                console::out_width(),
                elapsed,
            ))?,
            Format::Json => console::out(&cfsm_report::report_json(&findings))?,
            Format::Junit | Format::Sarif | Format::Github => {}
        }
        if self.may_quote_model() {
            console::err(&cfsm_report::report_warnings(
                &findings,
                console::err_width(),
            ));
        }
        self.diagnose(&model.source, &denials);
        warn_unsaved(failure);
        Ok(())
    }

    fn check_process(&mut self, process: &Process, options: &Options) -> io::Result<()> {
        let formulas = &match Formulas::read(process, &self.args.search.logic()) {
            Ok(formulas) => formulas,
            Err(error) => return self.refuse(&process.source, error),
        };
        let verify = |progress| cfsm_verify::ccs::verify(process, formulas, options, progress);
        let report = &match progress::watch(&process.title(), verify) {
            Ok(report) => report,
            Err(error) => return self.refuse(&process.source, cfsm_report::refusal(&error)),
        };
        let elapsed = elapsed(options);
        let (trace_files, failure) = &self.traces.save_process(process, report);
        let findings = ProcessFindings {
            process,
            formulas,
            report,
            trace_files,
        };
        if let Some(page) = &mut self.page {
            page.add_summary(&findings.summary(), &findings.figures());
        }
        let denials = self.conclude(report.verdict(), findings.warnings(), || findings.summary());
        match self.args.format {
            Format::Text => console::out(&findings.text(console::out_width(), elapsed))?,
            Format::Json => console::out(&findings.json())?,
            Format::Junit | Format::Sarif | Format::Github => {}
        }
        self.diagnose(&process.source, &[findings.warnings(), denials].concat());
        warn_unsaved(failure);
        Ok(())
    }

    fn check_project(
        &mut self,
        project: &Project,
        overrides: &Overrides,
        options: &Options,
    ) -> io::Result<()> {
        let source = &project.source;
        if !overrides.logic.hml.is_empty() || !overrides.logic.ltl.is_empty() {
            let error = Diagnostic::error(None, "a formula is about one process of the project");
            return self.refuse(
                source,
                error.help(format!("name it, as in `{}:NAME`", source.name())),
            );
        }
        let verify = |progress| verify_project(project, options, progress, cfsm_report::refusal);
        let results = &match input::ensure_unchanged(source, overrides)
            .and_then(|()| progress::watch(source.name(), verify))
        {
            Ok(results) => results,
            Err(rejected) => return self.reject(&rejected),
        };
        let save = |(_, result): &(String, Checked)| match result {
            Checked::Formula {
                process, report, ..
            } => {
                let (files, failure) = self.traces.save_process(process, report);
                warn_unsaved(&failure);
                files
            }
            Checked::Relation { .. } => BTreeMap::new(),
        };
        let trace_files = &Vec::from_iter(results.iter().map(save));
        let findings = ProjectFindings {
            source,
            results,
            trace_files,
        };
        let summary = findings.summary();
        if let Some(page) = &mut self.page {
            page.add_summary(&summary, &findings.figures());
        }
        let denials = self.conclude(summary.verdict(), findings.warnings(), || summary);
        match self.args.format {
            Format::Text => console::out(&findings.text(console::out_width()))?,
            Format::Json => console::out(&findings.json())?,
            Format::Junit | Format::Sarif | Format::Github => {}
        }
        self.diagnose(source, &[findings.warnings(), denials].concat());
        Ok(())
    }

    /// Notes how a system did. Returns the errors that `--require` and `--deny` make of that.
    fn conclude(
        &mut self,
        verdict: Verdict,
        warnings: Vec<Diagnostic>,
        summary: impl FnOnce() -> Summary,
    ) -> Vec<Diagnostic> {
        let (status, denials) = self.args.policy.judge(verdict, warnings.len());
        self.verdicts.push(Some(verdict));
        self.status = self.status.max(status);
        if !matches!(self.args.format, Format::Text | Format::Json) {
            self.ci.add(summary(), &[&warnings[..], &denials].concat());
        }
        denials
    }

    fn refuse(&mut self, source: &Source, error: Diagnostic) -> io::Result<()> {
        self.reject(&Rejected::new(source.clone(), vec![error]))
    }

    fn reject(&mut self, rejected: &Rejected) -> io::Result<()> {
        let Rejected {
            source,
            diagnostics,
            ..
        } = rejected;
        self.verdicts.push(None);
        self.status = self.status.max(rejected.into());
        self.diagnose(source, diagnostics);
        if let Some(page) = &mut self.page {
            page.add_unchecked(source, diagnostics);
        }
        match self.args.format {
            Format::Text => {}
            Format::Json => console::out(&cfsm_report::errors_json(rejected))?,
            Format::Junit | Format::Sarif | Format::Github => {
                self.ci.add_unchecked(source, diagnostics)
            }
        }
        Ok(())
    }

    /// A model that a closed pipe left unchecked has not passed.
    fn status(&self) -> Status {
        match self.verdicts.len() == self.args.models.len() {
            true => self.status,
            false => self.status.max(Status::Unknown),
        }
    }
}

/// The time that a check has taken. A file or a pipe gets the same bytes on every run.
fn elapsed(options: &Options) -> Option<Duration> {
    let started = options
        .limits
        .started
        .filter(|_| io::stdout().is_terminal());
    started.map(|started| started.elapsed())
}
