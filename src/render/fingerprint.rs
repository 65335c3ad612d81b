//! Short digests, by which two revisions are compared server by server.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{base::Base, entry, wired::Wired};
use crate::{policy::Chat, text::digest::short_digest};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Fingerprint {
    /// Of all that the server adds to the file.
    pub config: String,
    /// Of its Secrets' values, salted. Empty if it has none.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub credentials: String,
}

impl Fingerprint {
    pub fn of(wired: &Wired, chat: &Chat, salt: &str) -> Self {
        let (server, (entry, variables)) = (&wired.server, entry::entry(wired, chat));
        let is_in_cluster = server.remote().map(|remote| remote.in_cluster);
        let tools = [&server.tools.deny, &server.tools.ask].map(BTreeSet::from_iter);
        let config = json!([server.server_name, entry, is_in_cluster, tools]).to_string();
        let values: Vec<_> = variables.exposed().map(|(_, value)| value).collect();
        Self {
            config: short_digest([&*config]),
            credentials: match values.is_empty() {
                true => String::new(),
                false => short_digest([salt].into_iter().chain(values)),
            },
        }
    }

    /// The same for a base as it was written, and as it is recovered from a rendered file.
    pub fn of_base(base: &Base, chat: &Chat) -> String {
        let config = Value::from(base.with_switches(chat.allows_native_tools, true)).to_string();
        short_digest([&*config].into_iter().chain(base.ca_bundle.as_deref()))
    }
}
