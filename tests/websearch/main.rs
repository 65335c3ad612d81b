//! mcp-websearch as its clients see it, on loopback only. Run these with `make test-websearch`.

// A failed step of the harness is a failed test.
#![allow(clippy::unwrap_used)]

mod extraction;
mod fetch;
mod guard;
mod harness;
mod models;
mod pdf;
mod privacy;
mod protocol;
mod quality;
mod robots;
mod search;
mod searx;
