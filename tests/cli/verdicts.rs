//! Broken protocols that could pass for sound, and checks that could be left out in silence.

use crate::Scratch;

#[test]
fn a_machine_that_is_stuck_for_ever_fails_the_default_run() {
    let scratch = Scratch::new();
    for reduce in ["auto", "on", "off"] {
        for (model, words) in [
            ("dropped-request.yaml", "✘ starvation"),
            ("crossed-heads.yaml", "✘ starvation"),
            ("masked-timer.yaml", "Led"),
            ("no-transitions.yaml", "✘ deadlock"),
            ("stuck.yaml", "follows from the deadlock"),
        ] {
            scratch.expect(&format!("{model} --reduce {reduce}"), 1, words);
        }
    }
}

#[test]
fn with_no_bound_the_check_goes_on_past_the_first() {
    Scratch::new().expect_all(&[
        ("needs-five.yaml", 1, "✘ short"),
        ("needs-five.yaml --bound 4", 0, "holds within bound 4"),
        ("needs-five.yaml --reduce off", 0, "holds within bound 4"),
        ("flood.yaml --require proved", 0, "for any channel size"),
    ]);
}

#[test]
fn a_pass_can_be_made_to_need_proofs_and_no_warnings() {
    Scratch::new().expect_all(&[
        ("flood.yaml --bound 6 --require proved", 3, "only `bounded`"),
        ("stuck.yaml --require proved", 1, "✘ deadlock"),
        (
            "sound.yaml --require proved --deny warnings",
            0,
            "✔ deadlock",
        ),
        ("range-behind-deadline.yaml --check once", 0, "✔ once"),
        (
            "flood.yaml --bound 4 --deny warnings",
            1,
            "there is 1 warning",
        ),
        (
            "sweep flood.yaml --bound 6..7 --require proved",
            3,
            "bounded",
        ),
    ]);
}

#[test]
fn a_step_that_a_deadline_forbids_does_not_exist() {
    Scratch::new().expect_all(&[
        (
            "range-behind-deadline.yaml --check range,once",
            0,
            "✔ range  proved",
        ),
        ("cut-behind-deadline.yaml --check ok --bound 1", 1, "✘ ok"),
        (
            "cut-behind-deadline.yaml --check overflow --bound 1",
            0,
            "✔ overflow",
        ),
        ("late-rival.yaml --check unspecified-reception", 0, "proved"),
        ("strict-loop.yaml", 1, "time never gets past 5"),
        ("strict-stuck.yaml", 1, "time never gets past 5"),
    ]);
}

#[test]
fn a_constraint_is_exact_only_if_it_is_enough() {
    let scratch = Scratch::new();
    scratch.expect_all(&[
        (
            "free-order.yaml --check p --free P --assume P>0",
            1,
            "none of the assumed values",
        ),
        (
            "free-cut.yaml --check ok --free P --assume P>0 --bound 4",
            1,
            "fails unless P < 3",
        ),
        (
            "free-cut.yaml --check ok --free P --assume P>0 --unbounded",
            1,
            "none of the assumed values",
        ),
        (
            "free-goal.yaml --free OPEN,WALK --assume 'OPEN > WALK and WALK > 1'",
            1,
            "✘ never",
        ),
    ]);
    let report = scratch.report("free-cut.yaml --check ok --free P --assume P>0 --bound 4");
    assert_eq!(report["constraint"]["exact"], false);
}

#[test]
fn every_formula_on_the_command_line_is_checked() {
    let formulas = "--ltl 'G true' --ltl 'G false' --hml tt --hml ff";
    let report = Scratch::new().report(&format!("sound.yaml --check deadlock {formulas}"));
    let checks = report["checks"].as_object().unwrap().iter();
    let verdicts = Vec::from_iter(
        checks.map(|(name, it)| format!("{name} {}", it["verdict"].as_str().unwrap())),
    );
    let expected = [
        "deadlock proved",
        "hml proved",
        "hml-2 violated",
        "ltl proved",
        "ltl-2 violated",
    ];
    assert_eq!(verdicts, expected);
}

#[test]
fn a_default_check_that_cannot_run_is_named_in_every_format() {
    let scratch = Scratch::new();
    for format in ["text", "json", "junit", "sarif", "github"] {
        let arguments =
            format!("late-rival.yaml --skip non-executable --format {format} --html page.html");
        scratch.expect(&arguments, 0, "starvation");
    }
    assert!(scratch.read("page.html").contains("not run"));
}

