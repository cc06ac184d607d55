//! Named channels, pair channels, and the settings of both.

use std::cell::Cell;

use super::builder::{Builder, within};
use super::scope::Scope;
use super::written::reference;
use crate::diagnostic::Diagnosed;
use crate::text::Text;
use crate::{Channel, ChannelId, Diagnostic, Faults, MachineId, Model, Span, draft, limits};

#[derive(Clone, Copy, Default)]
struct ChannelSettings {
    capacity: Option<u32>,
    faults: Option<Faults>,
}

/// A line `A -> B` of `Channels`.
pub(super) struct Rule {
    key: Text,
    ends: [End; 2],
    settings: ChannelSettings,
    is_used: Cell<bool>,
}

enum End {
    Any,
    Array(Text),
    One(Option<MachineId>),
}

impl Builder<'_> {
    /// Makes the named channels. Returns the rules for pair channels.
    pub(super) fn declare_channels(&mut self, channels: &[draft::Channel]) -> Vec<Rule> {
        let mut rules = Vec::new();
        for channel in channels {
            let settings = ChannelSettings {
                capacity: channel
                    .capacity
                    .as_ref()
                    .and_then(|text| self.attempt(|this| this.capacity(text))),
                faults: channel
                    .faults
                    .as_ref()
                    .and_then(|names| self.problems.keep(faults(names))),
            };
            self.attempt(|this| {
                let Some((from, to)) = channel.key.split("->") else {
                    return this.add_named(&channel.key, settings);
                };
                let (key, ends) = (channel.key.clone(), [this.end(from)?, this.end(to)?]);
                rules.push(Rule {
                    key,
                    ends,
                    settings,
                    is_used: Cell::new(false),
                });
                Ok(())
            });
        }
        rules
    }

    fn capacity(&self, text: &Text) -> Diagnosed<u32> {
        let value = self.read_constant(text, false, &Scope::default())?;
        u32::try_from(value)
            .ok()
            .filter(|&capacity| capacity > 0)
            .ok_or_else(|| {
                let message = format!("a capacity is between 1 and {}, not {value}", u32::MAX);
                Diagnostic::error(text.span, message)
                    .help("without a `capacity` a channel is unlimited")
            })
    }

    fn end(&self, text: Text) -> Diagnosed<End> {
        Ok(match self.machines.get(&*text) {
            Some(&machine) => End::One(Some(machine)),
            None if &*text == "*" => End::Any,
            None if self.states.contains_key(&*text) => End::Array(text),
            None => End::One(self.find_machine(&reference(&text)?, &Scope::default())?),
        })
    }

    fn add_named(&mut self, key: &Text, settings: ChannelSettings) -> Diagnosed<()> {
        let (array, room) = (
            key.bracketed("[", "]"),
            limits::CHANNELS - self.model.channels.len(),
        );
        for name in self.elements(
            key,
            array.as_ref(),
            room,
            &format!("{} channels", limits::CHANNELS),
        )? {
            if let Some(&machine) = self.machines.get(&name) {
                let error = Diagnostic::error(
                    key.span,
                    format!("`{name}` names both a channel and a machine"),
                );
                let help = format!("the channels into that machine are `\"* -> {name}\"`");
                return Err(error
                    .related(self.model.machines[machine].span, "the machine")
                    .help(help));
            }
            let channel = self.add_channel(name.clone(), None, settings);
            self.named_channels.insert(name, channel);
        }
        Ok(())
    }

    fn add_channel(
        &mut self,
        name: String,
        far_end: Option<MachineId>,
        settings: ChannelSettings,
    ) -> ChannelId {
        let faults = self
            .model
            .overrides
            .faults
            .or(settings.faults)
            .unwrap_or_default();
        self.model.channels.push(Channel {
            name,
            is_named: far_end.is_none(),
            capacity: settings.capacity,
            faults,
            senders: Vec::new(),
            receivers: Vec::from_iter(far_end),
            carries: Vec::from_iter(faults.corrupt.then_some(Model::CORRUPT)),
        })
    }

    /// The channel between two machines, which is made if it is new.
    pub(super) fn pair_channel(
        &mut self,
        ends: [MachineId; 2],
        rules: &[Rule],
        span: Span,
    ) -> Diagnosed<ChannelId> {
        if let Some(&channel) = self.pair_channels.get(&ends) {
            return Ok(channel);
        }
        within(
            self.model.channels.len() + 1,
            limits::CHANNELS,
            "channels",
            span,
        )?;
        self.spend(rules.len() / 16, span)?;
        let fits = |(end, machine): (&End, MachineId)| match end {
            End::Any => true,
            End::Array(family) => self.model.machines[machine].family == **family,
            End::One(one) => *one == Some(machine),
        };
        let mut settings = ChannelSettings::default();
        for rule in rules
            .iter()
            .filter(|rule| rule.ends.iter().zip(ends).all(fits))
        {
            rule.is_used.set(true);
            settings.capacity = rule.settings.capacity.or(settings.capacity);
            settings.faults = rule.settings.faults.or(settings.faults);
        }
        let [from, to] = ends.map(|end| &self.model.machines[end].name);
        let channel = self.add_channel(format!("{from} -> {to}"), Some(ends[1]), settings);
        self.pair_channels.insert(ends, channel);
        Ok(channel)
    }

    /// `* -> *` reads as "every channel", but is only about pair channels.
    pub(super) fn warn_of_missed_channels(&mut self, rules: &[Rule], channels: &[draft::Channel]) {
        let Some(all) = rules
            .iter()
            .rfind(|rule| matches!(rule.ends, [End::Any, End::Any]))
        else {
            return;
        };
        let faults = all
            .settings
            .faults
            .filter(|&faults| faults != Faults::default() && self.model.overrides.faults.is_none());
        for channel in channels
            .iter()
            .filter(|channel| !channel.key.contains("->"))
        {
            let name = &channel.key;
            let (lack, help) = match (faults, all.settings.capacity) {
                (Some(faults), _) if channel.faults.is_none() => (
                    "faults",
                    format!("give it `faults: [{faults}]`, or `faults: none` if it is reliable"),
                ),
                (_, Some(capacity)) if channel.capacity.is_none() => (
                    "capacity",
                    format!(
                        "give it `capacity: {capacity}`, or name the pair channels that are meant"
                    ),
                ),
                _ => continue,
            };
            let message = format!(
                "`{name}` has no {lack}, since `{}` is only about pair channels",
                all.key
            );
            self.problems.add(
                Diagnostic::warning(name.span, message)
                    .related(all.key.span, "this misses it")
                    .help(help),
            );
        }
    }

    pub(super) fn warn_of_idle_rules(&mut self, rules: &[Rule]) {
        for Rule { key, .. } in rules.iter().filter(|rule| !rule.is_used.get()) {
            let warning = Diagnostic::warning(key.span, format!("`{key}` matches no channel"));
            self.problems
                .add(warning.help("a pair channel exists when some transition sends on it"));
        }
    }
}

fn faults(names: &[Text]) -> Diagnosed<Faults> {
    let mut faults = Faults::default();
    for name in names {
        faults
            .add(name)
            .map_err(|message| Diagnostic::error(name.span, message))?;
    }
    Ok(faults)
}
