//! Every state that a namespace's pods pass through, however briefly.

use std::{
    fs,
    process::{Child, Command},
};

use serde_json::{Deserializer, Value};
use tempfile::NamedTempFile;

use super::{Namespace, command::setting, ensure, eventually};

pub struct PodHistory {
    watch: Child,
    output: NamedTempFile,
}

impl PodHistory {
    /// Returns once the watch has reported a pod, so the namespace must have one.
    pub fn record(namespace: &Namespace) -> Self {
        let output = NamedTempFile::new().unwrap();
        let mut kubectl = Command::new("kubectl");
        kubectl.args(["--context", &setting("PODS_CONTEXT"), "--namespace", &namespace.name]);
        kubectl.args(["get", "pods", "--watch", "--output", "json"]);
        let watch = kubectl.stdout(output.reopen().unwrap()).spawn().unwrap();
        let mut history = Self { watch, output };
        eventually("the watch has begun", || ensure(!history.states().is_empty(), ""));
        history
    }

    pub fn states(&mut self) -> Vec<Value> {
        assert_eq!(self.watch.try_wait().unwrap(), None, "the watch has ended");
        let bytes = fs::read(&self.output).unwrap();
        // The last one may be half written.
        Deserializer::from_slice(&bytes).into_iter().map_while(Result::ok).collect()
    }
}

impl Drop for PodHistory {
    fn drop(&mut self) {
        let _ = self.watch.kill().and_then(|()| self.watch.wait());
    }
}
