//! What is wrong with a model's text, as values.

use std::cell::Cell;

use cfsm_graph::{Budget, Stop};

use crate::suggest::suggestion;
use crate::text::Text;
use crate::{Source, Span, limits};

/// Whether a diagnostic stops the model from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The model does not load.
    Error,
    /// The model loads, but may not say what its author meant.
    Warning,
}

/// One problem. Its strings quote the user's text raw: whoever shows them escapes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The cause, in one line.
    pub message: String,
    /// The text at fault. `None` when it is the file as a whole, or the command line.
    pub span: Option<Span>,
    /// Other places that explain it, each with its label.
    pub related: Vec<(Span, String)>,
    /// The way out.
    pub help: Option<String>,
}

impl Diagnostic {
    /// An error with no help yet.
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            span: span.into(),
            related: Vec::new(),
            help: None,
        }
    }

    /// A warning with no help yet.
    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(span, message)
        }
    }

    /// An error about a name that is none of the `known` ones of its kind.
    pub(crate) fn unknown<'a>(
        kind: &str,
        name: &Text,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self {
            help: suggestion(name, known),
            ..Self::error(name.span, format!("there is no {kind} `{name}`"))
        }
    }

    /// An error about a name that is declared twice.
    pub(crate) fn repeated(name: &Text, first: Span) -> Self {
        Self::error(name.span, format!("`{name}` is given twice"))
            .related(first, "first given here")
    }

    /// The same, with a way out.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// The same about text that is not in the file, and that `context` names.
    pub fn outside(self, context: &str) -> Self {
        Self {
            message: format!("{context}: {}", self.message),
            span: None,
            related: Vec::new(),
            ..self
        }
    }

    /// The same, with another place that explains it.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }
}

/// A value, or why the text gives none.
pub(crate) type Diagnosed<T> = Result<T, Diagnostic>;

/// The diagnostics of one text, each once, and the budget for reading it.
pub(crate) struct Problems<'b> {
    pub(crate) errors: Vec<Diagnostic>,
    pub(crate) warnings: Vec<Diagnostic>,
    budget: &'b Budget<'b>,
    stopped: Cell<Option<Stop>>,
}

impl<'b> Problems<'b> {
    pub(crate) fn new(budget: &'b Budget<'b>) -> Self {
        Self {
            errors: Vec::new(),
            warnings: Vec::new(),
            budget,
            stopped: Cell::new(None),
        }
    }

    /// An empty list with the same budget.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(self.budget)
    }

    /// Counts work. The error at a limit only ends the reading, and is never shown.
    pub(crate) fn spend(&self, work: usize) -> Diagnosed<()> {
        let stopped = self.stopped.get().or_else(|| self.budget.spend(work).err());
        self.stopped.set(stopped);
        stopped.map_or(Ok(()), |_| Err(Diagnostic::error(None, "")))
    }

    /// What was read, unless there was an error or a limit was reached.
    pub(crate) fn finish<T>(&mut self, source: &Source, value: Option<T>) -> Result<T, Rejected> {
        self.errors.sort_by_key(|error| error.span);
        self.warnings.sort_by_key(|warning| warning.span);
        match (self.stopped.get(), value) {
            (Some(stop), _) => Err(Rejected::stopped(source.clone(), stop)),
            (None, Some(value)) if self.errors.is_empty() => Ok(value),
            (None, _) => Err(Rejected::new(
                source.clone(),
                std::mem::take(&mut self.errors),
            )),
        }
    }

    pub(crate) fn add(&mut self, new: Diagnostic) {
        let list = match new.severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        };
        if list.len() < limits::DIAGNOSTICS && !list.contains(&new) {
            list.push(new);
        }
    }

    /// The value, if there is one. Otherwise its error is kept.
    pub(crate) fn keep<T>(&mut self, outcome: Diagnosed<T>) -> Option<T> {
        outcome.map_err(|error| self.add(error)).ok()
    }

    /// Whether looking for more errors is a waste: there are too many, or a limit was reached.
    pub(crate) fn is_full(&self) -> bool {
        self.errors.len() >= limits::DIAGNOSTICS || self.spend(1).is_err()
    }

    /// Whether another warning would be kept.
    pub(crate) fn takes_warnings(&self) -> bool {
        self.warnings.len() < limits::DIAGNOSTICS
    }
}

/// A model that did not load.
#[derive(Clone, Debug)]
pub struct Rejected {
    /// The text, as far as it could be read.
    pub source: Source,
    /// At least one error, in the order of the file.
    pub diagnostics: Vec<Diagnostic>,
    /// If the text may be sound, and a limit ended the reading, which one.
    pub stopped: Option<Stop>,
}

impl Rejected {
    /// A text with errors.
    pub fn new(source: Source, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            source,
            diagnostics,
            stopped: None,
        }
    }

    /// A text that could not be read within the limits.
    pub fn stopped(source: Source, stop: Stop) -> Self {
        let error = Diagnostic::error(None, "the model did not load within the limits");
        Self {
            stopped: Some(stop),
            ..Self::new(source, vec![error])
        }
    }
}

impl std::fmt::Display for Rejected {
    /// One line for each error, as `file:line:column: message`.
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.diagnostics.iter().try_for_each(|error| {
            let place = error.span.map(|span| self.source.position(span));
            let place = place.map_or(String::new(), |it| format!(":{}:{}", it.line, it.column));
            writeln!(out, "{}{place}: {}", self.source.name(), error.message)
        })
    }
}

impl std::error::Error for Rejected {}
