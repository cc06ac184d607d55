//! `replay --verify`, and replay in line mode.

use std::fs;

use serde_json::{Value, json};

use crate::Scratch;

const LOGIN: &str = "cfsm-traces/login.deadlock.json";

/// A scratch folder with the traces of one check.
fn checked(arguments: &str) -> Scratch {
    let scratch = Scratch::new();
    assert_eq!(scratch.run(arguments).status, 1);
    scratch
}

impl Scratch {
    /// Tries a trace on a copy of a model with some replacements.
    fn verify_edited(&self, trace: &str, model: &str, edits: &[(&str, &str)]) -> crate::Done {
        let mut text = fs::read_to_string(self.path(model)).unwrap();
        for (old, new) in edits {
            assert!(text.contains(old), "{old}");
            text = text.replacen(old, new, 1);
        }
        fs::write(self.path("edited.yaml"), text).unwrap();
        self.run(&format!("replay {trace} --verify --model edited.yaml"))
    }
}

#[test]
fn every_trace_reproduces_its_defect() {
    let scratch = Scratch::new();
    let models =
        "counter faults flood full login names relay retry ring stuck".replace(' ', ".yaml ");
    for (folder, options) in [
        ("a", ""),
        ("b", "--faults lose,duplicate --bound 2"),
        ("c", "--bound 30"),
    ] {
        scratch.run(&format!(
            "{models}.yaml --check all --max-states 20000 --traces {folder} {options}"
        ));
    }
    let mut kinds = std::collections::BTreeSet::new();
    for entry in ["a", "b", "c"]
        .iter()
        .flat_map(|it| fs::read_dir(scratch.path(it)).unwrap())
    {
        let path = entry.unwrap().path();
        let trace: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        kinds.insert(trace["defect"]["kind"].to_string());
        let done = scratch
            .command("replay --verify")
            .arg(&path)
            .output()
            .unwrap();
        assert_eq!(done.status.code(), Some(1), "{path:?}: {done:?}");
    }
    assert!(kinds.len() >= 8, "{kinds:?}");
}

#[test]
fn an_edit_that_mends_nothing_leaves_the_defect() {
    let scratch = checked("login.yaml");
    let text = fs::read_to_string(scratch.path("login.yaml")).unwrap();
    let (client, server) = text.split_at(text.find("Server:\n").unwrap());
    let reordered = format!("{server}{client}");
    let edits = [
        (&*text, &*reordered),
        ("tries = 1", "tries = 2"),
        ("τ wrong password", "τ"),
    ];
    for edit in edits {
        let done = scratch.verify_edited(LOGIN, "login.yaml", &[edit]);
        assert_eq!(done.status, 1, "{done:?}");
        assert!(done.out.contains("reproduced after 3 steps"), "{done:?}");
    }
}

