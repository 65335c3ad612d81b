//! `kubectl mcp import`: manifests on standard output, and notes on standard error.

use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Context, anyhow, bail, ensure};
use serde_json::Value;

use super::{
    configs::{self, Embedded},
    input::{self, InputFile, Lines},
    output::{Outcome, print},
};
use crate::{
    import::{self, Level, Options},
    librechat::{Environment, config::SERVERS},
    text::quoted,
    yaml::{self, Dialect, Document, Node, Span},
};

/// Convert a librechat.yaml to MCPServers, a ChatUI, a base ConfigMap and Secrets
///
/// The manifests go to standard output. Notes on standard error say what was dropped or changed and
/// what you still need to set, and show the PlatformConfig that the manifests need. The output
/// contains credentials, so do not commit its Secrets to Git.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp import librechat.yaml --env-file .env -n chat > chat.yaml
  kubectl get configmap librechat-config -n chat -o yaml | kubectl mcp import - -n chat")]
pub struct Command {
    /// A librechat.yaml, or a ConfigMap or Helm values file that contains one. Use - for standard
    /// input
    file: PathBuf,
    /// The namespace to write into the manifests
    #[arg(short, long, value_parser = super::args::dns_label)]
    namespace: Option<String>,
    /// The ChatUI's name
    #[arg(long, default_value = "librechat", value_parser = super::args::dns_label)]
    name: String,
    /// A .env file with the values of ${VAR} references. Can be repeated. Later files override
    /// earlier ones, and all of them override `configEnv` in Helm values
    #[arg(long, value_name = "FILE")]
    env_file: Vec<PathBuf>,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let source = input::read(&self.file)?;
        let (embedded, chart_variables) = find_embedded_config(&source)?;
        let environment = self.environment(chart_variables)?;
        let (text, config) = configs::read(embedded.as_ref(), &source.text);
        let lines = Lines::new(&source.text);
        let locate = embedded.as_ref().map(|config| config.locator(&lines));
        let line_of = |span: &Span| {
            lines.number(locate.as_ref().map_or(span.start, |locate| locate(span).start))
        };

        let config = config.map_err(|error| {
            anyhow!(
                "{}: line {}: {}; {}",
                source.name,
                line_of(&(error.offset..error.offset)),
                error.cause,
                error.cause.remedy()
            )
        })?;
        let options = Options {
            name: &self.name,
            namespace: self.namespace.as_deref(),
            environment: &environment,
        };
        let mut import = import::import(text, &config, &options).map_err(|error| {
            let seen =
                configs::find_entry(&config, SERVERS).filter(|_| config.get(SERVERS).is_none());
            let hint = seen.map(|entry| {
                format!(
                    ". There is an mcpServers on line {}, but it has no `version` key next to it",
                    line_of(&entry.key_span)
                )
            });
            anyhow!("{}: {error}{}", source.name, hint.unwrap_or_default())
        })?;

        print(
            import
                .manifests
                .iter()
                .map(|manifest| format!("---\n{}", yaml::write(manifest)))
                .collect::<String>(),
        )?;
        import.notes.sort_by_key(|note| note.place.as_ref().map_or(usize::MAX, |at| at.span.start));
        for note in &import.notes {
            let level = match note.level {
                Level::Note => "note",
                Level::Warning => "warning",
                Level::Error => "error",
            };
            match &note.place {
                Some(at) => eprintln!(
                    "{}:{}: {level}: {}: {}",
                    source.name,
                    line_of(&at.span),
                    at.field,
                    note.text
                ),
                None => eprintln!("{level}: {}", note.text),
            }
        }
        let has_errors = import.notes.iter().any(|note| note.level == Level::Error);
        Ok(if has_errors { Outcome::Errors } else { Outcome::Clean })
    }

    fn environment(&self, mut environment: Environment) -> anyhow::Result<Environment> {
        for path in &self.env_file {
            ensure!(
                *path != self.file,
                "FILE and --env-file are the same; use two different files"
            );
            let source = input::read(path)?;
            let variables = Environment::parse(&source.text);
            if variables.is_empty() {
                eprintln!(
                    "warning: {} sets no variables; write one NAME=value per line",
                    source.name
                );
            }
            environment.extend(variables.into_pairs());
        }
        Ok(environment)
    }
}

fn scalar_text(node: &Node) -> Option<String> {
    match node.to_value() {
        Value::String(text) => Some(text),
        value @ (Value::Bool(_) | Value::Number(_)) => Some(value.to_string()),
        _ => None,
    }
}

/// The config inside a ConfigMap or Helm values, and the chart's `configEnv`. If there is no such
/// config, the file itself is treated as the config.
fn find_embedded_config(source: &InputFile) -> anyhow::Result<(Option<Embedded>, Environment)> {
    let (mut found, mut variables) = (Vec::new(), Environment::default());
    for document in yaml::documents(&source.text, Dialect::Kubectl) {
        let Document { root, cause: fault, .. } = document.context(source.name.clone())?;
        let chart_env =
            configs::find_entry(&root, "configEnv").map_or(&[][..], |entry| entry.value.entries());
        variables.extend(
            chart_env
                .iter()
                .filter_map(|entry| Some((entry.key.to_string(), scalar_text(&entry.value)?))),
        );
        // This document is the config itself. Do not search it, since a section may look like a
        // config too.
        if root.get(SERVERS).is_some() {
            continue;
        }
        let items = root.get("items").map_or(std::slice::from_ref(&root), Node::items);
        found.extend(items.iter().flat_map(configs::embedded));
        if let Some((offset, fault)) = fault.filter(|_| !found.is_empty()) {
            bail!("{}: {}", source.name, yaml::Error::at(&source.text, offset, fault));
        }
    }
    if found.len() > 1 {
        let lines = Lines::new(&source.text);
        let describe = |config: &Embedded| {
            format!("{} on line {}", quoted(&config.key), lines.number(config.key_span().start))
        };
        let configs = Vec::from_iter(found.iter().map(describe)).join(", ");
        bail!("{} contains several configs ({configs}); import one at a time", source.name);
    }
    Ok((found.pop(), variables))
}
