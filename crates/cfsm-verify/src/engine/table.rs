//! Which engines get turns on a model of machines, and in what order.

use cfsm_graph::Budget;
use cfsm_model::Model;
use cfsm_system::{Query, Step};

use super::compatibility::Compatibility;
use super::deepening::Deepening;
use super::inspection::Inspection;
use super::regular::Regular;
use super::{Engines, Full, Reduced, Zones};
use crate::{Reduction, SearchKind, Statistics};

/// For the search at the first bound.
pub(crate) fn first_engines<'b>(
    model: &'b Model,
    query: &Query,
    reduction: Reduction,
    budget: &'b Budget<'b>,
) -> Engines<'b, Step> {
    let full = || Box::new(Full::new(model, query, budget));
    let reduced = || Box::new(Reduced::new(model, query, budget));
    match reduction {
        _ if model.is_timed() => vec![Box::new(Zones::new(model, query, budget))],
        Reduction::On => vec![reduced(), full()],
        Reduction::Auto if query.max_states > budget.tuning().full_search_states => {
            vec![full(), reduced()]
        }
        Reduction::Auto | Reduction::Off => vec![full()],
    }
}

/// For what that search left open.
pub(crate) fn further_engines<'b>(
    model: &'b Model,
    query: &Query,
    reduction: Reduction,
    first: &Statistics,
    budget: &'b Budget<'b>,
) -> Engines<'b, Step> {
    let reduces = reduction != Reduction::Off && !model.is_timed();
    let deepening = |kind| Box::new(Deepening::new(model, query, (kind, reduces), first, budget));
    let mut engines: Engines<Step> = vec![Box::new(Inspection(model, Vec::new()))];
    if model.is_timed() {
        // The other methods know nothing of time.
        engines.push(deepening(SearchKind::Zones));
        return engines;
    }
    engines.push(Box::new(Compatibility::new(model, budget)));
    engines.push(deepening(if reduces {
        SearchKind::Reduced
    } else {
        SearchKind::Full
    }));
    engines.extend(
        [true, false].map(|loses_all| Box::new(Regular::new(model, query, loses_all, budget)) as _),
    );
    engines.extend(reduces.then(|| deepening(SearchKind::Full) as _));
    engines
}
