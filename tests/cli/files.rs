//! Nothing that a user has is lost by what a command writes.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::Scratch;

#[test]
fn an_input_is_never_replaced() {
    let scratch = Scratch::new();
    let files = [
        ("p.txt", "P = a.P;"),
        ("a.txt", "C: S!a; end\nS: C?a; end"),
        ("b.txt", "C: end\nS: end"),
    ];
    files
        .iter()
        .for_each(|(name, text)| scratch.write(name, text));
    scratch.expect_all(&[
        ("--input-format ccs p.txt:P --html p.txt", 2, "is an input"),
        (
            "graph --input-format ccs p.txt:P --format dot -o ./p.txt",
            2,
            "is an input",
        ),
        (
            "--input-format kmc --html a.txt b.txt",
            2,
            "not written by cfsm-check",
        ),
    ]);
    files
        .iter()
        .for_each(|(name, text)| assert_eq!(scratch.read(name), *text));
}

#[test]
fn standard_output_is_written_to_and_a_replaced_file_keeps_its_mode() {
    let scratch = Scratch::new();
    scratch.shell("echo earlier > log; $0 graph sound.yaml --format mermaid -o /dev/stdout >> log");
    assert!(scratch.read("log").starts_with("earlier\nflowchart"));

    scratch.run("sound.yaml --html page.html");
    fs::set_permissions(scratch.path("page.html"), fs::Permissions::from_mode(0o600)).unwrap();
    scratch.run("stuck.yaml --html page.html");
    assert!(scratch.read("page.html").contains("stuck.yaml"));
    assert_eq!(
        scratch
            .path("page.html")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[test]
fn a_trace_replaces_only_one_of_the_same_model() {
    let scratch = Scratch::new();
    scratch.shell("mkdir a b; cp stuck.yaml a/m.yaml; cp stuck.yaml b/m.yaml");
    let file = |model| scratch.report(model)["checks"]["deadlock"]["trace_file"].clone();
    let files = ["a/m.yaml", "b/m.yaml", "./a/m.yaml", "b/m.yaml"].map(file);
    assert_ne!(files[0], files[1]);
    assert_eq!(files[..2], files[2..]);
}
