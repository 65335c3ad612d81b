//! Networks that differ from ours: with a proxy, without IPv4 or without IPv6.

#[cfg(target_os = "linux")]
mod address_families;
mod proxies;
