//! `kubectl mcp diff`: what applying manifests would do to each ChatUI. It only reads.

mod comparison;

use std::{collections::BTreeSet, sync::Arc};

use anstream::eprintln;
use anyhow::{Context, ensure};
use kube::Client;

use self::comparison::Comparison;
use super::{
    args::{LicenseArgs, SecretArgs},
    cluster::{ClusterArgs, fetch, is_forbidden},
    files::{Files, PathArgs},
    id::Id,
    linter::Linter,
    output::{Outcome, print},
    report::Report,
    snapshot::Snapshot,
};
use crate::{
    api::{McpServerSpec, NamespacedName},
    chat::Reference,
    lint::Resource,
    policy::Class,
};

/// Show what applying manifests would change in each ChatUI's librechat.yaml
///
/// Lays the manifests over the cluster's objects, and compares the config with the one that the
/// cluster's objects give now. It names the servers gained and lost, and says whether pods would
/// restart. No Secret's value is printed. It needs to read each affected ChatUI, its base config,
/// its Deployment, its servers and their Secrets.
///
/// Exit status, as for kubectl diff: 0 no differences, 1 differences, 2 could not run or a manifest
/// is invalid.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp diff deploy/ -n chat
  kubectl kustomize deploy/ | kubectl mcp diff - --assume-secrets")]
pub struct Command {
    #[command(flatten)]
    paths: PathArgs,
    #[command(flatten)]
    cluster: ClusterArgs,
    #[command(flatten)]
    license: LicenseArgs,
    #[command(flatten)]
    secrets: SecretArgs,
}

impl Command {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(mut self) -> anyhow::Result<Outcome> {
        let client = self.cluster.connect().await?;
        self.paths.namespace.get_or_insert_with(|| client.default_namespace().into());
        let mut report = Report::default();
        let mut files = Files::read(&self.paths, &mut report)?;
        let mut cluster = self.read_cluster(&client, &files).await?;
        if !files.has_platform_config {
            files.settings = cluster.settings.clone();
        }
        let manifests = check(&files, &cluster, report)?;
        let affected = affected(&files, &manifests, &cluster);
        let needs = |before: &Snapshot| {
            let after = applied(&manifests, before);
            let plans = [before, &after]
                .into_iter()
                .flat_map(|it| affected.iter().filter_map(|key| it.plan(key, None)));
            plans.flat_map(|planned| planned.unread).collect()
        };
        for (reference, error) in fetch::complete(&client, &mut cluster, needs).await? {
            match reference {
                Reference::Secret(..) if self.secrets.assume_secrets => {}
                Reference::Secret(..) => {
                    return Err(error).context("give --assume-secrets to do without Secrets");
                }
                _ => return Err(error),
            }
        }
        if self.secrets.assume_secrets {
            cluster.objects.secrets.forget_absent();
        }

        let (after, mut outcome) = (applied(&manifests, &cluster), Outcome::Clean);
        for key in &affected {
            let comparison = Comparison::new(key, &cluster, &after);
            comparison.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
            if comparison.differs() {
                print(comparison)?;
                outcome = Outcome::Differences;
            }
        }
        for (server, stored) in manifests.objects.servers.iter() {
            let named = stored.spec.iter().flat_map(|spec| &spec.chat_ui_refs).map(|it| it.key());
            for chat_ui in named.filter(|it| !after.chat_uis.contains_key(it)) {
                let (server, chat_ui) =
                    (Id::new("MCPServer", server.clone()), Id::new("ChatUI", chat_ui));
                eprintln!("warning: {server} will not be attached, since there is no {chat_ui}");
            }
        }
        Ok(outcome)
    }

    /// Every namespace if the user may read that much, or else those that the manifests name.
    async fn read_cluster(&self, client: &Client, files: &Files) -> anyhow::Result<Snapshot> {
        match fetch::snapshot(client, None, &self.license).await {
            Err(error) if is_forbidden(&error) => {}
            whole => return whole,
        }
        let specs = files.servers.iter().filter_map(|manifest| {
            manifest.spec::<McpServerSpec>(Resource::McpServer, &mut Report::default())
        });
        let attached_to = specs.flat_map(|spec| spec.chat_ui_refs).map(|it| it.namespace);
        let mut namespaces = BTreeSet::from_iter(attached_to);
        namespaces.extend(files.namespaces_in_use().map(str::to_owned));
        eprintln!(
            "note: you may not read every namespace, so servers and ChatUIs elsewhere are left out"
        );
        let snapshot = fetch::snapshot(client, Some(&namespaces), &self.license).await;
        snapshot
            .context("a diff needs to read each ChatUI that it is about; without that, use lint")
    }
}

/// Prints the manifests' errors, and fails if one of them is certain to be denied.
fn check(files: &Files, cluster: &Snapshot, report: Report) -> anyhow::Result<Snapshot> {
    let mut linter = Linter::new(files, cluster.license.clone(), report);
    linter.check_servers();
    for chat_ui in &files.chat_uis {
        linter.check_chat_ui(chat_ui);
    }
    let mut report = linter.report;
    report.retain(|found| found.finding.is_error());
    report.print_to_stderr(&files.sources);
    // An update is not denied for these if the stored object has them too.
    report.retain(|found| !matches!(found.finding.rule.class, Class::License | Class::Policy));
    ensure!(report.outcome() == Outcome::Clean, "the manifests have errors; fix those first");
    Ok(linter.snapshot)
}

/// The cluster as it will be once the manifests are applied.
fn applied(manifests: &Snapshot, cluster: &Snapshot) -> Snapshot {
    let mut after = Snapshot { settings: manifests.settings.clone(), ..cluster.clone() };
    after.objects.overlay(&manifests.objects);
    for (key, manifest) in &manifests.chat_uis {
        let stored = after.chat_uis.entry(key.clone()).or_insert_with(|| manifest.clone());
        Arc::make_mut(stored).spec.clone_from(&manifest.spec);
    }
    after
}

/// The ChatUIs that the manifests could change, so that nothing is read for the others.
fn affected(files: &Files, manifests: &Snapshot, cluster: &Snapshot) -> BTreeSet<NamespacedName> {
    let touched: BTreeSet<_> = files.namespaces_in_use().collect();
    let is_touched =
        |key: &NamespacedName| files.has_platform_config || touched.contains(&*key.namespace);
    let servers = manifests.objects.servers.iter().chain(cluster.objects.servers.iter());
    let specs = servers.filter(|(key, _)| is_touched(key)).flat_map(|(_, server)| &server.spec);
    let attached_to: BTreeSet<_> =
        specs.flat_map(|spec| &spec.chat_ui_refs).map(|it| it.key()).collect();
    let keys = manifests.chat_uis.keys().chain(cluster.chat_uis.keys());
    keys.filter(|key| is_touched(key) || attached_to.contains(key)).cloned().collect()
}
