//! `kubectl mcp audit`: what a cluster has stored, against today's rules. It only reads.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anstream::eprintln;
use anyhow::ensure;

use super::{
    args::LicenseArgs,
    cluster::ClusterArgs,
    evaluator::Evaluator,
    files::{Files, PathArgs},
    id::Id,
    output::{Outcome, print, table},
    report::{Format, Located, Report, counted},
    snapshot::Snapshot,
};
use crate::{
    api::{ChatUiSpec, Settings},
    policy::{self, Finding},
};

/// Check what a cluster has stored against today's rules
///
/// Shows what enforce mode would deny if each object were created now, whichever mode is in force,
/// and which ChatUIs that affects. The cluster's PlatformConfig and license apply.
///
/// With --platform-config, it previews that file instead of the cluster's PlatformConfig, and says
/// which servers applying it would unwire.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp audit -A
  kubectl mcp audit -n chat -o json
  kubectl mcp audit -A --platform-config platform.yaml
  kubectl mcp audit -A --license-features ''")]
pub struct Command {
    /// The namespace to check, instead of the context's
    #[arg(short, long, value_parser = super::args::dns_label)]
    namespace: Option<String>,
    /// Check every namespace
    #[arg(short = 'A', long)]
    all_namespaces: bool,
    #[command(flatten)]
    cluster: ClusterArgs,
    #[command(flatten)]
    license: LicenseArgs,
    /// A file with a proposed PlatformConfig; - is standard input
    #[arg(long, value_name = "FILE")]
    platform_config: Option<PathBuf>,
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

/// One line of the table.
struct Audited {
    id: Id,
    findings: Vec<Finding>,
    is_wirable: Option<bool>,
}

#[derive(Default)]
struct Audit {
    objects: BTreeMap<Id, Audited>,
    /// The names of the ChatUIs that each object affects. One of another namespace has that in front.
    users: BTreeMap<Id, Vec<String>>,
    /// Each server that the rules accept, once alone and once with each ChatUI that can wire it.
    usable: BTreeSet<(Id, Option<Id>)>,
}

impl Audit {
    fn of(cluster: &Snapshot, settings: &Settings) -> Self {
        let mut evaluator = Evaluator::new(settings, &cluster.license, &cluster.related);
        evaluator.states = cluster.states();
        let mut audit = Self::default();
        for (id, stored) in &cluster.servers {
            let mut findings = evaluator.add_server(id, stored.into());
            findings.extend(stored.spec.clone().err());
            // For a ChatUI that has not been read, the server's status is all that is known.
            if let Ok(spec) = &stored.spec {
                let chat_ui = |index: usize| Id::new("ChatUI", spec.chat_ui_refs[index].key());
                let reported = policy::reported_not_attached(spec, &stored.status).into_iter();
                let unread =
                    reported.filter(|(it, _)| !cluster.chat_uis.contains_key(&chat_ui(*it)));
                findings.extend(unread.map(|(_, finding)| finding));
            }
            for entry in &stored.status.chat_uis {
                let chat_ui = Id::new("ChatUI", entry.key());
                if entry.wired && !cluster.chat_uis.contains_key(&chat_ui) {
                    audit.add_user(id.clone(), &chat_ui);
                }
            }
            let is_wirable = evaluator.accepted(id).is_some();
            audit.usable.extend(is_wirable.then(|| (id.clone(), None)));
            audit.add(id, findings, Some(is_wirable));
        }
        for (id, stored) in &cluster.chat_uis {
            audit.add_user(id.clone(), id);
            let findings = match &stored.spec {
                Ok(spec) => audit.add_members(&evaluator, id, spec),
                Err(unreadable) => vec![unreadable.clone()],
            };
            audit.add(id, findings, None);
        }
        audit
    }

    /// Returns the findings on the ChatUI itself.
    fn add_members(&mut self, evaluator: &Evaluator, id: &Id, spec: &ChatUiSpec) -> Vec<Finding> {
        let wiring = evaluator.wire(id, spec);
        for (member, result) in wiring.members.iter().zip(&wiring.results) {
            let server = Id::new("MCPServer", member.key.clone());
            self.usable.extend(result.is_ok().then(|| (server.clone(), Some(id.clone()))));
            self.add_user(server, id);
        }
        for (server, finding) in evaluator.not_attached(id, spec, &wiring) {
            self.objects.entry(server).and_modify(|it| it.findings.push(finding));
        }
        evaluator.check_chat_ui(id, spec, &wiring)
    }

    fn add(&mut self, id: &Id, findings: Vec<Finding>, is_wirable: Option<bool>) {
        self.objects.insert(id.clone(), Audited { id: id.clone(), findings, is_wirable });
    }

