//! What a run owes if it passes some nodes and takes some steps again and again.

use cfsm_graph::{Label, Node};

/// Duties, numbered from 0, that a fair run serves infinitely often.
///
/// It owes a weak duty that is on offer from some point on without a break, and a strong one that
/// is on offer, or spoilt, infinitely often.
pub trait Fairness {
    /// The number of duties.
    fn duties(&self) -> usize;
    /// Whether a duty is weak.
    fn is_weak(&self, duty: usize) -> bool;
    /// Shows `visit` the duties on offer in a node, even by steps that the graph lacks.
    fn each_offered(&self, node: Node, visit: impl FnMut(usize));
    /// The duties that a step serves.
    fn served(&self, label: Label) -> &[usize];
    /// The strong duties that a step would have served, but for a fault.
    fn spoilt(&self, label: Label) -> &[usize];
}

/// A step of the graph beside one of the automaton.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Move {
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
pub(super) struct Ledger<'a, F> {
    fairness: &'a F,
    accounts: Vec<Account>,
    /// The duties whose accounts are in use.
    touched: Vec<usize>,
    visits: usize,
    /// The claims that every step postponed. With no step, every bit is set.
    pub(super) postponed: u64,
}

impl<'a, F: Fairness> Ledger<'a, F> {
    pub(super) fn new(fairness: &'a F) -> Self {
        Self {
            fairness,
            accounts: vec![Account::default(); fairness.duties()],
            touched: Vec::new(),
            visits: 0,
            postponed: u64::MAX,
        }
    }

    pub(super) fn clear(&mut self) {
        for duty in self.touched.drain(..) {
            self.accounts[duty] = Account::default();
        }
        (self.visits, self.postponed) = (0, u64::MAX);
    }

    #[inline]
    fn account(&mut self, duty: usize) -> &mut Account {
        let account = &mut self.accounts[duty];
        if !account.is_served && !account.is_due {
            self.touched.push(duty);
        }
        account
    }

    #[inline]
    pub(super) fn take(&mut self, step: Move) {
        self.postponed &= step.postponed;
        let (fairness, Some(label)) = (self.fairness, step.label) else {
            return;
        };
        (fairness.served(label).iter()).for_each(|&duty| self.account(duty).is_served = true);
        (fairness.spoilt(label).iter()).for_each(|&duty| self.account(duty).is_due = true);
    }

    #[inline]
    pub(super) fn visit(&mut self, node: Node) {
        self.visits += 1;
        let visit = self.visits;
        self.fairness.each_offered(node, |duty| {
            let account = self.account(duty);
            account.is_due = true;
            account.offers += usize::from(account.last_offer != visit);
            account.last_offer = visit;
        });
    }

    /// Whether the steps serve every duty, so that it does not matter what is on offer.
    pub(super) fn serves_all(&self) -> bool {
        self.touched.len() == self.accounts.len() && self.accounts.iter().all(|it| it.is_served)
    }

    /// The duties that are owed and not served, in ascending order.
    pub(super) fn debts(&self) -> Vec<usize> {
        let is_owed = |&duty: &usize| {
            let account = self.accounts[duty];
            !account.is_served && (!self.fairness.is_weak(duty) || account.offers == self.visits)
        };
        let mut debts = Vec::from_iter(self.touched.iter().copied().filter(is_owed));
        debts.sort_unstable();
        debts
    }
}
