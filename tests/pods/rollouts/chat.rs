//! A namespace with the LibreChat stand-in, a base config, the server `docs`, and a ChatUI.

use std::{collections::BTreeSet, ops::Deref};

use serde_json::{Value, json};

use crate::harness::{Cluster, Namespace, PodHistory, ensure, eventually, server};

/// The stand-in exits on a config that holds this.
pub const CRASH: &str = "crash-the-pod";
/// It exits after five seconds on this one.
pub const CRASH_LATER: &str = "crash-later";
/// It never gets ready on this one, so the rollout lasts until [`Chat::time_out`].
pub const HANG: &str = "hang-the-pod";
pub const CHART: &str = "tests/pods/chat-chart";

pub struct Chat(pub Namespace);

impl Deref for Chat {
    type Target = Namespace;

    fn deref(&self) -> &Namespace {
        &self.0
    }
}

impl Chat {
    /// Returns once the first revision is complete.
    pub fn start(cluster: &Cluster, prefix: &str) -> Self {
        Self::start_with(cluster, prefix, "helm", "")
    }

    /// Installs the chart with this Helm and these flags.
    pub fn start_with(cluster: &Cluster, prefix: &str, helm: &str, flags: &str) -> Self {
        Self::start_as(&Self::manifest(), cluster.namespace(prefix), helm, flags)
    }

    pub fn start_as(chat_ui: &Value, namespace: Namespace, helm: &str, flags: &str) -> Self {
        let chat = Self(namespace);
        chat.helm_program(helm, "install chat").arg(CHART).args(flags).ok();
        chat.apply(include_str!("inputs.yaml")).ok();
        chat.apply(&chat_ui.to_string()).ok();
        chat.await_complete("first-welcome");
        chat
    }

    /// The ChatUI. It takes servers from every namespace, and its pace holds nothing up.
    pub fn manifest() -> Value {
        let librechat = json!({
            "baseConfigRef": {"name": "base"},
            "deploymentRef": {"name": "chat"},
            "rollout": {"minInterval": "1s"},
        });
        json!({
            "apiVersion": "core.navique.com/v1alpha1",
            "kind": "ChatUI",
            "metadata": {"name": "chat"},
            "spec": {
                "mcpRefs": [{"name": "docs"}],
                "allowedServers": [{"namespaceSelector": {}}],
                "librechat": librechat,
            },
        })
    }

    pub fn unshared_manifest() -> Value {
        let mut manifest = Self::manifest();
        manifest["spec"]["allowedServers"].take();
        manifest
    }

    pub fn patch(&self, object: &str, patch: Value) {
        self.kubectl("patch --type merge").args(object).arg("--patch").arg(patch.to_string()).ok();
    }

    pub fn set_rollout(&self, rollout: Value) {
        self.patch("chatui chat", json!({"spec": {"librechat": {"rollout": rollout}}}));
    }

    pub fn set_welcome(&self, text: &str) {
        let base = format!("version: 1.3.5\ninterface: {{customWelcome: {text}}}\n");
        self.patch("configmap base", json!({"data": {"librechat.yaml": base}}));
    }

    pub fn set_docs_path(&self, path: &str) {
        let url = format!("https://docs.example.com/{path}");
        self.patch("mcpserver docs", json!({"spec": {"external": {"url": url}}}));
    }

    pub fn set_token(&self, token: &str) {
        self.patch("secret docs-auth", json!({"stringData": {"Authorization": token}}));
    }

    pub fn request_rollout(&self) {
        self.kubectl("annotate chatui chat core.navique.com/requested-at=now").ok();
    }

    /// A server that attaches itself to this chat from whichever namespace it is applied in.
    pub fn attached_server(&self, name: &str) -> Value {
        let manifest = server(name, &format!("https://{name}.example.com/mcp"));
        let mut manifest: Value = serde_json::from_str(&manifest).unwrap();
        manifest["spec"]["chatUIRefs"] = json!([{"namespace": self.name, "name": "chat"}]);
        manifest
    }

    /// Applies such a server in the team's namespace, with this text as its URL's path.
    pub fn attach(&self, team: &Namespace, name: &str, path: &str) {
        let mut server = self.attached_server(name);
        server["spec"]["external"]["url"] = json!(format!("https://{name}.example.com/{path}"));
        team.apply(&server.to_string()).ok();
    }

