//! A written transition, parsed once for all its copies.

use std::sync::Arc;

use super::builder::Builder;
use crate::diagnostic::Diagnosed;
use crate::syntax::{Ast, Loop, Reference, Token, Tokens, parse};
use crate::text::Text;
use crate::{Action, ActionId, Diagnostic, MessageId, Span, StateId, Wording, draft};

/// The hyphen, and what word processors and typesetters put in its place.
const SENDS: [char; 11] = ['-', '!', '−', '‐', '‑', '‒', '–', '—', '―', '﹣', '－'];

pub(super) struct Written {
    pub(super) span: Span,
    pub(super) event_span: Span,
    pub(super) label: String,
    pub(super) wording: Arc<Wording>,
    pub(super) sources: Vec<StateId>,
    /// `None` for `same`.
    pub(super) target: Option<StateId>,
    pub(super) loops: Vec<Loop>,
    pub(super) events: Vec<Event>,
    pub(super) guard: Vec<Ast>,
    pub(super) assignments: Vec<WrittenAssignment>,
    pub(super) action: Option<(ActionId, Vec<Ast>)>,
    pub(super) is_urgent: bool,
}

pub(super) struct Event {
    pub(super) text: Text,
    pub(super) kind: EventKind,
    pub(super) values: Vec<Ast>,
    pub(super) peer: Option<Reference>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EventKind {
    Silent,
    Send(MessageId),
    Receive(MessageId),
    Otherwise,
}

pub(super) struct WrittenAssignment {
    pub(super) target: Reference,
    pub(super) value: Ast,
    pub(super) span: Span,
}

impl Event {
    pub(super) fn receives(&self) -> bool {
        matches!(self.kind, EventKind::Receive(_) | EventKind::Otherwise)
    }
}

impl Written {
    /// Whether anything that follows the receive uses a name.
    pub(super) fn mentions(&self, name: &str) -> bool {
        let sent = self
            .events
            .iter()
            .filter(|event| !event.receives())
            .flat_map(|event| &event.values);
        let assigned = self
            .assignments
            .iter()
            .flat_map(|it| it.target.index.as_deref().into_iter().chain([&it.value]));
        let shown = self.action.iter().flat_map(|(_, values)| values);
        sent.chain(&self.guard)
            .chain(assigned)
            .chain(shown)
            .any(|ast| ast.mentions(name))
    }
}

/// A machine or a channel outside an expression, where its name needs no quotes.
pub(super) fn reference(text: &Text) -> Diagnosed<Reference> {
    Ok(match text.bracketed("[", "]") {
        _ if text.starts_with('\'') => parse(text, |tokens| tokens.reference("a name"))?,
        Some((name, index)) => Reference {
            name,
            index: Some(Box::new(parse(&index, Tokens::expression)?)),
        },
        None => Reference {
            name: text.clone(),
            index: None,
        },
    })
}

fn assignments(tokens: &mut Tokens) -> Diagnosed<Vec<WrittenAssignment>> {
    let mut found = Vec::new();
    while tokens.next != Token::End {
        if tokens.eat(";") {
            continue;
        }
        let mark = tokens.mark();
        let target = tokens.reference("a variable")?;
        let help = match tokens.peek() {
            "." => {
                "a machine assigns only its own variables and the shared ones, by their plain names"
            }
            _ => "an assignment looks like `x = x + 1`",
        };
        tokens.need("=").map_err(|error| error.help(help))?;
        let value = tokens.expression()?;
        found.push(WrittenAssignment {
            target,
            value,
            span: tokens.since(mark).span,
        });
        if tokens.next != Token::End {
            tokens.need(";")?;
        }
    }
    Ok(found)
}

impl Builder<'_> {
    /// Parses every part, so that each reports its own error.
    pub(super) fn written(&mut self, draft: &draft::Transition, family: &str) -> Option<Written> {
        let ends = self.attempt(|this| this.ends(draft, family));
        let loops = self.attempt(|_| {
            draft
                .loops
                .iter()
                .map(|text| parse(text, Tokens::loop_head))
                .collect()
        });
        let events = self.attempt(|this| this.events(draft));
        let guard = self.attempt(|_| {
            draft
                .guard
                .as_ref()
                .map(|text| parse(text, Tokens::expression))
                .transpose()
        });
        let lines = self.attempt(|_| {
            draft
                .assignments
                .iter()
                .map(|text| parse(text, assignments))
                .collect::<Diagnosed<Vec<_>>>()
        });
        let action = self.attempt(|this| {
            draft
                .action
                .as_ref()
                .map(|text| this.action(text))
                .transpose()
        });
        let is_urgent = self.attempt(|_| match &draft.urgent {
            Some(text) => text
                .to_lowercase()
                .parse()
                .map_err(|_| Diagnostic::error(text.span, "`urgent` is `true` or `false`")),
            None => Ok(false),
        });
        let ((sources, target), events) = (ends?, events.filter(|_| !draft.is_damaged)?);
        let label = |event: &Event| match event.kind {
            EventKind::Silent => format!("τ {}", silent_label(&event.text).unwrap_or_default())
                .trim_end()
                .to_owned(),
            EventKind::Send(_) => format!("-{}", unsigned(&event.text)),
            _ => format!("+{}", unsigned(&event.text)),
        };
        Some(Written {
            span: draft.span,
            event_span: draft.events.first()?.span.to(draft.events.last()?.span),
            label: events.iter().map(label).collect::<Vec<_>>().join(", "),
            wording: Arc::new(Wording {
                silent_event: events
                    .iter()
                    .find(|it| it.kind == EventKind::Silent && silent_label(&it.text) != Some(""))
                    .map(label),
                guard: draft.guard.as_ref().map(Text::to_string),
                assignments: draft.assignments.iter().map(Text::to_string).collect(),
                action: draft.action.as_ref().map(Text::to_string),
            }),
            sources,
            target,
            loops: loops?,
            events,
            guard: guard?.map_or_else(Vec::new, Ast::into_conjuncts),
            assignments: lines?.into_iter().flatten().collect(),
            action: action?,
            is_urgent: is_urgent?,
        })
    }

