//! Reconciles an MCPServer's status. Nothing else is written for a server, so it needs no finalizer.

use std::sync::Arc;

use kube::{ResourceExt, runtime::controller::Action};

use super::{
    context::Context,
    kube::{controller::Reconciler, dependencies::Dependent, informer::Informer, status},
    probes::Probes,
    reconcile_context::ReconcileContext,
    server_usage::{self, LIVE},
};
use crate::{
    api::{
        DesiredCondition, McpServer, McpServerStatus, NamespacedName, Phase, REACHABLE,
        REQUESTED_AT,
    },
    chat::{
        Reader, Server,
        server::{self, ACCEPTED, SERVICE_REASONS},
    },
    policy::{self, Class, Finding, Reason, Unwired},
    render::Wired,
    runtime::stored::Stored,
};

pub struct McpServerReconciler {
    context: Arc<Context>,
    probes: Probes,
}

impl McpServerReconciler {
    pub fn new(context: Arc<Context>) -> Self {
        Self { probes: Probes::new(context.clone()), context }
    }
}

impl Reconciler for McpServerReconciler {
    type Object = Stored<McpServer>;
    const NAME: &'static str = "mcpserver";

    fn informer(&self) -> &Informer<Self::Object> {
        &self.context.servers
    }

    async fn reconcile(&self, server: &Self::Object) -> anyhow::Result<Action> {
        let key = NamespacedName::of(server);
        if self.context.has_synced(&key.namespace) {
            let ctx = ReconcileContext::new(&self.context, Dependent::Server(key));
            let watched = &Arc::new(server.clone());
            if let Some(whole) = ctx.read(|reader| reader.whole_server(watched).found()).await? {
                write_status(&ctx, &whole, &self.probes).await?;
            }
        }
        Ok(Action::await_change())
    }

    async fn report_stalled(&self, server: &Self::Object, error: &str) -> anyhow::Result<()> {
        let api = self.context.api(server.metadata.namespace.as_deref());
        status::write_failure(api, self.informer(), server, "Ready", error).await
    }

    fn forget(&self, key: &NamespacedName) {
        self.context.forget(&Dependent::Server(key.clone()));
        self.context.large_servers.invalidate(key);
        self.probes.forget(key);
    }
}

