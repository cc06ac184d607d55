//! What is laid out, and the cells that it is cut into.

use index_vec::IndexVec;

use crate::draw::diagram::NodeId;

/// A graph of more cells than this gets fewer sweeps.
pub(crate) const MOST_POLISHED: usize = 50_000;

/// The room that something needs around the line through its middle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    pub(crate) left: f64,
    pub(crate) right: f64,
    pub(crate) height: f64,
}

/// A node to be placed.
pub(crate) struct Body {
    /// With all that is drawn beside it.
    pub(crate) extent: Extent,
    /// The width of the stretch of its top and bottom that links may meet.
    pub(crate) shore: f64,
    /// The height of its outline.
    pub(crate) height: f64,
    pub(crate) is_root: bool,
}

/// A line between two different nodes.
pub(crate) struct Link {
    pub(crate) from: NodeId,
    pub(crate) to: NodeId,
    pub(crate) label: Extent,
}

#[derive(Default)]
pub(crate) struct Cell {
    pub(crate) layer: usize,
    pub(crate) extent: Extent,
    pub(crate) is_node: bool,
    /// The cells that it is joined to on the layer above, and on the layer below.
    pub(crate) neighbours: [Vec<CellId>; 2],
}

pub(crate) type Cells = IndexVec<CellId, Cell>;

pub(crate) fn sweeps(cells: &Cells, most: usize) -> usize {
    (most * MOST_POLISHED / cells.len().max(1)).clamp(2, most)
}

index_vec::define_index_type! {
    /// The nodes come first, with the numbers that they have as nodes.
    pub(crate) struct CellId = usize;
}
