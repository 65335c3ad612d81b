//! Renders a ChatUI: its librechat.yaml, the variables that the file refers to, and the fields that
//! hand both to a Deployment. Equal inputs give equal bytes.

mod allowlist;
mod base;
pub mod deployment;
pub mod digest;
mod entry;
mod standalone;
mod subset;
mod tool_rules;
mod variables;
mod wired;

pub use base::{Base, BaseError};
use serde_json::{Map, Value, json};
pub use standalone::Standalone;
pub use subset::contains;
pub use variables::Variables;
pub use wired::Wired;

use crate::{
    librechat::config,
    policy::{Chat, Reason, Resolved, Unwired},
    yaml,
};

/// A ConfigMap holds 1 MiB.
const CONFIG_BYTES: usize = 1_000_000;
/// A process's whole environment may be as small as 2 MiB, and LibreChat has its own to fit in.
const ENVIRONMENT_BYTES: usize = 500_000;

#[derive(Debug)]
pub struct Rendered {
    pub yaml: String,
    pub variables: Variables,
    /// The wiring that was given, less the servers that did not fit.
    pub wiring: Vec<Result<Wired, Unwired>>,
}

impl Rendered {
    pub fn servers(&self) -> impl Iterator<Item = &Resolved> {
        self.wiring.iter().flatten().map(|wired| &wired.server)
    }
}

/// `wiring` has one result for each of the ChatUI's references.
pub fn render(chat: &Chat, base: &Base, mut wiring: Vec<Result<Wired, Unwired>>) -> Rendered {
    tool_rules::leave_out_overlapping(&mut wiring);
    loop {
        let (yaml, variables) = write(chat, base, &wiring);
        let was_cut = if yaml.len() > CONFIG_BYTES {
            let size = |wired: &Wired| {
                yaml::write(&entry::entry(wired, chat).0).len() + tool_rules::size(wired)
            };
            let limit = "librechat.yaml would pass a ConfigMap's 1 MB; shorten this server's texts";
            leave_out_largest(&mut wiring, yaml.len() - CONFIG_BYTES, size, limit)
        } else if variables.size() > ENVIRONMENT_BYTES {
            let size = |wired: &Wired| entry::entry(wired, chat).1.size();
            let limit = "LibreChat's variables would pass 500 KB; shrink this server's Secrets";
            leave_out_largest(&mut wiring, variables.size() - ENVIRONMENT_BYTES, size, limit)
        } else {
            false
        };
        if !was_cut {
            return Rendered { yaml, variables, wiring };
        }
    }
}

fn write(chat: &Chat, base: &Base, wiring: &[Result<Wired, Unwired>]) -> (String, Variables) {
    let mut config = base.with_switches(chat.allows_native_tools, !wiring.is_empty());
    let (mut entries, mut variables) = (Map::new(), Variables::default());
    // Sorted, so that reordering the references restarts nothing.
    let mut servers: Vec<&Wired> = wiring.iter().flatten().collect();
    servers.sort_by_key(|wired| &wired.server.server_name);
    for wired in &servers {
        let (entry, own_variables) = entry::entry(wired, chat);
        entries.insert(wired.server.server_name.clone(), entry);
        variables.merge(own_variables);
    }
    tool_rules::add(&mut config, &servers);
    if let Some(lists) = allowlist::settings(chat, servers.iter().map(|wired| &wired.server)) {
        base::section(&mut config, config::SETTINGS).extend(lists);
    }
    config.insert(config::SERVERS.into(), json!(entries));
    (yaml::write(&Value::Object(config)), variables)
}

/// Drops the largest servers first, so that one huge server cannot crowd out the rest. Returns
/// whether it dropped any.
fn leave_out_largest(
    wiring: &mut [Result<Wired, Unwired>],
    mut excess: usize,
    size: impl Fn(&Wired) -> usize,
    message: &str,
) -> bool {
    let sized = |(index, wired): (usize, &Result<_, _>)| Some((size(wired.as_ref().ok()?), index));
    let mut sizes: Vec<_> = wiring.iter().enumerate().filter_map(sized).collect();
    sizes.sort_unstable();
    for &(size, index) in sizes.iter().rev() {
        wiring[index] = Err(Unwired::new(Reason::ConfigTooLarge, message));
        excess = excess.saturating_sub(size);
        if excess == 0 {
            break;
        }
    }
    !sizes.is_empty()
}

#[cfg(test)]
mod tests;
