//! Makes the copies of written transitions.
//!
//! Sends come first, for all machines, since they decide which pair channels exist.

use std::rc::Rc;

use index_vec::IndexVec;

use super::builder::{Builder, within};
use super::channels::Rule;
use super::machines::Family;
use super::scope::{Meaning, NameKind, Scope};
use super::written::{self, Event, EventKind, Written};
use crate::diagnostic::Diagnosed;
use crate::syntax::Ast;
use crate::{
    ActionCall, Assignment, ChannelId, Diagnostic, Expr, MachineId, MessageId, Parameter, Pattern,
    Receive, Send, StateId, Timing, Transition, limits,
};

#[derive(Clone, Copy)]
enum Peer {
    Machine(MachineId),
    Named(ChannelId),
}

/// A written transition for one instance and one value of each loop. Where no such copy exists,
/// one with a dead scope stands in, so that its errors do not depend on the parameters.
struct Variant {
    written: Rc<Written>,
    machine: MachineId,
    scope: Scope,
    /// For each event. That of a send has become its channel.
    peers: Vec<Option<Peer>>,
}

/// For each machine, the pair channels into it.
type Inbound = IndexVec<MachineId, Vec<ChannelId>>;

impl Builder<'_> {
    pub(super) fn add_transitions(&mut self, families: &[Family], rules: &[Rule]) {
        let mut variants = Vec::new();
        let mut copies = 0;
        for family in families {
            let drafts = family.draft.transitions.iter();
            let mut sound: Vec<_> = drafts
                .filter_map(|draft| self.written(draft, &family.name).map(Rc::new))
                .collect();
            for &machine in &family.instances {
                sound.retain(|written| {
                    let has_room = copies <= limits::TRANSITIONS;
                    let vary = |this: &mut Self| {
                        this.vary(written, machine, rules, &mut copies, &mut variants)
                    };
                    has_room && self.attempt(vary).is_some()
                });
            }
        }
        let mut inbound: Inbound = self.model.machines.iter().map(|_| Vec::new()).collect();
        for (id, channel) in self.model.channels.iter_mut_enumerated() {
            channel.senders.dedup();
            channel.carries.sort_unstable();
            channel.carries.dedup();
            channel
                .receivers
                .iter()
                .for_each(|&far_end| inbound[far_end].push(id));
        }
        let mut failed = ahash::AHashSet::new();
        for variant in variants
            .into_iter()
            .take_while(|_| copies <= limits::TRANSITIONS)
        {
            let span = variant.written.span;
            if !failed.contains(&span)
                && self
                    .attempt(|this| this.add_copies(variant, &inbound))
                    .is_none()
            {
                failed.insert(span);
            }
        }
    }

    fn vary(
        &mut self,
        written: &Rc<Written>,
        machine: MachineId,
        rules: &[Rule],
        copies: &mut usize,
        variants: &mut Vec<Variant>,
    ) -> Diagnosed<()> {
        let mut scopes = Vec::new();
        self.each_scope(written, Scope::of(Some(machine)), &mut |scope| {
            *copies += written.sources.len();
            scopes.push(scope);
            within(
                *copies,
                limits::TRANSITIONS,
                "transitions, with all copies counted",
                written.span,
            )
        })?;
        if scopes.is_empty() {
            let dead = Scope::of(Some(machine)).dead_if(true);
            scopes.push(
                written
                    .loops
                    .iter()
                    .fold(dead, |scope, over| scope.with(&over.name, 0)),
            );
        }
        for scope in scopes {
            self.spend(written.events.len() + scope.bound.len(), written.span)?;
            let peers = written
                .events
                .iter()
                .map(|event| self.peer(event, machine, &scope, rules));
            let peers = peers.collect::<Diagnosed<_>>()?;
            variants.push(Variant {
                written: Rc::clone(written),
                machine,
                scope,
                peers,
            });
        }
        Ok(())
    }

    /// Visits each choice of values for the remaining loops that the guard does not rule out.
    fn each_scope(
        &self,
        written: &Written,
        scope: Scope,
        visit: &mut dyn FnMut(Scope) -> Diagnosed<()>,
    ) -> Diagnosed<()> {
        if let Some(over) = written.loops.get(scope.bound.len()) {
            within(
                scope.bound.len(),
                limits::NESTING,
                "loops in one transition",
                over.name.span,
            )?;
            let mut values = self.values(over, &scope)?;
            return values.try_for_each(|value| {
                self.each_scope(written, scope.with(&over.name, value), visit)
            });
        }
        self.problems.spend(2)?;
        self.spend(written.guard.len(), written.span)?;
        let is_constant = |name: &str| {
            matches!(
                self.meaning(name, &scope),
                Some(Meaning::Constant(_) | Meaning::Truth(_))
            )
        };
        for part in written
            .guard
            .iter()
            .filter(|part| part.is_constant(&is_constant))
        {
            if self.typed(part, true, &scope)? == Expr::Constant(0) {
                return Ok(());
            }
        }
        visit(scope)
    }

    /// Resolves the `channel` of an event, and enters a send in its channel.
    fn peer(
        &mut self,
        event: &Event,
        machine: MachineId,
        scope: &Scope,
        rules: &[Rule],
    ) -> Diagnosed<Option<Peer>> {
        let Some(reference) = &event.peer else {
            return Ok(None);
        };
        let peer = self.find(NameKind::Either, reference, scope, |name| {
            let named = self.named_channels.get(name).copied().map(Peer::Named);
            named.or_else(|| self.machines.get(name).copied().map(Peer::Machine))
        })?;
        let span = reference.name.span;
        let (message, channel) = match (event.kind, peer) {
            _ if scope.is_dead => return Ok(None),
            (_, Some(Peer::Machine(other))) if other == machine => {
                let error = Diagnostic::error(
                    span,
                    format!(
                        "`{}` names itself as its `channel`",
                        self.model.machines[machine].name
                    ),
                );
                return Err(error.help(match reference.index {
                    Some(_) => "leave this copy out, as with `when: j != id`",
                    None => "`channel` is the machine at the other end",
                }));
            }
            (EventKind::Send(message), Some(Peer::Machine(other))) => {
                (message, self.pair_channel([machine, other], rules, span)?)
            }
            (EventKind::Send(message), Some(Peer::Named(channel))) => (message, channel),
            _ => return Ok(peer),
        };
        self.model.channels[channel].senders.push(machine);
        self.model.channels[channel].carries.push(message);
        Ok(Some(Peer::Named(channel)))
    }

    fn add_copies(&mut self, variant: Variant, inbound: &Inbound) -> Diagnosed<()> {
        let Variant {
            written,
            machine,
            mut scope,
            peers,
        } = variant;
        let spent = self.unfolded_parts.get();
        let binding = |(name, meaning): &(crate::text::Text, Meaning)| match *meaning {
            Meaning::Constant(value) => Some(Parameter {
                name: name.to_string(),
                value,
            }),
            _ => None,
        };
        let mut copy = Transition {
            machine,
            from: StateId::new(0),
            to: StateId::new(0),
            span: written.span,
            event_span: written.event_span,
            label: written.label.clone(),
            wording: written.wording.clone(),
            bindings: scope.bound.iter().filter_map(binding).collect(),
            receive: None,
            sends: Vec::new(),
            guard: Vec::new(),
            assignments: Vec::new(),
            action: None,
            timing: Timing::default(),
        };
        for (event, peer) in written.events.iter().zip(peers) {
            self.check_brackets(event, &scope)?;
            let pattern = match event.kind {
                EventKind::Silent => continue,
                EventKind::Send(message) => {
                    let typed = event
                        .values
                        .iter()
                        .zip(&self.model.messages[message].fields);
                    let values = typed
                        .map(|(ast, ty)| self.typed(ast, ty.is_bool, &scope))
                        .collect::<Diagnosed<_>>()?;
                    if let Some(Peer::Named(channel)) = peer {
                        copy.sends.push(Send {
                            channel,
                            message,
                            values,
                        });
                    }
                    continue;
                }
                EventKind::Receive(message) => {
                    self.pattern(message, event, &written, &mut scope)?
                }
                EventKind::Otherwise => Pattern::Otherwise,
            };
            let channels = self.listen(machine, peer, &pattern, inbound);
            self.spend(channels.len() / 8, written.span)?;
            copy.receive = Some(Receive { channels, pattern });
        }
        let guard_scope = Scope {
            is_guard: true,
            ..scope.clone()
        };
        copy.timing = self.timing(&written, &scope)?;
        let guard = written
            .guard
            .iter()
            .filter(|part| !self.reads_clock(part, &scope))
            .map(|part| self.typed(part, true, &guard_scope));
        let guard = guard
            .filter(|part| *part != Ok(Expr::Constant(1)))
            .collect::<Diagnosed<_>>();
        copy.guard = self.problems.keep(guard).unwrap_or_default();
        let assignments = written
            .assignments
            .iter()
            .filter(|it| self.resets_clock(it, &scope).is_none());
        for assignment in assignments
            .map(|it| self.assignment(it, &scope))
            .collect::<Vec<_>>()
        {
            copy.assignments.extend(self.problems.keep(assignment));
        }
        if let Some((action, values)) = &written.action {
            let values = values.iter().map(|ast| Ok(self.compile(ast, &scope)?.0));
            copy.action = Some(ActionCall {
                action: *action,
                values: values.collect::<Diagnosed<_>>()?,
            });
        }
        if scope.is_dead {
            return Ok(());
        }
        let weight = self.unfolded_parts.get() - spent + copy.label.len() / 32;
        self.spend(
            weight.saturating_mul(written.sources.len().saturating_sub(1)),
            written.span,
        )?;
        for &from in &written.sources {
            self.problems.spend(4)?;
            let to = written.target.unwrap_or(from);
            let id = self.model.transitions.push(Transition {
                from,
                to,
                ..copy.clone()
            });
            self.model.machines[machine].states[from].outgoing.push(id);
        }
        Ok(())
    }

    /// Refuses `-data(x)` where `data` is undeclared, so that `x` would be mere text.
    fn check_brackets(&self, event: &Event, scope: &Scope) -> Diagnosed<()> {
        let (EventKind::Send(message) | EventKind::Receive(message)) = event.kind else {
            return Ok(());
        };
        let Some((name, inside)) = self.model.messages[message].name.split_once('(') else {
            return Ok(());
        };
        let is_parameter = |word: &str| self.model.parameters.iter().any(|it| it.name == word);
        let mut words = inside.split(|c| !unicode_ident::is_xid_continue(c));
        match words.find(|word| {
            self.meaning(word, scope)
                .is_some_and(|it| !matches!(it, Meaning::Truth(_)))
                && !is_parameter(word)
        }) {
            Some(word) => {
                let message = format!(
                    "`{name}` is not declared to carry values, so it cannot carry `{word}`"
                );
                Err(Diagnostic::error(event.text.span, message)
                    .help(format!("declare it, as in `Messages: {{{name}: [0..3]}}`")))
            }
            None => Ok(()),
        }
    }

    /// What a receive matches. The names that it binds join the scope.
    fn pattern(
        &self,
        message: MessageId,
        event: &Event,
        written: &Written,
        scope: &mut Scope,
    ) -> Diagnosed<Pattern> {
        let fields = &self.model.messages[message].fields;
        let mut values = vec![None; fields.len()];
        for (field, (ast, ty)) in event.values.iter().zip(fields).enumerate() {
            match ast.as_name().map(|name| (name, self.meaning(name, scope))) {
                Some((name, _)) if &**name == "_" => {}
                Some((name, None)) if written.mentions(name) => {
                    scope.bound.push((
                        name.clone(),
                        Meaning::Received {
                            field,
                            is_bool: ty.is_bool,
                        },
                    ));
                }
                Some((name, None)) => {
                    let error = Diagnostic::error(
                        name.span,
                        format!("`{name}` is a new name, and nothing uses it"),
                    );
                    return Err(error
                        .help("write `_` to take any value, or a constant to take just that one"));
                }
                Some((_, Some(Meaning::Variable(_)))) => return Err(variable_in_pattern(ast)),
                _ if !ast.is_constant(&|name| {
                    !matches!(
                        self.meaning(name, scope),
                        Some(Meaning::Variable(_) | Meaning::Received { .. })
                    )
                }) =>
                {
                    return Err(variable_in_pattern(ast));
                }
                _ => values[field] = Some(self.constant(ast, ty.is_bool, scope)?),
            }
        }
        Ok(Pattern::Message { message, values })
    }

    /// The channels that a receive listens on.
    fn listen(
        &mut self,
        machine: MachineId,
        peer: Option<Peer>,
        pattern: &Pattern,
        inbound: &Inbound,
    ) -> Vec<ChannelId> {
        match (peer, pattern) {
            (Some(Peer::Named(channel)), _) => {
                let receivers = &mut self.model.channels[channel].receivers;
                receivers.extend((receivers.last() != Some(&machine)).then_some(machine));
                vec![channel]
            }
            (Some(Peer::Machine(sender)), _) => {
                Vec::from_iter(self.pair_channels.get(&[sender, machine]).copied())
            }
            (None, Pattern::Otherwise) => inbound[machine].clone(),
            (None, Pattern::Message { message, .. }) => {
                let carries = |channel: &ChannelId| {
                    self.model.channels[*channel]
                        .carries
                        .binary_search(message)
                        .is_ok()
                };
                let carrying: Vec<_> = inbound[machine].iter().copied().filter(carries).collect();
                if carrying.is_empty() {
                    inbound[machine].clone()
                } else {
                    carrying
                }
            }
        }
    }

    fn assignment(
        &self,
        written: &written::WrittenAssignment,
        scope: &Scope,
    ) -> Diagnosed<Assignment> {
        let name = &written.target.name;
        let variable = match self.meaning(name, scope) {
            Some(&Meaning::Variable(variable)) => variable,
            Some(Meaning::Failed(error)) => return Err((**error).clone()),
            Some(_) => {
                return Err(Diagnostic::error(
                    name.span,
                    format!("`{name}` is not a variable, so it cannot be assigned"),
                ));
            }
            None => return Err(self.unknown_name(name, scope)),
        };
        Ok(Assignment {
            variable,
            index: self.index(variable, &written.target, scope)?,
            value: self.typed(
                &written.value,
                self.model.variables[variable].ty.is_bool,
                scope,
            )?,
            span: written.span,
        })
    }
}

fn variable_in_pattern(ast: &Ast) -> Diagnostic {
    let text = &ast.text;
    let error = Diagnostic::error(
        text.span,
        format!("`{text}` is not a constant or a new name, so a receive cannot hold it"),
    );
    error.help(format!("receive a new name `x`; then `when: x == {text}` matches the value, and `do: {text} = x` stores it"))
}
