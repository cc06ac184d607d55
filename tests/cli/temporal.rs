//! `hml` and `ltl`, from the command line to the trace and back.

use std::fs;

use serde_json::{Value, json};

use crate::{Done, ROOT, Scratch};

const RESPONSE: &str = "G (accept -> F deliver)";

/// The receiver may hang for ever.
const HANGING: &str = r#"
Channels: {"* -> *": {faults: [lose], capacity: 1}}
Variables: {n: 0..1}
Sender:
  Initial: idle
  Transitions:
    - {from: idle, to: send, event: τ, action: accept}
    - {from: send, to: send, event: -data, channel: Receiver}
    - {from: unused, to: send, event: τ, action: abort}
Receiver:
  Initial: wait
  Transitions:
    - {from: wait, to: wait, event: +data, action: deliver(n), do: n = 1}
    - {from: wait, to: hung, event: τ}
    - {from: hung, to: hung, event: τ}
"#;

fn scratch() -> Scratch {
    let scratch = Scratch::new();
    let mended = HANGING.replace("hung, to: hung", "hung, to: wait");
    fs::write(scratch.path("hang.yaml"), HANGING).unwrap();
    fs::write(
        scratch.path("flood.yaml"),
        HANGING.replace(", capacity: 1", ""),
    )
    .unwrap();
    fs::write(scratch.path("mended.yaml"), mended).unwrap();
    fs::copy(
        format!("{ROOT}/models/retransmission.yaml"),
        scratch.path("rp.yaml"),
    )
    .unwrap();
    scratch
}

fn ask(scratch: &Scratch, arguments: &str, logic: &str, formula: &str) -> Done {
    let mut command = scratch.command(&format!("{arguments} --check {logic} --{logic}"));
    command.arg(formula).output().unwrap().into()
}

fn outcome(scratch: &Scratch, arguments: &str, logic: &str, formula: &str) -> Value {
    ask(
        scratch,
        &format!("{arguments} --format json"),
        logic,
        formula,
    )
    .json()["checks"][logic]
        .take()
}

#[test]
fn a_verdict_claims_no_more_than_is_known() {
    let live = "X max= <->tt and [-]X";
    let cases = [
        ("rp.yaml", "ltl", RESPONSE, "proved"),
        ("rp.yaml --fairness none", "ltl", RESPONSE, "violated"),
        (
            "rp.yaml --fairness none --faults none",
            "ltl",
            RESPONSE,
            "proved",
        ),
        ("rp.yaml --max-states 20", "ltl", RESPONSE, "unknown"),
        ("rp.yaml --max-states 20", "hml", live, "unknown"),
        ("rp.yaml --max-states 20", "hml", "<accept>tt", "proved"),
        ("hang.yaml", "ltl", "G (deliver(1) -> {n == 1})", "proved"),
        ("hang.yaml", "hml", "<<accept>><<deliver(1)>>tt", "violated"),
        (
            "hang.yaml",
            "hml",
            "<<accept>><<deliver(0)>><<deliver(1)>>tt",
            "proved",
        ),
        ("hang.yaml", "ltl", "G {1 / n == 1}", "unknown"),
        ("flood.yaml", "ltl", RESPONSE, "unknown"),
        ("flood.yaml", "ltl", "G !{Receiver @ hung}", "violated"),
        ("flood.yaml", "hml", live, "bounded"),
        ("flood.yaml", "hml", "X min= [-]ff or <->X", "unknown"),
        ("flood.yaml --reduce on", "hml", live, "bounded"),
        (
            "flood.yaml --unbounded --max-states 5000",
            "hml",
            live,
            "unknown",
        ),
        (
            "flood.yaml --unbounded --max-states 5000",
            "ltl",
            "F accept",
            "unknown",
        ),
    ];
    let scratch = scratch();
    for (arguments, logic, formula, verdict) in cases {
        let outcome = outcome(&scratch, arguments, logic, formula);
        assert_eq!(outcome["verdict"], verdict, "{arguments}: {formula}");
    }
}

