//! One cluster for all tests, which take turns. Each finds the chart installed and licensed.

mod api;
mod command;
mod image;
pub mod load;
mod namespace;
pub mod node;
mod pod_history;

use std::{
    path::Path,
    sync::{LazyLock, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tempfile::TempDir;

pub use self::{
    command::{Run, helm, helm_program, kubectl, operator},
    image::Image,
    namespace::Namespace,
    pod_history::PodHistory,
};

/// The chart's default image.
const OPERATOR_IMAGE: &str = concat!("mcp-gate:", env!("CARGO_PKG_VERSION"));
/// A shell and a few programs, for pods that play a user's workload.
pub const TOOLBOX_IMAGE: &str = "toolbox:1";

const PATIENCE: Duration = Duration::from_secs(180);

/// Holds the license key pair. The images are loaded with it, once.
static KEYS: LazyLock<TempDir> = LazyLock::new(|| {
    Image::with_programs(&[&built("mcp-webhook"), &built("mcp-reconciler")])
        .load(OPERATOR_IMAGE, &[]);
    let tools = ["bash", "cat", "catatonit", "openssl", "printenv", "sleep", "timeout"];
    Image::with_programs(&tools).load(TOOLBOX_IMAGE, &["catatonit", "-P"]);

    let keys = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    license("keygen --key license.key --public-key license.pub").dir(keys.path()).ok();
    keys
});

pub struct Cluster {
    _turn: MutexGuard<'static, ()>,
}

impl Cluster {
    /// Waits for its turn, then installs the chart with these `--set` values and no others.
    pub fn install(values: &[&str]) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let cluster = Self { _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner) };
        // Takes back whatever an earlier test changed by hand.
        cluster.chart("upgrade --install --create-namespace --force-conflicts", values).ok();
        cluster.await_rollout();

        let issue = "issue --key license.key --subject tests --expires 2999-01-01T00:00:00Z";
        let secret = license(issue).args("--features mcp-oauth,bundled-mcp-catalog");
        kubectl("apply -f -").input(secret.dir(KEYS.path()).ok()).ok();
        kubectl("delete platformconfigs --all").ok();
        cluster
    }

    /// A Helm command such as `upgrade`, for our release and chart.
    pub fn chart(&self, command: &str, values: &[&str]) -> Run {
        let key = KEYS.path().join("license.pub");
        let run = helm(command)
            .args("mcp-gate manifests/chart --namespace navique-system --wait --set-file")
            .arg(format!("license.publicKey={}", key.display()));
        values.iter().fold(run, |run, value| run.arg("--set").arg(value))
    }

    /// Waits until only the wanted pods are left, and the API server can call the webhook.
    pub fn await_rollout(&self) {
        for component in ["webhook", "reconciler"] {
            operator(&format!("rollout status deployment/mcp-{component} --timeout 3m")).ok();
            eventually("the old pods are gone", || {
                let pods = self.pods(component);
                ensure(pods.iter().all(|pod| pod["metadata"]["deletionTimestamp"].is_null()), "")
            });
        }
        eventually("the webhook answers", || {
            let create = kubectl("create --namespace default --dry-run=server -f -");
            let answer = create.input(invalid_server("probe")).attempt();
            ensure(answer.as_ref().is_err_and(|error| error.contains(DENIAL)), answer)
        });
    }

    /// The pods of `webhook` or `reconciler`.
    pub fn pods(&self, component: &str) -> Vec<Value> {
        operator(&format!("get pods -l app.kubernetes.io/component={component}")).items()
    }

    /// A new namespace, which is deleted when the value is dropped.
    pub fn namespace(&self, prefix: &str) -> Namespace {
        Namespace::create(prefix)
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if thread::panicking() {
            let logs = "logs --prefix --tail 15 -l app.kubernetes.io/name=mcp-gate";
            for run in [kubectl("get pods --all-namespaces"), operator(logs)] {
                eprintln!("{}", run.attempt().unwrap_or_else(|error| error));
            }
        }
    }
}

/// The path of one of our binaries.
pub fn built(name: &str) -> String {
    Path::new(env!("CARGO_BIN_EXE_kubectl-mcp")).with_file_name(name).display().to_string()
}

fn license(args: &str) -> Run {
    Run::new(built("kubectl-mcp")).arg("license").args(args)
}

/// A manifest that leaves everything to the defaults.
pub fn server(name: &str, url: &str) -> String {
    let manifest = json!({
        "apiVersion": "core.navique.com/v1alpha1",
        "kind": "MCPServer",
        "metadata": {"name": name},
        "spec": {"mode": "external", "external": {"url": url}},
    });
    manifest.to_string()
}

/// The schema accepts this, so only the webhook can refuse it: with [`DENIAL`].
pub fn invalid_server(name: &str) -> String {
    server(name, "ftp://docs.example.com/mcp")
}

pub const DENIAL: &str = "[url-scheme]";

/// Repeats a check until it passes, and fails with its last error if it never does.
#[track_caller]
pub fn eventually<T>(what: &str, mut check: impl FnMut() -> Result<T, String>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match check() {
            Ok(value) => return value,
            Err(seen) => assert!(Instant::now() < deadline, "timed out until {what}: {seen}"),
        }
        thread::sleep(Duration::from_millis(500));
    }
}

/// Runs `work` for all items at once, each on a thread of its name, and returns the results in order.
/// One that fails does not stop the others.
pub fn side_by_side<I: Send, T: Send>(
    items: impl IntoIterator<Item = (&'static str, I)>,
    work: impl Fn(I) -> T + Sync,
) -> Vec<(&'static str, T)> {
    thread::scope(|scope| {
        let start = |(name, item): (&'static str, I)| {
            let builder = thread::Builder::new().name(name.into());
            (name, builder.spawn_scoped(scope, || work(item)).unwrap())
        };
        let threads: Vec<_> = items.into_iter().map(start).collect();
        let (mut results, mut failed) = (Vec::new(), Vec::new());
        for (name, thread) in threads {
            match thread.join() {
                Ok(result) => results.push((name, result)),
                Err(_) => failed.push(name),
            }
        }
        assert!(failed.is_empty(), "these failed: {failed:?}");
        results
    })
}

/// A check for [`eventually`], with what to show if it does not hold.
pub fn ensure(holds: bool, seen: impl std::fmt::Debug) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("{seen:?}")) }
}
