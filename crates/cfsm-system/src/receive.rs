//! Which letters a receive takes, as far as that does not depend on the state.

use cfsm_model::{ChannelId, Expr, Transition};

use crate::alphabet::Code;
use crate::effects::{fits, higher_priority};
use crate::{Letter, System};

/// A letter that a transition takes if its guard holds and none of higher priority does.
#[derive(Clone, Debug)]
pub struct ReceiveCase<'m> {
    /// Where the letter is.
    pub channel: ChannelId,
    /// The letter.
    pub letter: Letter,
    /// For `+*`, the guards of the other receives that fit the letter.
    pub higher_priority: Vec<&'m [Expr]>,
}

impl<'m> System<'m> {
    /// Every letter that a channel can hold, in ascending order.
    pub fn letters(&self, channel: ChannelId) -> impl Iterator<Item = Letter> {
        let alphabet = &self.alphabets[channel];
        (0..alphabet.size()).map(|code| alphabet.letter(Code(code as u32)))
    }

    /// Every letter that fits a transition's receive, on every channel that it listens on.
    pub fn receive_cases(
        &self,
        transition: &'m Transition,
    ) -> impl Iterator<Item = ReceiveCase<'m>> {
        let inputs = transition.receive.iter().flat_map(|receive| {
            receive
                .channels
                .iter()
                .map(|&channel| (channel, &receive.pattern))
        });
        inputs.flat_map(move |(channel, pattern)| {
            let letters = self
                .letters(channel)
                .filter(|letter| fits(pattern, letter.message, &letter.values));
            letters.map(move |letter| {
                let others = higher_priority(self.model, transition, channel);
                let others =
                    others.filter(|(_, pattern, _)| fits(pattern, letter.message, &letter.values));
                let higher_priority = others.map(|(.., other)| &other.guard[..]).collect();
                ReceiveCase {
                    channel,
                    letter,
                    higher_priority,
                }
            })
        })
    }
}
