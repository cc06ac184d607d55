//! What every search shares: its budget, and labelled graphs with their components and paths.

mod budget;
mod buffer;
mod components;
mod graph;
mod hash;
mod limits;
mod lists;
mod memory;
mod path;
mod pool;
mod profile;
mod progress;
mod reversed;

pub use budget::{Budget, Claim};
pub use buffer::Buffer;
pub use components::Components;
pub use graph::{Edge, Graph, Label, Node};
pub use hash::mix;
pub use limits::{Limit, Limits, Stop, Tuning};
pub use lists::Lists;
pub use memory::{MemorySource, spare_threads};
pub use path::{Path, path_to, shortest};
pub use pool::ThreadPool;
pub use profile::Profile;
pub use progress::{Phase, Progress, Reading};
pub use reversed::Reversed;
