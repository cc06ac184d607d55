//! The options that ask more of a check than that nothing is violated.

use cfsm_model::Diagnostic;
use cfsm_report::counted;
use cfsm_verify::Verdict;
use clap::ValueEnum;

use crate::status::Status;

#[derive(clap::Args)]
#[command(next_help_heading = "What passes")]
pub(crate) struct PolicyArgs {
    /// Count `bounded` as undecided, with exit status 3
    #[arg(long, value_name = "VERDICT")]
    require: Option<Required>,
    /// Count a warning as a defect, with exit status 1
    #[arg(long, value_name = "WHAT")]
    deny: Option<Denied>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Required {
    Proved,
}

#[derive(Clone, Copy, ValueEnum)]
enum Denied {
    Warnings,
}

impl PolicyArgs {
    /// The status of a system with this worst verdict and so many warnings, and an error for each
    /// option that made it worse.
    pub(crate) fn judge(&self, verdict: Verdict, warnings: usize) -> (Status, Vec<Diagnostic>) {
        let (mut status, mut errors) = (Status::from(verdict), Vec::new());
        if self.require.is_some() && verdict == Verdict::Bounded {
            status = Status::Unknown;
            errors.push(Diagnostic::error(
                None,
                "`--require proved` is given, and a check is only `bounded`",
            ));
        }
        if self.deny.is_some() && warnings > 0 {
            status = Status::Violated;
            let verb = if warnings == 1 { "is" } else { "are" };
            let message = format!(
                "`--deny warnings` is given, and there {verb} {}",
                counted(warnings, "warning")
            );
            errors.push(Diagnostic::error(None, message));
        }
        (status, errors)
    }
}
