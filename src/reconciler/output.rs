//! Renders a ChatUI over its base config, and stores the result in its ConfigMap and Secret.

use std::{collections::BTreeMap, fmt::Debug};

use anyhow::Context as _;
use k8s_openapi::{
    ByteString,
    api::core::v1::{ConfigMap, Secret},
};
use kube::{Api, Resource, ResourceExt, api::PostParams};
use serde::{Serialize, de::DeserializeOwned};

use super::{MANAGED_BY, MANAGER, context::Pass, queue::LONGEST_RETRY, status::State};
use crate::{
    api::{BaseConfigRef, CONFIG_KEY, ChatUi, ChatUiSpec},
    policy::{self, Chat, Finding, Unwired},
    render::digest::hex_digest,
    render::{
        Base, Rendered, Wired,
        deployment::{Output, config_map_name, secret_name},
        render,
    },
    runtime::random_hex,
    runtime::stored::Stored,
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
    pub state: State,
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
    pass: &Pass<'_>,
    owner: &Stored<ChatUi>,
    spec: &ChatUiSpec,
    chat: &Chat,
    wiring: Vec<Result<Wired, Unwired>>,
) -> anyhow::Result<Outcome> {
    let nothing = |state| Ok(Outcome { state, written: None });
    let names = (config_map_name(&pass.key().name), secret_name(&pass.key().name));
    let (old_config, old_env) = tokio::try_join!(pass.config_map(&names.0), pass.secret(&names.1))?;
    if let Some(conflict) = foreign(&old_config, owner).or_else(|| foreign(&old_env, owner)) {
        return nothing(conflict);
    }

    let (base, has_base, state) = match read_base(pass, spec.base_config_ref()).await? {
        Ok(base) => {
            let state = rendered_over(&base, spec, pass, &names.0);
            (base, spec.base_config_ref().is_some(), state)
        }
        Err(mut state) => match old_config.as_ref().and_then(last_good_base) {
            None => {
                state.message +=
                    ". Until then nothing is written, since there is no last good base";
                return nothing(state);
            }
            Some((base, has_base)) => {
                state.message += ". Until then the servers are rendered over the last good base";
                (base, has_base, state)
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
    let refusal = match store::<Secret>(pass.api(), old_env, env).await? {
        None => store::<ConfigMap>(pass.api(), old_config, config).await?,
        refusal => refusal,
    };
    if let Some(refusal) = refusal {
        // No watch tells us when a quota or a policy has changed.
        pass.context.chat_ui_queue.add_after(pass.key().clone(), LONGEST_RETRY);
        return nothing(refusal);
    }
    Ok(Outcome { state, written: Some(Written { rendered, has_base, salt }) })
}

async fn read_base(
    pass: &Pass<'_>,
    reference: Option<&BaseConfigRef>,
) -> anyhow::Result<Result<Base, State>> {
    let Some(reference) = reference else { return Ok(Ok(Base::default())) };
    let place = format!("key {} of ConfigMap {}", quoted(reference.key()), quoted(&reference.name));
    let config_map = pass.config_map(&reference.name).await?;
    let Some(text) = config_map.and_then(|found| found.data?.remove(reference.key())) else {
        let message = format!("there is no {place}; create it, or change baseConfigRef");
        return Ok(Err(State::fails("BaseConfigNotFound", message)));
    };
    let invalid = |error| State::fails("BaseConfigInvalid", format!("{place}: {error}"));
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

fn rendered_over(base: &Base, spec: &ChatUiSpec, pass: &Pass, config_map: &str) -> State {
    let unknown: Vec<_> = base.unknown_keys().map(quoted).collect();
    let findings = policy::check_chat_ui(spec, pass.standing.facts(&pass.key().namespace));
    let errors: Vec<_> = findings.iter().filter(|finding| finding.is_error()).collect();
    if !unknown.is_empty() {
        let message = format!(
            "LibreChat exits on a top-level key that it does not know, so check these keys of the \
             base config, which were kept: {}",
            unknown.join(", ")
        );
        State::holds("UnknownBaseKeys", message).with_warning()
    } else if !errors.is_empty() {
        let message = format!("these fields count as unset. {}", Finding::summarize(&errors));
        State::holds("FieldsIgnored", message).with_warning()
    } else {
        State::holds("Rendered", format!("the config is in ConfigMap {config_map}"))
    }
}

/// Ownership goes by name, so that a ChatUI that is recreated or restored takes its output back.
fn foreign<K>(object: &Option<K>, owner: &Stored<ChatUi>) -> Option<State>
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
    Some(State::fails("NameConflict", message))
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
/// A refusal, such as a quota's, is the user's to mend, so it is returned for the status.
async fn store<K>(api: Api<K>, old: Option<K>, new: K) -> anyhow::Result<Option<State>>
where
    K: Resource<DynamicType = ()> + Clone + Debug + PartialEq + DeserializeOwned + Serialize,
{
    let parameters = PostParams { field_manager: Some(MANAGER.into()), dry_run: false };
    let what = format!("cannot write {} {}", K::kind(&()), new.name_any());
    let stored = match old {
        Some(old) if old == new => return Ok(None),
        Some(_) => api.replace(&new.name_any(), &parameters, &new).await,
        None => api.create(&parameters, &new).await,
    };
    match stored {
        Err(kube::Error::Api(status)) if matches!(status.code, 400 | 403 | 422) => {
            Ok(Some(State::fails("WriteRefused", format!("{what}: {}", status.message))))
        }
        stored => stored.map(|_| None).context(what),
    }
}