async fn write_status(
    ctx: &ReconcileContext<'_>,
    stored: &Arc<Server>,
    probes: &Probes,
) -> anyhow::Result<()> {
    let platform = ctx.config.platform();
    let (verdict, findings) = (platform.resolve(stored), platform.findings(stored));
    let resolved = verdict.as_ref().ok();
    let unprobed = resolved.filter(|_| !platform.settings.probes.covers(&ctx.key().namespace));
    let check = |reader: &Reader| {
        let secrets = resolved.map(|_| server::secrets(stored, reader)).unwrap_or_default();
        (
            verdict.clone().and_then(|it| server::wire(stored, it, &secrets, platform, reader)),
            server::version(stored, &secrets),
            unprobed.and_then(|it| server::missing_service(stored, it, reader)),
        )
    };
    let (wired, version, missing_service) = ctx.read(check).await?;
    let (phase, ready) = readiness(&wired, server::check_pins(stored, platform));
    let accepted = match phase {
        Phase::Refused => ready.clone().without_event(),
        Phase::Ready | Phase::Pending => accepted_despite(&findings),
    };

    let old = |type_| stored.status.conditions.iter().find(|it| it.type_ == type_);
    let requested_at = stored.annotations().get(REQUESTED_AT).cloned();
    let (usages, is_complete) = server_usage::usages(ctx, stored, &version);
    let is_unchanged = stored.status.observed_generation == stored.metadata.generation
        && stored.status.requested_at == requested_at;
    let kept = old(LIVE).filter(|_| is_unchanged && !is_complete).map(DesiredCondition::from);
    let live = kept.unwrap_or_else(|| server_usage::live(&usages));
    let probed = old(REACHABLE).filter(|it| !SERVICE_REASONS.contains(&&*it.reason));
    let unreachable = missing_service
        .clone()
        .or(probed.filter(|it| it.status == "False").map(DesiredCondition::from));
    let summary = summary(&ready, &live, unreachable.as_ref());

    let remote = resolved.and_then(|server| server.remote());
    let new = McpServerStatus {
        summary: Some(summary.reason.clone()),
        requested_at,
        phase: Some(phase),
        url: remote.map(|remote| remote.masked_url()),
        transport: resolved.map(|server| server.transport().into()),
        in_cluster: remote.map(|remote| remote.in_cluster),
        server_name: stored.server_name(),
        chat_uis: server_usage::entries(&usages),
        observed_generation: stored.metadata.generation,
        ..McpServerStatus::default()
    };
    let not_attached =
        stored.spec.iter().flat_map(|spec| policy::reported_not_attached(spec, &new));
    ctx.record_findings(findings.into_iter().chain(not_attached.map(|(_, it)| it)).collect());

    let needs_a_fix =
        |it: &&DesiredCondition| Reason::parse(&it.reason).is_some_and(Reason::needs_a_fix);
    let stalled = DesiredCondition::stalled([&ready, &live].into_iter().find(needs_a_fix));
    let in_use = server_usage::in_use(&new.chat_uis);
    let mut conditions = vec![
        (ACCEPTED, accepted),
        ("Ready", ready),
        ("InUse", in_use),
        (LIVE, live),
        ("Stalled", stalled),
    ];
    // Where probes run, this condition is theirs.
    if probed.is_none() {
        conditions
            .push((REACHABLE, missing_service.unwrap_or_else(DesiredCondition::not_applicable)));
    }
    status::write(ctx.api(), &ctx.context.servers, stored, new, &conditions).await?;
    probes.sync(ctx, stored, wired.err()).await
}

fn readiness(
    wired: &Result<Wired, Unwired>,
    pins: Result<(), Unwired>,
) -> (Phase, DesiredCondition) {
    match wired
        .as_ref()
        .map_err(Unwired::clone)
        .and_then(|wired| pins.map(|()| &wired.credentials.warnings[..]))
    {
        Ok([]) => {
            let message =
                "ChatUIs can wire this server; the condition Live says whether users have it";
            (Phase::Ready, DesiredCondition::met("Ready", message))
        }
        Ok(warnings) => {
            let message = format!("the server can be wired, but {}", warnings.join(". "));
            (Phase::Ready, DesiredCondition::met("Ready", message).with_warning())
        }
        Err(unwired) => {
            let phase = if unwired.reason.is_refusal() { Phase::Refused } else { Phase::Pending };
            (phase, DesiredCondition::unmet(unwired.reason.as_str(), unwired.message))
        }
    }
}

/// The first reason why users do not have the server, or why it does not work.
fn summary<'a>(
    ready: &'a DesiredCondition,
    live: &'a DesiredCondition,
    unreachable: Option<&'a DesiredCondition>,
) -> &'a DesiredCondition {
    let is_cut_off =
        live.reason == "Removing" || Reason::parse(&live.reason).is_some_and(Reason::is_deliberate);
    match unreachable {
        _ if !ready.is_met && !is_cut_off => ready,
        Some(unreachable) if live.is_met || !live.is_known => unreachable,
        _ => live,
    }
}

fn accepted_despite(findings: &[Finding]) -> DesiredCondition {
    let errors: Vec<_> = findings.iter().filter(|finding| finding.is_error()).collect();
    let (reason, why) = if errors.is_empty() {
        return DesiredCondition::met(ACCEPTED, "the spec passes the rules").without_event();
    } else if errors.iter().all(|error| error.rule.class == Class::Policy) {
        ("PolicyViolated", "it stays wired, though it breaks the PlatformConfig's policy")
    } else {
        (
            "RevocationPending",
            "it stays wired for now, under the previous license or PlatformConfig",
        )
    };
    DesiredCondition::met(reason, format!("{why}. {}", Finding::summarize(&errors))).with_warning()
}
