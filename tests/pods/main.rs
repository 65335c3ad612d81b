//! The installed chart on a cluster with real pods. Run these with `make test-pods`.

// A failed step of the harness is a failed test.
#![allow(clippy::unwrap_used)]

mod availability;
mod catalog;
mod certificates;
mod harness;
mod install;
mod recovery;
mod rollouts;
mod team;
mod tutorial;
mod upgrade;
mod wiring;
