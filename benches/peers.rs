//! Times the full search beside SPIN and, with `--features stateright`, Stateright.
//! Each peer has to count the same states.
//!
//! `cargo bench --bench peers [--features stateright] [-- FAMILY...]`

mod common;

use std::path::Path;

use common::{BINARY, FAMILIES, MODELS, Measured, check, is_selected, measure};

/// The faster of SPIN's two exact searches, with its table sized in advance. Compiling is not timed.
fn spin(folder: &Path, model: &[&str], states: u64) -> Measured {
    let program = measure(
        folder,
        &[&[BINARY, "convert", "--to", "promela"], model].concat(),
    )
    .out;
    std::fs::write(folder.join("m.pml"), program).expect("a scratch file");
    let run = |order: &str| {
        let flags = "-O2 -w -DSAFETY -DNOFAIR -DNOBOUNDCHECK -DNOREDUCE -DVECTORSZ=2048";
        let build =
            format!("spin -DFULL_BLOCKS -o1 -o2 -o3 -a m.pml && cc {flags} {order} -o pan pan.c");
        measure(folder, &["sh", "-c", &build]);
        let sizes = [
            format!("-m{}", 2 * states + 9),
            format!("-w{}", (states.ilog2() + 1).max(20)),
        ];
        let run = measure(folder, &["./pan", "-E", "-n", &sizes[0], &sizes[1]]);
        let line = run.out.lines().find(|line| line.contains("states, stored"));
        let counted = line.and_then(|line| line.split_whitespace().next()?.parse().ok());
        (counted == Some(states)).then_some(run)
    };
    let runs = ["", "-DBFS"].into_iter().filter_map(run);
    runs.min_by(|a, b| a.seconds.total_cmp(&b.seconds))
        .expect("SPIN counts the same states")
}

/// Stateright has no language, so it gets its successors from our interpreter.
#[cfg(feature = "stateright")]
mod in_stateright {
    use cfsm_model::{Overrides, Source};
    use cfsm_system::{Attempt, System};
    use stateright::{Checker, Model, Property};

    struct Peer(System<'static>);

    impl Model for Peer {
        type State = Vec<u64>;
        type Action = Vec<u64>;

        fn init_states(&self) -> Vec<Vec<u64>> {
            vec![self.0.initial()]
        }

        fn actions(&self, state: &Vec<u64>, targets: &mut Vec<Vec<u64>>) {
            self.0.attempt_all(state, |_, attempt| {
                if let Attempt::Fired(firing) = attempt {
                    targets.push(firing.target.to_vec());
                }
            });
        }

        fn next_state(&self, _: &Vec<u64>, target: Vec<u64>) -> Option<Vec<u64>> {
            Some(target)
        }

        fn properties(&self) -> Vec<Property<Self>> {
            vec![Property::always("keeps the search going", |_, _| true)]
        }
    }

    pub(crate) fn count(path: &str, setting: &str, bound: &str) -> usize {
        let (name, value) = setting.split_once('=').expect("a setting");
        let overrides = Overrides {
            parameters: vec![(name.into(), value.into())],
            ..Overrides::default()
        };
        let model = cfsm_model::load(Source::read(path.as_ref()).expect("a file"), &overrides);
        let model = Box::leak(Box::new(model.expect("a model")));
        let checker = Peer(System::new(model, bound.parse().expect("a bound"), &[])).checker();
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        checker
            .threads(threads)
            .spawn_bfs()
            .join()
            .unique_state_count()
    }
}

fn main() {
    #[cfg(feature = "stateright")]
    if let [_, mode, path, _, setting, _, bound] = &std::env::args().collect::<Vec<_>>()[..]
        && mode == "--stateright"
    {
        return print!("{}", in_stateright::count(path, setting, bound));
    }
    let scratch = tempfile::tempdir().expect("a scratch folder");
    let folder = scratch.path();
    println!("| Model | States | cfsm-check | SPIN | Stateright |\n|---|--:|--:|--:|--:|");
    for (family, parameter, [_, size], bound) in FAMILIES.into_iter().filter(|it| is_selected(it.0))
    {
        let (path, setting, bound) = (
            format!("{MODELS}/{family}.yaml"),
            format!("{parameter}={size}"),
            bound.to_string(),
        );
        let model = [&*path, "--set", &setting, "--bound", &bound];
        let (ours, states) = check(folder, &[&model[..], &["--reduce", "off"]].concat());
        let stateright = cfg!(feature = "stateright").then(|| {
            let this = std::env::current_exe().expect("a path");
            let run = measure(
                folder,
                &[&[&*this.to_string_lossy(), "--stateright"], &model[..]].concat(),
            );
            assert_eq!(
                run.out,
                states.to_string(),
                "Stateright counts the same states"
            );
            run
        });
        let cell = |run: &Measured| format!("{:.2} s, {:.0} MiB", run.seconds, run.mebibytes);
        let peers = [
            cell(&spin(folder, &model, states)),
            stateright.as_ref().map_or(String::new(), cell),
        ];
        println!(
            "| {family} {setting} | {states} | {} | {} |",
            cell(&ours),
            peers.join(" | ")
        );
    }
}
