//! Reads a ChatUI's servers during its review, to warn of those that will not be wired.
//!
//! This is best effort, since the ChatUI's status has the full answer. It is limited in calls, time
//! and memory, and does not warn about references that it had no time to read.

use std::{collections::BTreeMap, time::Duration};

use anyhow::Context;
use futures::{StreamExt, stream};
use kube::{Client, Resource, api::GetParams, core};
use tokio::{sync::Semaphore, time::timeout};

use super::request::Object;
use crate::{
    api::{ChatUiSpec, McpServer, is_dns_name, parse},
    policy::{self, Chat, Facts, Finding, NameHolders, Reason, Resolved, Unwired},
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

/// What is known of the first `count` references. A server that does not exist has no verdict.
#[derive(Default)]
struct Known<'a> {
    count: usize,
    verdicts: BTreeMap<&'a str, Result<Resolved, Unwired>>,
}

impl References {
    pub fn new(client: Client) -> Self {
        Self { client, permits: Semaphore::new(REVIEWS_AT_ONCE) }
    }

    /// The warnings, and the failure that cut them short, if any.
    pub async fn check(
        &self,
        spec: &ChatUiSpec,
        holders: NameHolders,
        facts: Facts<'_>,
    ) -> (Vec<Finding>, anyhow::Result<()>) {
        let mut known = Known::default();
        let outcome = timeout(TIMEOUT, self.read(spec, facts, &mut known)).await;
        let wiring = policy::wire(spec, &Chat::new(spec, facts), holders, |name| {
            known.verdicts.remove(name)
        });
        let findings = policy::unwired_references(spec, &wiring[..known.count]);
        (findings, outcome.context("the API server did not answer in time").flatten())
    }

    async fn read<'a>(
        &self,
        spec: &'a ChatUiSpec,
        facts: Facts<'_>,
        known: &mut Known<'a>,
    ) -> anyhow::Result<()> {
        let _permit = self.permits.acquire().await?;
        let references = &spec.mcp_refs[..spec.mcp_refs.len().min(MAX_REFERENCES)];
        let calls = references.iter().map(|reference| self.get(facts.namespace, &reference.name));
        let mut answers = stream::iter(Vec::from_iter(calls)).buffered(CALLS_AT_ONCE);
        let mut bytes = 0;
        while bytes < MAX_BYTES
            && let Some(answer) = answers.next().await
        {
            if let Some(text) = answer? {
                let name = &references[known.count].name;
                let verdict = match parse(serde_json::from_str::<Object>(&text)?.spec()) {
                    Ok(spec) => policy::resolve(name, &spec, facts).accepted,
                    Err(unreadable) => Err(Unwired::new(Reason::InvalidSpec, unreadable.problem)),
                };
                known.verdicts.insert(name, verdict);
                bytes += text.len();
            }
            known.count += 1;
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