    /// The server `wiki` with its Secret, `wiki-auth`.
    pub fn wiki_with_token(&self, token: &str) -> String {
        let mut server = self.attached_server("wiki");
        server["spec"]["external"]["headersSecretRef"] = json!({"name": "wiki-auth"});
        let secret = json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": "wiki-auth"},
            "stringData": {"Authorization": token},
        });
        format!("{secret}\n{server}")
    }

    pub fn pause(&self) {
        self.set_rollout(json!({"paused": true}));
        self.await_condition("RolledOut", "Complete");
    }

    pub fn resume(&self) {
        self.set_rollout(json!({"paused": null}));
    }

    pub fn status(&self) -> Value {
        self.list("chatuis")[0]["status"].take()
    }

    /// The condition, unless it has another reason or is about an earlier spec.
    pub fn condition(&self, type_: &str, reason: &str) -> Result<Value, String> {
        let chat_ui = self.list("chatuis").remove(0);
        let status = &chat_ui["status"];
        let found = items(&status["conditions"]).find(|it| it["type"] == type_);
        let is_current = status["observedGeneration"] == chat_ui["metadata"]["generation"];
        let found = found.filter(|it| is_current && it["reason"] == reason);
        found.cloned().ok_or_else(|| status.to_string())
    }

    #[track_caller]
    pub fn await_condition(&self, type_: &str, reason: &str) -> Value {
        eventually(&format!("{type_} is {reason}"), || self.condition(type_, reason))
    }

    /// The Deployment's generation, which counts the writes to its spec.
    pub fn generation(&self) -> i64 {
        self.list("deployments")[0]["metadata"]["generation"].as_i64().unwrap()
    }

    pub fn rollbacks(&self) -> usize {
        self.list("events").iter().filter(|event| event["reason"] == "RollbackStarted").count()
    }

    /// The pods that are not being deleted.
    pub fn pods(&self) -> Vec<Value> {
        let pods = self.list("pods").into_iter();
        pods.filter(|pod| pod["metadata"]["deletionTimestamp"].is_null()).collect()
    }

    /// This includes the pods that are terminating, until their containers have ended.
    pub fn unfinished_pods(&self) -> Vec<Value> {
        let mut pods = self.list("pods");
        pods.retain(|pod| !matches!(pod["status"]["phase"].as_str(), Some("Failed" | "Succeeded")));
        pods
    }

    pub fn ready_pods(&self) -> BTreeSet<String> {
        self.pods().iter().filter(|pod| is_ready(pod)).map(name_of).collect()
    }

    /// A pod's config file, followed by its variables.
    pub fn view_from(&self, pod: &str) -> Result<String, String> {
        let exec = self.kubectl("exec --container librechat").arg(pod).args("-- bash -euc");
        exec.arg(r#"cat "$CONFIG_PATH"; printenv"#).attempt()
    }

    /// Waits until all pods are ready and alike, and see this text. Returns what they see.
    #[track_caller]
    pub fn await_serving(&self, text: &str) -> String {
        let mut last = (String::new(), String::new());
        eventually(&format!("every pod sees {text}"), || {
            let (pods, deployment) = (self.pods(), self.list("deployments").remove(0));
            let is_alike = |pod: &Value| pod["metadata"]["labels"] == pods[0]["metadata"]["labels"];
            let is_settled = deployment["spec"]["replicas"] == pods.len()
                && pods.iter().all(|pod| is_ready(pod) && is_alike(pod));
            ensure(is_settled, &deployment["status"])?;
            let pod = name_of(&pods[0]);
            if last.0 != pod {
                last = (pod.clone(), self.view_from(&pod)?);
            }
            ensure(last.1.contains(text), &last.1).map(|()| last.1.clone())
        })
    }

    /// As [`Self::await_serving`], and until the ChatUI says so.
    #[track_caller]
    pub fn await_complete(&self, text: &str) -> String {
        let view = self.await_serving(text);
        assert_eq!(self.await_condition("RolledOut", "Complete")["status"], "True");
        assert_eq!(self.await_condition("Ready", "Ready")["status"], "True");
        view
    }

    /// Waits until every pod lacks the text, and returns what they see.
    #[track_caller]
    pub fn await_serving_without(&self, text: &str) -> String {
        eventually(&format!("no pod sees {text}"), || {
            let view = self.await_serving("CONFIG_PATH");
            ensure(!view.contains(text), &view).map(|()| view)
        })
    }

    /// A pod may still be terminating when its successor serves.
    #[track_caller]
    pub fn await_one_pod(&self) {
        eventually("one pod is left", || {
            let pods = Vec::from_iter(self.list("pods").iter().map(name_of));
            ensure(pods.len() == 1, pods)
        });
    }

    /// Waits until a pod runs the config that holds [`HANG`].
    #[track_caller]
    pub fn await_hanging_pod(&self) {
        eventually("a pod hangs", || {
            let pods = self.pods();
            let unready = pods.iter().find(|pod| !is_ready(pod)).ok_or("all pods are ready")?;
            let view = self.view_from(&name_of(unready))?;
            ensure(view.contains(HANG), view)
        });
    }

    /// Deletes the ready pods, as a drain would, and returns what each of their successors sees.
    #[track_caller]
    pub fn replace_ready_pods(&self) -> Vec<String> {
        let old = self.ready_pods();
        assert!(!old.is_empty(), "no pod is ready");
        old.iter().fold(self.kubectl("delete pods --wait=false"), |run, pod| run.arg(pod)).ok();
        eventually("as many new pods are ready", || {
            let new = self.ready_pods();
            ensure(new.len() == old.len() && new.is_disjoint(&old), &new)?;
            new.iter().map(|pod| self.view_from(pod)).collect()
        })
    }

    /// Lets the current rollout run out of time. Only then is the timeout short, so that a busy
    /// machine cannot fail a good revision.
    #[track_caller]
    pub fn time_out(&self) {
        let before = self.rollbacks();
        self.set_rollout(json!({"timeout": "15s"}));
        eventually("it is rolled back", || ensure(self.rollbacks() > before, self.status()));
        self.set_rollout(json!({"timeout": null}));
    }

    /// The ids of the revisions that have an object of this resource.
    pub fn revisions(&self, resource: &str) -> Vec<String> {
        let immutable = self.list(resource).into_iter().filter(|it| it["immutable"] == true);
        immutable.map(|it| name_of(&it).trim_start_matches("chat-").into()).collect()
    }

    #[track_caller]
    pub fn await_one_revision(&self) {
        eventually("only the current revision is left", || {
            let left = json!([self.revisions("configmaps"), self.revisions("secrets")]);
            let current = self.status()["revision"].as_str().unwrap().to_owned();
            ensure(left == json!([[current], [current, format!("{current}-parts")]]), left)
        });
    }
}

