//! `kubectl mcp import`: manifests on standard output or in a folder, and notes on standard error.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use anstream::eprintln;
use anyhow::{Context, anyhow, bail, ensure};
use serde_json::Value;

use super::{
    args,
    configs::{self, Embedded},
    input::{self, InputFile, Lines},
    output::{Outcome, print},
};
use crate::{
    api::ChatUiRef,
    import::{self, Import, Json, Level, Options},
    librechat::{Environment, config::SERVERS},
    text::quoted,
    yaml::{self, Dialect, Document, Node, Span},
};

/// In a folder of its own, which `kubectl apply` skips: applying it would replace the cluster's settings.
const PLATFORM_CONFIG: &str = "cluster/platform-config.yaml";

/// Convert a librechat.yaml, or a vendor's JSON, to MCPServers and their Secrets
///
/// A librechat.yaml also gives a ChatUI and its base ConfigMap. Notes on standard error say what was
/// dropped or changed, and what you still need to set. The Secrets hold credentials, so do not commit
/// them to Git.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp import mcp.json --env-file .env --chat librechat/chat | kubectl apply -f -
  kubectl mcp import librechat.yaml --env-file .env -n chat --deployment librechat --output-dir chat
  kubectl get configmap librechat-config -n chat -o yaml | kubectl mcp import - -n chat")]
pub struct Command {
    /// A librechat.yaml, or a ConfigMap or Helm values that contain one; the JSON of Claude Desktop,
    /// Cursor or VS Code; or the MCP registry's server.json. Use - for standard input
    file: PathBuf,
    /// The namespace to write into the manifests
    #[arg(short, long, value_parser = args::dns_label)]
    namespace: Option<String>,
    /// Attach the servers to this ChatUI, and write only what a team applies
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = args::chat_ui, conflicts_with_all = ["name", "deployment"])]
    chat: Option<ChatUiRef>,
    /// The name of the ChatUI that is written
    #[arg(long, default_value = "librechat", value_parser = args::dns_label)]
    name: String,
    /// LibreChat's Deployment, for the ChatUI that is written
    #[arg(long, value_name = "NAME", value_parser = args::dns_label)]
    deployment: Option<String>,
    /// A .env file with the values of ${VAR} references. Can be repeated. Later files override
    /// earlier ones, and all of them override `configEnv` in Helm values
    #[arg(long, value_name = "FILE")]
    env_file: Vec<PathBuf>,
    /// Write a new folder that can be applied, with the Secrets and the PlatformConfig in files of
    /// their own
    #[arg(long, value_name = "FOLDER")]
    output_dir: Option<PathBuf>,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let source = input::read(&self.file)?;
        let json = Json::read(&source.text).map_err(|error| {
            let (line, cause) = (error.line_display(), error.kind());
            anyhow!(
                "{}: line {line}: this is not JSON ({cause}); check the commas, quotes and braces",
                source.name
            )
        })?;
        let Some(json) = json else { return self.import_yaml(&source) };
        let environment = self.environment(Environment::default())?;
        let import =
            import::import_json(&json, &self.options(&environment)).context(source.name.clone())?;
        self.write(import, |_| source.name.clone())
    }

    fn import_yaml(&self, source: &InputFile) -> anyhow::Result<Outcome> {
        let (embedded, chart_variables) = find_embedded_config(source)?;
        let environment = self.environment(chart_variables)?;
        let (text, config) = configs::read(embedded.as_ref(), &source.text);
        let lines = Lines::new(&source.text);
        let locate = embedded.as_ref().map(|config| config.locator(&lines));
        let line_of = |span: &Span| {
            lines.number(locate.as_ref().map_or(span.start, |locate| locate(span).start))
        };
        let config = config.map_err(|yaml::Error { offset, cause, .. }| {
            anyhow!(
                "{}: line {}: {cause}; {}",
                source.name,
                line_of(&(offset..offset)),
                cause.remedy()
            )
        })?;
        let import =
            import::import(text, &config, &self.options(&environment)).map_err(|error| {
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
        self.write(import, |span| format!("{}:{}", source.name, line_of(span)))
    }

    fn options<'a>(&'a self, environment: &'a Environment) -> Options<'a> {
        Options {
            name: &self.name,
            namespace: self.namespace.as_deref(),
            chat: self.chat.as_ref(),
            deployment: self.deployment.as_deref(),
            environment,
        }
    }

    fn write(
        &self,
        mut import: Import,
        position: impl Fn(&Span) -> String,
    ) -> anyhow::Result<Outcome> {
        const ASK: &str = "note: ask a cluster admin to add these settings to the PlatformConfig, or to create it";
        let next_steps = match (&self.output_dir, &import.platform_config) {
            (Some(folder), platform_config) => {
                write_folder(folder, &import)
                    .with_context(|| format!("cannot write {}", folder.display()))?;
                let ask = format!(
                    "{ASK} with `kubectl create -f {}`\n",
                    folder.join(PLATFORM_CONFIG).display()
                );
                let ask = if platform_config.is_some() { &ask } else { "" };
                format!("{ask}note: apply the rest with `kubectl apply -f {}`\n", folder.display())
            }
            (None, platform_config) => {
                print(
                    [&import.secrets, &import.servers, &import.chat]
                        .map(|it| documents(it))
                        .concat(),
                )?;
                platform_config
                    .iter()
                    .map(|it| format!("{ASK}:\n---\n{}...\n", yaml::write(it)))
                    .collect()
            }
        };
        import.notes.sort_by_key(|note| note.place.as_ref().map_or(usize::MAX, |at| at.span.start));
        for note in &import.notes {
            match &note.place {
                Some(at) => {
                    eprintln!("{}: {}: {}: {}", position(&at.span), note.level, at.field, note.text)
                }
                None => eprintln!("{}: {}", note.level, note.text),
            }
        }
        // The count comes last, because a server that was left out is easy to miss among many notes.
        eprintln!("{next_steps}{}: {}", import.tally.level, import.tally.text);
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

pub fn documents(manifests: &[Value]) -> String {
    manifests.iter().map(|manifest| format!("---\n{}", yaml::write(manifest))).collect()
}

/// kubectl applies the files in the order of their names.
fn write_folder(folder: &Path, import: &Import) -> anyhow::Result<()> {
    const SECRETS: &str = "1-secrets.yaml";
    fs::create_dir_all(folder)?;
    ensure!(fs::read_dir(folder)?.next().is_none(), "it is not empty; remove it, or name another");
    for (name, text) in [
        (".gitignore", format!("{SECRETS}\n")),
        (SECRETS, documents(&import.secrets)),
        ("2-servers.yaml", documents(&import.servers)),
        ("3-chat.yaml", documents(&import.chat)),
        (PLATFORM_CONFIG, documents(import.platform_config.as_slice())),
    ] {
        let (path, mut file) = (folder.join(name), fs::File::options());
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut file,
            if name == SECRETS { 0o600 } else { 0o666 },
        );
        if !text.is_empty() {
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            file.write(true).create_new(true).open(path)?.write_all(text.as_bytes())?;
        }
    }
    Ok(())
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
