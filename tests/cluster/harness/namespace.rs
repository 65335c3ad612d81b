//! A namespace that one test has to itself.

use serde_json::Value;

use super::{Cluster, Output, Reply, documents, eventually, path};

pub struct Namespace<'a> {
    pub cluster: &'a Cluster,
    pub name: String,
}

impl Namespace<'_> {
    /// The URL path of an object.
    pub fn path(&self, kind: &str, name: &str) -> String {
        format!("{}/{name}", path(kind, &self.name))
    }

    /// Applies every object of a YAML or JSON text, and returns the last one as stored.
    #[track_caller]
    pub fn apply(&self, manifests: impl ToString) -> Value {
        let mut stored = Value::Null;
        for object in documents(&manifests.to_string()) {
            stored = self.try_apply(&object).ok();
        }
        stored
    }

    pub fn try_apply(&self, object: &Value) -> Reply {
        self.cluster.api.apply(&self.name, object)
    }

    #[track_caller]
    pub fn get(&self, kind: &str, name: &str) -> Option<Value> {
        let reply = self.cluster.api.get(&self.path(kind, name));
        (reply.code != 404).then(|| reply.ok())
    }

    #[track_caller]
    pub fn list(&self, kind: &str) -> Vec<Value> {
        let mut list = self.cluster.api.get(&path(kind, &self.name)).ok();
        serde_json::from_value(list["items"].take()).unwrap()
    }

    /// Waits until the object exists and passes the check, and returns it.
    #[track_caller]
    pub fn wait_for(&self, kind: &str, name: &str, check: impl Fn(&Value) -> bool) -> Value {
        let mut shown = None;
        eventually(&format!("{kind} {}/{name}", self.name), || {
            let object = self.get(kind, name)?;
            // A test's output is shown only if it fails, and then this says what was there instead.
            if !check(&object) && shown.as_ref() != Some(&object) {
                println!("{kind} {name} is not there yet: status {}", object["status"]);
                shown = Some(object.clone());
            }
            check(&object).then_some(object)
        })
    }

    /// A JSON merge patch. The name may end in `/status`.
    #[track_caller]
    pub fn patch(&self, kind: &str, name: &str, patch: Value) -> Value {
        self.cluster.api.patch(&self.path(kind, name), &patch).ok()
    }

    #[track_caller]
    pub fn delete(&self, kind: &str, name: &str) {
        self.cluster.api.delete(&self.path(kind, name)).ok();
    }

    pub fn kubectl(&self, args: &[&str], stdin: &str) -> Output {
        self.cluster.kubectl(&[&["--namespace", &self.name], args].concat(), stdin)
    }
}
