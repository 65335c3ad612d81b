//! Our resources on one side of a diff: as they are stored, or with the manifests applied.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    api::{ChatUiSpec, Settings},
    cli::{
        evaluator::{Evaluator, Server},
        files::Files,
        id::Id,
        related::Related,
        report::Report,
        snapshot::Snapshot,
    },
    lint::Resource,
};

#[derive(Clone)]
pub struct Version {
    servers: BTreeMap<Id, Server>,
    pub chat_uis: BTreeMap<Id, ChatUiSpec>,
    settings: Settings,
    has_manifests: bool,
    assumes_secrets: bool,
}

impl Version {
    pub fn stored(cluster: &Snapshot, assumes_secrets: bool) -> Self {
        let chat_uis = cluster.chat_uis.iter();
        Self {
            servers: cluster.servers.iter().map(|(id, it)| (id.clone(), it.into())).collect(),
            chat_uis: chat_uis
                .filter_map(|(id, it)| Some((id.clone(), it.spec.clone().ok()?)))
                .collect(),
            settings: cluster.settings.clone(),
            has_manifests: false,
            assumes_secrets,
        }
    }

    /// The manifests must have been checked, since their faults are not reported here.
    pub fn with(&self, files: &Files) -> Self {
        let mut next =
            Self { settings: files.settings.clone(), has_manifests: true, ..self.clone() };
        let ignored = &mut Report::default();
        for manifest in &files.servers {
            let server = next.servers.entry(manifest.id.clone()).or_default();
            server.spec = manifest.spec(Resource::McpServer, ignored);
        }
        for manifest in &files.chat_uis {
            let spec = manifest.spec(Resource::ChatUi, ignored);
            next.chat_uis.extend(spec.map(|spec| (manifest.id.clone(), spec)));
        }
        next
    }

    pub fn related(&self, cluster: &Snapshot, files: &Files) -> Related {
        let mut related = cluster.related.clone();
        if self.has_manifests {
            related.overlay(&files.related);
        }
        related
    }

    pub fn evaluator<'a>(&'a self, cluster: &'a Snapshot, related: &'a Related) -> Evaluator<'a> {
        let mut evaluator = Evaluator::new(&self.settings, &cluster.license, related);
        (evaluator.states, evaluator.assumes_secrets) = (cluster.states(), self.assumes_secrets);
        for (id, server) in &self.servers {
            evaluator.add_server(id, server.clone());
        }
        evaluator
    }

    /// The ChatUIs that the manifests could change, so that nothing is read for the others.
    pub fn affected_by(&self, files: &Files, before: &Self) -> BTreeSet<Id> {
        let touched: BTreeSet<_> = files.namespaces_in_use().collect();
        let is_touched = |id: &Id| files.has_platform_config || touched.contains(&*id.namespace);
        let servers = self.servers.iter().chain(&before.servers).filter(|(id, _)| is_touched(id));
        let specs = servers.flat_map(|(_, server)| &server.spec);
        let attached_to: BTreeSet<_> =
            specs.flat_map(|spec| &spec.chat_ui_refs).map(|it| it.key()).collect();
        let ids = self.chat_uis.keys();
        ids.filter(|id| is_touched(id) || attached_to.contains(&id.key())).cloned().collect()
    }

    /// The servers among the manifests that name a ChatUI that does not exist, each with that ChatUI.
    pub fn missing_chat_uis<'a>(&self, files: &'a Files) -> Vec<(&'a Id, Id)> {
        let mut missing = Vec::new();
        for id in files.servers.iter().map(|manifest| &manifest.id) {
            let specs = self.servers.get(id).into_iter().flat_map(|server| &server.spec);
            let named = specs.flat_map(|it| &it.chat_ui_refs).map(|it| Id::new("ChatUI", it.key()));
            missing.extend(named.filter(|it| !self.chat_uis.contains_key(it)).map(|it| (id, it)));
        }
        missing
    }
}
