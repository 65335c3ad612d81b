//! Control planes for tests, started by tests/stack/stack.sh. Every call blocks, and panics with
//! the reason unless its result can say that it failed.
//!
//! A control plane takes seconds to start, so take the first of these that will do:
//!
//! - [`Cluster::shared`], inside a fresh [`Namespace`];
//! - [`Cluster::exclusive`], to change the license or the PlatformConfig;
//! - [`Cluster::start`], to stop a binary, give it flags or change anything else.

pub mod admin_api;
mod api;
mod cluster;
mod command;
pub mod direct;
pub mod mcp;
mod namespace;
pub mod objects;
pub mod proxy;
pub mod request;
mod settings;
pub mod workload;

use std::{
    panic::Location,
    thread::sleep,
    time::{Duration, Instant},
};

pub use api::{Api, Reply, block_on, documents, path};
pub use cluster::{Cluster, RECONCILER, WEBHOOK};
pub use command::{Output, librechat_verdict, repository, run, tool};
pub use namespace::Namespace;
pub use settings::ALL_FEATURES;

/// Only a failing test waits this long, so it can allow for a very busy machine.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// Polls until there is a value.
#[track_caller]
pub fn eventually<T>(what: &str, mut poll: impl FnMut() -> Option<T>) -> T {
    let (start, caller) = (Instant::now(), Location::caller());
    loop {
        if let Some(value) = poll() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "{caller}: gave up waiting for {what}");
        sleep((start.elapsed() / 4).clamp(Duration::from_millis(5), Duration::from_millis(250)));
    }
}

/// Polls until the check holds.
#[track_caller]
pub fn until(what: &str, mut check: impl FnMut() -> bool) {
    eventually(what, || check().then_some(()));
}
