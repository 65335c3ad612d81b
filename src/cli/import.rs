//! `kubectl mcp import`: manifests on standard output, and notes on standard error.

use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Context, anyhow, bail, ensure};

use super::{
    configs::{self, Embedded},
    input::{self, InputFile, Lines},
    output::{Outcome, print},
};
use crate::{
    import::{self, Level, Options},
    librechat::Environment,
    text::quoted,
    yaml::{self, Dialect, Document, Node, Span},
};

/// Turn a librechat.yaml into MCPServers, a ChatUI, a base ConfigMap and Secrets
///
/// Whatever is dropped, changed or still to be supplied is said on standard error. The output
/// holds credentials, so keep its Secrets out of Git.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kubectl mcp import librechat.yaml --env-file .env -n chat > chat.yaml
  kubectl get configmap librechat-config -n chat -o yaml | kubectl mcp import - -n chat")]
pub struct Command {
    /// A librechat.yaml, or a ConfigMap or Helm values that hold one; - is standard input
    file: PathBuf,
    /// The namespace to write into the manifests
    #[arg(short, long, value_parser = super::args::dns_label)]
    namespace: Option<String>,
    /// The ChatUI's name
    #[arg(long, default_value = "librechat", value_parser = super::args::dns_label)]
    name: String,
    /// LibreChat's .env, to fill ${VAR} in Secrets and at the start of a URL
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
}

impl Command {
    pub fn run(self) -> anyhow::Result<Outcome> {
        let source = input::read(&self.file)?;
        let environment = self.environment()?;
        let embedded = embedded_config(&source)?;
        let text = embedded.as_ref().map_or(&*source.text, |config| &config.text);
        let lines = Lines::new(&source.text);
        let locate = embedded.as_ref().map(|config| config.locator(&lines));
        let line_of = |span: &Span| {
            lines.number(locate.as_ref().map_or(span.start, |locate| locate(span).start))
        };

        let config = yaml::librechat_document(text).map_err(|error| {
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
        let mut import = import::import(text, &config, &options).context(source.name.clone())?;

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

    fn environment(&self) -> anyhow::Result<Environment> {
        let Some(path) = &self.env_file else { return Ok(Environment::default()) };
        ensure!(*path != self.file, "FILE and --env-file are the same; name two");
        let source = input::read(path)?;
        let environment = Environment::parse(&source.text);
        if environment.is_empty() {
            eprintln!("warning: {} sets no variable; write one NAME=value a line", source.name);
        }
        Ok(environment)
    }
}

/// None if the file is not known to hold a config, and so is taken for one.
fn embedded_config(source: &InputFile) -> anyhow::Result<Option<Embedded>> {
    let mut found = Vec::new();
    for document in yaml::documents(&source.text, Dialect::Kubectl) {
        let Document { root, cause: fault, .. } = document.context(source.name.clone())?;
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
        bail!("{} holds several configs ({configs}); import one at a time", source.name);
    }
    Ok(found.pop())
}
