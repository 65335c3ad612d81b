//! What is stored for a ChatUI, as one reconcile has read it, and the plan that follows from it.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::ConfigMap;

use super::{output::Outputs, owned::Owner, revisions};
use crate::{
    chat::{self, Input, NameHolders, Plan},
    rollout::{ChatUiState, Observed, Revision, Revisions, Wanted, migration},
};

/// Of a namespace's servers past `maxServers`, the ChatUI's status names this many. The others must
/// not add to the cost of every reconcile.
const MAX_SURPLUS: usize = 10;

pub struct Store<'a> {
    pub owner: &'a Owner<'a>,
    pub outputs: Outputs,
    pub state: ChatUiState,
    pub revisions: Revisions,
    stored_state: Option<ConfigMap>,
}

impl<'a> Store<'a> {
    pub async fn read(owner: &'a Owner<'a>) -> anyhow::Result<Self> {
        let name = ChatUiState::config_map_name(&owner.ctx.key().name);
        let (outputs, stored_state) =
            tokio::try_join!(Outputs::read(owner), owner.ctx.own_config_map(&name))?;
        let mut state = ChatUiState::read(stored_state.as_ref());
        if let Some(old) = &state.rollout {
            (state.rollouts, state.has_revisions) = (migration::state(old), true);
        }
        Ok(Self { owner, outputs, state, revisions: Revisions::new(), stored_state })
    }

    /// Writes only if something has changed.
    pub async fn save(&mut self) -> anyhow::Result<()> {
        let name = ChatUiState::config_map_name(&self.owner.ctx.key().name);
        let data = [(ChatUiState::KEY.into(), serde_json::to_string(&self.state)?)].into();
        let edit = |config_map: &mut ConfigMap| config_map.data = Some(data);
        self.stored_state = Some(self.owner.write(&name, self.stored_state.as_ref(), edit).await?);
        Ok(())
    }

    /// Reads the revisions that the state and the pods name, and repairs their objects.
    pub async fn load_revisions(
        &mut self,
        input: Input<'_>,
        observed: &Observed,
    ) -> anyhow::Result<()> {
        let ids = BTreeSet::from_iter(
            self.state.rollouts.revision_ids().chain(observed.revision_ids()).cloned(),
        );
        for id in ids {
            let objects = revisions::read(self.owner, &id).await?;
            let mut revision = Revision::read(&objects);
            if revision.is_none() {
                let (plan, none) = (self.plan(input).await?, NameHolders::default());
                let names = self.state.names.as_ref().unwrap_or(&none);
                revision = migration::revision(&objects, input.chat_ui, names, &plan.config);
                // Its objects have been deleted, and the plan has what they held.
                if revision.is_none()
                    && plan.target.is_ok()
                    && Wanted::new(input, &plan, &self.outputs.salt).digest() == id
                {
                    revision = Some(Revision { checksum: id.clone(), config: plan.config });
                }
            }
            if let Some(mut revision) = revision {
                // A backup may have been restored into another namespace.
                for listed in revision.config.servers.values_mut().filter(|it| !it.is_attached) {
                    listed.server.namespace.clone_from(&input.chat_ui.namespace);
                }
                revisions::store(self.owner, &id, &revision, &objects).await?;
                self.revisions.insert(id, revision);
            }
        }
        if let Some(old) = self.state.rollout.take() {
            let plan = self.plan(input).await?;
            let wanted = Wanted::new(input, &plan, &self.outputs.salt);
            migration::finish(&old, &mut self.state.rollouts, &plan.config, &wanted);
        }
        Ok(())
    }

    pub fn good(&self) -> Option<&Revision> {
        self.revisions.get(self.state.rollouts.good.as_ref()?)
    }

    pub async fn plan(&self, input: Input<'_>) -> anyhow::Result<Plan> {
        let (rollouts, salt) = (&self.state.rollouts, &self.outputs.salt);
        // Without a state, the pod template's revision is about to be adopted.
        let deployed = self.revisions.iter().filter(|(id, _)| {
            rollouts.current().is_none() || rollouts.revision_ids().any(|known| known == *id)
        });
        let rendered = || self.outputs.last_good_base();
        let state = chat::State {
            names: self.state.names.as_ref(),
            holds: rollouts.holds.clone(),
            deployed: deployed.map(|(_, revision)| &revision.config).collect(),
            last_good_base: Some(&|| {
                self.good().map(|it| it.config.base.base.clone()).or_else(rendered)
            }),
            salt,
            max_surplus: Some(MAX_SURPLUS),
        };
        self.owner.ctx.read(|reader| chat::plan(input, &state, reader)).await
    }
}
