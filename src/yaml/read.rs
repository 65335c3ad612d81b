//! Builds nodes from the parser's events, one document at a time and within the limits.

use std::{
    collections::{BTreeMap, HashMap},
    iter,
    rc::Rc,
    vec,
};

use serde::de::IgnoredAny;
use serde_saphyr::granit_parser::{
    ErrorKind, Event, Parser, ScalarStyle, ScanError, StrInput, Tag, options,
};

use super::{
    error::{Cause, Error, MAX_BYTES, MAX_DEPTH, MAX_VALUES, line_at},
    node::{Entry, Kind, Node, Span},
    scalar::Dialect,
};

/// Aliases may add this much to any text, and four times the text's own size.
const MAX_ALIAS_BYTES: usize = 1 << 20;
/// The fixed cost of a value in the alias budget, so that empty values also use it up.
const NODE_BYTES: usize = 8;

pub struct Document {
    pub root: Node,
    /// The offset of its `---`, or else of its first value.
    pub start: usize,
    /// The first error that affects only this document, and its offset.
    pub cause: Option<(usize, Cause)>,
}

/// The documents of `text`. An error ends them.
pub fn documents(text: &str, dialect: Dialect) -> impl Iterator<Item = Result<Document, Error>> {
    let mut parts = parts(text, dialect).into_iter();
    let first = parts.next().unwrap_or_default();
    let mut reader = Some(Reader {
        text,
        dialect,
        parser: parser(&text[first], dialect),
        base: 0,
        parts,
        anchors: HashMap::new(),
        values: 0,
        alias_budget: MAX_ALIAS_BYTES + 4 * text.len(),
        cause: None,
        counted: (0, 1),
    });
    iter::from_fn(move || {
        let document = reader.as_mut()?.document().transpose();
        reader.take_if(|_| !matches!(document, Some(Ok(_))));
        document
    })
}

/// kubectl also takes JSON objects one after another, as jq prints them. Each is YAML by itself.
fn parts(text: &str, dialect: Dialect) -> Vec<Span> {
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut parts, mut start) = (Vec::new(), 0);
    let rest = |start: usize| text[start..].trim_start();
    while dialect == Dialect::Kubectl
        && rest(start).starts_with('{')
        && objects.next().is_some_and(|o| o.is_ok())
    {
        let end = objects.byte_offset();
        if !rest(end).starts_with('{') {
            break;
        }
        parts.push(start..end);
        start = end;
    }
    parts.push(start..text.len());
    parts
}

fn parser(text: &str, dialect: Dialect) -> Parser<'_, StrInput<'_>> {
    let options = options! {
        emit_comments: false,
        block_scalar_eof_without_line_feed: dialect == Dialect::Kubectl,
    };
    Parser::new_from_str_with_options(text, options)
}

