//! A ChatUI's pass: gather its servers, render and store them, wire the Deployment, and report.

use std::collections::BTreeMap;

use anyhow::Context as _;
use kube::{
    ResourceExt,
    api::{Patch, PatchParams},
};
use serde_json::json;

use super::{
    MANAGER,
    cache::Key,
    context::{Context, Pass},
    output::{self, Outcome},
    readers::Reader,
    rollout,
    status::{self, State},
};
use crate::{
    api::{ChatUi, ChatUiSpec, ChatUiStatus, ServerWiring},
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

pub async fn reconcile(context: &Context, key: &Key) -> anyhow::Result<()> {
    let pass = context.begin(Reader::ChatUi(key.clone()));
    let burst = context.bursts.take(key);
    let stored = context.chat_uis.get(key).filter(|_| context.has_synced(&key.namespace));
    let Some(stored) = stored else { return Ok(()) };
    let mut stored = Stored::clone(&stored);
    if stored.metadata.deletion_timestamp.is_some() {
        return aim_at(&pass, &mut stored, None).await;
    }
    let spec = match stored.spec.clone() {
        Ok(spec) => spec,
        Err(unreadable) => {
            let rendered = State::fails(Reason::InvalidSpec.as_str(), unreadable.to_string());
            return report(&pass, &stored, Vec::new(), [rendered, held_back(), held_back()]).await;
        }
    };
    let target = spec.deployment_ref();
    aim_at(&pass, &mut stored, target.map(|target| target.name.as_str())).await?;

    let chat = Chat::new(&spec, pass.standing.facts(&key.namespace));
    let (mut servers, wiring) = gather(&pass, &spec, &chat).await?;
    let Outcome { state, written } = output::write(&pass, &stored, &spec, &chat, wiring).await?;
    let Some(written) = written else {
        if let Some(target) = target {
            rollout::heed_consent(&pass, target).await?;
        }
        let State { reason, message, .. } = held_back();
        for server in servers.iter_mut().filter(|server| server.reason.is_none()) {
            (server.reason, server.message) = (Some(reason.into()), Some(message.clone()));
        }
        return report(&pass, &stored, servers, [state, held_back(), held_back()]).await;
    };
    for (server, wired) in servers.iter_mut().zip(&written.rendered.wiring) {
        server.wired = wired.is_ok();
        note(server, wired);
    }
    let deployment = match target {
        Some(target) => rollout::wire(&pass, target, &written.output(&chat), burst).await?,
        None => {
            let message = "set spec.librechat.deploymentRef, or mount the output yourself";
            State::fails("NoDeploymentRef", message).without_event()
        }
    };
    let states = [state, summarize(&servers), deployment];
    report(&pass, &stored, servers, states).await
}

/// For each reference, its entry of the status so far and what rendering needs.
async fn gather(
    pass: &Pass<'_>,
    spec: &ChatUiSpec,
    chat: &Chat,
) -> anyhow::Result<(Vec<ServerWiring>, Vec<Result<Wired, Unwired>>)> {
    let found = spec.mcp_refs.iter().filter_map(|r| Some((r.name.as_str(), pass.server(&r.name)?)));
    let found: BTreeMap<_, _> = found.collect();
    let accepted =
        policy::wire(spec, chat, |name| Some(pass.standing.judge(found.get(name)?).accepted));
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
            Ok(accepted) => pass.prepare(&found[name.as_str()], accepted).await?,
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

fn summarize(servers: &[ServerWiring]) -> State {
    let left_out = servers.iter().filter_map(|s| Some((quoted(&s.name), s.reason.as_ref()?)));
    let left_out: Vec<_> = left_out.map(|(name, reason)| format!("{name} ({reason})")).collect();
    if left_out.is_empty() {
        return State::holds("AllServersWired", "every listed server is wired");
    }
    let message = format!("status.servers says how to mend these: {}", left_out.join(", "));
    State::fails("ServersLeftOut", message)
}

fn held_back() -> State {
    State::fails(NOT_RENDERED, format!("see the condition {CONFIG_RENDERED}")).without_event()
}

async fn report(
    pass: &Pass<'_>,
    stored: &Stored<ChatUi>,
    mut servers: Vec<ServerWiring>,
    [rendered, wired, deployment]: [State; 3],
) -> anyhow::Result<()> {
    // An object holds 1.5 MB. Past this, a server's own status has the message.
    let mut room = 256 * 1024_usize;
    for server in &mut servers {
        room = room.saturating_sub(server.message.as_ref().map_or(0, String::len));
        server.message.take_if(|_| room == 0);
    }
    let observed_generation = stored.metadata.generation;
    let new = ChatUiStatus { servers, conditions: Vec::new(), observed_generation };
    let states =
        [(CONFIG_RENDERED, rendered), (SERVERS_WIRED, wired), (DEPLOYMENT_WIRED, deployment)];
    status::write(pass.api(), stored, stored.status.clone(), new, &states).await
}

/// Lets go of every Deployment but the target, and keeps the finalizer while there is one.
async fn aim_at(
    pass: &Pass<'_>,
    stored: &mut Stored<ChatUi>,
    target: Option<&str>,
) -> anyhow::Result<()> {
    let has_finalizer = stored.finalizers().iter().any(|finalizer| finalizer == FINALIZER);
    let may_have_moved = stored.status.observed_generation != stored.metadata.generation;
    if has_finalizer && (may_have_moved || target.is_none()) {
        rollout::release_all_but(pass, target).await?;
    }
    if has_finalizer == target.is_some() {
        return Ok(());
    }
    let others = stored.finalizers().iter().map(String::as_str).filter(|name| *name != FINALIZER);
    let finalizers: Vec<_> = others.chain(target.map(|_| FINALIZER)).collect();
    let metadata = json!({"finalizers": finalizers, "resourceVersion": stored.resource_version()});
    let parameters = PatchParams { field_manager: Some(MANAGER.into()), ..PatchParams::default() };
    let patch = Patch::Merge(json!({"metadata": metadata}));
    *stored = match pass.api().patch(&pass.key().name, &parameters, &patch).await {
        Err(kube::Error::Api(status)) if status.is_not_found() => return Ok(()),
        patched => patched.context("cannot change the finalizers")?,
    };
    Ok(())
}
