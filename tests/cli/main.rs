//! Tests of `kubectl mcp` as a program, without a cluster. Rendered configs are checked with
//! LibreChat's own schema. `audit` is tested in tests/cluster.

// Clippy exempts only the bodies of `#[test]` functions, not their helpers.
#![allow(clippy::unwrap_used)]

// These tests need only a part of it.
mod attachment;
#[allow(dead_code)]
#[path = "../cluster/harness/command.rs"]
mod command;
mod config;
mod docs;
mod files;
mod fuzz;
mod generate;
mod import;
mod import_json;
mod import_secrets;
mod imports;
mod license;
mod manifests;
mod mistakes;
mod output;
mod plugin;
mod probe;
mod reference;
mod render;
