//! Renders a ChatUI over its base config, and stores the result in its ConfigMap and Secret.

use std::{collections::BTreeMap, fmt::Debug};

use anyhow::Context as _;
use k8s_openapi::{
    ByteString,
    api::core::v1::{ConfigMap, Secret},
};
use kube::{Api, Resource, ResourceExt, api::PostParams};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    api::{BaseConfigRef, CONFIG_KEY, ChatUi, ChatUiSpec},
    policy::{self, Chat, Finding, Unwired},
    reconciler::{
        controller::MAX_BACKOFF,
        ownership::{MANAGED_BY, MANAGER},
        reconcile_context::ReconcileContext,
        status::DesiredCondition,
    },
    render::digest::hex_digest,
    render::{
        Base, Rendered, Wired,
        deployment::{Output, config_map_name, secret_name},
        render,
    },
    runtime::random_hex,
    runtime::stored::Stored,
    runtime::tolerant::Tolerant,
    text::quoted,
};

/// On the Secret: the random salt of the Deployment's checksum.
const SALT: &str = "core.navique.com/checksum-salt";
/// On the ConfigMap, if it holds a base of the user's.
const HAS_BASE: &str = "core.navique.com/has-base";
/// On the ConfigMap: the digest of the file as we wrote it.
const DIGEST: &str = "core.navique.com/config-digest";

pub struct Outcome {
    /// The condition ConfigRendered.
    pub condition: DesiredCondition,
    pub written: Option<Written>,
}

pub struct Written {
    pub rendered: Rendered,
    has_base: bool,
    salt: String,
}

impl Written {
    pub fn output<'a>(&'a self, chat: &'a Chat) -> Output<'a> {
        Output { chat, rendered: &self.rendered, has_base: self.has_base, salt: &self.salt }
    }
}

pub async fn write(
    ctx: &ReconcileContext<'_>,
    owner: &Stored<ChatUi>,
    spec: &ChatUiSpec,
    chat: &Chat,
    wiring: Vec<Result<Wired, Unwired>>,
) -> anyhow::Result<Outcome> {
    let nothing = |condition| Ok(Outcome { condition, written: None });
    let names = (config_map_name(&ctx.key().name), secret_name(&ctx.key().name));
    let keys = (ctx.key().sibling(&names.0), ctx.key().sibling(&names.1));
    let (old_config, old_env) = tokio::try_join!(ctx.config_map(&keys.0), ctx.secret(&keys.1))?;
    if let Some(conflict) = foreign(&old_config, owner).or_else(|| foreign(&old_env, owner)) {
        return nothing(conflict);
    }

    let (base, has_base, condition) = match read_base(ctx, spec.base_config_ref()).await? {
        Ok(base) => {
            let condition = rendered_over(&base, spec, ctx, &names.0);
            (base, spec.base_config_ref().is_some(), condition)
        }
        Err(mut condition) => match old_config.as_ref().and_then(last_good_base) {
            None => {
                condition.message +=
                    ". Until then nothing is written, since there is no last good base";
                return nothing(condition);
            }
            Some((base, has_base)) => {
                condition.message +=
                    ". Until then the servers are rendered over the last good base";
                (base, has_base, condition)
            }
        },
    };
    let rendered = render(chat, &base, wiring);

    let mut env = adopted(&old_env, &names.1, owner);
    let salt = env.annotations().get(SALT).cloned().map_or_else(random_hex, Ok)?;
    env.annotations_mut().insert(SALT.into(), salt.clone());
    let values = rendered.variables.exposed();
    let data: BTreeMap<_, _> = values.map(|(k, v)| (k.into(), ByteString(v.into()))).collect();
    env.data = (!data.is_empty()).then_some(data);

    let mut config = adopted(&old_config, &names.0, owner);
    config.data = Some([(CONFIG_KEY.into(), rendered.yaml.clone())].into());
    config.annotations_mut().insert(HAS_BASE.into(), has_base.to_string());
    config.annotations_mut().insert(DIGEST.into(), hex_digest([&*rendered.yaml]));

    // The Secret first, so that the config never refers to a value that is not there yet.
    let refusal = match store::<Secret>(ctx.api(), old_env, env).await? {
        None => store::<ConfigMap>(ctx.api(), old_config, config).await?,
        refusal => refusal,
    };
    if let Some(refusal) = refusal {
        // No watch tells us when a quota or a policy has changed.
        ctx.requeue_after(MAX_BACKOFF);
        return nothing(refusal);
    }
    Ok(Outcome { condition, written: Some(Written { rendered, has_base, salt }) })
}

