//! A ChatUI's whole status, and what each of its servers is told.

use std::collections::BTreeMap;

use super::{live::Liveness, revision::Revisions, state::State, status::DeploymentConditions};
use crate::{
    api::{ChatUiStatus, DesiredCondition, NamespacedName, ServerWiring},
    chat::{
        Member, Plan,
        status::{CONFIG_RENDERED, entry, fit, not_rendered, servers_wired},
    },
    librechat::Version,
    policy::Reason,
};

/// The reasons of `Ready` that do not go away without an edit.
const STALLED: [&str; 9] = [
    "InvalidSpec",
    "BaseConfigInvalid",
    "CABundleInvalid",
    "NameConflict",
    "ContainerNotFound",
    "BaseConfigRequired",
    "FieldConflict",
    "RolledBack",
    "Failed",
];

pub struct Report {
    /// The entries of `spec.mcpRefs`, then those of the attached servers.
    pub servers: Vec<ServerReport>,
    /// Servers that are no members any more, and that a pod still has.
    pub former_servers: Vec<ServerReport>,
    /// See `Plan::omitted`.
    pub omitted: BTreeMap<String, usize>,
    pub deployment: DeploymentConditions,
    /// The condition OverridesApplied, which is present only while it is false.
    pub overrides: DesiredCondition,
    pub librechat_version: Option<Version>,
    rendered: DesiredCondition,
    /// `None` if the output could not be written.
    wired: Option<DesiredCondition>,
    listed: usize,
    status: ChatUiStatus,
}

#[derive(Clone, PartialEq)]
pub struct ServerReport {
    pub entry: ServerWiring,
    /// Its condition Live, as far as this ChatUI goes.
    pub live: DesiredCondition,
    /// The version of its spec and its Secrets that this is about.
    pub version: String,
}

impl ServerReport {
    /// For a server that is no member any more.
    pub fn former(server: &NamespacedName, live: DesiredCondition) -> Self {
        let entry = ServerWiring {
            namespace: Some(server.namespace.clone()),
            name: server.name.clone(),
            reason: Some(live.reason.clone()),
            message: Some(live.message.clone()),
            live: Some(false),
            ..Default::default()
        };
        Self { entry, live, version: String::new() }
    }

    pub fn set_live(&mut self, live: DesiredCondition) {
        self.entry.live = live.is_known.then_some(live.is_met);
        self.entry.summary = live.is_known.then(|| live.reason.clone());
        self.live = live;
    }
}

impl Report {
    /// `not_written` says why the output could not be written. The pods then keep what they have.
    pub fn new(rendered: DesiredCondition, not_written: Option<DesiredCondition>) -> Self {
        Self {
            servers: Vec::new(),
            former_servers: Vec::new(),
            omitted: BTreeMap::new(),
            deployment: DeploymentConditions::not_wired(Liveness::left_out(&not_rendered())),
            overrides: DesiredCondition::not_applicable(),
            librechat_version: None,
            wired: not_written.is_none().then(|| servers_wired(&[])),
            rendered: not_written.unwrap_or(rendered),
            listed: 0,
            status: ChatUiStatus::default(),
        }
    }

    pub fn is_written(&self) -> bool {
        self.wired.is_some()
    }

    /// Call once `deployment` is set. `pods` is `None` if no pod can have our config.
    pub fn add_servers(&mut self, plan: &Plan, pods: Option<(Liveness, &Revisions)>) {
        let mut leftovers = BTreeMap::from_iter(
            pods.into_iter().flat_map(|(it, revisions)| it.leftovers(revisions)),
        );
        for member in &plan.members {
            let leftover = leftovers.remove(&member.key);
            let mut report = ServerReport {
                entry: entry(member),
                live: DesiredCondition::not_applicable(),
                version: member.version.clone(),
            };
            // Without a target, the pods are only reported for a server that was left out.
            let pods = pods.filter(|_| plan.target.is_ok() || member.left_out.is_some());
            report.set_live(self.live(member, pods.map(|(liveness, _)| liveness), leftover));
            if !self.is_written() && report.entry.wired {
                let why = not_rendered();
                report.set_live(Liveness::left_out(&why));
                (report.entry.wired, report.entry.reason) =
                    (false, Some(why.reason.as_str().into()));
                report.entry.message = Some(why.message);
            }
            self.servers.push(report);
        }
        for (key, name) in leftovers {
            let live = pods.and_then(|(it, _)| it.of_removed(name, "it has left the ChatUI"));
            self.former_servers.extend(live.map(|live| ServerReport::former(key, live)));
        }
        self.listed = plan.members.iter().filter(|member| !member.is_attached()).count();
        (self.librechat_version, self.omitted) = (plan.version, plan.omitted.clone());
        match &mut self.wired {
            Some(wired) => *wired = servers_wired(&plan.members),
            None => {
                self.deployment =
                    DeploymentConditions::not_wired(Liveness::left_out(&not_rendered()))
            }
        }
    }

