//! A model of any format as YAML.

use crate::diagnostic::Problems;
use crate::draft::{Channel, Draft};
use crate::text::Text;
use crate::{Faults, Format, Model, yaml};

/// A model in YAML, with the same states, steps and verdicts.
#[derive(Clone, Debug)]
pub struct Converted {
    /// The whole file.
    pub text: String,
    /// What it does not carry over. If it was translated, its first comment says so too.
    pub losses: Vec<String>,
}

impl Model {
    /// The model as YAML. One that is written so stays as it is.
    pub fn to_yaml(&self) -> Converted {
        let source = &self.source;
        let draft = (source.format() != Format::Yaml).then(|| {
            crate::unlimited(|budget| crate::read::read(source, &mut Problems::new(budget)))
        });
        let Some(mut draft) = draft.flatten() else {
            let is_changed = self.overrides != crate::Overrides::default();
            let loss = "the model is YAML already, and is written as it is, without `--set` and `--faults`";
            return Converted {
                text: source.text().to_owned(),
                losses: Vec::from_iter(is_changed.then(|| loss.to_owned())),
            };
        };
        if let Some(faults) = self.overrides.faults {
            let has_pairs = self.channels.iter().any(|channel| !channel.is_named);
            set_faults(&mut draft, faults, has_pairs);
        }
        let mut losses = std::mem::take(&mut draft.losses);
        losses.extend(draft.sole_check.iter().map(|name| {
            format!(
                "in YAML the usual checks are on too; `--check {name}` runs the original's alone"
            )
        }));
        let name = source.name().escape_debug();
        let notes: String = losses
            .iter()
            .map(|loss| format!("# Note: {loss}.\n"))
            .collect();
        let text = format!(
            "# Converted from {name} by cfsm-check.\n{notes}\n{}",
            yaml::write(&draft)
        );
        Converted { text, losses }
    }
}

fn set_faults(draft: &mut Draft, faults: Faults, has_pairs: bool) {
    if has_pairs {
        let key = Text::outside("* -> *");
        draft.channels.push(Channel {
            key,
            capacity: None,
            faults: None,
        });
    }
    for channel in &mut draft.channels {
        channel.faults = Some(faults.to_string().split(',').map(Text::outside).collect());
    }
}
