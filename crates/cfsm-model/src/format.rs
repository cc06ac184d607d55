//! The formats that a model can be written in, and the reader of each.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

/// How a model's text is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// This tool's own language, of which JSON is a part.
    #[default]
    Yaml,
    /// KMC's communicating session automata, as lists of transitions.
    Fsm,
    /// The same, as local session types.
    Kmc,
    /// McScM's systems of communicating machines.
    Scm,
    /// Processes of CCS, as CAAL reads them. They are no machines, and have a loader of their own.
    Ccs,
    /// A project of CAAL: processes of CCS, and properties of them.
    Caal,
}

impl Format {
    /// Each name of a format, which is also an extension. A format's first is its usual one.
    pub const NAMES: &[(&str, Self)] = &[
        ("yaml", Self::Yaml),
        ("yml", Self::Yaml),
        ("json", Self::Yaml),
        ("fsm", Self::Fsm),
        ("fsa", Self::Fsm),
        ("kmc", Self::Kmc),
        ("scm", Self::Scm),
        ("ccs", Self::Ccs),
        ("caal", Self::Caal),
    ];

    /// The format that a file's extension stands for.
    pub fn of_path(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    /// Whether it holds processes of CCS, and no machines.
    pub fn has_processes(self) -> bool {
        matches!(self, Self::Ccs | Self::Caal)
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::NAMES
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text));
        found
            .map(|&(_, format)| format)
            .ok_or_else(|| format!("there is no format `{text}`"))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let found = Self::NAMES.iter().find(|(_, format)| format == self);
        out.pad(found.map_or("", |(name, _)| name))
    }
}
