//! Whether the pods have what the plan gives a server.

use super::{
    next::Actions,
    pods::Observed,
    revision::{Parts, Revisions, is_same},
    state::State,
    wait::Wait,
    wanted::Wanted,
};
use crate::{
    api::{DesiredCondition, NamespacedName},
    chat::Member,
    policy::Unwired,
};

/// A ChatUI's rollouts after a step.
#[derive(Clone, Copy)]
pub struct Liveness<'a> {
    pub state: &'a State,
    pub wanted: &'a Wanted,
    pub observed: &'a Observed,
    pub actions: &'a Actions,
}

fn not_live(reason: &str, message: impl Into<String>) -> DesiredCondition {
    DesiredCondition::unmet(reason, message).without_event()
}

impl<'a> Liveness<'a> {
    /// The condition Live of a member of a ChatUI that has no pods to look at. `why` is `None` if
    /// the ChatUI names no Deployment.
    pub fn without_pods(member: &Member, why: Option<&DesiredCondition>) -> DesiredCondition {
        match (&member.left_out, why) {
            // The Deployment still has our config.
            (Some(out), Some(why))
                if out.reason.is_deliberate()
                    && matches!(
                        &*why.reason,
                        "ContainerNotFound" | "FieldConflict" | "WriteRefused"
                    ) =>
            {
                not_live(
                    "Removing",
                    format!("its removal waits for the ChatUI's Deployment ({})", why.reason),
                )
            }
            (Some(why), _) => Self::left_out(why),
            (None, Some(why)) => not_live(
                "Waiting",
                format!("it waits for the ChatUI's Deployment ({})", why.reason),
            ),
            (None, None) => DesiredCondition::unknown(
                "Wired",
                "the ChatUI names no Deployment, so its pods are unknown",
            ),
        }
    }

    pub fn left_out(why: &Unwired) -> DesiredCondition {
        not_live(why.reason.as_str(), &why.message)
    }

    /// The parts of each pod and of the pod template. `None` stands for a config that is not ours,
    /// or whose revision is lost.
    pub(super) fn running(self) -> impl Iterator<Item = Option<&'a Parts>> {
        let Observed { pods, revision, revisions, .. } = self.observed;
        let ids = pods.iter().map(|pod| &pod.revision).chain([revision]);
        ids.map(|id| revisions.get(id.as_ref()?))
    }

    fn current(self) -> Option<&'a Parts> {
        let created = self.actions.create.as_ref().map(|(_, parts)| parts);
        created.or_else(|| self.observed.revisions.get(self.state.current()?))
    }

    /// Whether every pod has the plan's version of a part, or lacks it as the plan does.
    pub(super) fn is_everywhere(self, name: &str) -> bool {
        let has_it = |parts: Option<&Parts>| {
            parts.is_some_and(|it| is_same(it.get(name), self.wanted.parts.get(name)))
        };
        self.running().all(has_it) && has_it(self.current())
    }

    /// For a server that the plan wires under this name.
    pub fn of_wired(self, name: &str) -> DesiredCondition {
        let is_current =
            is_same(self.current().and_then(|it| it.get(name)), self.wanted.parts.get(name));
        match (self.is_everywhere(name), self.observed.has_available_pod()) {
            (true, true) => {
                DesiredCondition::met("Live", "every pod runs its current spec and Secrets")
                    .without_event()
            }
            (true, false) => {
                not_live("Waiting", "it waits for LibreChat, which has no available pod")
            }
            _ if is_current => not_live(
                "RollingOut",
                "pods with its current spec and Secrets are replacing the others",
            ),
            _ => not_live("Waiting", format!("this change waits {}", self.wait(name).text())),
        }
    }

    /// `Removing`, if a pod still has the server of this name.
    pub fn of_removed(self, name: &str, why: &str) -> Option<DesiredCondition> {
        // A pod whose revision is lost may have any server.
        let is_unknown = self
            .observed
            .pods
            .iter()
            .flat_map(|pod| &pod.revision)
            .any(|id| !self.observed.revisions.contains_key(id));
        let when = match self.current().is_some_and(|parts| parts.contains_key(name)) {
            true => format!("its removal waits {}", self.wait(name).text()),
            false => "the pods that have it are being replaced".into(),
        };
        let is_running =
            self.running().chain([self.current()]).flatten().any(|it| it.contains_key(name));
        (is_running || is_unknown).then(|| not_live("Removing", format!("{why}. {when}")))
    }

    /// Each name that a pod or the pod template has, and that the plan does not give to the same
    /// namespace, with its MCPServer.
    pub fn leftovers(
        self,
        revisions: &'a Revisions,
    ) -> impl Iterator<Item = (&'a NamespacedName, &'a String)> {
        let ids = self.observed.revision_ids().map(String::as_str).chain(self.state.current());
        let running = std::collections::BTreeSet::from_iter(ids)
            .into_iter()
            .filter_map(|id| revisions.get(id));
        let servers = running.flat_map(|revision| &revision.config.servers);
        servers
            .filter(move |(name, _)| !self.is_everywhere(name))
            .map(|(name, part)| (&part.server, name))
    }

    fn wait(self, name: &str) -> Wait {
        self.actions.waits.get(name).copied().unwrap_or(Wait::Turn)
    }
}
