//! Options and exit statuses.

use crate::Scratch;

#[test]
fn the_status_is_the_worst_that_occurs() {
    let cases = [
        ("sound.yaml", 0),
        ("check sound.yaml --reduce off", 0),
        ("flood.yaml --check deadlock", 0),
        ("flood.yaml --bound 6", 0),
        ("stuck.yaml --skip deadlock", 1),
        ("stuck.yaml --skip deadlock,starvation", 0),
        ("flood.yaml", 0),
        ("flood.yaml --bound 4", 3),
        ("flood.yaml --reduce off", 3),
        ("stuck.yaml", 1),
        ("typos.yaml", 2),
        ("flood.yaml sound.yaml --bound 4", 3),
        ("stuck.yaml flood.yaml sound.yaml --bound 4", 1),
        ("missing.yaml stuck.yaml", 2),
    ];
    let scratch = Scratch::new();
    for (arguments, status) in cases {
        assert_eq!(scratch.run(arguments).status, status, "{arguments}");
    }
}

#[test]
fn bad_usage_says_what_is_wrong_and_checks_nothing() {
    let cases = [
        ("", "Usage:"),
        ("check", "<MODEL>"),
        ("missing.yaml", "missing.yaml"),
        ("typos.yaml", "typos.yaml:8:43"),
        ("sound.yaml --bound 0", "at least 1"),
        ("sound.yaml --bound -1", "at least 1"),
        ("sound.yaml --bound 99999999999", "too large"),
        ("sound.yaml --threads 0", "at least 1"),
        ("sound.yaml --max-memory 512", "unit"),
        ("sound.yaml --timeout soon", "--timeout"),
        ("sound.yaml --faults loose", "lose"),
        ("sound.yaml --set N", "N=5"),
        ("counter.yaml --set TOPP=1", "TOP`"),
        ("sound.yaml --check deadlok", "did you mean `deadlock`?"),
        ("sound.yaml --check livelock", "`action: NAME`"),
        ("sound.yaml --check range --skip range", "nothing to do"),
    ];
    let scratch = Scratch::new();
    for (arguments, words) in cases {
        let done = scratch.run(arguments);
        assert_eq!((done.status, done.out.as_str()), (2, ""), "{arguments}");
        assert!(done.err.contains(words), "{arguments}: {}", done.err);
    }
}

#[test]
fn a_limit_leaves_the_verdicts_unknown_and_names_the_way_out() {
    let scratch = Scratch::new();
    for (option, value) in [
        ("max-states", "1000"),
        ("max-memory", "4MiB"),
        ("timeout", "50ms"),
    ] {
        let done = scratch.run(&format!("endless.yaml --{option} {value} --format json"));
        let report = done.json();
        assert_eq!(done.status, 3, "{option}");
        assert_eq!(report["complete"], false, "{option}");
        assert_eq!(report["stopped"], option);
        let deadlock = &report["checks"]["deadlock"];
        assert_eq!(deadlock["verdict"], "unknown", "{option}");
        assert!(deadlock["help"].as_str().unwrap().contains(option));
    }
}

#[test]
fn fail_fast_stops_at_the_first_violation() {
    let report = Scratch::new().report("faults.yaml --fail-fast");
    assert_eq!(report["stopped"], "fail-fast");
    assert_eq!(report["verdict"], "violated");
    assert_eq!(report["checks"]["range"]["verdict"], "unknown");
}

#[test]
fn parameters_and_faults_change_the_model() {
    let scratch = Scratch::new();
    assert_eq!(scratch.report("counter.yaml --set TOP=7")["states"], 8);
    assert_eq!(
        scratch.report("faults.yaml --faults none")["verdict"],
        "proved"
    );
    let lossy = scratch.report("sound.yaml --faults lose");
    assert_eq!(lossy["checks"]["deadlock"]["verdict"], "violated");
}
