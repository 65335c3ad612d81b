//! `kubectl mcp explain`: why a rule exists, with examples. The rule reference is made of the same.

use anyhow::Context;

use super::{Outcome, print, table};
use crate::{
    lint::{CHECKS, Check},
    policy::{Given, Kind, RULES, Rule, nearest, quoted},
    yaml,
};

/// Give a rule's reason, with a failing and a passing example
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp explain
  kubectl mcp explain env-reference")]
pub struct Command {
    /// The id in a finding's brackets; without one, all are listed
    rule: Option<String>,
}

/// A rule of the engine, or a check that only `lint` makes.
pub struct Topic {
    pub id: &'static str,
    pub class: &'static str,
    pub summary: &'static str,
    pub reason: &'static str,
    source: Source,
}

enum Source {
    Rule(&'static Rule),
    Check(&'static Check),
}

pub fn topics() -> impl Iterator<Item = Topic> {
    let rules = RULES.iter().map(|rule| {
        let Rule { id, summary, reason, .. } = rule;
        Topic { id, class: rule.class.as_str(), summary, reason, source: Source::Rule(rule) }
    });
    rules.chain(CHECKS.iter().map(|check| {
        let Check { id, summary, reason, .. } = check;
        Topic { id, class: "lint", summary, reason, source: Source::Check(check) }
    }))
}

impl Topic {
    /// How the examples' cluster differs from a licensed one with no PlatformConfig.
    pub fn premise(&self) -> Option<String> {
        let Source::Rule(rule) = self.source else { return None };
        Some(match rule.example.given {
            Given::Nothing => return None,
            Given::Settings(settings) => {
                format!("The PlatformConfig's `spec.mcp` is `{settings}`.")
            }
            Given::NoLicense => "No license is installed.".into(),
            Given::LicenseInGrace => "The license expired less than 14 days ago.".into(),
            Given::OnlySecret(name) => format!("The requester may get only the Secret `{name}`."),
            Given::OnlyServer(name) => format!("The only MCPServer is `{name}`."),
        })
    }

    /// The failing and the passing example, in YAML.
    pub fn examples(&self) -> anyhow::Result<[String; 2]> {
        let example = match self.source {
            Source::Check(check) => return Ok([check.failing.into(), check.passing.into()]),
            Source::Rule(rule) => &rule.example,
        };
        let kind = if example.kind == Kind::ChatUi { "ChatUI" } else { "MCPServer" };
        let manifest = |spec| {
            anyhow::Ok(yaml::write(
                &serde_json::json!({"kind": kind, "spec": yaml::read_librechat(spec)?}),
            ))
        };
        Ok([manifest(example.failing)?, manifest(example.passing)?])
    }
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let Some(id) = self.rule else {
            let rows =
                topics().map(|topic| format!("{}\t{}\t{}", topic.id, topic.class, topic.summary));
            return print(table("RULE\tCLASS\tPASSES WHEN", rows)?).map(|()| Outcome::Clean);
        };
        let id = id.trim_matches(['[', ']']);
        let topic = topics().find(|topic| topic.id == id).with_context(|| {
            let nearest = nearest(id, topics().map(|topic| topic.id)).unwrap_or_default();
            format!("there is no rule {}; the nearest is `{nearest}`, and `kubectl mcp explain` lists all", quoted(id))
        })?;
        let Topic { id, class, summary, reason, .. } = topic;
        let premise = topic.premise().map(|text| format!("Given: {text}\n\n")).unwrap_or_default();
        let indented =
            |text: String| text.lines().map(|line| format!("  {line}\n")).collect::<String>();
        let [failing, passing] = topic.examples()?.map(indented);
        print(format_args!(
            "{id} ({class}): {summary}\n\n{reason}\n\n{premise}Fails:\n{failing}\nPasses:\n{passing}"
        ))?;
        Ok(Outcome::Clean)
    }
}
