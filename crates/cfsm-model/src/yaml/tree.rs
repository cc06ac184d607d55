//! YAML as a tree of literal text with spans. Only this file knows the parser.

use std::rc::Rc;

use ahash::AHashMap;
use granit_parser::{ErrorKind, Event, Marker, Parser, ScalarStyle, ScanError, StructureStyle};

use super::mistakes::{odd_indent, unclosed_bracket};
use crate::diagnostic::{Diagnosed, Problems};
use crate::text::Text;
use crate::{Diagnostic, Span, limits};

/// Takes the place of `!` while parsing, so that YAML sees only its standard tags. Unicode reserves it for such use.
const BANG: &str = "\u{fdd0}";
const STANDARD_TAGS: [&str; 7] = ["str", "int", "float", "bool", "null", "seq", "map"];
const QUOTE_IT: &str =
    "inside `{…}` or `[…]`, a value with a comma or a bracket needs double quotes";

#[derive(Clone)]
pub(super) struct YamlNode {
    pub(super) value: YamlValue,
    pub(super) span: Span,
    /// Roughly its bytes, and its depth, with aliases written out.
    size: usize,
    depth: usize,
}

#[derive(Clone)]
pub(super) enum YamlValue {
    Scalar(Text),
    List(Rc<[YamlNode]>),
    Map(Rc<[YamlEntry]>),
}

#[derive(Clone)]
pub(super) struct YamlEntry {
    pub(super) key: Text,
    pub(super) node: YamlNode,
    /// Whether it came from a `<<` key, so that the map's own entries override it.
    pub(super) is_merged: bool,
}

impl YamlNode {
    pub(super) fn is_empty(&self) -> bool {
        matches!(&self.value, YamlValue::Scalar(text) if text.is_empty())
    }
}

/// A list or a map whose end has not come yet.
struct Open {
    start: usize,
    anchor: usize,
    is_flow: bool,
    children: Vec<YamlNode>,
}

struct TreeBuilder<'a, 'b> {
    file: &'a str,
    /// Where each [`BANG`] is in what the parser reads.
    bangs: Vec<usize>,
    open: Vec<Open>,
    anchors: AHashMap<usize, YamlNode>,
    size: usize,
    is_json: bool,
    root: Option<YamlNode>,
    problems: &'a mut Problems<'b>,
}

/// The file's one document, unless it is empty.
pub(super) fn parse(file: &str, problems: &mut Problems) -> Diagnosed<Option<YamlNode>> {
    if let Some(at) = file.find(BANG) {
        return Err(Diagnostic::error(
            Span::from(at..at + BANG.len()),
            "U+FDD0 is not a character",
        ));
    }
    // Text pasted from a page may have a no-break space after a key. Two spaces are as many bytes.
    let masked = mask_bangs(file).replace(":\u{a0}", ":  ");
    let mut builder = TreeBuilder {
        file,
        bangs: masked.match_indices(BANG).map(|(at, _)| at).collect(),
        open: Vec::new(),
        anchors: AHashMap::new(),
        size: 0,
        is_json: is_json(file),
        root: None,
        problems,
    };
    let mut options = granit_parser::Options::default();
    options.set_emit_comments(false);
    for event in Parser::new_from_str_with_options(&masked, options) {
        let (event, span) = event.map_err(|error| builder.syntax_error(&error))?;
        let span = Span::from(builder.offset(&span.start)..builder.offset(&span.end));
        builder.problems.spend(4)?;
        builder.take(event, span)?;
    }
    Ok(builder.root)
}

/// Whether the file starts as a JSON object does.
fn is_json(file: &str) -> bool {
    let inside = file.trim_start().strip_prefix('{');
    inside.is_some_and(|inside| inside.trim_start().starts_with('"'))
}

fn mask_bangs(file: &str) -> String {
    let tag_length = |text: &str| {
        let tag = &text[..text
            .find(|c: char| c.is_whitespace() || c == '>')
            .unwrap_or(text.len())];
        let name = tag
            .strip_prefix("!!")
            .or(tag.strip_prefix("!<tag:yaml.org,2002:"))?;
        STANDARD_TAGS.contains(&name).then_some(tag.len())
    };
    let (mut masked, mut rest) = (String::with_capacity(file.len()), file);
    while let Some(at) = rest.find('!') {
        let tag = tag_length(&rest[at..rest.floor_char_boundary(at + 32)]);
        masked += &rest[..at + tag.unwrap_or(0)];
        masked += if tag.is_some() { "" } else { BANG };
        rest = &rest[at + tag.unwrap_or(1)..];
    }
    masked + rest
}

