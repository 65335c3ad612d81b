//! Makes revisions of a ChatUI's config: as it is wanted, or with some changes taken back.

use std::collections::BTreeMap;

use kube::ResourceExt;
use serde::Deserialize;
use serde_json::json;

use super::members::Server;
use crate::{
    api::McpServerSpec,
    endpoint::Endpoint,
    policy::{self, Chat, Reason, Unwired},
    reconciler::reconcile_context::ReconcileContext,
    render::{Base, Fingerprint, Rendered, Wired, deployment::needed_settings, render},
    rollout::{Record, Revision, ServerInputs, ServerRecord},
    text::digest::short_digest,
};

/// The config as the objects now declare it.
pub struct Wanted<'a> {
    pub chat: &'a Chat,
    pub base: &'a Base,
    pub servers: &'a [Server],
    /// Its wiring has one result for each of `servers`.
    pub rendered: &'a Rendered,
    pub salt: &'a str,
}

impl Wanted<'_> {
    pub fn revision(&self) -> Revision {
        self.revision_of(self.rendered, Fingerprint::of_base(self.base, self.chat))
    }

    /// The wanted config with the base, and with the chosen servers, as they are in `good`.
    ///
    /// Only servers that are wired now are considered, and their earlier versions must pass today's
    /// rules. So nothing that has been deleted, refused or unlicensed comes back.
    pub async fn reverted(
        &self,
        ctx: &ReconcileContext<'_>,
        good: &Revision,
        reverts_base: bool,
        reverts: impl Fn(&Fingerprint) -> bool,
    ) -> anyhow::Result<Revision> {
        let (mut wiring, mut inputs) = (self.rendered.wiring.clone(), BTreeMap::new());
        for (server, slot) in self.servers.iter().zip(&mut wiring) {
            let Ok(wired) = slot else { continue };
            let now = Fingerprint::of(wired, self.chat, self.salt);
            let (name, before) =
                (&wired.server.server_name, good.record.servers.get(&wired.server.server_name));
            if !reverts(&now) || before.is_some_and(|before| before.fingerprint == now) {
                continue;
            }
            let earlier = before.filter(|it| it.object == object_of(server));
            *slot = match earlier.and_then(|it| it.inputs.as_ref()) {
                Some(earlier) => {
                    inputs.insert(name.clone(), earlier.clone());
                    server.confine(ctx, self.wire_again(ctx, server, earlier)).await?
                }
                None => Err(Unwired::new(Reason::RolloutFailed, "")),
            };
        }

        let reverts_base =
            reverts_base && good.record.base != Fingerprint::of_base(self.base, self.chat);
        let earlier_base = reverts_base
            .then(|| Base::recover(&good.config, good.record.base_tool_approval.as_deref()))
            .flatten();
        let earlier_base = earlier_base.map(|base| base.with_ca_bundle(good.ca_bundle.clone()));
        let (base, fingerprint) = match &earlier_base {
            Some(base) => (base, good.record.base.clone()),
            None => (self.base, Fingerprint::of_base(self.base, self.chat)),
        };
        let mut revision = self.revision_of(&render(self.chat, base, wiring), fingerprint);
        for (name, record) in &mut revision.record.servers {
            record.inputs = inputs.remove(name);
        }
        Ok(revision)
    }

    /// Adds the inputs of the servers that have none yet. Only a revision that is stored needs them.
    pub async fn add_inputs(
        &self,
        ctx: &ReconcileContext<'_>,
        revision: &mut Revision,
    ) -> anyhow::Result<()> {
        for (server, wired) in self.servers.iter().zip(&self.rendered.wiring) {
            if let (Some(stored), Ok(wired)) = (&server.stored, wired)
                && let Ok(spec) = &stored.spec
                && let Some(record) = revision.record.servers.get_mut(&wired.server.server_name)
                && record.inputs.is_none()
            {
                let secrets = ctx.secrets_of(stored).await?;
                record.inputs = Some(ServerInputs { spec: json!(spec), secrets });
            }
        }
        Ok(())
    }

    fn wire_again(
        &self,
        ctx: &ReconcileContext,
        server: &Server,
        inputs: &ServerInputs,
    ) -> Result<Wired, Unwired> {
        let key = &server.member.key;
        let facts = ctx.config.facts(&key.namespace);
        let spec = McpServerSpec::deserialize(&inputs.spec).ok();
        let verdict = spec.map(|spec| policy::resolve(&key.name, &spec, facts).accepted);
        Wired::new(server.check(ctx, self.chat, verdict)?, &inputs.secrets, facts)
    }

    fn revision_of(&self, rendered: &Rendered, base: String) -> Revision {
        let servers = self.servers.iter().zip(&rendered.wiring).filter_map(|(server, wired)| {
            let wired = wired.as_ref().ok()?;
            let record = ServerRecord {
                object: object_of(server),
                attached: server.member.grant.is_some(),
                fingerprint: Fingerprint::of(wired, self.chat, self.salt),
                inputs: None,
            };
            Some((wired.server.server_name.clone(), record))
        });
        let variables =
            rendered.variables.exposed().map(|(name, value)| (name.into(), value.into()));
        Revision {
            config: rendered.yaml.clone(),
            ca_bundle: rendered.ca_bundle.clone(),
            variables: variables.collect(),
            record: Record {
                checksum: rendered.checksum(self.salt),
                base,
                base_tool_approval: rendered.base_tool_approval.clone(),
                extra_origins: self.chat.extra_origins.iter().map(Endpoint::origin).collect(),
                settings: needed_settings(
                    self.chat,
                    rendered.servers(),
                    rendered.ca_bundle.is_some(),
                ),
                servers: servers.collect(),
            },
        }
    }
}

fn object_of(server: &Server) -> String {
    short_digest([&*server.stored.as_ref().and_then(|stored| stored.uid()).unwrap_or_default()])
}
