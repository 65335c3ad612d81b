//! `kubectl mcp`: the rule engine and the renderer, on files and on what a cluster has stored.

mod args;
mod audit;
mod cluster;
mod configs;
mod diff;
mod explain;
mod files;
mod id;
mod import;
mod input;
mod license;
mod lint;
mod linter;
mod output;
mod probe;
mod reference;
mod render;
mod report;
mod snapshot;

use std::process::ExitCode;

use anstream::eprintln;
use clap::{CommandFactory, Parser, Subcommand};
use output::{Outcome, print};

/// Check, import and render MCPServer resources
#[derive(Debug, Parser)]
#[command(name = "kubectl-mcp", bin_name = "kubectl mcp", version, max_term_width = 100)]
#[command(after_help = "Examples:
  kubectl mcp import librechat.yaml --env-file .env -n chat > chat.yaml
  kubectl mcp lint chat.yaml
  kubectl mcp render chat.yaml
  kubectl mcp diff chat.yaml
  kubectl mcp probe chat.yaml
  kubectl mcp audit -A

Exit status: 0 clean or only warnings, 1 error findings (for diff, differences), 2 could not run.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Lint(lint::Command),
    Import(import::Command),
    Render(render::Command),
    Diff(diff::Command),
    Audit(audit::Command),
    Probe(probe::Command),
    Explain(explain::Command),
    /// Make and read licenses
    #[command(subcommand)]
    License(license::Command),
    /// Print a script that completes `kubectl-mcp` in a shell
    #[command(
        alias = "completions",
        after_help = "Examples:
  source <(kubectl mcp completion bash)"
    )]
    Completion {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
    /// Generate the project's own reference files
    #[command(subcommand, hide = true)]
    Reference(reference::Command),
}

pub fn main() -> ExitCode {
    let result = match Cli::parse().command {
        Command::Lint(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Probe(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::License(command) => command.run(),
        Command::Completion { shell } => complete(shell),
        Command::Reference(command) => command.run(Cli::command()).map(|()| Outcome::Clean),
    };
    match result {
        Ok(Outcome::Clean) => ExitCode::SUCCESS,
        Ok(Outcome::Errors | Outcome::Differences) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn complete(shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "kubectl-mcp", &mut script);
    // For bash, clap_complete 4.6 takes the dash in the program's name for a subcommand's, in some
    // places only, and then completes no flag.
    let script = String::from_utf8(script)?.replace("kubectl__subcmd__mcp", "kubectl__mcp");
    print(script).map(|()| Outcome::Clean)
}
