//! Tells a server's author if a ChatUI will leave the server out.
//!
//! ChatUIs and Namespaces come from watches, so a review makes no API call for these warnings. They
//! are best effort, since the server's status has the full answer.

use std::{sync::Arc, time::Duration};

use futures::future::join;
use k8s_openapi::api::core::v1::Namespace;
use kube::{Api, Client, Resource};
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use super::cache::{Cache, estimate_size};
use crate::{
    api::{ChatUi, ChatUiRef, McpServerSpec, NamespacedName},
    chat::{self, Admission, KnownNamespace, Lookup, ObjectSet, Platform, Reader},
    policy::{Facts, Finding},
    runtime::{stored::Stored, tolerant::MetadataOnly},
};

/// How many of the ChatUIs that list a server are checked.
const MAX_LISTING: usize = 10;
/// Admission must start even if these kinds cannot be read, as when the ChatUI CRD is missing.
const SYNC_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct ChatUis {
    chat_uis: Cache<Stored<ChatUi>>,
    namespaces: Cache<MetadataOnly<Namespace>>,
}

impl ChatUis {
    /// Starts the watches, and waits a while for their first lists.
    pub async fn follow(client: Client) -> Arc<Self> {
        let (caches, syncing) = (Arc::new(Self::default()), TaskTracker::new());
        let (this, tokens) = (caches.clone(), (syncing.token(), syncing.token()));
        tokio::spawn(async move {
            let size_of =
                |it: &Stored<ChatUi>| estimate_size((it.meta(), it.spec.as_ref().ok(), &it.status));
            join(
                this.chat_uis.watch(Api::all(client.clone()), size_of, tokens.0),
                this.namespaces.watch(Api::all(client), |it| estimate_size(it.meta()), tokens.1),
            )
            .await
        });
        syncing.close();
        if timeout(SYNC_TIMEOUT, syncing.wait()).await.is_err() {
            tracing::warn!("starting without warnings about ChatUIs, until they can be listed");
        }
        caches
    }

    /// For a spec that passes the rules. `old` is the one that it replaces.
    pub fn check(
        &self,
        name: &str,
        spec: McpServerSpec,
        old: Option<McpServerSpec>,
        facts: Facts,
    ) -> Vec<Finding> {
        // A ChatUI that lists a new server says what is wrong with it, unless it takes another's name.
        let is_listing_checked = old.is_some() || spec.server_name.is_some();
        if spec.chat_ui_refs.is_empty() && !is_listing_checked {
            return Vec::new();
        }
        let (key, mut objects) = (NamespacedName::new(facts.namespace, name), ObjectSet::default());
        // The server's own namespace exists. If the cache lacks it, its labels are not known yet.
        let namespace = self.namespaces.get("", facts.namespace).found();
        let named = Vec::from_iter(
            spec.chat_ui_refs.iter().filter(|_| namespace.is_some()).map(ChatUiRef::key),
        );
        objects
            .namespaces
            .extend(namespace.map(|it| (facts.namespace.into(), KnownNamespace::of(&*it))));
        let stored = |spec| Arc::new(Stored::new(&key, Ok(spec)));
        let (server, old) = (stored(spec), old.map(stored));
        let platform = Platform::new(facts.settings, facts.license);
        let admission = Admission { server, old, platform, reader: &Reader::new(&objects) };

        let mut findings = Vec::from_iter(admission.check_rename());
        for chat_ui in named.iter().filter(|it| it.could_exist()) {
            match self.chat_uis.get(&chat_ui.namespace, &chat_ui.name) {
                Lookup::NotRead => {}
                known => findings.extend(admission.check(chat_ui, known.found().as_deref())),
            }
        }
        let own = if is_listing_checked { self.chat_uis.list(facts.namespace) } else { Vec::new() };
        let listing = own.iter().filter(|it| chat::lists(it, &key) && !named.contains(&it.key()));
        findings.extend(
            listing.take(MAX_LISTING).filter_map(|it| admission.check(&it.key(), Some(it))),
        );
        findings
    }
}
