//! The messages that no receiver can ever get to take.

use cfsm_model::{ChannelId, Expr, MessageId, Model};

use crate::effects::fits;
use crate::fire::Scratch;
use crate::future::FutureReceives;
use crate::run::Letter;
use crate::system::{System, World};

impl FutureReceives {
    fn reads(&self, model: &Model, message: MessageId, world: World) -> bool {
        let mut receives = self.receives.iter().map(|&id| &model.transitions[id]);
        self.reads_all
            || receives.any(|transition| {
                let receive = transition.receive.as_ref();
                receive.is_some_and(|receive| fits(&receive.pattern, message, world.received))
                    && !is_shut(self.fixed_parts(model, transition), world)
            })
    }
}

impl System<'_> {
    /// The first letter on offer in a channel that no receiver can ever take.
    pub(crate) fn unreadable(
        &self,
        state: &[u64],
        channel: ChannelId,
        scratch: &mut Scratch,
    ) -> Option<Letter> {
        let alphabet = &self.alphabets[channel];
        let receivers = &self.model.channels[channel].receivers;
        let mut offered = self.layout.queues[channel].offered(state);
        let (_, code) = offered.find(|&(_, code)| {
            let message = alphabet.decode(code, &mut scratch.received);
            let world = self.world(state).receiving(&scratch.received);
            let mut futures = receivers.iter().zip(self.futures.of(self.model, channel));
            !futures.any(|(&to, of)| of[self.control(state, to)].reads(self.model, message, world))
        })?;
        Some(alphabet.letter(code))
    }
}

/// Whether one of the parts is false before any has a range error.
pub(crate) fn is_shut<'e>(parts: impl Iterator<Item = &'e Expr>, world: World) -> bool {
    let mut values = parts.map(|part| part.holds(&world));
    values.find(|value| *value != Ok(true)) == Some(Ok(false))
}
