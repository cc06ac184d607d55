//! Formulas that tell two nodes apart, made from a winning strategy.

use cfsm_graph::{Budget, Buffer, Label, Lists, Node, Stop};

use super::SILENT;

/// A formula that one system satisfies and the other does not.
#[derive(Clone, Debug)]
pub struct Distinction {
    /// The system that satisfies it: 0 or 1.
    pub holder: usize,
    /// Its distinct parts, each after its operands. The last is the whole formula.
    pub parts: Vec<Modality>,
}

/// `<a>` before a conjunction, or `[a]` before a disjunction. It is weak in a weak comparison.
#[derive(Clone, Debug)]
pub struct Modality {
    /// Whether it is `<a>`.
    pub is_possibility: bool,
    /// The action `a`.
    pub action: Label,
    /// Positions among the parts. With none, it is `<a>tt` or `[a]ff`.
    pub operands: Vec<usize>,
}

/// A step of one node of a pair, every match of which leads to a pair that is easier to tell apart.
pub(super) struct Attack {
    /// Which of the two nodes takes the step.
    pub(super) side: usize,
    pub(super) action: Label,
    pub(super) outcomes: Vec<[Node; 2]>,
}

/// The pair that has `mover` on one side, and `matcher` on the other.
pub(super) fn paired(side: usize, mover: Node, matcher: Node) -> [Node; 2] {
    match side {
        0 => [mover, matcher],
        _ => [matcher, mover],
    }
}

impl Distinction {
    /// The formula that the first system can do these actions in turn.
    pub(super) fn of_trace(last_first: impl Iterator<Item = Label>) -> Self {
        let parts = last_first.enumerate().map(|(at, action)| Modality {
            is_possibility: true,
            action,
            operands: Vec::from_iter(at.checked_sub(1)),
        });
        Self {
            holder: 0,
            parts: parts.collect(),
        }
    }

    /// Its actions, if all that it says is that they can happen in turn.
    pub fn trace(&self) -> Option<Vec<Label>> {
        let is_link = |part: &Modality| part.is_possibility && part.operands.len() <= 1;
        let parts = self.parts.iter().rev();
        parts.map(|it| is_link(it).then_some(it.action)).collect()
    }

    /// The formula that the first node of `root` satisfies, and the second does not.
    pub(super) fn of_strategy<'b>(
        root: [Node; 2],
        is_weak: bool,
        mut attack: impl FnMut([Node; 2]) -> Result<Attack, Stop>,
        budget: &'b Budget<'b>,
    ) -> Result<Self, Stop> {
        let (mut explained, mut part_of) = (Lists::new(budget), Buffer::new(budget));
        let (mut distinct, mut parts) = (Lists::new(budget), Vec::new());
        let mut stack = Buffer::new(budget);
        stack.push((root, attack(root)?, Vec::new()))?;
        while let Some((pair, step, operands)) = stack.last_mut() {
            budget.tick(part_of.len() + 1)?;
            if let Some(&next) = step.outcomes.get(operands.len()) {
                match explained.find(&next) {
                    Some(known) => operands.push(part_of[known as usize]),
                    None => stack.push((next, attack(next)?, Vec::new()))?,
                }
                continue;
            }
            operands.sort_unstable();
            operands.dedup();
            let key = [&[step.side, step.action.index()], &operands[..]].concat();
            let is_alike = |part: &Modality| part.is_possibility == (step.side == 0);
            let (part, is_new) = match operands[..] {
                // `<<tau>><<a>>` says no more than `<<a>>`.
                [only] if is_weak && step.action == SILENT && is_alike(&parts[only]) => {
                    (only as u32, false)
                }
                _ => distinct.intern(&key)?,
            };
            if is_new {
                parts.push(Modality {
                    is_possibility: step.side == 0,
                    action: step.action,
                    operands: std::mem::take(operands),
                });
            }
            explained.intern(&*pair)?;
            part_of.push(part as usize)?;
            stack.pop();
        }
        Ok(Self { holder: 0, parts })
    }
}
