//! Reads a ChatUI's servers during its review, to warn of those that will not be wired.
//!
//! This is best effort, since the ChatUI's status has the full answer. It is limited in calls, time
//! and memory, and does not warn about references that it had no time to read.

use std::time::Duration;

use anyhow::Context;
use futures::{StreamExt, stream};
use kube::{Client, Resource, api::GetParams, core};
use tokio::{sync::Semaphore, time::timeout};

use crate::{
    api::{McpServer, is_dns_name},
    chat::{self, Input, ObjectSet, Reader, State},
    policy::Finding,
};

const MAX_REFERENCES: usize = 100;
const MAX_BYTES: usize = 4 << 20;
const CALLS_AT_ONCE: usize = 4;
const REVIEWS_AT_ONCE: usize = 4;
/// Half of the time that the API server gives us.
const TIMEOUT: Duration = Duration::from_secs(5);

pub struct References {
    client: Client,
    permits: Semaphore,
}

impl References {
    pub fn new(client: Client) -> Self {
        Self { client, permits: Semaphore::new(REVIEWS_AT_ONCE) }
    }

    /// The warnings, and the failure that cut them short, if any.
    pub async fn check(&self, input: Input<'_>) -> (Vec<Finding>, anyhow::Result<()>) {
        let mut objects = ObjectSet::default();
        let outcome = timeout(TIMEOUT, self.read(input, &mut objects)).await;
        let findings =
            chat::plan(input, &State::default(), &Reader::new(&objects)).reference_findings();
        (findings, outcome.context("the API server did not answer in time").flatten())
    }

    async fn read(
        &self,
        Input { chat_ui, spec, .. }: Input<'_>,
        objects: &mut ObjectSet,
    ) -> anyhow::Result<()> {
        let _permit = self.permits.acquire().await?;
        let keys = spec.mcp_refs.iter().take(MAX_REFERENCES).map(|it| chat_ui.sibling(&it.name));
        let calls =
            keys.map(async |key| anyhow::Ok((self.get(&key.namespace, &key.name).await?, key)));
        let mut answers = stream::iter(Vec::from_iter(calls)).buffered(CALLS_AT_ONCE);
        let mut bytes = 0;
        while bytes < MAX_BYTES
            && let Some((text, key)) = answers.next().await.transpose()?
        {
            bytes += text.as_ref().map_or(0, String::len);
            objects.servers.insert(key, text.as_deref().map(serde_json::from_str).transpose()?);
        }
        Ok(())
    }

    async fn get(&self, namespace: &str, name: &str) -> anyhow::Result<Option<String>> {
        // Both go into the URL unescaped, so anything but a name could make us read another object.
        if !is_dns_name(namespace) || !is_dns_name(name) {
            return Ok(None);
        }
        let servers = core::Request::new(McpServer::url_path(&(), Some(namespace)));
        match self.client.request_text(servers.get(name, &GetParams::default())?).await {
            Err(kube::Error::Api(status)) if status.is_not_found() => Ok(None),
            answer => Ok(Some(answer?)),
        }
    }
}
