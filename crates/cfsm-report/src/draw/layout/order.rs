//! Orders the cells of each layer so that few links cross.

use index_vec::{IndexVec, index_vec};

use super::cells::{CellId, Cells, sweeps};

const MOST_SWEEPS: usize = 12;
/// Two cells are not tried the other way round if that means comparing more pairs of links.
const MOST_PAIRS: usize = 256;

type Places = IndexVec<CellId, usize>;

/// The cells of each layer, from left to right.
pub(super) fn layers(cells: &Cells) -> Vec<Vec<CellId>> {
    let mut layers = depth_first(cells);
    let mut places: Places = index_vec![0; cells.len()];
    layers.iter().for_each(|layer| number(layer, &mut places));
    let mut best = (crossings(cells, &layers, &places), layers.clone());
    for sweep in 0..sweeps(cells, MOST_SWEEPS) {
        if best.0 == 0 {
            break;
        }
        let (side, count) = (sweep % 2, layers.len());
        for at in 0..count {
            let layer = &mut layers[if side == 0 { at } else { count - 1 - at }];
            sort_by_neighbours(cells, layer, &places, side);
            number(layer, &mut places);
        }
        for layer in &mut layers {
            swap_neighbours(cells, layer, &mut places);
        }
        let crossed = crossings(cells, &layers, &places);
        if crossed < best.0 {
            best = (crossed, layers.clone());
        }
    }
    best.1
}

/// An order in which a tree has no crossings.
fn depth_first(cells: &Cells) -> Vec<Vec<CellId>> {
    let count = cells.iter().map(|cell| cell.layer + 1).max().unwrap_or(0);
    let mut layers = vec![Vec::new(); count];
    let mut is_seen: IndexVec<CellId, bool> = index_vec![false; cells.len()];
    let is_top = |&id: &CellId| cells[id].neighbours[0].is_empty();
    let mut stack: Vec<_> = cells.indices().rev().filter(is_top).collect();
    while let Some(id) = stack.pop() {
        if !std::mem::replace(&mut is_seen[id], true) {
            layers[cells[id].layer].push(id);
            stack.extend(cells[id].neighbours[1].iter().rev());
        }
    }
    layers
}

fn number(layer: &[CellId], places: &mut Places) {
    for (place, &id) in layer.iter().enumerate() {
        places[id] = place;
    }
}

/// Sorts by the mean place of the neighbours on one side. A cell with none stays where it is.
fn sort_by_neighbours(cells: &Cells, layer: &mut [CellId], places: &Places, side: usize) {
    let is_joined = |id: CellId| !cells[id].neighbours[side].is_empty();
    let keyed = layer.iter().filter(|&&id| is_joined(id)).map(|&id| {
        let neighbours = &cells[id].neighbours[side];
        let sum: usize = neighbours.iter().map(|&other| places[other]).sum();
        (sum as f64 / neighbours.len() as f64, id)
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (slot, (_, id)) in layer.iter_mut().filter(|id| is_joined(**id)).zip(keyed) {
        *slot = id;
    }
}

fn swap_neighbours(cells: &Cells, layer: &mut [CellId], places: &mut Places) {
    for at in 1..layer.len() {
        let (left, right) = (&cells[layer[at - 1]], &cells[layer[at]]);
        let sides = || left.neighbours.iter().zip(&right.neighbours);
        if sides().any(|(ours, theirs)| ours.len() * theirs.len() > MOST_PAIRS) {
            continue;
        }
        let mut gain = 0;
        for (ours, theirs) in sides() {
            for &one in ours {
                let order = |&other: &CellId| places[one].cmp(&places[other]) as i32;
                gain += theirs.iter().map(order).sum::<i32>();
            }
        }
        if gain > 0 {
            layer.swap(at - 1, at);
            (places[layer[at - 1]], places[layer[at]]) = (at - 1, at);
        }
    }
}

/// Counts with a Fenwick tree over the places of the lower layer.
fn crossings(cells: &Cells, layers: &[Vec<CellId>], places: &Places) -> usize {
    let mut crossed = 0;
    for pair in layers.windows(2) {
        let width = pair[1].len();
        let mut tree = vec![0; width + 1];
        for &id in &pair[0] {
            // Numbered from the right, so that a prefix holds the links that this one crosses.
            let ends = || (cells[id].neighbours[1].iter()).map(|&below| width - places[below]);
            for mut at in ends().map(|end| end - 1) {
                while at > 0 {
                    crossed += tree[at];
                    at &= at - 1;
                }
            }
            for mut at in ends() {
                while at <= width {
                    tree[at] += 1;
                    at += 1 << at.trailing_zeros();
                }
            }
        }
    }
    crossed
}