struct Reader<'a> {
    text: &'a str,
    dialect: Dialect,
    parser: Parser<'a, StrInput<'a>>,
    /// Where the parser's part of the text starts, and the parts after it.
    base: usize,
    parts: vec::IntoIter<Span>,
    anchors: HashMap<usize, Node>,
    alias_budget: usize,
    /// How many values the current document has so far.
    values: usize,
    cause: Option<(usize, Cause)>,
    /// An offset and its line, so that many faulty documents do not each count from the top.
    counted: (usize, usize),
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Result<Option<Document>, Error> {
        if self.text.len() > MAX_BYTES {
            return Err(Error::at(self.text, 0, Cause::TooLarge));
        }
        loop {
            match self.next()? {
                (Event::StreamEnd, _) => {
                    let Some(part) = self.parts.next() else { return Ok(None) };
                    (self.base, self.parser) = (part.start, parser(&self.text[part], self.dialect));
                }
                (Event::DocumentStart(..), span) => {
                    self.anchors.clear();
                    self.values = 0;
                    let first = self.next()?;
                    let root = self.node(first, 0)?;
                    return Ok(Some(Document {
                        root,
                        start: span.start,
                        cause: self.cause.take(),
                    }));
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Error> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                let Span { start, end } = span.byte_range().unwrap_or_default();
                Ok((event, self.base + start..self.base + end))
            }
            Some(Err(error)) => Err(self.syntax_error(&error)),
            None => Ok((Event::StreamEnd, self.text.len()..self.text.len())),
        }
    }

    fn syntax_error(&self, error: &ScanError) -> Error {
        let cause = match error.kind() {
            ErrorKind::TabNotAllowed
            | ErrorKind::TabInBlockIndentation
            | ErrorKind::TabAtBlockScalarStart
            | ErrorKind::TabInIndentation
            | ErrorKind::TabInPlainScalar => Cause::Tab,
            ErrorKind::RecursionLimitExceeded => Cause::TooDeep,
            // The parser's own message quotes the character.
            ErrorKind::UnexpectedCharacter { .. } => Cause::Syntax("unexpected character".into()),
            _ => Cause::Syntax(error.info()),
        };
        let mut offset = self.base + error.marker().byte_offset().unwrap_or_default();
        if matches!(error.kind(), ErrorKind::TabInPlainScalar) {
            // The parser points at the value before the line with the tab.
            let rest = self.text.get(offset..).unwrap_or_default();
            let is_indent = |tab: &usize| rest[..*tab].trim_end_matches(' ').ends_with('\n');
            offset += rest.match_indices('\t').map(|(tab, _)| tab).find(is_indent).unwrap_or(0);
        }
        if matches!(cause, Cause::Syntax(_)) && opens_template_action(self.text, offset) {
            return Error::at(self.text, offset, Cause::Template);
        }
        let space = no_break_space(self.text, offset).filter(|_| matches!(cause, Cause::Syntax(_)));
        let (offset, cause) = space.map_or((offset, cause), |space| (space, Cause::NoBreakSpace));
        Error::at(self.text, offset, cause)
    }

    fn note(&mut self, span: &Span, cause: Cause) {
        self.cause.get_or_insert((span.start, cause));
    }

    /// A list's item or a mapping's value.
    fn value(&mut self, event: (Event<'a>, Span), depth: usize) -> Result<Node, Error> {
        self.values += 1;
        if self.values > MAX_VALUES {
            return Err(Error::at(self.text, event.1.start, Cause::TooManyValues));
        }
        self.node(event, depth)
    }

    fn node(&mut self, (event, span): (Event<'a>, Span), depth: usize) -> Result<Node, Error> {
        if depth > MAX_DEPTH {
            return Err(Error::at(self.text, span.start, Cause::TooDeep));
        }
        let anchor = event.anchor_id();
        let kind = match event {
            Event::Alias(anchor) => {
                return self.alias(anchor, depth).map_err(|f| Error::at(self.text, span.start, f));
            }
            Event::Scalar(text, style, _, tag) => {
                self.scalar(&text, style, tag.as_deref()).unwrap_or_else(|cause| {
                    self.note(&span, cause);
                    Kind::Null
                })
            }
            Event::SequenceStart(_, _, tag) => {
                self.expect_tag(tag.as_deref(), "seq", &span);
                self.list(depth + 1)?
            }
            Event::MappingStart(_, _, tag) => {
                self.expect_tag(tag.as_deref(), "map", &span);
                self.map(depth + 1)?
            }
            _ => return Err(Error::at(self.text, span.start, Cause::Syntax("no value".into()))),
        };
        let node = Node { span, kind };
        self.anchors.extend(anchor.map(|anchor| (anchor, node.clone())));
        Ok(node)
    }

    fn alias(&mut self, anchor: usize, depth: usize) -> Result<Node, Cause> {
        // An anchor is missing only while it is still being read: the alias is inside it.
        let node = self.anchors.get(&anchor).ok_or(Cause::Aliases)?;
        charge(node, depth, &mut self.alias_budget)?;
        Ok(node.clone())
    }

    fn scalar(&self, text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Kind, Cause> {
        match tag.map(Tag::core_suffix) {
            None if style == ScalarStyle::Plain => self.dialect.resolve(text),
            None | Some(Some("str")) => Ok(Kind::String(text.into())),
            Some(None) if self.dialect == Dialect::Kubectl => Ok(Kind::String(text.into())),
            Some(name) => match (name, self.dialect.resolve(text)?) {
                (Some("null"), kind @ Kind::Null)
                | (Some("bool"), kind @ Kind::Bool(_))
                | (Some("int" | "float"), kind @ Kind::Number(_)) => Ok(kind),
                _ => Err(Cause::Tag),
            },
        }
    }

    fn expect_tag(&mut self, tag: Option<&Tag>, name: &str, span: &Span) {
        if self.dialect == Dialect::LibreChat && tag.is_some_and(|t| t.core_suffix() != Some(name))
        {
            self.note(span, Cause::Tag);
        }
    }

    fn list(&mut self, depth: usize) -> Result<Kind, Error> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd, _) => return Ok(Kind::List(items.into())),
                item => items.push(self.value(item, depth)?),
            }
        }
    }

    fn map(&mut self, depth: usize) -> Result<Kind, Error> {
        let mut map = Mapping::default();
        loop {
            let first = self.next()?;
            let merges = match first.0 {
                Event::MappingEnd => return Ok(Kind::Map(map.entries.into())),
                ref event => event.scalar() == Some(("<<", ScalarStyle::Plain)),
            };
            let key_span = first.1.clone();
            let key = self.node(first, depth)?;
            let next = self.next()?;
            let value = self.value(next, depth)?;
            if merges {
                self.merge(&mut map, &value, &key_span);
                continue;
            }
            let key = match key.kind {
                Kind::String(text) | Kind::Date(text) => text,
                Kind::List(_) | Kind::Map(_) => {
                    self.note(&key_span, Cause::ComplexKey);
                    continue;
                }
                _ => key.to_value().to_string().into(),
            };
            let earlier = map.written.insert(key.clone(), key_span.start);
            if let (Some(offset), None) = (earlier, &self.cause) {
                let first_line = self.line_at(offset);
                self.note(&key_span, Cause::DuplicateKey { first_line });
            }
            map.set(Entry { key, key_span, value });
        }
    }

    /// Of several merged mappings, the first wins. In kubectl they also override keys before `<<`.
    fn merge(&mut self, map: &mut Mapping, value: &Node, span: &Span) {
        let sources = match &value.kind {
            Kind::List(sources) => sources,
            _ => std::slice::from_ref(value),
        };
        if !sources.iter().all(Node::is_map) {
            return self.note(span, Cause::Merge);
        }
        match self.dialect {
            Dialect::Kubectl => {
                sources.iter().rev().flat_map(Node::entries).for_each(|e| map.set(e.clone()));
            }
            Dialect::LibreChat => {
                for entry in sources.iter().flat_map(Node::entries) {
                    if !map.positions.contains_key(&entry.key) {
                        map.set(entry.clone());
                    }
                }
            }
        }
    }

    /// Offsets come in rising order, at most one for each document.
    fn line_at(&mut self, offset: usize) -> usize {
        let (from, line) = self.counted;
        let rest = self.text.get(from..).unwrap_or_default();
        self.counted = (offset, line + line_at(rest, offset.saturating_sub(from)) - 1);
        self.counted.1
    }
}

