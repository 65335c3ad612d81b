//! Plays the Deployment controller and the kubelet for the Deployment `librechat`, since neither
//! runs here. tests/pods has the real ones.

use serde_json::{Value, json};

use crate::harness::{Namespace, path};

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// For a day, so that it needs no readiness probe to count.
    Ready,
    Starting,
    Crashed,
    BadImage,
}

fn status(state: State) -> Value {
    let time = match state {
        State::Ready => jiff::Timestamp::now() - jiff::SignedDuration::from_hours(24),
        _ => jiff::Timestamp::now(),
    };
    let (time, is_ready) = (format!("{time:.0}"), state == State::Ready);
    let (mut running, mut waiting) = (Value::Null, Value::Null);
    match state {
        State::Ready | State::Starting => running = json!({"startedAt": time}),
        State::Crashed => waiting = json!({"reason": "CrashLoopBackOff"}),
        State::BadImage => waiting = json!({"reason": "ImagePullBackOff"}),
    }
    let ready = if is_ready { "True" } else { "False" };
    json!({
        "phase": "Running",
        "conditions": [{"type": "Ready", "status": ready, "lastTransitionTime": time}],
        "containerStatuses": [{
            "name": "librechat", "image": "librechat", "imageID": "", "ready": is_ready,
            "restartCount": if state == State::Crashed { 2 } else { 0 },
            "state": {"running": running, "waiting": waiting},
        }],
    })
}

fn owned_by(owner: &Value, name: &str, mut metadata: Value) -> Value {
    let (its, kind) = (&owner["metadata"], &owner["kind"]);
    metadata["name"] = json!(name);
    metadata["ownerReferences"] = json!([{
        "apiVersion": "apps/v1", "kind": kind, "name": its["name"], "uid": its["uid"], "controller": true,
    }]);
    metadata
}

/// Gives the present pod template a pod in this state, and returns the pod's name.
pub fn start(team: &Namespace, state: State) -> String {
    let deployment = team.get("Deployment", "librechat").unwrap();
    let Value::Object(spec) = &deployment["spec"] else { panic!("{deployment}") };
    let (selector, template) = (&spec["selector"], &spec["template"]);
    let mut sets = team.list("ReplicaSet").into_iter();
    let name = match sets.find(|set| set["spec"]["template"] == *template) {
        Some(set) => set["metadata"]["name"].as_str().unwrap().to_owned(),
        None => format!("librechat-{}", deployment["metadata"]["generation"]),
    };
    if team.get("Pod", &name).is_none() {
        let post = |kind, object| team.cluster.api.post(&path(kind, &team.name), &object).ok();
        team.apply(
            json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default"}}),
        );
        let metadata =
            owned_by(&deployment, &name, json!({"labels": template["metadata"]["labels"]}));
        let set = post(
            "ReplicaSet",
            json!({"metadata": metadata, "spec": {"selector": selector, "template": template}}),
        );
        let metadata = owned_by(&set, &name, template["metadata"].clone());
        post("Pod", json!({"metadata": metadata, "spec": template["spec"]}));
    }
    set_state(team, &name, state);
    name
}

pub fn set_state(team: &Namespace, pod: &str, state: State) {
    team.patch("Pod", &format!("{pod}/status"), json!({"status": status(state)}));
    report(team);
}

/// Ends a rollout: the present pod template has a ready pod, and no other has any.
pub fn replace_all(team: &Namespace) {
    let kept = start(team, State::Ready);
    for pod in team.list("Pod") {
        let name = pod["metadata"]["name"].as_str().unwrap();
        if name != kept {
            team.delete("Pod", name);
            team.delete("ReplicaSet", name);
        }
    }
    report(team);
}

/// The reconciler reads no counter, but a new status is what makes it look at the pods.
fn report(team: &Namespace) {
    let deployment = team.get("Deployment", "librechat").unwrap();
    let count = deployment["status"]["collisionCount"].as_i64().unwrap_or(0) + 1;
    let status = json!({"observedGeneration": deployment["metadata"]["generation"], "collisionCount": count});
    team.patch("Deployment", "librechat/status", json!({"status": status}));
}
