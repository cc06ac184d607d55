//! What a run owes if it passes some nodes and takes some steps again and again.

use cfsm_graph::{Label, Node};

/// FairnessTable, numbered from 0, that a fair run serves infinitely often.
///
/// It owes a weak constraint that is on offer from some point on without a break, and a strong one that
/// is on offer, or faulted, infinitely often.
pub trait FairnessConstraints {
    /// The number of constraints.
    fn constraints(&self) -> usize;
    /// Whether a constraint is weak.
    fn is_weak(&self, constraint: usize) -> bool;
    /// Shows `visit` the constraints on offer in a node, even by steps that the graph lacks.
    fn each_offered(&self, node: Node, visit: impl FnMut(usize));
    /// The constraints that a step serves.
    fn served(&self, label: Label) -> &[usize];
    /// The strong constraints that a step would have served, but for a fault.
    fn faulted(&self, label: Label) -> &[usize];
}

/// A step of the graph beside one of the automaton.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ProductStep {
    /// `None` for staying in a node where nothing can happen.
    pub(super) label: Option<Label>,
    /// The claims that the automaton postpones, as bits.
    pub(super) postponed: u64,
}

#[derive(Clone, Copy, Default)]
struct Account {
    is_served: bool,
    is_due: bool,
    /// At how many visits it was on offer, and the last of them.
    offers: usize,
    last_offer: usize,
}

/// The balance of some nodes and steps.
pub(super) struct AcceptanceSummary<'a, F> {
    fairness: &'a F,
    accounts: Vec<Account>,
    /// The constraints whose accounts are in use.
    touched: Vec<usize>,
    visits: usize,
    /// The claims that every step postponed. With no step, every bit is set.
    pub(super) postponed: u64,
}

impl<'a, F: FairnessConstraints> AcceptanceSummary<'a, F> {
    pub(super) fn new(fairness: &'a F) -> Self {
        Self {
            fairness,
            accounts: vec![Account::default(); fairness.constraints()],
            touched: Vec::new(),
            visits: 0,
            postponed: u64::MAX,
        }
    }

    pub(super) fn clear(&mut self) {
        for constraint in self.touched.drain(..) {
            self.accounts[constraint] = Account::default();
        }
        (self.visits, self.postponed) = (0, u64::MAX);
    }

    #[inline]
    fn account(&mut self, constraint: usize) -> &mut Account {
        let account = &mut self.accounts[constraint];
        if !account.is_served && !account.is_due {
            self.touched.push(constraint);
        }
        account
    }

    #[inline]
    pub(super) fn take(&mut self, step: ProductStep) {
        self.postponed &= step.postponed;
        let (fairness, Some(label)) = (self.fairness, step.label) else {
            return;
        };
        (fairness.served(label).iter())
            .for_each(|&constraint| self.account(constraint).is_served = true);
        (fairness.faulted(label).iter())
            .for_each(|&constraint| self.account(constraint).is_due = true);
    }

    #[inline]
    pub(super) fn visit(&mut self, node: Node) {
        self.visits += 1;
        let visit = self.visits;
        self.fairness.each_offered(node, |constraint| {
            let account = self.account(constraint);
            account.is_due = true;
            account.offers += usize::from(account.last_offer != visit);
            account.last_offer = visit;
        });
    }

    /// Whether the steps serve every constraint, so that it does not matter what is on offer.
    pub(super) fn serves_all(&self) -> bool {
        self.touched.len() == self.accounts.len() && self.accounts.iter().all(|it| it.is_served)
    }

    /// The constraints that are owed and not served, in ascending order.
    pub(super) fn debts(&self) -> Vec<usize> {
        let is_owed = |&constraint: &usize| {
            let account = self.accounts[constraint];
            !account.is_served
                && (!self.fairness.is_weak(constraint) || account.offers == self.visits)
        };
        let mut debts = Vec::from_iter(self.touched.iter().copied().filter(is_owed));
        debts.sort_unstable();
        debts
    }
}
