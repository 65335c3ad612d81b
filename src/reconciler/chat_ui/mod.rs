//! Reconciles a ChatUI: gathers its servers, renders and stores them, and wires the Deployment.

mod debounce;
mod deployment;
mod output;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use anyhow::Context as _;
use kube::{
    ResourceExt,
    api::{Patch, PatchParams},
    runtime::controller::Action,
};
use parking_lot::Mutex;
use serde_json::json;

use self::{debounce::RolloutDebounce, output::Outcome};
use super::{
    context::Context,
    controller::Reconciler,
    dependencies::Dependent,
    informer::Informer,
    ownership::MANAGER,
    reconcile_context::ReconcileContext,
    status::{self, DesiredCondition},
};
use crate::{
    api::{ChatUi, ChatUiSpec, ChatUiStatus, NamespacedName, ServerWiring},
    policy::{self, Chat, Reason, Unwired},
    render::Wired,
    runtime::stored::Stored,
    text::quoted,
};

/// Holds a ChatUI until its Deployment no longer mounts the ConfigMap that goes with it.
const FINALIZER: &str = "core.navique.com/release-deployment";
const CONFIG_RENDERED: &str = "ConfigRendered";
const SERVERS_WIRED: &str = "MCPWired";
const DEPLOYMENT_WIRED: &str = "DeploymentWired";
const NOT_RENDERED: &str = "ConfigNotRendered";

pub struct ChatUiReconciler {
    context: Arc<Context>,
    debounces: Mutex<HashMap<NamespacedName, RolloutDebounce>>,
}

impl ChatUiReconciler {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, debounces: Mutex::default() }
    }
}

impl Reconciler for ChatUiReconciler {
    type Object = Stored<ChatUi>;
    const NAME: &'static str = "chatui";

    fn informer(&self) -> &Informer<Self::Object> {
        &self.context.chat_uis
    }

    async fn reconcile(&self, chat_ui: &Self::Object) -> anyhow::Result<Action> {
        let key = NamespacedName::of(chat_ui);
        if !self.context.has_synced(&key.namespace) {
            return Ok(Action::await_change());
        }
        let ctx = ReconcileContext::new(&self.context, Dependent::ChatUi(key.clone()));
        let mut debounce = self.debounces.lock().remove(&key);
        let outcome = reconcile(&ctx, chat_ui.clone(), &mut debounce).await;
        self.debounces.lock().extend(debounce.map(|debounce| (key, debounce)));
        outcome.map(|()| ctx.into_action())
    }

    fn forget(&self, key: &NamespacedName) {
        self.context.dependencies.lock().forget(&Dependent::ChatUi(key.clone()));
        self.debounces.lock().remove(key);
    }
}

async fn reconcile(
    ctx: &ReconcileContext<'_>,
    mut stored: Stored<ChatUi>,
    debounce: &mut Option<RolloutDebounce>,
) -> anyhow::Result<()> {
    if stored.metadata.deletion_timestamp.is_some() {
        return sync_finalizer(ctx, &mut stored, None).await;
    }
    let spec = match stored.spec.clone() {
        Ok(spec) => spec,
        Err(unreadable) => {
            let rendered =
                DesiredCondition::unmet(Reason::InvalidSpec.as_str(), unreadable.to_string());
            return write_status(
                ctx,
                &stored,
                Vec::new(),
                [rendered, not_rendered(), not_rendered()],
            )
            .await;
        }
    };
    let target = spec.deployment_ref();
    sync_finalizer(ctx, &mut stored, target.map(|target| target.name.as_str())).await?;

    let chat = Chat::new(&spec, ctx.config.facts(&ctx.key().namespace));
    let (mut servers, wiring) = gather(ctx, &spec, &chat).await?;
    let Outcome { condition, written } = output::write(ctx, &stored, &spec, &chat, wiring).await?;
    let Some(written) = written else {
        if let Some(target) = target {
            deployment::unwire_if_consent_revoked(ctx, target).await?;
        }
        let DesiredCondition { reason, message, .. } = not_rendered();
        for server in servers.iter_mut().filter(|server| server.reason.is_none()) {
            (server.reason, server.message) = (Some(reason.into()), Some(message.clone()));
        }
        return write_status(ctx, &stored, servers, [condition, not_rendered(), not_rendered()])
            .await;
    };
    for (server, wired) in servers.iter_mut().zip(&written.rendered.wiring) {
        server.wired = wired.is_ok();
        note(server, wired);
    }
    let deployment = match target {
        Some(target) => deployment::wire(ctx, target, &written.output(&chat), debounce).await?,
        None => {
            let message = "set spec.librechat.deploymentRef, or mount the output yourself";
            DesiredCondition::unmet("NoDeploymentRef", message).without_event()
        }
    };
    let conditions = [condition, summarize(&servers), deployment];
    write_status(ctx, &stored, servers, conditions).await
}

