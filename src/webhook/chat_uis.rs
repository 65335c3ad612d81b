//! Warns a server's author if a ChatUI will leave the server out.
//!
//! ChatUIs and Namespaces come from watches, so a review makes no API call for these warnings. They
//! are best effort, since the server's status has the full answer.

use std::{sync::Arc, time::Duration};

use futures::future::join;
use k8s_openapi::api::core::v1::Namespace;
use kube::{Api, Client, Resource, ResourceExt};
use tokio::time::timeout;
use tokio_util::task::TaskTracker;

use super::cache::{Cache, Lookup, estimate_size};
use crate::{
    api::{ChatUi, McpServerSpec},
    policy::{Facts, Finding, Preview, attachment::KnownNamespace},
    runtime::{stored::Stored, tolerant::MetadataOnly},
};

/// How many of the ChatUIs that list a server are checked for its name.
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

    /// `is_renamed` says whether the spec asks for a server name that the stored one did not.
    pub fn check(
        &self,
        name: &str,
        spec: &McpServerSpec,
        is_renamed: bool,
        facts: Facts,
    ) -> Vec<Finding> {
        let namespaces = &|name: &str| self.namespace(name);
        let preview = Preview { name, spec, facts, namespaces };
        let mut findings = Vec::new();
        // The server's own namespace exists. If the cache lacks it, its labels are not known yet.
        if !spec.chat_ui_refs.is_empty() && self.namespace(facts.namespace).is_some() {
            for (index, reference) in spec.chat_ui_refs.iter().enumerate() {
                let stored = match self.chat_uis.get(&reference.namespace, &reference.name) {
                    Lookup::NotRead => continue,
                    known => known.found().filter(|it| it.metadata.deletion_timestamp.is_none()),
                };
                let chat_ui =
                    stored.as_ref().and_then(|it| Some((it.spec.as_ref().ok()?, &it.status)));
                findings.extend(preview.attachment(index, chat_ui));
            }
        }
        if is_renamed {
            let own = self.chat_uis.list(facts.namespace);
            let readable = own.iter().filter_map(|it| Some((it, it.spec.as_ref().ok()?)));
            let listing = readable.filter(|(_, its)| its.mcp_refs.iter().any(|it| it.name == name));
            for (chat_ui, its) in listing.take(MAX_LISTING) {
                findings.extend(preview.name_in(&chat_ui.name_any(), its, &chat_ui.status));
            }
        }
        findings
    }

    fn namespace(&self, name: &str) -> Option<KnownNamespace> {
        self.namespaces.get("", name).found().map(|namespace| KnownNamespace::of(&*namespace))
    }
}
