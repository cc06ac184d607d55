//! Files as people really bring them, and the mistakes that they make.

use crate::Scratch;

const PING: &str = "\
Client:
  Initial: idle
  Transitions:
    - {from: idle, to: waiting, event: -ping, channel: Server}
    - {from: waiting, to: idle, event: +pong}
Server:
  Initial: ready
  Variables: {up: {type: bool, initial: true}}
  Transitions:
    - {from: ready, to: ready, event: [+ping, -pong], channel: Client, when: up and up}
";

#[test]
fn other_spellings_give_the_plain_files_report() {
    let scratch = Scratch::new();
    scratch.write("m.yaml", PING);
    let plain = scratch.run("m.yaml");
    for (old, new) in [
        ("Client:\n", "$schema: model.schema.json\nClient:\n"),
        ("Initial: idle", "Initial: !!str idle"),
        ("Transitions:", "Transitions: !!seq"),
        ("initial: true", "initial: True"),
    ] {
        scratch.write("m.yaml", PING.replace(old, new));
        let done = scratch.run("m.yaml");
        assert_eq!(
            (done.out.as_str(), done.err.as_str()),
            (plain.out.as_str(), ""),
            "{new}"
        );
    }
}

#[test]
fn each_mistake_is_told_at_its_line_with_its_cure() {
    let property = "Properties:\n  p: Server.up\nServer:\n";
    let state = "Properties:\n  p: {invariant: Client == idle}\nServer:\n";
    let scratch = Scratch::new();
    for (old, new, line, cure) in [
        ("up and up", "up AND up", 10, "lower case"),
        ("[+ping, -pong]", "+ping/-pong", 10, "[+ping, -pong]"),
        ("[+ping, -pong]", "+ping -pong", 10, "[+ping, -pong]"),
        ("Initial: idle", "Initial: Idle", 2, "did you mean `idle`"),
        ("from: waiting", "from: wating", 5, "did you mean `waiting`"),
        ("  Initial: ready", "   Initial: ready", 7, "indent"),
        (
            "event: -ping",
            "event: Server!ping",
            4,
            "`event: -ping, channel: Server`",
        ),
        ("event: -ping", "event: ping!", 4, "write `-ping`"),
        ("channel: Server}", "channel: Server", 4, "never closed"),
        ("Server:\n", property, 7, "{invariant: Server.up}"),
        ("Server:\n", state, 7, "`Client @ idle`"),
    ] {
        scratch.write("m.yaml", PING.replace(old, new));
        let told = scratch.run("m.yaml").err;
        assert!(
            told.contains(&format!("m.yaml:{line}:")) && told.contains(cure),
            "{new}\n{told}"
        );
    }
}

#[test]
fn a_language_that_is_not_supported_is_named() {
    let scratch = Scratch::new();
    scratch.write("m.pml", "active proctype P() {\n  do :: skip od\n}\n");
    scratch.write(
        "pml.txt",
        "mtype = {ping};\nchan c = [1] of {mtype};\nactive proctype P() { c!ping }\n",
    );
    scratch.write("timed.ccs", "Light = 5.off.Light;\n");
    scratch.write("open.ccs", "Idle = coin.Paid\nPaid = tea.Idle;\n");
    scratch.expect_all(&[
        ("m.pml", 2, "Promela"),
        ("pml.txt", 2, "Promela"),
        ("timed.ccs", 2, "timed CCS"),
        ("open.ccs:Idle", 2, "`;`"),
    ]);
}

#[test]
fn the_files_of_caal_and_chorgram_are_read() {
    let scratch = Scratch::new();
    scratch.write(
        "hide.ccs",
        "Worker = job.'log.'done.Worker;\nQuiet = Worker[tau/log];\nSpec = job.'done.Spec;",
    );
    let formula = |text: &str| serde_json::json!({"className": "HML", "options": {"process": "One", "definitions": "", "topFormula": text}});
    let relation = serde_json::json!({"className": "Bisimulation", "options": {"firstProcess": "One", "secondProcess": "Two", "type": "strong"}});
    let project = serde_json::json!({
        "ccs": "One = tick.One;\nTwo = tick.tick.Two;",
        "properties": [formula("<tick>tt;"), relation, formula("[tick]ff;")],
    });
    scratch.write("clock.caal", project.to_string());
    scratch.write(
        "shop.fsa",
        "
.outputs Shop
.state graph
open Guest ? order busy
busy 1 ! bill shut
.marking open
.end
.outputs Guest
.state graph
hungry Shop ! order waiting
waiting Shop ? bill fed
.marking hungry
.end",
    );
    scratch.expect_all(&[
        (
            "compare hide.ccs:Quiet hide.ccs:Spec --weak",
            0,
            "✔ bisimilar",
        ),
        ("clock.caal", 1, "✘ hml-3"),
        ("clock.caal --skip hml-3", 0, "✔ bisimilar-2"),
        ("clock.caal:Two", 0, "✔ deadlock"),
        ("shop.fsa", 0, "Guest -> Shop"),
    ]);
}
