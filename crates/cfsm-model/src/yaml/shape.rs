//! Reads a node as the shape that the language expects there, and reports any other.

use super::tree::{YamlEntry, YamlNode, YamlValue};
use crate::Diagnostic;
use crate::diagnostic::Problems;
use crate::text::Text;

/// The spellings of one key.
pub(super) type Key = &'static [&'static str];

/// The value of a key, if the key is there and its value is not empty.
pub(super) type YamlField<'a> = Option<&'a YamlEntry>;

pub(super) struct YamlReader<'a, 'b> {
    pub(super) problems: &'a mut Problems<'b>,
}

impl YamlReader<'_, '_> {
    fn expected(&mut self, wanted: &str, owner: &str, node: &YamlNode) {
        let found = match &node.value {
            YamlValue::Scalar(text) => format!("`{text}`"),
            YamlValue::List(_) => "a list".to_owned(),
            YamlValue::Map(_) => "a map".to_owned(),
        };
        let mut error = Diagnostic::error(
            node.span,
            format!("{owner} has to be {wanted}, not {found}"),
        );
        if matches!(&node.value, YamlValue::Scalar(text) if text.contains(':')) {
            error = error.help("YAML needs a space after the `:` of a key");
        }
        self.problems.add(error);
    }

    /// The entries of a map. An empty value has none.
    pub(super) fn entries<'n>(
        &mut self,
        owner: &str,
        node: &'n YamlNode,
    ) -> Option<&'n [YamlEntry]> {
        match &node.value {
            YamlValue::Map(entries) => return Some(entries),
            _ if node.is_empty() => return Some(&[]),
            _ => self.expected("a map of `key: value`", owner, node),
        }
        None
    }

    /// The entries of a map whose keys are the user's own names.
    pub(super) fn named<'n>(&mut self, field: YamlField<'n>) -> Vec<&'n YamlEntry> {
        let entries =
            field.and_then(|field| self.entries(&format!("`{}`", field.key), &field.node));
        let entries = entries.unwrap_or_default().iter();
        entries.filter(|entry| self.has_name(entry)).collect()
    }

    /// Such a map whose values are scalars.
    pub(super) fn pairs(&mut self, field: YamlField) -> Vec<(Text, Text)> {
        let entries = self.named(field).into_iter();
        entries
            .filter_map(|entry| Some((entry.key.clone(), self.one(Some(entry))?)))
            .collect()
    }

    pub(super) fn has_name(&mut self, entry: &YamlEntry) -> bool {
        if entry.key.is_empty() {
            self.problems
                .add(Diagnostic::error(entry.key.span, "a name is missing here"));
        }
        !entry.key.is_empty()
    }

    /// The value of each of `keys`, and the entries that have none of them.
    pub(super) fn sort<'n, const N: usize>(
        &mut self,
        entries: impl IntoIterator<Item = &'n YamlEntry>,
        keys: [Key; N],
    ) -> ([YamlField<'n>; N], Vec<&'n YamlEntry>) {
        let (mut fields, mut others) = ([None::<&YamlEntry>; N], Vec::new());
        for entry in entries {
            let is_spelt = |key: &Key| key.iter().any(|name| name.eq_ignore_ascii_case(&entry.key));
            match keys.iter().position(is_spelt).map(|at| &mut fields[at]) {
                None => others.push(entry),
                Some(Some(_)) if entry.is_merged => {}
                Some(Some(first)) if !first.is_merged => {
                    self.problems
                        .add(Diagnostic::repeated(&entry.key, first.key.span));
                }
                Some(field) => *field = Some(entry),
            }
        }
        (
            fields.map(|field| field.filter(|entry| !entry.node.is_empty())),
            others,
        )
    }

    /// The value of each of `keys`, and whether there was no other key.
    pub(super) fn fields<'n, const N: usize>(
        &mut self,
        entries: &'n [YamlEntry],
        keys: [Key; N],
    ) -> ([YamlField<'n>; N], bool) {
        let (fields, others) = self.sort(entries, keys);
        for entry in &others {
            let mut error =
                Diagnostic::unknown("key", &entry.key, keys.into_iter().flatten().copied());
            if entry.key.contains(':') {
                error = error.help("YAML needs a space after the `:` of a key");
            } else if entry.node.is_empty()
                && !error.help.as_ref().is_some_and(|help| help.ends_with('?'))
            {
                error = error.help("if this belongs to the value before it, quote that whole value: inside `{…}` a comma ends it");
            }
            self.problems.add(error);
        }
        (fields, others.is_empty())
    }

    /// The one scalar of a field, which may be written as a list of one.
    pub(super) fn one(&mut self, field: YamlField) -> Option<Text> {
        let field = field?;
        match items(&field.node) {
            [
                YamlNode {
                    value: YamlValue::Scalar(text),
                    ..
                },
            ] if !text.is_empty() => return Some(text.clone()),
            _ => self.expected("one value", &format!("`{}`", field.key), &field.node),
        }
        None
    }

    /// The scalars of a list, empty ones too.
    pub(super) fn all(&mut self, field: YamlField) -> Vec<Text> {
        let Some(field) = field else {
            return Vec::new();
        };
        let text = |item: &YamlNode| match &item.value {
            YamlValue::Scalar(text) => Some(text.clone()),
            _ => {
                self.expected("text", &format!("each item of `{}`", field.key), item);
                None
            }
        };
        items(&field.node).iter().filter_map(text).collect()
    }

    /// The scalars of a list.
    pub(super) fn list(&mut self, field: YamlField) -> Vec<Text> {
        let mut texts = self.all(field);
        texts.retain(|text| !text.is_empty());
        texts
    }
}

/// The items of a list. Anything else is a list of one.
pub(super) fn items(node: &YamlNode) -> &[YamlNode] {
    match &node.value {
        YamlValue::List(items) => items,
        _ => std::slice::from_ref(node),
    }
}
