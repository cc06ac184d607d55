//! Documents for programs: one object on one line.

use cfsm_model::Rejected;
use cfsm_verify::trace::Trace;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use crate::document::{ComparisonDocument, Document, Unchecked};
use crate::words::is_disruptive;

impl Document<'_> {
    /// The report for programs.
    pub fn json(&self) -> String {
        line(self)
    }
}

impl ComparisonDocument {
    /// The report for programs.
    pub fn json(&self) -> String {
        line(self)
    }
}

/// The report on a model that did not load, or could not be checked.
pub fn errors_json(rejected: &Rejected) -> String {
    line(&Unchecked::from(rejected))
}

/// JSON lets some characters stand raw that would steer the terminal it is printed on.
pub(crate) fn line(value: &impl Serialize) -> String {
    let mut line = serde_json::to_string(value).unwrap_or_default();
    if line.contains(is_disruptive) {
        line = line
            .chars()
            .map(|c| {
                if is_disruptive(c) {
                    format!("\\u{:04x}", u32::from(c))
                } else {
                    c.into()
                }
            })
            .collect();
    }
    line + "\n"
}

/// One line of `--format json`. Later versions may add keys.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "cfsm-check {D}")]
#[allow(dead_code, reason = "only its schema is used")]
enum JsonLine<D> {
    Checked(D),
    Unchecked(Box<Unchecked<'static>>),
}

/// The JSON schemas of what is written, each after its name.
pub fn schemas() -> [(&'static str, Schema); 3] {
    let written = || SchemaSettings::draft07().for_serialize().into_generator();
    [
        (
            "report",
            written().into_root_schema_for::<JsonLine<Document>>(),
        ),
        (
            "comparison",
            written().into_root_schema_for::<JsonLine<ComparisonDocument>>(),
        ),
        (
            "trace",
            SchemaSettings::draft07()
                .into_generator()
                .into_root_schema_for::<Trace>(),
        ),
    ]
}
