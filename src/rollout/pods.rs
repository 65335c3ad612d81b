//! What a Deployment's pods show. Every verdict comes from them, and none from its counters.

use std::{collections::BTreeMap, time::Duration};

use jiff::Timestamp;
use k8s_openapi::{
    api::{
        apps::v1::ReplicaSet,
        core::v1::{self, ContainerStatus, PodSpec, PodTemplateSpec},
    },
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};

use super::{
    pace::later,
    revision::{Parts, Revisions, id_in_checksum, parts_of},
};
use crate::render::deployment::{CHECKSUM, Target, mounted_config_map};

/// Without a readiness probe, a pod is ready as soon as it starts, even if it is about to exit.
const MIN_RUN_WITHOUT_PROBE: Duration = Duration::from_secs(30);
/// A pod on a lost node is never removed, so it stops counting this long after its grace period.
const MAX_LATE_EXIT: Duration = Duration::from_secs(30);
const HASH_LABEL: &str = "pod-template-hash";

#[derive(Clone, Debug, Default)]
pub struct Observed {
    /// The revision that the pod template names.
    pub revision: Option<String>,
    /// A digest of the rest of the pod template.
    pub template: String,
    /// False if no pod will be created, as when the Deployment is scaled to zero.
    pub is_active: bool,
    pub pods: Vec<Pod>,
    /// The parts of each revision that is stored.
    pub revisions: BTreeMap<String, Parts>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pod {
    /// `None` if it has the container's own config.
    pub revision: Option<String>,
    /// Whether it has the Deployment's present pod template.
    pub is_current: bool,
    pub state: PodState,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PodState {
    /// Something other than LibreChat keeps it from being ready, such as an image or a volume.
    Stuck(String),
    /// LibreChat has been running since then, and is not available.
    Starting(Timestamp),
    /// LibreChat has exited twice.
    Crashed,
    Available,
    Terminating,
}

/// How a revision does on the present pod template.
#[derive(Clone, Debug, PartialEq)]
pub enum Health {
    Available,
    Starting,
    Failed,
    /// LibreChat has not had a chance to start, for this reason.
    Stuck(String),
}

/// The ReplicaSets and the pods that a Deployment's selector matches.
#[derive(Default)]
pub struct Workload {
    pub sets: Vec<ReplicaSet>,
    pub pods: Vec<v1::Pod>,
}

impl Workload {
    /// Only the Deployment's own pods: another workload may have the same labels.
    pub fn own_pods<'a>(
        &'a self,
        target: &'a Target,
    ) -> impl Iterator<Item = (&'a ReplicaSet, &'a v1::Pod)> {
        let sets =
            self.sets.iter().filter(|set| is_owned_by(&set.metadata, &target.deployment.metadata));
        sets.flat_map(|set| {
            self.pods
                .iter()
                .filter(|pod| is_owned_by(&pod.metadata, &set.metadata))
                .map(move |pod| (set, pod))
        })
    }
}

fn is_owned_by(object: &ObjectMeta, owner: &ObjectMeta) -> bool {
    object.owner_references.iter().flatten().any(|it| Some(&it.uid) == owner.uid.as_ref())
}

/// Helm 3 can remove our volume and leave our annotation.
fn revision_in(metadata: Option<&ObjectMeta>, spec: Option<&PodSpec>) -> Option<String> {
    mounted_config_map(spec?)?;
    id_in_checksum(metadata?.annotations.as_ref()?.get(CHECKSUM)?).map(str::to_owned)
}

fn without_hash(template: &PodTemplateSpec) -> PodTemplateSpec {
    let mut template = template.clone();
    template.metadata.get_or_insert_default().labels.get_or_insert_default().remove(HASH_LABEL);
    template
}

impl Observed {
    /// Call [`Self::add_revisions`] next.
    pub fn new(target: &Target, workload: &Workload, now: Timestamp) -> Self {
        let spec = target.deployment.spec.clone().unwrap_or_default();
        let (template, min_ready) =
            (without_hash(&spec.template), spec.min_ready_seconds.unwrap_or(0));
        let min_ready = Duration::from_secs(min_ready.unsigned_abs().into());
        let pods = workload.own_pods(target).filter_map(|(set, pod)| {
            let its = set.spec.as_ref().and_then(|spec| spec.template.as_ref());
            Some(Pod {
                revision: revision_in(Some(&pod.metadata), pod.spec.as_ref()),
                is_current: its.is_some_and(|its| without_hash(its) == template),
                state: state_of(pod, &target.container.name, min_ready, now)?,
            })
        });
        let has_sets =
            workload.sets.iter().any(|it| is_owned_by(&it.metadata, &target.deployment.metadata));
        Self {
            pods: pods.collect(),
            revision: revision_in(template.metadata.as_ref(), template.spec.as_ref()),
            template: target.owners_template(),
            is_active: has_sets && spec.replicas != Some(0),
            revisions: BTreeMap::new(),
        }
    }

    /// The ids that the pod template and the pods name.
    pub fn revision_ids(&self) -> impl Iterator<Item = &String> {
        self.pods.iter().flat_map(|pod| &pod.revision).chain(&self.revision)
    }

