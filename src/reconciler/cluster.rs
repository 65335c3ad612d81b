//! The pass over what the whole cluster shares: the standing, the catalog, and the PlatformConfig's
//! status. What it must remember across restarts is kept in one ConfigMap.

use std::{sync::Arc, time::Duration};

use anyhow::Context as _;
use jiff::Timestamp;
use k8s_openapi::{api::core::v1::ConfigMap, apimachinery::pkg::apis::meta::v1::Time};
use kube::{Api, api::PostParams};
use parking_lot::Mutex;
use serde_json::json;

use super::{
    MANAGED_BY, MANAGER,
    catalog::{self, Lingering},
    context::Context,
    queue::Queue,
    readers::Input,
    standing::Memory,
    status::{self, State},
};
use crate::{
    api::{
        CatalogStatus, LicenseState, LicenseStatus, OPERATOR_NAMESPACE, PLATFORM_CONFIG_NAME,
        PlatformConfig, PlatformConfigStatus, Settings,
    },
    catalog::{ENTRIES, NAMESPACE},
    license::{Installed, License},
    policy::check_settings,
};

const STATE: &str = "mcp-gate-state";
const STATE_KEY: &str = "state.json";
/// A timer does not follow the wall clock, by which licenses expire.
const LONGEST_SLEEP: Duration = Duration::from_secs(300);

pub struct Cluster {
    pub queue: Queue<&'static str>,
    pub installed: Mutex<Installed>,
    pub config: Mutex<Option<PlatformConfig>>,
    pub lingering: Lingering,
    memory: Mutex<Memory>,
    saved: Mutex<Memory>,
}

impl Cluster {
    pub fn new() -> Self {
        Self {
            queue: Queue::new("cluster"),
            installed: Mutex::new(Installed::Absent),
            config: Mutex::default(),
            lingering: Lingering::default(),
            memory: Mutex::default(),
            saved: Mutex::default(),
        }
    }

    pub fn wake(&self) {
        self.wake_after(Duration::ZERO);
    }

    pub fn wake_after(&self, delay: Duration) {
        self.queue.add_after(PLATFORM_CONFIG_NAME, delay.min(LONGEST_SLEEP));
    }
}

/// Must succeed before any other pass runs, or a restart would unwire what is retained.
pub async fn restore(context: &Context) -> anyhow::Result<()> {
    let stored = context.api::<ConfigMap>(Some(OPERATOR_NAMESPACE)).get_opt(STATE).await;
    let stored = stored.with_context(|| format!("cannot read ConfigMap {STATE}"))?;
    let memory = match stored.and_then(|stored| stored.data?.remove(STATE_KEY)) {
        None => Memory::default(),
        Some(text) => serde_json::from_str(&text).unwrap_or_else(|error| {
            tracing::error!(name = STATE, %error, "ignoring a malformed ConfigMap");
            Memory::default()
        }),
    };
    context.available.write().clone_from(&memory.available);
    context.cluster.saved.lock().clone_from(&memory);
    *context.cluster.memory.lock() = memory;
    advance(context);
    Ok(())
}

async fn save(context: &Context) -> anyhow::Result<()> {
    let memory = context.cluster.memory.lock().clone();
    if memory == *context.cluster.saved.lock() {
        return Ok(());
    }
    let state: ConfigMap = serde_json::from_value(json!({
        "metadata": {"name": STATE, "labels": {MANAGED_BY: MANAGER}},
        "data": {STATE_KEY: serde_json::to_string(&memory)?},
    }))?;
    let (api, parameters) = (context.api(Some(OPERATOR_NAMESPACE)), PostParams::default());
    let stored = match api.replace(STATE, &parameters, &state).await {
        Err(kube::Error::Api(status)) if status.is_not_found() => {
            api.create(&parameters, &state).await
        }
        stored => stored,
    };
    stored.with_context(|| format!("cannot write ConfigMap {STATE}"))?;
    *context.cluster.saved.lock() = memory;
    Ok(())
}

