//! Linear temporal logic, by guessing the truth of every temporal term at every position.

use std::collections::BTreeSet;

use cfsm_model::ltl::{Atom, Formula, Term};
use cfsm_model::{ChannelId, MachineId};
use cfsm_system::{Fate, Letter};
use cfsm_verify::Step;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::graph::closure;
use super::{Graph, Semantics, World};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Deed {
    Move(MachineId),
    Read(ChannelId),
    Send(ChannelId, Letter),
    Receive(ChannelId, Letter),
    /// A guess about this temporal term is borne out.
    Keep(usize),
}

/// A node of the graph, and a guess: a bit for each temporal term.
type Place = (usize, usize);

/// A position of a run.
struct Link {
    from: Place,
    to: Place,
    /// The formula's truth from here on, if the guesses are right.
    holds: bool,
    done: BTreeSet<Deed>,
    /// What has to be done infinitely often if this position recurs.
    strong: BTreeSet<Deed>,
    /// The same, if all positions that recur have it.
    weak: BTreeSet<Deed>,
}

impl Link {
    /// Adds what fairness makes of a step, taken where the steps `able` can be.
    fn add_fairness(&mut self, semantics: Semantics, step: &Step, able: &[Step]) {
        let mover = |step: &Step| Deed::Move(semantics.model.transitions[step.transition].machine);
        let read = |step: &Step| Some(Deed::Read(step.received.as_ref()?.channel));
        self.weak.extend(able.iter().map(mover));
        self.strong.extend(able.iter().filter_map(read));
        self.done
            .extend(read(step).into_iter().chain([mover(step)]));
        let received = (step.received.iter())
            .map(|it| (Deed::Receive(it.channel, it.letter.clone()), !it.duplicated));
        let sent = (step.sent.iter()).map(|it| {
            (
                Deed::Send(it.channel, it.letter.clone()),
                it.fate == Fate::Queued,
            )
        });
        for (deed, is_clean) in received.chain(sent) {
            self.done.extend(is_clean.then(|| deed.clone()));
            self.strong.insert(deed);
        }
    }
}

/// The places on fair cycles.
fn on_fair_cycles(links: &[&Link]) -> BTreeSet<Place> {
    let graph = DiGraphMap::<_, ()>::from_edges(links.iter().map(|link| (link.from, link.to)));
    let mut found = BTreeSet::new();
    for places in kosaraju_scc(&graph).into_iter().map(BTreeSet::from_iter) {
        if places
            .iter()
            .all(|&it| places.len() == 1 && !graph.contains_edge(it, it))
        {
            continue;
        }
        let is_inside = |link: &&Link| places.contains(&link.from) && places.contains(&link.to);
        let mut inside = Vec::from_iter(links.iter().copied().filter(is_inside));
        let done = BTreeSet::from_iter(inside.iter().flat_map(|link| link.done.iter().cloned()));
        let mut neglected = inside[0].weak.difference(&done);
        if neglected.any(|deed| inside.iter().all(|link| link.weak.contains(deed))) {
            continue;
        }
        let count = inside.len();
        inside.retain(|link| link.strong.is_subset(&done));
        found.extend(if inside.len() == count {
            places
        } else {
            on_fair_cycles(&inside)
        });
    }
    found
}

impl Graph<'_> {
    fn link(&self, formula: &Formula, from: usize, step: Option<&Step>, to: Place) -> Link {
        let atom = |atom: &Atom| match atom {
            Atom::Condition(it) => it.holds(&World::of(&self.nodes[from].state)).unwrap(),
            Atom::Action(symbol) => step.and_then(|it| it.action.as_ref()).is_some_and(|seen| {
                seen.action == symbol.action && symbol.values.iter().all(|it| *it == seen.values)
            }),
        };
        let (mut truths, mut guess, mut bit) = (Vec::<bool>::new(), 0, 0);
        let (mut done, mut strong) = (BTreeSet::new(), BTreeSet::new());
        for &term in &formula.terms {
            let next = to.1 >> bit & 1 == 1;
            let parts = Vec::from_iter(term.parts().map(|part| truths[part.index()]));
            let truth = match (term, &parts[..]) {
                (Term::Constant(value), _) => value,
                (Term::Atom(number), _) => atom(&formula.atoms[number]),
                (Term::Not(_), &[a]) => !a,
                (Term::And(..), &[a, b]) => a && b,
                (Term::Or(..), &[a, b]) => a || b,
                (Term::Implies(..), &[a, b]) => !a || b,
                (Term::Until(..), &[a, b]) => b || a && next,
                (Term::Release(..), &[a, b]) => b && (a || next),
                _ => next,
            };
            if term.is_temporal() {
                let (guessed, is_kept) = match term {
                    Term::Until(..) => (truth, !truth || parts[1]),
                    Term::Release(..) => (truth, truth || !parts[1]),
                    _ => (parts[0], true),
                };
                guess |= usize::from(guessed) << bit;
                done.extend(is_kept.then_some(Deed::Keep(bit)));
                strong.insert(Deed::Keep(bit));
                bit += 1;
            }
            truths.push(truth);
        }
        Link {
            from: (from, guess),
            to,
            holds: truths[formula.root().index()],
            done,
            strong,
            weak: BTreeSet::new(),
        }
    }

    /// The verdict on a formula, in a graph with no range error.
    pub(crate) fn ltl(&self, formula: &Formula, is_fair: bool) -> &'static str {
        let guesses = 1 << formula.terms.iter().filter(|it| it.is_temporal()).count();
        let unbounded = Semantics {
            bound: usize::MAX / 2,
            ..self.semantics
        };
        let mut links = Vec::new();
        for (from, node) in self.nodes.iter().enumerate() {
            let able = unbounded.moves(&node.state).steps;
            let able = Vec::from_iter(able.into_iter().map(|(step, _)| step));
            let steps = self.semantics.moves(&node.state).steps;
            for guess in 0..guesses {
                links.extend(
                    able.is_empty()
                        .then(|| self.link(formula, from, None, (from, guess))),
                );
                for ((step, _), edge) in steps.iter().zip(&node.edges) {
                    let mut link = self.link(formula, from, Some(step), (edge.target, guess));
                    if is_fair {
                        link.add_fairness(self.semantics, step, &able);
                    }
                    links.push(link);
                }
            }
        }
        let back = DiGraphMap::<_, ()>::from_edges(links.iter().map(|link| (link.to, link.from)));
        let ends = on_fair_cycles(&Vec::from_iter(&links));
        let fair = closure(ends, |place| back.neighbors(place).collect());
        let starts = BTreeSet::from_iter(fair.iter().map(|place| place.0));
        if links
            .iter()
            .any(|it| it.from.0 == 0 && !it.holds && fair.contains(&it.to))
        {
            "violated"
        } else if self.nodes.iter().all(|node| !node.is_open()) {
            "proved"
        } else if starts.len() == self.nodes.len() {
            "bounded"
        } else {
            "unknown"
        }
    }

    pub(crate) fn has_range_error(&self) -> bool {
        self.nodes.iter().any(|node| node.has_range_error)
    }
}
