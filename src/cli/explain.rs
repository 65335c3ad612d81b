//! `kubectl mcp explain`: why a rule exists, with examples.

use anyhow::Context;

use super::output::{Outcome, print, table};
use crate::{
    lint::all_rules,
    policy::{ExampleKind, Given, Rule},
    text::{nearest, quoted},
    yaml,
};

/// Explain why a rule exists, with a failing and a passing example
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp explain
  kubectl mcp explain env-reference")]
pub struct Command {
    /// The rule's id, as shown in brackets in a finding. Omit it to list all rules
    rule: Option<String>,
}

/// How the examples' cluster differs from a licensed one with no PlatformConfig.
fn precondition(rule: &Rule) -> Option<String> {
    Some(match rule.example.given {
        Given::Nothing => return None,
        Given::Settings(settings) => {
            format!("The PlatformConfig's `spec.mcp` is `{settings}`.")
        }
        Given::SharedChatUi => "The ChatUI `chat/main` allows this namespace.".into(),
        Given::NameHeld(name) => {
            format!("A ChatUI lists this server, and another of its servers is called `{name}`.")
        }
        Given::Wired(spec) => {
            format!("The ChatUI `chat/main` has wired this server with the spec `{spec}`.")
        }
        Given::NoLicense => "No license is installed.".into(),
        Given::LicenseInGrace => "The license expired less than 14 days ago.".into(),
        Given::OnlySecret(name) => {
            format!("The user has permission to get only the Secret `{name}`.")
        }
        Given::PrivateOAuthServer(name) => format!(
            "The MCPServer `{name}` is in the cluster, and has `oauth: {{interactive: {{}}}}`."
        ),
        Given::OnlyServer(name) => format!("The only MCPServer is `{name}`."),
    })
}

/// The failing and the passing example, in YAML.
fn examples(Rule { example, .. }: &Rule) -> anyhow::Result<[String; 2]> {
    let kind = match example.kind {
        ExampleKind::File => return Ok([example.failing.into(), example.passing.into()]),
        ExampleKind::McpServer => "MCPServer",
        ExampleKind::ChatUi => "ChatUI",
    };
    let manifest = |spec| {
        anyhow::Ok(yaml::write(
            &serde_json::json!({"kind": kind, "spec": yaml::read_librechat(spec)?}),
        ))
    };
    Ok([manifest(example.failing)?, manifest(example.passing)?])
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let Some(id) = self.rule else {
            let rows = all_rules()
                .map(|rule| format!("{}\t{}\t{}", rule.id, rule.class.as_str(), rule.summary));
            return print(table("RULE\tCLASS\tPASSES WHEN", rows)?).map(|()| Outcome::Clean);
        };
        let id = id.trim_matches(['[', ']']);
        let rule = all_rules().find(|rule| rule.id == id).with_context(|| {
            let nearest = nearest(id, all_rules().map(|rule| rule.id)).unwrap_or_default();
            format!(
                "there is no rule {}; the closest match is `{nearest}`, and `kubectl mcp explain` \
                 lists all rules",
                quoted(id)
            )
        })?;
        let (Rule { id, summary, reason, .. }, class) = (rule, rule.class.as_str());
        let precondition =
            precondition(rule).map(|text| format!("Given: {text}\n\n")).unwrap_or_default();
        let indented =
            |text: String| text.lines().map(|line| format!("  {line}\n")).collect::<String>();
        let [failing, passing] = examples(rule)?.map(indented);
        print(format_args!(
            "{id} ({class}): {summary}\n\n{reason}\n\n{precondition}Fails:\n{failing}\nPasses:\n{passing}"
        ))?;
        Ok(Outcome::Clean)
    }
}
