//! Reviews sent straight to a webhook over TLS.

use std::{
    net::SocketAddr,
    path::Path,
    time::{Duration, Instant},
};

use futures::future::join_all;
use serde_json::Value;
use tokio::runtime;

use crate::{
    Spec,
    harness::{
        Cluster, WEBHOOK,
        direct::{Connection, largest_review, request, review},
        path, repository,
    },
    noop::Noop,
    report::{Target, figure, heading, judge, percentile},
    sample, webhook_cluster,
};

const CONNECTIONS: usize = 32;
const TURNS: usize = 10;

/// The sample as the API server would send it, managed fields included.
fn realistic(cluster: &Cluster, spec: Spec) -> Value {
    let mut object = sample("docs", spec);
    let creation = path("MCPServer", "default") + "?dryRun=All";
    object["metadata"] = cluster.api.post(&creation, &object).ok()["metadata"].take();
    object
}

#[derive(Default)]
struct Load {
    elapsed: Duration,
    times: Vec<Duration>,
}

impl Load {
    /// Sends at least `count` requests from one thread, each connection waiting for its answer.
    fn add(
        &mut self,
        address: SocketAddr,
        ca: &Path,
        request: &[u8],
        connections: usize,
        count: usize,
    ) {
        let runtime = runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let open =
            runtime.block_on(join_all((0..connections).map(|_| Connection::open(address, ca))));
        let callers = open.into_iter().map(async |connection| {
            let (mut connection, mut times) = (connection.unwrap(), Vec::new());
            for _ in 0..count.div_ceil(connections) {
                let start = Instant::now();
                let response = connection.exchange(request).await.unwrap();
                times.push(start.elapsed());
                assert!(response.body.contains(r#""allowed":true"#), "{response:?}");
            }
            times
        });
        let start = Instant::now();
        let times = runtime.block_on(join_all(callers));
        self.elapsed += start.elapsed();
        self.times.extend(times.concat());
    }

    fn per_second(&self) -> f64 {
        self.times.len() as f64 / self.elapsed.as_secs_f64()
    }
}

pub fn throughput(reviews: usize) {
    let cluster = webhook_cluster();
    let (noop, ca) = (Noop::start(&cluster), cluster.webhook_file("ca.crt"));
    let arms = [("noop", noop.address), ("mcp-gate", cluster.address(WEBHOOK))];
    for (route, path, spec) in [
        ("/validate", &*cluster.secret_path(), Spec::Complete),
        ("/mutate", "/mutate", Spec::NeedsDefaults),
    ] {
        let request = request(path, &review(&realistic(&cluster, spec)).to_string());
        let mut loads = arms.map(|_| Load::default());
        for turn in 0..TURNS {
            for arm in [turn % 2, 1 - turn % 2] {
                loads[arm].add(arms[arm].1, &ca, &request, CONNECTIONS, reviews.div_ceil(TURNS));
            }
        }
        let (count, bytes) = (loads[0].times.len(), request.len());
        heading(&format!(
            "Direct {route}: {count} reviews of {bytes} bytes on {CONNECTIONS} connections"
        ));
        for ((arm, _), load) in arms.iter().zip(&loads) {
            let [p50, p99] = [50, 99].map(|percent| percentile(&load.times, percent));
            println!(
                "  {arm:<12} p50 {p50:>6.2} ms   p99 {p99:>6.2} ms   {:.0}/s",
                load.per_second()
            );
        }
        let [noop, ours] = &loads;
        let rate = ours.per_second() / noop.per_second();
        judge("reviews per second over the no-op webhook", rate, "x", Target::AtLeast(0.7));
        let p99 = percentile(&ours.times, 99) / percentile(&noop.times, 99);
        judge("p99 over the no-op webhook", p99, "x", Target::Under(2.0));
    }
}

pub fn memory(soak: usize, largest: usize) {
    let cluster = webhook_cluster();
    let (address, ca) = (cluster.address(WEBHOOK), cluster.webhook_file("ca.crt"));
    let object = realistic(&cluster, Spec::Complete);
    heading("The webhook's resident memory");
    judge("idle", cluster.memory(WEBHOOK, "VmRSS"), " MB", Target::Under(20.0));

    let ordinary = request(&cluster.secret_path(), &review(&object).to_string());
    Load::default().add(address, &ca, &ordinary, CONNECTIONS, soak);
    let name = format!("after {soak} reviews");
    judge(&name, cluster.memory(WEBHOOK, "VmRSS"), " MB", Target::Under(30.0));

    // Bounded means that more callers do not raise the peak, and that the pod's limit holds it.
    let huge = request(&cluster.secret_path(), &largest_review(&object));
    for callers in [largest.div_ceil(4), largest] {
        Load::default().add(address, &ca, &huge, callers, callers);
        let name = format!("peak with {callers} reviews of 24 MiB at once");
        judge(&name, cluster.memory(WEBHOOK, "VmHWM"), " MB", Target::Under(pod_limit()));
    }
    figure("afterwards", cluster.memory(WEBHOOK, "VmRSS"), " MB");
}

/// The chart's memory limit for the webhook, in megabytes.
fn pod_limit() -> f64 {
    let values = std::fs::read_to_string(repository("manifests/chart/values.yaml")).unwrap();
    let values: Value = serde_saphyr::from_str(&values).unwrap();
    let limit = values["webhook"]["resources"]["limits"]["memory"].as_str().unwrap();
    (limit.strip_suffix("Mi").unwrap().parse::<f64>().unwrap() * 1.048_576).floor()
}
