//! `endpoints.agents.toolApproval`: the servers' `deny` and `ask` lists, merged with the base's.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::{base::section, wired::Wired};
use crate::{
    librechat::config::TOOL_APPROVAL,
    policy::{Reason, Unwired},
    text::quoted,
};

/// What stands between a tool's name and its server's in the name that the patterns are matched to.
const DELIMITER: &str = "_mcp_";

/// Changes nothing unless a server has rules. `servers` is sorted.
pub fn add(config: &mut Map<String, Value>, servers: &[&Wired]) {
    if !servers.iter().any(|wired| wired.server.tools.has_rules()) {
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

    let denied = servers.iter().flat_map(|wired| patterns(wired, &wired.server.tools.deny));
    append(policy, "deny", denied);
    let asked = servers.iter().flat_map(|wired| patterns(wired, &wired.server.tools.ask));
    append(policy, ask_list, asked);
}

fn patterns<'a>(wired: &'a Wired, written: &'a [String]) -> impl Iterator<Item = String> + 'a {
    written.iter().map(|pattern| format!("{pattern}{DELIMITER}{}", wired.server.server_name))
}

/// Ours come sorted after the base's, so that reordering a server's list restarts nothing.
fn append(policy: &mut Map<String, Value>, key: &str, patterns: impl Iterator<Item = String>) {
    let mut list = policy.get(key).and_then(Value::as_array).cloned().unwrap_or_default();
    let mut new: BTreeSet<_> = patterns.collect();
    for present in list.iter().filter_map(Value::as_str) {
        new.remove(present);
    }
    if !new.is_empty() {
        list.extend(new.into_iter().map(Value::from));
        policy.insert(key.into(), list.into());
    }
}

/// The bytes that a server's rules add to the file, at most.
pub fn size(wired: &Wired) -> usize {
    const INDENT_AND_QUOTES: usize = 13;
    let lists = [&wired.server.tools.deny, &wired.server.tools.ask].into_iter();
    lists.flat_map(|list| patterns(wired, list)).map(|line| line.len() + INDENT_AND_QUOTES).sum()
}

/// The tools of `mcp_docs` end in `_mcp_docs` as those of `docs` do, so the rules of one would match
/// the other's tools. No other two valid names overlap like that.
pub fn leave_out_overlapping(wiring: &mut [Result<Wired, Unwired>]) {
    let has_rules: BTreeMap<_, _> = (wiring.iter().flatten())
        .map(|wired| (wired.server.server_name.clone(), wired.server.tools.has_rules()))
        .collect();
    for slot in wiring {
        if let Ok(Wired { server, .. }) = slot
            && let Some(shorter) = server.server_name.strip_prefix(&DELIMITER[1..])
            && has_rules.get(shorter).is_some_and(|theirs| *theirs || server.tools.has_rules())
        {
            let message = format!(
                "tool rules cannot tell its tools from those of the server {}; set a \
                 spec.serverName that does not start with `mcp_`",
                quoted(shorter)
            );
            *slot = Err(Unwired::new(Reason::DuplicateServerName, message));
        }
    }
}
