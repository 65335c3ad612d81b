//! Whether a ChatUI admits a namespace, and what it allows that namespace's servers.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use kube::core::SelectorExt;

use super::objects::KnownNamespace;
use crate::{
    api::{AllowedServers, ChatUiSpec, NamespacedName, parse_selector},
    policy::{Reason, Unwired},
    text::quoted,
};

const DEFAULT_MAX_SERVERS: usize = 20;
/// The API server gives every namespace this label.
const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// All that the entries of `allowedServers` which admit one namespace allow it.
#[derive(Clone, Debug, PartialEq)]
pub struct Grant {
    pub(super) namespace: String,
    server_names: Vec<String>,
    pub(super) hosts: Vec<String>,
    pub(super) max_servers: usize,
    pub(super) connects_at_startup: bool,
    pub(super) requires_approval: bool,
}

/// The same words whether or not the ChatUI exists, so that a stranger cannot find that out.
pub fn not_allowed(chat_ui: &NamespacedName) -> Unwired {
    let message = format!(
        "there is no ChatUI {} that admits this namespace; check the name, and ask its admin to add \
         this namespace to spec.allowedServers",
        quoted(&chat_ui.to_string())
    );
    Unwired::new(Reason::NotAllowedByChatUi, message)
}

/// The index of the first entry whose selector needs more of a namespace than its name.
pub(super) fn label_selector(spec: &ChatUiSpec) -> Option<usize> {
    let mut selectors = spec.allowed_servers.iter().map(|entry| &entry.namespace_selector);
    selectors.position(|selector| selector.as_ref().is_some_and(needs_labels))
}

fn needs_labels(selector: &LabelSelector) -> bool {
    let matched = selector.match_labels.iter().flat_map(BTreeMap::keys);
    let tested = selector.match_expressions.iter().flatten().map(|test| &test.key);
    matched.chain(tested).any(|key| key != NAME_LABEL)
}

/// An invalid entry, which audit mode lets in, admits nothing.
fn admits(entry: &AllowedServers, name: &str, namespace: Option<&KnownNamespace>) -> bool {
    match (&entry.namespace, &entry.namespace_selector, namespace) {
        (Some(listed), None, _) => listed == name,
        (None, Some(selector), Some(KnownNamespace { labels, .. })) => {
            let is_decidable = labels.is_some() || !needs_labels(selector);
            let mut labels = labels.clone().unwrap_or_default();
            labels.insert(NAME_LABEL.into(), name.into());
            is_decidable && parse_selector(selector).is_some_and(|it| it.matches(&labels))
        }
        _ => false,
    }
}

impl Grant {
    /// `None` unless the ChatUI admits the namespace.
    pub fn find(spec: &ChatUiSpec, namespace: &str, known: Option<KnownNamespace>) -> Option<Self> {
        let entries = spec.allowed_servers.iter();
        let entries: Vec<_> = entries.filter(|it| admits(it, namespace, known.as_ref())).collect();
        if entries.is_empty() || known.is_some_and(|known| known.is_terminating) {
            return None;
        }
        let by_name = entries.iter().filter(|entry| entry.namespace.is_some());
        let limits = entries.iter().filter_map(|entry| entry.max_servers?.try_into().ok());
        Some(Self {
            namespace: namespace.into(),
            server_names: by_name.flat_map(|entry| entry.server_names.clone()).collect(),
            hosts: entries.iter().flat_map(|entry| entry.hosts.clone()).collect(),
            max_servers: limits.max().unwrap_or(DEFAULT_MAX_SERVERS),
            connects_at_startup: entries.iter().any(|entry| entry.connect_at_startup == Some(true)),
            requires_approval: entries.iter().all(|entry| entry.require_approval == Some(true)),
        })
    }

    pub(super) fn too_many(&self) -> Unwired {
        let message = format!(
            "the ChatUI takes {} servers from this namespace, the oldest first; detach one, or ask \
             its admin to raise spec.allowedServers[].maxServers",
            self.max_servers
        );
        Unwired::new(Reason::TooManyServers, message)
    }

    /// A namespace's name has no underscore, so two namespaces cannot arrive at the same result.
    pub(super) fn server_name(&self, own_name: &str) -> String {
        if self.grants(own_name) {
            own_name.into()
        } else {
            format!("{}_{own_name}", self.namespace)
        }
    }

    /// Whether the namespace may use this name without a prefix.
    pub(super) fn grants(&self, name: &str) -> bool {
        self.server_names.iter().any(|granted| granted == name)
    }

    /// Whether [`Self::server_name`] can give this name.
    pub(super) fn covers(&self, name: &str) -> bool {
        self.grants(name)
            || name.split_once('_').is_some_and(|(prefix, _)| prefix == self.namespace)
    }
}
