//! k-multiparty compatibility (Lange and Yoshida, 2019): conditions on the graph at bound k under
//! which, at any channel size, every message is read and every waiting machine can go on.

use ahash::AHashSet;
use cfsm_explore::StateGraph;
use cfsm_graph::{Budget, Claim, Components, Edge, Node, Stop};
use cfsm_logic::starvation;
use cfsm_model::{ChannelId, Check, MachineId, MessageId, Model, Pattern, Transition};
use cfsm_system::{Step, System};

use super::contract::{Engine, Findings, Turn, TurnStatus};
use super::cost::SearchCost;
use super::needs::PartyNeeds;
use super::state_graph;
use crate::error::VerifyError;
use crate::verdict::{GiveUpReason, Method};

/// Machines and channels are bits of a word where a machine listens to several partners.
const MOST_IN_A_MASK: usize = 128;
const HIGHEST_BOUND: u32 = 256;

/// What a transition of a session automaton does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Exchange {
    is_send: bool,
    channel: ChannelId,
    message: MessageId,
}

fn exchanges(transition: &Transition) -> Vec<Exchange> {
    let sent = transition.sends.iter().map(|send| Exchange {
        is_send: true,
        channel: send.channel,
        message: send.message,
    });
    let received = transition.receive.iter().flat_map(|receive| {
        let message = match receive.pattern {
            Pattern::Message { message, .. } => Some(message),
            Pattern::Otherwise => None,
        };
        receive.channels.iter().filter_map(move |&channel| {
            Some(Exchange {
                is_send: false,
                channel,
                message: message?,
            })
        })
    });
    sent.chain(received).collect()
}

/// Whether the machines are deterministic, have no state that both sends and receives, and use
/// nothing but plain messages on reliable pair channels.
fn are_session_automata(model: &Model) -> bool {
    let is_plain = |it: &Transition| {
        let takes_any = it
            .receive
            .as_ref()
            .is_some_and(|receive| receive.pattern == Pattern::Otherwise);
        it.sends.len() + it.receive.iter().len() == 1
            && it.expressions().next().is_none()
            && !takes_any
    };
    let is_orderly = |state: &cfsm_model::State| {
        let outgoing = || state.outgoing.iter().map(|&id| &model.transitions[id]);
        let mut choices: Vec<_> = outgoing()
            .flat_map(|it| exchanges(it).into_iter().map(|exchange| (exchange, it.to)))
            .collect();
        choices.sort_unstable();
        choices.dedup();
        choices.windows(2).all(|pair| pair[0].0 != pair[1].0)
            && (outgoing().all(|it| it.receive.is_some())
                || outgoing().all(|it| it.receive.is_none()))
    };
    model
        .channels
        .iter()
        .all(|it| !it.is_named && it.capacity.is_none() && it.faults == Default::default())
        && model
            .messages
            .iter()
            .all(|message| message.fields.is_empty())
        && model.transitions.iter().all(is_plain)
        && model
            .machines
            .iter()
            .flat_map(|machine| &machine.states)
            .all(is_orderly)
}

pub(crate) struct Compatibility<'b> {
    model: &'b Model,
    budget: &'b Budget<'b>,
    /// The last k that was tried to its end.
    tried: u32,
    proved: Vec<Check>,
}

impl<'b> Compatibility<'b> {
    pub(crate) fn new(model: &'b Model, budget: &'b Budget<'b>) -> Self {
        Self {
            model,
            budget,
            tried: 0,
            proved: Vec::new(),
        }
    }
}

impl Engine<Step> for Compatibility<'_> {
    fn supports(&self, check: Check) -> bool {
        check.is_standstill() || check == Check::Starvation
    }

    fn advance(&mut self, turn: &Turn) -> Result<(TurnStatus, u64), VerifyError> {
        let (bound, budget) = (self.tried + 1, self.budget);
        let cost = SearchCost::new(self.model, bound);
        if !are_session_automata(self.model) {
            return Ok((TurnStatus::Done(GiveUpReason::NotSessionAutomata), 0));
        } else if bound > HIGHEST_BOUND {
            return Ok((TurnStatus::Done(GiveUpReason::HighestBound), 0));
        }
        let Some(most) = cost.states(turn.work) else {
            return Ok((TurnStatus::Later, 0));
        };
        let (search, graph) = state_graph(
            System::new(self.model, bound, &[]),
            most.min(budget.max_states()),
            budget,
        );
        let holds = search.stopped.map_or(graph, Err).and_then(|states| {
            Examiner {
                system: &states.system,
                states: &states,
                bound,
                budget,
            }
            .is_compatible()
        });
        self.tried += u32::from(holds.is_ok());
        self.proved
            .extend(turn.checks.iter().filter(|_| holds == Ok(true)));
        Ok((
            TurnStatus::of_attempt(holds.err()),
            cost.work(search.states),
        ))
    }

    fn findings(&self) -> Findings {
        Findings::proof(&self.proved, Method::Compatibility { k: self.tried })
    }

    fn progress(&self) -> Option<GiveUpReason> {
        (self.tried > 0).then_some(GiveUpReason::Incompatible(self.tried))
    }
}

struct Examiner<'a> {
    system: &'a System<'a>,
    states: &'a StateGraph<'a>,
    bound: u32,
    budget: &'a Budget<'a>,
}

/// A run that follows a receive while a rival message is awaited.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Race {
    node: Node,
    rival: (ChannelId, MessageId),
    /// The channels that were empty before the receive, and have had no independent message since.
    /// Only in those is the next message to be read sure to be a dependent one.
    empty: u128,
    /// The machines and the channels whose further steps depend on it.
    machines: u128,
    channels: u128,
}

