//! How far a Deployment is with its current pod template, by its status.

use k8s_openapi::api::apps::v1::Deployment;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// The Deployment controller has not yet seen the template.
    Unobserved,
    Paused,
    ScaledToZero,
    NoPodAvailable,
    SomePodsAvailable,
    DeadlineExceeded,
    /// Every pod has the template and is available.
    Complete,
}

impl Progress {
    pub fn of(deployment: &Deployment) -> Self {
        let (spec, status) =
            (deployment.spec.as_ref(), deployment.status.clone().unwrap_or_default());
        let wanted = spec.and_then(|spec| spec.replicas).unwrap_or(1);
        let [all, updated, available] =
            [status.replicas, status.updated_replicas, status.available_replicas]
                .map(Option::unwrap_or_default);
        let mut conditions = status.conditions.iter().flatten();
        if status.observed_generation < deployment.metadata.generation {
            Self::Unobserved
        } else if wanted == 0 {
            Self::ScaledToZero
        } else if updated >= wanted && all == updated && available >= updated {
            Self::Complete
        } else if spec.and_then(|spec| spec.paused) == Some(true) {
            Self::Paused
        } else if conditions.any(|it| it.reason.as_deref() == Some("ProgressDeadlineExceeded")) {
            Self::DeadlineExceeded
        } else if available > all.saturating_sub(updated) {
            // More are available than there are old pods, so one of them is new.
            Self::SomePodsAvailable
        } else {
            Self::NoPodAvailable
        }
    }
}
