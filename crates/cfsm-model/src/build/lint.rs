//! What can only be seen in the whole model: sizes, misspelt states, and messages that lack their
//! other half.

use ahash::{AHashMap, AHashSet};
use index_vec::IndexSlice;

use super::builder::Builder;
use super::written::list_form;
use crate::{
    ChannelId, Diagnostic, Format, MessageId, Model, Pattern, State, StateId, closest, draft,
    limits,
};

/// The states of one machine for which a likely spelling is sought.
const MOST_FLAWED: usize = 20;

impl Builder<'_> {
    pub(super) fn check_sizes(&mut self) {
        let model = &self.model;
        let count = |message: &MessageId| {
            let fields = model.messages[*message].fields.iter();
            fields
                .map(|field| field.size())
                .fold(1, u64::saturating_mul)
        };
        let letters = model.channels.iter().map(|channel| {
            channel
                .carries
                .iter()
                .map(count)
                .fold(0, u64::saturating_add)
        });
        let letters: Vec<u64> = letters.collect();
        for transition in &model.transitions {
            let channels = transition.sends.iter().map(|send| send.channel);
            let faults = channels
                .clone()
                .map(|channel| model.channels[channel].faults);
            let fates = faults.map(|faults| 1 + u64::from(faults.lose) + u64::from(faults.corrupt));
            let message = if let Some(channel) = channels
                .clone()
                .find(|channel| letters[channel.index()] > limits::VALUES)
            {
                format!(
                    "with all their values, the messages of `{}` number 2^32 or more",
                    model.channels[channel].name
                )
            } else if fates.fold(1, u64::saturating_mul) > limits::OUTCOMES {
                format!(
                    "faults can end these sends in more than {} ways",
                    limits::OUTCOMES
                )
            } else {
                continue;
            };
            self.problems
                .add(Diagnostic::error(transition.event_span, message));
        }
    }

    /// A state with no way in, or with no way out, is likely a misspelling of one with a like name.
    pub(super) fn warn_of_misspelt_states(
        &mut self,
        draft: &draft::Machine,
        states: &IndexSlice<StateId, [State]>,
        initial: StateId,
    ) {
        // How often each name is a source, and how often a target.
        let mut uses = AHashMap::<&str, [usize; 2]>::new();
        for transition in &draft.transitions {
            transition
                .from
                .iter()
                .for_each(|name| uses.entry(name).or_default()[0] += 1);
            transition
                .to
                .iter()
                .for_each(|name| uses.entry(name).or_default()[1] += 1);
        }
        let uses_of = |name: &str| uses.get(name).copied().unwrap_or_default();
        let flaw = |id: StateId| match uses_of(&states[id].name) {
            [0, _] if !states[id].is_final && uses_of("*")[0] == 0 => Some("no transition leaves"),
            [_, 0] if id != initial => Some("no transition leads to"),
            _ => None,
        };
        let weight = |name: &str| (uses_of(name).iter().sum::<usize>(), name.len());
        let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        let flawed = states
            .indices()
            .filter_map(|id| Some((&states[id], flaw(id)?)));
        for (state, flaw) in flawed.take(MOST_FLAWED) {
            let name = &*state.name;
            let others = states.iter().map(|other| &*other.name).filter(|&other| {
                let is_alike = name.len() > 3 || other.eq_ignore_ascii_case(name);
                is_alike && weight(other) >= weight(name) && stem(other) != stem(name)
            });
            if let Some(meant) = closest(name, others) {
                let warning = Diagnostic::warning(state.span, format!("{flaw} `{name}`"));
                self.problems
                    .add(warning.help(format!("did you mean `{meant}`?")));
            }
        }
    }

    pub(super) fn warn_of_unmatched_messages(&mut self) {
        let model = &self.model;
        let name = |message: MessageId| &*model.messages[message].name;
        // `None` stands for `+*`.
        let mut taken = AHashSet::<(ChannelId, Option<MessageId>)>::new();
        for receive in model
            .transitions
            .iter()
            .filter_map(|it| it.receive.as_ref())
        {
            taken.extend(
                receive
                    .channels
                    .iter()
                    .map(|&channel| (channel, message_of(&receive.pattern))),
            );
        }
        let carries = |channel: ChannelId, message| {
            model.channels[channel]
                .carries
                .binary_search(&message)
                .is_ok()
        };
        let is_taken = |channel, message| {
            taken.contains(&(channel, Some(message))) || taken.contains(&(channel, None))
        };

        // A written event draws a warning only if none of its copies has its other half.
        let mut events = Vec::new();
        for transition in &model.transitions {
            for send in &transition.sends {
                let is_matched = is_taken(send.channel, send.message);
                events.push((
                    transition.event_span,
                    send.message,
                    Some(send.channel),
                    !is_matched,
                    transition,
                ));
            }
            if let Some(receive) = &transition.receive
                && let Some(message) =
                    message_of(&receive.pattern).filter(|&it| it != Model::CORRUPT)
            {
                let is_matched = receive
                    .channels
                    .iter()
                    .any(|&channel| carries(channel, message));
                events.push((
                    transition.event_span,
                    message,
                    None,
                    !is_matched,
                    transition,
                ));
            }
        }
        let key = |event: &(_, _, Option<_>, bool, _)| (event.0, event.1, event.2.is_some());
        events.sort_by_key(|event| (key(event), event.3));
        events.dedup_by_key(|event| key(event));

        let mut warned = AHashSet::new();
        for (span, message, sent_on, _, transition) in events.into_iter().filter(|event| event.3) {
            let machine = &model.machines[transition.machine];
            if !self.problems.takes_warnings()
                || !warned.insert((&machine.family, message, sent_on.is_some()))
            {
                continue;
            }
            let (problem, others): (_, Vec<_>) = match sent_on {
                Some(channel) => {
                    let received = model
                        .messages
                        .indices()
                        .filter(|&other| is_taken(channel, other));
                    (
                        format!(
                            "is sent on `{}`, but never received from it",
                            model.channels[channel].name
                        ),
                        received.collect(),
                    )
                }
                None => {
                    let channels = transition
                        .receive
                        .iter()
                        .flat_map(|receive| &receive.channels);
                    let sent = channels
                        .flat_map(|&channel| model.channels[channel].carries.iter().copied());
                    (
                        format!(
                            "is received by `{}`, but never sent where it listens",
                            machine.family
                        ),
                        sent.collect(),
                    )
                }
            };
            let mut warning = Diagnostic::warning(span, format!("`{}` {problem}", name(message)));
            let on_named = model
                .channels
                .iter()
                .find(|it| it.is_named && it.carries.contains(&message));
            warning.help = match (
                closest(name(message), others.into_iter().map(name)),
                on_named,
            ) {
                _ if let Some(help) =
                    list_form(&transition.label).filter(|_| list_form(name(message)).is_some()) =>
                {
                    Some(help)
                }
                (Some(other), _) => Some(format!("the other end has `{other}`; names are exact")),
                (None, Some(channel))
                    if sent_on.is_none() && model.source.format() == Format::Yaml =>
                {
                    Some(format!(
                        "a named channel has to be named: `channel: {}`",
                        channel.name
                    ))
                }
                _ => None,
            };
            self.problems.add(warning);
        }
    }
}

fn message_of(pattern: &Pattern) -> Option<MessageId> {
    match pattern {
        Pattern::Message { message, .. } => Some(*message),
        Pattern::Otherwise => None,
    }
}
