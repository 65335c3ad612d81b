//! Reads from the cluster of the user's kubeconfig.

pub mod fetch;
mod proxy;

use std::{fmt::Debug, path::PathBuf, time::Duration};

use anyhow::Context;
use futures::TryStreamExt;
use k8s_openapi::NamespaceResourceScope;
use kube::{
    Api, Client, Config, Resource,
    config::{KubeConfigOptions, Kubeconfig, KubeconfigError},
    core::object::{HasSpec, HasStatus},
};
use serde::de::DeserializeOwned;

use self::proxy::ProxySettings;
use crate::{
    api::{NamespacedName, PLATFORM_CONFIG_NAME, PlatformConfig},
    runtime::{
        stored::{self, Stored},
        tolerant::Tolerant,
    },
};

const READ_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Debug, clap::Args)]
pub struct ClusterArgs {
    /// The kubeconfig to use
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The kubeconfig's context to use
    #[arg(long, value_name = "NAME")]
    context: Option<String>,
}

impl ClusterArgs {
    pub async fn connect(&self) -> anyhow::Result<Client> {
        // These errors already spell out their causes.
        self.client().await.map_err(|why| anyhow::anyhow!("cannot use the kubeconfig: {why}"))
    }

    async fn client(&self) -> anyhow::Result<Client> {
        let kubeconfig = match (&self.kubeconfig, &self.context) {
            (Some(path), _) => Some(Kubeconfig::read_from(path)?),
            (None, Some(_)) => Some(Kubeconfig::read()?),
            (None, None) => Kubeconfig::read().ok().filter(|it| it.current_context.is_some()),
        };
        let mut config = match kubeconfig {
            Some(kubeconfig) => self.load(kubeconfig).await?,
            // Finds the pod's ServiceAccount, or says what is wrong with the kubeconfig.
            None => Config::infer().await?,
        };
        config.read_timeout = Some(READ_TIMEOUT);
        Ok(Client::try_from(config)?)
    }

    async fn load(&self, kubeconfig: Kubeconfig) -> anyhow::Result<Config> {
        let proxy_url = self.proxy_url(&kubeconfig);
        let options = KubeConfigOptions { context: self.context.clone(), ..Default::default() };
        let mut config = match Config::from_custom_kubeconfig(kubeconfig, &options).await {
            Err(KubeconfigError::ParseNoProxy(why)) => anyhow::bail!(
                "cannot read NO_PROXY: {why}; list hosts with one comma between them, and none at \
                 either end"
            ),
            config => config?,
        };
        config.proxy_url = ProxySettings::from_environment(proxy_url).proxy(&config.cluster_url)?;
        Ok(config)
    }

    fn proxy_url(&self, kubeconfig: &Kubeconfig) -> Option<String> {
        let name = self.context.as_ref().or(kubeconfig.current_context.as_ref())?;
        let context = kubeconfig.contexts.iter().find(|it| it.name == *name)?.context.as_ref()?;
        let cluster = kubeconfig.clusters.iter().find(|it| it.name == context.cluster)?;
        cluster.cluster.as_ref()?.proxy_url.clone()
    }
}

pub async fn platform_config(client: &Client) -> anyhow::Result<Option<PlatformConfig>> {
    const CONTEXT: &str = "cannot read the PlatformConfig, on which the verdicts depend";
    let api = Api::<Stored<PlatformConfig>>::all(client.clone());
    let stored = api.get_opt(PLATFORM_CONFIG_NAME).await.map_err(cause).context(CONTEXT)?;
    let Some(Stored { metadata, spec, status, .. }) = stored else { return Ok(None) };
    let spec = spec.map_err(|finding| anyhow::anyhow!("{CONTEXT}: {finding}"))?;
    Ok(Some(PlatformConfig { metadata, spec, status: Some(status) }))
}

pub async fn list<K>(client: &Client, namespace: Option<&str>) -> anyhow::Result<Vec<Stored<K>>>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope> + HasSpec + HasStatus,
    Stored<K>: Clone + Debug + DeserializeOwned,
{
    let api: Api<Stored<K>> = match namespace {
        Some(namespace) => Api::namespaced(client.clone(), namespace),
        None => Api::all(client.clone()),
    };
    let kind = K::kind(&());
    match stored::list(api).try_collect().await {
        Err(kube::Error::Api(status)) if status.code == 404 => anyhow::bail!(
            "this cluster has no {kind} resource; install mcp-gate, or choose another --context"
        ),
        objects => {
            objects.map_err(cause).with_context(|| format!("cannot list {}", K::plural(&())))
        }
    }
}

/// None if there is no such object.
pub async fn get<K>(client: &Client, key: &NamespacedName) -> anyhow::Result<Option<K>>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    Tolerant<K>: Clone + Debug + DeserializeOwned,
{
    if !key.could_exist() {
        return Ok(None);
    }
    let found =
        Api::<Tolerant<K>>::namespaced(client.clone(), &key.namespace).get_opt(&key.name).await;
    Ok(found
        .map_err(cause)
        .with_context(|| format!("cannot read {}/{key}", K::kind(&())))?
        .map(|found| found.0))
}

pub fn is_forbidden(error: &anyhow::Error) -> bool {
    error.downcast_ref::<Forbidden>().is_some()
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Forbidden(String);

/// kube's own text repeats the cause at each level, and dumps the whole status.
pub fn cause(error: kube::Error) -> anyhow::Error {
    match error {
        kube::Error::Api(status) if status.code == 403 => Forbidden(status.message).into(),
        kube::Error::Api(status) => anyhow::anyhow!("{}", status.message),
        other => anyhow::anyhow!(
            "{}; check the kubeconfig and that the cluster is up",
            anyhow::Error::new(other).root_cause()
        ),
    }
}
