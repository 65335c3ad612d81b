//! `kubectl mcp audit`: what a cluster has stored, against today's rules. It only reads.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use anstream::eprintln;
use anyhow::ensure;

use super::{
    args::LicenseArgs,
    cluster::{ClusterArgs, fetch},
    files::{Files, PathArgs},
    id::Id,
    output::{Outcome, print, table},
    report::{Format, Located, Report, counted},
    snapshot::{Planned, Snapshot, note_unread},
};
use crate::{
    api::{NamespacedName, Settings},
    chat::{Reference, server},
    policy::{self, Finding},
};

/// Check what a cluster has stored against today's rules
///
/// Shows what enforce mode would deny if each object were created now, whichever mode is in force,
/// and which ChatUIs that affects. The cluster's PlatformConfig and license apply.
///
/// With --platform-config, it previews that file instead of the cluster's PlatformConfig, and says
/// which servers applying it would unwire. Without it, it names the wired servers that the plugin's
/// own release would leave out, so run the new plugin before you upgrade the operator.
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
    /// The servers that a ChatUI's status shows as wired, and that this release leaves out.
    lost: BTreeSet<Id>,
    audiences: BTreeMap<Id, String>,
    unread: BTreeSet<Reference>,
}

impl Audit {
    fn of(cluster: &Snapshot) -> Self {
        let (mut audit, platform) = (Self::default(), cluster.platform());
        for (key, stored) in cluster.objects.servers.iter() {
            let (id, mut findings) = (Id::new("MCPServer", key.clone()), platform.findings(stored));
            // For a ChatUI that has not been read, the server's status is all that is known.
            let is_unread = |chat_ui: NamespacedName| !cluster.chat_uis.contains_key(&chat_ui);
            if let Ok(spec) = &stored.spec {
                let reported = policy::reported_not_attached(spec, &stored.status).into_iter();
                let unread =
                    reported.filter(|(index, _)| is_unread(spec.chat_ui_refs[*index].key()));
                findings.extend(unread.map(|(_, finding)| finding));
            }
            for entry in stored.status.chat_uis.iter().filter(|it| it.wired && is_unread(it.key()))
            {
                audit.add_user(id.clone(), &Id::new("ChatUI", entry.key()));
            }
            let is_wirable =
                platform.resolve(stored).is_ok() && server::check_pins(stored, platform).is_ok();
            audit.usable.extend(is_wirable.then(|| (id.clone(), None)));
            audit.add(&id, findings, Some(is_wirable));
        }
        for (key, stored) in &cluster.chat_uis {
            let id = Id::new("ChatUI", key.clone());
            audit.add_user(id.clone(), &id);
            let findings =
                cluster.plan(key, None).map(|planned| audit.add_members(&id, cluster, planned));
            audit.add(
                &id,
                findings.unwrap_or_else(|| Vec::from_iter(stored.spec.clone().err())),
                None,
            );
        }
        audit
    }

    /// Returns the findings on the ChatUI itself.
    fn add_members(
        &mut self,
        id: &Id,
        cluster: &Snapshot,
        Planned { input, plan, unread }: Planned,
    ) -> Vec<Finding> {
        for member in &plan.members {
            let server = Id::new("MCPServer", member.key.clone());
            self.usable
                .extend(member.left_out.is_none().then(|| (server.clone(), Some(id.clone()))));
            self.audiences
                .extend(member.audience.as_ref().map(|it| (server.clone(), it.to_string())));
            self.add_user(server, id);
        }
        for (server, finding) in plan.attachment_findings(input, &cluster.objects) {
            self.objects
                .entry(Id::new("MCPServer", server))
                .and_modify(|it| it.findings.push(finding));
        }
        self.lost.extend(
            plan.newly_left_out(input).map(|(member, _)| Id::new("MCPServer", member.key.clone())),
        );
        self.unread.extend(unread);
        let base = plan.base_warning(input).into_iter();
        let base = base.chain(plan.model_spec_findings(&BTreeMap::new()));
        plan.chat_ui_findings(input).into_iter().chain(base).collect()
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
        let mut cluster = fetch::snapshot(&client, namespaces.as_ref(), &self.license).await?;

        let with_proposal = |cluster: &Snapshot| {
            proposed.clone().map(|settings| Snapshot { settings, ..cluster.clone() })
        };
        let needs = |cluster: &Snapshot| {
            let proposal = with_proposal(cluster);
            let plans = [cluster]
                .into_iter()
                .chain(&proposal)
                .flat_map(|it| it.chat_uis.keys().filter_map(|key| it.plan(key, None)));
            plans.flat_map(|planned| planned.unread).collect()
        };
        fetch::complete(&client, &mut cluster, needs).await?;
        let mut audit = Audit::of(&cluster);
        let would_unwire = match with_proposal(&cluster) {
            Some(proposal) => {
                let today = std::mem::replace(&mut audit, Audit::of(&proposal));
                let lost = today.usable.difference(&audit.usable).map(|(server, _)| server.clone());
                Some(Vec::from_iter(BTreeSet::from_iter(lost)))
            }
            None => (!audit.lost.is_empty()).then(|| Vec::from_iter(audit.lost.clone())),
        };
        note_unread(&audit.unread, "you may not read them");
        self.show(audit, would_unwire, scope)
    }

    fn show(
        &self,
        Audit { objects, users, audiences, .. }: Audit,
        would_unwire: Option<Vec<Id>>,
        scope: Option<&str>,
    ) -> anyhow::Result<Outcome> {
        let (mut report, audited) = (Report::default(), &Vec::from_iter(objects.into_values()));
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
            for (id, audience) in audiences {
                print(format_args!("\n{id} is only for {audience}\n"))?;
            }
            if let Some(servers) = would_unwire {
                let cause = if self.platform_config.is_some() {
                    "PlatformConfig"
                } else {
                    "release of the operator"
                };
                print(format_args!(
                    "\nThis {cause} would unwire {}.\n",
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
