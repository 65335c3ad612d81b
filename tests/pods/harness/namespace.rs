//! A team's namespace.

use serde_json::{Value, json};

use super::{Run, TOOLBOX_IMAGE, api, command::helm_program, ensure, eventually, kubectl};

pub struct Namespace {
    pub name: String,
}

impl Namespace {
    pub(super) fn create(prefix: &str) -> Self {
        let metadata = json!({"generateName": format!("{prefix}-")});
        let manifest = json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata});
        let create = kubectl("create -f - --output jsonpath={.metadata.name}");
        Self { name: create.input(manifest.to_string()).ok() }
    }

    pub fn named(name: &str) -> Self {
        kubectl("create namespace").arg(name).ok();
        Self { name: name.into() }
    }

    pub fn kubectl(&self, args: &str) -> Run {
        kubectl("--namespace").arg(&self.name).args(args)
    }

    pub fn helm(&self, args: &str) -> Run {
        self.helm_program("helm", args)
    }

    /// `program` is `helm` or `helm3`.
    pub fn helm_program(&self, program: &str, args: &str) -> Run {
        helm_program(program, "--namespace").arg(&self.name).args(args)
    }

    /// The objects of a resource such as `pods`. It is cheap enough for many threads to poll.
    #[track_caller]
    pub fn list(&self, resource: &str) -> Vec<Value> {
        let group = match resource {
            "deployments" | "replicasets" => "apis/apps/v1",
            "chatuis" | "mcpservers" => "apis/core.navique.com/v1alpha1",
            _ => "api/v1",
        };
        let mut list = api::get(&format!("/{group}/namespaces/{}/{resource}", self.name));
        serde_json::from_value(list["items"].take()).unwrap()
    }

    pub fn apply(&self, manifests: &str) -> Run {
        self.kubectl("apply -f -").input(manifests)
    }

    /// Waits until the `librechat.yaml` of the ChatUI `chat` holds a text, and returns the file.
    #[track_caller]
    pub fn await_config(&self, text: &str) -> String {
        eventually(&format!("the config holds {text}"), || {
            let get = self.kubectl("get configmap chat-librechat --output");
            let config = get.arg(r"jsonpath={.data.librechat\.yaml}").attempt()?;
            ensure(config.contains(text), &config).map(|()| config)
        })
    }

    /// Starts the pod that [`Self::shell`] runs in.
    pub fn start_toolbox(&self) {
        // It is refused until the namespace has its ServiceAccount.
        eventually("a pod is admitted", || {
            self.kubectl("run toolbox --image").arg(TOOLBOX_IMAGE).attempt()
        });
        self.kubectl("wait pod/toolbox --for condition=Ready --timeout 3m").ok();
    }

    pub fn shell(&self, script: &str) -> Run {
        self.kubectl("exec --stdin toolbox -- bash -euc").arg(script)
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        if std::thread::panicking() {
            for args in ["mcpservers,chatuis --output yaml", "replicasets,pods,configmaps,events"] {
                let state = self.kubectl("get").args(args).attempt();
                eprintln!("{}", state.unwrap_or_else(|error| error));
            }
        }
        // The test's own result matters more than this one's.
        let _ = kubectl("delete namespace --wait=false").arg(&self.name).attempt();
    }
}
