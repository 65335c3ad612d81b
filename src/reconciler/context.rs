//! What the controllers share while this replica leads.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use k8s_openapi::{
    NamespaceResourceScope,
    api::core::v1::{ConfigMap, Namespace, Secret, Service},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use kube::{Api, Client, Resource, ResourceExt, api::ApiResource};
use parking_lot::{Mutex, RwLock};
use tokio_util::task::TaskTracker;

use super::{
    effective_config::EffectiveConfig,
    kube::{
        dependencies::{Dependency, DependencyIndex, Dependent},
        informer::Informer,
        object_cache::ObjectCache,
    },
    metrics::Metrics,
    options::Options,
    wiring_index::WiringIndex,
};
use crate::{
    api::{ChatUi, McpServer, NamespacedName, PLATFORM_CONFIG_NAME, PlatformConfig},
    chat::{Grant, KnownNamespace},
    license::Installed,
    policy::Finding,
    runtime::{stored::Stored, tolerant::MetadataOnly},
};

/// For each object. One spec can have thousands, and they are kept in memory.
const MAX_FINDINGS: usize = 100;

pub struct Context {
    pub client: Client,
    pub options: Arc<Options>,
    pub metrics: Arc<Metrics>,

    pub servers: Informer<Stored<McpServer>>,
    pub chat_uis: Informer<Stored<ChatUi>>,
    /// While there is no PlatformConfig this holds a placeholder without a uid, because the license
    /// and the catalog must be reconciled all the same.
    pub platform_config: Informer<Stored<PlatformConfig>>,
    /// The namespaces whose policy report is due.
    pub reports: Informer<MetadataOnly<Namespace>>,
    pub license: Mutex<Installed>,
    /// Empty if we are confined.
    pub namespaces: Informer<MetadataOnly<Namespace>>,
    pub secrets: ObjectCache<Secret>,
    pub config_maps: ObjectCache<ConfigMap>,
    pub services: ObjectCache<Service>,
    /// The whole of the servers that `servers` has abridged.
    pub large_servers: ObjectCache<Stored<McpServer>>,

    /// For each watched scope, the watches that have not finished their initial list.
    pub syncing: BTreeMap<Option<String>, TaskTracker>,
    pub dependencies: Mutex<DependencyIndex>,
    pub wirings: Mutex<WiringIndex>,
    /// What the last reconcile of each server and ChatUI found, for the policy reports.
    pub findings: Mutex<HashMap<Dependent, Vec<Finding>>>,

    pub effective_config: RwLock<Arc<EffectiveConfig>>,
    /// The keys of the catalog entries that have been available.
    pub available_catalog: RwLock<BTreeSet<String>>,
    /// The policy report CRDs that the cluster has, the preferred one first.
    pub report_formats: RwLock<Vec<ApiResource>>,
}

impl Context {
    pub fn new(client: Client, options: Arc<Options>, metrics: Arc<Metrics>) -> Self {
        let syncing = options.scopes.iter().map(|scope| (scope.clone(), TaskTracker::new()));
        Self {
            syncing: syncing.collect(),
            client,
            options,
            metrics,
            servers: Informer::default(),
            chat_uis: Informer::default(),
            platform_config: Informer::default(),
            reports: Informer::default(),
            license: Mutex::new(Installed::Absent),
            namespaces: Informer::without_controller(),
            secrets: ObjectCache::default(),
            config_maps: ObjectCache::default(),
            services: ObjectCache::default(),
            large_servers: ObjectCache::default(),
            findings: Mutex::default(),
            wirings: Mutex::default(),
            dependencies: Mutex::default(),
            effective_config: RwLock::default(),
            available_catalog: RwLock::default(),
            report_formats: RwLock::default(),
        }
    }

    /// For one namespace, or for all.
    pub fn api<K>(&self, scope: Option<&str>) -> Api<K>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        match scope {
            Some(namespace) => Api::namespaced(self.client.clone(), namespace),
            None => Api::all(self.client.clone()),
        }
    }

    /// Wait for this before reconciling in a namespace, or its existing servers would look deleted.
    pub fn has_synced(&self, namespace: &str) -> bool {
        self.syncing.get(&Some(namespace.into())).is_none_or(TaskTracker::is_empty)
    }

    pub fn effective_config(&self) -> Arc<EffectiveConfig> {
        self.effective_config.read().clone()
    }

    /// A confined reconciler may not read Namespaces, and knows only that those it watches exist.
    pub fn namespace(&self, name: &str) -> Option<KnownNamespace> {
        if self.options.is_confined() {
            return self.syncing.contains_key(&Some(name.into())).then(KnownNamespace::default);
        }
        self.namespaces.get(&NamespacedName::new("", name)).as_deref().map(KnownNamespace::of)
    }

    /// The ChatUI and what it allows the namespace's servers, if it admits them.
    pub fn grant(
        &self,
        chat_ui: &NamespacedName,
        namespace: &str,
    ) -> Option<(Arc<Stored<ChatUi>>, Grant)> {
        let chat_ui =
            self.chat_uis.get(chat_ui).filter(|it| it.metadata.deletion_timestamp.is_none())?;
        let grant = Grant::find(chat_ui.spec.as_ref().ok()?, namespace, self.namespace(namespace))?;
        Some((chat_ui, grant))
    }

    pub fn requeue_dependents(&self, dependency: &Dependency) {
        for dependent in self.dependencies.lock().dependents_of(dependency) {
            match dependent {
                Dependent::Server(key) => self.servers.requeue(key),
                Dependent::ChatUi(key) => self.chat_uis.requeue(key),
            }
        }
    }

    pub fn requeue_platform_config(&self) {
        self.platform_config.requeue(&NamespacedName::new("", PLATFORM_CONFIG_NAME));
    }

    pub fn record_findings(&self, object: &Dependent, mut findings: Vec<Finding>) {
        findings.truncate(MAX_FINDINGS);
        if self.findings.lock().insert(object.clone(), findings.clone()) != Some(findings) {
            self.requeue_report(&object.key().namespace);
        }
    }

    /// Drops what is kept for an object that has been deleted.
    pub fn forget(&self, object: &Dependent) {
        self.dependencies.lock().forget(object);
        self.findings.lock().remove(object);
        self.requeue_report(&object.key().namespace);
    }

    pub fn requeue_report(&self, namespace: &str) {
        if !self.report_formats.read().is_empty() {
            let metadata = ObjectMeta { name: Some(namespace.into()), ..ObjectMeta::default() };
            self.reports.apply(metadata.into());
        }
    }

    pub fn requeue_reports(&self) {
        let servers = self.servers.list(|_| true).into_iter().filter_map(|it| it.namespace());
        let chat_uis = self.chat_uis.list(|_| true).into_iter().filter_map(|it| it.namespace());
        let namespaces: BTreeSet<_> = servers.chain(chat_uis).collect();
        namespaces.iter().for_each(|namespace| self.requeue_report(namespace));
    }

    /// Everything that teams own.
    pub fn requeue_all(&self) {
        self.chat_uis.requeue_all();
        self.servers.requeue_all();
    }
}
