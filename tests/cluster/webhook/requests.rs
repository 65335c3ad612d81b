//! Bodies that no API server would send.

use serde_json::json;

use super::{good_review, good_server};
use crate::harness::{
    Cluster, WEBHOOK, block_on,
    direct::{largest_review, request_head, review},
};

const ROUTES: [&str; 2] = ["/mutate", "/validate"];

#[test]
fn a_body_that_is_no_review_gets_a_400() {
    let good = good_review();
    let bodies = [
        "",
        "hello",
        "null",
        "[]",
        "{}",
        r#"{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview"}"#,
        &good[..good.len() - 1],
        &good.replace("admission.k8s.io/v1", "admission.k8s.io/v1beta1"),
        &good.replace("AdmissionReview", "ConversionReview"),
        &good.replace(r#""uid""#, r#""id""#),
        &"[".repeat(100_000),
    ];
    let cluster = Cluster::exclusive();
    let mut connection = cluster.connect(WEBHOOK);
    for route in ["/mutate", &cluster.secret_path()] {
        for body in bodies {
            let response = connection.post(route, body);
            assert_eq!(response.code, 400, "{body}");
            assert!(response.body.contains("AdmissionReview"), "{response:?}");
        }
        let verdict = connection.post(route, &good).verdict();
        assert_eq!(verdict["uid"], review(&good_server())["request"]["uid"]);
    }
}

#[test]
fn a_deletion_passes_even_if_a_configuration_sends_it() {
    let mut review = review(&good_server());
    review["request"]["operation"] = json!("DELETE");
    review["request"]["oldObject"] = review["request"]["object"].take();
    review["request"]["oldObject"]["spec"] = json!("invalid");
    for route in ROUTES {
        let verdict = Cluster::shared().connect(WEBHOOK).post(route, &review).verdict();
        assert_eq!(verdict, json!({"uid": review["request"]["uid"], "allowed": true}));
    }
}

#[test]
fn the_limit_is_answered_and_one_byte_more_gets_a_413_before_it_is_sent() {
    let largest = largest_review(&good_server());
    let cluster = Cluster::shared();
    assert_eq!(cluster.connect(WEBHOOK).post("/validate", &largest).verdict()["allowed"], true);
    for route in ROUTES {
        let head = request_head(route, largest.len() + 1);
        let response = block_on(cluster.connect(WEBHOOK).exchange(head.as_bytes())).unwrap();
        assert_eq!((response.code, response.body.trim()), (413, "the body is larger than 24 MiB"));
    }
}

#[test]
fn a_caller_that_sends_too_much_without_looking_still_gets_its_413() {
    let response = Cluster::shared().connect(WEBHOOK).post("/validate", " ".repeat(25 << 20));
    assert_eq!(response.code, 413);
}

#[cfg(target_os = "linux")]
#[test]
fn largest_reviews_that_arrive_together_are_not_all_held_in_memory() {
    const CALLERS: usize = 10;
    let (cluster, replica) = (Cluster::shared(), "mcp-webhook.memory");
    cluster.start_daemon(replica, &[]);
    let idle = cluster.memory(replica, "VmRSS");
    let request = crate::harness::direct::request("/validate", &largest_review(&good_server()));
    let mut connections = [(); CALLERS].map(|()| cluster.connect(replica));
    let calls = connections.iter_mut().map(|connection| connection.exchange(&request));
    let responses = block_on(futures::future::join_all(calls));

    // On a slow machine, the last in the queue run out of time.
    let codes: Vec<_> = responses.iter().flatten().map(|response| response.code).collect();
    assert!(
        codes.contains(&200) && codes.iter().all(|code| [200, 408].contains(code)),
        "{codes:?}"
    );
    let growth = cluster.memory(replica, "VmHWM") - idle;
    assert!(growth < (CALLERS * 24 / 2) as f64, "it grew by {growth} MB");
    cluster.stop_daemon(replica);
}
