//! Communicating session automata as lists of transitions, as KMC and ChorGram write them.

use super::automaton::ForeignMachine;
use super::scan::made;
use super::session::{self, Partners};
use crate::diagnostic::{Diagnosed, Problems};
use crate::draft::{Draft, Machine};
use crate::syntax::{Token, Tokens};
use crate::{Diagnostic, Span};

const MACHINE: &str =
    "a machine is `.outputs`, `.state graph`, its transitions, `.marking INITIAL` and `.end`";
const TRANSITION: &str = "a transition is `SOURCE PARTNER ! MESSAGE TARGET`, or the same with `?`";

pub(crate) fn read(file: &str, problems: &mut Problems) -> Option<Draft> {
    session::read(file, problems, Partners::NamedOrNumbered, machine)
}

fn directive(tokens: &mut Tokens, name: &str) -> Diagnosed<Span> {
    let mark = tokens.mark();
    if tokens.eat(".") && tokens.eat(name) {
        return Ok(tokens.since(mark).span);
    }
    Err(tokens.expected(&format!("`.{name}`")).help(MACHINE))
}

fn machine(tokens: &mut Tokens, number: usize, problems: &mut Problems) -> Diagnosed<Machine> {
    let heading = directive(tokens, "outputs")?;
    let name = match tokens.next {
        Token::Word | Token::Number => tokens.word("a name")?,
        Token::Quoted | Token::Symbol | Token::End => made(&number.to_string(), heading),
    };
    directive(tokens, "state")?;
    tokens.as_in(MACHINE, |tokens| tokens.need("graph"))?;
    let mut automaton = ForeignMachine::default();
    while tokens.next != Token::End && tokens.peek() != "." {
        problems.spend(8)?;
        tokens.as_in(TRANSITION, |tokens| {
            let from = tokens.word("a state")?;
            let event =
                session::event(&tokens.word("the name or the number of a machine")?, tokens)?;
            let to = tokens.word("a state")?;
            automaton.step(&from, Some(event), &to, from.span.to(to.span));
            Ok(())
        })?;
    }
    directive(tokens, "marking")?;
    let initial = tokens.as_in(MACHINE, |tokens| tokens.word("the initial state"))?;
    directive(tokens, "end")?;
    if !automaton.has(&initial) && !automaton.is_empty() {
        let message =
            format!("no transition of `{name}` has the state `{initial}`, so it never moves");
        problems.add(Diagnostic::warning(initial.span, message));
    }
    Ok(automaton.finish(&name, initial))
}
