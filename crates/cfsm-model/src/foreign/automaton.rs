//! A machine without data, as its reader meets its states and transitions.

use ahash::{AHashMap, AHashSet};

use super::scan::made;
use crate::diagnostic::Diagnosed;
use crate::draft::{Machine, Transition};
use crate::syntax::Tokens;
use crate::text::Text;
use crate::{Span, yaml};

/// `PEER ! MESSAGE` or `PEER ? MESSAGE`.
pub(super) struct ForeignEvent {
    /// A machine or a channel.
    pub(super) peer: Text,
    pub(super) is_send: bool,
    pub(super) message: Text,
}

impl ForeignEvent {
    /// Reads what follows the peer.
    pub(super) fn read(peer: Text, tokens: &mut Tokens) -> Diagnosed<Self> {
        let is_send = tokens.eat("!");
        if !is_send && !tokens.eat("?") {
            return Err(tokens.expected("`!` or `?`"));
        }
        let message = tokens.word("a message")?;
        Ok(Self {
            peer,
            is_send,
            message,
        })
    }
}

/// A machine's name in the draft. One that YAML would take for a section gets a `_`.
pub(super) fn machine_name(name: &Text) -> Text {
    match yaml::is_section(name.trim_end_matches('_')) {
        true => made(&format!("{name}_"), name.span),
        false => name.clone(),
    }
}

#[derive(Default)]
pub(super) struct ForeignMachine {
    states: Vec<Text>,
    /// For each state, whether a transition leaves it.
    is_left: AHashMap<String, bool>,
    transitions: Vec<Transition>,
    distinct: AHashSet<String>,
}

impl ForeignMachine {
    pub(super) fn is_empty(&self) -> bool {
        self.states.is_empty()
    }

    pub(super) fn has(&self, state: &str) -> bool {
        self.is_left.contains_key(state)
    }

    /// Adds a state unless it is there.
    pub(super) fn state(&mut self, name: &Text) {
        if !self.has(name) {
            self.is_left.insert(name.to_string(), false);
            self.states.push(name.clone());
        }
    }

    /// Adds a transition unless it is there. Without an event it is silent.
    pub(super) fn step(&mut self, from: &Text, event: Option<ForeignEvent>, to: &Text, span: Span) {
        self.state(from);
        self.state(to);
        self.is_left.insert(from.to_string(), true);
        let (event, peer) = match event {
            Some(ForeignEvent {
                peer,
                is_send,
                message,
            }) => {
                let sign = if is_send { '-' } else { '+' };
                (
                    made(&format!("{sign}{message}"), peer.span.to(message.span)),
                    Some(peer),
                )
            }
            None => (made("τ", span), None),
        };
        if self.distinct.insert(format!(
            "{from} {} {event} {to}",
            peer.as_deref().unwrap_or_default()
        )) {
            self.transitions.push(Transition {
                span,
                from: vec![from.clone()],
                to: Some(to.clone()),
                events: vec![event],
                channels: Vec::from_iter(peer),
                ..Transition::default()
            });
        }
    }

    /// The machine, in which a state with no transitions is final.
    pub(super) fn finish(mut self, name: &Text, initial: Text) -> Machine {
        self.state(&initial);
        let finals = self.states.iter().filter(|state| !self.is_left[&***state]);
        Machine {
            clocks: Vec::new(),
            deadlines: Vec::new(),
            key: machine_name(name),
            initial: Some(initial),
            finals: finals.cloned().collect(),
            states: Some(self.states),
            variables: Vec::new(),
            transitions: self.transitions,
        }
    }
}
