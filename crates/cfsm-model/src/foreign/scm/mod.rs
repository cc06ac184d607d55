//! Systems of communicating machines, with numbered channels that all of them share.

mod bad_states;
mod queues;

use ahash::AHashSet;

use super::automaton::{ForeignEvent, ForeignMachine};
use super::scan::{Comments, made};
use crate::diagnostic::{Diagnosed, Problems};
use crate::draft::{Channel, Draft, Machine};
use crate::syntax::{Token, Tokens};
use crate::text::Text;
use crate::{Diagnostic, limits};

const COMMENTS: Comments = Comments {
    line: "//",
    nest: false,
};
const HEADER: &str = "a file starts `scm NAME : nb_channels = 2 ; parameters : real a ; real b ;`";
const AUTOMATON: &str = "an automaton starts `automaton NAME : initial : 0 state 0 :`";
const TRANSITION: &str = "a transition is `to 1 : when true , 0 ! m ;`, or `to 1 : when true ;`";
const WITH_DATA: &str =
    "convert the file without them, and add `Variables`, `when` and `do` in YAML";
const TYPES: [&str; 3] = ["real", "int", "bool"];

pub(crate) fn read(file: &str, problems: &mut Problems) -> Option<Draft> {
    COMMENTS.read(file, problems, |tokens, problems| {
        let reader = ScmReader {
            problems,
            draft: Draft::default(),
            declared: Vec::new(),
            messages: AHashSet::new(),
            in_model: AHashSet::new(),
        };
        reader.system(tokens)
    })
}

struct ScmReader<'a, 'b> {
    problems: &'a mut Problems<'b>,
    draft: Draft,
    /// The messages under `parameters`.
    declared: Vec<Text>,
    /// Those, and any other that a transition has.
    messages: AHashSet<String>,
    /// The messages that the draft names.
    in_model: AHashSet<String>,
}

/// `wanted`, with as many `_` after it as make it free.
fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}

fn no_data(span: crate::Span, what: &str) -> Diagnostic {
    Diagnostic::error(span, format!("{what} are not supported in this format")).help(WITH_DATA)
}

impl ScmReader<'_, '_> {
    fn system(mut self, tokens: &mut Tokens) -> Diagnosed<Draft> {
        tokens.as_in(HEADER, |tokens| self.header(tokens))?;
        while self.draft.machines.is_empty() || tokens.peek() == "automaton" {
            let machine = self.automaton(tokens)?;
            self.draft.machines.push(machine);
        }
        self.avoid_shared_names();
        if tokens.peek() == "bad_states" {
            self.bad_states(tokens)?;
        } else if tokens.next != Token::End {
            let error = tokens.expected("`to`, `state`, `automaton` or `bad_states`");
            return Err(error.help(TRANSITION));
        }
        if let [only] = &self.draft.machines[..] {
            let name = made(&free_name("idle", |name| name == &*only.key), only.key.span);
            let idle = ForeignMachine::default().finish(&name, made("0", name.span));
            self.draft.machines.push(idle);
            self.draft.losses.push(format!(
                "a model needs two machines, so `{name}` is added, which does nothing"
            ));
        }
        Ok(self.draft)
    }

    fn header(&mut self, tokens: &mut Tokens) -> Diagnosed<()> {
        tokens.need("scm")?;
        tokens.word("the name of the system")?;
        for token in [":", "nb_channels", "="] {
            tokens.need(token)?;
        }
        let (span, count) = (tokens.span(), tokens.peek().parse::<usize>().ok());
        let wanted =
            || tokens.expected(&format!("a number of channels up to {}", limits::CHANNELS));
        for number in 0..count
            .filter(|&it| it <= limits::CHANNELS)
            .ok_or_else(wanted)?
        {
            let key = made(&format!("ch{number}"), span);
            self.draft.channels.push(Channel {
                key,
                capacity: None,
                faults: None,
            });
        }
        tokens.advance();
        tokens.need(";")?;
        loop {
            if tokens.eat("lossy") {
                tokens.need(":")?;
                for number in tokens.separated(",", |tokens| tokens.numeral("a channel"))? {
                    if let Some(channel) = self.channel(&number) {
                        channel.faults = Some(vec![made("lose", number.span)]);
                    }
                }
                tokens.eat(";");
            } else if tokens.eat("parameters") {
                tokens.need(":")?;
                while TYPES.iter().any(|ty| tokens.eat(ty)) {
                    let names = tokens.separated(",", |tokens| tokens.word("a message"))?;
                    self.messages.extend(names.iter().map(Text::to_string));
                    self.declared.extend(names);
                    tokens.need(";")?;
                }
            } else {
                return Ok(());
            }
        }
    }

