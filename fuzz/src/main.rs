//! Feeds arbitrary text to one of our parsers, named by `FUZZ_TARGET`. Whatever loads is then
//! checked a little and rendered, since no input may cause a panic further on either.
#![no_main]

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Duration;

use cfsm_ccs::Process;
use cfsm_graph::Budget;
use cfsm_model::{Overrides, Source};
use cfsm_report::{Document, Present, TraceFiles};
use cfsm_verify::trace::Trace;
use cfsm_verify::{Limits, Options, Progress};

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET"));

/// `GUARD` and `PROPERTY` are where a small language goes. Its names are in `seeds/`.
const HOST: &str = r#"
Parameters: {N: 2}
Messages: {m: [0..3, bool]}
Channels: {C: {faults: [lose]}}
Variables: {x: 0..3, on: bool, "seen[N]": bool}
P[N]:
  Initial: s
  Variables: {own: -1..1}
  Transitions:
    - {from: s, to: t, event: "-m(x, on)", channel: C, action: a(x), when: GUARD}
    - {from: t, to: s, event: "+m(n, _)", channel: C, action: b, do: x = (n + 1) % 4}
Properties: {p: PROPERTY}
"#;

fn quoted(text: &str) -> String {
    let escaped: String = text
        .chars()
        .map(|c| format!("\\U{:08x}", u32::from(c)))
        .collect();
    format!("\"{escaped}\"")
}

fn hosted(guard: &str, kind: &str, property: &str) -> Source {
    let property = format!("{{{kind}: {}}}", quoted(property));
    Source::new(
        "m.yaml",
        &HOST
            .replace("GUARD", &quoted(guard))
            .replace("PROPERTY", &property),
    )
}

fn limits() -> Limits {
    Limits {
        threads: NonZeroUsize::new(1),
        max_states: Some(20),
        max_memory: Some(8 << 20),
        timeout: Some(Duration::from_secs(1)),
        ..Limits::default()
    }
}

fn options() -> Options {
    let mut options = Options {
        limits: limits(),
        ..Options::default()
    };
    options.checks.only = vec!["all".to_owned()];
    options
}

/// Checks and reports, and follows each run that the check finds.
fn exercise(model: &impl Present) {
    let Ok(report) =
        cfsm_verify::verify(model, &options(), &Progress::default()).inspect_err(|error| {
            assert_ne!(*error, cfsm_verify::VerifyError::Unconfirmed);
        })
    else {
        return;
    };
    let (document, progress) = (
        Document::new(model, &report, &TraceFiles::new()),
        Progress::default(),
    );
    document.text(80, None);
    document.json();
    for trace in report
        .outcomes
        .iter()
        .flat_map(|it| Trace::all(model, report.bound, it))
    {
        let followed = trace.follow(model, &Budget::new(&limits(), &progress));
        assert_eq!(followed.ending.defect().is_some(), trace.has_defect());
    }
}

fn load(source: Source) {
    match cfsm_model::load(source, &Overrides::default()) {
        // A short text can stand for a model so large that it would only slow the fuzzer.
        Ok(model) if model.transitions.len() + model.machines.len() > 200 => {}
        Ok(model) => exercise(&model),
        Err(rejected) => drop(cfsm_report::diagnostics(
            &rejected.source,
            &rejected.diagnostics,
            80,
        )),
    }
}

/// Checks the last process that a file defines.
fn load_process(text: &str) {
    let head = text.rsplit_once('=').map_or("", |(head, _)| head);
    let name = head.split([' ', '\n', ';']).rfind(|word| !word.is_empty());
    let progress = Progress::default();
    let budget = &Budget::new(&limits(), &progress);
    match Process::load(
        Source::new("m.ccs", text),
        name,
        &Overrides::default(),
        budget,
    ) {
        Ok(process) => exercise(&process),
        Err(it) => drop(cfsm_report::diagnostics(&it.source, &it.diagnostics, 80)),
    }
}

fn follow(text: &str) {
    let progress = Progress::default();
    let budget = &Budget::new(&limits(), &progress);
    if let Ok(trace) = Trace::parse(text)
        && let Ok(model) = cfsm_model::load_within(trace.source(), &trace.overrides(), budget)
    {
        cfsm_report::verification_text(&trace, &trace.follow(&model, budget), 80);
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    match TARGET.as_str() {
        "expression" => load(hosted(text, "invariant", text)),
        "pattern" => load(hosted("true", "order", text)),
        "formula" => ["hml", "ltl"]
            .into_iter()
            .for_each(|kind| load(hosted("true", kind, text))),
        "ccs" => load_process(text),
        "trace" => follow(text),
        format => load(Source::new("m", text).with_format(Some(format.parse().expect("a target")))),
    }
});
