//! The webhook as a process and a server, called directly.

mod caches;
mod callers;
mod certificates;
mod connections;
mod process;
mod requests;

use serde_json::Value;

use crate::harness::{Cluster, direct::review, objects::server_at};

fn good_server() -> Value {
    server_at("docs", "https://docs.example.com/mcp")
}

/// How many requests the webhook has made, apart from its watches and its own registration.
fn api_calls(cluster: &Cluster) -> usize {
    let is_call = |event: &&Value| {
        event["user"]["username"] == "system:serviceaccount:navique-system:mcp-webhook"
            && event["verb"] != "watch"
            && event["objectRef"]["apiGroup"] != "admissionregistration.k8s.io"
    };
    cluster.audit_log().iter().filter(is_call).count()
}

fn good_review() -> String {
    review(&good_server()).to_string()
}
