//! The manifests that every component of a release has, safe under restricted Pod Security.

use serde_json::{Value, json};

use super::{entry::Entry, release::LABEL};
use crate::api::CATALOG_NAMESPACE;

/// The port of every component's container and Service.
pub const PORT: u16 = 8080;

pub fn metadata(entry: &Entry, name: &str) -> Value {
    json!({
        "name": name,
        "namespace": CATALOG_NAMESPACE,
        "labels": {LABEL: entry.key, "app.kubernetes.io/managed-by": "mcp-gate"},
    })
}

/// One program of a release. Its Deployment, Service and NetworkPolicy share its name.
pub struct Component<'a> {
    pub entry: &'a Entry,
    pub name: &'a str,
    /// The numeric user and group that its image's files belong to. `None` leaves both to the
    /// platform.
    pub user: Option<u32>,
}

impl Component<'_> {
    pub fn pod_labels(&self) -> Value {
        json!({LABEL: self.entry.key, "app.kubernetes.io/name": self.name})
    }

    /// Completes a pod template with its labels and a restricted security context.
    pub fn deployment(&self, mut template: Value) -> Value {
        let confined = json!({
            "metadata": {"labels": self.pod_labels()},
            "spec": {
                "automountServiceAccountToken": false,
                // A Service named searxng would set SEARXNG_PORT, which SearXNG reads as its own.
                "enableServiceLinks": false,
                "securityContext": {
                    "runAsNonRoot": true,
                    "runAsUser": self.user,
                    "runAsGroup": self.user,
                    "fsGroup": self.user,
                    "seccompProfile": {"type": "RuntimeDefault"},
                },
            },
        });
        // A merge patch leaves out the fields that are null.
        json_patch::merge(&mut template, &confined);
        json!({
            "apiVersion": "apps/v1",
            "kind": "Deployment",
            "metadata": metadata(self.entry, self.name),
            "spec": {
                "replicas": 1,
                "revisionHistoryLimit": 2,
                "selector": {"matchLabels": self.pod_labels()},
                "template": template,
            },
        })
    }

    /// Completes a container with its name, its probes and a restricted security context.
    pub fn container(&self, mut container: Value, probe_port: &str, ready_path: &str) -> Value {
        let alive = json!({"path": "/healthz", "port": probe_port});
        let ready = json!({"path": ready_path, "port": probe_port});
        let confined = json!({
            "name": self.name,
            "startupProbe":
                {"httpGet": alive, "timeoutSeconds": 5, "periodSeconds": 2, "failureThreshold": 90},
            "livenessProbe": {"httpGet": alive, "timeoutSeconds": 5, "failureThreshold": 6},
            "readinessProbe": {"httpGet": ready, "timeoutSeconds": 5, "periodSeconds": 5},
            // Keeps serving until the Service has stopped sending it connections.
            "lifecycle": {"preStop": {"sleep": {"seconds": 3}}},
            "securityContext": {
                "allowPrivilegeEscalation": false,
                "readOnlyRootFilesystem": true,
                "capabilities": {"drop": ["ALL"]},
            },
        });
        json_patch::merge(&mut container, &confined);
        container
    }

    pub fn service(&self) -> Value {
        json!({
            "apiVersion": "v1",
            "kind": "Service",
            "metadata": metadata(self.entry, self.name),
            "spec": {
                "type": "ClusterIP",
                "selector": self.pod_labels(),
                "ports": [{"name": "http", "port": PORT, "targetPort": "http", "protocol": "TCP"}],
            },
        })
    }

    /// Allows ingress from `peer` only. Without a peer, all ingress is denied.
    pub fn network_policy(&self, peer: Option<Value>) -> Value {
        let mut spec =
            json!({"podSelector": {"matchLabels": self.pod_labels()}, "policyTypes": ["Ingress"]});
        // A rule with an empty `from` would admit everybody.
        if let Some(peer) = peer {
            spec["ingress"] =
                json!([{"from": [peer], "ports": [{"port": PORT, "protocol": "TCP"}]}]);
        }
        json!({
            "apiVersion": "networking.k8s.io/v1",
            "kind": "NetworkPolicy",
            "metadata": metadata(self.entry, self.name),
            "spec": spec,
        })
    }
}