    fn ends(
        &self,
        draft: &draft::Transition,
        family: &str,
    ) -> Diagnosed<(Vec<StateId>, Option<StateId>)> {
        let states = &self.states[family];
        let misplaced = |name: &Text, key: &str| {
            let error = Diagnostic::error(name.span, format!("`{name}` has no meaning in `{key}`"));
            error.help("if it is the name of a state, list it in `States`")
        };
        let mut sources = Vec::new();
        for name in &draft.from {
            match states.get(&**name) {
                Some(&state) => sources.push(state),
                None if &**name == "*" => {
                    self.spend(states.len(), name.span)?;
                    sources.extend((0..states.len()).map(StateId::new));
                }
                None => return Err(misplaced(name, "from")),
            }
        }
        match &draft.to {
            Some(name) if &**name == "*" && !states.contains_key("*") => Err(misplaced(name, "to")),
            name => Ok((
                sources,
                name.as_ref().and_then(|name| states.get(&**name).copied()),
            )),
        }
    }

    fn events(&mut self, draft: &draft::Transition) -> Diagnosed<Vec<Event>> {
        if let [first, .., last] = &draft.channels[..]
            && draft.channels.len() != draft.events.len()
        {
            let message = format!(
                "there are {} channels for {} event(s)",
                draft.channels.len(),
                draft.events.len()
            );
            let help =
                "name one channel for all events or one for each; to broadcast, repeat the event";
            return Err(Diagnostic::error(first.span.to(last.span), message).help(help));
        }
        let mut peers = draft.channels.iter().cycle();
        let mut events = Vec::new();
        for text in &draft.events {
            let peer = peers.next().filter(|peer| !peer.is_empty());
            let event = self.event(text, peer)?;
            if event.receives() && !events.is_empty() {
                let error =
                    Diagnostic::error(text.span, "only the first event of a step can be a receive");
                return Err(error.help("split it into two transitions"));
            }
            if matches!(event.kind, EventKind::Send(_)) && peer.is_none() && !draft.is_damaged {
                let error =
                    Diagnostic::error(text.span, format!("the send `{text}` has no `channel`"));
                return Err(error.help("add `channel:` with the machine that it goes to"));
            }
            events.push(event);
        }
        Ok(events)
    }

