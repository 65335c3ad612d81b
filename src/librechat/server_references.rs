//! The places outside `mcpServers` where a librechat.yaml names a server.

use serde_json::Value;

use super::server_name::tool_suffix;

/// What stands between a tool's name and its server's in the name that a model sees.
pub const TOOL_DELIMITER: &str = "_mcp_";

pub struct ServerReference<'a> {
    /// Such as `modelSpecs.list[0].mcpServers[1]`.
    pub path: String,
    /// The same place as a JSON pointer.
    pub pointer: String,
    /// What precedes the name in a tool pattern, such as `delete_*_mcp_`. Empty in a model spec.
    pub prefix: &'a str,
    /// A server's key. In a tool pattern it is the tools' suffix, and may have `*` in it.
    pub name: &'a str,
}

impl ServerReference<'_> {
    pub fn matches(&self, key: &str) -> bool {
        if self.prefix.is_empty() {
            return self.name == key;
        }
        let suffix = tool_suffix(key);
        match self.name.split_once('*').zip(self.name.rsplit_once('*')) {
            Some(((start, _), (_, end))) => suffix.starts_with(start) && suffix.ends_with(end),
            None => self.name == suffix,
        }
    }
}

pub fn server_references(config: &Value) -> Vec<ServerReference<'_>> {
    let mut references = Vec::new();
    for (spec, fields) in config["modelSpecs"]["list"].as_array().into_iter().flatten().enumerate()
    {
        references.extend(texts(&fields["mcpServers"]).map(|(index, name)| ServerReference {
            path: format!("modelSpecs.list[{spec}].mcpServers[{index}]"),
            pointer: format!("/modelSpecs/list/{spec}/mcpServers/{index}"),
            prefix: "",
            name,
        }));
    }
    for list in ["allow", "ask", "deny"] {
        for (index, pattern) in texts(&config["endpoints"]["agents"]["toolApproval"][list]) {
            let (prefix, name) = match pattern.rfind(TOOL_DELIMITER) {
                Some(start) => pattern.split_at(start + TOOL_DELIMITER.len()),
                // LibreChat's own comments suggest `mcp:server:*`, which matches no tool.
                None if pattern.starts_with("mcp:") => ("", pattern),
                None => continue,
            };
            let path = format!("endpoints.agents.toolApproval.{list}[{index}]");
            let pointer = format!("/endpoints/agents/toolApproval/{list}/{index}");
            references.push(ServerReference { path, pointer, prefix, name });
        }
    }
    references
}

fn texts(list: &Value) -> impl Iterator<Item = (usize, &str)> {
    let items = list.as_array().into_iter().flatten().enumerate();
    items.filter_map(|(index, item)| Some((index, item.as_str()?)))
}