    fn add_user(&mut self, object: Id, chat_ui: &Id) {
        let is_local = object.namespace == chat_ui.namespace;
        let name = if is_local { chat_ui.name.clone() } else { chat_ui.key().to_string() };
        self.users.entry(object).or_default().push(name);
    }
}

impl Command {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> anyhow::Result<Outcome> {
        let proposed = self.platform_config.clone().map(read_proposal).transpose()?;
        let client = self.cluster.connect().await?;
        let namespace = self.namespace.as_deref().unwrap_or(client.default_namespace());
        let scope = (!self.all_namespaces).then_some(namespace);
        let namespaces = scope.map(|name| BTreeSet::from([name.to_owned()]));
        let cluster = Snapshot::read(&client, namespaces.as_ref(), &self.license).await?;

        let audit = Audit::of(&cluster, proposed.as_ref().unwrap_or(&cluster.settings));
        let would_unwire = proposed.is_some().then(|| {
            let today = Audit::of(&cluster, &cluster.settings);
            let lost = today.usable.difference(&audit.usable).map(|(server, _)| server.clone());
            Vec::from_iter(BTreeSet::from_iter(lost))
        });
        self.show(&Vec::from_iter(audit.objects.into_values()), audit.users, would_unwire, scope)
    }

    fn show(
        &self,
        audited: &[Audited],
        users: BTreeMap<Id, Vec<String>>,
        would_unwire: Option<Vec<Id>>,
        scope: Option<&str>,
    ) -> anyhow::Result<Outcome> {
        let mut report = Report::default();
        for Audited { id, findings, .. } in audited {
            for finding in findings {
                let finding = finding.clone();
                report.push(Located { file: None, object: Some(id.clone()), finding });
            }
        }
        if self.output != Format::Text {
            report.affected = Some(users);
            report.would_unwire = would_unwire;
            report.print(self.output, &[])?;
        } else if audited.is_empty() {
            let scope = scope
                .map_or("any namespace".into(), |name| format!("namespace {name}; -A checks all"));
            eprintln!("found no MCPServer or ChatUI in {scope}");
        } else {
            let rows = audited.iter().map(|object| object.row(&users));
            print(table("NAMESPACE\tKIND\tNAME\tENFORCE\tWIRABLE\tCHATUIS\tRULES", rows)?)?;
            for Audited { id, findings, .. } in
                audited.iter().filter(|object| !object.findings.is_empty())
            {
                let line =
                    |finding: &Finding| format!("  {}: {finding}\n", finding.severity.as_str());
                print(format_args!("\n{id}\n{}", findings.iter().map(line).collect::<String>()))?;
            }
            if let Some(servers) = would_unwire {
                print(format_args!(
                    "\nThis PlatformConfig would unwire {}.\n",
                    counted(servers.len(), "server")
                ))?;
                for id in servers {
                    let chat_uis =
                        users.get(&id).map_or("no ChatUI".into(), |names| names.join(", "));
                    print(format_args!("  {id}, used by {chat_uis}\n"))?;
                }
            }
            let denied = audited.iter().filter(|object| object.is_denied()).count();
            eprintln!(
                "\n{}; enforce would deny {denied} of {}",
                report.tally(),
                counted(audited.len(), "object")
            );
        }
        Ok(report.outcome())
    }
}

impl Audited {
    fn is_denied(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }

    fn row(&self, users: &BTreeMap<Id, Vec<String>>) -> String {
        let Id { namespace, kind, name } = &self.id;
        let enforce = if self.is_denied() { "deny" } else { "admit" };
        let wirable =
            self.is_wirable.map_or("-", |is_wirable| if is_wirable { "yes" } else { "no" });
        let users = users.get(&self.id).map_or("-".into(), |names| names.join(","));
        let mut rules: Vec<_> = self.findings.iter().map(|finding| finding.rule.id).collect();
        rules.dedup();
        let rules = if rules.is_empty() { "-".into() } else { rules.join(",") };
        format!("{namespace}\t{kind}\t{name}\t{enforce}\t{wirable}\t{users}\t{rules}")
    }
}

fn read_proposal(path: PathBuf) -> anyhow::Result<Settings> {
    let (name, mut report) = (path.display().to_string(), Report::default());
    let files = Files::read(&PathArgs { paths: vec![path], namespace: None }, &mut report)?;
    report.print_to_stderr(&files.sources);
    ensure!(report.outcome() == Outcome::Clean, "{name} has errors, so it cannot be previewed");
    ensure!(
        files.has_platform_config,
        "{name} has no PlatformConfig; name the file that declares it"
    );
    Ok(files.settings)
}
