//! A real LibreChat on the reconciler's real output. Run these with `make test-librechat`.

// A failed step of the harness is a failed test.
#![allow(clippy::unwrap_used)]

mod admin_api;
mod audiences;
// These tests need only a part of it.
#[allow(dead_code, unused_imports)]
#[path = "../cluster/harness/mod.rs"]
mod harness;
mod librechat;
mod probe;
mod servers;
