//! Restriction and relabelling, as one operator.
//!
//! One filter on another is again a filter, and a file has finitely many. So recursion through
//! them alone, as in `P = a.(P \ {b})`, has finitely many states.

use indexmap::IndexSet;

use crate::action::{Action, Port};

index_vec::define_index_type! {
    /// One of some [`Filters`].
    pub(crate) struct FilterId = u32;
}

/// What a filter makes of the actions on a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Image {
    Restricted,
    /// They become `tau`.
    Hidden,
    Renamed(Port),
}

pub(crate) type FilterRule = (Port, Image);

/// Distinct filters, each as its sorted rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filters(IndexSet<Vec<FilterRule>, ahash::RandomState>);

impl Filters {
    /// No channel may have two rules that differ.
    pub(crate) fn add(&mut self, mut rules: Vec<FilterRule>) -> FilterId {
        rules.retain(|&(old, new)| new != Image::Renamed(old));
        rules.sort_unstable();
        rules.dedup();
        FilterId::new(self.0.insert_full(rules).0)
    }

    pub(crate) fn rules(&self, filter: FilterId) -> &[FilterRule] {
        &self.0[filter.index()]
    }

    #[inline]
    fn image(&self, filter: FilterId, channel: Port) -> Image {
        let rules = self.rules(filter);
        let found = rules.binary_search_by_key(&channel, |&(old, _)| old);
        found.map_or(Image::Renamed(channel), |at| rules[at].1)
    }

    /// What an action is outside the filter, unless it is held in.
    #[inline]
    pub(crate) fn apply(&self, filter: FilterId, action: Action) -> Option<Action> {
        match action.channel().map(|old| self.image(filter, old)) {
            None | Some(Image::Hidden) => Some(Action::TAU),
            Some(Image::Restricted) => None,
            Some(Image::Renamed(new)) => Some(Action::new(new, action.is_output())),
        }
    }

    /// The filter that does `inner` and then `outer`.
    pub(crate) fn compose(&mut self, inner: FilterId, outer: FilterId) -> FilterId {
        let touched = self.rules(inner).iter().chain(self.rules(outer));
        let through = |old| match self.image(inner, old) {
            Image::Renamed(between) => self.image(outer, between),
            gone @ (Image::Restricted | Image::Hidden) => gone,
        };
        let rules = touched.map(|&(old, _)| (old, through(old))).collect();
        self.add(rules)
    }
}
