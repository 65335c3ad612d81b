//! The reconciler's metrics. Only the leader reports on objects, so sums over replicas are right.

use std::{sync::atomic::AtomicI64, time::Duration};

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
    api::{ChatUiStatus, LicenseState, McpServerStatus, PROBE_CONDITIONS},
    license::License,
};

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub struct Metrics {
    reconciles: Family<Labels<2>, Counter>,
    reconcile_duration: Family<Labels<1>, Histogram, fn() -> Histogram>,
    leader: Gauge,
    servers: Family<Labels<1>, Gauge>,
    server_conditions: Family<Labels<2>, Gauge>,
    probes: Family<Labels<1>, Counter>,
    probe_duration: Histogram,
    unwired_references: Gauge,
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
            servers: Family::default(),
            server_conditions: Family::default(),
            probes: Family::default(),
            probe_duration: Histogram::new(exponential_buckets(0.004, 4.0, 8)),
            unwired_references: Gauge::default(),
            license_state: Family::default(),
            license_expiry: Gauge::default(),
        };
        registry.register("reconciliations", "Reconciles, by result", metrics.reconciles.clone());
        registry.register("leader", "1 on the replica that leads", metrics.leader.clone());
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
        self.servers.clear();
        self.server_conditions.clear();
        self.unwired_references.set(0);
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

    /// `sign` is 1 to add a status to the gauge, and -1 to take it out.
    pub fn count_server(&self, status: &McpServerStatus, sign: i64) {
        if let Some(phase) = status.phase {
            self.servers.get_or_create(&[("phase", phase.as_str())]).inc_by(sign);
        }
        for type_ in PROBE_CONDITIONS {
            let Some(found) = status.conditions.iter().find(|it| it.type_ == type_) else {
                continue;
            };
            for value in ["True", "False", "Unknown"] {
                let labels = [("type", type_), ("status", value)];
                let change = if found.status == value { sign } else { 0 };
                self.server_conditions.get_or_create(&labels).inc_by(change);
            }
        }
    }

    pub fn count_probe(&self, reason: &'static str, took: Duration) {
        self.probes.get_or_create(&[("reason", reason)]).inc();
        self.probe_duration.observe(took.as_secs_f64());
    }

    pub fn count_chat_ui(&self, status: &ChatUiStatus, sign: i64) {
        let unwired = status.servers.iter().filter(|server| !server.wired);
        self.unwired_references.inc_by(unwired.map(|_| sign).sum());
    }

    pub fn set_license(&self, license: &License) {
        for state in LicenseState::ALL {
            let gauge = self.license_state.get_or_create(&[("state", state.as_str())]);
            gauge.set((state == license.state).into());
        }
        self.license_expiry.set(license.expires_at.map_or(0, |expiry| expiry.as_second()));
    }
}
