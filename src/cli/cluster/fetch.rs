//! Fills a [`Snapshot`] from a cluster, as far as the user may read it.

use std::collections::{BTreeMap, BTreeSet};

use anstream::eprintln;
use anyhow::Context;
use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use k8s_openapi::{
    NamespaceResourceScope,
    api::core::v1::{Namespace, Secret},
};
use kube::{Api, Client, Resource, ResourceExt};

use super::{cause, get, is_forbidden, list, platform_config};
use crate::{
    api::{
        ChatUi, LicenseStatus, McpServer, NamespacedName, OPERATOR_NAMESPACE, PlatformConfig,
        Settings,
    },
    chat::{Known, KnownNamespace, ObjectSet, Reference},
    cli::{args::LicenseArgs, snapshot::Snapshot},
    endpoint::Endpoint,
    license::{Claims, Installed, License, SECRET_KEY, SECRET_NAME},
    runtime::{stored, tolerant::MetadataOnly, watch::Watchable},
};

const CALLS_AT_ONCE: usize = 16;

/// Reads our resources in some namespaces, or in all.
pub async fn snapshot(
    client: &Client,
    namespaces: Option<&BTreeSet<String>>,
    license: &LicenseArgs,
) -> anyhow::Result<Snapshot> {
    let scopes = namespaces.map_or(vec![None], |all| all.iter().map(|it| Some(&**it)).collect());
    let (mut objects, mut chat_uis) = (ObjectSet::default(), BTreeMap::new());
    for scope in scopes {
        list::<McpServer>(client, scope).await?.into_iter().for_each(|it| objects.add_server(it));
        chat_uis.extend(
            list::<ChatUi>(client, scope).await?.into_iter().map(|it| (it.key(), it.into())),
        );
    }
    objects.servers.is_complete = true;
    objects.namespaces = read_namespaces(client).await?;
    for key in objects.servers.iter().map(|(key, _)| key).chain(chat_uis.keys()) {
        objects.namespaces.entry(key.namespace.clone()).or_default();
    }
    let (settings, status) = match platform_config(client).await {
        Ok(config) => {
            config.map(|PlatformConfig { spec, status, .. }| (spec.mcp, status)).unwrap_or_default()
        }
        Err(error) if is_forbidden(&error) => {
            eprintln!(
                "note: you may not read the PlatformConfig, so the rules that depend on it are off"
            );
            (permitting_all(&objects), None)
        }
        Err(error) => return Err(error),
    };
    let license = match (license.assumed(), status.and_then(|status| status.license)) {
        (Some(assumed), _) => assumed,
        (None, Some(published)) => as_published(published),
        (None, None) => read_license(client).await?,
    };
    Ok(Snapshot {
        objects,
        chat_uis,
        settings: settings.at(Timestamp::now()).into_owned(),
        license,
    })
}

/// Settings that refuse none of these servers.
fn permitting_all(objects: &ObjectSet) -> Settings {
    let mut settings = Settings::default();
    let externals =
        objects.servers.iter().filter_map(|(_, it)| it.spec.as_ref().ok()?.external.as_ref());
    let urls = externals.flat_map(|it| [&it.url].into_iter().chain(&it.proxy));
    settings.security.token_hosts =
        urls.filter_map(|url| Some(Endpoint::parse(url).ok()?.host().to_string())).collect();
    settings.security.stdio_namespaces = objects.namespaces.keys().cloned().collect();
    (settings.security.allow_loopback, settings.probes.namespaces) = (true, vec!["*".into()]);
    settings
}

/// Fetches what `needs` has not read, until it has all that the user may read. That takes several
/// rounds, because a Deployment names ConfigMaps and a Secret names a proxy. Returns the error for
/// each object that the user may not read.
pub async fn complete(
    client: &Client,
    snapshot: &mut Snapshot,
    needs: impl Fn(&Snapshot) -> BTreeSet<Reference>,
) -> anyhow::Result<BTreeMap<Reference, anyhow::Error>> {
    let mut forbidden = BTreeMap::new();
    loop {
        let whole =
            |it| if let Reference::Secret(key, _) = it { Reference::Secret(key, None) } else { it };
        let unread = BTreeSet::from_iter(
            needs(snapshot).into_iter().map(whole).filter(|it| !forbidden.contains_key(it)),
        );
        if unread.is_empty() {
            return Ok(forbidden);
        }
        let ObjectSet { secrets, config_maps, services, deployments, .. } = &mut snapshot.objects;
        let mut fetcher = Fetcher { client, unread, forbidden: &mut forbidden };
        fetcher.fetch(secrets, |key| Reference::Secret(key, None)).await?;
        fetcher.fetch(config_maps, Reference::ConfigMap).await?;
        fetcher.fetch(services, Reference::Service).await?;
        fetcher.fetch(deployments, Reference::Deployment).await?;
    }
}

struct Fetcher<'a> {
    client: &'a Client,
    unread: BTreeSet<Reference>,
    forbidden: &'a mut BTreeMap<Reference, anyhow::Error>,
}

impl Fetcher<'_> {
    async fn fetch<K>(
        &mut self,
        known: &mut Known<K>,
        reference: fn(NamespacedName) -> Reference,
    ) -> anyhow::Result<()>
    where
        K: Watchable + Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        let own = self.unread.iter().filter(|it| reference(it.key().clone()) == **it);
        let mut answers = stream::iter(own)
            .map(async |it| (it, get::<K>(self.client, it.key()).await))
            .buffered(CALLS_AT_ONCE);
        while let Some((reference, answer)) = answers.next().await {
            match answer {
                Ok(object) => known.insert(reference.key().clone(), object),
                Err(error) if is_forbidden(&error) => {
                    _ = self.forbidden.insert(reference.clone(), error)
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// Empty if the user may not list them.
async fn read_namespaces(client: &Client) -> anyhow::Result<BTreeMap<String, KnownNamespace>> {
    let listed = stored::list(Api::<MetadataOnly<Namespace>>::all(client.clone()));
    match listed.map_ok(|it| (it.name_any(), KnownNamespace::of(&it))).try_collect().await {
        Err(kube::Error::Api(status)) if status.code == 403 => Ok(BTreeMap::new()),
        listed => listed.map_err(cause).context("cannot list namespaces"),
    }
}

/// The operator's own verdict. Only it has the key to verify the Secret.
fn as_published(
    LicenseStatus { state, features, expires_at, lacks_public_key }: LicenseStatus,
) -> License {
    if lacks_public_key == Some(true) {
        return Installed::Unverifiable.at(Timestamp::now());
    }
    let note = format!("the license is in state {state:?}");
    License {
        state,
        features: features.into_iter().collect(),
        expires_at: expires_at.map(|time| time.0),
        note,
    }
}

async fn read_license(client: &Client) -> anyhow::Result<License> {
    let secret = match get::<Secret>(client, &NamespacedName::new(OPERATOR_NAMESPACE, SECRET_NAME))
        .await
    {
        Err(error) if is_forbidden(&error) => {
            eprintln!(
                "warning: you may not read the license, so its rules are off; --license-features turns them on"
            );
            return Ok(License::unrestricted());
        }
        secret => secret?,
    };
    let Some(secret) = secret else { return Ok(Installed::Absent.at(Timestamp::now())) };
    eprintln!("note: no PlatformConfig reports on the license, so its signature is taken on trust");
    let token = secret.data.unwrap_or_default().remove(SECRET_KEY).unwrap_or_default();
    Ok(Claims::unverified(&token.0)
        .map_or_else(Installed::Invalid, Installed::Verified)
        .at(Timestamp::now()))
}
