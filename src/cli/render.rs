//! `kubectl mcp render`: the librechat.yaml that the reconciler would write.

use anstream::eprintln;
use anyhow::{bail, ensure};

use super::{
    args::SecretArgs,
    files::{Files, Manifest, PathArgs},
    id::Id,
    linter::Linter,
    output::{Outcome, print},
    report::Report,
    snapshot::{Planned, note_unread},
};
use crate::{
    chat::{Member, Reference},
    license::License,
    text::quoted,
};

/// Print the librechat.yaml of a ChatUI in manifests, offline and as if licensed
///
/// Give it the ChatUI with its MCPServers, their Secrets, its base ConfigMap and any PlatformConfig.
/// For attached servers that a selector admits, add their Namespaces. A server that cannot be wired is left out and named on standard error. No Secret's value is
/// printed.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp render deploy/
  kubectl mcp render deploy/ --assume-secrets
  kubectl mcp render deploy/ --chat-ui chat/librechat")]
pub struct Command {
    #[command(flatten)]
    paths: PathArgs,
    /// Which ChatUI, if there are several
    #[arg(long, value_name = "[NAMESPACE/]NAME")]
    chat_ui: Option<String>,
    #[command(flatten)]
    secrets: SecretArgs,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let mut report = Report::default();
        let files = Files::read(&self.paths, &mut report)?;
        let manifest = match choose(&files.chat_uis, self.chat_ui.as_deref()) {
            // The ChatUI may be in the part of a file that could not be read.
            Err(_) if files.chat_uis.is_empty() && report.outcome() == Outcome::Errors => {
                report.print_to_stderr(&files.sources);
                return Ok(Outcome::Errors);
            }
            chosen => chosen?,
        };
        let (id, mut linter) = (&manifest.id, Linter::new(&files, License::unrestricted(), report));
        linter.snapshot.objects.secrets.is_complete = !self.secrets.assume_secrets;
        linter.check_servers();
        let members = linter.check_chat_ui(manifest).map(|plan| plan.members).unwrap_or_default();
        let Linter { snapshot, mut report, .. } = linter;
        report.retain(|found| {
            let is_shown = found.finding.is_error()
                || matches!(
                    found.finding.rule.id,
                    "secret-invalid" | "base-config" | "server-unknown"
                );
            is_shown && found.object.as_ref().is_none_or(|object| matters(object, id, &members))
        });
        report.print_to_stderr(&files.sources);
        let Some(Planned { input, plan, unread }) = snapshot.plan(&id.key(), None) else {
            return Ok(Outcome::Errors);
        };
        if let Some(base) = input.spec.base_config_ref().map(|it| id.sibling("ConfigMap", &it.name))
        {
            let is_read = !unread.contains(&Reference::ConfigMap(base.key()));
            ensure!(is_read, "found no {base}, the base config; add the file that declares it");
        }
        // What is wrong with the base is among the findings.
        let Some(file) = plan.file() else { return Ok(Outcome::Errors) };
        for member in &plan.members {
            let name = quoted(&if member.is_attached() {
                member.key.to_string()
            } else {
                member.key.name.clone()
            });
            match (&member.left_out, &member.audience) {
                (Some(why), _) => eprintln!(
                    "warning: {name} is left out ({}): {}",
                    why.reason.as_str(),
                    why.message
                ),
                (None, Some(audience)) => {
                    eprintln!("note: {name} is not in the file, since it is only for {audience}")
                }
                (None, None) => {
                    member.note.iter().for_each(|note| eprintln!("note: {name}: {note}"))
                }
            }
        }
        for (server, finding) in plan.attachment_findings(input, &snapshot.objects) {
            if plan.members.iter().all(|member| member.key != server) {
                eprintln!("warning: {}: {finding}", Id::new("MCPServer", server));
            }
        }
        note_unread(&unread, "they are not among the files");
        print(file)?;
        Ok(report.outcome())
    }
}

fn choose<'a>(chat_uis: &'a [Manifest], wanted: Option<&str>) -> anyhow::Result<&'a Manifest> {
    let full_name = |manifest: &Manifest| format!("{}/{}", manifest.id.namespace, manifest.id.name);
    let is_wanted = |manifest: &&Manifest| {
        wanted.is_none_or(|name| name == manifest.id.name || name == full_name(manifest))
    };
    let matching: Vec<_> = chat_uis.iter().filter(is_wanted).collect();
    let choices =
        || Vec::from_iter(chat_uis.iter().map(|manifest| quoted(&full_name(manifest)))).join(", ");
    match matching.last() {
        Some(last) if matching.iter().all(|other| other.id == last.id) => Ok(last),
        Some(_) => bail!("there are several ChatUIs; give --chat-ui one of {}", choices()),
        None if chat_uis.is_empty() => bail!("found no ChatUI; add the file that declares it"),
        None => bail!("found no such ChatUI; give --chat-ui one of {}", choices()),
    }
}

/// Whether a finding on `object` bears on this ChatUI's config.
fn matters(object: &Id, chat_ui: &Id, members: &[Member]) -> bool {
    match object.kind {
        "MCPServer" => members.iter().any(|member| member.key == object.key()),
        "ChatUI" => object == chat_ui,
        _ => true,
    }
}
