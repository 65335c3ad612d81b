//! Opens what release 0.2.0 stored. Its revisions have no parts, so they are read out of the
//! rendered file, once.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    revision::{BASE, Revision, RevisionObjects, text_of},
    state::{Start, State},
    wanted::Wanted,
};
use crate::{
    api::{CA_BUNDLE_KEY, CONFIG_KEY, NamespacedName},
    chat::{Hold, NameHolders},
    endpoint::Endpoint,
    librechat::{
        TOOL_DELIMITER,
        config::{SERVERS, SETTINGS, TOOL_APPROVAL},
        variables,
    },
    policy::{Reason, VARIABLE_PREFIX},
    render::{Allowlist, Base, BasePart, Config, Part, ToolPatterns, deployment::EXTRA_CA_CERTS},
    text::digest::short_digest,
    yaml,
};

const RECORD_KEY: &str = "record.json";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct OldState {
    deployment: String,
    current: Option<Value>,
    good: Option<String>,
    began: Vec<Timestamp>,
    held_base: Option<String>,
    held_servers: Vec<Value>,
    requested_at: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
struct Record {
    checksum: String,
    base_tool_approval: Option<String>,
    extra_origins: Vec<String>,
    settings: BTreeMap<String, String>,
    servers: BTreeMap<String, Value>,
}

/// Which revisions the Deployment has. [`finish`] adds what depends on the plan.
pub fn state(old: &Value) -> State {
    let old = OldState::deserialize(old).unwrap_or_default();
    let current = old.current.unwrap_or_default();
    let (id, is_rollback) =
        (current["id"].as_str().map(str::to_owned), current["isRollback"] == true);
    let mut state =
        State { deployment: old.deployment, requested_at: old.requested_at, ..State::default() };
    state.available.clone_from(&old.good);
    (state.good, state.trial) = match old.good {
        Some(good) if !is_rollback && id.as_ref().is_some_and(|id| *id != good) => (Some(good), id),
        good => (id.or(good), None),
    };
    if current["isApplied"] == false {
        state.unapplied =
            Some(Start { is_rollback, changes: "it was waiting before the upgrade".into() });
    }
    old.began.into_iter().for_each(|time| state.pace.record(time));
    state.since = state.pace.last;
    state
}

/// Keeps what 0.2.0 held back as it is. What this release no longer wires leaves with the next
/// rollout, and not in one of its own.
pub fn finish(old: &Value, state: &mut State, config: &Config, wanted: &Wanted) {
    let old = OldState::deserialize(old).unwrap_or_default();
    let BasePart { base, allows_native_tools, .. } = &config.base;
    let rendered = Value::from(base.with_switches(*allows_native_tools, true)).to_string();
    let is_base_held = old.held_base
        == Some(short_digest([&*rendered].into_iter().chain(base.ca_bundle.as_deref())));
    let servers = config.servers.iter().filter(|(name, part)| {
        let credentials = &wanted.parts[*name].fingerprint.credentials;
        old.held_servers.iter().any(|held| {
            held["credentials"].as_str().unwrap_or_default() == credentials
                && old_fingerprints(name, part).any(|config| held["config"] == config)
        })
    });
    for name in servers.map(|(name, _)| name.as_str()).chain(is_base_held.then_some(BASE)) {
        let hold = Hold::new(Reason::RolloutFailed, wanted.parts[name].fingerprint.text());
        state.holds.insert(name.into(), Hold { keeps_earlier: true, ..hold });
    }
    state.access = wanted.access.clone();
}

/// A part does not show whether it had `inCluster`, or a `startup` of its own.
fn old_fingerprints(name: &str, part: &Part) -> impl Iterator<Item = String> {
    let suffix = format!("{TOOL_DELIMITER}{name}");
    let tools = [&part.tools.deny, &part.tools.ask]
        .map(|list| BTreeSet::from_iter(list.iter().filter_map(|it| it.strip_suffix(&suffix))));
    let (tools, name) = (json!(tools), name.to_owned());
    let [same, mut unset, mut eager] = [(); 3].map(|()| part.entry.clone());
    unset.as_object_mut().map(|entry| entry.shift_remove("startup"));
    eager["startup"] = json!(true);
    [same, unset, eager].into_iter().flat_map(move |entry| {
        [Some(true), Some(false), None]
            .map(|in_cluster| short_digest([&*json!([name, entry, in_cluster, tools]).to_string()]))
    })
}

/// What the plan wants now stands in wherever it renders the same, so that nothing restarts.
pub fn revision(
    objects: &RevisionObjects,
    chat_ui: &NamespacedName,
    names: &NameHolders,
    wanted: &Config,
) -> Option<Revision> {
    let (files, mut values) =
        (objects.files.as_ref()?.data.as_ref()?, text_of(objects.variables.as_ref()?));
    let mut record: Record = serde_json::from_str(&values.remove(RECORD_KEY)?).ok()?;
    let (text, ca_bundle) = (files.get(CONFIG_KEY)?, files.get(CA_BUNDLE_KEY).cloned());
    let has_values = |part: &Part| {
        part.variables.exposed().all(|(name, it)| values.get(name).is_some_and(|old| old == it))
    };
    if wanted.file() == *text
        && wanted.base.base.ca_bundle == ca_bundle
        && wanted.servers.values().all(has_values)
    {
        return Some(Revision { checksum: record.checksum, config: wanted.clone() });
    }

    let file = yaml::read_librechat(text).ok()?;
    let mut base = Base::recover(text, record.base_tool_approval.as_deref())?;
    (base.ca_bundle, base.is_users) = (ca_bundle, wanted.base.base.is_users);
    let origins =
        Vec::from_iter(record.extra_origins.iter().filter_map(|it| Endpoint::parse(it).ok()));
    let texts = |list: &Value| {
        BTreeSet::from_iter(
            list.as_array().into_iter().flatten().filter_map(|it| it.as_str()).map(str::to_owned),
        )
    };
    let (addresses, has_lists) =
        (texts(&file[SETTINGS]["allowedAddresses"]), file[SETTINGS]["allowedDomains"].is_array());
    let policy = &file["endpoints"]["agents"][TOOL_APPROVAL];
    let rules =
        ["deny", "ask"].map(|list| &texts(&policy[list]) - &texts(&base.tool_approval()[list]));
    record.settings.remove(EXTRA_CA_CERTS);

    let servers = file[SERVERS].as_object()?.iter().map(|(name, entry)| {
        let suffix = format!("{TOOL_DELIMITER}{name}");
        let [deny, ask] = rules
            .each_ref()
            .map(|list| list.iter().filter(|it| it.ends_with(&suffix)).cloned().collect());
        let (tools, now) = (ToolPatterns { deny, ask }, wanted.servers.get(name));
        let is_listed =
            |it: &Allowlist| it.addresses.is_subset(&addresses) && (has_lists || !it.is_needed);
        if let Some(part) = now.filter(|it| {
            it.entry == *entry && it.tools == tools && has_values(it) && is_listed(&it.allowlist)
        }) {
            return Some((name.clone(), part.clone()));
        }
        let oauth = ["authorization_url", "token_url", "revocation_endpoint"]
            .map(|key| &entry["oauth"][key]);
        let urls = Vec::from_iter(
            oauth
                .into_iter()
                .chain([&entry["url"]])
                .filter_map(|it| Endpoint::parse(it.as_str()?).ok()),
        );
        let json = entry.to_string();
        let used = variables::names(&json)
            .filter(|it| it.starts_with(VARIABLE_PREFIX) && values.contains_key(*it));
        let mut part = Part {
            server: names
                .recorded_server(name, chat_ui)
                .or(now.map(|it| it.server.clone()))
                .unwrap_or(chat_ui.sibling(name)),
            is_attached: record.servers.get(name).is_some_and(|it| it["attached"] == true),
            entry: entry.clone(),
            variables: used.map(str::to_owned).collect(),
            settings: record.settings.clone(),
            allowlist: Allowlist {
                domains: urls.iter().map(Endpoint::origin).collect(),
                addresses: &urls.iter().filter_map(Endpoint::private_address).collect()
                    & &addresses,
                is_needed: has_lists,
            },
            tools,
            ..Part::default()
        };
        part.variables.fill(&values)?;
        Some((name.clone(), part.measured(name)))
    });
    let servers = servers.collect::<Option<_>>()?;
    // The recovered base has the switches as they were, and this leaves them so.
    let base = BasePart {
        base,
        allows_native_tools: true,
        is_shared: false,
        allowlist: Allowlist::of_origins(&origins, false),
    };
    Some(Revision {
        checksum: record.checksum,
        config: Config { base, has_members: true, servers },
    })
}
