//! A running mcp-websearch, called by plain JSON-RPC.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    sync::LazyLock,
};

use reqwest::RequestBuilder;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::{Process, RUNTIME, TOOLS, client, eventually, output};

/// The command that runs the server. It cannot reach the real model hub.
pub fn command(args: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mcp-websearch"));
    command.env_clear().env("HF_ENDPOINT", "unset:");
    command.args(["--listen=127.0.0.1:0", "--probe-listen=127.0.0.1:0"]);
    command.args(args.split_whitespace());
    command
}

/// The folder of the real models, which the first run downloads.
pub fn models() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = TOOLS.join("models");
        let mut download = Command::new(env!("CARGO_BIN_EXE_mcp-websearch"));
        output(download.args(["download-models", "--model-dir"]).arg(&folder));
        folder
    });
    &FOLDER
}

pub struct Server {
    pub url: String,
    process: Process,
    log: NamedTempFile,
}

impl Server {
    /// A minimal server that may fetch from 127.0.0.1, with a long timeout for busy machines.
    pub fn start(searxng: &str, args: &str) -> Self {
        Self::run(Self::command(searxng, "--footprint=minimal").args(args.split_whitespace()))
    }

    pub fn start_full(searxng: &str, args: &str) -> Self {
        Self::run(Self::command(searxng, args).arg("--model-dir").arg(models()))
    }

    fn command(searxng: &str, args: &str) -> Command {
        let usual = "--allow-ranges=127.0.0.1/32 --fetch-timeout=50s";
        command(&format!("--searxng-url={searxng} {usual} {args}"))
    }

    pub fn run(command: &mut Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let file = log.reopen().unwrap();
        command.stdout(file.try_clone().unwrap()).stderr(file);
        let mut server =
            Self { url: String::new(), process: Process(command.spawn().unwrap()), log };
        server.url = eventually("the server listens", || {
            assert!(server.process.0.try_wait().unwrap().is_none(), "{}", server.log());
            let log = server.log();
            let mut events =
                log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            events.find_map(|event| Some(format!("http://{}/mcp", event["address"].as_str()?)))
        });
        server
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.log.path()).unwrap()
    }

    pub fn terminate(&self) {
        output(Command::new("sh").arg("-c").arg(format!("kill -TERM {}", self.process.0.id())));
    }

    pub fn exit_status(mut self) -> ExitStatus {
        eventually("the server exits", || self.process.0.try_wait().unwrap())
    }

    pub fn request(&self, method: &str, params: Value) -> RequestBuilder {
        let request = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        client()
            .post(&self.url)
            .header("accept", "application/json, text/event-stream")
            .json(&request)
    }

    /// The tool's whole result.
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        let request = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let mut answer: Value =
            RUNTIME.block_on(async { request.send().await.unwrap().json().await.unwrap() });
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].take()
    }

    /// The structured reply of a call that succeeds, with the model's text under `text`.
    #[track_caller]
    pub fn ok(&self, tool: &str, arguments: Value) -> Value {
        let mut result = self.call(tool, arguments);
        assert_eq!(result["isError"], false, "{result}");
        result["structuredContent"]["text"] = result["content"][0]["text"].take();
        result["structuredContent"].take()
    }

    /// The text of a tool error.
    #[track_caller]
    pub fn error(&self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments);
        assert_eq!(result["isError"], true, "{result:.500}");
        result["content"][0]["text"].as_str().unwrap().into()
    }

    #[track_caller]
    pub fn search(&self, query: &str) -> Value {
        self.ok("search", json!({"query": query}))
    }

    #[track_caller]
    pub fn fetch(&self, url: &str) -> Value {
        self.ok("fetch", json!({"url": url}))
    }

    #[track_caller]
    pub fn fetch_error(&self, url: &str) -> String {
        self.error("fetch", json!({"url": url}))
    }
}
