//! One of our own resources as the API server stores it. Its spec may not fit today's types.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use kube::core::object::{HasSpec, HasStatus};

use super::{defaults::server_name, finding::Finding};
use crate::api::{McpServer, McpServerSpec, NamespacedName};

/// What the pins of a thousand tools with the longest names take.
const MAX_PIN_BYTES: usize = 200_000;

#[derive(Clone, Debug)]
pub struct Stored<K: HasSpec + HasStatus> {
    pub metadata: ObjectMeta,
    pub spec: Result<K::Spec, Finding>,
    /// The length of the whole spec's JSON.
    pub spec_bytes: usize,
    /// Whether the spec has only the fields that [`Stored::abridge`] keeps.
    pub is_abridged: bool,
    /// Empty if it is absent or unreadable. Our next write then replaces it.
    pub status: K::Status,
    /// Whether another operator writes the condition `Ready`.
    pub has_foreign_ready: bool,
}

impl<K: HasSpec + HasStatus<Status: Default>> Stored<K> {
    /// An object that is not stored yet.
    pub fn new(key: &NamespacedName, spec: Result<K::Spec, Finding>) -> Self {
        let (name, namespace) = (Some(key.name.clone()), Some(key.namespace.clone()));
        Self {
            metadata: ObjectMeta { name, namespace, ..ObjectMeta::default() },
            spec,
            spec_bytes: 0,
            is_abridged: false,
            status: K::Status::default(),
            has_foreign_ready: false,
        }
    }
}

impl<K: HasSpec + HasStatus> Stored<K> {
    pub fn key(&self) -> NamespacedName {
        let ObjectMeta { namespace, name, .. } = &self.metadata;
        NamespacedName::new(namespace.as_deref().unwrap_or(""), name.as_deref().unwrap_or(""))
    }

    /// Changes when the spec does, and when the object is recreated or marked for deletion.
    pub fn spec_version(&self) -> (Option<&str>, Option<i64>) {
        (self.metadata.uid.as_deref(), self.metadata.generation)
    }
}

impl Stored<McpServer> {
    /// Most specs are far smaller.
    pub const LARGE_BYTES: usize = 8192;

    /// The name that it asks for, unless its spec cannot be read.
    pub fn server_name(&self) -> Option<String> {
        Some(server_name(self.metadata.name.as_deref()?, self.spec.as_ref().ok()?).into())
    }

    pub fn attaches_to(&self, chat_ui: &NamespacedName) -> bool {
        self.spec.iter().flat_map(|spec| &spec.chat_ui_refs).any(|it| it.names(chat_ui))
    }

    /// Keeps of a large spec only what says where the server belongs, so that a cache of all
    /// servers stays small whatever teams store.
    pub fn abridge(&mut self) {
        // Most servers have one entry, and the parser has made room for four.
        self.status.chat_uis.shrink_to_fit();
        if let (Ok(spec), true) = (&mut self.spec, self.spec_bytes > Self::LARGE_BYTES) {
            let McpServerSpec { mode, catalog, server_name, chat_ui_refs, disabled, tools, .. } =
                std::mem::take(spec);
            // These are never rendered, so they do not count towards the size of a config.
            let pins = tools.iter().flat_map(|tools| &tools.approved).flatten();
            let pin_bytes: usize = pins.map(|(name, digest)| name.len() + digest.len()).sum();
            self.spec_bytes = self.spec_bytes.saturating_sub(pin_bytes.min(MAX_PIN_BYTES));
            *spec = McpServerSpec {
                mode,
                catalog,
                server_name,
                chat_ui_refs,
                disabled,
                ..Default::default()
            };
            self.is_abridged = true;
        }
    }
}