    /// The revisions of terminating pods, which no ReplicaSet counts any more.
    pub fn terminating_revision_ids(&self) -> impl Iterator<Item = &String> {
        self.pods.iter().filter(|it| it.state == PodState::Terminating).flat_map(|it| &it.revision)
    }

    pub fn add_revisions(&mut self, revisions: &Revisions, salt: &str) {
        for (id, revision) in revisions {
            self.revisions.entry(id.clone()).or_insert_with(|| parts_of(&revision.config, salt));
        }
    }

    /// A pod can change in ways that no watch of ours shows, such as by crashing.
    pub fn poll_interval(&self) -> Option<Duration> {
        let seconds = self.pods.iter().filter_map(|pod| match pod.state {
            PodState::Starting(_) | PodState::Terminating => Some(2),
            PodState::Stuck(_) | PodState::Crashed => Some(10),
            PodState::Available => None,
        });
        seconds.min().map(Duration::from_secs)
    }

    pub(super) fn is_available(&self, revision: Option<&str>) -> bool {
        self.pods
            .iter()
            .any(|pod| pod.state == PodState::Available && pod.revision.as_deref() == revision)
    }

    pub fn has_available_pod(&self) -> bool {
        self.pods.iter().any(|pod| pod.state == PodState::Available)
    }

    /// Whether a pod that is not being deleted has another revision.
    pub(super) fn has_others(&self, revision: Option<&str>) -> bool {
        self.pods
            .iter()
            .any(|pod| pod.state != PodState::Terminating && pod.revision.as_deref() != revision)
    }

    pub(super) fn health(
        &self,
        revision: Option<&str>,
        timeout: Duration,
        now: Timestamp,
    ) -> Health {
        let pods =
            self.pods.iter().filter(|pod| pod.is_current && pod.revision.as_deref() == revision);
        let ranked = pods.filter_map(|pod| match &pod.state {
            PodState::Available => Some((0, Health::Available)),
            PodState::Starting(since) if now < later(*since, timeout) => {
                Some((2, Health::Starting))
            }
            PodState::Starting(_) | PodState::Crashed => Some((1, Health::Failed)),
            PodState::Stuck(why) => Some((3, Health::Stuck(why.clone()))),
            PodState::Terminating => None,
        });
        let best = ranked.min_by_key(|(rank, _)| *rank).map(|(_, health)| health);
        best.unwrap_or_else(|| Health::Stuck("no pod has been created".into()))
    }
}

/// `None` if it has ended.
fn state_of(
    pod: &v1::Pod,
    container: &str,
    min_ready: Duration,
    now: Timestamp,
) -> Option<PodState> {
    let status = pod.status.clone().unwrap_or_default();
    if matches!(status.phase.as_deref(), Some("Succeeded" | "Failed")) {
        return None;
    }
    if let Some(deadline) = &pod.metadata.deletion_timestamp {
        return (now < later(deadline.0, MAX_LATE_EXIT)).then_some(PodState::Terminating);
    }
    let condition = |type_| status.conditions.iter().flatten().find(|it| it.type_ == type_);
    let Some(ours) = status.container_statuses.iter().flatten().find(|it| it.name == container)
    else {
        let why = condition("PodScheduled").and_then(|it| it.reason.clone());
        return Some(PodState::Stuck(why.unwrap_or("Pending".into())));
    };
    let (state, exits) = (ours.state.clone().unwrap_or_default(), exits_of(ours));
    let changed = condition("Ready").and_then(|it| Some(it.last_transition_time.as_ref()?.0));
    let started = state.running.as_ref().and_then(|it| Some(it.started_at.as_ref()?.0));
    let mut containers = pod.spec.iter().flat_map(|spec| &spec.containers);
    let has_probe = containers.any(|it| it.name == container && it.readiness_probe.is_some());
    let needed = if has_probe { min_ready } else { min_ready.max(MIN_RUN_WITHOUT_PROBE) };
    let since = changed.max(started).unwrap_or(now);
    let is_ready = condition("Ready").is_some_and(|it| it.status == "True");
    Some(match state.waiting.and_then(|waiting| waiting.reason) {
        _ if is_ready && (needed.is_zero() || later(since, needed) <= now) => PodState::Available,
        _ if exits >= 2 => PodState::Crashed,
        // It is on its way to being available, so no timeout applies.
        _ if is_ready => PodState::Starting(now),
        _ if ours.ready => PodState::Stuck("another container is not ready".into()),
        Some(reason) if exits == 0 => PodState::Stuck(reason),
        _ => PodState::Starting(since),
    })
}

fn exits_of(container: &ContainerStatus) -> i32 {
    let has_ended = |state: &Option<v1::ContainerState>| {
        state.as_ref().is_some_and(|it| it.terminated.is_some())
    };
    let is_running = container.state.as_ref().is_some_and(|state| state.running.is_some());
    let awaits_restart =
        !is_running && (has_ended(&container.state) || has_ended(&container.last_state));
    container.restart_count.saturating_add(awaits_restart.into())
}
