//! The formats that a model can be written in, and the reader of each.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use crate::diagnostic::Problems;
use crate::draft::Draft;
use crate::{Diagnostic, Source, foreign, yaml};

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

    fn read(self, file: &str, problems: &mut Problems) -> Option<Draft> {
        match self {
            Self::Yaml => yaml::read(file, problems),
            Self::Fsm => foreign::fsm::read(file, problems),
            Self::Kmc => foreign::kmc::read(file, problems),
            Self::Scm => foreign::scm::read(file, problems),
            Self::Ccs | Self::Caal => {
                let error = Diagnostic::error(None, "this needs machines, and a CCS file has none");
                problems.add(error.help(
                    "a process can be checked, simulated, compared, drawn and converted to `aut`",
                ));
                None
            }
        }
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

/// Other tools' languages: a name, the endings of files, and words that start a line of them.
const UNSUPPORTED: [(&str, &[&str], &[&str]); 6] = [
    (
        "Promela",
        &["pml", "promela", "prom"],
        &[
            "proctype ",
            "active proctype ",
            "active [",
            "mtype =",
            "mtype {",
            "init {",
        ],
    ),
    ("timed CCS", &["tccs"], &[]),
    ("TLA+", &["tla"], &["EXTENDS ", "VARIABLES "]),
    ("P", &["p"], &["start state "]),
    ("Murphi", &["murphi"], &["startstate", "ruleset "]),
    ("UPPAAL's XML", &[], &["<nta>"]),
];

/// The draft, unless nothing of it can be read. If it is in another language, that is the one error.
pub(crate) fn read(source: &Source, problems: &mut Problems) -> Option<Draft> {
    let draft = source.format().read(source.text(), problems);
    if draft.is_none()
        && !source.format().has_processes()
        && let Some(error) = other_format(source, problems).or_else(|| unsupported(source))
    {
        problems.errors = vec![error];
    }
    draft
}

fn other_format(source: &Source, problems: &Problems) -> Option<Diagnostic> {
    let text = source.text();
    let is_definition = |line: &str| {
        let name = line.split_once('=').map_or("", |(name, _)| name.trim());
        let name = name.strip_prefix("agent ").unwrap_or(name);
        name.starts_with(char::is_uppercase) && !name.contains([' ', ':']) && line.contains('.')
    };
    let mut statements = text
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('*'));
    let mut fits = |format: &Format| match format {
        _ if *format == source.format() => false,
        Format::Caal => text.starts_with('{') && text.contains("\"ccs\""),
        Format::Ccs => {
            !source.name().ends_with(".tccs") && statements.next().is_some_and(is_definition)
        }
        Format::Yaml | Format::Fsm | Format::Kmc | Format::Scm => {
            format.read(text, &mut problems.fresh()).is_some()
        }
    };
    let formats = [
        Format::Fsm,
        Format::Kmc,
        Format::Scm,
        Format::Caal,
        Format::Ccs,
    ];
    let other = formats.into_iter().find(&mut fits)?;
    let message = format!(
        "this looks like the format `{other}`, but is read as `{}`",
        source.format()
    );
    let help = format!("give `--input-format {other}`, or end the file's name in `.{other}`");
    Some(Diagnostic::error(None, message).help(help))
}

fn unsupported(source: &Source) -> Option<Diagnostic> {
    let ending = source
        .name()
        .rsplit_once('.')
        .map(|(_, it)| it.to_lowercase());
    let starts_a_line = |word: &&str| {
        source
            .text()
            .lines()
            .any(|line| line.trim_start().starts_with(word))
    };
    let (language, ..) = UNSUPPORTED.into_iter().find(|(_, endings, words)| {
        endings.contains(&ending.as_deref().unwrap_or_default()) || words.iter().any(starts_a_line)
    })?;
    let error = Diagnostic::error(
        None,
        format!("this looks like {language}, which is not supported as input"),
    );
    Some(error.help(
        "write the protocol as machines in YAML; they can have variables, channels and clocks",
    ))
}
