//! A control plane's life, and the binaries that run beside it.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{Ipv4Addr, SocketAddr, TcpStream},
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        LazyLock, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use serde_json::{Value, json};

use super::{ALL_FEATURES, Api, Namespace, Output, path, repository, run};

pub const WEBHOOK: &str = "mcp-webhook";
pub const RECONCILER: &str = "mcp-reconciler";

pub struct Cluster {
    /// Acts as a cluster admin.
    pub api: Api,
    folder: PathBuf,
    variables: Vec<(String, String)>,
    /// `stack.sh hold`, which removes everything when its stdin closes. The kernel closes that
    /// however this process ends, so a static cluster needs no destructor.
    holder: Child,
}

impl Cluster {
    /// Runs both binaries, with every feature licensed and no PlatformConfig. Other tests are using
    /// it: change nothing outside your own namespace.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Cluster> = LazyLock::new(|| {
            let cluster = Cluster::start(&[WEBHOOK, RECONCILER]);
            cluster.install_license(ALL_FEATURES);
            cluster
        });
        &SHARED
    }

    /// Runs the webhook, for one test at a time. Each starts with no license and no PlatformConfig.
    pub fn exclusive() -> MutexGuard<'static, Self> {
        static EXCLUSIVE: LazyLock<Mutex<Cluster>> =
            LazyLock::new(|| Mutex::new(Cluster::start(&[WEBHOOK])));
        let cluster = EXCLUSIVE.lock().unwrap_or_else(PoisonError::into_inner);
        cluster.remove_license();
        cluster.remove_platform();
        cluster
    }

    /// A control plane of the caller's own, with the manifests installed and these binaries
    /// running. Without [`WEBHOOK`] among them, it stores whatever the schemas allow.
    pub fn start(daemons: &[&str]) -> Self {
        Self::start_with(&[("STACK_DAEMONS", &daemons.join(" "))])
    }

    /// A control plane of the caller's own, with nothing installed.
    pub fn bare() -> Self {
        Self::start_with(&[("STACK_BARE", "1")])
    }

    /// Takes the variables that tests/stack/stack.sh lists. Our binaries inherit them too.
    pub fn start_with(variables: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("mcp-gate-").tempdir().unwrap().keep();
        let binaries = Path::new(env!("CARGO_BIN_EXE_kubectl-mcp")).parent().unwrap();
        let mut holder = stack("hold", &folder)
            .env("STACK_BINARIES", binaries)
            .envs(variables.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .process_group(0) // outlives a signal to our whole group, to clean up after it
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(holder.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "ready\n", "the control plane did not start; stack.sh said why above");
        let variables =
            variables.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        Self { api: Api::connect(&folder.join("kubeconfig")), folder, variables, holder }
    }

    /// A new namespace.
    pub fn namespace(&self) -> Namespace<'_> {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        self.namespace_named(&format!("test-{}", COUNT.fetch_add(1, Ordering::Relaxed)))
    }

    /// This namespace, which is created unless it exists.
    pub fn namespace_named(&self, name: &str) -> Namespace<'_> {
        let reply = self.api.post(&path("Namespace", ""), &json!({"metadata": {"name": name}}));
        assert!(reply.is_ok() || reply.code == 409, "{reply:?}");
        Namespace { cluster: self, name: name.into() }
    }

    /// A file of the stack's folder, such as `kubeconfig`.
    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// A program that acts as this cluster's admin, and finds `kubectl` and `kubectl-mcp`.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let search = format!("{}:{}", self.file("bin").display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(program.as_ref());
        command.env("KUBECONFIG", self.file("kubeconfig")).env("PATH", search);
        command.env("KUBECACHEDIR", self.file("cluster/cache")).env("KUBERC", "off");
        command
    }

    pub fn kubectl(&self, args: &[&str], stdin: &str) -> Output {
        run(self.command(self.file("bin/kubectl")).args(args), stdin)
    }

    /// Starts a binary, or a replica such as `mcp-reconciler.2`, and waits until it is ready.
    #[track_caller]
    pub fn start_daemon(&self, name: &str, flags: &[&str]) {
        self.start_daemon_with(name, flags, &[]);
    }

    #[track_caller]
    pub(super) fn start_daemon_with(&self, name: &str, flags: &[&str], more: &[(&str, &str)]) {
        let mut start = stack("start", &self.folder);
        start.arg(name).args(flags).envs(self.variables.clone()).envs(more.iter().copied());
        run(&mut start, "").ok();
    }

    /// Sends SIGTERM, and waits until the process is gone.
    pub fn stop_daemon(&self, name: &str) {
        run(stack("stop", &self.folder).arg(name), "").ok();
    }

    /// Sends SIGKILL, and waits until the process is gone.
    pub fn kill_daemon(&self, name: &str) {
        run(stack("stop", &self.folder).args([name, "KILL"]), "").ok();
    }

    pub fn pid(&self, daemon: &str) -> Option<u32> {
        fs::read_to_string(self.file(&format!("cluster/{daemon}.pid"))).ok()?.trim().parse().ok()
    }

    /// A daemon's `VmRSS`, or its peak `VmHWM`, in megabytes. Needs Linux.
    pub fn memory(&self, daemon: &str, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid(daemon).unwrap()));
        let status = status.unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() * 1024.0 / 1e6
    }

    /// How often the webhook has been called at `mutate` and at `validate`.
    pub fn webhook_calls(&self) -> [u64; 2] {
        [r#"hook="mutate""#, r#"hook="validate""#].map(|hook| {
            self.metric(WEBHOOK, "mcp_gate_admission_duration_seconds_count", &[hook]) as u64
        })
    }

    /// Where `mcp-webhook`, `mcp-webhook-probes` and their like listen.
    pub fn address(&self, name: &str) -> SocketAddr {
        let port = fs::read_to_string(self.file(&format!("cluster/{name}.port"))).unwrap();
        (Ipv4Addr::LOCALHOST, port.parse().unwrap()).into()
    }

    /// All that a daemon has printed, in this run and earlier ones.
    pub fn log(&self, daemon: &str) -> String {
        let bytes = fs::read(self.file(&format!("logs/{daemon}.log"))).unwrap_or_default();
        String::from_utf8_lossy(&bytes).into()
    }

    /// The API server's audit events. One is written just after its request is answered.
    pub fn audit_log(&self) -> Vec<Value> {
        // The last line may be half written.
        self.log("audit").lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// The status and the body of a daemon's `/healthz`, `/readyz` or `/metrics`.
    pub fn probe(&self, daemon: &str, route: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(self.address(&format!("{daemon}-probes"))).unwrap();
        stream.write_all(format!("GET {route} HTTP/1.0\r\n\r\n").as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        let (head, body) = response.split_once("\r\n\r\n").unwrap();
        (head.split(' ').nth(1).unwrap().parse().unwrap(), body.into())
    }

    /// The sum of a metric's series that have all these labels, each written as `key="value"`.
    /// Panics if there is none, so that a misspelt name or label cannot pass for a zero.
    #[track_caller]
    pub fn metric(&self, daemon: &str, name: &str, labels: &[&str]) -> f64 {
        let value = self.try_metric(daemon, name, labels);
        value.unwrap_or_else(|| panic!("{daemon} has no series {name} with {labels:?}"))
    }

    /// Like [`Self::metric`], for a series that appears only with its first event.
    pub fn try_metric(&self, daemon: &str, name: &str, labels: &[&str]) -> Option<f64> {
        let (_, text) = self.probe(daemon, "/metrics");
        text.lines()
            .filter(|line| line.split(['{', ' ']).next() == Some(name))
            .filter(|line| labels.iter().all(|label| line.contains(label)))
            .map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap())
            .reduce(|sum, value| sum + value)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if thread::panicking() {
            for daemon in [WEBHOOK, RECONCILER] {
                let log = self.log(daemon);
                let lines: Vec<_> = log.lines().collect();
                let end = lines[lines.len().saturating_sub(30)..].join("\n");
                println!("The end of {daemon}'s log:\n{end}");
            }
        }
        // This closes its stdin first.
        self.holder.wait().unwrap();
    }
}

fn stack(action: &str, folder: &Path) -> Command {
    let mut command = Command::new(repository("tests/stack/stack.sh"));
    command.arg(action).arg(folder);
    command
}
