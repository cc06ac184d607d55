//! The simulation game, played only on the pairs of nodes that it reaches.
//!
//! An attack is a step of one node, and it wins once every match by the other leads to a pair that
//! is won. Wins spread backwards by counters while the pairs are still being found, so a shallow
//! difference ends the game early.

use cfsm_graph::{Budget, Buffer, Edge, Graph, Lists, Node, Stop};

use super::Distinction;
use super::actions::Rules;
use super::distinction::{Attack, paired};
use super::sets::{SetId, Sets};

const NONE: u32 = u32::MAX;

/// Whose steps have to be matched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sides {
    First,
    Both,
}

#[derive(Clone, Copy)]
struct Challenge {
    pair: u32,
    side: u8,
    step: Edge,
    matches: SetId,
    /// The matches that do not lead to a won pair yet.
    standing: u32,
}

#[derive(Clone, Copy)]
struct GameStatus {
    /// The challenge that won the pair.
    winner: u32,
    /// The first of the waits for it.
    first_wait: u32,
}

/// A challenge with a match that leads to some pair, and the next such.
#[derive(Clone, Copy)]
struct Wait {
    challenge: u32,
    next: u32,
}

struct Game<'g, 'b> {
    rules: Rules,
    sets: Sets<'g, 'b>,
    pairs: Lists<'b, Node>,
    statuses: Buffer<'b, GameStatus>,
    challenges: Buffer<'b, Challenge>,
    waits: Buffer<'b, Wait>,
    /// Challenges that have won, and have not been followed up.
    victories: Buffer<'b, u32>,
}

/// How the attacker wins from `roots`, if it does.
pub(super) fn play<'b>(
    graph: &Graph,
    roots: [Node; 2],
    sides: Sides,
    rules: Rules,
    budget: &'b Budget<'b>,
) -> Result<Option<Distinction>, Stop> {
    let mut game = Game {
        rules,
        sets: Sets::new(graph, rules.is_weak, budget)?,
        pairs: Lists::new(budget),
        statuses: Buffer::new(budget),
        challenges: Buffer::new(budget),
        waits: Buffer::new(budget),
        victories: Buffer::new(budget),
    };
    game.number(roots)?;
    let mut next = 0;
    while game.statuses[0].winner == NONE {
        if next as usize == game.pairs.count() {
            return Ok(None);
        }
        budget.tick(next as usize)?;
        for side in 0..1 + u8::from(sides == Sides::Both) {
            for &step in graph.edges(game.pairs.get(next)[usize::from(side)]) {
                game.challenge(next, side, step)?;
            }
        }
        game.spread()?;
        next += 1;
    }
    Distinction::of_strategy(roots, rules.is_weak, |pair| game.attack(pair), budget).map(Some)
}

fn position(count: usize) -> Result<u32, Stop> {
    let position = u32::try_from(count).ok().filter(|&it| it != NONE);
    position.ok_or(Stop::Memory)
}

impl Game<'_, '_> {
    fn number(&mut self, pair: [Node; 2]) -> Result<usize, Stop> {
        let (number, is_new) = self.pairs.intern(&pair)?;
        if is_new {
            self.statuses.push(GameStatus {
                winner: NONE,
                first_wait: NONE,
            })?;
        }
        Ok(number as usize)
    }

    fn challenge(&mut self, pair: u32, side: u8, step: Edge) -> Result<(), Stop> {
        let matcher = self.pairs.get(pair)[usize::from(1 - side)];
        let before = self.sets.start(matcher)?;
        let matches = self.sets.after(before, step.label)?;
        let may_have_more =
            self.sets.is_open(before) || self.rules.is_weak && self.sets.is_open(matches);
        if self.rules.minds_open && may_have_more || self.sets.contains(matches, step.target) {
            return Ok(());
        }
        let (challenge, mut standing) = (position(self.challenges.len())?, 0);
        for at in 0..self.sets.members(matches).len() {
            let other = self.sets.members(matches)[at];
            let outcome = self.number(paired(side.into(), step.target, other))?;
            let status = &mut self.statuses[outcome];
            if status.winner == NONE {
                let next = std::mem::replace(&mut status.first_wait, position(self.waits.len())?);
                self.waits.push(Wait { challenge, next })?;
                standing += 1;
            }
        }
        if standing == 0 {
            self.victories.push(challenge)?;
        }
        self.challenges.push(Challenge {
            pair,
            side,
            step,
            matches,
            standing,
        })
    }

    fn spread(&mut self) -> Result<(), Stop> {
        let mut done = 0;
        while let Some(&winner) = self.victories.get(done) {
            done += 1;
            let status = &mut self.statuses[self.challenges[winner as usize].pair as usize];
            if status.winner != NONE {
                continue;
            }
            status.winner = winner;
            let mut at = status.first_wait;
            while let Some(&Wait { challenge, next }) = self.waits.get(at as usize) {
                let standing = &mut self.challenges[challenge as usize].standing;
                *standing -= 1;
                if *standing == 0 {
                    self.victories.push(challenge)?;
                }
                at = next;
            }
        }
        self.victories.truncate(0);
        Ok(())
    }

    /// The attack that won a pair.
    fn attack(&mut self, pair: [Node; 2]) -> Result<Attack, Stop> {
        let pair = self.number(pair)?;
        let won = self.challenges[self.statuses[pair].winner as usize];
        let (side, matches) = (won.side.into(), self.sets.members(won.matches).iter());
        Ok(Attack {
            side,
            action: won.step.label,
            outcomes: Vec::from_iter(matches.map(|&it| paired(side, won.step.target, it))),
        })
    }
}
