//! The report in the formats that CI services read.

mod github;
mod junit;
mod results;
mod sarif;

pub use results::CiReport;
