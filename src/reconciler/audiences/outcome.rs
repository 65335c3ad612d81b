//! What a task has achieved, and what that changes in the statuses.

use std::collections::BTreeMap;

use super::{
    job::Job,
    record::{Problem, Reason, Record, Written},
    wanted::Wanted,
};
use crate::{
    api::{DesiredCondition, NamespacedName},
    chat::Plan,
    rollout::{Report, ServerReport},
};

/// The reason of an Event.
pub const LEFT_BEHIND: &str = "OverridesLeftBehind";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    pub(super) record: Record,
    /// What failed the whole of the last round.
    pub(super) failure: Option<String>,
    /// Why the last round did not finish these servers, by server name.
    pub(super) failures: BTreeMap<String, String>,
}

impl Outcome {
    /// The names of the servers that may have an override.
    pub fn written(&self) -> impl Iterator<Item = String> {
        self.record.in_use().map(|(name, _)| name.clone())
    }

    /// Whether there are overrides, and nothing has kept the task from changing them.
    pub fn is_at_work(&self, job: &Job) -> bool {
        !job.pods.is_empty() && self.any_failure().is_none() && self.written().next().is_some()
    }

    pub(super) fn any_failure(&self) -> Option<&String> {
        self.failure.as_ref().or(self.failures.values().next())
    }

    fn failure_of(&self, name: &str) -> Option<&String> {
        self.failure.as_ref().or(self.failures.get(name))
    }

    /// Call once the report has the plan's servers, with what the pods say about each.
    pub fn add_to(&self, report: &mut Report, plan: &Plan, job: &Job) {
        if let Some(message) = self.any_failure() {
            report.overrides = DesiredCondition::unmet(Reason::AdminApiFailed.as_str(), message);
        }
        let mut leftovers =
            BTreeMap::from_iter(self.record.in_use().map(|(name, it)| (&it.server, name)));
        for (member, server) in plan.members.iter().zip(&mut report.servers) {
            let leftover = leftovers.remove(&member.key);
            let live = match member.wired_name() {
                None => leftover.map(|name| self.removing(name)),
                Some(name) if server.live.is_met && member.audience.is_some() => {
                    self.not_in_place(name, job.wanted.get(name))
                }
                Some(_) => None,
            };
            live.into_iter().for_each(|live| server.set_live(live));
        }
        for (key, name) in
            leftovers.into_iter().filter(|(key, _)| **key != NamespacedName::default())
        {
            report.former_servers.push(ServerReport::former(key, self.removing(name)));
        }
    }

    /// The condition Live, unless the whole audience has the entry on every pod.
    fn not_in_place(&self, name: &str, wanted: Option<&Wanted>) -> Option<DesiredCondition> {
        let version = wanted.and_then(Wanted::version);
        let written =
            self.record.servers.get(name).filter(|it| version.is_some() && it.version == version);
        let (reason, message) = match (written, self.failure_of(name)) {
            (Some(Written { problem, .. }), _) => {
                problem.as_ref().map(|Problem { reason, message }| (reason.as_str(), &**message))?
            }
            (None, Some(message)) => (Reason::AdminApiFailed.as_str(), &**message),
            (None, None) => ("RollingOut", "its config overrides are being written"),
        };
        Some(DesiredCondition::unmet(reason, message).without_event())
    }

    fn removing(&self, name: &str) -> DesiredCondition {
        let why = self.failure_of(name).map_or("they are being removed", String::as_str);
        let message =
            format!("it is left out, and LibreChat still has its config overrides: {why}");
        DesiredCondition::unmet("Removing", message).without_event()
    }
}
