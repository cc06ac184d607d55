//! The document of a project of CAAL: one check for each saved property.

use cfsm_ccs::Process;
use cfsm_model::{Severity, Source};
use cfsm_verify::project::Checked;
use cfsm_verify::{Report, RunOf, Verdict};
use indexmap::IndexMap;

use super::answer::FORMAT;
use super::check::{Case, CheckEntry, DiagnosticEntry};
use super::comparison::ComparisonDocument;
use super::report::{Document, Prose};
use crate::explanation::Explanation;
use crate::findings::TraceFiles;
use crate::words::{counted, name};

impl<'a> Document<'a> {
    /// Its counts are the sums over all searches. `save` stores the runs of a formula with a name.
    pub fn of_project(
        source: &'a Source,
        results: &'a [(String, Checked)],
        mut save: impl FnMut(&str, &Process, &Report<RunOf<Process>>) -> TraceFiles,
    ) -> Self {
        let (mut checks, mut searches, mut warnings, mut stopped) =
            (IndexMap::new(), Vec::new(), Vec::new(), None);
        for (title, result) in results {
            let (entries, who) = match result {
                Checked::Formula(process, report) => {
                    let own = Document::new(&**process, report, &save(title, process, report));
                    warnings.extend(own.warnings().into_iter().map(|it| it.outside(title)));
                    searches.push(&report.search);
                    stopped = stopped.or(report.search.stopped);
                    (
                        Vec::from_iter(own.checks.into_values()),
                        format!("of {}", name(&process.name)),
                    )
                }
                Checked::Relation(processes, found) => {
                    let ComparisonDocument { entry, answer, .. } =
                        ComparisonDocument::new([&processes[0], &processes[1]], 1, found);
                    let explanation = Explanation {
                        headline: answer.summary.clone(),
                        ..Explanation::default()
                    };
                    let first = (answer.verdict == Verdict::Violated)
                        .then(|| Case::of_defect(source, explanation));
                    searches.extend(&found.searches);
                    stopped = stopped.or(found.stopped);
                    let who = format!(
                        "A is {}, and B is {}",
                        name(&processes[0].name),
                        name(&processes[1].name)
                    );
                    (
                        vec![CheckEntry {
                            first,
                            comparison: Some(entry),
                            ..CheckEntry::new(answer)
                        }],
                        who,
                    )
                }
            };
            for mut entry in entries {
                entry.answer.summary += &format!(" ({who})");
                entry
                    .first
                    .iter_mut()
                    .for_each(|case| case.explanation.headline += &format!(" ({who})"));
                checks.insert(&**title, entry);
            }
        }
        let help = checks.values().find_map(|it| it.answer.help.clone());
        Self {
            format: FORMAT,
            title: source.name().to_owned(),
            process: None,
            bound: None,
            parameters: IndexMap::new(),
            faults: None,
            verdict: checks
                .values()
                .map(|it| it.answer.verdict)
                .max()
                .unwrap_or(Verdict::Proved),
            completion: stopped.into(),
            reduced: false,
            bound_hit: false,
            states: searches.iter().map(|it| it.states).sum(),
            transitions: searches.iter().map(|it| it.transitions).sum(),
            depth: searches.iter().map(|it| it.depth).max().unwrap_or(0),
            assumes: Vec::new(),
            checks,
            not_run: Vec::new(),
            channels: Vec::new(),
            never_fired: Vec::new(),
            warnings: DiagnosticEntry::all(source, &warnings, Severity::Warning),
            free: None,
            reachable: None,
            prose: Prose {
                source,
                facts: vec![counted(results.len(), "saved check")],
                figures: Vec::new(),
                notes: Vec::from_iter(help.map(|help| ("help", help))),
                limit: None,
                load_warnings: warnings,
                search_warnings: Vec::new(),
                machines: None,
            },
        }
    }
}
