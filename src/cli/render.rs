//! `kubectl mcp render`: the librechat.yaml that the reconciler would write.

use anstream::eprintln;
use anyhow::{bail, ensure};

use super::{
    args::SecretArgs,
    evaluator::Wiring,
    files::{Files, Manifest, PathArgs},
    id::Id,
    linter::Linter,
    output::{Outcome, print},
    report::Report,
};
use crate::{api::ChatUiSpec, license::License, render::Base, text::quoted};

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
        let (id, license) = (&manifest.id, License::unrestricted());
        let mut linter = Linter::new(&files, &license, report);
        linter.check_servers();
        let spec = linter.check_chat_ui(manifest);
        let Linter { mut evaluator, mut report, .. } = linter;
        evaluator.assumes_secrets = self.secrets.assume_secrets;
        let wiring = spec.as_ref().map(|spec| evaluator.wire(id, spec));
        report.retain(|found| {
            let is_shown = found.finding.is_error()
                || matches!(
                    found.finding.rule.id,
                    "secret-invalid" | "base-config" | "server-unknown"
                );
            is_shown
                && found.object.as_ref().is_none_or(|object| matters(object, id, wiring.as_ref()))
        });
        report.print_to_stderr(&files.sources);
        let Some((spec, wiring)) = spec.zip(wiring) else { return Ok(Outcome::Errors) };
        let Some(base) = base(&files, id, &spec)? else { return Ok(Outcome::Errors) };

        let rendered = evaluator.render(&wiring, &base);
        for (member, wired) in wiring.members.iter().zip(&rendered.wiring) {
            if let Err(why) = wired {
                let is_listed = member.grant.is_none();
                let name = if is_listed { member.key.name.clone() } else { member.key.to_string() };
                let (name, reason) = (quoted(&name), why.reason.as_str());
                eprintln!("warning: {name} is left out ({reason}): {}", why.message);
            }
        }
        for (server, finding) in evaluator.not_attached(id, &spec, &wiring) {
            if !matters(&server, id, Some(&wiring)) {
                eprintln!("warning: {server}: {finding}");
            }
        }
        print(rendered.yaml)?;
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
fn matters(object: &Id, chat_ui: &Id, wiring: Option<&Wiring>) -> bool {
    let mut members = wiring.iter().flat_map(|wiring| &wiring.members);
    match object.kind {
        "MCPServer" => {
            members.any(|it| it.key.name == object.name && it.key.namespace == object.namespace)
        }
        "ChatUI" => object == chat_ui,
        _ => true,
    }
}

/// None if the base config has a fault, which is then among the findings.
fn base(files: &Files, chat_ui: &Id, spec: &ChatUiSpec) -> anyhow::Result<Option<Base>> {
    let Some(reference) = spec.base_config_ref() else { return Ok(Some(Base::default())) };
    let id = chat_ui.sibling("ConfigMap", &reference.name);
    ensure!(
        files.related.has(&id),
        "found no {id}, the base config; add the file that declares it"
    );
    Ok(files.related.config_map_value(&id, reference.key()).and_then(|it| Base::parse(it).ok()))
}