#[test]
fn nothing_vacuous_looks_solid() {
    let scratch = Scratch::new();
    let rest = "Z: {Initial: s, Final: s, Transitions: []}";
    let counter = |loops: &str, property: &str| {
        let transition = format!("{{from: s, to: s, event: τ, for: i in {loops}, do: k = i}}");
        format!(
            "A: {{Initial: s, Variables: {{k: 0..9}}, Transitions: [{transition}]}}\n{rest}\nProperties: {{p: {{invariant: \"{property}\"}}}}"
        )
    };
    scratch.write("backwards.yaml", counter("6..1", "A.k < 5"));
    scratch.write("none.yaml", counter("1..6", "all(i in 6..1, A.k == 9)"));
    scratch.write("premise.yaml", counter("1..6", "A.k == 8 implies A.k == 9"));
    scratch.write(
        "description.yaml",
        format!("Description: {{Initial: s, Transitions: []}}\n{rest}"),
    );
    scratch.write("null.json", r#"{
        "A": {"Initial": "s", "Transitions": [{"from": "s", "to": "s", "event": "tau", "action": null}]},
        "B": {"Initial": "s", "Final": "t", "Transitions": [{"from": "s", "to": "t", "event": "tau", "action": "work"}]}}"#);
    scratch.write("named.yaml", r#"
Channels: {"* -> *": {faults: [lose]}, Link: {}}
A: {Initial: s, Final: t, Transitions: [{from: s, to: t, event: [-m, -n], channel: [Link, B]}]}
B: {Initial: s, Final: s, Transitions: [{from: s, to: s, event: +m, channel: Link}, {from: s, to: s, event: +n}]}"#);
    scratch.expect_all(&[
        ("backwards.yaml", 2, "backwards"),
        ("none.yaml", 2, "backwards"),
        ("premise.yaml", 0, "emptily"),
        ("description.yaml", 1, "Description is stuck"),
        ("null.json --check livelock", 1, "✘ livelock"),
        ("named.yaml", 0, "faults: lose on A -> B; none on Link"),
        ("named.yaml --deny warnings", 1, "`Link`"),
    ]);
}

#[test]
fn a_comparison_depends_neither_on_what_loads_by_default_nor_on_what_the_bound_hides() {
    let scratch = Scratch::new();
    let sender = |value: &str| {
        format!(
            "Parameters: {{N: 1}}
A: {{Initial: s, Transitions: [{{from: s, to: t, event: -m, channel: B, action: out({value})}}]}}
B: {{Initial: s, Transitions: [{{from: s, to: t, event: +m}}]}}\n"
        )
    };
    let needs_fifo = "Channels: {\"* -> *\": {faults: [reorder]}}\nProperties: {p: {invariant: \"matches(A -> B, m?)\"}}";
    scratch.write("a.yaml", sender("N") + needs_fifo);
    scratch.write("b.yaml", sender("N - 1"));
    scratch.write(
        "once.yaml",
        "
A: {Initial: s, Transitions: [{from: s, to: t, event: τ, action: out(1)}]}
B: {Initial: s, Transitions: []}",
    );
    scratch.write("bare.yaml", "
A: {Initial: s, Transitions: [{from: s, to: t, event: τ, action: out(2)}, {from: t, to: u, event: [-m, -m], channel: B, action: out}]}
B: {Initial: s, Transitions: [{from: t, to: t, event: +m}]}");
    scratch.expect_all(&[
        (
            "compare a.yaml b.yaml --faults none --set N=2",
            1,
            "✘ bisimilar",
        ),
        (
            "compare once.yaml bare.yaml --relation traces-included --bound 1",
            0,
            "proved",
        ),
    ]);
}

#[test]
fn a_trace_does_not_pass_just_because_something_was_renamed() {
    let scratch = Scratch::new();
    scratch.run("dropped-request.yaml");
    let broken = scratch.read("dropped-request.yaml");
    let mended = broken.replace(
        "event: +req, action: drop",
        "event: [+req, -rsp], channel: Client",
    );
    scratch.write("state.yaml", broken.replace("wait", "pending"));
    scratch.write("message.yaml", broken.replace("req", "query"));
    scratch.write("mended.yaml", mended.replace("wait", "pending"));
    let verify = "replay cfsm-traces/dropped-request.starvation.json --verify --model";
    scratch.expect(&format!("{verify} state.yaml"), 1, "✘ starvation");
    scratch.expect(&format!("{verify} message.yaml"), 1, "✘ starvation");
    scratch.expect(&format!("{verify} mended.yaml"), 0, "✔ starvation");
    scratch.expect(&format!("{verify} flood.yaml"), 2, "no machine `Client`");

    scratch.run("simulate mended.yaml --auto 3 --seed 1 --save good.json");
    scratch.expect("replay good.json --verify", 0, "✔");
    scratch.expect(
        "replay good.json --verify --model message.yaml",
        1,
        "✘ the trace no longer runs",
    );
}
