//! Draws graphs and sequence charts from plain values that know nothing of models.
//!
//! The values may hold any text. Each format escapes it as it writes.

mod arrow;
mod canvas;
mod diagram;
mod diagram_svg;
mod dot;
mod layout;
mod mermaid;
mod palette;
mod plantuml;
mod script;
mod sequence;
mod sequence_svg;

pub(crate) use canvas::Canvas;
pub use diagram::{Diagram, Edge, Mark, Node, NodeId, Part, Shape};
pub(crate) use palette::{PICTURE_STYLES, theme_variables};
pub use sequence::{Arrival, Lane, LaneId, Message, Row, RowId, Sequence};
