//! All that one server adds to a chat.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    allowlist::Allowlist,
    chat::Chat,
    deployment::{DOMAIN_SERVER, REUSE_TOKENS},
    entry::entry,
    tool_rules::ToolPatterns,
    variables::Variables,
    wired::Wired,
};
use crate::{
    api::{Audience, NamespacedName},
    librechat::config::SERVERS,
    policy::{Auth, Permit},
    text::digest::short_digest,
    yaml,
};

/// Revisions store it, so every later version must be able to read it.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Part {
    /// The MCPServer.
    pub server: NamespacedName,
    pub is_attached: bool,
    /// Its entry of `mcpServers`.
    pub entry: Value,
    /// If set, the entry goes to these users as a config override, and not into the file.
    pub audience: Option<Audience>,
    pub variables: Variables,
    /// The other variables that it needs, such as `DOMAIN_SERVER`.
    pub settings: BTreeMap<String, String>,
    pub allowlist: Allowlist,
    pub tools: ToolPatterns,
    /// The hosts that LibreChat reaches unchecked because this server's team is entitled to them.
    pub team_hosts: BTreeSet<String>,
    /// Its URL's origin, if that is on the allowlist only because the Deployment's proxy carries it.
    pub proxied: Option<String>,
    /// Its URL as the spec has it, which an approval may name.
    pub spec_url: Option<String>,
    pub permits: BTreeSet<Permit>,
    /// What it adds to the file, at most.
    pub file_bytes: usize,
}

/// Short digests, by which two versions of a part are compared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint {
    pub config: String,
    /// Of its Secrets' values, salted. Empty if it has none.
    pub credentials: String,
}

impl Part {
    pub fn new(server: NamespacedName, wired: &Wired, chat: &Chat) -> Self {
        let (name, (entry, variables)) = (&wired.server.server_name, entry(wired, chat));
        let mut part = Self {
            server,
            entry,
            variables,
            allowlist: Allowlist::of(&wired.server),
            tools: ToolPatterns::of(name, &wired.server.tools),
            ..Self::default()
        };
        if let (Auth::Interactive(_), Some(url)) = (wired.server.auth(), &chat.public_url) {
            part.settings.insert(DOMAIN_SERVER.into(), url.clone());
        }
        if chat.reuses_tokens_for(&wired.server) {
            part.settings.insert(REUSE_TOKENS.into(), "true".into());
        }
        part.measured(name)
    }

    pub fn measured(self, name: &str) -> Self {
        // Nested as in the file, because indentation can be most of a text of short lines.
        let entry_bytes = yaml::write(&json!({SERVERS: {name: self.entry}})).len();
        Self { file_bytes: entry_bytes + self.tools.file_bytes(), ..self }
    }

    /// All pods share one override, while each has its own revision's variables. So each version
    /// of the entry gets variables of its own, and no URL is ever sent another version's credential.
    pub fn limit_to(&mut self, audience: Audience, salt: &str) {
        let mut entry = self.entry.to_string();
        let proxy = self.variables.value_of(self.entry["proxy"].as_str().unwrap_or_default());
        let version =
            short_digest([&*entry].into_iter().chain(proxy.into_iter().flat_map(|it| [salt, it])));
        for (old, new) in self.variables.append_to_names(&version.to_uppercase()) {
            entry = entry.replace(&old, &new);
        }
        self.entry = serde_json::from_str(&entry).expect("only variables' names have changed");
        self.audience = Some(audience);
    }

    /// Who is in the audience does not count, since the pods need not restart for that.
    pub fn fingerprint(&self, salt: &str) -> Fingerprint {
        let Self { entry, audience, settings, allowlist, tools, .. } = self;
        let config =
            serde_json::to_string(&(entry, audience.is_some(), settings, allowlist, tools));
        Fingerprint {
            config: short_digest([&*config.unwrap_or_default()]),
            credentials: self.variables.digest(salt),
        }
    }
}

impl Fingerprint {
    pub fn text(&self) -> String {
        format!("{}{}", self.config, self.credentials)
    }
}
