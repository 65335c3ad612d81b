//! `kubectl mcp diff`: what applying manifests would do to each ChatUI. It only reads.

mod comparison;
mod fetch;
mod version;

use std::collections::BTreeSet;

use anstream::eprintln;
use anyhow::{Context, ensure};
use kube::Client;

use self::{comparison::Comparison, fetch::Fetcher, version::Version};
use super::{
    args::{LicenseArgs, SecretArgs},
    cluster::{ClusterArgs, is_forbidden},
    files::{Files, PathArgs},
    linter::Linter,
    output::{Outcome, print},
    report::Report,
    snapshot::Snapshot,
};
use crate::{api::McpServerSpec, lint::Resource, policy::Class};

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
        check(&files, &cluster, report)?;

        let assumes_secrets = self.secrets.assume_secrets;
        let before = Version::stored(&cluster, assumes_secrets);
        let after = before.with(&files);
        let affected = after.affected_by(&files, &before);
        Fetcher::new(&client, assumes_secrets)
            .fill(&mut cluster, &files, [&before, &after], &affected)
            .await?;

        let (old_objects, new_objects) =
            (before.related(&cluster, &files), after.related(&cluster, &files));
        let (old, new) =
            (before.evaluator(&cluster, &old_objects), after.evaluator(&cluster, &new_objects));
        let mut outcome = Outcome::Clean;
        for id in &affected {
            let comparison = Comparison::new(
                id,
                before.chat_uis.get(id).map(|spec| (&old, spec)),
                after.chat_uis.get(id).map(|spec| (&new, spec)),
            );
            comparison.warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
            if comparison.differs() {
                print(comparison)?;
                outcome = Outcome::Differences;
            }
        }
        for (server, chat_ui) in after.missing_chat_uis(&files) {
            eprintln!("warning: {server} will not be attached, since there is no {chat_ui}");
        }
        Ok(outcome)
    }

    /// Every namespace if the user may read that much, or else those that the manifests name.
    async fn read_cluster(&self, client: &Client, files: &Files) -> anyhow::Result<Snapshot> {
        match Snapshot::read(client, None, &self.license).await {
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
        let snapshot = Snapshot::read(client, Some(&namespaces), &self.license).await;
        snapshot
            .context("a diff needs to read each ChatUI that it is about; without that, use lint")
    }
}

/// Prints the manifests' errors, and fails if one of them is certain to be denied.
fn check(files: &Files, cluster: &Snapshot, report: Report) -> anyhow::Result<()> {
    let mut linter = Linter::new(files, &cluster.license, report);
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
    Ok(())
}
