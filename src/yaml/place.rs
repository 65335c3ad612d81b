//! A field's path, together with its position in the file.

use super::node::{Entry, Kind, Node, Span};
use crate::text::printable;

#[derive(Clone, Debug, Default)]
pub struct Place {
    /// Such as `spec.mcpRefs[0].name`; empty for the document itself.
    pub field: String,
    pub span: Span,
}

impl Place {
    pub fn root(document: &Node) -> Self {
        let first_key = document.entries().first().map(|entry| &entry.key_span);
        Self { field: String::new(), span: first_key.unwrap_or(&document.span).clone() }
    }

    /// The place of a key that is missing from this mapping.
    pub fn missing(&self, key: &str) -> Self {
        let dot = if self.field.is_empty() { "" } else { "." };
        Self { field: format!("{}{dot}{}", self.field, printable(key)), span: self.span.clone() }
    }

    pub fn key(&self, entry: &Entry) -> Self {
        Self { span: entry.key_span.clone(), ..self.missing(&entry.key) }
    }

    /// An entry's value if that is on the key's line, else the key.
    pub fn value(&self, entry: &Entry) -> Self {
        let Node { span, kind } = &entry.value;
        // An alias has its anchor's span, which comes earlier.
        let is_own_scalar = !matches!(kind, Kind::Null | Kind::List(_) | Kind::Map(_))
            && span.start > entry.key_span.start
            && !entry.value.as_str().is_some_and(|text| text.contains('\n'));
        let span = if is_own_scalar { span } else { &entry.key_span };
        Self { span: span.clone(), ..self.missing(&entry.key) }
    }

    pub fn item(&self, index: usize, item: &Node) -> Self {
        Self { field: format!("{}[{index}]", self.field), span: Self::root(item).span }
    }

    /// The field at `path` below `node`, whose place is `self`. An absent field gets its parent's span.
    pub fn below(&self, node: &Node, path: &str) -> Self {
        let (mut place, mut node, mut rest) = (self.clone(), node, path);
        while let Some(step) = place.step(node, rest) {
            (place, node, rest) = step;
        }
        let dot = if self.field.is_empty() || path.is_empty() { "" } else { "." };
        let path: Vec<_> = path.split('.').map(printable).collect();
        Self { span: place.span, field: format!("{}{dot}{}", self.field, path.join(".")) }
    }

    /// Visits every string below `node`, whose place is `self`.
    pub fn each_string(&self, node: &Node, visit: &mut impl FnMut(&Self, &str)) {
        if let Some(text) = node.as_str() {
            visit(self, text);
        }
        for (index, item) in node.items().iter().enumerate() {
            self.item(index, item).each_string(item, visit);
        }
        node.entries().iter().for_each(|entry| self.value(entry).each_string(&entry.value, visit));
    }

    fn step<'n, 'p>(&self, node: &'n Node, path: &'p str) -> Option<(Self, &'n Node, &'p str)> {
        let (path, close) = match path.strip_prefix('[') {
            Some(path) => (path, "]"),
            None => (path.strip_prefix('.').unwrap_or(path), ""),
        };
        if let Kind::List(items) = &node.kind {
            let (index, rest) = path.split_once(']')?;
            let index = index.parse().ok()?;
            return items.get(index).map(|item| (self.item(index, item), item, rest));
        }
        // A key may hold dots, so take the longest key that matches.
        let fitting = node.entries().iter().filter_map(|entry| {
            let rest = path.strip_prefix(&*entry.key)?.strip_prefix(close)?;
            (rest.is_empty() || rest.starts_with(['.', '['])).then_some((entry, rest))
        });
        let (entry, rest) = fitting.max_by_key(|(entry, _)| entry.key.len())?;
        Some((self.value(entry), &entry.value, rest))
    }
}
