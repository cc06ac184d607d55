//! The `hml` and `ltl` formulas of a process, as properties whose actions are its labels.

use std::collections::{BTreeMap, BTreeSet};

use cfsm_model::{
    ActionId, Diagnostic, Logic, Property, PropertyId, PropertyKind, Span, Symbol, closest, hml,
    ltl,
};
use index_vec::IndexVec;

/// Reads the formulas, and warns of the actions that they name and `labels` lacks. That is no error,
/// since a formula that tells two systems apart may name an action that only the other has.
pub(crate) fn read(
    logic: &Logic,
    labels: &[String],
) -> Result<(IndexVec<PropertyId, Property>, Vec<Diagnostic>), Diagnostic> {
    let (mut properties, mut unknown) = (IndexVec::new(), BTreeSet::new());
    let mut symbol = |name: &str| {
        let label = labels.iter().position(|it| it == name);
        unknown.extend(label.is_none().then(|| name.to_owned()));
        Symbol {
            action: if name == hml::TAU {
                Symbol::SILENT
            } else {
                ActionId::new(label.unwrap_or(labels.len()))
            },
            values: None,
        }
    };
    let mut add = |name, text: &str, kind| {
        properties.push(Property {
            name,
            text: text.to_owned(),
            span: Span::default(),
            kind,
            premises: Vec::new(),
        })
    };
    for (name, text) in logic.named_hml() {
        let mut symbols = BTreeMap::new();
        let formula = hml::Formula::parse_with(text, |action, _| {
            symbols.extend((action != hml::TAU).then(|| (action.to_owned(), symbol(action))));
            Ok(())
        });
        let formula = formula.map_err(|error| error.outside("cannot read `--hml`"))?;
        add(name, text, PropertyKind::Hml { formula, symbols });
    }
    for (name, text) in logic.named_ltl() {
        let (mut formula, atoms) = ltl::Formula::over_labels(text)
            .map_err(|error| error.outside("cannot read `--ltl`"))?;
        formula.atoms = Vec::from_iter(atoms.iter().map(|atom| ltl::Atom::Action(symbol(atom))));
        add(name, text, PropertyKind::Ltl(formula));
    }
    let warnings = unknown.iter().map(|name| Diagnostic {
        help: closest(name, labels.iter().map(String::as_str))
            .map(|it| format!("did you mean `{it}`?")),
        ..Diagnostic::warning(
            None,
            format!("a formula names `{name}`, which the file does not"),
        )
    });
    Ok((properties, warnings.collect()))
}