#[test]
fn a_trace_remembers_its_formula_and_tells_a_mend() {
    let cases = [
        ("ltl", RESPONSE, 0),
        ("ltl", "G !{Receiver @ hung}", 1),
        ("hml", "X max= <<deliver,accept>>tt and [-]X", 0),
        ("hml", "[accept][[deliver]]ff", 1),
    ];
    for (logic, formula, once_mended) in cases {
        let scratch = scratch();
        let done = ask(&scratch, "hang.yaml --html page.html", logic, formula);
        let trace = format!("cfsm-traces/hang.{logic}.json");
        assert!(done.status == 1 && done.out.contains(&trace), "{done:?}");
        let page = fs::read_to_string(scratch.path("page.html")).unwrap();
        assert!(page.contains(&trace), "{formula}");
        assert_eq!(scratch.run(&format!("replay {trace} --verify")).status, 1);
        let mended = scratch.run(&format!("replay {trace} --verify --model mended.yaml"));
        assert_eq!(mended.status, once_mended, "{formula}: {mended:?}");
        assert_eq!(scratch.feed(&format!("replay {trace}"), "\n\n\n").status, 0);
    }
}

#[test]
fn an_unfair_loop_is_a_defect_only_without_fairness() {
    let scratch = scratch();
    let found = outcome(&scratch, "rp.yaml --fairness none", "ltl", RESPONSE);
    assert!(found["loop_start"].is_u64(), "{found}");
    let path = scratch.path(found["trace_file"].as_str().unwrap());
    let verify = || {
        scratch
            .run("replay cfsm-traces/rp.ltl.json --verify")
            .status
    };
    assert_eq!(verify(), 1);
    let mut trace: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    trace["settings"]["fairness"] = json!("full");
    fs::write(&path, trace.to_string()).unwrap();
    assert_eq!(verify(), 2);
}

#[test]
fn a_run_that_explains_a_true_formula_is_saved() {
    let scratch = scratch();
    let found = outcome(
        &scratch,
        "hang.yaml",
        "hml",
        "Y min= Z or <->Y; Z max= <tau>Z",
    );
    assert_eq!(
        (&found["verdict"], &found["loop_start"]),
        (&json!("proved"), &json!(1))
    );
    let trace = found["trace_file"].as_str().unwrap();
    assert_eq!(scratch.run(&format!("replay {trace} --verify")).status, 0);
}

#[test]
fn a_formula_that_holds_emptily_draws_a_warning() {
    let cases = [
        ("ltl", "G (abort -> F deliver)", true),
        ("ltl", "G ({Sender @ unused} -> F deliver)", true),
        ("ltl", "G !abort", true),
        ("ltl", "G (deliver -> {Sender @ send})", false),
        ("hml", "[[abort]]ff", true),
        ("hml", "[deliver]ff", false),
    ];
    let scratch = scratch();
    for (logic, formula, is_empty) in cases {
        let done = ask(&scratch, "hang.yaml", logic, formula);
        let warns = done.err.contains("holds emptily");
        assert_eq!((done.status, warns), (0, is_empty), "{done:?}");
    }
}

#[test]
fn a_range_error_in_a_condition_is_reported() {
    let report = scratch().report("hang.yaml --check range,ltl --ltl G{1/n==1}");
    assert_eq!(report["checks"]["range"]["verdict"], "violated");
}

#[test]
fn a_model_with_clocks_takes_no_formula() {
    let scratch = scratch();
    fs::write(
        scratch.path("timed.yaml"),
        format!("{HANGING}  Clocks: [x]\n"),
    )
    .unwrap();
    for (logic, formula) in [("ltl", RESPONSE), ("hml", "tt")] {
        let done = ask(&scratch, "timed.yaml", logic, formula);
        assert!(
            done.status == 2 && done.err.contains("with clocks"),
            "{done:?}"
        );
    }
}

#[test]
fn a_bad_formula_is_refused_with_a_way_out() {
    let cases = [
        ("ltl", "G (acept -> F deliver)", "did you mean `accept`"),
        ("ltl", "G Sender @ idle", "goes in braces"),
        ("ltl", "F {n}", "cannot read `--ltl`"),
        ("ltl", "", "expected an action"),
        (
            "ltl",
            &format!("{} accept", "X".repeat(5000)),
            "more than 63",
        ),
        ("ltl", &"(".repeat(5000), "nested more than"),
        ("hml", "<'deliver>tt", "did you mean `deliver`"),
        ("hml", "<deliver(1, 2)>tt", "with 2 value"),
        ("hml", "<deliver(n)>tt", "constant"),
        ("hml", "X min= Y; Y min= X", "depend on each other"),
    ];
    let scratch = scratch();
    for (logic, formula, words) in cases {
        let done = ask(&scratch, "hang.yaml", logic, formula);
        assert!(done.status == 2 && done.err.contains(words), "{done:?}");
    }
}
