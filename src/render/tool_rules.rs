//! `endpoints.agents.toolApproval`: the servers' `deny` and `ask` lists, merged with the base's.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::base::section;
use crate::{
    librechat::{TOOL_DELIMITER, config::TOOL_APPROVAL},
    policy::tools::ToolRules,
};

/// One server's rules, as LibreChat matches them. They are sorted, so that reordering a server's
/// list restarts nothing.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
pub struct ToolPatterns {
    pub deny: BTreeSet<String>,
    pub ask: BTreeSet<String>,
}

impl ToolPatterns {
    pub(super) fn of(server_name: &str, rules: &ToolRules) -> Self {
        let patterns = |list: &[String]| {
            list.iter().map(|it| format!("{it}{TOOL_DELIMITER}{server_name}")).collect()
        };
        Self { deny: patterns(&rules.deny), ask: patterns(&rules.ask) }
    }

    pub fn is_empty(&self) -> bool {
        self.deny.is_empty() && self.ask.is_empty()
    }

    pub(super) fn file_bytes(&self) -> usize {
        const INDENT_AND_QUOTES: usize = 13;
        self.deny.iter().chain(&self.ask).map(|line| line.len() + INDENT_AND_QUOTES).sum()
    }
}

/// Changes nothing unless a server has rules.
pub fn add(config: &mut Map<String, Value>, servers: &[&ToolPatterns]) {
    if servers.iter().all(|rules| rules.is_empty()) {
        return;
    }
    let policy = section(section(section(config, "endpoints"), "agents"), TOOL_APPROVAL);
    if policy.get("enabled") != Some(&json!(true)) {
        // LibreChat ignores a policy that is off, and turning it on must not wake its lists.
        policy.clear();
        // In any other mode, tools that no rule names would be asked about or blocked.
        policy.extend([("enabled".into(), json!(true)), ("mode".into(), json!("bypass"))]);
    }
    // This mode blocks what is not allowed, and an `ask` entry would let a server unblock itself.
    let ask_list = if policy.get("mode") == Some(&json!("dontAsk")) { "deny" } else { "ask" };
    append(policy, "deny", servers.iter().flat_map(|rules| &rules.deny));
    append(policy, ask_list, servers.iter().flat_map(|rules| &rules.ask));
}

fn append<'a>(policy: &mut Map<String, Value>, key: &str, ours: impl Iterator<Item = &'a String>) {
    let mut list = policy.get(key).and_then(Value::as_array).cloned().unwrap_or_default();
    let mut new: BTreeSet<_> = ours.map(String::as_str).collect();
    for present in list.iter().filter_map(Value::as_str) {
        new.remove(present);
    }
    if !new.is_empty() {
        list.extend(new.into_iter().map(Value::from));
        policy.insert(key.into(), list.into());
    }
}
