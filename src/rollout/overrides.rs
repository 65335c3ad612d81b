//! Which config overrides LibreChat should have now.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{pods::Observed, revision::Revisions};
use crate::{api::Audience, render::Config};

#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    /// The plan's audience, which needs no rollout.
    pub audience: Audience,
    /// The entry that all pods have the variables of. `None` while they differ: what is written
    /// stays, and nothing new is written.
    pub entry: Option<Value>,
}

/// By server name. A server is here only while the plan wires it with an audience, and every pod
/// has it with one. So no pod lacks its tool rules, or offers it to everybody.
pub fn overrides(
    wanted: &Config,
    revisions: &Revisions,
    observed: &Observed,
) -> BTreeMap<String, Override> {
    let ids = observed.pods.iter().map(|pod| &pod.revision).chain([&observed.revision]);
    let Some(running) = ids.map(|id| revisions.get(id.as_ref()?)).collect::<Option<Vec<_>>>()
    else {
        return BTreeMap::new();
    };
    let limited = wanted.servers.iter().filter_map(|(name, part)| {
        let audience = part.audience.clone()?;
        let deployed = running.iter().map(|revision| {
            let its = revision.config.servers.get(name);
            its.filter(|its| {
                its.audience.is_some() && its.server.namespace == part.server.namespace
            })
        });
        let deployed = deployed.collect::<Option<Vec<_>>>()?;
        let entry = deployed
            .first()
            .map(|it| &it.entry)
            .filter(|it| deployed.iter().all(|its| its.entry == **it));
        Some((name.clone(), Override { audience, entry: entry.cloned() }))
    });
    limited.collect()
}
