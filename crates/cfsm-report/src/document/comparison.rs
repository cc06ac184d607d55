//! What a document says of a comparison of two systems.

use cfsm_verify::behaviour::Observable;
use cfsm_verify::compare::{Comparison, Relation};
use cfsm_verify::{Doubt, Statistics, Verdict};
use schemars::JsonSchema;
use serde::Serialize;

use super::answer::{Completion, FORMAT, VerdictEntry};
use super::notes::{QUIESCENCE, figures, uses_quiescent};
use crate::limits::{stop_phrase, stop_remedy};
use crate::verdicts::{RANGE_REMEDY, bound_remedy};
use crate::words::{listed, quoted, settings, visible};

const LETTERS: [&str; 2] = ["A", "B"];
const MOST_ACTIONS: usize = 8;

/// The report on a comparison.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ComparisonDocument {
    #[serde(flatten)]
    pub(crate) entry: ComparisonEntry,
    #[serde(flatten)]
    pub(crate) answer: VerdictEntry,
    /// Each system's letter, with its name and the size of its search.
    #[serde(skip)]
    pub(crate) figures: [(&'static str, Vec<String>); 2],
    #[serde(skip)]
    pub(crate) notes: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct ComparisonEntry {
    format: u32,
    pub(crate) relation: &'static str,
    /// Whether internal steps went unobserved.
    weak: bool,
    /// `null` for two processes.
    bound: Option<u32>,
    #[serde(flatten)]
    completion: Completion,
    /// A and B.
    systems: [SystemEntry; 2],
    /// The actions whose values are ignored, since one system gives none.
    values_ignored: Vec<String>,
    pub(crate) difference: Option<DifferenceEntry>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct SystemEntry {
    model: String,
    states: u64,
    transitions: u64,
    depth: u64,
    bound_hit: bool,
    /// The actions that only this system was seen to do.
    own_actions: Vec<String>,
}

/// Something that is true of one system, and false of the other.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct DifferenceEntry {
    /// `A` or `B`.
    pub(crate) true_of: &'static str,
    #[serde(skip)]
    pub(crate) false_of: &'static str,
    /// In Hennessy-Milner logic.
    pub(crate) formula: String,
    /// The actions, if all that it says is that they can happen in turn.
    pub(crate) trace: Option<Vec<String>>,
}

impl ComparisonDocument {
    /// Names and words everything in a comparison at a bound.
    pub fn new(subjects: [&dyn Observable; 2], bound: u32, found: &Comparison) -> Self {
        let identities = subjects.map(Observable::identity);
        let models = || identities.iter().filter_map(|(_, model)| *model);
        let summary = match found.verdict {
            Verdict::Proved | Verdict::Violated => claim(found, found.verdict == Verdict::Proved),
            Verdict::Bounded => format!("within bound {bound}, {}", claim(found, true)),
            Verdict::Unknown(Doubt::Bound) => format!(
                "within bound {bound}, {}; a step that the bound cut might mend that",
                claim(found, false)
            ),
            Verdict::Unknown(Doubt::RangeError) => "a range error hides some states".to_owned(),
            Verdict::Unknown(_) => found.stopped.map_or("stopped", stop_phrase).to_owned(),
        };
        let remedy = |doubt| match doubt {
            Doubt::Bound => bound_remedy(bound, ""),
            Doubt::RangeError => RANGE_REMEDY.to_owned(),
            _ => stop_remedy(
                found.stopped,
                found.limit,
                found.searches.iter().any(|it| it.has_grown),
                "or make the system smaller",
            ),
        };
        let line = |at: usize| {
            let ((title, model), search) = (&identities[at], &found.searches[at]);
            let ending = search.stopped.map(stop_phrase).or(match search.gap {
                Some(Doubt::Bound) => Some("cut by the bound"),
                Some(Doubt::RangeError) => Some("with a range error"),
                _ => None,
            });
            let settings = model
                .map(|model| settings(model, bound))
                .unwrap_or_default();
            (
                LETTERS[at],
                [
                    vec![visible(title)],
                    settings,
                    figures(search),
                    Vec::from_iter(ending.map(String::from)),
                ]
                .concat(),
            )
        };
        let system = |at: usize| {
            let Statistics {
                states,
                transitions,
                depth,
                gap,
                ..
            } = found.searches[at];
            SystemEntry {
                model: identities[at].0.clone(),
                states,
                transitions,
                depth,
                bound_hit: gap == Some(Doubt::Bound),
                own_actions: found.unshared[at].clone(),
            }
        };
        let list = |actions: &[String]| listed(actions.iter().map(quoted), "and", MOST_ACTIONS);
        let unshared = LETTERS
            .iter()
            .zip(&found.unshared)
            .filter(|(_, actions)| !actions.is_empty() && found.difference.is_some());
        let mut notes =
            Vec::from_iter(unshared.map(|(letter, actions)| {
                format!("only {letter} was seen to do {}", list(actions))
            }));
        notes.extend((!found.blurred.is_empty()).then(|| {
            format!(
                "the values of {} are ignored, since one system gives none",
                list(&found.blurred)
            )
        }));
        notes.extend(models().any(uses_quiescent).then(|| QUIESCENCE.to_owned()));
        Self {
            entry: ComparisonEntry {
                format: FORMAT,
                relation: found.relation.name(),
                weak: found.is_weak,
                bound: models().next().map(|_| bound),
                completion: found.stopped.into(),
                systems: [0, 1].map(system),
                values_ignored: found.blurred.clone(),
                difference: found.difference.as_ref().map(|it| DifferenceEntry {
                    true_of: LETTERS[it.holder],
                    false_of: LETTERS[1 - it.holder],
                    formula: it.formula.to_string(),
                    trace: it.trace.clone(),
                }),
            },
            answer: VerdictEntry::new(found.verdict, summary, remedy),
            figures: [0, 1].map(line),
            notes,
        }
    }
}

/// That the relation holds, or that it fails.
fn claim(found: &Comparison, holds: bool) -> String {
    let (adverb, kind) = if found.is_weak {
        ("weakly", "weak")
    } else {
        ("strongly", "strong")
    };
    let not = if holds { "" } else { "not " };
    match (found.relation, holds) {
        (Relation::Bisimilar, _) => format!("A and B are {not}{adverb} bisimilar"),
        (Relation::Similar, true) => format!("A and B {adverb} simulate each other"),
        (Relation::Similar | Relation::Simulated, _) => {
            let holder = found.difference.as_ref().map_or(0, |it| it.holder);
            let (first, second) = (LETTERS[holder], LETTERS[1 - holder]);
            format!("{first} is {not}{adverb} simulated by {second}")
        }
        (Relation::SameTraces, true) => format!("A and B have the same {kind} traces"),
        (Relation::SameTraces, false) => format!("A and B have different {kind} traces"),
        (Relation::TracesIncluded, _) => format!("{not}every {kind} trace of A is one of B"),
    }
}
