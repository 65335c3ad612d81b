//! Reads ChatUIs during the review of a server, to warn if one of them will leave it out.
//!
//! This is best effort, since the server's status has the full answer. Most reviews need none of it:
//! only a server that attaches itself or changes its name does.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use anyhow::Context;
use k8s_openapi::api::core::v1::Namespace;
use kube::{Api, Client, ResourceExt, api::ListParams};
use parking_lot::Mutex;
use tokio::{sync::Semaphore, time::timeout};

use crate::{
    api::{ChatUi, McpServerSpec, is_dns_label},
    policy::{Facts, Finding, Preview, attachment::KnownNamespace},
    runtime::{stored::Stored, tolerant::MetadataOnly},
};

/// How many ChatUIs of a namespace are checked for a server's name.
const MAX_LISTED: u32 = 10;
const REVIEWS_AT_ONCE: usize = 4;
/// Leaves the access reviews their time, of the ten seconds that the API server gives us.
const TIMEOUT: Duration = Duration::from_secs(3);

pub struct ChatUis {
    client: Client,
    permits: Semaphore,
}

impl ChatUis {
    pub fn new(client: Client) -> Self {
        Self { client, permits: Semaphore::new(REVIEWS_AT_ONCE) }
    }

    /// `is_renamed` says whether the spec asks for a server name that the stored one did not.
    pub async fn check(
        &self,
        name: &str,
        spec: &McpServerSpec,
        is_renamed: bool,
        facts: Facts<'_>,
    ) -> anyhow::Result<Vec<Finding>> {
        let check = async {
            let _permit = self.permits.acquire().await?;
            let mut findings = self.check_attachments(name, spec, facts).await?;
            if is_renamed {
                let preview = Preview { name, spec, facts, namespaces: &|_| None };
                let api = Api::<Stored<ChatUi>>::namespaced(self.client.clone(), facts.namespace);
                for chat_ui in api.list(&ListParams::default().limit(MAX_LISTED)).await? {
                    let Ok(its) = &chat_ui.spec else { continue };
                    findings.extend(preview.name_in(&chat_ui.name_any(), its, &chat_ui.status));
                }
            }
            Ok(findings)
        };
        timeout(TIMEOUT, check).await.context("the API server did not answer in time").flatten()
    }

    async fn check_attachments(
        &self,
        name: &str,
        spec: &McpServerSpec,
        facts: Facts<'_>,
    ) -> anyhow::Result<Vec<Finding>> {
        let (mut findings, mut known) = (Vec::new(), BTreeMap::new());
        for (index, reference) in spec.chat_ui_refs.iter().enumerate() {
            let key = reference.key();
            if !key.could_exist() {
                continue;
            }
            // Read whether or not the ChatUI exists, so that the time of the answer does not tell.
            self.read_namespace(facts.namespace, &mut known).await?;
            let api = Api::<Stored<ChatUi>>::namespaced(self.client.clone(), &key.namespace);
            let stored = api.get_opt(&key.name).await?;
            let stored = stored.filter(|chat_ui| chat_ui.metadata.deletion_timestamp.is_none());
            let chat_ui = stored.as_ref().and_then(|it| Some((it.spec.as_ref().ok()?, &it.status)));

            // A first run shows which other namespaces matter: those that a host may be in.
            let asked = Mutex::new(BTreeSet::new());
            let preview = |known: &BTreeMap<String, Option<KnownNamespace>>| {
                let namespaces = &|name: &str| {
                    asked.lock().insert(name.to_owned());
                    known.get(name).cloned().flatten()
                };
                Preview { name, spec, facts, namespaces }.attachment(index, chat_ui)
            };
            if preview(&known).is_none() {
                let asked = asked.lock().clone();
                for namespace in asked {
                    self.read_namespace(&namespace, &mut known).await?;
                }
            }
            findings.extend(preview(&known));
        }
        Ok(findings)
    }

    async fn read_namespace(
        &self,
        name: &str,
        known: &mut BTreeMap<String, Option<KnownNamespace>>,
    ) -> kube::Result<()> {
        if is_dns_label(name) && !known.contains_key(name) {
            let found =
                Api::<MetadataOnly<Namespace>>::all(self.client.clone()).get_opt(name).await?;
            known.insert(name.into(), found.as_ref().map(KnownNamespace::of));
        }
        Ok(())
    }
}
