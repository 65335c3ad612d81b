//! A plan, as far as rollouts depend on it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::revision::{Parts, parts_of};
use crate::{
    api::Rollout,
    chat::{Input, Plan, Removal, server::edit_of},
    policy::Reason,
    text::digest::short_digest,
};

#[derive(Clone, Default)]
pub struct Wanted {
    pub parts: Parts,
    pub removals: BTreeMap<String, Removal>,
    /// The members that hold a name and are left out.
    pub left_out: BTreeMap<String, LeftOut>,
    pub access: Access,
    pub rollout: Rollout,
    pub requested_at: Option<String>,
    /// Whether the plan has changed in the last moments, so that more changes may follow.
    pub is_changing: bool,
    /// The servers that may still be in a config override.
    pub overridden: BTreeSet<String>,
}

#[derive(Clone)]
pub struct LeftOut {
    pub reason: Reason,
    /// Changes with each edit of its spec.
    pub edit: String,
    /// Whether a hold is all that keeps it out.
    pub is_held: bool,
}

/// Digests of what admins decide about which servers may be wired.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Access {
    pub chat_ui: String,
    pub platform_config: String,
    pub license: String,
}

impl Access {
    fn of(Input { spec, platform, .. }: Input, plan: &Plan) -> Self {
        let digest = |value: Value| short_digest([&*value.to_string()]);
        let both = [Some((platform.settings, platform.license)), platform.retained];
        let (listed, version) =
            (spec.mcp_refs.iter().map(|it| &it.name), plan.version.map(|it| it.to_string()));
        let offered = json!([
            spec.ingress_host(),
            spec.public_url(),
            version,
            spec.has_sso(),
            spec.has_tool_rules()
        ]);
        let admitted =
            json!([BTreeSet::from_iter(listed), spec.allowed_servers, spec.approved_servers]);
        // A deletion counts once the retained settings are dropped.
        let in_force =
            both.iter().flatten().last().copied().unwrap_or((platform.settings, platform.license));
        Self {
            chat_ui: digest(json!([
                offered,
                admitted,
                spec.admin_api(),
                spec.extra_allowed_origins()
            ])),
            platform_config: digest(json!([in_force.0.security, in_force.0.probes.namespaces])),
            license: digest(json!(in_force.1.features)),
        }
    }
}

impl Wanted {
    pub fn new(input: Input, plan: &Plan, salt: &str) -> Self {
        let named =
            plan.members.iter().filter(|it| it.reason() != Some(Reason::DuplicateServerName));
        let left_out = named.filter_map(|member| {
            let edit = member.stored().map(|server| edit_of(server)).unwrap_or_default();
            let left_out = LeftOut { reason: member.reason()?, edit, is_held: member.is_held };
            Some((member.server_name.clone()?, left_out))
        });
        Self {
            parts: parts_of(&plan.config, salt),
            removals: plan.removals.clone(),
            left_out: left_out
                .filter(|(name, _)| !plan.config.servers.contains_key(name))
                .collect(),
            access: Access::of(input, plan),
            rollout: input.spec.rollout(),
            ..Self::default()
        }
    }

    /// Keeps servers that have lost their audience out of the file until their overrides are gone.
    pub fn await_overrides(&mut self, plan: &Plan, written: impl Iterator<Item = String>) {
        let is_in_file =
            |name: &String| plan.config.servers.get(name).is_some_and(|it| it.audience.is_none());
        self.overridden = written.filter(is_in_file).collect();
    }

    /// Changes whenever the plan's config does.
    pub fn digest(&self) -> String {
        super::revision::id_of(&self.parts)
    }
}
