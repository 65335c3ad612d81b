//! A ChatUI's conditions that are about its Deployment.

use jiff::Timestamp;

use super::{changes::list, live::Liveness, pods::Health, revision::BASE, wait::Wait};
use crate::{
    api::{DesiredCondition, REQUESTED_AT},
    chat::{NoTarget, Plan},
    policy::Reason,
    render::deployment::Target,
    text::quoted,
};

pub struct DeploymentConditions {
    pub wired: DesiredCondition,
    pub rolled_out: DesiredCondition,
    pub suitable: DesiredCondition,
    /// Why the Deployment keeps the ChatUI from being Ready.
    pub obstacle: Option<DesiredCondition>,
}

/// A step, and what applying its revision found.
pub struct Outcome<'a> {
    pub liveness: Liveness<'a>,
    /// Set if a change to the variables alone is waiting.
    pub settings_wait: Option<Wait>,
    pub disagreements: Vec<String>,
    pub now: Timestamp,
}

fn progressing(message: impl Into<String>) -> DesiredCondition {
    DesiredCondition::unmet("Progressing", message).without_event()
}

impl DeploymentConditions {
    pub fn not_wired(wired: DesiredCondition) -> Self {
        let none = DesiredCondition::not_applicable;
        Self { obstacle: Some(wired.clone()), wired, rolled_out: none(), suitable: none() }
    }

    pub fn without_target(why: &NoTarget) -> Self {
        let wired = DesiredCondition::unmet(why.reason(), why.to_string());
        match why {
            NoTarget::NoDeploymentRef => {
                Self { obstacle: None, ..Self::not_wired(wired.without_event()) }
            }
            _ => Self::not_wired(wired),
        }
    }

    pub fn after(outcome: &Outcome, plan: &Plan, target: &Target) -> Self {
        let (Liveness { state, .. }, rolled_out) = (outcome.liveness, outcome.rolled_out(|_| true));
        let wired = if outcome.wait().is_some() || state.current().is_none() {
            DesiredCondition::unmet("RolloutPending", "see the condition RolledOut").without_event()
        } else if outcome.disagreements.is_empty() {
            DesiredCondition::met(
                "Wired",
                format!("Deployment {} uses the rendered config", quoted(target.name())),
            )
        } else {
            DesiredCondition::met("EnvironmentDisagrees", outcome.disagreements.join(". "))
                .with_warning()
        };
        let advice = target.advice(Some(&plan.config));
        let suitable = advice.first().map_or_else(DesiredCondition::not_applicable, |first| {
            let messages = advice.iter().map(|it| format!("{}; {}", it.problem, it.remedy));
            DesiredCondition::unmet(first.reason, Vec::from_iter(messages).join(". "))
        });
        // What happens to a team's server must not make the admin's own changes look broken.
        let own = outcome.rolled_out(|name| {
            !plan
                .members
                .iter()
                .any(|it| it.is_attached() && it.server_name.as_deref() == Some(name))
        });
        let is_serving = own.is_met || outcome.serves_listed_servers(plan);
        Self { obstacle: (!is_serving).then_some(own), wired, rolled_out, suitable }
    }
}

impl Outcome<'_> {
    /// The wait that says the most.
    fn wait(&self) -> Option<Wait> {
        self.liveness.actions.waits.values().copied().chain(self.settings_wait).min()
    }

    /// Whether the pods run the admin's own config, whatever is happening to attached servers.
    fn serves_listed_servers(&self, plan: &Plan) -> bool {
        let listed = plan
            .members
            .iter()
            .filter(|it| !it.is_attached())
            .filter_map(|it| it.server_name.as_deref());
        self.liveness.observed.has_available_pod()
            && listed.chain([BASE]).all(|it| self.liveness.is_everywhere(it))
    }

    /// `counts` says whose held changes to report.
    fn rolled_out(&self, counts: impl Fn(&str) -> bool) -> DesiredCondition {
        let Liveness { state, wanted, observed, .. } = self.liveness;
        let revision = state.describe_current();
        let timeout = wanted.rollout.timeout();
        let is_overdue = state.deadline(timeout).is_some_and(|deadline| deadline <= self.now);
        let failed = |what: String| {
            DesiredCondition::unmet("Failed", format!("{what}; see the pods' logs and Events"))
        };
        let held = state.holds.iter().filter(|(name, hold)| {
            hold.reason == Reason::RolloutFailed
                && counts(name)
                && wanted.left_out.get(*name).is_none_or(|it| it.is_held)
        });
        let held = Vec::from_iter(
            held.map(|(name, _)| if name == BASE { "the base config" } else { name }),
        );
        let request = format!("a new value of the annotation {REQUESTED_AT}");
        // The owner's own rollouts are not ours to report, while pods of this revision serve.
        let is_complete = observed.is_available(state.current())
            && !observed.has_others(state.current())
            && observed.revision.as_deref() == state.current();
        match (observed.health(state.current(), timeout, self.now), self.wait()) {
            (Health::Failed, wait) if !is_complete || wait.is_some() => failed(format!(
                "LibreChat does not start with {revision}, and no change is to blame"
            )),
            (Health::Stuck(why), _) if is_overdue && observed.is_active && !is_complete => {
                failed(format!("no pod with {revision} starts ({why}), and no change is to blame"))
            }
            (_, Some(Wait::Paused)) => DesiredCondition::unmet(
                "Paused",
                "a change is waiting; set spec.librechat.rollout.paused to false",
            ),
            _ if !held.is_empty() => DesiredCondition::unmet(
                "RolledBack",
                format!(
                    "LibreChat did not start with a change. Edit it, or retry it with {request}: {}",
                    list(&held)
                ),
            ),
            (
                _,
                Some(wait @ (Wait::Window(_) | Wait::Pace(_) | Wait::Backoff(_) | Wait::Grace(_))),
            ) => {
                let message = format!("a change waits {}; {request} rolls it out now", wait.text());
                DesiredCondition::unmet("Deferred", message).without_event()
            }
            (_, Some(wait)) => progressing(format!("a change waits {}", wait.text())),
            _ if is_complete => {
                DesiredCondition::met("Complete", format!("every pod runs {revision}"))
            }
            _ if observed.pods.is_empty() => progressing("the Deployment has no pod"),
            _ => progressing(format!("waiting for the pods of {revision}")),
        }
    }
}
