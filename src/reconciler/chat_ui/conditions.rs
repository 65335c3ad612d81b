//! A ChatUI's conditions, from what its reconcile has found.

use k8s_openapi::api::apps::v1::Deployment;
use kube::ResourceExt;

use super::rollout::Outcome;
use crate::{
    api::{REQUESTED_AT, ServerWiring},
    policy::Reason,
    reconciler::kube::status::DesiredCondition,
    rollout::{Health, Progress, RolloutState, Wait},
    text::quoted,
};

pub const CONFIG_RENDERED: &str = "ConfigRendered";
const ROLLOUT_PENDING: &str = "RolloutPending";

/// The conditions that are about the Deployment.
pub struct DeploymentConditions {
    pub wired: DesiredCondition,
    pub rolled_out: DesiredCondition,
    pub suitable: DesiredCondition,
    /// Why the Deployment keeps the ChatUI from being Ready.
    pub obstacle: Option<DesiredCondition>,
}

impl DeploymentConditions {
    pub fn without_deployment() -> Self {
        let message = "set spec.librechat.deploymentRef, or mount the output yourself";
        let wired = DesiredCondition::unmet("NoDeploymentRef", message).without_event();
        Self { obstacle: None, ..Self::not_wired(wired) }
    }

    pub fn not_wired(wired: DesiredCondition) -> Self {
        let none = DesiredCondition::not_applicable;
        Self { obstacle: Some(wired.clone()), wired, rolled_out: none(), suitable: none() }
    }

    pub fn after(outcome: &Outcome, state: &RolloutState, deployment: &Deployment) -> Self {
        let name = quoted(&deployment.name_any());
        let available = deployment.status.as_ref().and_then(|status| status.available_replicas);
        let has_pods = available > Some(0);
        let rolled_out = match outcome.health {
            Health::Complete if !has_pods && outcome.pending.is_none() => {
                lost_pods(Progress::of(deployment))
            }
            _ => rolled_out(outcome, state),
        };
        let wired = if outcome.pending.is_some() || !state.is_applied() {
            DesiredCondition::unmet(ROLLOUT_PENDING, "see the condition RolledOut").without_event()
        } else if outcome.disagreements.is_empty() {
            DesiredCondition::met("Wired", format!("Deployment {name} uses the rendered config"))
        } else {
            DesiredCondition::met("EnvironmentDisagrees", outcome.disagreements.join(". "))
                .with_warning()
        };
        let suitable =
            outcome.advice.first().map_or_else(DesiredCondition::not_applicable, |first| {
                let messages = Vec::from_iter(
                    outcome.advice.iter().map(|it| format!("{}; {}", it.problem, it.remedy)),
                );
                DesiredCondition::unmet(first.reason, messages.join(". "))
            });
        let is_serving = rolled_out.is_met || (outcome.serves_listed_servers && has_pods);
        Self { obstacle: (!is_serving).then(|| rolled_out.clone()), wired, rolled_out, suitable }
    }
}

fn progressing(message: impl Into<String>) -> DesiredCondition {
    DesiredCondition::unmet("Progressing", message).without_event()
}

fn rolled_out(outcome: &Outcome, state: &RolloutState) -> DesiredCondition {
    let revision = state.current().unwrap_or_default();
    let now = format!("a new value of the annotation {REQUESTED_AT}");
    match (outcome.pending, outcome.health) {
        (Some(Some(Wait::Paused)), _) => DesiredCondition::unmet(
            "Paused",
            "a change is waiting; set spec.librechat.rollout.paused to false",
        ),
        (_, Health::Failed) => DesiredCondition::unmet(
            "Failed",
            format!(
                "the pods of revision {revision} do not become available, and there is no better \
                 revision to return to; see the pods' logs and Events"
            ),
        ),
        (Some(Some(Wait::ForPace(until))), _) if !state.holds_anything() => {
            let message = format!("a change waits until {until:.0}; {now} rolls it out now");
            DesiredCondition::unmet("Deferred", message).without_event()
        }
        _ if state.holds_anything() => {
            let base = state.holds_base().then(|| "the base config".into());
            let held = Vec::from_iter(base.into_iter().chain(outcome.held_servers.iter().cloned()));
            let message = format!(
                "a rollout got no available pod. Edit what is held back, or retry it with {now}: {}",
                held.join(", ")
            );
            DesiredCondition::unmet("RolledBack", message)
        }
        (Some(None), _) => {
            progressing("the pods restart in a few seconds, unless more changes follow")
        }
        (Some(_), _) => progressing(format!("a change waits for the pods of revision {revision}")),
        (None, Health::Complete) => {
            DesiredCondition::met("Complete", format!("every pod runs revision {revision}"))
        }
        (None, Health::Pending(Progress::Paused)) => progressing("the Deployment is paused"),
        (None, Health::Pending(Progress::ScaledToZero)) => lost_pods(Progress::ScaledToZero),
        (None, _) => progressing(format!("waiting for the pods of revision {revision}")),
    }
}

/// For a revision that is not to blame.
fn lost_pods(progress: Progress) -> DesiredCondition {
    match progress {
        Progress::ScaledToZero => progressing("the Deployment is scaled to zero"),
        Progress::DeadlineExceeded => DesiredCondition::unmet(
            "Failed",
            "no pod is available, though this revision has run before; see the pods' logs and Events",
        ),
        _ => progressing("the Deployment has no available pod"),
    }
}

pub fn not_rendered() -> DesiredCondition {
    let message = format!("see the ChatUI's condition {CONFIG_RENDERED}");
    DesiredCondition::unmet(Reason::ConfigNotRendered.as_str(), message).without_event()
}

/// The condition MCPWired, from the entries of `spec.mcpRefs`.
pub fn servers_wired(listed: &[ServerWiring]) -> DesiredCondition {
    let left_out = listed.iter().filter_map(|it| Some((quoted(&it.name), it.reason.as_ref()?)));
    let left_out: Vec<_> = left_out.map(|(name, reason)| format!("{name} ({reason})")).collect();
    if left_out.is_empty() {
        return DesiredCondition::met("AllServersWired", "every listed server is wired");
    }
    let message = format!("status.servers says how to fix these: {}", left_out.join(", "));
    DesiredCondition::unmet("ServersLeftOut", message)
}

/// Repeats the first of these that is not met. Those have the Events.
pub fn ready<'a>(conditions: impl IntoIterator<Item = &'a DesiredCondition>) -> DesiredCondition {
    let unmet = conditions.into_iter().find(|condition| !condition.is_met).cloned();
    let met =
        || DesiredCondition::met("Ready", "the config is current and has every listed server");
    unmet.unwrap_or_else(met).without_event()
}
