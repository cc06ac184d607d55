//! Traces of format 1, as the first release saved them. The files never change.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::{ROOT, Scratch};

#[test]
fn a_stored_trace_of_every_kind_opens_whole_and_ends_in_its_defect() {
    let (scratch, mut kinds) = (Scratch::new(), BTreeSet::new());
    for entry in fs::read_dir(Path::new(ROOT).join("tests/format-1")).unwrap() {
        let (name, path) = entry.map(|it| (it.file_name(), it.path())).unwrap();
        let (name, text) = (name.to_str().unwrap(), fs::read_to_string(path).unwrap());
        let stored: Value = serde_json::from_str(&text).unwrap();
        scratch.write(name, text);
        let kind = stored["defect"]["kind"].as_str().unwrap();
        let (status, words) = if kind == "none" {
            (0, "the trace runs")
        } else {
            (1, "reproduced")
        };
        scratch.expect(&format!("replay {name} --verify"), status, words);
        scratch.expect(&format!("graph {name}"), 0, "<svg");

        scratch.feed(
            &format!("replay {name}"),
            format!("end\nsave again.{name}\n"),
        );
        let again: Value = serde_json::from_str(&scratch.read(&format!("again.{name}"))).unwrap();
        for key in [
            "check",
            "defect",
            "settings",
            "loop_start",
            "steps",
            "wait",
            "model",
        ] {
            assert_eq!(again[key], stored[key], "{name}: {key}");
        }
        kinds.insert(kind.to_owned());
    }
    assert_eq!(kinds.len(), 14, "{kinds:?}");
}
