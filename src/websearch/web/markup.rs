//! Parses HTML within limits. A few kilobytes of markup can otherwise cost minutes or gigabytes.

use std::{cell::Cell, iter::successors, time::Instant};

use dom_query::{Document, NodeId, NodeRef};
use html5ever::{
    TokenizerResult,
    tokenizer::{BufferQueue, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts},
    tree_builder::{TreeBuilder, TreeBuilderOpts},
};
use url::Url;

use super::limits::MAX_PARSE_TIME;

const MAX_NODES: usize = 100_000;
/// An unclosed `<b>` is copied into every later paragraph, with all its attributes.
const MAX_ATTRIBUTES: usize = 24;
/// The parser's work for each tag grows with the depth; browsers stop nesting here too.
const MAX_DEPTH: usize = 512;

const MAX_READABILITY_DEPTH: usize = 64;
const MAX_READABILITY_BYTES: usize = 16 << 20;

/// Parses as much of the page as the limits allow. The flag says whether that was all of it.
pub fn parse(html: &str) -> (Document, bool) {
    let started = Instant::now();
    let options = TreeBuilderOpts { scripting_enabled: false, ..Default::default() };
    let builder = TreeBuilder::new(Document::default(), options);
    let tokenizer = Tokenizer::new(
        LimitedBuilder { builder, full: Cell::new(false) },
        TokenizerOpts::default(),
    );
    let input = BufferQueue::default();
    let mut rest = html;
    while !rest.is_empty() && tokenizer.sink.has_room() && started.elapsed() < MAX_PARSE_TIME {
        let (chunk, after) = rest.split_at(rest.floor_char_boundary(2048));
        input.push_back(chunk.into());
        while !matches!(tokenizer.feed(&input), TokenizerResult::Done) {}
        rest = after;
    }
    tokenizer.end();
    let LimitedBuilder { builder, full } = tokenizer.sink;
    (builder.sink, rest.is_empty() && !full.get())
}

struct LimitedBuilder {
    builder: TreeBuilder<NodeId, Document>,
    full: Cell<bool>,
}

impl LimitedBuilder {
    fn has_room(&self) -> bool {
        let open_elements = successors(Some(self.builder.sink.root()), NodeRef::last_child);
        !self.full.get() && open_elements.count() <= MAX_DEPTH
    }
}

impl TokenSink for LimitedBuilder {
    type Handle = NodeId;

    fn process_token(&self, mut token: Token, line: u64) -> TokenSinkResult<NodeId> {
        if self.builder.sink.tree.len() > MAX_NODES {
            self.full.set(true);
            return TokenSinkResult::Continue;
        }
        match &mut token {
            // The document would store every parse error, which costs memory.
            Token::ParseError(_) => return TokenSinkResult::Continue,
            Token::TagToken(tag) => tag.attrs.truncate(MAX_ATTRIBUTES),
            _ => {}
        }
        self.builder.process_token(token, line)
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

/// Whether Readability's time and output stay small for this document. Its time grows fast with
/// depth. Its output repeats the base URL in every link, and the indent of lists on every line.
pub fn is_safe_for_readability(document: &Document, url: &Url) -> bool {
    let base = url.as_str().len() + document.base_uri().map_or(0, |base| base.len());
    let mut bytes = 0;
    let mut pending = vec![(document.root(), 0)];
    while let Some((node, depth)) = pending.pop() {
        for attribute in node.attrs() {
            // In a `srcset`, each comma starts another link.
            bytes += attribute.value.len() + base * attribute.value.split(',').count();
        }
        if node.is_text() {
            bytes += node.text().lines().count() * depth * 4;
        }
        if depth > MAX_READABILITY_DEPTH || bytes > MAX_READABILITY_BYTES {
            return false;
        }
        pending.extend(node.children_it(false).map(|child| (child, depth + 1)));
    }
    true
}
