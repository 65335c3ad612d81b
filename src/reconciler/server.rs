//! An MCPServer's status. Nothing else is written for a server, so it needs no finalizer.

use super::{
    cache::Key,
    context::Context,
    readers::Reader,
    status::{self, State},
};
use crate::{
    api::{McpServer, McpServerStatus, Phase},
    policy::{self, Class, Finding, Reason},
    runtime::stored::Stored,
};

const ACCEPTED: &str = "Accepted";

pub async fn reconcile(context: &Context, key: &Key) -> anyhow::Result<()> {
    let pass = context.begin(Reader::Server(key.clone()));
    let stored = context.servers.get(key).filter(|_| context.has_synced(&key.namespace));
    let Some(stored) = stored else { return Ok(()) };
    let verdict = pass.standing.judge(&stored);

    let resolved = verdict.accepted.as_ref().ok();
    let remote = resolved.and_then(|server| server.remote());
    let spec = stored.spec.as_ref().ok();
    let mut new = McpServerStatus {
        url: remote.map(|remote| remote.endpoint.as_str().into()),
        transport: resolved.map(|server| server.transport().into()),
        in_cluster: remote.map(|remote| remote.in_cluster),
        server_name: spec.map(|spec| policy::server_name(&key.name, spec).into()),
        observed_generation: stored.metadata.generation,
        ..McpServerStatus::default()
    };

    let prepared = match verdict.accepted {
        Ok(server) => pass.prepare(&stored, server).await?,
        Err(refusal) => Err(refusal),
    };
    let (phase, ready) = match prepared {
        Ok(_) => {
            let message = "a ChatUI of this namespace can list the server in spec.mcpRefs";
            (Phase::Ready, State::holds("Ready", message))
        }
        Err(unwired) => {
            let phase = if unwired.reason.is_refusal() { Phase::Refused } else { Phase::Pending };
            (phase, State::fails(unwired.reason.as_str(), unwired.message))
        }
    };
    let accepted = match phase {
        Phase::Refused => ready.clone().without_event(),
        Phase::Ready | Phase::Pending => accepted_despite(&verdict.findings),
    };
    new.phase = Some(phase);
    let states = [(ACCEPTED, accepted), ("Ready", ready)];
    status::write(pass.api(), &*stored, stored.status.clone(), new, &states).await
}

fn accepted_despite(findings: &[Finding]) -> State {
    let errors: Vec<_> = findings.iter().filter(|finding| finding.is_error()).collect();
    let (reason, why) = if errors.is_empty() {
        return State::holds(ACCEPTED, "the spec passes the rules").without_event();
    } else if errors.iter().all(|error| error.rule.class == Class::Policy) {
        ("PolicyViolated", "it stays wired, though it breaks the PlatformConfig's policy")
    } else {
        ("RevocationPending", "it stays wired for now, by an earlier license or PlatformConfig")
    };
    State::holds(reason, format!("{why}. {}", Finding::summarize(&errors))).with_warning()
}

/// Whether we have said that this very spec passes the rules.
pub fn has_passed_rules(stored: &Stored<McpServer>) -> bool {
    stored.status.conditions.iter().any(|condition| {
        condition.type_ == ACCEPTED
            && condition.observed_generation == stored.metadata.generation
            && (condition.status == "True" || condition.reason == Reason::InvalidSecret.as_str())
    })
}
