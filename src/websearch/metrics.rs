//! The server's Prometheus metrics. Every label has a fixed set of values.

use std::time::Duration;

use prometheus_client::{
    metrics::{
        counter::Counter,
        family::Family,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};

use super::pii::PiiKinds;

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub struct Metrics {
    calls: Family<Labels<2>, Counter>,
    call_duration: Family<Labels<1>, Histogram>,
    pages: Family<Labels<1>, Counter>,
    redactions: Family<Labels<2>, Counter>,
}

impl Metrics {
    pub fn register(registry: &mut Registry) -> Self {
        let metrics = Self {
            calls: Family::default(),
            call_duration: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.025, 2.0, 12))
            }),
            pages: Family::default(),
            redactions: Family::default(),
        };
        registry.register("calls", "Tool calls", metrics.calls.clone());
        registry.register("call_duration_seconds", "Time of a call", metrics.call_duration.clone());
        registry.register("pages", "Pages that were asked for", metrics.pages.clone());
        registry.register(
            "redactions",
            "Queries and replies that lost personal data of a kind",
            metrics.redactions.clone(),
        );
        metrics
    }

    pub fn call(&self, tool: &'static str, result: &'static str, duration: Duration) {
        self.calls.get_or_create(&[("tool", tool), ("result", result)]).inc();
        self.call_duration.get_or_create(&[("tool", tool)]).observe(duration.as_secs_f64());
    }

    pub fn page(&self, result: &'static str) {
        self.pages.get_or_create(&[("result", result)]).inc();
    }

    pub fn redacted(&self, place: &'static str, kinds: &PiiKinds) {
        for kind in kinds {
            self.redactions.get_or_create(&[("place", place), ("kind", kind.label())]).inc();
        }
    }
}
