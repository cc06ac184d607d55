//! A layered layout, from the top down, in time near linear in the size of the graph.
//!
//! Nodes lie on the even layers. A link has a cell on each layer that it crosses, and the first of
//! those holds its label. Cells of one layer never overlap, so no link runs through a node or a
//! label, except for the longest links of a large graph, which get no cells beyond the first.

mod cells;
mod order;
mod place;
mod rank;

pub(super) use cells::{Body, Extent, Link};

use std::ops::Range;

use index_vec::IndexVec;

use super::NodeId;
use super::canvas::{Point, point};
use cells::{Cell, CellId, Cells};

/// The cells that links may have: this many, and some more for each link.
const SPARE_CELLS: usize = 20_000;
const CELLS_PER_LINK: usize = 4;
/// The least height between two layers, and how it grows with the sideways run of a link.
const LAYER_GAP: f64 = 17.0;
const GAP_PER_RUN: f64 = 0.12;
const WIDEST_GAP: f64 = 120.0;
/// The most space between two links where they meet a node.
const PORT_SPACING: f64 = 18.0;

pub(super) struct Polyline {
    /// From tail to head. The line is upright at each of them.
    pub(super) points: Vec<Point>,
    /// Where the line passes the middle of its label.
    pub(super) label: Point,
    /// Whether the label is mirrored, to the left of the line.
    pub(super) is_mirrored: bool,
}

pub(super) struct Placement {
    pub(super) size: Point,
    pub(super) centres: IndexVec<NodeId, Point>,
    /// One for each link.
    pub(super) routes: Vec<Polyline>,
}

/// A link, from its upper end to its lower.
struct Chain {
    ends: [NodeId; 2],
    cells: Range<usize>,
}

pub(super) fn layout(bodies: &IndexVec<NodeId, Body>, links: &[Link]) -> Placement {
    let (mut cells, chains) = cut(bodies, links, &rank::ranks(bodies, links));
    let layers = order::layers(&cells);
    mirror_labels(&mut cells, &layers);
    let xs = place::positions(&cells, &layers);
    let (bands, height) = bands(&cells, &layers, &xs);
    let middle = |id: CellId| {
        let band = &bands[cells[id].layer];
        point(xs[id], (band.start + band.end) / 2.0)
    };
    let centres: IndexVec<NodeId, _> = (0..bodies.len()).map(|at| middle(at.into())).collect();

    let ports = ports(bodies, &chains, &xs);
    let routes = (links.iter().zip(&chains).zip(ports)).map(|((link, chain), [out, into])| {
        let [upper, lower] = chain.ends;
        let band = |cell: usize| &bands[cells[cell].layer];
        let mut points = vec![
            point(out, centres[upper].y + bodies[upper].height / 2.0),
            point(out, band(upper.index()).end),
        ];
        for cell in chain.cells.clone() {
            points.extend([band(cell).start, band(cell).end].map(|y| point(xs[cell], y)));
        }
        points.push(point(into, band(lower.index()).start));
        points.push(point(into, centres[lower].y - bodies[lower].height / 2.0));
        points.dedup_by(|a, b| (a.y - b.y).abs() < 0.01);
        if link.from != upper {
            points.reverse();
        }
        Polyline {
            points,
            label: middle(chain.cells.start.into()),
            is_mirrored: cells[chain.cells.start].extent.left > link.label.left,
        }
    });
    let rights = cells.iter().zip(&xs).map(|(cell, x)| x + cell.extent.right);
    Placement {
        size: point(rights.fold(0.0, f64::max), height),
        routes: routes.collect(),
        centres,
    }
}

/// Makes a cell of each node, and cuts each link into cells.
fn cut(
    bodies: &IndexVec<NodeId, Body>,
    links: &[Link],
    ranks: &IndexVec<NodeId, usize>,
) -> (Cells, Vec<Chain>) {
    let node = |(body, rank): (&Body, &usize)| Cell {
        layer: 2 * rank,
        extent: body.extent,
        is_node: true,
        ..Cell::default()
    };
    let mut cells: Cells = bodies.iter().zip(ranks).map(node).collect();
    let length = |link: &Link| 2 * ranks[link.from].abs_diff(ranks[link.to]) - 1;
    let mut lengths: Vec<_> = links.iter().map(length).collect();
    lengths.sort_unstable();
    let (allowed, mut used) = (SPARE_CELLS + CELLS_PER_LINK * links.len(), 0);
    let too_long = lengths.into_iter().find(|length| {
        used += length;
        used > allowed
    });

    let join = |cells: &mut Cells, upper: usize, lower: usize| {
        cells[upper].neighbours[1].push(lower.into());
        cells[lower].neighbours[0].push(upper.into());
    };
    let mut chains = Vec::new();
    for link in links {
        let mut ends = [link.from, link.to];
        ends.sort_by_key(|&end| ranks[end]);
        let is_whole = too_long.is_none_or(|limit| length(link) < limit);
        let (first, mut last) = (cells.len(), ends[0].index());
        for _ in 0..if is_whole { length(link) } else { 1 } {
            let (layer, id) = (cells[last].layer + 1, cells.len());
            cells.push(Cell {
                layer,
                ..Cell::default()
            });
            join(&mut cells, std::mem::replace(&mut last, id), id);
        }
        if is_whole {
            join(&mut cells, last, ends[1].index());
        }
        cells[first].extent = link.label;
        let cells = first..cells.len();
        chains.push(Chain { ends, cells });
    }
    (cells, chains)
}

