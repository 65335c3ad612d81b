//! Finds a librechat.yaml: a file of its own, in a ConfigMap, or in a Helm chart's values.

use std::rc::Rc;

use super::input::{Lines, Origin};
use crate::{
    librechat::config::{SERVERS, SETTINGS, top_level_keys},
    yaml::{self, Entry, Node, Span},
};

/// A config inside another document: one string, or a mapping that a chart turns into the file.
#[derive(Clone)]
pub struct Embedded {
    pub key: Rc<str>,
    pub text: Rc<str>,
    key_span: Span,
    span: Span,
    /// With a mapping, the text is empty.
    mapping: Option<Node>,
}

/// Whether a document that is not a Kubernetes manifest is a librechat.yaml.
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

/// The text that the config's spans refer to, and the config. Without `embedded` it is the whole file.
pub fn read<'a>(
    embedded: Option<&'a Embedded>,
    file: &'a str,
) -> (&'a str, Result<Node, yaml::Error>) {
    match embedded {
        Some(Embedded { mapping: Some(mapping), .. }) => (file, Ok(mapping.clone())),
        Some(Embedded { text, .. }) => (text, yaml::librechat_document(text)),
        None => (file, yaml::librechat_document(file)),
    }
}

/// The configs inside a ConfigMap or a chart's values.
pub fn embedded(document: &Node) -> Vec<Embedded> {
    match document.text("kind") {
        Some("Secret") => Vec::new(),
        Some("ConfigMap") => {
            let entries = document.entries_of("data");
            let is_config =
                |config: &Embedded| is_config_name(&config.key) || is_config_text(&config.text);
            entries.iter().filter_map(Embedded::of).filter(is_config).collect()
        }
        _ => in_values(document),
    }
}

/// Searches under every key and at every depth, because charts differ, and Flux and Argo CD nest
/// the values.
fn in_values(node: &Node) -> Vec<Embedded> {
    let in_entry = |entry: &Entry| match Embedded::of(entry) {
        Some(config) => {
            let is_config = (&*config.key == "configYamlContent" && !config.text.trim().is_empty())
                || (is_config_name(&config.key) && has_top_level_key(&config.text, "version:"))
                || is_config_text(&config.text);
            Vec::from_iter(is_config.then_some(config))
        }
        None if is_config_mapping(&entry.value) => vec![Embedded {
            key: entry.key.clone(),
            text: "".into(),
            key_span: entry.key_span.clone(),
            span: entry.value.span.clone(),
            mapping: Some(entry.value.clone()),
        }],
        None => in_values(&entry.value),
    };
    node.items()
        .iter()
        .flat_map(in_values)
        .chain(node.entries().iter().flat_map(in_entry))
        .collect()
}

fn has_top_level_key(text: &str, key: &str) -> bool {
    text.lines().any(|line| line.starts_with(key))
}

fn is_config_text(text: &str) -> bool {
    has_top_level_key(text, "mcpServers:") && has_top_level_key(text, "version:")
}

/// Other programs' values have `mcpServers` too, so most of the other keys must be LibreChat's.
fn is_config_mapping(node: &Node) -> bool {
    let is_own =
        |entry: &&Entry| top_level_keys().chain([SERVERS, SETTINGS]).any(|key| key == &*entry.key);
    let has_version = || node.get("version").is_some_and(|version| !version.is_map());
    node.get(SERVERS).is_some_and(Node::is_map)
        && (has_version() || node.get(SETTINGS).is_some())
        && node.entries().iter().filter(is_own).count() * 3 > node.entries().len() * 2
}

/// The first entry with this key, at any depth.
pub fn find_entry<'a>(node: &'a Node, key: &str) -> Option<&'a Entry> {
    let mut children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    node.entry(key).or_else(|| children.find_map(|child| find_entry(child, key)))
}

impl Embedded {
    pub fn of(entry: &Entry) -> Option<Self> {
        let (key_span, span) = (entry.key_span.clone(), entry.value.span.clone());
        Some(Self {
            key: entry.key.clone(),
            text: entry.value.as_str()?.into(),
            key_span,
            span,
            mapping: None,
        })
    }

    pub fn is_mapping(&self) -> bool {
        self.mapping.is_some()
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
            if self.is_mapping() {
                return span.clone();
            }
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
