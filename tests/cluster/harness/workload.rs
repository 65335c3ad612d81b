//! Plays the Deployment controller and the kubelet for the Deployment `librechat`, one step at a
//! time. What runs in a pod is up to the test, and ends when it is dropped.

use std::net::IpAddr;

use base64::prelude::*;
use serde_json::{Value, json};

use super::{Namespace, path, until};

const NAME: &str = "librechat";

/// What the kubelet gives to LibreChat's container.
#[derive(Clone)]
pub struct Container {
    /// The text of librechat.yaml.
    pub config: String,
    pub variables: Vec<(String, String)>,
}

struct Pod<T> {
    name: String,
    template: Value,
    process: T,
}

pub struct Workload<T> {
    replicas: usize,
    pods: Vec<Pod<T>>,
    started: usize,
}

impl<T> Workload<T> {
    /// Creates the Deployment, which consents to the ChatUI `chat`.
    pub fn create(namespace: &Namespace, replicas: usize) -> Self {
        namespace.apply(
            json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}}),
        );
        let container = json!({
            "name": NAME, "image": "librechat:v0.8.8-rc1",
            "ports": [{"name": "http", "containerPort": 3080}],
            "readinessProbe": {"httpGet": {"path": "/readyz", "port": "http"}},
        });
        namespace.apply(json!({
            "apiVersion": "apps/v1", "kind": "Deployment",
            "metadata": {"name": NAME, "annotations": {"core.navique.com/chat-ui": "chat"}},
            "spec": {
                "replicas": replicas,
                "selector": {"matchLabels": {"app": NAME}},
                "template": {"metadata": {"labels": {"app": NAME}}, "spec": {"containers": [container]}},
            },
        }));
        Self { replicas, pods: Vec::new(), started: 0 }
    }

    /// The oldest first.
    pub fn running(&self) -> impl Iterator<Item = &T> {
        self.pods.iter().map(|pod| &pod.process)
    }

    /// Waits for a new pod template, and replaces pods until the ChatUI has nothing left to roll out.
    pub fn roll_out(&mut self, namespace: &Namespace, start: impl Fn(&Container) -> (IpAddr, T)) {
        let is_complete = || {
            let chat = namespace.get("ChatUI", "chat").unwrap();
            chat["status"]["conditions"].as_array().into_iter().flatten().any(|condition| {
                condition["type"] == "RolledOut"
                    && condition["reason"] == "Complete"
                    && condition["observedGeneration"] == chat["metadata"]["generation"]
            })
        };
        until("a new pod template", || self.is_outdated(namespace));
        while self.is_outdated(namespace) {
            while self.is_outdated(namespace) {
                self.step(namespace, &start);
            }
            until("the rollout", || is_complete() || self.is_outdated(namespace));
        }
    }

    /// Whether the Deployment is wired, and its pods are not yet those of its template.
    pub fn is_outdated(&self, namespace: &Namespace) -> bool {
        let template = &deployment(namespace)["spec"]["template"];
        template["spec"]["volumes"].is_array()
            && (self.pods.len() != self.replicas
                || self.pods.iter().any(|pod| pod.template != *template))
    }

    /// One step of a rolling update: stops the oldest pod if there is one too many, or starts one.
    pub fn step(&mut self, namespace: &Namespace, start: impl Fn(&Container) -> (IpAddr, T)) {
        let deployment = deployment(namespace);
        let template = &deployment["spec"]["template"];
        if self.pods.len() > self.replicas {
            let Pod { name, process, .. } = self.pods.remove(0);
            drop(process);
            namespace.delete("Pod", &name);
        } else {
            self.started += 1;
            let name = format!("{NAME}-{}", self.started);
            create_pod(namespace, &deployment, &name);
            let (address, process) = start(&container(namespace, &template["spec"]));
            namespace.patch("Pod", &format!("{name}/status"), json!({"status": ready(address)}));
            self.pods.push(Pod { name, template: template.clone(), process });
        }
        let count = self.pods.len();
        let status = json!({
            "observedGeneration": deployment["metadata"]["generation"],
            "replicas": count, "readyReplicas": count, "availableReplicas": count,
            "updatedReplicas": self.pods.iter().filter(|pod| pod.template == *template).count(),
        });
        namespace.patch("Deployment", &format!("{NAME}/status"), json!({"status": status}));
    }
}

fn deployment(namespace: &Namespace) -> Value {
    namespace.get("Deployment", NAME).unwrap()
}

fn create_pod(namespace: &Namespace, deployment: &Value, name: &str) {
    let owned_by = |owner: &Value| {
        let metadata = &owner["metadata"];
        json!([{
            "apiVersion": owner["apiVersion"], "kind": owner["kind"],
            "name": metadata["name"], "uid": metadata["uid"], "controller": true,
        }])
    };
    let spec = &deployment["spec"];
    let set_name = format!("{NAME}-generation-{}", deployment["metadata"]["generation"]);
    let set = namespace.apply(json!({
        "apiVersion": "apps/v1", "kind": "ReplicaSet",
        "metadata": {"name": set_name, "labels": {"app": NAME}, "ownerReferences": owned_by(deployment)},
        "spec": {"selector": spec["selector"], "template": spec["template"]},
    }));
    let mut pod = spec["template"].clone();
    pod["metadata"]["name"] = name.into();
    pod["metadata"]["ownerReferences"] = owned_by(&set);
    namespace.cluster.api.post(&path("Pod", &namespace.name), &pod).ok();
}

/// The status of a pod that is ready.
pub fn ready(address: IpAddr) -> Value {
    let now = jiff::Timestamp::now().strftime("%FT%TZ").to_string();
    json!({
        "phase": "Running",
        "podIP": address,
        "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": now}],
        "containerStatuses": [{
            "name": NAME, "image": NAME, "imageID": "", "ready": true, "started": true,
            "restartCount": 0, "state": {"running": {"startedAt": now}},
        }],
    })
}

fn container(namespace: &Namespace, pod: &Value) -> Container {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let get = |kind, reference: &Value| namespace.get(kind, &text(&reference["name"])).unwrap();
    let value_of = |variable: &Value| match &variable["valueFrom"]["secretKeyRef"] {
        Value::Null => text(&variable["value"]),
        reference => {
            let encoded = text(&get("Secret", reference)["data"][text(&reference["key"])]);
            String::from_utf8(BASE64_STANDARD.decode(encoded).unwrap()).unwrap()
        }
    };
    let variables = pod["containers"][0]["env"].as_array().unwrap().iter();
    Container {
        config: text(&get("ConfigMap", &pod["volumes"][0]["configMap"])["data"]["librechat.yaml"]),
        variables: variables
            .map(|variable| (text(&variable["name"]), value_of(variable)))
            .collect(),
    }
}
