//! The objects that a command knows, from files or from a cluster, and the plans that follow.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use kube::ResourceExt;

use crate::{
    api::{ChatUi, NamespacedName, Settings},
    chat::{self, Input, ObjectSet, Plan, Platform, Reader, Reference},
    license::License,
    policy::Stored,
    render::{Config, deployment::secret_name},
    rollout::{ChatUiState, SALT},
};

#[derive(Clone)]
pub struct Snapshot {
    pub objects: ObjectSet,
    pub chat_uis: BTreeMap<NamespacedName, Arc<Stored<ChatUi>>>,
    pub settings: Settings,
    pub license: License,
}

pub struct Planned<'a> {
    pub input: Input<'a>,
    pub plan: Plan,
    /// What the plan assumes to be in order.
    pub unread: BTreeSet<Reference>,
}

impl Snapshot {
    pub fn platform(&self) -> Platform<'_> {
        Platform::new(&self.settings, &self.license)
    }

    /// `None` unless there is such a ChatUI with a readable spec. `deployed` is the config that this
    /// plan would replace.
    pub fn plan(&self, chat_ui: &NamespacedName, deployed: Option<&Config>) -> Option<Planned<'_>> {
        let (key, stored) = self.chat_uis.get_key_value(chat_ui)?;
        let (spec, reader) = (stored.spec.as_ref().ok()?, Reader::new(&self.objects));
        let input =
            Input { chat_ui: key, spec, status: &stored.status.servers, platform: self.platform() };
        // Only a ChatUI from a cluster has a state, and only its holds need the salt.
        let state = stored.uid().and_then(|_| {
            reader.config_map(&key.sibling(&ChatUiState::config_map_name(&key.name))).found()
        });
        let ChatUiState { names, rollouts, .. } = ChatUiState::read(state.as_deref());
        let secret = (!rollouts.holds.is_empty())
            .then(|| reader.secret(&key.sibling(&secret_name(&key.name)), None).found());
        let salt =
            secret.flatten().and_then(|it| it.annotations().get(SALT).cloned()).unwrap_or_default();
        let state = chat::State {
            names: names.as_ref(),
            holds: rollouts.holds,
            deployed: Vec::from_iter(deployed),
            last_good_base: Some(&|| deployed.map(|it| it.base.base.clone())),
            salt: &salt,
            max_surplus: None,
        };
        Some(Planned {
            input,
            plan: chat::plan(input, &state, &reader),
            unread: reader.into_unread(),
        })
    }
}

/// The note on the objects that a command's results depend on, and that it does not have.
pub fn note_unread(unread: &BTreeSet<Reference>, why: &str) {
    const MAX_SHOWN: usize = 5;
    let names = Vec::from_iter(BTreeSet::from_iter(unread.iter().map(Reference::to_string)));
    let more = names.len().checked_sub(MAX_SHOWN).filter(|more| *more > 0);
    let more = more.map_or(String::new(), |more| format!(" and {more} more"));
    if !names.is_empty() {
        anstream::eprintln!(
            "note: taken to be in order, since {why}: {}{more}",
            names[..names.len().min(MAX_SHOWN)].join(", ")
        );
    }
}
