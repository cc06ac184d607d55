//! A distinction as a formula of Hennessy-Milner logic.

use cfsm_graph::Label;
use cfsm_model::hml::{self, Formula};

use super::Distinction;

/// A part that is written more than once gets a name if it has more modalities than this. So the
/// text grows only with the number of distinct parts.
const LARGEST_REPEATED: usize = 8;
/// A part also gets a name at this depth, well within what a reader of formulas accepts.
const DEEPEST: usize = 30;

impl Distinction {
    /// The formula, with each action under its `name`.
    pub fn formula(&self, is_weak: bool, name: impl Fn(Label) -> String) -> Formula {
        let mut uses = vec![0_usize; self.parts.len()];
        for &operand in self.parts.iter().flat_map(|part| &part.operands) {
            uses[operand] += 1;
        }
        let mut formula = Formula::default();
        let (mut terms, mut sizes, mut depths) = (Vec::new(), Vec::new(), Vec::new());
        for (part, uses) in self.parts.iter().zip(uses) {
            let operands = part.operands.iter().map(|&it| terms[it]).collect();
            let modality = hml::Modality::of(name(part.action), is_weak);
            let mut term = if part.is_possibility {
                let all = formula.and(operands);
                formula.diamond(modality, all)
            } else {
                let any = formula.or(operands);
                formula.boxed(modality, any)
            };
            formula.goal = term;
            let mut size = 1 + part.operands.iter().map(|&it| sizes[it]).sum::<usize>();
            let mut depth = 1 + (part.operands.iter().map(|&it| depths[it]).max()).unwrap_or(0);
            if uses > 1 && size > LARGEST_REPEATED || uses > 0 && depth >= DEEPEST {
                let name = format!("X{}", formula.definitions().len() + 1);
                (term, size, depth) = (formula.abbreviate(name, term), 1, 0);
            }
            terms.push(term);
            sizes.push(size);
            depths.push(depth);
        }
        formula
    }
}
