//! Tests against real control planes: etcd, kube-apiserver, the shipped manifests and our binaries.

// Clippy exempts only the bodies of `#[test]` functions, not their helpers.
#![allow(clippy::unwrap_used)]

mod admission;
mod cert_manager;
mod chart;
mod cli;
mod declared;
mod examples;
mod harness;
mod network;
mod reconciler;
mod stack;
#[cfg(target_os = "linux")]
mod tools;
mod webhook;
