//! Feeds arbitrary text to one of our parsers, named by `FUZZ_TARGET`. Whatever loads is then
//! checked a little and rendered, since no input may cause a panic further on either.
#![no_main]

use std::num::{NonZeroUsize};
use std::sync::{LazyLock};
use std::time::{Duration};

use cfsm_model::{Model, Overrides, Source};
use cfsm_report::{Findings, ProcessFindings, TraceFiles};
use cfsm_verify::ccs::{Fate, Formulas, Process, self};
use cfsm_verify::trace::{Trace};
use cfsm_verify::{Budget, Limits, Options, Progress};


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

fn exercise(model: &Model) {
    let Ok(report) =
        cfsm_verify::verify(model, &options(), &Progress::default()).inspect_err(|error| {
            assert_ne!(*error, cfsm_verify::VerifyError::Unconfirmed);
        })
    else {
        return;
    };
    let findings = Findings {
        model,
        report: &report,
        trace_files: &TraceFiles::new(),
    };
    cfsm_report::report_text(&findings, 80, None);
    cfsm_report::report_json(&findings);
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

/// Checks the last process that a file defines, and follows each run that the check finds.
fn load_process(text: &str) {
    let head = text.rsplit_once('=').map_or("", |(head, _)| head);
    let name = head.split([' ', '\n', ';']).rfind(|word| !word.is_empty());
    let progress = Progress::default();
    let budget = &Budget::new(&limits(), &progress);
    let process = &match Process::load(Source::new("m.ccs", text), name, budget) {
        Ok(process) => process,
        Err(it) => return drop(cfsm_report::diagnostics(&it.source, &it.diagnostics, 80)),
    };
    let formulas = &Formulas::default();
    let report = ccs::verify(process, formulas, &options(), &Progress::default());
    let report = &report.expect("each run replays");
    let findings = ProcessFindings {
        process,
        formulas,
        report,
        trace_files: &Default::default(),
    };
    findings.text(80, None);
    findings.json();
    for run in report.outcomes.iter().flat_map(|it| &it.run) {
        let followed = run.trace(process, "").follow_process(
            process,
            formulas,
            Some(&Budget::new(&Limits::default(), &progress)),
        );
        assert!(matches!(followed.fate, Fate::Reproduced(_)));
    }
}

fn follow(text: &str) {
    let progress = Progress::default();
    let budget = &Budget::new(&limits(), &progress);
    if let Ok(trace) = Trace::parse(text)
        && let Ok(model) = trace.load_model(budget)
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
