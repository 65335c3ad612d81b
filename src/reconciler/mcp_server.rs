//! Reconciles an MCPServer's status. Nothing else is written for a server, so it needs no finalizer.

use std::sync::Arc;

use kube::runtime::controller::Action;

use super::{
    context::Context,
    effective_config::ACCEPTED,
    kube::{
        controller::Reconciler,
        dependencies::Dependent,
        informer::Informer,
        status::{self, DesiredCondition},
    },
    probes::Probes,
    reconcile_context::{ReconcileContext, unless_tools_changed},
    server_usage,
};
use crate::{
    api::{McpServer, McpServerStatus, NamespacedName, Phase},
    policy::{self, Class, Finding},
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
            write_status(&ctx, server, &self.probes).await?;
        }
        Ok(Action::await_change())
    }

    async fn report_stalled(&self, server: &Self::Object, error: &str) -> anyhow::Result<()> {
        let api = self.context.api(server.metadata.namespace.as_deref());
        status::write_failure(api, self.informer(), server, "Ready", error).await
    }

    fn forget(&self, key: &NamespacedName) {
        self.context.dependencies.lock().forget(&Dependent::Server(key.clone()));
        self.probes.forget(key);
    }
}

async fn write_status(
    ctx: &ReconcileContext<'_>,
    stored: &Stored<McpServer>,
    probes: &Probes,
) -> anyhow::Result<()> {
    let verdict = ctx.config.check(stored);

    let resolved = verdict.accepted.as_ref().ok();
    let remote = resolved.and_then(|server| server.remote());
    let spec = stored.spec.as_ref().ok();
    let mut new = McpServerStatus {
        url: remote.map(|remote| remote.masked_url()),
        transport: resolved.map(|server| server.transport().into()),
        in_cluster: remote.map(|remote| remote.in_cluster),
        server_name: spec.map(|spec| policy::server_name(&ctx.key().name, spec).into()),
        chat_uis: server_usage::chat_uis(ctx, stored),
        observed_generation: stored.metadata.generation,
        ..McpServerStatus::default()
    };

    let wired = match verdict.accepted {
        Ok(server) => ctx.load_credentials_for_probe(stored, server).await?,
        Err(refusal) => Err(refusal),
    };
    let (phase, ready) = match wired.clone().and_then(|wired| unless_tools_changed(stored, wired)) {
        Ok(wired) if !wired.warnings().is_empty() => {
            let message = format!("the server can be wired, but {}", wired.warnings().join(". "));
            (Phase::Ready, DesiredCondition::met("Ready", message).with_warning())
        }
        Ok(_) => {
            let message = "ChatUIs can wire this server; the condition InUse says whether one does";
            (Phase::Ready, DesiredCondition::met("Ready", message))
        }
        Err(unwired) => {
            let phase = if unwired.reason.is_refusal() { Phase::Refused } else { Phase::Pending };
            (phase, DesiredCondition::unmet(unwired.reason.as_str(), unwired.message))
        }
    };
    let accepted = match phase {
        Phase::Refused => ready.clone().without_event(),
        Phase::Ready | Phase::Pending => accepted_despite(&verdict.findings),
    };
    new.phase = Some(phase);
    let in_use = server_usage::in_use(&new.chat_uis);
    let conditions = [(ACCEPTED, accepted), ("Ready", ready), ("InUse", in_use)];
    status::write(ctx.api(), &ctx.context.servers, stored, new, &conditions).await?;
    probes.sync(ctx, stored, &wired).await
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
