//! Signals, pipes, terminals and the system's limits.

use std::io::{self, BufRead, BufReader, Read};
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use crate::{BINARY, Done, Scratch};

impl Scratch {
    /// Runs a script in which `$0` is the binary.
    pub(crate) fn shell(&self, script: &str) -> Done {
        let output = self.program("sh").args(["-c", script, BINARY]).output();
        output.unwrap().into()
    }
}

#[test]
fn ctrl_c_and_sigterm_end_with_a_report_that_is_no_pass() {
    let scratch = Scratch::new();
    for signal in ["INT", "TERM"] {
        let mut command = scratch.command("sound.yaml endless.yaml --format json --timeout 60s");
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut out = BufReader::new(child.stdout.take().unwrap());
        // The first report shows that the command is past its start.
        out.read_line(&mut String::new()).unwrap();
        scratch.shell(&format!("kill -{signal} {}", child.id()));

        let mut report = String::new();
        out.read_to_string(&mut report).unwrap();
        assert!(report.contains(r#""stopped":"interrupt""#), "{report}");
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
}

#[test]
fn a_limit_stops_loading_too_and_says_where_it_came_from() {
    let scratch = Scratch::new();
    scratch.write("copies.yaml", "
A: {Initial: s, Variables: {x: 0..1900000}, Transitions: [{for: i in 0..1900000, from: s, to: s, event: τ, do: x = i}]}
Z: {Initial: s, Final: s, Transitions: []}");
    scratch.expect_all(&[
        ("copies.yaml --timeout 10ms", 3, "loading the model stopped"),
        (
            "graph copies.yaml --max-memory 30MiB",
            3,
            "30.0 MiB, from `--max-memory`",
        ),
        (
            "endless.yaml --max-memory 16MiB",
            3,
            "16.0 MiB, from `--max-memory`",
        ),
    ]);
}

#[test]
#[cfg(target_os = "linux")]
fn neither_a_long_run_nor_many_threads_use_up_the_address_space() {
    let scratch = Scratch::new();
    let long = scratch.shell("ulimit -v 300000; $0 counter.yaml --set TOP=300000 --format json");
    assert_eq!(long.json()["checks"]["range"]["verdict"], "violated");
    let wide = scratch
        .shell("ulimit -v 600000; $0 endless.yaml --threads 16 --max-states 300000 --format json");
    assert_eq!(wide.json()["stopped"], "max-states");
}

#[test]
fn a_closed_pipe_ends_quietly_and_passes_no_unchecked_model() {
    let scratch = Scratch::new();
    for (models, status) in [
        ("sound.yaml", 0),
        ("stuck.yaml", 1),
        ("sound.yaml stuck.yaml", 3),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let done = Done::from(scratch.command(models).stdout(writer).output().unwrap());
        assert_eq!((done.status, done.err.as_str()), (status, ""), "{models}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_report_that_cannot_be_written_is_an_error() {
    let done = Scratch::new().shell("$0 sound.yaml > /dev/full");
    assert_eq!(done.status, 2);
    assert!(done.err.contains("cannot write the result"), "{}", done.err);
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_on_address_space_stops_the_search_and_not_the_process() {
    let done = Scratch::new().shell("ulimit -v 60000; $0 endless.yaml --format json");
    assert_eq!(done.status, 3, "{done:?}");
    assert_eq!(done.json()["stopped"], "max-memory");
}

#[test]
#[cfg(target_os = "linux")]
fn a_model_is_checked_even_if_no_thread_can_start() {
    let script = "ulimit -v 500000; RUST_MIN_STACK=1000000000 $0 stuck.yaml";
    let done = Scratch::new().shell(script);
    assert_eq!((done.status, done.err.as_str()), (1, ""));
}

#[test]
#[ignore = "needs tmux"]
fn a_terminal_gets_progress_and_then_a_report_in_colour_unless_told_otherwise() {
    for (setting, has_colour) in [("NO_COLOR=", true), ("NO_COLOR=1", false)] {
        let scratch = Scratch::new();
        let tmux = |command: &str| scratch.shell(&format!("tmux -u -S ./tmux {command}")).out;
        let screen_with = |words: &str| {
            let screens = (0..200).map(|_| {
                sleep(Duration::from_millis(50));
                tmux("capture-pane -p -e")
            });
            screens.into_iter().find(|screen| screen.contains(words))
        };
        // An echoed `^C` would push the cursor off the line of progress.
        let script =
            format!("stty -echo; trap : INT; {setting} $0 endless.yaml --timeout 20s; sleep 20");
        tmux(&format!(
            "new-session -d -x 80 -y 24 sh -c '{script}' \"$0\""
        ));
        let searching = screen_with("searching");
        tmux("send-keys C-c");
        let report = screen_with("let the check run");
        tmux("kill-server");

        assert!(searching.is_some(), "{setting}");
        let report = report.unwrap();
        assert!(!report.contains("searching"), "{report}");
        assert_eq!(report.contains('\u{1b}'), has_colour, "{report}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn neither_a_long_run_nor_many_handshakes_of_a_process_use_up_the_memory() {
    let scratch = Scratch::new();
    let bits = (0..19).map(|n| {
        format!(
            "Z{n} = i{n}.'d{n}.O{n}; O{n} = i{n}.'i{m}.d{m}.'d{n}.Z{n};",
            m = n + 1
        )
    });
    let [zeros, hidden] = [("Z#", " | "), ("i#, d#", ", ")].map(|(form, joint)| {
        Vec::from_iter((0..19).map(|n| form.replace('#', &n.to_string()))).join(joint)
    });
    scratch.write(
        "long.ccs",
        format!(
            "{} T = 'i0.d0.T; P = (T | {zeros}) \\ {{{hidden}, i19}};",
            String::from_iter(bits)
        ),
    );
    let long = scratch
        .shell("ulimit -v 600000; $0 long.ccs:P --format json")
        .json();
    assert_eq!(
        long["checks"]["deadlock"]["summary"],
        "found by a run too long to show"
    );

    let doublings = (0..12).map(|n| format!("A{} = A{n} | A{n};", n + 1));
    scratch.write(
        "wide.ccs",
        format!("A0 = a.A0 + 'a.A0; {}", String::from_iter(doublings)),
    );
    assert_eq!(
        scratch
            .shell("ulimit -v 400000; $0 wide.ccs:A12 --timeout 2s")
            .status,
        3
    );
}

#[test]
#[cfg(unix)]
fn the_time_limit_covers_a_pipe_that_never_ends() {
    let done = Scratch::new().shell("mkfifo silent; $0 silent --timeout 50ms");
    assert!(
        done.status == 3 && done.err.contains("time limit"),
        "{}",
        done.err
    );
}
