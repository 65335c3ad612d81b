//! mcp-gate checks `MCPServer` resources at admission and wires the good ones into LibreChat.
//!
//! The product's interface is its resources, rule ids and command lines. This library exists so
//! that the binaries share one rule engine, and it exports only their entry points.

// The pure core: values in, values out.
mod api;
mod catalog;
mod chat;
mod detector;
mod endpoint;
mod import;
mod librechat;
mod license;
mod lint;
mod policy;
mod render;
mod rollout;
mod text;
mod yaml;

// The shells: gather facts, call the core, write the result.
pub mod cli;
mod probe;
pub mod reconciler;
mod runtime;
pub mod webhook;
#[cfg(feature = "websearch")]
pub mod websearch;