    /// The channel with a number. If there is none, that is reported.
    fn channel(&mut self, number: &Text) -> Option<&mut Channel> {
        let count = self.draft.channels.len();
        let found = number
            .parse()
            .ok()
            .and_then(|at: usize| self.draft.channels.get_mut(at));
        if found.is_none() {
            let error = Diagnostic::error(number.span, format!("there is no channel `{number}`"));
            self.problems.add(error.help(format!(
                "`nb_channels` is {count}, and they are counted from 0"
            )));
        }
        found
    }

    fn automaton(&mut self, tokens: &mut Tokens) -> Diagnosed<Machine> {
        let name = tokens.as_in(AUTOMATON, |tokens| {
            tokens.need("automaton")?;
            let name = tokens.word("the name of the automaton")?;
            tokens.need(":").map(|()| name)
        })?;
        if TYPES.contains(&tokens.peek()) {
            return Err(no_data(tokens.span(), "data variables"));
        }
        let initials = tokens.as_in(AUTOMATON, |tokens| {
            tokens.need("initial")?;
            tokens.need(":")?;
            tokens.separated(",", |tokens| tokens.numeral("a state"))
        })?;
        tokens.eat(";");
        let mut automaton = ForeignMachine::default();
        while tokens.eat("state") {
            let from = tokens.as_in(AUTOMATON, |tokens| {
                let state = tokens.numeral("a state")?;
                tokens.need(":").map(|()| state)
            })?;
            automaton.state(&from);
            while tokens.peek() == "to" {
                self.problems.spend(8)?;
                self.transition(tokens, &from, &mut automaton)?;
            }
        }
        initials.iter().for_each(|state| automaton.state(state));
        let mut initial = initials[0].clone();
        if let [first, .., last] = &initials[..] {
            initial = made(
                &free_name("start", |name| automaton.has(name)),
                first.span.to(last.span),
            );
            for state in &initials {
                automaton.step(&initial, None, state, state.span);
            }
            self.draft.losses.push(format!("`{name}` has several initial states, so it starts in `{initial}` and picks one by a τ step"));
        }
        Ok(automaton.finish(&name, initial))
    }

    fn transition(
        &mut self,
        tokens: &mut Tokens,
        from: &Text,
        automaton: &mut ForeignMachine,
    ) -> Diagnosed<()> {
        let mark = tokens.mark();
        let to = tokens.as_in(TRANSITION, |tokens| {
            tokens.need("to")?;
            let to = tokens.numeral("a state")?;
            tokens.need(":")?;
            tokens.need("when").map(|()| to)
        })?;
        guard(tokens)?;
        let event = |tokens: &mut Tokens| ForeignEvent::read(tokens.numeral("a channel")?, tokens);
        let event = tokens
            .eat(",")
            .then(|| tokens.as_in(TRANSITION, event))
            .transpose()?;
        if tokens.peek() == "with" {
            return Err(no_data(tokens.span(), "assignments"));
        }
        let span = tokens.since(mark).span;
        tokens.as_in(TRANSITION, |tokens| tokens.need(";"))?;
        let event = event.and_then(|event| self.resolve(event));
        automaton.step(from, event, &to, span);
        Ok(())
    }

    /// The event with its channel's name, unless there is no such channel.
    fn resolve(&mut self, event: ForeignEvent) -> Option<ForeignEvent> {
        let message = &event.message;
        self.in_model.insert(message.to_string());
        if self.messages.insert(message.to_string()) && self.problems.takes_warnings() {
            let known = self.declared.iter().map(|name| &**name);
            let help = match crate::closest(message, known) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("add `real {message} ;` to them"),
            };
            let warning = Diagnostic::warning(
                message.span,
                format!("`{message}` is not among the `parameters`"),
            );
            self.problems.add(warning.help(help));
        }
        let peer = made(&self.channel(&event.peer)?.key, event.peer.span);
        Some(ForeignEvent { peer, ..event })
    }

    /// Renames a channel whose name an automaton has.
    fn avoid_shared_names(&mut self) {
        let Draft {
            machines, channels, ..
        } = &mut self.draft;
        let taken: AHashSet<_> = machines.iter().map(|it| it.key.to_string()).collect();
        let uses = machines
            .iter_mut()
            .flat_map(|it| &mut it.transitions)
            .flat_map(|it| &mut it.channels);
        for name in channels.iter_mut().map(|it| &mut it.key).chain(uses) {
            if taken.contains(&**name) {
                *name = made(&free_name(name, |name| taken.contains(name)), name.span);
            }
        }
    }
}

/// The one guard that a system without data has.
fn guard(tokens: &mut Tokens) -> Diagnosed<()> {
    let span = tokens.span();
    let goes_on = |next| ["and", "or", "&&", "||", "=", "==", "!="].contains(&next);
    match tokens.eat("true") && !goes_on(tokens.peek()) {
        true => Ok(()),
        false => Err(no_data(span.to(tokens.span()), "guards other than `true`")),
    }
}
