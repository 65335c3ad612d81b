//! What the user chooses for an import, and the manifests that carry those choices.

use kube::Resource as _;
use serde_json::{Value, json};

use crate::{
    api::{ChatUiRef, McpServer},
    librechat::Environment,
    lint::Resource,
};

pub struct Options<'a> {
    /// The ChatUI's name.
    pub name: &'a str,
    pub namespace: Option<&'a str>,
    /// The chat that the servers attach to. With it, no ChatUI is written.
    pub chat: Option<&'a ChatUiRef>,
    /// LibreChat's Deployment, for the ChatUI.
    pub deployment: Option<&'a str>,
    pub environment: &'a Environment,
}

impl Options<'_> {
    pub(super) fn base_name(&self) -> String {
        format!("{}-base", self.name)
    }

    pub(super) fn resource(&self, resource: Resource, name: &str, spec: Value) -> Value {
        self.manifest(&McpServer::api_version(&()), resource.kind(), name, "spec", spec)
    }

    pub(super) fn manifest(
        &self,
        version: &str,
        kind: &str,
        name: &str,
        field: &str,
        body: Value,
    ) -> Value {
        let mut metadata = json!({"name": name});
        if let Some(namespace) = self.namespace {
            metadata["namespace"] = json!(namespace);
        }
        json!({"apiVersion": version, "kind": kind, "metadata": metadata, field: body})
    }
}
