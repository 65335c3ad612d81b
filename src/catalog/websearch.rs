//! The Kubernetes objects of the `websearch` entry: mcp-websearch, and a SearXNG for it alone.

use aws_lc_rs::digest::{SHA256, digest};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{
    entry::{Entry, secret_name},
    manifest::{Component, PORT, metadata},
    release::{Release, SECRET_KEY},
};
use crate::api::{CATALOG_NAMESPACE, Footprint};

const SEARXNG_SETTINGS: &str = include_str!("searxng-settings.yml");
/// Python's logging configuration, which SearXNG's web server (Granian) applies before it loads
/// SearXNG. SearXNG logs the URLs of failed requests, query included, and has no setting against
/// that. So the root logger prints only each record's level and origin. Its formatter is a plain
/// string, because a `logging.Formatter` would append tracebacks, which quote URLs too.
const SEARXNG_LOGGING: &str = include_str!("searxng-logging.json");

pub fn objects(entry: &Entry, release: &Release) -> Vec<Value> {
    let user = |id| (!release.sources.platform_assigns_users).then_some(id);
    let server = Component { entry, name: "websearch", user: user(65532) };
    let searxng = Component { entry, name: "searxng", user: user(977) };
    let referrers = (!release.namespaces.is_empty()).then(|| {
        json!({"namespaceSelector": {"matchExpressions": [
            {"key": "kubernetes.io/metadata.name", "operator": "In", "values": release.namespaces},
        ]}})
    });
    vec![
        server.network_policy(referrers),
        searxng.network_policy(Some(json!({"podSelector": {"matchLabels": server.pod_labels()}}))),
        json!({
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": metadata(entry, searxng.name),
            "data": {"settings.yml": SEARXNG_SETTINGS, "logging.json": SEARXNG_LOGGING},
        }),
        server.service(),
        searxng.service(),
        server_deployment(&server, &searxng, release),
        searxng_deployment(&searxng, release),
    ]
}

fn server_deployment(server: &Component, searxng: &Component, release: &Release) -> Value {
    // The requests follow the benchmark in docs/websearch.md. The limits leave room for the
    // largest pages, and in `full` for the model of --redact-names.
    let (footprint, cpu, memory, memory_limit) = match release.footprint {
        Footprint::Full => ("full", "500m", "256Mi", "1536Mi"),
        Footprint::Minimal => ("minimal", "50m", "64Mi", "512Mi"),
    };
    let mut args = vec![
        format!("--footprint={footprint}"),
        format!("--searxng-url=http://{}.{CATALOG_NAMESPACE}.svc:{PORT}", searxng.name),
    ];
    args.extend_from_slice(&release.sources.websearch_args);
    let container = json!({
        "image": release.sources.websearch_image,
        "args": args,
        "ports": [
            {"name": "http", "containerPort": PORT, "protocol": "TCP"},
            {"name": "probes", "containerPort": 8081, "protocol": "TCP"},
        ],
        "resources": {
            "requests": {"cpu": cpu, "memory": memory},
            "limits": {"memory": memory_limit},
        },
    });
    server.deployment(json!({
        "spec": {"containers": [server.container(container, "probes", "/readyz")]},
    }))
}

fn searxng_deployment(searxng: &Component, release: &Release) -> Value {
    let secret = json!({"name": secret_name(searxng.entry), "key": SECRET_KEY});
    let pod_address = json!({"apiVersion": "v1", "fieldPath": "status.podIP"});
    let container = json!({
        "image": release.sources.searxng_image,
        "env": [
            {"name": "SEARXNG_SECRET", "valueFrom": {"secretKeyRef": secret}},
            // Its default, `::`, fails on nodes without IPv6, and `0.0.0.0` is out of reach on a
            // cluster without IPv4.
            {"name": "GRANIAN_HOST", "valueFrom": {"fieldRef": pod_address}},
            {"name": "GRANIAN_LOG_CONFIG", "value": "/etc/searxng/logging.json"},
        ],
        "ports": [{"name": "http", "containerPort": PORT, "protocol": "TCP"}],
        "resources": {"requests": {"cpu": "50m", "memory": "192Mi"}, "limits": {"memory": "1Gi"}},
        "volumeMounts": [
            {"name": "settings", "mountPath": "/etc/searxng", "readOnly": true},
            {"name": "tmp", "mountPath": "/tmp"},
            {"name": "cache", "mountPath": "/var/cache/searxng"},
        ],
    });
    // SearXNG reads these files only at start-up, so a change must trigger a rollout.
    let files = [SEARXNG_SETTINGS, SEARXNG_LOGGING].concat();
    let checksum = BASE64_STANDARD.encode(digest(&SHA256, files.as_bytes()));
    searxng.deployment(json!({
        "metadata": {"annotations": {"core.navique.com/settings-checksum": checksum}},
        "spec": {
            "containers": [searxng.container(container, "http", "/healthz")],
            "volumes": [
                {"name": "settings", "configMap": {"name": searxng.name}},
                {"name": "tmp", "emptyDir": {"sizeLimit": "256Mi"}},
                {"name": "cache", "emptyDir": {"sizeLimit": "256Mi"}},
            ],
        },
    }))
}
