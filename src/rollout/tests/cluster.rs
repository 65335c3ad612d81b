//! A Deployment with the default rolling update, and a kubelet that reports late.

use std::{collections::BTreeMap, time::Duration};

use fastrand::Rng;
use jiff::Timestamp;

use super::teams::Quality;
use crate::rollout::{
    pods::{Observed, Pod, PodState},
    revision::Parts,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Image {
    Sound(u8),
    Crashing,
    Absent,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    pub revision: Option<String>,
    pub image: Image,
}

#[derive(Debug)]
pub struct ModelPod {
    pub template: Template,
    state: PodState,
    /// What it becomes next, and when its kubelet says so.
    next: Option<(Timestamp, PodState)>,
}

pub struct Cluster {
    pub template: Template,
    /// What a cache that lags may still show.
    pub earlier_template: Template,
    pub replicas: usize,
    pub pods: Vec<ModelPod>,
    pub revisions: BTreeMap<String, Parts>,
}

impl Cluster {
    /// One pod runs the container's own config.
    pub fn new() -> Self {
        let template = Template { revision: None, image: Image::Sound(0) };
        let pods =
            vec![ModelPod { template: template.clone(), state: PodState::Available, next: None }];
        Self {
            earlier_template: template.clone(),
            template,
            replicas: 1,
            pods,
            revisions: BTreeMap::new(),
        }
    }

    pub fn parts(&self, revision: Option<&str>) -> Option<&Parts> {
        self.revisions.get(revision?)
    }

    pub fn is_serving(&self) -> bool {
        self.pods.iter().any(|pod| pod.state == PodState::Available)
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.pods.iter().filter_map(|pod| Some(pod.next.as_ref()?.0)).min()
    }

    /// A pod that serves fails its readiness probe for a while.
    pub fn disturb(&mut self, now: Timestamp, rng: &mut Rng) {
        let serving =
            Vec::from_iter(self.pods.iter_mut().filter(|pod| pod.state == PodState::Available));
        if let Some(pod) = rng.choice(serving) {
            pod.state = PodState::Starting(now);
            pod.next = Some((now + Duration::from_secs(rng.u64(5..60)), PodState::Available));
        }
    }

    /// Lets the kubelet and the controllers act. Returns whether anything has changed.
    pub fn tick(&mut self, now: Timestamp, rng: &mut Rng) -> bool {
        let mut is_changed = false;
        self.pods.retain_mut(|pod| {
            let Some((_, state)) = pod.next.take_if(|(time, _)| *time <= now) else { return true };
            is_changed = true;
            std::mem::replace(&mut pod.state, state) != PodState::Terminating
        });
        loop {
            let active = || {
                self.pods.iter().enumerate().filter(|(_, pod)| pod.state != PodState::Terminating)
            };
            let (new, old): (Vec<_>, Vec<_>) =
                active().partition(|(_, pod)| pod.template == self.template);
            let available = active().filter(|(_, pod)| pod.state == PodState::Available).count();
            let new_available =
                new.iter().filter(|(_, pod)| pod.state == PodState::Available).count();
            let unready = |pods: &[(usize, &ModelPod)]| {
                pods.iter().find(|(_, pod)| pod.state != PodState::Available).map(|it| it.0)
            };
            // As the controller does, it counts every old pod as if it were available.
            let has_spare = old.len() + new_available > self.replicas;
            let surplus = match new.len() > self.replicas {
                true => unready(&new).or(Some(new[0].0)),
                false => unready(&old)
                    .or(old.first().filter(|_| available > self.replicas).map(|it| it.0))
                    .filter(|_| has_spare),
            };
            if let Some(index) = surplus {
                let gone = (now + Duration::from_secs(rng.u64(1..30)), PodState::Terminating);
                (self.pods[index].state, self.pods[index].next) =
                    (PodState::Terminating, Some(gone));
            } else if new.len() < self.replicas && new.len() + old.len() <= self.replicas {
                let pod = self.new_pod(now, rng);
                self.pods.push(pod);
            } else {
                return is_changed;
            }
            is_changed = true;
        }
    }

    fn new_pod(&self, now: Timestamp, rng: &mut Rng) -> ModelPod {
        let parts = self.parts(self.template.revision.as_deref()).into_iter().flatten();
        let worst = parts.map(|(_, version)| Quality::of(version)).max().unwrap_or(Quality::Sound);
        let (state, next) = match (self.template.image, worst) {
            (Image::Absent, _) => (PodState::Stuck("ImagePullBackOff".into()), None),
            (Image::Crashing, _) | (_, Quality::Crashing) => {
                (PodState::Starting(now), Some(PodState::Crashed))
            }
            (_, Quality::Hanging) => (PodState::Starting(now), None),
            (_, Quality::Sound) => (PodState::Starting(now), Some(PodState::Available)),
        };
        let reported_at = now + Duration::from_secs(rng.u64(5..70));
        ModelPod { template: self.template.clone(), state, next: next.map(|it| (reported_at, it)) }
    }

    /// Pods are listed anew each time, but the Deployment comes from a cache.
    pub fn observe(&self, is_stale: bool) -> Observed {
        let template = if is_stale { &self.earlier_template } else { &self.template };
        let pods = self.pods.iter().map(|pod| Pod {
            revision: pod.template.revision.clone(),
            is_current: pod.template == *template,
            state: pod.state.clone(),
        });
        Observed {
            revision: template.revision.clone(),
            template: format!("{:?}", template.image),
            is_active: true,
            pods: pods.collect(),
            revisions: BTreeMap::new(),
        }
    }
}
