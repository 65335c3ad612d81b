//! Finds a librechat.yaml: a file of its own, in a ConfigMap, or in the values of LibreChat's chart.

use std::rc::Rc;

use super::input::{Lines, Origin};
use crate::{
    librechat::config::top_level_keys,
    yaml::{Entry, Node, Span},
};

/// A config that stands in another document as one string.
#[derive(Clone)]
pub struct Embedded {
    pub key: Rc<str>,
    pub text: Rc<str>,
    key_span: Span,
    span: Span,
}

/// Whether a document that is no manifest is a librechat.yaml.
pub fn is_config(document: &Node, file_name: &str, origin: Origin) -> bool {
    let has = |key| document.get(key).is_some();
    let has_servers = has("mcpServers") || has("mcpSettings");
    let has_section = || top_level_keys().any(|key| key != "version" && has(key));
    if is_config_name(file_name) {
        return has_servers || has("version") || has_section();
    }
    let is_own = |entry: &Entry| {
        top_level_keys().chain(["mcpServers", "mcpSettings"]).any(|key| key == &*entry.key)
    };
    // Other clients' JSON files and other charts' values also have mcpServers.
    let is_foreign = origin == Origin::InFolder
        && (file_name.ends_with(".json")
            || !(has("version") || document.entries().iter().all(is_own)));
    !is_foreign && (has_servers || (has("version") && has_section()))
}

fn is_config_name(name: &str) -> bool {
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name).to_lowercase();
    name.contains("librechat") && (name.ends_with(".yaml") || name.ends_with(".yml"))
}

/// The configs inside a ConfigMap or a chart's values.
pub fn embedded(document: &Node) -> Vec<Embedded> {
    if document.text("kind") != Some("ConfigMap") {
        return in_values(document);
    }
    let has_key = |text: &str, key| text.lines().any(|line| line.starts_with(key));
    let is_config = |config: &Embedded| {
        is_config_name(&config.key)
            || (has_key(&config.text, "mcpServers:") && has_key(&config.text, "version:"))
    };
    let entries = document.get("data").map_or(&[][..], Node::entries);
    entries.iter().filter_map(Embedded::of).filter(is_config).collect()
}

/// At any depth: an umbrella chart, a Flux HelmRelease and an Argo CD Application nest the values.
fn in_values(node: &Node) -> Vec<Embedded> {
    let own = node.entry("configYamlContent").and_then(Embedded::of);
    let own = own.filter(|config| !config.text.trim().is_empty());
    let children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    own.into_iter().chain(children.flat_map(in_values)).collect()
}

impl Embedded {
    pub fn of(entry: &Entry) -> Option<Self> {
        let (key_span, span) = (entry.key_span.clone(), entry.value.span.clone());
        Some(Self { key: entry.key.clone(), text: entry.value.as_str()?.into(), key_span, span })
    }

    pub fn key_span(&self) -> Span {
        self.key_span.clone()
    }

    /// Maps a span in the config to its span in the file. That works only for a `|` block, which
    /// keeps its lines; for any other string it gives the span of the key.
    pub fn locator<'a>(&'a self, file: &'a Lines) -> impl Fn(&Span) -> Span + 'a {
        let own = Lines::new(&self.text);
        let first = file.number(self.key_span.start) + 1;
        move |span| {
            let number = own.number(span.start);
            let (inner, outer) = (own.span(number), file.span(first + number - 1));
            let is_same_line =
                outer.start < self.span.end && file.text(&outer).ends_with(own.text(&inner));
            if !is_same_line || inner.is_empty() {
                return self.key_span();
            }
            let shifted = |offset: usize| outer.end - (inner.end - offset.min(inner.end));
            shifted(span.start)..shifted(span.end)
        }
    }
}