/// Of the links that fan out from one node, the leftmost has its label on the outside.
fn mirror_labels(cells: &mut Cells, layers: &[Vec<CellId>]) {
    for layer in layers.iter().skip(1).step_by(2) {
        let fans = layer.chunk_by(|&a, &b| cells[a].neighbours[0] == cells[b].neighbours[0]);
        let firsts: Vec<_> = fans.filter(|fan| fan.len() > 1).map(|fan| fan[0]).collect();
        for id in firsts {
            let Extent { left, right, .. } = &mut cells[id].extent;
            std::mem::swap(left, right);
        }
    }
}

/// The top and bottom of each layer, and the height of them all.
fn bands(
    cells: &Cells,
    layers: &[Vec<CellId>],
    xs: &IndexVec<CellId, f64>,
) -> (Vec<Range<f64>>, f64) {
    let (mut bands, mut bottom) = (Vec::new(), 0.0);
    for layer in layers {
        let (mut height, mut run) = (0.0_f64, 0.0_f64);
        for &id in layer {
            height = height.max(cells[id].extent.height);
            for &above in &cells[id].neighbours[0] {
                run = run.max((xs[id] - xs[above]).abs());
            }
        }
        let gap = (LAYER_GAP + GAP_PER_RUN * run).min(WIDEST_GAP);
        let top = if bands.is_empty() { 0.0 } else { bottom + gap };
        bottom = top + height;
        bands.push(top..bottom);
    }
    (bands, bottom)
}

/// Where each chain meets its two nodes: side by side, in an order in which they do not cross.
fn ports(
    bodies: &IndexVec<NodeId, Body>,
    chains: &[Chain],
    xs: &IndexVec<CellId, f64>,
) -> Vec<[f64; 2]> {
    let mut meetings = Vec::new();
    for (at, chain) in chains.iter().enumerate() {
        meetings.push(((chain.ends[0], 0), xs[chain.cells.start], at));
        meetings.push(((chain.ends[1], 1), xs[chain.cells.end - 1], at));
    }
    meetings.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let mut ports = vec![[0.0; 2]; chains.len()];
    for side in meetings.chunk_by(|a, b| a.0 == b.0) {
        let ((node, end), gaps) = (side[0].0, (side.len() - 1) as f64);
        let (centre, shore) = (xs[node.index()], bodies[node].shore);
        let spacing = (shore / gaps.max(1.0)).min(PORT_SPACING);
        // Each is as near as it can be to where it is heading, and leaves room for the others.
        let (mut least, mut most) = (centre - shore / 2.0, centre + shore / 2.0 - spacing * gaps);
        for &(_, heading, chain) in side {
            ports[chain][end] = heading.min(most).max(least);
            (least, most) = (ports[chain][end] + spacing, most + spacing);
        }
    }
    ports
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn laid_out(
        nodes: usize,
        pairs: impl Iterator<Item = (usize, usize)>,
    ) -> (Vec<Link>, Placement) {
        let extent = |left, right| Extent {
            left,
            right,
            height: 20.0,
        };
        let body = |at| Body {
            extent: extent(20.0, 20.0),
            shore: 20.0,
            height: 20.0,
            is_root: at == 0,
        };
        let links = pairs.filter(|(a, b)| a != b).map(|(from, to)| Link {
            from: from.into(),
            to: to.into(),
            label: extent(0.0, 40.0),
        });
        let links: Vec<_> = links.collect();
        let laid = layout(&(0..nodes).map(body).collect(), &links);
        (links, laid)
    }

    #[test]
    fn long_links_do_not_make_the_layout_quadratic() {
        let nodes = 20_000;
        let pairs = (1..nodes).flat_map(|at| [(at - 1, at), (at, 0)]);
        let (links, laid) = laid_out(nodes, pairs);
        let points: usize = laid.routes.iter().map(|route| route.points.len()).sum();
        assert!(points < 20 * links.len(), "{points}");
    }

    proptest! {
        #[test]
        fn nothing_overlaps_and_each_link_joins_its_nodes(
            pairs in prop::collection::vec((0..12_usize, 0..12_usize), 0..30),
        ) {
            let (links, laid) = laid_out(12, pairs.into_iter());
            let shift = |route: &Polyline| if route.is_mirrored { -20.0 } else { 20.0 };
            let labels = laid.routes.iter().map(|it| point(it.label.x + shift(it), it.label.y));
            let boxes: Vec<_> = laid.centres.iter().copied().chain(labels).collect();
            let is_within = |a: Point, b: Point, x, y| (a.x - b.x).abs() < x && (a.y - b.y).abs() < y;
            for (at, &one) in boxes.iter().enumerate() {
                prop_assert!(one.x > 19.9 && one.x < laid.size.x - 19.9 && one.y < laid.size.y);
                prop_assert!(!boxes[..at].iter().any(|&other| is_within(one, other, 40.0, 20.0)));
            }
            for (link, Polyline { points, .. }) in links.iter().zip(&laid.routes) {
                prop_assert!(is_within(points[0], laid.centres[link.from], 10.1, 10.1));
                prop_assert!(is_within(points[points.len() - 1], laid.centres[link.to], 10.1, 10.1));
            }
        }
    }
}
