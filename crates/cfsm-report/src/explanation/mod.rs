//! Each defect, told in the protocol's own terms.

pub(crate) mod deadlock;
pub(crate) mod endless;
pub(crate) mod property;
pub(crate) mod range;
pub(crate) mod reception;
pub(crate) mod temporal;
mod wants;

use crate::snippet::Annotation;

/// What there is to say of one defect or warning. Users' names in it are already visible.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One line that tells it from the other defects of its check.
    pub(crate) headline: String,
    /// The places in the model, the most telling first.
    pub(crate) marks: Vec<Annotation>,
    /// Sentences to read after the run.
    pub(crate) details: Vec<String>,
    /// A way out, where one is likely.
    pub(crate) help: Option<String>,
}
