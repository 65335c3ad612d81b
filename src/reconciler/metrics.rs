//! The reconciler's metrics. Only the leader reports on objects, so sums over replicas are right.

use std::{hash::Hash, sync::atomic::AtomicI64, time::Duration};

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Registry, Unit},
};

use crate::{
    api::{ChatUiStatus, LicenseState, NamespacedName, PROBE_CONDITIONS},
    chat::Server,
    license::License,
    policy::Reason,
};

type Labels<const N: usize> = [(&'static str, &'static str); N];

type Label = (&'static str, String);

type ObjectLabels = [Label; 2];

/// Prometheus adds a label `namespace` of its own, for the pod that it scrapes.
const SERVER_NAMESPACE: &str = "server_namespace";

fn labels_of(chat_ui: &NamespacedName) -> ObjectLabels {
    [("chatui_namespace", chat_ui.namespace.clone()), ("chatui", chat_ui.name.clone())]
}

/// Removes a series that reaches zero, so that a deleted namespace leaves nothing behind.
fn add<L: Clone + Eq + Hash>(family: &Family<L, Gauge>, labels: L, change: i64) {
    let before = family.get_or_create(&labels).inc_by(change);
    if before + change == 0 {
        family.remove(&labels);
    }
}

/// Whether it is disabled, or blocked in each of its ChatUIs.
fn is_switched_off(server: &Server) -> bool {
    let (entries, blocked) = (&server.status.chat_uis, Some(Reason::Blocked.as_str()));
    server.spec.as_ref().is_ok_and(|spec| spec.disabled == Some(true))
        || (!entries.is_empty() && entries.iter().all(|it| it.reason.as_deref() == blocked))
}

pub struct Metrics {
    reconciles: Family<Labels<2>, Counter>,
    reconcile_duration: Family<Labels<1>, Histogram, fn() -> Histogram>,
    leader: Gauge,
    pub working: Gauge,
    chat_ui_ready: Family<ObjectLabels, Gauge>,
    chat_ui_available: Family<ObjectLabels, Gauge>,
    chat_ui_conditions: Family<Vec<Label>, Gauge>,
    rollouts: Family<ObjectLabels, Counter>,
    rollbacks: Family<ObjectLabels, Counter>,
    servers: Family<[Label; 2], Gauge>,
    server_conditions: Family<[Label; 3], Gauge>,
    probes: Family<Labels<1>, Counter>,
    probe_duration: Histogram,
    unwired_references: Family<Vec<Label>, Gauge>,
    license_state: Family<Labels<1>, Gauge>,
    license_expiry: Gauge<i64, AtomicI64>,
}

impl Metrics {
    pub fn new(registry: &mut Registry) -> Self {
        let metrics = Self {
            reconciles: Family::default(),
            reconcile_duration: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.001, 4.0, 8))
            }),
            leader: Gauge::default(),
            working: Gauge::default(),
            chat_ui_ready: Family::default(),
            chat_ui_available: Family::default(),
            chat_ui_conditions: Family::default(),
            rollouts: Family::default(),
            rollbacks: Family::default(),
            servers: Family::default(),
            server_conditions: Family::default(),
            probes: Family::default(),
            probe_duration: Histogram::new(exponential_buckets(0.004, 4.0, 8)),
            unwired_references: Family::default(),
            license_state: Family::default(),
            license_expiry: Gauge::default(),
        };
        registry.register("reconciliations", "Reconciles, by result", metrics.reconciles.clone());
        registry.register("leader", "1 on the replica that leads", metrics.leader.clone());
        let help = "1 while the leader's controllers run and none of its watches is failing";
        registry.register("working", help, metrics.working.clone());
        registry.register(
            "chatui_ready",
            "1 if the ChatUI is Ready",
            metrics.chat_ui_ready.clone(),
        );
        let help = "1 if the ChatUI's Deployment has an available pod";
        registry.register("chatui_available", help, metrics.chat_ui_available.clone());
        let help = "1 for the reason of the ChatUI's conditions Ready and RolledOut";
        registry.register("chatui_conditions", help, metrics.chat_ui_conditions.clone());
        registry.register("rollouts", "Revisions that were rolled out", metrics.rollouts.clone());
        registry.register(
            "rollbacks",
            "Revisions that were rolled back",
            metrics.rollbacks.clone(),
        );
        registry.register("servers", "MCPServers, by phase", metrics.servers.clone());
        let help = "MCPServers, by the status of each condition that probes write";
        registry.register("server_conditions", help, metrics.server_conditions.clone());
        registry.register("probes", "Probes, by result", metrics.probes.clone());
        let duration = metrics.probe_duration.clone();
        registry.register_with_unit(
            "probe_duration",
            "Duration of a probe",
            Unit::Seconds,
            duration,
        );
        let unwired = metrics.unwired_references.clone();
        registry.register("unwired_references", "References that ChatUIs leave out", unwired);
        let state = metrics.license_state.clone();
        registry.register("license_state", "1 for the state that the license is in", state);
        let (duration, expiry) =
            (metrics.reconcile_duration.clone(), metrics.license_expiry.clone());
        registry.register_with_unit(
            "reconcile_duration",
            "Duration of a reconcile",
            Unit::Seconds,
            duration,
        );
        let help = "When the license expires, or 0";
        registry.register_with_unit("license_expiry_timestamp", help, Unit::Seconds, expiry);
        metrics
    }

    pub fn start_leading(&self) {
        self.leader.set(1);
    }

    pub fn stop_leading(&self) {
        self.leader.set(0);
        self.working.set(0);
        self.chat_ui_ready.clear();
        self.chat_ui_available.clear();
        self.chat_ui_conditions.clear();
        self.servers.clear();
        self.server_conditions.clear();
        self.unwired_references.clear();
        self.license_state.clear();
        self.license_expiry.set(0);
    }

    pub fn count_reconcile(&self, controller: &'static str, is_success: bool, took: Duration) {
        let result = if is_success { "success" } else { "error" };
        self.reconciles.get_or_create(&[("controller", controller), ("result", result)]).inc();
        self.reconcile_duration
            .get_or_create(&[("controller", controller)])
            .observe(took.as_secs_f64());
    }

    /// `sign` is 1 to add a server to the gauges, and -1 to take it out.
    pub fn count_server(&self, server: &Server, sign: i64) {
        let (status, namespace) = (&server.status, (SERVER_NAMESPACE, server.key().namespace));
        if let Some(phase) = status.phase {
            add(&self.servers, [("phase", phase.as_str().into()), namespace.clone()], sign);
        }
        // Nobody needs to be paged for a server that is switched off.
        for type_ in PROBE_CONDITIONS.into_iter().filter(|_| !is_switched_off(server)) {
            let Some(found) = status.conditions.iter().find(|it| it.type_ == type_) else {
                continue;
            };
            let series = ["True", "False", "Unknown"].map(|value| {
                let labels = [("type", type_.into()), ("status", value.into()), namespace.clone()];
                let change = if found.status == value { sign } else { 0 };
                let count = self.server_conditions.get_or_create(&labels).inc_by(change) + change;
                (labels, count)
            });
            if series.iter().all(|(_, count)| *count == 0) {
                series.iter().for_each(|(labels, _)| _ = self.server_conditions.remove(labels));
            }
        }
    }

    pub fn count_probe(&self, reason: &'static str, took: Duration) {
        self.probes.get_or_create(&[("reason", reason)]).inc();
        self.probe_duration.observe(took.as_secs_f64());
    }

    /// A status is `None` while the ChatUI does not exist.
    pub fn update_chat_ui(
        &self,
        key: &NamespacedName,
        old: Option<&ChatUiStatus>,
        new: Option<&ChatUiStatus>,
    ) {
        new.inspect(|new| self.count_chat_ui(key, new, 1));
        old.inspect(|old| self.count_chat_ui(key, old, -1));
        let labels = labels_of(key);
        let Some(new) = new else {
            self.chat_ui_ready.remove(&labels);
            self.rollouts.remove(&labels);
            self.rollbacks.remove(&labels);
            return;
        };
        let is_ready = new.conditions.iter().any(|it| it.type_ == "Ready" && it.status == "True");
        self.chat_ui_ready.get_or_create(&labels).set(is_ready.into());
        // From 0, so that `increase()` sees the first one.
        self.rollouts.get_or_create(&labels).inc_by(0);
        self.rollbacks.get_or_create(&labels).inc_by(0);
    }

    fn count_chat_ui(&self, key: &NamespacedName, status: &ChatUiStatus, sign: i64) {
        let labels_with = |more: [Label; 2]| [labels_of(key), more].concat();
        for server in status.servers.iter().filter(|server| !server.wired) {
            let namespace = server.key(key).namespace;
            let reason = server.reason.clone().unwrap_or_default();
            let labels = labels_with([(SERVER_NAMESPACE, namespace), ("reason", reason)]);
            add(&self.unwired_references, labels, sign);
        }
        for it in status.conditions.iter().filter(|it| matches!(&*it.type_, "Ready" | "RolledOut"))
        {
            let labels = labels_with([("type", it.type_.clone()), ("reason", it.reason.clone())]);
            add(&self.chat_ui_conditions, labels, sign);
        }
    }

    /// Whether the ChatUI's Deployment has an available pod. `None` if its pods are unknown.
    pub fn set_available(&self, chat_ui: &NamespacedName, is_available: Option<bool>) {
        let (family, labels) = (&self.chat_ui_available, labels_of(chat_ui));
        match is_available {
            Some(is_available) => _ = family.get_or_create(&labels).set(is_available.into()),
            None => _ = family.remove(&labels),
        }
    }

    pub fn count_rollout(&self, chat_ui: &NamespacedName, is_rollback: bool) {
        let family = if is_rollback { &self.rollbacks } else { &self.rollouts };
        family.get_or_create(&labels_of(chat_ui)).inc();
    }

    pub fn set_license(&self, license: &License) {
        for state in LicenseState::ALL {
            let gauge = self.license_state.get_or_create(&[("state", state.as_str())]);
            gauge.set((state == license.state).into());
        }
        self.license_expiry.set(license.expires_at.map_or(0, |expiry| expiry.as_second()));
    }
}