impl Examiner<'_> {
    fn is_compatible(&self) -> Result<bool, Stop> {
        let needs = PartyNeeds {
            states: self.states,
            causes: &[],
            rests_only_at_ends: true,
        };
        let starving = starvation(&self.states.graph, &needs, self.budget)?;
        if starving.is_suspected || !starving.certain.is_empty() {
            return Ok(false);
        }
        for (id, machine) in self.system.model().machines.iter_enumerated() {
            let transitions = &self.system.model().transitions;
            let offers = machine.states.iter().map(|state| {
                state
                    .outgoing
                    .iter()
                    .flat_map(|&it| exchanges(&transitions[it]))
                    .collect()
            });
            let offers: Vec<Vec<Exchange>> = offers.collect();
            let offered =
                |node| &offers[self.system.control(self.states.state(node), id).index()][..];
            if !self.sends_freely(id, &offered)? || !self.receives_without_races(id, &offered)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn length(&self, node: Node, channel: ChannelId) -> u32 {
        self.system.length(self.states.state(node), channel)
    }

    fn mover(&self, edge: Edge) -> MachineId {
        self.system.model().transitions[self.states.steps[edge.label].transition].machine
    }

    fn exchange(&self, edge: Edge) -> Option<Exchange> {
        let step = &self.states.steps[edge.label];
        let sent = step
            .sent
            .iter()
            .map(|it| (true, it.channel, it.letter.message));
        let (is_send, channel, message) = sent
            .chain(
                step.received
                    .iter()
                    .map(|it| (false, it.channel, it.letter.message)),
            )
            .next()?;
        Some(Exchange {
            is_send,
            channel,
            message,
        })
    }

    /// Output independence: the sends on offer are all cut or none is. Exhaustiveness: the others
    /// can make room for them while the machine stays put.
    fn sends_freely<'o>(
        &self,
        machine: MachineId,
        offered: &impl Fn(Node) -> &'o [Exchange],
    ) -> Result<bool, Stop> {
        let graph = &self.states.graph;
        let has_room = |node| {
            offered(node)
                .iter()
                .filter(|it| it.is_send)
                .map(move |it| self.length(node, it.channel) < self.bound)
        };
        let mut is_ever_cut = false;
        for node in graph.nodes() {
            self.budget.tick(node.index())?;
            let is_cut = has_room(node).any(|has_room| !has_room);
            if is_cut && has_room(node).any(|has_room| has_room) {
                return Ok(false);
            }
            is_ever_cut |= is_cut;
        }
        if !is_ever_cut {
            return Ok(true);
        }
        let by_others = |edge| self.mover(edge) != machine;
        let components = Components::new(graph, by_others, self.budget)?;
        let is_free = |node| u64::from(has_room(node).all(|has_room| has_room));
        let ahead = components.reachable(graph, by_others, is_free, self.budget)?;
        Ok(ahead.iter().all(|&can_be_freed| can_be_freed != 0))
    }

    /// Input independence: where the machine receives, no other partner's message that it waits for
    /// is there too, or can be sent later without depending on this receive.
    fn receives_without_races<'o>(
        &self,
        machine: MachineId,
        offered: &impl Fn(Node) -> &'o [Exchange],
    ) -> Result<bool, Stop> {
        let (graph, model) = (&self.states.graph, self.system.model());
        let (mut seen, mut races, mut claim) =
            (AHashSet::new(), Vec::new(), Claim::new(self.budget));
        for node in graph.nodes() {
            self.budget.tick(node.index())?;
            let own = || {
                graph
                    .edges(node)
                    .iter()
                    .filter(|&&edge| self.mover(edge) == machine)
            };
            for (edge, taken) in own()
                .filter_map(|&edge| Some((edge, self.exchange(edge).filter(|it| !it.is_send)?)))
            {
                for rival in offered(node)
                    .iter()
                    .filter(|it| it.channel != taken.channel)
                {
                    if own().any(|&other| self.exchange(other) == Some(*rival))
                        || model.machines.len().max(model.channels.len()) > MOST_IN_A_MASK
                    {
                        return Ok(false);
                    }
                    let empty = model
                        .channels
                        .indices()
                        .filter(|&channel| self.length(node, channel) == 0);
                    let empty = empty.fold(0, |mask, channel| mask | 1 << channel.index());
                    races.push(Race {
                        node: edge.target,
                        rival: (rival.channel, rival.message),
                        empty,
                        machines: 1 << machine.index(),
                        channels: 0,
                    });
                }
            }
            while let Some(race) = races.pop() {
                let partner = model.channels[race.rival.0].senders.iter();
                if partner
                    .into_iter()
                    .all(|it| race.machines >> it.index() & 1 == 1)
                    || !seen.insert(race)
                {
                    continue;
                }
                self.budget.tick(seen.len())?;
                claim.set(3 * seen.capacity() * size_of::<Race>())?;
                for (&edge, exchange) in graph
                    .edges(race.node)
                    .iter()
                    .filter_map(|edge| Some((edge, self.exchange(*edge)?)))
                {
                    let (mover, channel) =
                        (1 << self.mover(edge).index(), 1 << exchange.channel.index());
                    let mut next = Race {
                        node: edge.target,
                        ..race
                    };
                    if race.machines & mover != 0 || race.channels & channel != 0 {
                        next.machines |= mover;
                        next.channels |= if exchange.is_send {
                            channel & race.empty
                        } else {
                            0
                        };
                    } else if exchange.is_send && (exchange.channel, exchange.message) == race.rival
                    {
                        return Ok(false);
                    } else if exchange.is_send {
                        next.empty &= !channel;
                    }
                    races.push(next);
                }
            }
        }
        Ok(true)
    }
}
