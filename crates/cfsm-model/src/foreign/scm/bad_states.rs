//! `bad_states`, as the invariant that none of its groups holds.

use ahash::{AHashMap, AHashSet};

use super::queues::Splitter;
use super::{ScmReader, guard};
use crate::Diagnostic;
use crate::diagnostic::Diagnosed;
use crate::draft::{Property, PropertyKind};
use crate::foreign::automaton::machine_name;
use crate::foreign::scan::made;
use crate::syntax::{Token, Tokens};
use crate::text::Text;

const NAME: &str = "bad-states";
const GROUP: &str = "a group is `(automaton NAME : in 0 : true in 1 : true with a^*.#.b)`";
/// What an expression does not take for the name of a machine.
const KEYWORDS: [&str; 4] = ["not", "true", "false", "quiescent"];

/// The states of each automaton.
type States = AHashMap<String, AHashSet<String>>;

/// An expression that can stand beside `and`, and holds if one of the `parts` does.
fn any_of(parts: &[String]) -> String {
    match parts {
        [] => "false".to_owned(),
        [only] => only.clone(),
        _ => format!("({})", parts.join(" or ")),
    }
}

impl ScmReader<'_, '_> {
    pub(super) fn bad_states(&mut self, tokens: &mut Tokens) -> Diagnosed<()> {
        let span = tokens.word("`bad_states`")?.span;
        tokens.as_in(GROUP, |tokens| tokens.need(":"))?;
        let states = self.draft.machines.iter().map(|machine| {
            let states = machine.states.iter().flatten().map(Text::to_string);
            (machine.key.to_string(), states.collect())
        });
        let states: States = states.collect();
        let mut splitter = Splitter::new(self.draft.channels.len());
        let mut claims = Vec::new();
        while tokens.next != Token::End {
            tokens.as_in(GROUP, |tokens| tokens.need("("))?;
            let mut parts = Vec::new();
            while tokens.eat("automaton") {
                parts.push(self.control(tokens, &states)?);
            }
            if tokens.eat("with") {
                parts.push(self.contents(tokens, &mut splitter)?);
            }
            if parts.is_empty() {
                return Err(tokens.expected("`automaton`").help(GROUP));
            }
            tokens.as_in(GROUP, |tokens| tokens.need(")"))?;
            claims.push(format!("not ({})", parts.join(" and ")));
        }
        if !claims.is_empty() {
            let name = made(NAME, span);
            self.draft.properties.push(Property {
                name: name.clone(),
                kind: PropertyKind::Invariant,
                text: made(&claims.join("\nand "), span),
            });
            self.draft.sole_check = Some(name);
        }
        Ok(())
    }

    /// `NAME : in 0 : true in 1 : true`.
    fn control(&mut self, tokens: &mut Tokens, states: &States) -> Diagnosed<String> {
        let name = tokens.as_in(GROUP, |tokens| {
            let name = tokens.word("an automaton")?;
            tokens.need(":").map(|()| machine_name(&name))
        })?;
        let known = states.get(&*name);
        if known.is_none() && !self.problems.is_full() {
            let names = self.draft.machines.iter().map(|machine| &*machine.key);
            self.problems
                .add(Diagnostic::unknown("automaton", &name, names));
        }
        let quote = if KEYWORDS.contains(&&*name) || name.starts_with(char::is_numeric) {
            "'"
        } else {
            ""
        };
        let mut tests = Vec::new();
        loop {
            let state = tokens.as_in(GROUP, |tokens| {
                tokens.need("in")?;
                let state = tokens.numeral("a state")?;
                tokens.need(":").map(|()| state)
            })?;
            guard(tokens)?;
            match known.map(|known| known.contains(&*state)) {
                Some(true) => tests.push(format!("{quote}{name}{quote} @ {state}")),
                Some(false) => {
                    let message = format!("`{name}` has no state `{state}`, so it is never there");
                    self.problems.add(Diagnostic::warning(state.span, message));
                }
                None => {}
            }
            if tokens.peek() != "in" {
                return Ok(any_of(&tests));
            }
        }
    }

    /// The pattern after `with`.
    fn contents(&mut self, tokens: &mut Tokens, splitter: &mut Splitter) -> Diagnosed<String> {
        let start = tokens.span();
        let ways = splitter.read(tokens)?;
        for name in splitter.names.drain(..) {
            if self.messages.contains(&*name) {
                if self.in_model.insert(name.to_string()) {
                    self.draft.messages.push((name, Vec::new()));
                }
            } else if !self.problems.is_full() {
                let known = self.declared.iter().map(|name| &**name);
                self.problems
                    .add(Diagnostic::unknown("message", &name, known));
            }
        }
        if ways.is_empty() {
            let count = self.draft.channels.len();
            let warning =
                Diagnostic::warning(start.to(tokens.span()), "this pattern never matches");
            self.problems.add(warning.help(format!(
                "it has to cover all {count} channel(s), with `#` between them"
            )));
        }
        // After an error, the builder would report an unknown message again, in a worse place.
        let ways = ways.iter().filter(|_| self.problems.errors.is_empty());
        let tests = ways.map(|patterns| {
            let queues = self.draft.channels.iter().zip(patterns);
            let tests =
                queues.map(|(channel, pattern)| format!("matches({}, {pattern})", channel.key));
            tests.collect::<Vec<_>>().join(" and ")
        });
        Ok(any_of(&tests.collect::<Vec<_>>()))
    }
}
