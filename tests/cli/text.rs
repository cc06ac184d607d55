//! The report that people read.

use cfsm_model::{Overrides, Source};
use cfsm_report::{Document, TraceFiles};
use cfsm_verify::{Options, Progress};

use crate::{Done, Scratch};

#[test]
fn each_finding_is_told_in_the_protocols_terms() {
    let cases = [
        ("sound", "sound.yaml"),
        ("deadlocks", "stuck.yaml"),
        ("full_channels", "full.yaml --check deadlock"),
        ("faults", "faults.yaml"),
        ("beyond_the_bound", "flood.yaml --bound 4"),
        ("deepened", "flood.yaml"),
        ("masked_timer", "masked-timer.yaml"),
        ("strict_deadline", "strict-stuck.yaml"),
        ("overflow", "flood.yaml --check overflow --bound 2"),
        ("long_range_error", "counter.yaml --set TOP=1000"),
        ("livelock_and_starvation", "retry.yaml --check all"),
        ("few_of_many_machines", "relay.yaml"),
        ("many_machines", "relay.yaml --set N=12"),
        ("odd_names", "names.yaml --check unspecified-reception"),
        ("stopped", "endless.yaml --max-states 1"),
        (
            "several_models",
            "sound.yaml typos.yaml flood.yaml --check deadlock --bound 4",
        ),
    ];
    let scratch = Scratch::new();
    for (name, arguments) in cases {
        let Done { status, out, err } = scratch.run(arguments);
        let out = out.replace("cfsm-traces\\", "cfsm-traces/");
        let transcript = format!("{out}--- stderr\n{err}--- status {status}");
        insta::assert_snapshot!(name, transcript, arguments);
    }
}

#[test]
fn output_is_the_same_at_every_thread_count() {
    let scratch = Scratch::new();
    for format in ["text", "json"] {
        let arguments = format!("retry.yaml faults.yaml stuck.yaml --check all --format {format}");
        let run = |threads: u32| scratch.run(&format!("{arguments} --threads {threads}")).out;
        assert_eq!(run(1), run(4), "{format}");
    }
}

#[test]
fn names_cannot_steer_the_terminal() {
    let scratch = Scratch::new();
    for arguments in [
        "names.yaml",
        "names.yaml --format json",
        "names.yaml --check \u{1b}[2J",
    ] {
        // With colour forced, nothing is stripped on the way out.
        let output = scratch
            .command(arguments)
            .env("CLICOLOR_FORCE", "1")
            .output();
        let done = Done::from(output.unwrap());
        let all = done.out + &done.err;
        assert!(all.contains("[2J"), "{arguments} shows the name");
        for raw in ["\u{1b}[2J", "\u{202e}", "\u{9b}", "\u{7}", "Ser\nver"] {
            assert!(!all.contains(raw), "{arguments} prints {raw:?}");
        }
    }
}

#[test]
fn a_chart_fits_a_terminal_of_any_width() {
    let scratch = Scratch::new();
    for (file, parameters) in [
        ("names.yaml", vec![]),
        ("relay.yaml", vec![("N".into(), "12".into())]),
    ] {
        let source = Source::read(&scratch.path(file)).unwrap();
        let overrides = Overrides {
            parameters,
            ..Overrides::default()
        };
        let model = &cfsm_model::load(source, &overrides).unwrap();
        let report =
            &cfsm_verify::verify(model, &Options::default(), &Progress::default()).unwrap();
        let trace_files = &TraceFiles::new();
        for width in 0..=160 {
            let styled = Document::new(model, report, trace_files).text(width, None);
            let text = anstream::adapter::strip_str(&styled).to_string();
            // The chart is the paragraph after the first error and its source lines.
            let mut paragraphs = text.split("\n\n").skip_while(|it| !it.starts_with("error"));
            let chart = paragraphs.nth(1).unwrap();
            assert!(chart.contains(" 2  "), "{file} at {width}:\n{chart}");
            let widest = chart
                .lines()
                .map(unicode_width::UnicodeWidthStr::width)
                .max();
            assert!(widest <= Some(width.max(30)), "{file} at {width}:\n{chart}");
        }
    }
}