impl TreeBuilder<'_, '_> {
    fn offset(&self, marker: &Marker) -> usize {
        let masked = marker.byte_offset().unwrap_or_default();
        let grown = self.bangs.partition_point(|&at| at < masked) * (BANG.len() - 1);
        self.file.floor_char_boundary(masked.saturating_sub(grown))
    }

    fn take(&mut self, event: Event, span: Span) -> Diagnosed<()> {
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                let is_absent = is_plain
                    && (span.start == span.end || self.is_json && value == "null")
                    || tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("null"));
                if is_plain
                    && value.starts_with('\u{a0}')
                    && self.file[..span.start]
                        .trim_end_matches(' ')
                        .ends_with('\n')
                {
                    let error =
                        Diagnostic::error(span, "this line is indented with no-break spaces");
                    return Err(error.help("replace them with ordinary spaces"));
                }
                let value = if is_absent {
                    String::new()
                } else {
                    value.replace(BANG, "!")
                };
                self.size += value.len() + 1;
                let node = YamlNode {
                    value: YamlValue::Scalar(Text::new(&value, self.file, span)),
                    span,
                    size: value.len() + 1,
                    depth: 0,
                };
                self.add(node, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let node = self.anchors.get(&anchor_id).cloned();
                let node = node
                    .ok_or_else(|| Diagnostic::error(span, "this alias is inside what it names"))?;
                self.size += node.size;
                if self.size > limits::EXPANDED_BYTES {
                    let limit = limits::EXPANDED_BYTES >> 20;
                    let message = format!(
                        "with its aliases written out, the file is larger than {limit} MiB"
                    );
                    return Err(Diagnostic::error(span, message));
                }
                self.add(node, 0)
            }
            Event::SequenceStart {
                style, anchor_id, ..
            }
            | Event::MappingStart {
                style, anchor_id, ..
            } => {
                self.open.push(Open {
                    start: span.start,
                    anchor: anchor_id,
                    is_flow: style == StructureStyle::Flow,
                    children: Vec::new(),
                });
                self.check_depth(0, span)
            }
            Event::SequenceEnd { .. } => {
                self.close(span, |_, items| Ok(YamlValue::List(items.into())))
            }
            Event::MappingEnd { .. } => self.close(span, Self::map),
            _ => Ok(()),
        }
    }

    fn check_depth(&self, below: usize, span: Span) -> Diagnosed<()> {
        if self.open.len() + below > limits::NESTING {
            return Err(too_deep(span));
        }
        Ok(())
    }

    fn add(&mut self, node: YamlNode, anchor: usize) -> Diagnosed<()> {
        self.check_depth(node.depth, node.span)?;
        if anchor != 0 {
            self.anchors.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if node.is_empty() => {}
            None if self.root.is_none() => self.root = Some(node),
            None => {
                let start = Span::from(node.span.start..node.span.start);
                let error = Diagnostic::error(start, "a second YAML document starts here");
                return Err(error
                    .help("a model is one document: remove the `---` above, or split the file"));
            }
        }
        Ok(())
    }

    fn close(
        &mut self,
        end: Span,
        make: fn(&mut Self, Vec<YamlNode>) -> Diagnosed<YamlValue>,
    ) -> Diagnosed<()> {
        let Some(open) = self.open.pop() else {
            return Ok(());
        };
        let children = &open.children;
        let end = match open.is_flow {
            true => end.end,
            false => children
                .iter()
                .map(|child| child.span.end)
                .fold(open.start, usize::max),
        };
        if open.is_flow {
            self.check_commas(children)?;
        }
        // A list or a map costs more to read than the two bytes that it can be written in.
        let own_size = 16;
        self.size += own_size;
        let node = YamlNode {
            span: Span::from(open.start..end),
            size: own_size + children.iter().map(|child| child.size).sum::<usize>(),
            depth: 1 + children.iter().map(|child| child.depth).max().unwrap_or(0),
            value: make(self, open.children)?,
        };
        self.add(node, open.anchor)
    }

    /// Finds `f(a, b)` that YAML has split at its comma.
    fn check_commas(&self, children: &[YamlNode]) -> Diagnosed<()> {
        let (mut opened, mut unclosed) = (None, 0);
        for child in children {
            let YamlValue::Scalar(text) = &child.value else {
                continue;
            };
            if text.span != child.span {
                continue;
            }
            unclosed += text.matches('(').count() as isize - text.matches(')').count() as isize;
            match opened {
                None if unclosed > 0 => opened = Some(child.span),
                Some(first) if unclosed <= 0 => {
                    let span = first.to(child.span);
                    let error = Diagnostic::error(span, "YAML splits this value at its comma");
                    let value = &self.file[span.start..span.end];
                    return Err(error.help(format!("quote it: \"{value}\"")));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn map(&mut self, children: Vec<YamlNode>) -> Diagnosed<YamlValue> {
        let mut entries = Vec::with_capacity(children.len() / 2);
        let mut children = children.into_iter();
        while let (Some(key), Some(node)) = (children.next(), children.next()) {
            let YamlValue::Scalar(text) = key.value else {
                return Err(Diagnostic::error(key.span, "a key has to be text").help(QUOTE_IT));
            };
            if &*text == "<<" && text.span == key.span {
                merge(&node, &mut entries)?;
            } else {
                entries.push(YamlEntry {
                    key: text,
                    node,
                    is_merged: false,
                });
            }
        }
        let mut firsts = AHashMap::<&str, &YamlEntry>::with_capacity(entries.len());
        for entry in entries.iter().filter(|entry| !entry.is_merged) {
            match firsts.get(&*entry.key) {
                Some(first) => self
                    .problems
                    .add(Diagnostic::repeated(&entry.key, first.key.span)),
                None => drop(firsts.insert(&*entry.key, entry)),
            }
        }
        let kept = entries
            .iter()
            .filter(|&entry| std::ptr::eq(*firsts.entry(&entry.key).or_insert(entry), entry));
        Ok(YamlValue::Map(kept.cloned().collect()))
    }

    fn syntax_error(&self, error: &ScanError) -> Diagnostic {
        let at = self.offset(error.marker());
        let span = Span::from(at..self.file.ceil_char_boundary(at + 1));
        let (before, rest) = self.file.split_at(at);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let in_flow = self.open.last().is_some_and(|open| open.is_flow);
        let has_tab = line.contains('\t') || rest.starts_with('\t');
        if *error.kind() != ErrorKind::RecursionLimitExceeded
            && !has_tab
            && let Some(cause) =
                unclosed_bracket(self.file, at).or_else(|| odd_indent(self.file, at))
        {
            return cause;
        }
        let help = match error.kind() {
            ErrorKind::RecursionLimitExceeded => return too_deep(span),
            _ if line.trim().is_empty() && (line.contains('\t') || rest.starts_with('\t')) => {
                "indent with spaces, not tabs"
            }
            ErrorKind::TabNotAllowed
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabInIndentation
            | ErrorKind::TabInPlainScalar => "indent with spaces, not tabs",
            _ if rest.starts_with("```") => "remove the lines of a Markdown fence",
            ErrorKind::UnknownAnchor | ErrorKind::MissingAnchorOrAliasName => {
                "text that starts with `*` or `&` needs double quotes, as in `from: \"*\"`"
            }
            ErrorKind::InvalidTrailingSingleQuotedScalar => {
                "put double quotes round the whole value, as in \"'Machine A' @ idle\""
            }
            ErrorKind::BlockSequenceEntryNotAllowed
            | ErrorKind::BlockEntryInFlowCollection
            | ErrorKind::MappingKeyNotAllowed => {
                "write `-m` or `?m` without a space, or put the value in double quotes"
            }
            ErrorKind::UnclosedFlowCollection { .. } | ErrorKind::UnclosedQuotedScalar => {
                "add the closing bracket or quote"
            }
            _ if in_flow => QUOTE_IT,
            _ => {
                "check the indentation; a value with `: ` in it, or a symbol first, needs double quotes"
            }
        };
        let cause = error.kind().to_string().replace(BANG, "!");
        Diagnostic::error(span, format!("this is not valid YAML: {cause}")).help(help)
    }
}

fn merge(node: &YamlNode, entries: &mut Vec<YamlEntry>) -> Diagnosed<()> {
    match &node.value {
        YamlValue::Map(more) => entries.extend(more.iter().map(|entry| YamlEntry {
            is_merged: true,
            ..entry.clone()
        })),
        YamlValue::List(maps) => return maps.iter().try_for_each(|map| merge(map, entries)),
        YamlValue::Scalar(_) => {
            return Err(Diagnostic::error(
                node.span,
                "`<<` merges a map, such as `*name`",
            ));
        }
    }
    Ok(())
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(
        span,
        format!(
            "lists and maps are nested more than {} deep",
            limits::NESTING
        ),
    )
}
