//! Starts the server under test, and the local sites and search engine that it talks to.

pub mod pdf;
mod searx;
mod server;
mod site;

use std::{
    net::{SocketAddr, TcpListener},
    path::{Path, PathBuf},
    process::{Child, Command},
    sync::LazyLock,
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tokio::runtime::Runtime;

pub use self::{
    searx::Searx,
    server::{Server, command, models},
    site::{Site, article},
};

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// The folder of fetched tools, with the TypeScript SDK in it.
pub static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
    let bin = output(Command::new("tests/stack/tools.sh").arg("mcp-sdk"));
    Path::new(bin.trim()).parent().unwrap().into()
});

/// A child process that is killed when the test ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(value) = check() {
            return value;
        }
        assert!(Instant::now() < deadline, "timed out until {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

pub fn free_address() -> SocketAddr {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
}

pub fn client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().build().unwrap()
}

/// The body, if the answer is a success.
pub fn get(url: &str) -> Option<String> {
    RUNTIME.block_on(async {
        client().get(url).send().await.ok()?.error_for_status().ok()?.text().await.ok()
    })
}

/// One field of each result of a search.
pub fn result_fields<'a>(reply: &'a Value, field: &str) -> Vec<&'a Value> {
    reply["results"].as_array().unwrap().iter().map(|result| &result[field]).collect()
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "expected {part:?} in {text:.2000}");
}