    fn event(&mut self, text: &Text, peer: Option<&Text>) -> Diagnosed<Event> {
        let is_known =
            |name: &str| self.machines.contains_key(name) || self.named_channels.contains_key(name);
        let peer = peer.map(|name| match is_known(name) {
            true => Ok(Reference {
                name: name.clone(),
                index: None,
            }),
            false => reference(name),
        });
        let mut event = Event {
            text: text.clone(),
            kind: EventKind::Silent,
            values: Vec::new(),
            peer: peer.transpose()?,
        };
        if silent_label(text).is_some() {
            return Ok(event);
        }
        let (is_send, body) = (text.starts_with(SENDS), unsigned(text));
        let error =
            |problem: &str| Diagnostic::error(text.span, format!("the event `{text}` {problem}"));
        if text.starts_with(['“', '‘', '„']) {
            return Err(error("is in typographic quotes").help("use straight ones: \""));
        } else if !is_send && !text.starts_with(['+', '?']) {
            return Err(error("has no sign").help(signed_form(text)));
        } else if body.is_empty() || is_send && &*body == "*" {
            return Err(error("names no message"));
        }
        let name = body.split("(").map_or(body.clone(), |(name, _)| name);
        let message = match self.declared_messages.get(&*name).cloned().transpose()? {
            Some(message) => {
                let brackets = body.slice(name.len()..body.len());
                let values = self.message_values(message, &brackets, is_send, text);
                event.values = values.map_err(|error| Diagnostic {
                    help: list_form(text).or(error.help),
                    ..error
                })?;
                message
            }
            None if &*body == "*" => {
                return Ok(Event {
                    kind: EventKind::Otherwise,
                    ..event
                });
            }
            None => {
                let mut declared = self.declared_messages.keys();
                if let Some(meant) =
                    declared.find(|it| name.len() < body.len() && it.eq_ignore_ascii_case(&name))
                {
                    let warning = Diagnostic::warning(
                        name.span,
                        format!("`{name}` is not declared, so its brackets are part of its name"),
                    );
                    self.problems
                        .add(warning.help(format!("did you mean `{meant}`?")));
                }
                self.message(&body)
            }
        };
        event.kind = if is_send {
            EventKind::Send(message)
        } else {
            EventKind::Receive(message)
        };
        Ok(event)
    }

    /// The values in `brackets`. A receive without any takes all.
    fn message_values(
        &self,
        message: MessageId,
        brackets: &Text,
        is_send: bool,
        event: &Text,
    ) -> Diagnosed<Vec<Ast>> {
        let (values, message) = (bracketed_values(brackets)?, &self.model.messages[message]);
        if values.len() != message.fields.len() && (is_send || !brackets.is_empty()) {
            let problem = format!(
                "`{}` is declared with {} value(s), but has {} here",
                message.name,
                message.fields.len(),
                values.len()
            );
            return Err(Diagnostic::error(event.span, problem));
        }
        Ok(values)
    }

    fn action(&mut self, text: &Text) -> Diagnosed<(ActionId, Vec<Ast>)> {
        let name = text.split("(").map_or(text.clone(), |(name, _)| name);
        if name.is_empty() || ["tau", "τ"].contains(&&*name) {
            let error = Diagnostic::error(text.span, format!("`{text}` cannot name an action"));
            return Err(error.help("a transition with no `action` is internal"));
        }
        let new = || {
            self.model.actions.push(Action {
                name: name.to_string(),
            })
        };
        let action = *self.actions.entry(name.to_string()).or_insert_with(new);
        Ok((
            action,
            bracketed_values(&text.slice(name.len()..text.len()))?,
        ))
    }
}

/// Nothing, `()` or `(a, b)`.
fn bracketed_values(text: &Text) -> Diagnosed<Vec<Ast>> {
    parse(text, |tokens| {
        if !tokens.eat("(") || tokens.eat(")") {
            return Ok(Vec::new());
        }
        let values = tokens.arguments()?;
        tokens.need(")").map(|()| values)
    })
}

/// Help for an event with no sign before it. Other notations put the sign elsewhere.
fn signed_form(event: &str) -> String {
    let Some((before, after)) = event.split_once(['!', '?']) else {
        return format!(
            "write `-{event}` to send, `+{event}` to receive, or `τ {event}` for a silent step"
        );
    };
    let sign = if event[before.len()..].starts_with('!') {
        '-'
    } else {
        '+'
    };
    match (before.trim(), after.trim()) {
        (message, "") => format!("the sign comes first: write `{sign}{message}`"),
        (peer, message) => format!(
            "the other end has a key of its own: write `event: {sign}{message}, channel: {peer}`"
        ),
    }
}

/// Help for what looks like several events in one text, such as `+data/-ack`.
pub(super) fn list_form(text: &str) -> Option<String> {
    let is_separator = |c: char| c.is_whitespace() || "/,;".contains(c);
    let (mut events, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '(') - i32::from(c == ')');
        if depth == 0 && "-!+?".contains(c) && text[..at].ends_with(is_separator) {
            events.push(text[std::mem::replace(&mut start, at)..at].trim_end_matches(is_separator));
        }
    }
    (start > 0).then(|| {
        let (events, last) = (events.join(", "), &text[start..]);
        format!("several events in one step are a list: write `event: [{events}, {last}]`, with a `channel` for what is sent")
    })
}

fn unsigned(event: &Text) -> Text {
    event.slice(event.ceil_char_boundary(1)..event.len())
}

/// What follows the `τ` of a silent event.
fn silent_label(event: &str) -> Option<&str> {
    let spelt = event
        .split_at_checked(3)
        .filter(|(start, _)| start.eq_ignore_ascii_case("tau"));
    let label = event
        .strip_prefix(['τ', '𝜏'])
        .or(spelt.map(|(_, label)| label));
    label.map(str::trim_start)
}
