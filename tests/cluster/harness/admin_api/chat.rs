//! A ChatUI whose two pods are stand-ins for the admin API.

use std::net::IpAddr;

use serde_json::{Value, json};

use super::{AdminApi, AdminPod, EMAIL, PASSWORD};
use crate::harness::{
    Namespace, documents,
    objects::{resource, server},
    workload::{Container, Workload},
};

pub struct AudienceChat<'a> {
    pub namespace: Namespace<'a>,
    pub api: AdminApi,
    pub pods: Workload<(AdminPod, Container)>,
}

/// A server whose headers are in the Secret `key`.
pub fn limited_server(name: &str, url: &str, audience: Value) -> Value {
    let external = json!({"url": url, "headersSecretRef": {"name": "key"}});
    server(name, json!({"mode": "external", "external": external, "audience": audience}))
}

/// Waits until the server's condition Live has this reason, and returns its message.
#[track_caller]
pub fn await_live(namespace: &Namespace, name: &str, reason: &str) -> String {
    let message = |server: &Value| {
        let mut conditions = server["status"]["conditions"].as_array()?.iter();
        let live = conditions.find(|condition| condition["type"] == "Live")?;
        let is_current = live["observedGeneration"] == server["metadata"]["generation"];
        (is_current && live["reason"] == reason)
            .then(|| live["message"].as_str().unwrap().to_owned())
    };
    message(&namespace.wait_for("MCPServer", name, |server| message(server).is_some())).unwrap()
}

impl<'a> AudienceChat<'a> {
    /// The Deployment and the Secrets, with no ChatUI and no pod yet.
    pub fn new(namespace: Namespace<'a>) -> Self {
        let pods = Workload::create(&namespace, 2);
        let chat = Self { namespace, api: AdminApi::new(), pods };
        chat.set_secret("login", json!({"email": EMAIL, "password": PASSWORD}));
        chat.set_secret("key", json!({"X-Key": "the-first-key"}));
        chat
    }

    pub fn set_secret(&self, name: &str, data: Value) {
        self.namespace.apply(json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data}));
    }

    /// Applies the ChatUI `chat` with these servers.
    pub fn apply(&self, servers: &[impl AsRef<str>]) {
        let references =
            Value::from_iter(servers.iter().map(|name| json!({"name": name.as_ref()})));
        let librechat = json!({
            "deploymentRef": {"name": "librechat"},
            "adminAPI": {"credentialsSecretRef": {"name": "login"}, "port": self.api.port()},
            "rollout": {"minInterval": "0s"},
        });
        self.namespace.apply(resource(
            "ChatUI",
            "chat",
            json!({"mcpRefs": references, "librechat": librechat}),
        ));
    }

    pub fn roll_out(&mut self) {
        self.pods.roll_out(&self.namespace, |container| start(&self.api, container));
    }

    /// Starts or stops one pod.
    pub fn step(&mut self) {
        self.pods.step(&self.namespace, |container| start(&self.api, container));
    }
}

/// Fails if the pod would start with a server both in its file and in an override.
fn start(api: &AdminApi, container: &Container) -> (IpAddr, (AdminPod, Container)) {
    let file = documents(&container.config).remove(0);
    for name in api.database().overrides.values().flat_map(|servers| servers.keys()) {
        assert!(file["mcpServers"][name].is_null(), "{name} is in both places");
    }
    let pod = api.start_pod();
    (pod.address, (pod, container.clone()))
}
