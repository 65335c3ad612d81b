//! LibreChat's own format: what is wrong with a librechat.yaml, and the resources that replace it.
//!
//! The verdicts here are about LibreChat, not about this operator's rules, so `${VAR}` is ordinary.

pub mod allowlist;
pub mod check;
pub mod schema;
pub mod variables;

pub use check::check;
pub use variables::{Environment, holds_variable};

use crate::yaml::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Stdio,
    Websocket,
    Sse,
    StreamableHttp,
}

impl Transport {
    /// What `type` says, if it says anything that LibreChat knows.
    pub fn declared(server: &Node) -> Option<Self> {
        match server.text("type")? {
            "stdio" => Some(Self::Stdio),
            "websocket" => Some(Self::Websocket),
            "sse" => Some(Self::Sse),
            "streamable-http" | "http" => Some(Self::StreamableHttp),
            _ => None,
        }
    }

    /// What LibreChat makes of a URL that has no `type` beside it.
    pub fn inferred_from(url: &str) -> Self {
        let scheme = url.trim().split(':').next().unwrap_or_default().to_ascii_lowercase();
        if matches!(&*scheme, "ws" | "wss") { Self::Websocket } else { Self::Sse }
    }
}

/// The part of a tool's name that stands for the server with this key.
pub fn tool_suffix(key: &str) -> String {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    if !key.is_empty() && key.chars().all(is_kept) {
        return key.to_owned();
    }
    // JavaScript counts in UTF-16, so an emoji becomes two underscores.
    let units = || key.encode_utf16();
    let kept = |unit| char::from_u32(u32::from(unit)).filter(|c| is_kept(*c)).unwrap_or('_');
    match units().map(kept).collect::<String>().trim_matches('_') {
        "" => {
            let hash =
                units().fold(0i32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into()));
            format!("server_{}", hash.unsigned_abs())
        }
        suffix => suffix.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tools_as_librechat_does() {
        for (key, suffix) in [
            ("_a.B-1", "_a.B-1"),
            (" Team Wiki (EU)", "Team_Wiki__EU"),
            ("a😀b", "a__b"),
            ("天气预报服务", "server_1595784736"),
            ("", "server_0"),
        ] {
            assert_eq!(tool_suffix(key), suffix);
        }
    }
}