#[test]
fn a_mended_model_names_the_first_step_that_differs() {
    let scratch = checked("login.yaml");
    let reply = [("τ wrong password", "-welcome, channel: Client")];
    let finished = [
        ("[done]", "[done, waiting]"),
        ("[serving]", "[serving, listening]"),
        ("tries = 1", "tries = 2"),
    ];
    let mut shown = String::new();
    for edits in [&reply[..], &finished] {
        let done = scratch.verify_edited(LOGIN, "login.yaml", edits);
        assert_eq!(done.status, 0, "{done:?}");
        shown += &done.out;
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn a_loop_and_a_starvation_are_judged_beyond_their_last_state() {
    let scratch = checked("retry.yaml --check livelock,starvation");
    let cases = [
        ("livelock", ("# Retries", "# Tries"), 1),
        ("livelock", ("τ timeout,", "τ timeout, action: ask,"), 0),
        ("starvation", ("# Retries", "# Tries"), 1),
        ("starvation", ("from: broken", "from: idle"), 0),
        ("starvation", (", when: quiescent", ""), 3),
    ];
    for (check, edit, status) in cases {
        let trace = format!("cfsm-traces/retry.{check}.json");
        let done = scratch.verify_edited(&trace, "retry.yaml", &[edit]);
        assert_eq!(done.status, status, "{check} {edit:?}: {done:?}");
    }
}

#[test]
fn the_stored_settings_can_be_overridden_or_outlived() {
    let scratch = checked("ring.yaml --set N=3 --set LAPS=1");
    let trace = "cfsm-traces/ring.range.json";
    assert_eq!(
        scratch
            .run(&format!("replay {trace} --verify --model ring.yaml"))
            .status,
        1
    );
    assert_eq!(
        scratch
            .run(&format!("replay {trace} --verify --set LAPS=5"))
            .status,
        0
    );
    let done = scratch.verify_edited(
        trace,
        "ring.yaml",
        &[(", LAPS: 2", ""), ("0..LAPS", "0..9")],
    );
    assert_eq!(done.status, 0, "{done:?}");
    assert!(done.err.contains("the trace sets `LAPS`"), "{done:?}");
}

#[test]
fn a_damaged_or_newer_trace_is_refused() {
    let scratch = checked("login.yaml");
    let text = fs::read_to_string(scratch.path(LOGIN)).unwrap();
    let altered = |pointer: &str, value: Value| {
        let mut trace: Value = serde_json::from_str(&text).unwrap();
        *trace.pointer_mut(pointer).unwrap() = value;
        trace.to_string()
    };
    let cases = [
        (String::new(), "not a trace"),
        ("Client: {}".to_owned(), "not a trace"),
        (text[..200].to_owned(), "damaged"),
        (r#"{"cfsm_trace": 2, "other": []}"#.to_owned(), "format 2"),
        (altered("/settings/bound", json!(0)), "its bound is 0"),
        (
            altered("/settings/faults", json!("loose")),
            "no fault `loose`",
        ),
        (
            altered("/steps/1/to", json!("nowhere")),
            "step 2 is no step",
        ),
        (altered("/steps", json!([])), "do not lead to its defect"),
        (
            altered("/defect", json!({"kind": "livelock"})),
            "`loop_start`",
        ),
        (altered("/model/text", json!("[")), "does not load"),
    ];
    for (contents, expected) in cases {
        fs::write(scratch.path("bad.json"), contents).unwrap();
        for command in ["replay bad.json", "replay bad.json --verify"] {
            let done = scratch.run(command);
            assert!(
                done.status == 2 && done.err.contains(expected),
                "{expected}: {done:?}"
            );
        }
    }
}

#[test]
fn line_mode_leaves_the_trace_saves_and_returns() {
    let scratch = checked("login.yaml");
    let done = scratch.feed(
        &format!("replay {LOGIN}"),
        "n 2\n1\n1\nh\ns new.json\nt\n\n",
    );
    assert_eq!((done.status, &*done.err), (0, ""));
    insta::assert_snapshot!(done.out);
    let saved = scratch.run("replay new.json --verify");
    assert!(
        saved.status == 0 && saved.out.contains("4 steps"),
        "{saved:?}"
    );
}

#[test]
fn line_mode_survives_bad_commands_and_overwrites_nothing() {
    let scratch = checked("login.yaml");
    let input = b"0\n7\nb\ng x\nwhat\n\xff\x1b[2J\ndelay -1\ns login.yaml\nt\ng 99999999999\nn\nr";
    let done = scratch.feed(&format!("replay {LOGIN}"), input);
    assert_eq!(done.status, 0);
    assert_eq!(done.err.matches("error: ").count(), 11, "{}", done.err);
    assert_eq!(scratch.run("login.yaml").status, 1);
}

#[test]
fn a_livelock_goes_round_and_back() {
    let scratch = checked("retry.yaml --check livelock");
    let done = scratch.feed(
        "replay cfsm-traces/retry.livelock.json",
        "e\nn\nn 20\nb 21\n",
    );
    let places = done
        .out
        .lines()
        .filter_map(|line| line.strip_prefix("[step ")?.split_once(']'));
    let places: Vec<_> = places.map(|(place, _)| place).collect();
    assert_eq!(
        places,
        [
            "0 of 3",
            "3 of 3",
            "2 of 3, lap 2",
            "2 of 3, lap 12",
            "3 of 3"
        ]
    );
}

#[test]
fn names_stay_text() {
    let scratch = checked("names.yaml");
    let trace = "cfsm-traces/names.unspecified-reception.json";
    let commands = [
        format!("replay {trace}"),
        format!("replay {trace} --verify"),
        "simulate names.yaml --seed 1".into(),
    ];
    for arguments in commands {
        let done = scratch.feed(&arguments, "d\nv\n1\n1\n2\nh\n");
        let is_harmful = |c: char| c.is_control() && c != '\n' || c == '\u{202e}';
        assert!(
            done.out.contains(r"\u{1b}[2Jwait") && !done.out.contains(is_harmful),
            "{done:?}"
        );
    }
}

#[test]
fn new_types_or_new_names_alone_do_not_mend_a_defect() {
    let scratch = Scratch::new();
    for (name, ty, value) in [
        ("a", "0..3", "1"),
        ("b", "4..7", "5"),
        ("c", "bool", "true"),
    ] {
        scratch.write(&format!("{name}.yaml"), format!("
Messages: {{req: [{ty}]}}
A: {{Initial: s, Transitions: [{{from: s, to: t, event: -req({value}), channel: B}}, {{from: t, to: s, event: +ok}}]}}
B: {{Initial: s, Transitions: [{{from: s, to: t, event: +req(_)}}, {{from: t, to: s, event: +ok}}]}}"));
    }
    scratch.write(
        "p.ccs",
        "P = L | R; L = a.L1; L1 = b.0; R = c.R1; R1 = d.0;",
    );
    scratch.write(
        "q.ccs",
        "P = S | M; M = a.M1; M1 = b.0; S = c.S1; S1 = d.0;",
    );
    scratch.run("a.yaml p.ccs");
    for (trace, edited) in [("a", "b.yaml"), ("a", "c.yaml"), ("p.P", "q.ccs")] {
        scratch.expect(
            &format!("replay cfsm-traces/{trace}.deadlock.json --verify --model {edited}"),
            1,
            "is run in place of the trace",
        );
    }
}
