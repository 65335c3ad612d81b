//! `kubectl mcp lint`: prints the findings on files.

use anstream::eprintln;

use super::{
    args::LicenseArgs,
    files::{Files, PathArgs},
    linter::Linter,
    output::Outcome,
    report::{Format, Report, counted},
    snapshot::note_unread,
};
use crate::license::License;

/// Check manifests or a librechat.yaml, offline
///
/// Manifests get the verdicts of the API server's schema and of the webhook, and findings across
/// objects. A PlatformConfig among them applies, admission mode included. Other kinds are passed
/// over. The license rules are off without --license-features.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp lint deploy/
  kubectl mcp lint librechat.yaml
  kubectl kustomize deploy/ | kubectl mcp lint - --license-features mcp-oauth
  kubectl mcp lint deploy/ -o sarif > mcp.sarif")]
pub struct Command {
    #[command(flatten)]
    paths: PathArgs,
    #[command(flatten)]
    license: LicenseArgs,
    /// How to print the findings
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let mut report = Report::default();
        let files = Files::read(&self.paths, &mut report)?;
        let license = self.license.assumed().unwrap_or_else(License::unrestricted);
        let mut linter = Linter::new(&files, license, report);
        linter.check_servers();
        for chat_ui in &files.chat_uis {
            linter.check_chat_ui(chat_ui);
        }
        linter.check_configs();

        let Linter { mut report, muted, unread, snapshot, .. } = linter;
        report.print(self.output, &files.sources)?;
        note_unread(&unread, "they are not among the files");
        if muted > 0 {
            eprintln!("note: the PlatformConfig's audit mode hides {}", counted(muted, "finding"));
        }
        let (objects, configs) = (files.seen.len(), files.configs.len());
        if objects + configs == 0 && report.outcome() == Outcome::Clean {
            eprintln!("warning: found no MCPServer, ChatUI, PlatformConfig or librechat.yaml");
        } else if self.output == Format::Text {
            eprintln!(
                "{} in {} and {}",
                report.tally(),
                counted(objects, "resource"),
                counted(configs, "LibreChat config")
            );
        }
        // The process is about to end, and freeing every value first takes a twentieth of its time.
        std::mem::forget((files, snapshot));
        Ok(report.outcome())
    }
}
