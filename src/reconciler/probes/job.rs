//! What is to be done for one server. Two equal jobs would give the same result.

use std::{sync::Arc, time::Duration};

use kube::ResourceExt;

use crate::{
    api::McpServerSpec,
    chat::{self, Server, server::endpoint_digest},
    policy::Unwired,
    probe::{Target, Trust},
    reconciler::reconcile_context::ReconcileContext,
};

#[derive(PartialEq)]
pub struct Job {
    pub uid: Option<String>,
    pub generation: Option<i64>,
    pub interval: Duration,
    /// It has only `tools`, since the rest may be large.
    pub spec: McpServerSpec,
    /// See `ProbeStatus::endpoint`.
    pub endpoint: String,
    pub work: Work,
}

#[derive(PartialEq)]
pub enum Work {
    /// Probes are off for the namespace.
    Off,
    /// The server is not ready, for this reason.
    Wait(&'static str),
    /// No probe can reach it, for this reason.
    Skip(&'static str),
    Probe(Box<Target>, Trust),
}

impl Job {
    pub async fn new(
        ctx: &ReconcileContext<'_>,
        stored: &Arc<Server>,
        not_ready: Option<Unwired>,
    ) -> anyhow::Result<Self> {
        let settings = &ctx.config.current.settings.probes;
        let work = match not_ready {
            _ if !settings.covers(&ctx.key().namespace) => Work::Off,
            Some(unwired) => Work::Wait(unwired.reason.as_str()),
            None => work(ctx, stored).await?,
        };
        let spec = stored.spec.as_ref().ok();
        Ok(Self {
            uid: stored.uid(),
            generation: stored.metadata.generation,
            interval: settings.interval(),
            spec: McpServerSpec {
                tools: spec.and_then(|it| it.tools.clone()),
                ..Default::default()
            },
            endpoint: spec.map(endpoint_digest).unwrap_or_default(),
            work,
        })
    }

    pub fn is_off(&self) -> bool {
        self.work == Work::Off
    }
}

async fn work(ctx: &ReconcileContext<'_>, stored: &Arc<Server>) -> anyhow::Result<Work> {
    let informer = &ctx.context.chat_uis;
    let named = stored
        .spec
        .iter()
        .flat_map(|spec| &spec.chat_ui_refs)
        .filter_map(|it| informer.get(&it.key()));
    let chat_uis = Vec::from_iter(informer.list_in(&ctx.key().namespace).into_iter().chain(named));
    let (chat_ui, mut preview) = ctx
        .read(|reader| chat::as_probed(stored, &chat_uis, ctx.config.platform(), reader))
        .await?;
    preview.version = preview.version.or(ctx.context.wirings.lock().librechat_version(&chat_ui));
    // A bundle that cannot be read counts as none. The ChatUI's status says why.
    let trust =
        Trust(preview.ca_bundle.as_ref().ok().cloned().flatten().unwrap_or_default().into());
    Ok(match preview.part.as_ref().map(|part| Target::new(part, &preview)) {
        Ok(Ok(target)) => Work::Probe(target.seen_from(&chat_ui.namespace).into(), trust),
        Ok(Err(why)) => Work::Skip(why),
        Err(unwired) => Work::Wait(unwired.reason.as_str()),
    })
}
