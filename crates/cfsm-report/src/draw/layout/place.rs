//! Moves cells sideways, in their order, until links are short and straight.

use index_vec::{IndexVec, index_vec};

use super::cells::{CellId, Cells, sweeps};

/// The first half balance each cell between its neighbours, and the rest line it up with one.
const MOST_SWEEPS: usize = 48;
/// The space between two nodes or labels, and beside a line.
const GAP: f64 = 28.0;
const LINE_GAP: f64 = 16.0;
/// How much harder a link pulls in its middle than at its ends.
const STIFFNESS: f64 = 4.0;

/// Cells that touch, and so move as one.
struct CellRun {
    cells: usize,
    weight: f64,
    moment: f64,
}

impl CellRun {
    fn shift(&self) -> f64 {
        self.moment / self.weight
    }
}

/// The middle of each cell. The leftmost starts at 0.
pub(super) fn positions(cells: &Cells, layers: &[Vec<CellId>]) -> IndexVec<CellId, f64> {
    // Where each cell would be if its layer were pushed together.
    let mut packed: IndexVec<CellId, f64> = index_vec![0.0; cells.len()];
    for pair in layers.iter().flat_map(|layer| layer.windows(2)) {
        let (left, right) = (&cells[pair[0]], &cells[pair[1]]);
        let is_beside_line = left.extent.right == 0.0 || right.extent.left == 0.0;
        let gap = if is_beside_line { LINE_GAP } else { GAP };
        packed[pair[1]] = packed[pair[0]] + left.extent.right + gap + right.extent.left;
    }
    let mut xs = packed.clone();
    for layer in layers {
        let width = layer.last().map_or(0.0, |&last| packed[last]);
        layer.iter().for_each(|&id| xs[id] -= width / 2.0);
    }

    let sweeps = sweeps(cells, MOST_SWEEPS);
    for sweep in 0..sweeps {
        for at in 0..layers.len() {
            let layer = &layers[[at, layers.len() - 1 - at][sweep % 2]];
            settle(cells, layer, &packed, &mut xs, 2 * sweep >= sweeps);
        }
    }
    straighten(cells, layers, &packed, &mut xs);
    let lefts = cells.iter().zip(&xs).map(|(cell, x)| x - cell.extent.left);
    let left = lefts.fold(f64::INFINITY, f64::min);
    xs.iter().map(|x| x - left).collect()
}

/// The best places for one layer while the others stand still, by pooling adjacent violators.
fn settle(
    cells: &Cells,
    layer: &[CellId],
    packed: &IndexVec<CellId, f64>,
    xs: &mut IndexVec<CellId, f64>,
    straightens: bool,
) {
    let mut blocks: Vec<CellRun> = Vec::new();
    for &id in layer {
        let mut block = CellRun {
            cells: 1,
            weight: 0.0,
            moment: 0.0,
        };
        let mut pull = |x: f64, weight: f64| {
            block.weight += weight;
            block.moment += weight * (x - packed[id]);
        };
        // A cell with no neighbours stays where it is.
        pull(xs[id], 1e-6);
        for &other in cells[id].neighbours.iter().flatten() {
            let is_end = cells[id].is_node || cells[other].is_node;
            let weight = if is_end { 1.0 } else { STIFFNESS };
            let distance = (xs[other] - xs[id]).abs().max(0.5);
            pull(xs[other], weight / if straightens { distance } else { 1.0 });
        }
        while let Some(last) = blocks.pop_if(|last| last.shift() > block.shift()) {
            block.cells += last.cells;
            block.weight += last.weight;
            block.moment += last.moment;
        }
        blocks.push(block);
    }
    let shifts = blocks.iter();
    let shifts = shifts.flat_map(|block| std::iter::repeat_n(block.shift(), block.cells));
    for (&id, shift) in layer.iter().zip(shifts) {
        xs[id] = packed[id] + shift;
    }
}

/// Makes each long link upright for as far as the cells beside it allow.
fn straighten(
    cells: &Cells,
    layers: &[Vec<CellId>],
    packed: &IndexVec<CellId, f64>,
    xs: &mut IndexVec<CellId, f64>,
) {
    let mut beside: IndexVec<CellId, [Option<CellId>; 2]> = index_vec![[None; 2]; cells.len()];
    for pair in layers.iter().flat_map(|layer| layer.windows(2)) {
        (beside[pair[0]][1], beside[pair[1]][0]) = (Some(pair[1]), Some(pair[0]));
    }
    // A link's cells have consecutive numbers.
    let mut next = cells
        .position(|cell| !cell.is_node)
        .unwrap_or(cells.next_idx());
    while next < cells.len() {
        let (first, mut least, mut most) = (next, f64::MIN, f64::MAX);
        while next == first
            || cells
                .get(next)
                .is_some_and(|it| it.neighbours[0] == [next - 1])
        {
            let limit = |other: CellId| xs[other] + packed[next] - packed[other];
            let low = beside[next][0].map_or(least, limit).max(least);
            let high = beside[next][1].map_or(most, limit).min(most);
            if low > high && next > first {
                break;
            }
            (least, most, next) = (low, high, next + 1);
        }
        let middle = xs[(first.index() + next.index()) / 2];
        xs.raw[first.index()..next.index()].fill(middle.max(least).min(most));
    }
}
