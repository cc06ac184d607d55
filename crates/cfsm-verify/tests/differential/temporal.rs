//! Holds `ltl` to a naive checker, and both logics to what a higher bound shows.

use std::cell::RefCell;
use std::collections::BTreeSet;

use cfsm_graph::Budget;
use cfsm_model::{Fairness, Logic, Model, Overrides, PropertyKind};
use cfsm_verify::trace::{Ending, Trace};
use cfsm_verify::{Defect, Limits, Options, Outcome, Progress, Reduction, Verdict, verify};
use fastrand::Rng;

use crate::agreement::{Agreement, replay, same};
use crate::naive::Graph;
use crate::trial::{every_check, for_small_models};

/// Formulas that fairness decides, and others of every shape.
const SHAPES: [&str; 18] = [
    "p W q",
    "[] (p <-> <> q)",
    "F p",
    "G F p",
    "F G p",
    "G (p -> F q)",
    "G F p -> G F q",
    "G F (p || q)",
    "F G !p || G F q",
    "p U q",
    "p R !q",
    "!(p U (q R p))",
    "G (p -> X q)",
    "G (p -> X (!p U q))",
    "X X p || F (q && X !q)",
    "G !(p && q)",
    "(F p) U (G q)",
    "!G (F p && F q)",
];

const HML_SHAPES: [&str; 5] = [
    "X min= [-]ff or <->X",
    "X max= <->tt and [-]X",
    "Y min= Z or <->Y; Z max= <tau>Z",
    "X max= <<@>>tt and [[@]]X",
    "X min= <@>tt or (<->tt and [-]X)",
];

fn random_ltl(model: &Model, rng: &mut Rng) -> String {
    let shape = SHAPES[rng.usize(..SHAPES.len())];
    let movers = Vec::from_iter(model.transitions.iter().map(|it| it.machine));
    let mut atom = || match (rng.choice(&model.actions.raw), rng.choice(&movers)) {
        (Some(action), _) if rng.bool() => action.name.clone(),
        (_, Some(&id)) => {
            let machine = &model.machines[id];
            let state = rng.choice(&machine.states.raw).unwrap();
            format!("{{{} @ {}}}", machine.name, state.name)
        }
        _ => "true".to_owned(),
    };
    let (p, q) = (atom(), atom());
    let piece = |c| match c {
        'p' => p.clone(),
        'q' => q.clone(),
        other => other.to_string(),
    };
    shape.chars().map(piece).collect()
}

fn with_logic(model: &Model, logic: Logic) -> Model {
    let overrides = Overrides {
        logic,
        ..Overrides::default()
    };
    cfsm_model::load(model.source.clone(), &overrides).unwrap()
}

/// The outcome of the model's last property. Its traces have to replay.
fn outcome(model: &Model, mut options: Options) -> Agreement<Outcome> {
    let name = &model.properties.last().unwrap().name;
    options.checks.only = vec!["deadlock".to_owned(), name.clone()];
    let mut report = verify(model, &options, &Progress::default()).map_err(|it| it.to_string())?;
    let outcome = report.outcomes.pop().unwrap();
    for (trace, found) in Trace::all(model, report.bound, &outcome).zip(&outcome.counterexamples) {
        let trace = Trace::parse(&serde_json::to_string(&trace).unwrap()).unwrap();
        let progress = Progress::default();
        let budget = Budget::new(&Limits::default(), &progress);
        let model = cfsm_model::load(trace.source(), &trace.overrides()).unwrap();
        let is_reproduced = matches!(trace.verify(&model, &budget).ending, Ending::Reproduced(_));
        same(&format!("{found:?} replays"), is_reproduced, true)?;
    }
    Ok(outcome)
}

fn rng_for(graph: &Graph) -> Rng {
    Rng::with_seed(
        graph.nodes.len() as u64 * 7919 + graph.semantics.model.source.text().len() as u64,
    )
}

#[test]
fn ltl_agrees_with_a_naive_checker() {
    let verdicts = RefCell::new(BTreeSet::new());
    for_small_models(1000, |graph| {
        if graph.has_range_error() || graph.nodes.len() > 300 {
            return Ok(());
        }
        let mut rng = rng_for(graph);
        for _ in 0..4 {
            let text = random_ltl(graph.semantics.model, &mut rng);
            let mut pair = Vec::new();
            for fairness in [Fairness::Full, Fairness::None] {
                let logic = Logic {
                    ltl: vec![text.clone()],
                    fairness,
                    ..Logic::default()
                };
                let model = with_logic(graph.semantics.model, logic);
                let Some(PropertyKind::Ltl(formula)) = model.properties.last().map(|it| &it.kind)
                else {
                    unreachable!("the formula is the last property")
                };
                let expected = graph.ltl(formula, fairness == Fairness::Full);
                let found = outcome(&model, every_check(graph))?;
                let mut is_prefix = false;
                for counterexample in &found.counterexamples {
                    replay(graph.semantics, &counterexample.run)?;
                    is_prefix = counterexample.run.loop_start.is_none()
                        && matches!(
                            counterexample.defect,
                            Defect::Ltl {
                                is_final: false,
                                ..
                            }
                        );
                }
                // The naive checker needs a whole fair run, which the bound may hide.
                if !(is_prefix && expected == "unknown") {
                    same(
                        &format!("{text}, {fairness:?}"),
                        found.verdict.name(),
                        expected,
                    )?;
                }
                pair.push(expected);
            }
            verdicts.borrow_mut().insert(pair);
        }
        Ok(())
    });
    let telling = [
        ["proved", "proved"],
        ["proved", "violated"],
        ["bounded", "violated"],
        ["unknown", "violated"],
        ["violated", "violated"],
    ];
    for pair in telling {
        assert!(verdicts.borrow().contains(&pair[..]), "no case is {pair:?}");
    }
}

#[test]
fn no_search_contradicts_another() {
    for_small_models(150, |graph| {
        let (model, mut rng) = (graph.semantics.model, rng_for(graph));
        let action = rng.choice(&model.actions.raw).map_or("tau", |it| &it.name);
        let hml = vec![rng.choice(HML_SHAPES).unwrap().replace('@', action)];
        let ltl = vec![random_ltl(model, &mut rng)];
        for (hml, ltl) in [(hml, Vec::new()), (Vec::new(), ltl)] {
            let logic = Logic {
                hml,
                ltl,
                ..Logic::default()
            };
            let model = with_logic(model, logic.clone());
            let mut searches = [(); 5].map(|()| every_check(graph));
            searches[1].reduction = Reduction::On;
            searches[2].bound = 1.try_into().ok();
            searches[3].limits.max_states = Some(graph.nodes.len() as u64 / 2);
            (searches[4].unbounded, searches[4].limits.max_states) = (true, Some(2000));
            let verdicts = searches.map(|options| Ok(outcome(&model, options)?.verdict));
            let verdicts = verdicts.into_iter().collect::<Agreement<Vec<_>>>()?;
            same("with reduction", verdicts[1], verdicts[0])?;
            if verdicts.contains(&Verdict::Proved) && verdicts.contains(&Verdict::Violated) {
                return Err(format!("{logic:?}: {verdicts:?}"));
            }
        }
        Ok(())
    });
}
