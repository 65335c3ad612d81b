//! `kubectl mcp audit`: what a cluster has stored, against today's rules. It only reads.

use std::{collections::BTreeMap, path::PathBuf};

use anstream::eprintln;
use anyhow::{Context, ensure};
use jiff::Timestamp;
use k8s_openapi::api::core::v1::Secret;
use kube::{Api, Client};

use super::{
    args::LicenseArgs,
    cluster::{ClusterArgs, cause, list, platform_config},
    files::{Files, PathArgs},
    objects::{Evaluator, Id},
    output::{Outcome, print, table},
    report::{Format, Located, Report, counted},
};
use crate::{
    api::{ChatUi, LicenseStatus, McpServer, OPERATOR_NAMESPACE, Settings},
    license::{Claims, Installed, License, SECRET_KEY, SECRET_NAME},
    policy::Finding,
    runtime::tolerant::Tolerant,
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

impl Command {
    #[tokio::main(flavor = "current_thread")]
    pub async fn run(self) -> anyhow::Result<Outcome> {
        let proposed = self.platform_config.clone().map(read_proposal).transpose()?;
        let client = self.cluster.connect().await?;
        let namespace = self.namespace.as_deref().unwrap_or(client.default_namespace());
        let scope = (!self.all_namespaces).then_some(namespace);
        let servers = list::<McpServer>(&client, "MCPServer", scope).await?;
        let chat_uis = list::<ChatUi>(&client, "ChatUI", scope).await?;
        let platform = platform_config(&client).await?;
        let (settings, status) =
            platform.map(|config| (config.spec.mcp, config.status)).unwrap_or_default();
        let license = match self.license.assumed() {
            Some(assumed) => assumed,
            None => license(&client, status.and_then(|status| status.license)).await?,
        };

        let settings = settings.at(Timestamp::now());
        let mut today = Evaluator::new(&settings, &license);
        let mut evaluator = Evaluator::new(proposed.as_ref().unwrap_or(&settings), &license);
        let mut would_unwire = proposed.is_some().then(Vec::new);
        let (mut audited, mut users) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for (id, spec) in servers {
            let mut findings = evaluator.server(&id, spec.as_ref().ok());
            if let Some(unwired) =
                would_unwire.as_mut().filter(|_| evaluator.accepted(&id).is_none())
            {
                today.server(&id, spec.as_ref().ok());
                unwired.extend(today.accepted(&id).map(|_| id.clone()));
            }
            findings.extend(spec.err());
            audited.push(Audited {
                is_wirable: Some(evaluator.accepted(&id).is_some()),
                id,
                findings,
            });
        }
        for (id, spec) in chat_uis {
            let listed = spec
                .iter()
                .flat_map(|spec| &spec.mcp_refs)
                .map(|server| id.sibling("MCPServer", &server.name));
            listed
                .chain([id.clone()])
                .for_each(|used| users.entry(used).or_default().push(id.name.clone()));
            let findings =
                spec.map_or_else(|fault| vec![fault], |spec| evaluator.chat_ui(&id, &spec));
            audited.push(Audited { id, findings, is_wirable: None });
        }
        audited.sort_by(|a, b| a.id.cmp(&b.id));
        self.show(&audited, users, would_unwire, scope)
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
    let files =
        Files::read(&PathArgs { paths: vec![path], namespace: "default".into() }, &mut report)?;
    report.print_to_stderr(&files.sources);
    ensure!(report.outcome() == Outcome::Clean, "{name} has errors, so it cannot be previewed");
    ensure!(
        files.has_platform_config,
        "{name} has no PlatformConfig; name the file that declares it"
    );
    Ok(files.settings)
}

/// The operator's own verdict if it has published one. Only it has the key to verify the Secret.
async fn license(client: &Client, published: Option<LicenseStatus>) -> anyhow::Result<License> {
    if let Some(LicenseStatus { state, features, expires_at }) = published {
        let note = format!("the license is in state {state:?}");
        return Ok(License {
            state,
            features: features.into_iter().collect(),
            expires_at: expires_at.map(|time| time.0),
            note,
        });
    }
    let secret = match Api::<Tolerant<Secret>>::namespaced(client.clone(), OPERATOR_NAMESPACE)
        .get_opt(SECRET_NAME)
        .await
    {
        Err(kube::Error::Api(status)) if status.code == 403 => {
            eprintln!(
                "warning: you may not read the license, so its rules are off; --license-features turns them on"
            );
            return Ok(License::unrestricted());
        }
        secret => secret.map_err(cause).context("cannot read the license")?,
    };
    let Some(Tolerant(secret)) = secret else { return Ok(Installed::Absent.at(Timestamp::now())) };
    eprintln!("note: no PlatformConfig reports on the license, so its signature is taken on trust");
    let token = secret.data.unwrap_or_default().remove(SECRET_KEY).unwrap_or_default();
    Ok(Claims::unverified(&token.0)
        .map_or_else(Installed::Invalid, Installed::Verified)
        .at(Timestamp::now()))
}
