//! Communicating session automata as local types.
//!
//! Types nest as deeply as a protocol is long, so the open choices are on a stack of our own.

use ahash::AHashMap;

use super::automaton::{ForeignEvent, ForeignMachine};
use super::scan::made;
use super::session::{self, Partners};
use crate::diagnostic::{Diagnosed, Problems};
use crate::draft::{Draft, Machine};
use crate::syntax::Tokens;
use crate::text::Text;
use crate::{Diagnostic, Span};

const ENTRY: &str = "a machine is `NAME: TYPE`";
const TYPE: &str =
    "a type is `P!m; TYPE`, `P?m; TYPE`, `rec x . TYPE`, `x`, `end` or `{TYPE, TYPE}`";

pub(crate) fn read(file: &str, problems: &mut Problems) -> Option<Draft> {
    session::read(file, problems, Partners::Named, |tokens, _, problems| {
        machine(tokens, problems)
    })
}

fn machine(tokens: &mut Tokens, problems: &mut Problems) -> Diagnosed<Machine> {
    let name = tokens.as_in(ENTRY, |tokens| {
        let name = tokens.word("the name of a machine")?;
        tokens.need(":").map(|()| name)
    })?;
    let mut reader = KmcReader {
        problems,
        automaton: ForeignMachine::default(),
        states: 0,
        variables: AHashMap::new(),
        bound: Vec::new(),
        choices: Vec::new(),
    };
    let initial = reader.new_state(tokens.span());
    tokens.as_in(TYPE, |tokens| reader.whole_type(tokens, initial.clone()))?;
    Ok(reader.automaton.finish(&name, initial))
}

/// How a type begins, after any `rec`.
enum Head {
    Event(ForeignEvent),
    Choice,
    End(Span),
    Variable(Text),
}

struct KmcReader<'a, 'b> {
    problems: &'a mut Problems<'b>,
    automaton: ForeignMachine,
    states: usize,
    /// The states that each variable stands for, innermost last.
    variables: AHashMap<String, Vec<Text>>,
    /// The variables in scope, in the order of their `rec`.
    bound: Vec<Text>,
    /// For each open choice, its state and the number of variables in scope there.
    choices: Vec<(Text, usize)>,
}

/// The variables that a type binds at its start, and what follows them.
fn head(tokens: &mut Tokens) -> Diagnosed<(Vec<Text>, Head)> {
    let mut binders = Vec::new();
    while !tokens.eat("{") {
        let word = tokens.word("a type")?;
        let head = match &*word {
            _ if ["!", "?"].contains(&tokens.peek()) => {
                let event = session::event(&word, tokens)?;
                tokens.need(";").map(|()| Head::Event(event))?
            }
            "rec" => {
                binders.push(tokens.word("a variable")?);
                tokens.need(".")?;
                continue;
            }
            _ if tokens.peek() == ":" => {
                let message = format!("expected a type, found the start of the machine `{word}`");
                return Err(Diagnostic::error(word.span, message));
            }
            "end" => Head::End(word.span),
            _ => Head::Variable(word),
        };
        return Ok((binders, head));
    }
    Ok((binders, Head::Choice))
}

impl KmcReader<'_, '_> {
    fn new_state(&mut self, span: Span) -> Text {
        let state = made(&format!("s{}", self.states), span);
        self.states += 1;
        self.automaton.state(&state);
        state
    }

    fn whole_type(&mut self, tokens: &mut Tokens, mut state: Text) -> Diagnosed<()> {
        loop {
            self.branch(tokens, state)?;
            state = loop {
                let Some((choice, in_scope)) = self.choices.last() else {
                    return Ok(());
                };
                for name in self.bound.drain(in_scope..) {
                    self.variables.get_mut(&*name).and_then(Vec::pop);
                }
                if tokens.eat(",") {
                    break choice.clone();
                } else if !tokens.eat("}") {
                    return Err(tokens
                        .expected("`,` or `}`")
                        .related(choice.span, "in this choice"));
                }
                self.choices.pop();
            };
        }
    }

    /// Reads up to the next `end` or variable, and leaves open the choices that it meets.
    fn branch(&mut self, tokens: &mut Tokens, mut state: Text) -> Diagnosed<()> {
        // The event that leaves `state`, while it is not known where it leads.
        let mut pending: Option<ForeignEvent> = None;
        loop {
            self.problems.spend(8)?;
            let start = tokens.span();
            let (binders, head) = head(tokens)?;
            let is_guarded = pending.is_some();
            if let Some(event) = pending.take() {
                let target = match &head {
                    Head::Variable(name) => self.target(name, &binders),
                    _ => None,
                };
                let target = target.unwrap_or_else(|| self.new_state(start));
                let span = event.peer.span.to(event.message.span);
                self.automaton.step(&state, Some(event), &target, span);
                state = target;
            } else if let Head::Variable(name) = &head
                && self.target(name, &binders).is_some()
            {
                self.warn_of_bare_branch(name.span);
            }
            for name in binders {
                self.variables
                    .entry(name.to_string())
                    .or_default()
                    .push(state.clone());
                self.bound.push(name);
            }
            match head {
                Head::Event(event) => pending = Some(event),
                Head::Choice => self.choices.push((state.clone(), self.bound.len())),
                Head::End(span) if !is_guarded && !self.choices.is_empty() => {
                    self.warn_of_bare_branch(span);
                    return Ok(());
                }
                Head::End(_) | Head::Variable(_) => return Ok(()),
            }
        }
    }

    /// The state that a variable goes back to. `binders` stand right before it.
    fn target(&mut self, name: &Text, binders: &[Text]) -> Option<Text> {
        let error = if binders.iter().any(|binder| **binder == **name) {
            let message = format!("`{name}` follows its `rec` with no send or receive between");
            Diagnostic::error(name.span, message).help("a machine that does nothing more is `end`")
        } else if let Some(state) = self.variables.get(&**name).and_then(|it| it.last()) {
            return Some(state.clone());
        } else if self.problems.is_full() {
            return None;
        } else {
            let known = self.bound.iter().map(|name| &**name).chain(["end"]);
            Diagnostic::unknown("enclosing `rec` for", name, known)
        };
        self.problems.add(error);
        None
    }

    fn warn_of_bare_branch(&mut self, span: Span) {
        let warning = Diagnostic::warning(span, "this branch adds nothing to its choice");
        self.problems
            .add(warning.help("a branch starts with a send or a receive"));
    }
}
