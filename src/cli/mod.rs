//! `kubectl mcp`: the rule engine and the renderer, on files and on what a cluster has stored.

mod args;
mod audit;
mod cluster;
mod completion;
mod configs;
mod create;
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
mod status;

use std::process::ExitCode;

use anstream::eprintln;
use clap::{CommandFactory, Parser, Subcommand};
use output::{Outcome, print};

/// Check, import and render MCPServer resources
#[derive(Debug, Parser)]
#[command(name = "kubectl-mcp", bin_name = "kubectl mcp", version, max_term_width = 100)]
#[command(after_help = "Examples:
  kubectl mcp create docs --url http://docs.team-a.svc:8080/mcp --chat librechat/chat
  kubectl mcp import librechat.yaml --env-file .env -n chat > chat.yaml
  kubectl mcp lint chat.yaml
  kubectl mcp render chat.yaml
  kubectl mcp diff chat.yaml
  kubectl mcp probe chat.yaml
  kubectl mcp status -n chat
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
    Create(create::Command),
    Render(render::Command),
    Diff(diff::Command),
    Status(status::Command),
    Audit(audit::Command),
    Probe(probe::Command),
    Explain(explain::Command),
    /// Make and read licenses
    #[command(subcommand)]
    License(license::Command),
    /// Print a script that completes `kubectl-mcp` in a shell
    ///
    /// To complete `kubectl mcp` too, put a link to the plugin on your PATH as kubectl_complete-mcp.
    #[command(
        alias = "completions",
        after_help = "Examples:
  source <(kubectl mcp completion bash)
  ln -s \"$(command -v kubectl-mcp)\" ~/.local/bin/kubectl_complete-mcp"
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
    let words = Vec::from_iter(std::env::args_os().map(|word| word.to_string_lossy().into_owned()));
    if let [program, words @ ..] = &words[..]
        && program.ends_with(completion::KUBECTL_HELPER)
    {
        _ = print(completion::for_kubectl(words, Cli::command()));
        return ExitCode::SUCCESS;
    }
    let result = match Cli::parse().command {
        Command::Lint(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Create(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Diff(command) => command.run(),
        Command::Status(command) => command.run(),
        Command::Audit(command) => command.run(),
        Command::Probe(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::License(command) => command.run(),
        Command::Completion { shell } => {
            print(completion::script(shell, Cli::command())).map(|()| Outcome::Clean)
        }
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
