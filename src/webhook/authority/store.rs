//! The CA's Secret and the webhook configurations.
//!
//! Every write names the version that was read, so of two racing replicas one wins and the other
//! reads the winner's result when it retries.

use anyhow::Context;
use futures::{Stream, StreamExt, stream};
use jiff::Timestamp;
use k8s_openapi::{
    ByteString,
    api::{
        admissionregistration::v1::{
            MutatingWebhookConfiguration, ValidatingWebhookConfiguration, WebhookClientConfig,
        },
        core::v1::Secret,
    },
};
use kube::{
    Api, Client, ResourceExt,
    api::{ApiResource, DynamicObject, ObjectMeta, Patch, PatchParams, PostParams},
};
use serde::Deserialize;
use serde_json::json;

use super::{
    bundle::Bundle,
    ca::{Ca, PemPair},
};
use crate::{
    api::OPERATOR_NAMESPACE,
    runtime::{tolerant::Tolerant, watch},
    webhook::caller::{PRIVATE_CONFIGURATION, PUBLIC_CONFIGURATION},
};

// The Secret's name and format are documented in docs/operations.md, so they must not change.
const SECRET: &str = "mcp-webhook-ca";
const CERTIFICATE: &str = "tls.crt";
const KEY: &str = "tls.key";

const FIELD_MANAGER: &str = "mcp-webhook";

pub struct Store {
    secrets: Api<Tolerant<Secret>>,
    configurations: [(Api<Tolerant<DynamicObject>>, &'static str); 3],
}

/// One webhook configuration, as read.
pub struct Configuration<'a> {
    api: &'a Api<Tolerant<DynamicObject>>,
    name: &'static str,
    version: Option<String>,
    webhooks: Vec<(String, Bundle)>,
}

/// What a mutating and a validating webhook have in common.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Webhook {
    name: String,
    client_config: WebhookClientConfig,
}

impl Store {
    pub fn new(client: Client) -> Self {
        let mutating = ApiResource::erase::<MutatingWebhookConfiguration>(&());
        let validating = ApiResource::erase::<ValidatingWebhookConfiguration>(&());
        let api = |kind| Api::all_with(client.clone(), kind);
        Self {
            configurations: [
                (api(&mutating), PUBLIC_CONFIGURATION),
                (api(&validating), PUBLIC_CONFIGURATION),
                (api(&validating), PRIVATE_CONFIGURATION),
            ],
            secrets: Api::namespaced(client, OPERATOR_NAMESPACE),
        }
    }

    /// Yields whenever one of these objects may have changed.
    pub fn changes(&self) -> impl Stream<Item = ()> + use<> {
        let secret = watch::object(self.secrets.clone(), SECRET);
        let configurations = self
            .configurations
            .clone()
            .map(|(api, name)| watch::object(api, name).map(drop).boxed());
        stream::select(secret.map(drop), stream::select_all(configurations))
    }

    /// One that does not exist is left out: it causes no calls, and a GitOps tool may be waiting
    /// for our readiness before it creates it.
    pub async fn configurations(&self) -> anyhow::Result<Vec<Configuration<'_>>> {
        let mut found = Vec::new();
        for (api, name) in &self.configurations {
            let object = api.get_opt(name).await;
            let Some(Tolerant(object)) = object.context("cannot read a webhook configuration")?
            else {
                continue;
            };
            let webhooks = Option::<Vec<Webhook>>::deserialize(&object.data["webhooks"])?;
            let webhooks = webhooks.into_iter().flatten().map(|webhook| {
                let pem = webhook.client_config.ca_bundle.unwrap_or_default();
                (webhook.name, Bundle::from_pem(&pem.0))
            });
            let version = object.resource_version();
            found.push(Configuration { api, name, version, webhooks: webhooks.collect() });
        }
        Ok(found)
    }

    /// The shared CA, made first if it is absent, unusable or old.
    pub async fn ca(&self, now: Timestamp) -> anyhow::Result<Ca> {
        let stored = self.secrets.get_opt(SECRET).await.context("cannot read the CA's Secret")?;
        let stored = stored.map(|Tolerant(secret)| secret);
        let reason = match stored.as_ref().map(|secret| read(secret, now)) {
            Some(Ok(ca)) => return Ok(ca),
            Some(Err(unfit)) => unfit.to_string(),
            None => "there was none".into(),
        };

        let PemPair { certificate, key } = Ca::generate(now)?;
        let data = [(CERTIFICATE, certificate), (KEY, key)]
            .map(|(name, pem)| (name.to_owned(), ByteString(pem.into_bytes())));
        let params = PostParams { field_manager: Some(FIELD_MANAGER.into()), dry_run: false };
        let written = match stored {
            Some(mut secret) => {
                secret.data.get_or_insert_default().extend(data);
                self.secrets.replace(SECRET, &params, &Tolerant(secret)).await
            }
            None => {
                let secret = Secret {
                    metadata: ObjectMeta { name: Some(SECRET.into()), ..Default::default() },
                    type_: Some("kubernetes.io/tls".into()),
                    data: Some(data.into()),
                    ..Default::default()
                };
                self.secrets.create(&params, &Tolerant(secret)).await
            }
        };
        let Tolerant(written) = written.context("cannot write the CA's Secret")?;
        tracing::info!(secret = SECRET, reason, "made a new CA");
        read(&written, now)
    }
}

fn read(secret: &Secret, now: Timestamp) -> anyhow::Result<Ca> {
    let value = |key| secret.data.as_ref().and_then(|data| data.get(key)).map_or(&[][..], |v| &v.0);
    Ca::read(value(CERTIFICATE), value(KEY), now)
}

impl Configuration<'_> {
    pub fn bundles(&self) -> impl Iterator<Item = &Bundle> {
        self.webhooks.iter().map(|(_, bundle)| bundle)
    }

    /// Stores the bundles that `repair` changes, if any.
    pub async fn update(&self, repair: impl Fn(&Bundle) -> Option<Bundle>) -> anyhow::Result<()> {
        let changed = self.webhooks.iter().filter_map(|(name, bundle)| {
            let pem = ByteString(repair(bundle)?.to_pem().into_bytes());
            Some(json!({"name": name, "clientConfig": {"caBundle": pem}}))
        });
        let changed: Vec<_> = changed.collect();
        if changed.is_empty() {
            return Ok(());
        }
        let patch = json!({"metadata": {"resourceVersion": self.version}, "webhooks": changed});
        let params = PatchParams::apply(FIELD_MANAGER);
        let stored = self.api.patch(self.name, &params, &Patch::Strategic(patch)).await;
        let kind = stored.context("cannot write a caBundle")?.0.types.map(|types| types.kind);
        tracing::info!(kind, name = self.name, "updated the caBundle");
        Ok(())
    }
}