/// Whether the line of a syntax error starts with `{{`.
fn opens_template_action(text: &str, error: usize) -> bool {
    let start = text.get(..error).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    text[start..].trim_start_matches(' ').starts_with("{{")
}

/// Finds a no-break space where YAML needs a normal one, on the line of a syntax error or the line
/// before. It gets its own error because users cannot see it.
fn no_break_space(text: &str, error: usize) -> Option<usize> {
    let start = text.get(..error)?.rmatch_indices('\n').nth(1).map_or(0, |(offset, _)| offset);
    let end = text[error..].find('\n').map_or(text.len(), |length| error + length);
    let mut spaces = text[start..end].match_indices('\u{a0}').map(|(offset, _)| start + offset);
    spaces.find(|space| text[..*space].trim_end_matches(' ').ends_with([':', '-', '\n']))
}

#[derive(Default)]
struct Mapping {
    entries: Vec<Entry>,
    positions: BTreeMap<Rc<str>, usize>,
    /// The offsets of the keys that were not merged in.
    written: BTreeMap<Rc<str>, usize>,
}

impl Mapping {
    fn set(&mut self, entry: Entry) {
        let position = *self.positions.entry(entry.key.clone()).or_insert(self.entries.len());
        match self.entries.get_mut(position) {
            Some(earlier) => *earlier = entry,
            None => self.entries.push(entry),
        }
    }
}

/// Subtracts the expanded size of `node` from the alias budget, and checks its depth.
fn charge(node: &Node, depth: usize, budget: &mut usize) -> Result<(), Cause> {
    if depth > MAX_DEPTH {
        return Err(Cause::TooDeep);
    }
    let keys: usize = node.entries().iter().map(|entry| entry.key.len()).sum();
    let size = NODE_BYTES + keys + node.as_str().map_or(0, str::len);
    *budget = budget.checked_sub(size).ok_or(Cause::Aliases)?;
    let values = node.entries().iter().map(|entry| &entry.value);
    node.items().iter().chain(values).try_for_each(|child| charge(child, depth + 1, budget))
}
