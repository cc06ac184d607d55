//! From a file to its text, and from that to a draft, in whichever format it has.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Problems, Rejected};
use crate::draft::Draft;
use crate::format::Format;
use crate::source::{Source, Span};
use crate::{foreign, limits, yaml};

/// Other tools' languages: a name, the endings of files, and words that start a line of them.
pub(crate) const UNSUPPORTED: [(&str, &[&str], &[&str]); 6] = [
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

pub(crate) fn other_format(source: &Source, problems: &Problems) -> Option<Diagnostic> {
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

pub(crate) fn unsupported(source: &Source) -> Option<Diagnostic> {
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

impl Format {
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

impl Source {
    /// Reads a file in UTF-8, or in UTF-16 with a byte order mark.
    pub fn read(path: &Path) -> Result<Self, Rejected> {
        let name = path.to_string_lossy();
        let reject = |text: &str, error| Rejected::new(Self::new(&name, text), vec![error]);
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| {
                reject(
                    "",
                    Diagnostic {
                        help: name
                            .contains('=')
                            .then(|| format!("to set a parameter, write `--set {name}`")),
                        ..Diagnostic::error(None, format!("cannot read the file: {error}"))
                    },
                )
            })?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            let message = format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20);
            return Err(reject("", Diagnostic::error(None, message)));
        }
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_foreign = |c| c == '\0' || is_damaged && c == char::REPLACEMENT_CHARACTER;
        if let Some((at, found)) = text.match_indices(is_foreign).next() {
            let span = Span::from(at..at + found.len());
            let error = Diagnostic::error(span, "the file is not UTF-8 text");
            return Err(reject(&text, error.help("save it as UTF-8")));
        }
        Ok(Self::new(&name, &text))
    }
}
