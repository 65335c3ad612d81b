//! What is to be done for one server. Two equal jobs would give the same result.

use std::time::Duration;

use kube::ResourceExt;

use crate::{
    api::{ChatUiSpec, McpServer},
    policy::{Chat, Unwired},
    probe::{Target, Trust},
    reconciler::reconcile_context::ReconcileContext,
    render::{Wired, ca_bundle},
    runtime::stored::Stored,
};

#[derive(PartialEq)]
pub struct Job {
    pub uid: Option<String>,
    pub generation: Option<i64>,
    pub interval: Duration,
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
        stored: &Stored<McpServer>,
        wired: &Result<Wired, Unwired>,
    ) -> anyhow::Result<Self> {
        let (namespace, settings) = (&ctx.key().namespace, &ctx.config.current.settings.probes);
        let work = match wired {
            _ if !settings.covers(namespace) => Work::Off,
            Err(unwired) => Work::Wait(unwired.reason.as_str()),
            Ok(wired) => {
                let chat_ui = first_chat_ui(ctx);
                let chat = Chat::new(&chat_ui, ctx.config.facts(namespace));
                match Target::new(wired, &chat) {
                    Ok(target) => {
                        Work::Probe(target.seen_from(namespace).into(), trust(ctx, &chat_ui).await?)
                    }
                    Err(why) => Work::Skip(why),
                }
            }
        };
        let (uid, generation) = (stored.uid(), stored.metadata.generation);
        Ok(Self { uid, generation, interval: settings.interval(), work })
    }

    pub fn is_off(&self) -> bool {
        self.work == Work::Off
    }
}

/// A server has one result, so of the ChatUIs that use it, the first by name stands for all.
fn first_chat_ui(ctx: &ReconcileContext<'_>) -> ChatUiSpec {
    let chat_uis = ctx.context.chat_uis.list_in(&ctx.key().namespace);
    let mut specs = chat_uis.iter().flat_map(|chat_ui| &chat_ui.spec);
    let listing = specs.find(|spec| spec.mcp_refs.iter().any(|it| it.name == ctx.key().name));
    listing.cloned().unwrap_or_default()
}

/// A bundle that cannot be read counts as none. The ChatUI's status says why.
async fn trust(ctx: &ReconcileContext<'_>, chat_ui: &ChatUiSpec) -> anyhow::Result<Trust> {
    let Some(reference) = chat_ui.ca_bundle_ref() else { return Ok(Trust::default()) };
    let config_map = ctx.config_map(&ctx.key().sibling(&reference.name)).await?;
    Ok(Trust(ca_bundle::in_config_map(reference, config_map.as_ref()).unwrap_or_default().into()))
}
