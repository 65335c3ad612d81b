//! What a server's Secrets must hold, and how their values are kept out of every message.

pub(super) mod credentials;
pub(super) mod data;
mod shape;
pub(super) mod text;
pub(super) mod uses;
pub(super) mod vars;
