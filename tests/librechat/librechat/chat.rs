//! A ChatUI whose Deployment has two replicas of the real LibreChat.

use std::net::IpAddr;

use serde_json::{Value, json};

use super::{Installation, Replica, config, mocks};
use crate::{
    harness::workload::{Container, Workload},
    harness::{Cluster, Namespace, objects::resource},
};

pub struct Chat {
    pub namespace: Namespace<'static>,
    pub pods: Workload<Replica>,
    installation: Installation,
}

impl Chat {
    /// The Deployment and the base config, with no ChatUI and no pod yet.
    pub fn new() -> Self {
        let namespace = Cluster::shared().namespace();
        let mut base = config(json!({}));
        base.as_object_mut().unwrap().retain(|key, _| !key.starts_with("mcp"));
        namespace.apply(json!({
            "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "base"},
            "data": {"librechat.yaml": base.to_string()},
        }));
        let pods = Workload::create(&namespace, 2);
        Self { namespace, pods, installation: Installation::new() }
    }

    /// Applies the ChatUI `chat`, with more fields in its spec.
    pub fn apply(&self, fields: Value) {
        let mut spec = json!({"librechat": {
            "deploymentRef": {"name": "librechat"},
            "baseConfigRef": {"name": "base"},
            "publicURL": "http://chat.example.com",
            "rollout": {"minInterval": "0s"},
        }});
        json_patch::merge(&mut spec, &fields);
        self.namespace.apply(resource("ChatUI", "chat", spec));
    }

    /// Replaces the pods until they run all that the reconciler has rendered.
    pub fn roll_out(&mut self) {
        self.pods.roll_out(&self.namespace, |container| start(&self.installation, container));
    }

    /// Starts or stops one pod.
    pub fn step(&mut self) {
        self.pods.step(&self.namespace, |container| start(&self.installation, container));
    }

    pub fn replicas(&self) -> Vec<&Replica> {
        self.pods.running().collect()
    }

    /// Creates a Service that leads to the mock MCP servers, and returns its host name.
    pub fn service(namespace: &Namespace, name: &str) -> String {
        namespace.apply(json!({
            "apiVersion": "v1", "kind": "Service", "metadata": {"name": name},
            "spec": {"selector": {"app": name}, "ports": [{"port": 8080}]},
        }));
        let host = format!("{name}.{}.svc", namespace.name);
        mocks::add_host(&host, mocks::PRIVATE_ADDRESS);
        host
    }
}

fn start(installation: &Installation, container: &Container) -> (IpAddr, Replica) {
    let replica = installation.start(&container.config, &container.variables);
    (replica.address.ip(), replica)
}
