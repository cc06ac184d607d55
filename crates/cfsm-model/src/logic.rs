//! The temporal questions that come from outside a model's text.

use std::str::FromStr;

/// Formulas to check beside the model's own, and the runs that `ltl` speaks of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Logic {
    /// They become properties named `hml`, `hml-2` and so on.
    pub hml: Vec<String>,
    /// They become properties named `ltl`, `ltl-2` and so on.
    pub ltl: Vec<String>,
    /// For every `ltl` property.
    pub fairness: Fairness,
}

impl Logic {
    /// The `hml` formulas, each after the name of its check.
    pub fn named_hml(&self) -> impl Iterator<Item = (String, &str)> {
        named("hml", &self.hml)
    }

    /// The `ltl` formulas, each after the name of its check.
    pub fn named_ltl(&self) -> impl Iterator<Item = (String, &str)> {
        named("ltl", &self.ltl)
    }

    /// The formula of the check with this name, if it is one of these.
    pub fn formula(&self, check: &str) -> Option<&str> {
        let mut all = self.named_hml().chain(self.named_ltl());
        all.find(|(name, _)| name == check).map(|(_, text)| text)
    }
}

fn named<'a>(logic: &'a str, texts: &'a [String]) -> impl Iterator<Item = (String, &'a str)> {
    texts
        .iter()
        .zip(1..)
        .map(move |(text, number)| match number {
            1 => (logic.to_owned(), &**text),
            _ => (format!("{logic}-{number}"), &**text),
        })
}

/// Which runs count for an `ltl` property.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fairness {
    /// Those that neglect no machine and no channel, and in which no fault strikes every time.
    #[default]
    Full,
    /// All of them.
    None,
}

impl Fairness {
    /// Its name on the command line and in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::None => "none",
        }
    }
}

impl FromStr for Fairness {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = [Self::Full, Self::None]
            .into_iter()
            .find(|it| it.name() == name);
        found.ok_or_else(|| format!("there is no fairness `{name}`; choose `full` or `none`"))
    }
}