/// Waits until a server's condition Live has this reason for its present spec, and returns it.
#[track_caller]
pub fn await_live(team: &Namespace, name: &str, reason: &str) -> Value {
    eventually(&format!("{name} is {reason}"), || {
        let server = team.list("mcpservers").into_iter().find(|it| name_of(it) == name).unwrap();
        let is_current = server["status"]["observedGeneration"] == server["metadata"]["generation"];
        let live = items(&server["status"]["conditions"]).find(|it| it["type"] == "Live");
        let live = live.filter(|it| is_current && it["reason"] == reason);
        live.cloned().ok_or_else(|| server["status"].to_string())
    })
}

/// The history must have begun while the only pod was ready.
#[track_caller]
pub fn assert_always_served(history: &mut PodHistory) {
    let mut ready = BTreeSet::new();
    for pod in history.states() {
        if is_ready(&pod) && pod["metadata"]["deletionTimestamp"].is_null() {
            ready.insert(name_of(&pod));
        } else {
            ready.remove(&name_of(&pod));
        }
        assert!(!ready.is_empty(), "no pod was ready after {pod}");
    }
}

pub fn mounts_config(pod_spec: &Value) -> bool {
    items(&pod_spec["containers"][0]["volumeMounts"]).any(|it| it["mountPath"] == "/etc/mcp-gate")
}

pub fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

pub fn name_of(object: &Value) -> String {
    object["metadata"]["name"].as_str().unwrap().into()
}

pub fn is_ready(pod: &Value) -> bool {
    items(&pod["status"]["conditions"]).any(|it| it["type"] == "Ready" && it["status"] == "True")
}
