//! The admission metrics. Every label comes from a closed set.

use std::time::Duration;

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        histogram::{Histogram, exponential_buckets},
    },
    registry::{Registry, Unit},
};

use super::{
    request::{Hook, ResourceKind},
    response::Outcome,
};
use crate::{api::AdmissionMode, policy::Finding};

type Labels<const N: usize> = [(&'static str, &'static str); N];

#[derive(Clone, Copy)]
pub enum Failure {
    BadRequest,
    TooLarge,
    TooSlow,
    UnknownCaller,
    AccessReview,
    ServerLookup,
}

impl Failure {
    const ALL: [Self; 6] = [
        Self::BadRequest,
        Self::TooLarge,
        Self::TooSlow,
        Self::UnknownCaller,
        Self::AccessReview,
        Self::ServerLookup,
    ];

    fn labels(self) -> Labels<1> {
        let reason = match self {
            Self::BadRequest => "bad_request",
            Self::TooLarge => "too_large",
            Self::TooSlow => "too_slow",
            Self::UnknownCaller => "unknown_caller",
            Self::AccessReview => "access_review",
            Self::ServerLookup => "server_lookup",
        };
        [("reason", reason)]
    }
}

pub struct Metrics {
    reviews: Family<Labels<2>, Counter>,
    findings: Family<Labels<3>, Counter>,
    failures: Family<Labels<1>, Counter>,
    mutate_duration: Histogram,
    validate_duration: Histogram,
}

impl Metrics {
    pub fn new(registry: &mut Registry) -> Self {
        // From 0.1 ms to 6.6 s.
        let durations = Family::<Labels<1>, Histogram>::new_with_constructor(|| {
            Histogram::new(exponential_buckets(0.0001, 4.0, 9))
        });
        let metrics = Self {
            reviews: Family::default(),
            findings: Family::default(),
            failures: Family::default(),
            mutate_duration: durations.get_or_create_owned(&[("hook", "mutate")]),
            validate_duration: durations.get_or_create_owned(&[("hook", "validate")]),
        };
        // These start at zero, so that an alert sees the first event as a rise.
        for outcome in Outcome::ALL {
            for kind in [ResourceKind::McpServer, ResourceKind::ChatUi] {
                metrics.reviews.get_or_create_owned(&review_labels(kind, outcome));
            }
        }
        for failure in Failure::ALL {
            metrics.failures.get_or_create_owned(&failure.labels());
        }

        let registry = registry.sub_registry_with_prefix("admission");
        registry.register("reviews", "Specs that were judged", metrics.reviews.clone());
        registry.register(
            "findings",
            "Findings, whatever the mode made of them",
            metrics.findings.clone(),
        );
        registry.register("errors", "Refused requests and failed calls", metrics.failures.clone());
        registry.register_with_unit(
            "duration",
            "Time to answer a review",
            Unit::Seconds,
            durations,
        );
        metrics
    }

    pub fn count_review(
        &self,
        kind: ResourceKind,
        outcome: Outcome,
        findings: &[Finding],
        mode: AdmissionMode,
    ) {
        self.reviews.get_or_create(&review_labels(kind, outcome)).inc();
        for Finding { rule, severity, .. } in findings {
            let severity = severity.as_str();
            let labels = [("rule", rule.id), ("severity", severity), ("mode", mode.as_str())];
            self.findings.get_or_create(&labels).inc();
        }
    }

    pub fn count_failure(&self, failure: Failure) {
        self.failures.get_or_create(&failure.labels()).inc();
    }

    pub fn observe_duration(&self, hook: Hook, duration: Duration) {
        let histogram = match hook {
            Hook::Mutate => &self.mutate_duration,
            Hook::Validate => &self.validate_duration,
        };
        histogram.observe(duration.as_secs_f64());
    }
}

fn review_labels(kind: ResourceKind, outcome: Outcome) -> Labels<2> {
    [("kind", kind.as_str()), ("decision", outcome.as_str())]
}
