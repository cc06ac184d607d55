//! What a state can do, and what it becomes.

use cfsm_model::Span;
use index_vec::IndexSlice;

use crate::action::Action;
use crate::filter::{FilterId, Filters};
use crate::term::{File, TermId};

/// The handshakes of one state grow with the square of its components. About so many are followed.
const MOST_HANDSHAKES: usize = 1 << 19;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum StatePart {
    /// `0`, a prefix, a choice, or the name of one of the last two.
    Component(TermId),
    /// Of so many operands.
    Parallel(u32),
    Filter(FilterId),
}

/// A state: its components and the operators over them, each operator after its operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State(pub(crate) Vec<StatePart>);

impl State {
    /// The sequential components, from left to right.
    pub fn components(&self) -> impl Iterator<Item = TermId> {
        self.0.iter().filter_map(|part| match *part {
            StatePart::Component(term) => Some(term),
            _ => None,
        })
    }

    /// Whether nothing is left of it but `0`.
    pub fn has_ended(&self) -> bool {
        self.components().all(|term| term == File::NIL)
    }
}

/// A step of one component by itself.
#[derive(Clone, Debug)]
pub(crate) struct Offer {
    pub(crate) action: Action,
    pub(crate) target: State,
    pub(crate) span: Span,
}

type Offers = IndexSlice<TermId, [Vec<Offer>]>;

/// What one component does in a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    /// Its place among the components, from 0.
    pub position: u32,
    /// What it is before the step.
    pub component: TermId,
    choice: u32,
}

impl Share {
    #[inline]
    pub(crate) fn offer(self, offers: &Offers) -> &Offer {
        &offers[self.component][self.choice as usize]
    }
}

/// A step of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// What an observer sees.
    pub action: Action,
    /// The component that moves, or in a handshake the one that outputs.
    pub first: Share,
    /// In a handshake, the component that inputs.
    pub second: Option<Share>,
}

impl Move {
    /// What its one or two components do.
    pub fn shares(&self) -> impl Iterator<Item = Share> + use<> {
        std::iter::once(self.first).chain(self.second)
    }
}

/// The rules of the operators. It holds the filters because tidying can make new ones.
#[derive(Clone, Debug)]
pub(crate) struct Semantics {
    pub(crate) filters: Filters,
    /// Where the moves of each operand start.
    starts: Vec<usize>,
    /// For each action the last move with it, and for each move the one before with its action.
    latest: Vec<u32>,
    earlier: Vec<u32>,
}

impl Semantics {
    pub(crate) fn new(filters: Filters, channels: usize) -> Self {
        Self {
            filters,
            starts: Vec::new(),
            latest: Action::all(channels).map(|_| NONE).collect(),
            earlier: Vec::new(),
        }
    }

    /// Returns whether the moves are all that the state has.
    pub(crate) fn moves(&mut self, offers: &Offers, state: &State, moves: &mut Vec<Move>) -> bool {
        moves.clear();
        self.starts.clear();
        let (mut position, mut offered, mut is_whole) = (0, 0, true);
        for &part in &state.0 {
            match part {
                StatePart::Component(component) => {
                    self.starts.push(moves.len());
                    moves.extend(offers[component].iter().zip(0..).map(|(it, choice)| Move {
                        action: it.action,
                        first: Share {
                            position,
                            component,
                            choice,
                        },
                        second: None,
                    }));
                    (position, offered) = (position + 1, offered + offers[component].len());
                }
                StatePart::Parallel(operands) => {
                    is_whole &=
                        self.shake_hands(operands as usize, offered + MOST_HANDSHAKES, moves)
                }
                StatePart::Filter(filter) => {
                    let start = self.starts[self.starts.len() - 1];
                    let mut kept = start;
                    for at in start..moves.len() {
                        if let Some(action) = self.filters.apply(filter, moves[at].action) {
                            moves[kept] = Move {
                                action,
                                ..moves[at]
                            };
                            kept += 1;
                        }
                    }
                    moves.truncate(kept);
                }
            }
        }
        is_whole
    }

    /// Makes one operand of the last few, and adds a move for each input and output that meet.
    /// Returns false if those may be too many.
    fn shake_hands(&mut self, operands: usize, most: usize, moves: &mut Vec<Move>) -> bool {
        let (first, end) = (self.starts.len() - operands, moves.len());

        self.starts.push(end);
        self.earlier.resize(self.earlier.len().max(end), NONE);
        for operand in self.starts[first..].windows(2) {
            for at in operand[0]..operand[1] {
                let Some(wanted) = moves[at].action.complement() else {
                    continue;
                };
                let mut other = self.latest[wanted.label().index()];
                while other != NONE && moves.len() < most {
                    let (own, theirs) = (moves[at].first, moves[other as usize].first);
                    let (output, input) = match wanted.is_output() {
                        true => (theirs, own),
                        false => (own, theirs),
                    };
                    moves.push(Move {
                        action: Action::TAU,
                        first: output,
                        second: Some(input),
                    });
                    other = self.earlier[other as usize];
                }
            }
            for (at, step) in (operand[0]..).zip(&moves[operand[0]..operand[1]]) {
                let latest = &mut self.latest[step.action.label().index()];
                self.earlier[at] = std::mem::replace(latest, at as u32);
            }
        }
        for step in &moves[self.starts[first]..end] {
            self.latest[step.action.label().index()] = NONE;
        }
        self.starts.truncate(first + 1);
        moves.len() < most
    }

    /// A step that only replaces components leaves each in its place, even one that is `0`.
    pub(crate) fn after(&mut self, offers: &Offers, state: &State, step: &Move) -> State {
        let (mut parts, mut position) = (Vec::with_capacity(state.0.len()), 0);
        for &part in &state.0 {
            let is_component = matches!(part, StatePart::Component(_));
            match (step.shares()).find(|share| is_component && share.position == position) {
                Some(share) => parts.extend(&share.offer(offers).target.0),
                None => parts.push(part),
            }
            position += u32::from(is_component);
        }
        match parts.len() == state.0.len() {
            true => State(parts),
            false => self.tidy(parts.into_iter()),
        }
    }

    /// Drops each `0`, flattens parallel compositions, and merges filters that lie on each other.
    pub(crate) fn tidy(&mut self, parts: impl Iterator<Item = StatePart>) -> State {
        // Each operand's count of things in parallel. Its operator is written when a filter or the
        // end needs it.
        let (mut tidy, mut widths) = (Vec::new(), Vec::<u32>::new());
        let seal = |tidy: &mut Vec<StatePart>, width| {
            tidy.extend((width > 1).then_some(StatePart::Parallel(width)))
        };
        for part in parts {
            let width = match part {
                StatePart::Component(File::NIL) => 0,
                StatePart::Component(_) => {
                    tidy.push(part);
                    1
                }
                StatePart::Parallel(count) => widths.drain(widths.len() - count as usize..).sum(),
                StatePart::Filter(outer) => {
                    let width = widths.pop().unwrap_or(0);
                    seal(&mut tidy, width);
                    match tidy.last_mut() {
                        _ if width == 0 => {}
                        Some(StatePart::Filter(inner)) => {
                            *inner = self.filters.compose(*inner, outer)
                        }
                        _ => tidy.push(part),
                    }
                    width.min(1)
                }
            };
            widths.push(width);
        }
        seal(&mut tidy, widths.pop().unwrap_or(0));
        tidy.extend(tidy.is_empty().then_some(StatePart::Component(File::NIL)));
        State(tidy)
    }
}
