//! The published schemas accept what the project ships and writes, and catch mistakes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A function that says why a value does not fit the schema of that name.
fn misfit(name: &str) -> impl Fn(&Value) -> Option<String> {
    let text = fs::read_to_string(format!("{ROOT}/schema/{name}.schema.json")).unwrap();
    let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
    compiler
        .add_resource("urn:cfsm", serde_json::from_str(&text).unwrap())
        .unwrap();
    let schema = compiler.compile("urn:cfsm", &mut schemas).unwrap();
    move |value| {
        schemas
            .validate(value, schema)
            .err()
            .map(|error| format!("{error:#}"))
    }
}

/// A file as an editor reads it.
fn as_json(path: &Path) -> Value {
    serde_saphyr::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn every_shipped_model_fits_the_schema() {
    let folders = ["models", "models/defects"]
        .map(|folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap());
    let paths = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    let models: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == "yaml"))
        .collect();
    assert!(!models.is_empty());
    for model in models {
        assert_eq!(misfit("model")(&as_json(&model)), None, "{model:?}");
    }
}

#[test]
fn the_schema_catches_misspelt_keys_in_any_case() {
    assert_eq!(
        misfit("model")(&json!({"A": {"INITIAL": "s", "transitions": [{"From": "s"}]}})),
        None
    );
    let wrong = [
        json!({"A": {"Transition": []}}),
        json!({"A": {"Transitions": [{"form": "s"}]}}),
        json!({"Channels": {"C": {"faults": ["loose"]}}}),
    ];
    for model in wrong {
        assert!(misfit("model")(&model).is_some(), "{model}");
    }
}

#[test]
#[cfg(unix)]
fn reports_and_traces_fit_their_schemas() {
    let (traces, misfits) = (
        tempfile::tempdir().unwrap(),
        [misfit("report"), misfit("trace")],
    );
    let calls = [
        "models/defects/*.yaml models/*.ccs models/absent.yaml --check all",
        "models/*.yaml --set BUG=1 --bound 2 --max-states 2000",
        "models/bounded-retransmission.yaml --unbounded --show-reachable",
        "models/retransmission.yaml --faults lose --fairness none --ltl 'G F deliver' --hml '<<accept>>tt'",
        "models/fischer.yaml --free WAIT",
    ];
    for call in calls {
        let mut shell = std::process::Command::new("sh");
        shell.args([
            "-c",
            &format!("\"$0\" {call} --format json --traces \"$1\""),
            env!("CARGO_BIN_EXE_cfsm-check"),
        ]);
        let out = shell
            .arg(traces.path())
            .current_dir(ROOT)
            .output()
            .unwrap()
            .stdout;
        assert!(!out.is_empty(), "{call}");
        for report in serde_json::Deserializer::from_slice(&out).into_iter() {
            assert_eq!(misfits[0](&report.unwrap()), None, "{call}");
        }
    }
    for other in ["models/retransmission.ccs:Lossy", "models/absent.yaml"] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_cfsm-check"));
        let out = command
            .args([
                "compare",
                "models/retransmission.yaml",
                other,
                "--format=json",
            ])
            .current_dir(ROOT)
            .output()
            .unwrap();
        assert_eq!(
            misfit("comparison")(&serde_json::from_slice(&out.stdout).unwrap()),
            None
        );
    }
    let files: Vec<_> = fs::read_dir(&traces)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(files.len() > 20);
    for file in files {
        assert_eq!(
            misfits[1](&serde_json::from_slice(&fs::read(&file).unwrap()).unwrap()),
            None,
            "{file:?}"
        );
    }
    assert!(
        misfits
            .iter()
            .all(|misfit| misfit(&json!({"format": 1, "cfsm_trace": 1})).is_some())
    );
}

/// To renew the files, set `INSTA_UPDATE=always`, as for the snapshots.
#[test]
fn the_published_schemas_are_those_of_the_types() {
    for (name, schema) in cfsm_report::schemas() {
        let (path, text) = (
            format!("{ROOT}/schema/{name}.schema.json"),
            format!("{:#}\n", schema.as_value()),
        );
        if std::env::var_os("INSTA_UPDATE").is_some_and(|it| it == "always") {
            fs::write(&path, &text).unwrap();
        }
        assert!(
            fs::read_to_string(&path).unwrap() == text,
            "{path} is out of date"
        );
    }
}
