//! SARIF 2.1.0, with each run as a code flow through the model's lines.

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

use cfsm_model::{Source, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::CiReport;
use super::results::Remark;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Braces would be placeholders, and `[text](1)` a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "]\\(")})
}

fn location(source: &Source, span: Option<Span>) -> Value {
    let path = source.name().replace(MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(
        path.trim_start_matches("./").trim_start_matches('/'),
        ESCAPED,
    );
    let scheme = if Path::new(source.name()).is_absolute() {
        "file:///"
    } else {
        ""
    };
    let span = span.unwrap_or_default();
    let [start, end] = [span, Span::from(span.end..span.end)].map(|span| source.position(span));
    json!({"physicalLocation": {
        "artifactLocation": {"uri": format!("{scheme}{encoded}")},
        "region": {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column},
    }})
}

fn result(source: &Source, remark: &Remark) -> Value {
    let mut result = json!({
        "ruleId": remark.rule,
        "level": remark.level(),
        "message": message(&remark.text(false)),
        "locations": [location(source, remark.span)],
    });
    let flow = remark.steps.iter().map(|(order, span, text)| {
        let mut place = location(source, Some(*span));
        place["message"] = message(text);
        json!({"location": place, "executionOrder": order})
    });
    if !remark.steps.is_empty() {
        result["codeFlows"] = json!([{"threadFlows": [{"locations": Value::from_iter(flow)}]}]);
    }
    result
}

impl CiReport {
    /// One run, with a result for each check that does not pass and for each problem in a model.
    pub fn sarif(&self) -> String {
        let remarks = || {
            let all = self
                .suites
                .iter()
                .flat_map(|suite| suite.remarks.iter().map(|remark| (&suite.source, remark)));
            all.filter(|(_, remark)| remark.level().is_some())
        };
        let rules: BTreeSet<_> = remarks().map(|(_, remark)| &remark.rule).collect();
        let rule = |id: &String| {
            let purpose = if id == "model" {
                "The model is well formed.".to_owned()
            } else {
                format!("The check {id} holds.")
            };
            json!({"id": id, "shortDescription": message(&purpose)})
        };
        crate::json::line(&json!({
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{
                "tool": {"driver": {"name": "cfsm-check", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules.into_iter().map(rule))}},
                "columnKind": "unicodeCodePoints",
                "results": Value::from_iter(remarks().map(|(source, remark)| result(source, remark))),
            }],
        }))
    }
}
