//! What is to be done for one server. Two equal jobs would give the same result.

use std::time::Duration;

use kube::ResourceExt;

use crate::{
    api::{ChatUiSpec, McpServer, NamespacedName},
    policy::{Chat, Unwired, attachment::Grant},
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
                let (chat_ui, mut wired) = (first_chat_ui(ctx, stored), wired.clone());
                let ChatUiView { namespace, spec, grant } = &chat_ui;
                if let Some(grant) = grant {
                    wired.server.server_name = grant.server_name(&wired.server.server_name);
                }
                match Target::new(&wired, &Chat::new(spec, ctx.config.facts(namespace))) {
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

/// The ChatUI whose LibreChat a probe imitates.
struct ChatUiView {
    namespace: String,
    spec: ChatUiSpec,
    /// Set if the server is attached to it.
    grant: Option<Grant>,
}

/// A server has one result, so one ChatUI stands for all: the first by name that lists the server,
/// or else the first of `spec.chatUIRefs` that admits it.
fn first_chat_ui(ctx: &ReconcileContext<'_>, stored: &Stored<McpServer>) -> ChatUiView {
    let (key, chat_uis) = (ctx.key(), &ctx.context.chat_uis);
    let local = |spec| ChatUiView { namespace: key.namespace.clone(), spec, grant: None };
    let siblings = chat_uis.list_in(&key.namespace);
    let mut specs = siblings.iter().flat_map(|chat_ui| &chat_ui.spec);
    let listing = specs.find(|spec| spec.mcp_refs.iter().any(|it| it.name == key.name));
    let admitting = || {
        stored.spec.iter().flat_map(|spec| &spec.chat_ui_refs).find_map(|reference| {
            let spec = chat_uis.get(&reference.key())?.spec.clone().ok()?;
            let grant = Grant::find(&spec, &key.namespace, &|name| ctx.namespace(name))?;
            Some(ChatUiView { namespace: reference.namespace.clone(), spec, grant: Some(grant) })
        })
    };
    listing.cloned().map(local).or_else(admitting).unwrap_or_else(|| local(ChatUiSpec::default()))
}

/// A bundle that cannot be read counts as none. The ChatUI's status says why.
async fn trust(ctx: &ReconcileContext<'_>, chat_ui: &ChatUiView) -> anyhow::Result<Trust> {
    let Some(reference) = chat_ui.spec.ca_bundle_ref() else { return Ok(Trust::default()) };
    let config_map =
        ctx.config_map(&NamespacedName::new(&chat_ui.namespace, &reference.name)).await?;
    Ok(Trust(ca_bundle::in_config_map(reference, config_map.as_ref()).unwrap_or_default().into()))
}
