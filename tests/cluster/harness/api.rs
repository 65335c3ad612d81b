//! Plain requests to the API server. They cost far less than kubectl, and show the whole reply.

use std::{path::Path, sync::LazyLock};

use http::{Request, header};
use kube::{
    Client, Config,
    api::{ApiResource, GroupVersionKind},
    config::{KubeConfigOptions, Kubeconfig},
};
use serde_json::Value;
use tokio::runtime::Runtime;

pub fn block_on<F: Future>(future: F) -> F::Output {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());
    RUNTIME.block_on(future)
}

/// The objects of a YAML or JSON text.
pub fn documents(text: &str) -> Vec<Value> {
    serde_json::from_str(text)
        .map(|object| vec![object])
        .or_else(|_| serde_saphyr::from_multiple(text))
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// The URL path of a kind's collection. The namespace is ignored where the kind has none; an empty
/// one means all.
pub fn path(kind: &str, namespace: &str) -> String {
    let (prefix, is_namespaced) = match kind {
        "MCPServer" | "ChatUI" => ("apis/core.navique.com/v1alpha1", true),
        "PlatformConfig" => ("apis/core.navique.com/v1alpha1", false),
        "Namespace" => ("api/v1", false),
        "ConfigMap" | "Event" | "Pod" | "Secret" | "Service" | "ServiceAccount" => ("api/v1", true),
        "Deployment" | "ReplicaSet" => ("apis/apps/v1", true),
        "Lease" => ("apis/coordination.k8s.io/v1", true),
        "NetworkPolicy" => ("apis/networking.k8s.io/v1", true),
        "PolicyReport" => ("apis/wgpolicyk8s.io/v1alpha2", true),
        "Report" => ("apis/openreports.io/v1alpha1", true),
        "Role" | "RoleBinding" => ("apis/rbac.authorization.k8s.io/v1", true),
        "ClusterRole" | "ClusterRoleBinding" => ("apis/rbac.authorization.k8s.io/v1", false),
        "CustomResourceDefinition" => ("apis/apiextensions.k8s.io/v1", false),
        _ if kind.starts_with("Validating") || kind.starts_with("Mutating") => {
            ("apis/admissionregistration.k8s.io/v1", false)
        }
        _ => panic!("add {kind} to harness::path"),
    };
    let plural = ApiResource::from_gvk(&GroupVersionKind::gvk("", "", kind)).plural;
    if is_namespaced && !namespace.is_empty() {
        format!("/{prefix}/namespaces/{namespace}/{plural}")
    } else {
        format!("/{prefix}/{plural}")
    }
}

#[derive(Debug)]
pub struct Reply {
    pub code: u16,
    /// A body that is no JSON is a string.
    pub body: Value,
    pub warnings: Vec<String>,
}

impl Reply {
    pub fn is_ok(&self) -> bool {
        self.code < 300
    }

    /// The body of a request that must succeed.
    #[track_caller]
    pub fn ok(self) -> Value {
        assert!(self.is_ok(), "{}: {}", self.code, self.message());
        self.body
    }

    /// The field and the rule id of each cause of what must be a denial by the webhook.
    #[track_caller]
    pub fn denied(&self) -> Vec<(&str, &str)> {
        assert_eq!((self.code, &self.body["reason"]), (422, &"Invalid".into()), "{self:?}");
        let causes = self.body["details"]["causes"].as_array().unwrap().iter();
        let causes = causes.map(|cause| {
            let message = cause["message"].as_str().unwrap();
            // Helm, and kubectl given several objects, show only the whole message.
            assert!(self.message().contains(message), "{self:?}");
            (cause["field"].as_str().unwrap(), rule_of(message))
        });
        causes.collect()
    }

    /// The rule id of each warning.
    pub fn warned(&self) -> Vec<&str> {
        self.warnings.iter().map(|warning| rule_of(warning)).collect()
    }

    pub fn message(&self) -> &str {
        self.body["message"].as_str().or(self.body.as_str()).unwrap_or_default()
    }
}

fn rule_of(finding: &str) -> &str {
    let id = finding.strip_suffix(']').and_then(|text| text.rsplit_once('['));
    id.unwrap_or_else(|| panic!("no rule id ends {finding:?}")).1
}

#[derive(Clone)]
pub struct Api {
    client: Client,
    impersonation: Vec<(&'static str, String)>,
}

impl Api {
    pub fn connect(kubeconfig: &Path) -> Self {
        let client = block_on(async {
            let file = Kubeconfig::read_from(kubeconfig).unwrap();
            let options = KubeConfigOptions::default();
            let config = Config::from_custom_kubeconfig(file, &options).await.unwrap();
            Client::try_from(config).unwrap()
        });
        Self { client, impersonation: Vec::new() }
    }

    pub fn as_user(&self, user: &str, groups: &[&str]) -> Self {
        let groups = groups.iter().map(|&group| ("Impersonate-Group", group.into()));
        let impersonation = groups.chain([("Impersonate-User", user.into())]).collect();
        Self { client: self.client.clone(), impersonation }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "application/json", Vec::new())
    }

    pub fn post(&self, path: &str, object: &Value) -> Reply {
        self.send("POST", path, "application/json", object.to_string().into())
    }

    pub fn put(&self, path: &str, object: &Value) -> Reply {
        self.send("PUT", path, "application/json", object.to_string().into())
    }

    /// A JSON merge patch.
    pub fn patch(&self, path: &str, patch: &Value) -> Reply {
        self.send("PATCH", path, "application/merge-patch+json", patch.to_string().into())
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "application/json", Vec::new())
    }

    /// Server-side apply, forced, as the field manager `test`. An object's own namespace wins.
    pub fn apply(&self, namespace: &str, object: &Value) -> Reply {
        let metadata = &object["metadata"];
        let namespace = metadata["namespace"].as_str().unwrap_or(namespace);
        let collection = path(object["kind"].as_str().unwrap(), namespace);
        let name = metadata["name"].as_str().unwrap();
        let path = format!("{collection}/{name}?fieldManager=test&force=true");
        self.send("PATCH", &path, "application/apply-patch+yaml", object.to_string().into())
    }

    pub fn send(&self, method: &str, path: &str, content_type: &str, body: Vec<u8>) -> Reply {
        let mut request =
            Request::builder().method(method).uri(path).header(header::CONTENT_TYPE, content_type);
        for (name, value) in &self.impersonation {
            request = request.header(*name, value);
        }
        let request = request.body(body.into()).unwrap();
        let (head, body) = block_on(async {
            let (head, body) = self.client.send(request).await.unwrap().into_parts();
            (head, body.collect_bytes().await.unwrap())
        });
        let warnings = head.headers.get_all(header::WARNING).iter().map(|warning| {
            let quoted = warning.as_bytes().strip_prefix(b"299 - ").unwrap();
            serde_json::from_slice(quoted).unwrap()
        });
        Reply {
            code: head.status.as_u16(),
            body: serde_json::from_slice(&body)
                .unwrap_or_else(|_| String::from_utf8_lossy(&body).into()),
            warnings: warnings.collect(),
        }
    }
}
