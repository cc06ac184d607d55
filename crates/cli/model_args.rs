//! The options that say how to read a model, and that change it from outside its text.

use std::path::Path;

use cfsm_model::{Faults, Format, Logic, Overrides, Rejected, Source};
use cfsm_verify::{Limits, Progress};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::input::{self, Input};
use crate::status::Status;

#[derive(clap::Args)]
pub(crate) struct InputArg {
    /// How to read the model [default: as its extension says, or else yaml]
    #[arg(long, value_name = "FORMAT", value_parser = formats())]
    pub(crate) input_format: Option<Format>,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::NAMES.iter().map(|(name, _)| *name))
        .try_map(|name| name.parse::<Format>())
}

impl InputArg {
    pub(crate) fn read(
        &self,
        path: &Path,
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Source, Rejected> {
        let (file, _) = input::split(path, self.input_format);
        Ok(input::read(&file, limits, progress)?.with_format(self.input_format))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "The model")]
pub(crate) struct ModelArgs {
    /// Override a parameter; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Replace every channel's faults: `none`, or a list of lose, corrupt, duplicate, reorder
    #[arg(long, value_name = "LIST")]
    faults: Option<Faults>,
    #[command(flatten)]
    pub(crate) input: InputArg,
}

#[derive(clap::Args)]
pub(crate) struct FreeArgs {
    /// With clocks: decide each check for all real values of these parameters
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    free: Vec<String>,
    /// Only for the values that meet this, such as "Tr > 2*Ts and Ts > 0"
    #[arg(long, value_name = "EXPR", requires = "free")]
    assume: Option<String>,
}

impl FreeArgs {
    /// Overrides that say nothing else, apart from the formulas.
    pub(crate) fn overrides(&self, logic: Logic) -> Overrides {
        Overrides {
            logic,
            free: self.free.clone(),
            assumption: self.assume.clone(),
            ..Overrides::default()
        }
    }
}

impl ModelArgs {
    /// Loads machines or a process. `base` has the overrides that other options give.
    pub(crate) fn load(
        &self,
        path: &Path,
        base: Overrides,
        limits: &Limits,
        progress: &Progress,
    ) -> Result<Input, Rejected> {
        let (_, process) = input::split(path, self.input.input_format);
        let source = self.input.read(path, limits, progress)?;
        input::within(limits, progress, |budget| {
            Input::load(source, process, &self.over(base), budget)
        })
    }

    /// `base`, with these options in place of its own.
    pub(crate) fn over(&self, mut base: Overrides) -> Overrides {
        let is_replaced = |name: &str| self.set.iter().any(|(own, _)| own == name);
        base.parameters.retain(|(name, _)| !is_replaced(name));
        base.free.retain(|name| !is_replaced(name));
        base.parameters.extend(self.set.clone());
        base.faults = self.faults.or(base.faults);
        base
    }

    /// Whether the model is to differ from its text.
    pub(crate) fn overrides_anything(&self) -> bool {
        !self.set.is_empty() || self.faults.is_some()
    }

    /// Loads a model and shows its warnings, or its errors.
    pub(crate) fn load_or_complain(
        &self,
        path: &Path,
        logic: Logic,
        limits: &Limits,
    ) -> Result<Input, Status> {
        let base = Overrides {
            logic,
            ..Overrides::default()
        };
        Input::announced(self.load(path, base, limits, &Progress::default()))
    }
}

pub(crate) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let sides = text.split_once('=');
    match sides.map(|(name, value)| (name.trim(), value.trim())) {
        None | Some(("", _) | (_, "")) => Err("expected a name and a value, such as N=5"),
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
    }
}
