//! An MCP client that answers one question: would LibreChat get tools from this server?
//!
//! ```text
//! target ─▶ session ─▶ transport ─▶ http ─▶ dial ─▶ guard ─▶ network
//!              └─ failure ─▶ diagnosis (oauth, other transports) ─▶ outcome
//! ```
//!
//! It dials URLs that tenants wrote, so every address passes the guard, and time and bytes are
//! bounded. It calls no tool, registers no OAuth client, and quotes no response body.
//!
//! rmcp's client is not used: it has neither legacy SSE nor websocket, and its `Tool` drops the
//! fields that it does not know, which a digest must cover.

mod body;
mod diagnosis;
mod dial;
mod events;
mod failure;
mod guard;
mod http;
mod meter;
mod network;
mod oauth;
mod outcome;
mod rpc;
mod session;
mod target;
mod transport;
mod trust;
mod websocket;
mod wording;

use std::sync::Arc;

pub use guard::Guard;
pub use outcome::{Listing, Outcome, Reason};
pub use target::Target;
pub use trust::Trust;

use self::{
    dial::Dialer,
    http::Client,
    network::{Network, System},
    session::Session,
};
use crate::policy::tools::{Detail, Sanitizer};

/// The most that a probe ever reads. LibreChat keeps 5 MiB of tools.
pub const MAX_BYTES: usize = 6 << 20;

pub struct Prober {
    network: Arc<dyn Network>,
    guard: Guard,
    detail: Detail,
}

impl Prober {
    pub fn new(guard: Guard, detail: Detail) -> Self {
        Self { network: Arc::new(System), guard, detail }
    }

    /// Reads at most `max_bytes` from the server, and always ends.
    pub async fn probe(&self, target: &Target, trust: &Trust, max_bytes: usize) -> Outcome {
        if let Some(why) = self.guard.declines(target) {
            return Outcome::new(Reason::NotProbed, why);
        }
        let client =
            Client::new(Dialer::new(&*self.network, &self.guard, target, trust, max_bytes));
        let sanitizer = Sanitizer::new(&target.secrets);
        let session =
            Session { client: &client, target, sanitizer: &sanitizer, detail: self.detail };
        let result = session.list_tools().await;
        let mut outcome = diagnosis::conclude(&client, target, result).await;
        outcome.was_cut_off = client.dialer.meter.is_exhausted();
        outcome
    }
}

#[cfg(test)]
mod tests;
