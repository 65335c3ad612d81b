//! The model and the MCP servers of mocks.mjs, which answer at every address.

use std::{fs::OpenOptions, io::Write};

use serde_json::Value;

use crate::harness::request::Request;

pub const URL: &str = "http://127.0.0.1:8080";
pub const PRIVATE_ADDRESS: &str = "10.96.0.1";
pub const PUBLIC_ADDRESS: &str = "203.0.113.1";

/// Makes a host name resolve to the address.
pub fn add_host(name: &str, address: &str) {
    // run.sh has mounted this file on /etc/hosts.
    let hosts = OpenOptions::new().append(true).open(std::env::temp_dir().join("hosts"));
    writeln!(hosts.expect("run these tests with `make test-librechat`"), "{address} {name}")
        .unwrap();
}

/// The `X-Key` or `Authorization` header of each request that a host's MCP server has received.
pub fn keys_sent_to(host: &str) -> Vec<Option<String>> {
    let requests: Vec<Value> =
        serde_json::from_value(Request::get(format!("{URL}/requests")).send().ok()).unwrap();
    let received = requests.iter().filter(|request| request["host"] == host);
    received.map(|request| request["key"].as_str().map(Into::into)).collect()
}