/// Brings the standing up to now, and returns the PlatformConfig that went into it.
fn advance(context: &Context) -> Option<PlatformConfig> {
    let (cluster, delay, now) =
        (&context.cluster, context.options.revocation_delay, Timestamp::now());
    let (installed, config) = (cluster.installed.lock().clone(), cluster.config.lock().clone());
    let mut memory = cluster.memory.lock();
    let standing = memory.advance(&installed, config.as_ref().map(|c| &c.spec.mcp), now, delay);
    if let Some(moment) = memory.next_change(now, delay) {
        cluster.wake_after(moment.duration_since(now).unsigned_abs());
    }
    context.metrics.set_license(&standing.current.license);
    if standing != *context.standing() {
        let (license, is_retaining) = (&standing.current.license.note, standing.retained.is_some());
        tracing::info!(license, is_retaining, "the license or the settings have changed");
        *context.standing.write() = Arc::new(standing);
        context.wake_all();
    }
    config
}

/// Saved before the servers hear of it, so that a restart cannot take it back.
pub async fn set_available(
    context: &Context,
    key: &'static str,
    is_available: bool,
) -> anyhow::Result<()> {
    let available = {
        let available = &mut context.cluster.memory.lock().available;
        available.retain(|other| other != key);
        available.extend(is_available.then(|| key.to_owned()));
        available.clone()
    };
    save(context).await?;
    if available != *context.available.read() {
        *context.available.write() = available;
        context.wake_readers_of(&Input::Release(key));
    }
    Ok(())
}

pub async fn reconcile(context: &Context) -> anyhow::Result<()> {
    let config = advance(context);
    // Each step runs even if an earlier one failed, and the first failure has the pass retried.
    let mut outcome = save(context).await;
    let mut releases = Vec::new();
    for entry in ENTRIES {
        let (status, deployed) = catalog::reconcile(context, entry).await;
        releases.push(status);
        outcome = outcome.and(deployed);
    }
    if let Some(config) = config {
        outcome = outcome.and(report(context, &config, releases).await);
    }
    outcome
}

async fn report(
    context: &Context,
    config: &PlatformConfig,
    catalog: Vec<CatalogStatus>,
) -> anyhow::Result<()> {
    let license = &context.standing().current.license;
    let ready = ready(&config.spec.mcp, license, &catalog);
    let states = [("Licensed", licensed(license)), ("Ready", ready)];
    // An Event on a cluster-scoped object goes to the namespace `default`, which may not be ours.
    let is_confined = context.options.scopes != [None];
    let states = states.map(|(type_, s)| (type_, if is_confined { s.without_event() } else { s }));
    let new = PlatformConfigStatus {
        license: Some(LicenseStatus {
            state: license.state,
            features: license.features.iter().cloned().collect(),
            expires_at: license.expires_at.map(Time),
        }),
        catalog,
        conditions: Vec::new(),
        observed_generation: config.metadata.generation,
    };
    let old = config.status.clone().unwrap_or_default();
    status::write(Api::all(context.client.clone()), config, old, new, &states).await
}

fn licensed(license: &License) -> State {
    let (reason, note) = (license.state.as_str(), &license.note);
    match license.state {
        LicenseState::Valid => State::holds(reason, note),
        LicenseState::Grace => State::holds(reason, format!("{note}; renew it")).with_warning(),
        LicenseState::Invalid => State::fails(reason, format!("{note}; install it again")),
        LicenseState::Community => {
            let state = State::fails(reason, format!("{note}; OAuth and the catalog need one"));
            if license.expires_at.is_some() { state } else { state.without_event() }
        }
    }
}

fn ready(settings: &Settings, license: &License, catalog: &[CatalogStatus]) -> State {
    let missing = catalog.iter().find(|release| release.references > 0 && !release.ready);
    let unusable = check_settings(settings);
    if !unusable.is_empty() {
        let faults = unusable.iter().map(|found| format!("{}: {}", found.field, found.text()));
        State::fails("SettingsUnusable", Vec::from_iter(faults).join(". "))
    } else if license.state == LicenseState::Invalid {
        State::fails("LicenseInvalid", "see the condition Licensed").without_event()
    } else if let Some(CatalogStatus { key, .. }) = missing {
        let message = format!("{key} is not available; see `kubectl get pods -n {NAMESPACE}`");
        State::fails("CatalogUnavailable", message)
    } else {
        State::holds("Ready", "every bundled server that is in use is available")
    }
}