async fn read_base(
    ctx: &ReconcileContext<'_>,
    reference: Option<&BaseConfigRef>,
) -> anyhow::Result<Result<Base, DesiredCondition>> {
    let Some(reference) = reference else { return Ok(Ok(Base::default())) };
    let place = format!("key {} of ConfigMap {}", quoted(reference.key()), quoted(&reference.name));
    let config_map = ctx.config_map(&ctx.key().sibling(&reference.name)).await?;
    let Some(text) = config_map.and_then(|found| found.data?.remove(reference.key())) else {
        let message = format!("there is no {place}; create it, or change baseConfigRef");
        return Ok(Err(DesiredCondition::unmet("BaseConfigNotFound", message)));
    };
    let invalid = |error| DesiredCondition::unmet("BaseConfigInvalid", format!("{place}: {error}"));
    Ok(Base::parse(&text).map_err(invalid))
}

/// None if the file has been edited, since the pods would be rolled onto the edit.
fn last_good_base(rendered: &ConfigMap) -> Option<(Base, bool)> {
    let file = rendered.data.as_ref()?.get(CONFIG_KEY)?;
    if *rendered.annotations().get(DIGEST)? != hex_digest([&**file]) {
        return None;
    }
    let base = Base::recover(file)?;
    Some((base, rendered.annotations().get(HAS_BASE).is_some_and(|mark| mark == "true")))
}

fn rendered_over(
    base: &Base,
    spec: &ChatUiSpec,
    ctx: &ReconcileContext,
    config_map: &str,
) -> DesiredCondition {
    let unknown: Vec<_> = base.unknown_keys().map(quoted).collect();
    let findings = policy::check_chat_ui(spec, ctx.config.facts(&ctx.key().namespace));
    let errors: Vec<_> = findings.iter().filter(|finding| finding.is_error()).collect();
    if !unknown.is_empty() {
        let message = format!(
            "LibreChat exits on a top-level key that it does not know, so check these keys of the \
             base config, which were kept: {}",
            unknown.join(", ")
        );
        DesiredCondition::met("UnknownBaseKeys", message).with_warning()
    } else if !errors.is_empty() {
        let message = format!("these fields count as unset. {}", Finding::summarize(&errors));
        DesiredCondition::met("FieldsIgnored", message).with_warning()
    } else {
        DesiredCondition::met("Rendered", format!("the config is in ConfigMap {config_map}"))
    }
}

/// Ownership goes by name, so that a ChatUI that is recreated or restored takes its output back.
fn foreign<K>(object: &Option<K>, owner: &Stored<ChatUi>) -> Option<DesiredCondition>
where
    K: Resource<DynamicType = ()>,
{
    let (object, ours) = (object.as_ref()?, owner.controller_owner_ref(&())?);
    let mut owners = object.owner_references().iter();
    if owners.any(|found| (&found.kind, &found.name) == (&ours.kind, &ours.name)) {
        return None;
    }
    let message = format!(
        "{} {} exists and is not this ChatUI's; delete it, or rename the ChatUI",
        K::kind(&()),
        object.name_any()
    );
    Some(DesiredCondition::unmet("NameConflict", message))
}

/// The stored object or a new one, owned by the ChatUI. Others' labels and annotations stay.
fn adopted<K: Resource + Clone + Default>(
    old: &Option<K>,
    name: &str,
    owner: &Stored<ChatUi>,
) -> K {
    let mut object = old.clone().unwrap_or_default();
    object.meta_mut().name = Some(name.into());
    object.labels_mut().insert(MANAGED_BY.into(), MANAGER.into());
    if let Some(ours) = owner.controller_owner_ref(&()) {
        let owners = object.owner_references_mut();
        match owners.iter_mut().find(|found| (&found.kind, &found.name) == (&ours.kind, &ours.name))
        {
            Some(found) => *found = ours,
            None => owners.push(ours),
        }
    }
    object
}

/// Creates or updates, never applies: both fail if somebody else's object has taken the name.
/// A refusal, such as a quota's, is the user's to fix, so it is returned for the status.
async fn store<K>(
    api: Api<Tolerant<K>>,
    old: Option<K>,
    new: K,
) -> anyhow::Result<Option<DesiredCondition>>
where
    K: Resource<DynamicType = ()> + Clone + Debug + PartialEq + DeserializeOwned + Serialize,
{
    let parameters = PostParams { field_manager: Some(MANAGER.into()), dry_run: false };
    let what = format!("cannot write {} {}", K::kind(&()), new.name_any());
    let stored = match old {
        Some(old) if old == new => return Ok(None),
        Some(_) => api.replace(&new.name_any(), &parameters, &Tolerant(new)).await,
        None => api.create(&parameters, &Tolerant(new)).await,
    };
    match stored {
        Err(kube::Error::Api(status)) if matches!(status.code, 400 | 403 | 422) => {
            Ok(Some(DesiredCondition::unmet("WriteRefused", format!("{what}: {}", status.message))))
        }
        stored => stored.map(|_| None).context(what),
    }
}
