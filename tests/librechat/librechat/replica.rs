//! LibreChat's processes.

use std::{
    env,
    fs::{self, File},
    net::{Ipv4Addr, SocketAddr, TcpStream},
    path::PathBuf,
    process::{Child, Command},
    sync::atomic::{AtomicU8, Ordering},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{User, mocks};
use crate::harness::{PATIENCE, request::Request};

const PORT: u16 = 3080;

/// A librechat.yaml with the mock model and these `mcpServers`, which may be on loopback.
pub fn config(servers: Value) -> Value {
    let model = json!({
        "name": "mock",
        "apiKey": "none",
        "baseURL": format!("{}/v1", mocks::URL),
        "models": {"default": ["mock"]},
    });
    json!({
        "version": "1.3.5",
        "endpoints": {"custom": [model]},
        "mcpSettings": {"allowedDomains": ["127.0.0.1"]},
        "mcpServers": servers,
    })
}

fn from_run_script(variable: &str) -> PathBuf {
    env::var_os(variable).expect("run these tests with `make test-librechat`").into()
}

fn next_number() -> u8 {
    static COUNT: AtomicU8 = AtomicU8::new(1);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

/// An empty database, and the settings that its replicas share.
#[derive(Clone)]
pub struct Installation {
    name: String,
}

impl Installation {
    pub fn new() -> Self {
        Self { name: format!("librechat{}", next_number()) }
    }

    /// Starts a replica on this librechat.yaml, and waits until it is ready.
    pub fn start(&self, config: &impl ToString, variables: &[(String, String)]) -> Replica {
        let folder = TempDir::new().unwrap();
        let (config_path, log) = (folder.path().join("librechat.yaml"), folder.path().join("log"));
        fs::write(&config_path, config.to_string()).unwrap();
        let log = File::create(log).unwrap();
        let address = SocketAddr::from((Ipv4Addr::new(10, 244, 0, next_number()), PORT));
        let process = Command::new(from_run_script("LIBRECHAT_TOOLS").join("node24"))
            .arg(from_run_script("LIBRECHAT").join("api/server/index.js"))
            .current_dir(&folder)
            .env_clear()
            .envs(self.variables())
            .envs(variables.iter().cloned())
            .env("CONFIG_PATH", config_path)
            .env("HOST", address.ip().to_string())
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap();
        let mut replica = Replica { address, process, folder };
        replica.await_ready();
        replica
    }

    fn variables(&self) -> Vec<(&'static str, String)> {
        let cache = env::temp_dir().join("compiled");
        vec![
            ("PATH", env::var("PATH").unwrap()),
            ("NODE_ENV", "production".into()),
            ("NODE_COMPILE_CACHE", cache.display().to_string()),
            ("LOG_TO_FILE", "false".into()),
            ("MONGO_URI", format!("mongodb://127.0.0.1/{}", self.name)),
            ("USE_REDIS", "true".into()),
            ("REDIS_URI", "redis://127.0.0.1".into()),
            ("REDIS_KEY_PREFIX", self.name.clone()),
            // A replica with a new config otherwise waits half a minute for the old leader.
            ("MCP_INIT_FOLLOWER_MAX_WAIT_MS", "1000".into()),
            // The users stay logged in through a slow test.
            ("SESSION_EXPIRY", (2 * 3600 * 1000).to_string()),
            ("ALLOW_REGISTRATION", "true".into()),
            ("ALLOW_EMAIL_LOGIN", "true".into()),
            ("JWT_SECRET", "1".repeat(64)),
            ("JWT_REFRESH_SECRET", "2".repeat(64)),
            ("CREDS_KEY", "3".repeat(64)),
            ("CREDS_IV", "4".repeat(32)),
        ]
    }
}

/// Dropping it kills the process.
pub struct Replica {
    pub address: SocketAddr,
    process: Child,
    folder: TempDir,
}

impl Replica {
    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join("log")).unwrap()).into()
    }

    /// A new user, who is logged in on every replica. An installation's first user is its admin.
    pub fn register(&self, name: &str) -> User {
        User::register(self, name, Ipv4Addr::new(192, 0, 2, next_number()))
    }

    fn await_ready(&mut self) {
        let start = Instant::now();
        while TcpStream::connect(self.address).is_err()
            || !Request::get(self.url("/readyz")).send().is_ok()
        {
            assert_eq!(self.process.try_wait().unwrap(), None, "LibreChat has exited");
            assert!(start.elapsed() < 5 * PATIENCE, "LibreChat did not become ready");
            sleep(Duration::from_millis(250));
        }
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        if thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log.lines().collect();
            let end = lines[lines.len().saturating_sub(60)..].join("\n");
            println!("The end of the log of LibreChat at {}:\n{end}", self.address);
        }
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}
