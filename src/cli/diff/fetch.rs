//! Reads from the cluster the built-in objects that some ChatUIs depend on, each of them once.

use std::collections::BTreeSet;

use anyhow::Context;
use k8s_openapi::api::core::v1::Service;
use kube::Client;

use super::version::Version;
use crate::{
    api::ChatUiSpec,
    cli::{
        cluster::{get, is_forbidden},
        evaluator::Evaluator,
        files::Files,
        id::Id,
        related::{Related, env_sources},
        snapshot::Snapshot,
    },
    policy,
    render::Wired,
    rollout::ChatUiState,
};

pub struct Fetcher<'a> {
    client: &'a Client,
    assumes_secrets: bool,
    done: BTreeSet<Id>,
}

impl<'a> Fetcher<'a> {
    pub fn new(client: &'a Client, assumes_secrets: bool) -> Self {
        Self { client, assumes_secrets, done: BTreeSet::new() }
    }

    /// It takes several rounds, because a Deployment names ConfigMaps and a Secret names a proxy.
    pub async fn fill(
        &mut self,
        cluster: &mut Snapshot,
        files: &Files,
        versions: [&Version; 2],
        chat_uis: &BTreeSet<Id>,
    ) -> anyhow::Result<()> {
        loop {
            let mut wanted = BTreeSet::new();
            for version in versions {
                let related = version.related(cluster, files);
                let evaluator = version.evaluator(cluster, &related);
                for (id, spec) in version.chat_uis.iter().filter(|(id, _)| chat_uis.contains(id)) {
                    wanted.extend(dependencies(&evaluator, id, spec));
                }
            }
            wanted.retain(|id| self.done.insert(id.clone()));
            if wanted.is_empty() {
                return Ok(());
            }
            for id in wanted {
                self.read(id, &mut cluster.related).await?;
            }
        }
    }

    async fn read(&self, id: Id, related: &mut Related) -> anyhow::Result<()> {
        let client = self.client;
        match id.kind {
            "ConfigMap" => related.config_maps.extend(get(client, &id).await?.map(|it| (id, it))),
            "Deployment" => related.deployments.extend(get(client, &id).await?.map(|it| (id, it))),
            "Service" => {
                let service: Option<Service> = get(client, &id).await?;
                related.services.insert(id, service.and_then(|it| it.spec?.external_name));
            }
            _ => match get(client, &id).await {
                Ok(Some(secret)) => related.add_secret(id, secret),
                Ok(None) => {}
                Err(error) if !is_forbidden(&error) => return Err(error),
                Err(_) if self.assumes_secrets => {}
                Err(error) => {
                    return Err(error).context("give --assume-secrets to do without Secrets");
                }
            },
        }
        Ok(())
    }
}

/// As far as the objects that have been read so far show them.
fn dependencies(evaluator: &Evaluator, id: &Id, spec: &ChatUiSpec) -> Vec<Id> {
    let related = evaluator.related;
    let state = ChatUiState::config_map_name(&id.name);
    let config_maps = [
        spec.base_config_ref().map(|it| &it.name),
        spec.ca_bundle_ref().map(|it| &it.name),
        Some(&state),
    ];
    let mut ids: Vec<_> =
        config_maps.into_iter().flatten().map(|it| id.sibling("ConfigMap", it)).collect();
    ids.extend(spec.deployment_ref().map(|it| id.sibling("Deployment", &it.name)));
    ids.extend(related.target(id, spec).iter().flat_map(|target| env_sources(id, target)));

    let wiring = evaluator.wire(id, spec);
    for (member, server) in wiring.members.iter().zip(wiring.results) {
        let (Ok(server), namespace) = (server, &member.key.namespace) else { continue };
        let secrets = evaluator.spec(&member.key).map(policy::secret_uses).unwrap_or_default();
        ids.extend(secrets.iter().map(|used| Id::new("Secret", member.key.sibling(used.name))));
        let Some(grant) = &member.grant else { continue };
        let wired =
            Wired::new(server.clone(), related.secrets_in(namespace), evaluator.facts(namespace));
        let proxy = wired.ok().and_then(|wired| wired.secret_proxy());
        let services = grant.services_of(&server, proxy.as_ref(), &evaluator.namespaces());
        ids.extend(services.into_iter().flatten().map(|(_, key)| Id::new("Service", key)));
    }
    ids
}
