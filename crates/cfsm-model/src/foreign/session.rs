//! What the two forms of communicating session automata share.

use ahash::AHashSet;

use super::automaton::{ForeignEvent, machine_name};
use super::scan::{Comments, made};
use crate::Diagnostic;
use crate::diagnostic::{Diagnosed, Problems};
use crate::draft::{Channel, Draft, Machine};
use crate::syntax::{Token, Tokens};
use crate::text::Text;

const COMMENTS: Comments = Comments {
    line: "--",
    nest: true,
};

/// How a transition says which machine is its partner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Partners {
    Named,
    /// A number that is no machine's name is a position in the file, from 0.
    NamedOrNumbered,
}

/// What follows the partner: `!m`, or `?m<Sort>`, whose sort is part of its name.
pub(super) fn event(partner: &Text, tokens: &mut Tokens) -> Diagnosed<ForeignEvent> {
    let mut event = ForeignEvent::read(machine_name(partner), tokens)?;
    let mark = tokens.mark();
    if tokens.eat("<") {
        let sort = tokens.word("a sort")?;
        tokens.need(">")?;
        let span = event.message.span.to(tokens.since(mark).span);
        event.message = made(&format!("{}<{sort}>", event.message), span);
    }
    Ok(event)
}

/// Reads a file of machines by a rule that is told how many came before.
pub(super) fn read(
    file: &str,
    problems: &mut Problems,
    partners: Partners,
    machine: impl Fn(&mut Tokens, usize, &mut Problems) -> Diagnosed<Machine>,
) -> Option<Draft> {
    COMMENTS.read(file, problems, |tokens, problems| {
        let mut machines = Vec::new();
        while tokens.next != Token::End {
            machines.push(machine(tokens, machines.len(), problems)?);
        }
        Ok(connect(machines, partners, problems))
    })
}

/// Checks the partners. A machine that talks to itself needs a named channel for that.
fn connect(mut machines: Vec<Machine>, partners: Partners, problems: &mut Problems) -> Draft {
    let names: Vec<Text> = machines.iter().map(|machine| machine.key.clone()).collect();
    let known: AHashSet<&str> = names.iter().map(|name| &**name).collect();
    let mut channels = Vec::new();
    for machine in &mut machines {
        let mut own = None;
        for partner in machine
            .transitions
            .iter_mut()
            .flat_map(|it| &mut it.channels)
        {
            if partners == Partners::NamedOrNumbered
                && !known.contains(&**partner)
                && let Some(name) = partner.parse().ok().and_then(|at: usize| names.get(at))
            {
                *partner = made(name, partner.span);
            }
            if **partner == *machine.key {
                *partner = made(&format!("{partner} to itself"), partner.span);
                own = Some(partner.clone());
            } else if !known.contains(&**partner) && !problems.is_full() {
                problems.add(Diagnostic::unknown(
                    "machine",
                    partner,
                    names.iter().map(|name| &**name),
                ));
            }
        }
        machine.transitions.retain(|it| {
            let is_sound = |peer: &Text| known.contains(&**peer) || own.as_deref() == Some(peer);
            it.channels.iter().all(is_sound)
        });
        channels.extend(own.map(|key| Channel {
            key,
            capacity: None,
            faults: None,
        }));
    }
    Draft {
        machines,
        channels,
        ..Draft::default()
    }
}