    fn live(
        &self,
        member: &Member,
        pods: Option<Liveness>,
        leftover: Option<&String>,
    ) -> DesiredCondition {
        let Some(pods) = pods else {
            return Liveness::without_pods(member, self.deployment.obstacle.as_ref());
        };
        let Some(why) = &member.left_out else {
            return pods.of_wired(member.server_name.as_deref().unwrap_or_default());
        };
        // Release 0.2.0 held it, and its earlier version stays.
        if member.is_held
            && member
                .server_name
                .as_ref()
                .is_some_and(|name| pods.state.holds.get(name).is_some_and(|it| it.keeps_earlier))
        {
            return Liveness::left_out(why);
        }
        let own_name =
            member.server_name.as_ref().filter(|name| pods.wanted.left_out.contains_key(*name));
        let cause = format!("it is left out ({}): {}", why.reason.as_str(), why.message);
        let removing = leftover.or(own_name).and_then(|name| pods.of_removed(name, &cause));
        // The Deployment's own obstacle says more than the wait does.
        let stuck = Liveness::without_pods(member, self.deployment.obstacle.as_ref());
        match removing {
            Some(removing) if removing.reason == stuck.reason => stuck,
            removing => removing.unwrap_or_else(|| Liveness::left_out(why)),
        }
    }

    pub fn add_rollouts(&mut self, state: &State, old: &ChatUiStatus) {
        let applied = state.current().map(str::to_owned);
        self.status.revision =
            if state.unapplied.is_some() { old.revision.clone() } else { applied };
        self.status.available_revision.clone_from(&state.available);
        self.status.history.clone_from(&state.history);
    }

    /// `Ready` and `Stalled` come last.
    pub fn conditions(&self) -> Vec<(&'static str, DesiredCondition)> {
        let wired = self.wired.clone().unwrap_or_else(|| Liveness::left_out(&not_rendered()));
        // Repeats the first of these that is not met. Those have the Events.
        let unmet = [&self.rendered, &wired]
            .into_iter()
            .chain(&self.deployment.obstacle)
            .find(|it| !it.is_met);
        let met =
            || DesiredCondition::met("Ready", "the config is current and has every listed server");
        let ready = unmet.cloned().unwrap_or_else(met).without_event();
        let mut reasons = self.servers[..self.listed]
            .iter()
            .filter_map(|it| Reason::parse(it.entry.reason.as_ref()?));
        let is_stalled = STALLED.contains(&&*ready.reason)
            || (ready.reason == wired.reason && reasons.any(Reason::needs_a_fix));
        let stalled = DesiredCondition::stalled(Some(&ready).filter(|_| is_stalled));
        vec![
            (CONFIG_RENDERED, self.rendered.clone()),
            ("MCPWired", wired),
            ("DeploymentWired", self.deployment.wired.clone()),
            ("RolledOut", self.deployment.rolled_out.clone()),
            ("DeploymentSuitable", self.deployment.suitable.clone()),
            ("OverridesApplied", self.overrides.clone()),
            ("Ready", ready),
            ("Stalled", stalled),
        ]
    }

    /// Without its conditions.
    pub fn into_status(self, spec_bytes: usize, generation: Option<i64>) -> ChatUiStatus {
        let servers = Vec::from_iter(self.servers.into_iter().map(|server| server.entry));
        let wired = servers.iter().filter(|server| server.wired).count();
        let total = servers.len() + self.omitted.values().sum::<usize>();
        ChatUiStatus {
            wired_servers: Some(format!("{wired}/{total}")),
            servers: fit(servers, self.listed, spec_bytes),
            observed_generation: generation,
            ..self.status
        }
    }
}
