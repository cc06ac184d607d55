//! `cfsm-check check`: loads each model, checks it, saves its counterexamples and reports.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use cfsm_ccs::Project;
use cfsm_model::{Diagnostic, Format as InputFormat, Overrides, Rejected, Source};
use cfsm_report::{CiReport, Document, HtmlReport, Present};
use cfsm_verify::project::verify_project;
use cfsm_verify::{Options, Reduction, Verdict};
use clap::ValueEnum;

use crate::input::{self, Input, with_subject};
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
struct Invocation<'a> {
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
    let mut batch = Invocation {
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

impl Invocation<'_> {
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
        let source = match model
            .input
            .read(path, &options.limits, interrupt::progress())
        {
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
            Ok(input) => with_subject!(&input, |subject| self.check_subject(subject, options)),
            Err(rejected) => self.reject(&rejected),
        }
    }

    fn check_subject(&mut self, subject: &impl Present, options: &Options) -> io::Result<()> {
        let source = subject.source();
        self.diagnose(source, subject.warnings());
        match progress::watch(&subject.title(), |progress| {
            cfsm_verify::verify(subject, options, progress)
        }) {
            Ok(report) => {
                let elapsed = options.limits.started.map(|started| started.elapsed());
                let trace_files = self.traces.save(subject, &report, None);
                self.publish(
                    source,
                    &Document::new(subject, &report, &trace_files),
                    elapsed,
                )
            }
            Err(error) => self.reject(&Rejected::new(
                source.clone(),
                vec![cfsm_report::refusal(&error)],
            )),
        }
    }

    fn check_project(
        &mut self,
        project: &Project,
        overrides: &Overrides,
        options: &Options,
    ) -> io::Result<()> {
        let source = &project.source;
        match progress::watch(source.name(), |progress| {
            verify_project(project, overrides, options, progress, cfsm_report::refusal)
        }) {
            Ok(results) => {
                let document = Document::of_project(source, &results, |check, process, report| {
                    self.traces.save(process, report, Some(check))
                });
                self.diagnose(source, &document.warnings());
                self.publish(source, &document, None)
            }
            Err(rejected) => self.reject(&rejected),
        }
    }

    /// Gives a document to every output that was asked for.
    fn publish(
        &mut self,
        source: &Source,
        document: &Document,
        elapsed: Option<std::time::Duration>,
    ) -> io::Result<()> {
        let (status, denials) = self
            .args
            .policy
            .judge(document.verdict, document.warnings().len());
        self.verdicts.push(Some(document.verdict));
        self.status = self.status.max(status);
        self.page.iter_mut().for_each(|page| page.add(document));
        match self.args.format {
            // A file or a pipe gets the same bytes on every run.
            Format::Text => console::out(&document.text(
                console::out_width(),
                elapsed.filter(|_| io::stdout().is_terminal()),
            ))?,
            Format::Json => console::out(&document.json())?,
            Format::Junit | Format::Sarif | Format::Github => self.ci.add(document, &denials),
        }
        if self.may_quote_model() {
            console::err(&document.warnings_text(console::err_width()));
        }
        self.diagnose(source, &denials);
        if let Some(failure) = self.traces.failure.take() {
            console::warning(&format!("{failure}; `--traces DIR` names another folder"));
        }
        Ok(())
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
