//! A project as CAAL saves it: JSON that holds the text of a CCS file, and properties.

use cfsm_model::{Diagnostic, Format, Rejected, Source, Span};
use serde::Deserialize;

use crate::parse::timed;

/// CAAL's name for each relation, and ours.
const RELATIONS: [(&str, &str); 5] = [
    ("Bisimulation", "bisimilar"),
    ("Simulation", "simulated"),
    ("SimulationEquivalence", "similar"),
    ("TraceEquivalence", "same-traces"),
    ("TraceInclusion", "traces-included"),
];

/// Processes, and what is claimed of them.
#[derive(Clone, Debug)]
pub struct Project {
    /// The processes, as a CCS file with the project's name.
    pub source: Source,
    /// In the order of the file.
    pub properties: Vec<SavedProperty>,
}

/// One property of a project.
#[derive(Clone, Debug)]
pub struct SavedProperty {
    /// Its kind and its position from 1, such as `bisimilar-2`.
    pub name: String,
    /// What it claims.
    pub claim: Assertion,
}

/// What a property of a project claims.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names of the fields say it all")]
pub enum Assertion {
    /// A formula holds of a process.
    Hml { process: String, formula: String },
    /// The relation, as `compare` names it, holds between two processes.
    Related {
        processes: [String; 2],
        relation: &'static str,
        is_weak: bool,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stored {
    ccs: String,
    input_mode: Option<String>,
    properties: Option<Vec<StoredProperty>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredProperty {
    class_name: String,
    options: StoredOptions,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredOptions {
    process: Option<String>,
    definitions: Option<String>,
    top_formula: Option<String>,
    first_process: Option<String>,
    second_process: Option<String>,
    #[serde(rename = "type")]
    strength: Option<String>,
}

impl Project {
    /// Reads the JSON. The processes and the formulas are still text.
    pub fn read(file: &Source) -> Result<Self, Rejected> {
        let reject = |error| Rejected::new(file.clone(), vec![error]);
        let stored: Stored = serde_json::from_str(file.text()).map_err(|error| {
            let lines = file
                .text()
                .split_inclusive('\n')
                .take(error.line().saturating_sub(1));
            let at = file
                .text()
                .floor_char_boundary(lines.map(str::len).sum::<usize>() + error.column());
            reject(Diagnostic::error(
                Span::from(at..at),
                format!("this is no project of CAAL: {error}"),
            ))
        })?;
        if stored
            .input_mode
            .is_some_and(|mode| mode.eq_ignore_ascii_case("tccs"))
        {
            return Err(reject(timed(None)));
        }
        let properties =
            stored
                .properties
                .into_iter()
                .flatten()
                .zip(1..)
                .map(|(property, number)| {
                    let context = format!("cannot check property {number}");
                    property
                        .resolve(number)
                        .map_err(|why| reject(Diagnostic::error(None, why).outside(&context)))
                });
        Ok(Self {
            properties: properties.collect::<Result<_, _>>()?,
            source: Source::new(file.name(), &stored.ccs.replace("\r\n", "\n"))
                .with_format(Some(Format::Ccs)),
        })
    }
}

impl StoredProperty {
    fn resolve(self, number: usize) -> Result<SavedProperty, String> {
        let Self {
            class_name,
            options,
        } = self;
        let need = |value: Option<String>, key| value.ok_or_else(|| format!("it has no `{key}`"));
        let (kind, claim) = if class_name == "HML" {
            let (definitions, goal) = (
                options.definitions.unwrap_or_default(),
                need(options.top_formula, "topFormula")?,
            );
            let formula = format!("{definitions}\n{goal}").trim().to_owned();
            (
                "hml",
                Assertion::Hml {
                    process: need(options.process, "process")?,
                    formula,
                },
            )
        } else {
            // Older projects have the strength in the name, as in `WeakBisimulation`.
            let bare = class_name
                .trim_start_matches("Strong")
                .trim_start_matches("Weak");
            let found = RELATIONS.into_iter().find(|(theirs, _)| *theirs == bare);
            let (_, relation) =
                found.ok_or_else(|| format!("the kind `{class_name}` is not supported"))?;
            let is_weak = match options.strength.as_deref() {
                _ if bare != class_name => class_name.starts_with("Weak"),
                Some("weak") => true,
                Some("strong") => false,
                _ => return Err("its `type` is neither `strong` nor `weak`".to_owned()),
            };
            let processes = [
                need(options.first_process, "firstProcess")?,
                need(options.second_process, "secondProcess")?,
            ];
            (
                relation,
                Assertion::Related {
                    processes,
                    relation,
                    is_weak,
                },
            )
        };
        Ok(SavedProperty {
            name: format!("{kind}-{number}"),
            claim,
        })
    }
}
