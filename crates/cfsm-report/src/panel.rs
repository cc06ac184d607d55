//! What a player draws. All text here is styled, and users' names in it are already visible.

use std::ops::Range;

use crate::page::{FAINT, GOOD, Page, STRONG, paint};

/// Where the cursor is. Every number counts steps from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playhead {
    /// The cursor.
    pub at: usize,
    /// The run's end.
    pub length: usize,
    /// Where the run left its trace, if it has.
    pub fork: Option<usize>,
    /// Where the run goes on from its end, if it ends in a loop.
    pub loop_start: Option<usize>,
}

/// How things stand in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Nothing is wrong, and a step can be taken.
    Running,
    /// Nothing is wrong, and nothing is left to do.
    Finished,
    /// Nothing is wrong, but a limit of the tool holds back every step.
    Limited,
    /// There is a defect.
    Defective,
}

/// The steps that can be taken in a state.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Each in words.
    pub steps: Vec<String>,
    /// The one that the run takes.
    pub next: Option<usize>,
    /// What is missing from the list, and why.
    pub note: Option<String>,
}

/// What a panel can be about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// Those who take steps, and their states.
    Parties,
    /// What is on its way between them.
    Messages,
    /// The text behind the last step, or behind the defect.
    Source,
    /// What is wrong, or why the run is over.
    Outcome,
    /// The system as it was loaded.
    Design,
    /// What the run has not been to.
    Coverage,
}

/// Lines under a title. They fit the width that was asked for, where breaking them makes sense.
#[derive(Clone, Debug, Default)]
pub struct Panel {
    /// What it shows.
    pub title: String,
    /// A line that stays above the others when they scroll.
    pub heading: Option<String>,
    /// The contents.
    pub lines: Vec<String>,
    /// The lines to keep in sight.
    pub focus: Range<usize>,
}

impl Panel {
    pub(crate) fn of(title: String, page: &Page) -> Self {
        Self {
            title,
            lines: page.text.lines().map(String::from).collect(),
            ..Self::default()
        }
    }

    /// The title, and all the lines indented by two columns.
    pub fn text(&self) -> String {
        let mut page = Page::new(0);
        page.line(&paint(STRONG, &self.title));
        for line in self.heading.iter().chain(&self.lines) {
            page.line(&format!("  {line}"));
        }
        page.text
    }
}

impl Choices {
    /// The steps numbered from 1, one a line, and then the note.
    pub fn panel(&self) -> Panel {
        let digits = self.steps.len().to_string().len();
        let lines = self.steps.iter().enumerate().map(|(choice, step)| {
            let number = paint(STRONG, &format!("{:>digits$}", choice + 1));
            match self.next == Some(choice) {
                true => format!("{number} {} {step}", paint(GOOD, "→")),
                false => format!("{number}   {step}"),
            }
        });
        let none = self.steps.is_empty().then(|| "none".to_owned());
        let remark = self.note.clone().or(none).map(|it| paint(FAINT, &it));
        Panel {
            title: "Possible steps".to_owned(),
            lines: lines.chain(remark).collect(),
            ..Panel::default()
        }
    }
}
