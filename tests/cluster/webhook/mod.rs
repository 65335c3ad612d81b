//! The webhook as a process and a server, called directly.

mod caches;
mod certificates;
mod connections;
mod process;
mod requests;

use serde_json::Value;

use crate::harness::{direct::review, objects::server_at};

fn good_server() -> Value {
    server_at("docs", "https://docs.example.com/mcp")
}

fn good_review() -> String {
    review(&good_server()).to_string()
}
