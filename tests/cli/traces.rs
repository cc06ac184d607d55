//! The files that counterexamples are saved in.

use std::fs;

use cfsm_verify::trace::Trace;
use serde_json::{Value, json};

use crate::Scratch;

impl Scratch {
    fn saved(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("cfsm-traces")).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    fn trace(&self, name: &str) -> Value {
        let text = fs::read_to_string(self.path("cfsm-traces").join(name)).unwrap();
        serde_json::from_str(&text).unwrap()
    }
}

#[test]
fn a_trace_keeps_its_shape() {
    let scratch = Scratch::new();
    scratch.run("faults.yaml --faults duplicate --bound 2");
    let mut trace = scratch.trace("faults.once.json");
    let text = fs::read_to_string(scratch.path("faults.yaml")).unwrap();
    assert_eq!(trace["model"]["text"].take(), text);
    insta::assert_snapshot!(format!("{trace:#}"));
}

#[test]
fn a_trace_holds_only_the_parameters_that_were_overridden() {
    let scratch = Scratch::new();
    for (option, expected) in [("", json!({})), ("--set TOP=3", json!({"TOP": "3"}))] {
        scratch.run(&format!("counter.yaml {option}"));
        assert_eq!(
            scratch.trace("counter.range.json")["settings"]["parameters"],
            expected
        );
    }
}

#[test]
fn every_kind_of_trace_reads_back_as_it_was_written() {
    let scratch = Scratch::new();
    scratch.run("stuck.yaml faults.yaml flood.yaml counter.yaml retry.yaml names.yaml --check all");
    let mut kinds = Vec::new();
    for name in scratch.saved() {
        let written = scratch.trace(&name);
        let read: Trace = serde_json::from_value(written.clone()).unwrap();
        assert_eq!(json!(read), written, "{name}");
        kinds.push(written["defect"]["kind"].clone());
    }
    let expected =
        "deadlock unspecified-reception overflow range invariant order livelock starved-machine";
    for kind in expected.split(' ') {
        assert!(kinds.contains(&json!(kind)), "{kind}");
    }
}

#[test]
fn reordering_a_model_changes_only_the_lines_of_its_trace() {
    let scratch = Scratch::new();
    let text = fs::read_to_string(scratch.path("stuck.yaml")).unwrap();
    let (client, server) = text.split_at(text.find("Server:").unwrap());
    fs::write(scratch.path("swapped.yaml"), format!("{server}{client}")).unwrap();
    scratch.run("stuck.yaml swapped.yaml");
    let [before, after] = ["stuck", "swapped"].map(|stem| {
        let trace = scratch.trace(&format!("{stem}.deadlock.json"));
        let mut trace: Trace = serde_json::from_value(trace).unwrap();
        trace.steps.iter_mut().for_each(|step| step.line = 0);
        (trace.steps, trace.defect)
    });
    assert_eq!(before, after);
}

#[test]
fn no_trace_of_one_call_overwrites_another() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("other")).unwrap();
    fs::copy(scratch.path("full.yaml"), scratch.path("other/Stuck.yaml")).unwrap();
    scratch.run("stuck.yaml other/Stuck.yaml names.yaml");
    let expected = [
        "Stuck-2.deadlock.json",
        "Stuck-2.starvation.json",
        "names..._a_b-2.json",
        "names..._a_b.json",
        "names.starvation.json",
        "names.unspecified-reception.json",
        "stuck.deadlock.2.json",
        "stuck.deadlock.json",
        "stuck.starvation.json",
    ];
    assert_eq!(scratch.saved(), expected);
    assert_eq!(
        scratch.trace(expected[0])["model"]["name"],
        "other/Stuck.yaml"
    );
}

#[test]
fn a_sound_model_leaves_no_folder_behind() {
    let scratch = Scratch::new();
    assert_eq!(scratch.run("sound.yaml").status, 0);
    assert!(!scratch.path("cfsm-traces").exists());
}

#[test]
fn a_folder_that_cannot_be_written_costs_one_warning() {
    let done = Scratch::new().run("stuck.yaml --traces sound.yaml/traces --format json");
    assert_eq!(done.status, 1);
    assert_eq!(
        done.err.matches("warning: cannot save").count(),
        1,
        "{}",
        done.err
    );
    let deadlock = &done.json()["checks"]["deadlock"];
    assert_eq!(deadlock["trace_file"], Value::Null);
    assert_eq!(deadlock["steps"].as_array().unwrap().len(), 3);
}

#[test]
fn a_trace_has_the_permissions_of_any_new_file() {
    let scratch = Scratch::new();
    scratch.run("stuck.yaml");
    fs::write(scratch.path("new"), "").unwrap();
    let permissions = |name| fs::metadata(scratch.path(name)).unwrap().permissions();
    assert_eq!(
        permissions("cfsm-traces/stuck.deadlock.json"),
        permissions("new")
    );
}

#[test]
fn a_run_that_would_pass_the_memory_limit_is_left_out_but_still_violates() {
    let report =
        Scratch::new().report("counter.yaml --set TOP=200000 --check range --max-memory 100MiB");
    let check = &report["checks"]["range"];
    assert!(
        check["verdict"] == "violated" && check["steps"].is_null(),
        "{check}"
    );
}