/// For each reference, its entry of the status so far and what rendering needs.
async fn gather(
    ctx: &ReconcileContext<'_>,
    spec: &ChatUiSpec,
    chat: &Chat,
) -> anyhow::Result<(Vec<ServerWiring>, Vec<Result<Wired, Unwired>>)> {
    let found = spec
        .mcp_refs
        .iter()
        .filter_map(|r| Some((r.name.as_str(), ctx.server(&ctx.key().sibling(&r.name))?)));
    let found: BTreeMap<_, _> = found.collect();
    let accepted =
        policy::wire(spec, chat, |name| Some(ctx.config.check(found.get(name)?).accepted));
    let (mut servers, mut wiring) = (Vec::new(), Vec::new());
    for (reference, accepted) in spec.mcp_refs.iter().zip(accepted) {
        let (name, stored) = (&reference.name, found.get(reference.name.as_str()));
        let server_spec = stored.and_then(|stored| stored.spec.as_ref().ok());
        let mut server = ServerWiring {
            name: name.clone(),
            server_name: server_spec.map(|spec| policy::server_name(name, spec).into()),
            // Shown before the client's Secret exists, since registering the client needs it.
            oauth_callback_url: accepted.as_ref().ok().and_then(|server| chat.callback_url(server)),
            ..ServerWiring::default()
        };
        let wired = match accepted {
            Ok(accepted) => ctx.load_credentials(&found[name.as_str()], accepted).await?,
            Err(unwired) => Err(unwired),
        };
        note(&mut server, &wired);
        servers.push(server);
        wiring.push(wired);
    }
    Ok((servers, wiring))
}

fn note(server: &mut ServerWiring, wired: &Result<Wired, Unwired>) {
    if let Err(unwired) = wired {
        server.reason = Some(unwired.reason.as_str().into());
        server.message = Some(unwired.message.clone());
    }
}

fn summarize(servers: &[ServerWiring]) -> DesiredCondition {
    let left_out = servers.iter().filter_map(|s| Some((quoted(&s.name), s.reason.as_ref()?)));
    let left_out: Vec<_> = left_out.map(|(name, reason)| format!("{name} ({reason})")).collect();
    if left_out.is_empty() {
        return DesiredCondition::met("AllServersWired", "every listed server is wired");
    }
    let message = format!("status.servers says how to fix these: {}", left_out.join(", "));
    DesiredCondition::unmet("ServersLeftOut", message)
}

fn not_rendered() -> DesiredCondition {
    DesiredCondition::unmet(NOT_RENDERED, format!("see the condition {CONFIG_RENDERED}"))
        .without_event()
}

async fn write_status(
    ctx: &ReconcileContext<'_>,
    stored: &Stored<ChatUi>,
    mut servers: Vec<ServerWiring>,
    [rendered, wired, deployment]: [DesiredCondition; 3],
) -> anyhow::Result<()> {
    // An object holds 1.5 MB. Past this, a server's own status has the message.
    let mut room = 256 * 1024_usize;
    for server in &mut servers {
        room = room.saturating_sub(server.message.as_ref().map_or(0, String::len));
        server.message.take_if(|_| room == 0);
    }
    let observed_generation = stored.metadata.generation;
    let new = ChatUiStatus { servers, conditions: Vec::new(), observed_generation };
    let conditions =
        [(CONFIG_RENDERED, rendered), (SERVERS_WIRED, wired), (DEPLOYMENT_WIRED, deployment)];
    status::write(ctx.api(), &ctx.context.chat_uis, stored, new, &conditions).await
}

/// Unwires every Deployment except the target, and keeps the finalizer while there is a target.
async fn sync_finalizer(
    ctx: &ReconcileContext<'_>,
    stored: &mut Stored<ChatUi>,
    target: Option<&str>,
) -> anyhow::Result<()> {
    let has_finalizer = stored.finalizers().iter().any(|finalizer| finalizer == FINALIZER);
    let may_have_moved = stored.status.observed_generation != stored.metadata.generation;
    if has_finalizer && (may_have_moved || target.is_none()) {
        deployment::unwire_all_except(ctx, target).await?;
    }
    if has_finalizer == target.is_some() {
        return Ok(());
    }
    let others = stored.finalizers().iter().map(String::as_str).filter(|name| *name != FINALIZER);
    let finalizers: Vec<_> = others.chain(target.map(|_| FINALIZER)).collect();
    let metadata = json!({"finalizers": finalizers, "resourceVersion": stored.resource_version()});
    let parameters = PatchParams { field_manager: Some(MANAGER.into()), ..PatchParams::default() };
    let patch = Patch::Merge(json!({"metadata": metadata}));
    *stored = match ctx.api().patch(&ctx.key().name, &parameters, &patch).await {
        Err(kube::Error::Api(status)) if status.is_not_found() => return Ok(()),
        patched => patched.context("cannot change the finalizers")?,
    };
    Ok(())
}
