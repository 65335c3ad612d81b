//! Sorts the documents of many files into the objects that matter here. The rest is ignored.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
};

use jiff::Timestamp;
use k8s_openapi::{
    api::core::v1::{ConfigMap, Secret},
    apimachinery::pkg::apis::meta::v1::Time,
};
use serde_json::Value;

use super::{
    configs::{self, Embedded},
    id::Id,
    input::{self, InputFile},
    report::{Located, Report},
    snapshot::Snapshot,
};
use crate::{
    api::{PlatformConfigSpec, Settings},
    chat::{KnownNamespace, ObjectSet},
    license::License,
    lint::{OBJECT_REPEATED, Place, Resource, YAML_INVALID, decode, locate},
    policy::{Finding, Severity, check_settings},
    yaml::{self, Cause, Dialect, Document, Node},
};

#[derive(Debug, clap::Args)]
pub struct PathArgs {
    /// Files, folders (searched for *.yaml, *.yml and *.json) or - for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The namespace of the manifests that name none [default: default; for diff, the context's]
    #[arg(short, long, value_parser = super::args::dns_label)]
    pub namespace: Option<String>,
}

pub struct Manifest {
    pub id: Id,
    pub file: usize,
    pub node: Node,
    /// Whether its YAML has a fault, which is reported.
    pub has_yaml_error: bool,
}

/// A librechat.yaml: the whole file, or a string in it.
pub struct Config {
    pub file: usize,
    pub holder: Option<Id>,
    pub embedded: Option<Embedded>,
}

#[derive(Default)]
pub struct Files {
    pub sources: Vec<InputFile>,
    pub servers: Vec<Manifest>,
    pub chat_uis: Vec<Manifest>,
    pub configs: Vec<Config>,
    pub config_maps: BTreeMap<Id, Manifest>,
    pub deployments: BTreeMap<Id, Manifest>,
    pub objects: ObjectSet,
    pub settings: Settings,
    pub has_platform_config: bool,
    pub unreadable_secrets: BTreeSet<Id>,
    /// The file in which each of our resources was last seen.
    pub seen: BTreeMap<Id, usize>,
    pub default_namespace: String,
}

impl Files {
    /// Reports what is wrong with the files as files.
    pub fn read(args: &PathArgs, report: &mut Report) -> anyhow::Result<Self> {
        let default_namespace = args.namespace.as_deref().unwrap_or("default").into();
        let mut files = Self { default_namespace, ..Self::default() };
        for (path, origin) in input::expand(&args.paths)? {
            let source = input::read(&path)?;
            files.add_file(&source, origin, report);
            files.sources.push(source);
        }
        Ok(files)
    }

    /// Without the MCPServers and the ChatUIs, which must be checked first.
    pub fn snapshot(&self, license: License) -> Snapshot {
        let mut objects = self.objects.clone();
        objects.servers.is_complete = true;
        Snapshot { objects, chat_uis: BTreeMap::new(), settings: self.settings.clone(), license }
    }

    /// The namespaces that are declared, or that have one of the objects.
    pub fn namespaces_in_use(&self) -> impl Iterator<Item = &str> {
        self.objects.namespaces.keys().map(String::as_str).filter(|name| !name.is_empty())
    }

    /// A fault in YAML that is not ours, such as a chart's template, is only a warning.
    fn add_file(&mut self, source: &InputFile, origin: input::Origin, report: &mut Report) {
        let (file, is_named) = (self.sources.len(), origin == input::Origin::Named);
        let severity = |is_ours| if is_ours { Severity::Error } else { Severity::Warning };
        let located = |object, finding| Located { file: Some(file), object, finding };
        for document in yaml::documents(&source.text, Dialect::Kubectl) {
            let Document { root, cause: fault, .. } = match document {
                Ok(document) => document,
                Err(error) => {
                    let is_ours = is_named
                        || ["navique", "mcpServers"].iter().any(|word| source.text.contains(word));
                    return report.push(located(
                        None,
                        yaml_fault(error.offset, &error.cause, severity(is_ours)),
                    ));
                }
            };
            let has_kind = root.get("kind").is_some();
            if !has_kind && configs::is_config(&root, &source.name, origin) {
                return self.configs.push(Config { file, holder: None, embedded: None });
            }
            if is_named && root.as_str().is_some() {
                let problem = "this is text, not a manifest or a config";
                report.push(located(
                    None,
                    YAML_INVALID.error(&Place::root(&root), problem, "name a YAML or JSON file"),
                ));
            }
            let configs = self.configs.len();
            let id = self.add_document(&root, fault.is_some(), report);
            if let Some((offset, fault)) = fault {
                let is_ours =
                    id.is_some() || self.configs.len() > configs || (is_named && !has_kind);
                report.push(located(id, yaml_fault(offset, &fault, severity(is_ours))));
            }
        }
    }

    /// Returns the id if the document is one of our resources. For a list, that of the last such item.
    fn add_document(
        &mut self,
        node: &Node,
        has_yaml_error: bool,
        report: &mut Report,
    ) -> Option<Id> {
        let (file, kind) = (self.sources.len(), node.text("kind").unwrap_or_default());
        let items = node.get("items").filter(|_| kind.ends_with("List")).unwrap_or(node).items();
        if !items.is_empty() {
            return items
                .iter()
                .fold(None, |last, item| self.add_document(item, has_yaml_error, report).or(last));
        }
        let manifest = |id| Manifest { id, file, node: node.clone(), has_yaml_error };
        let Some(resource) = Resource::of(node) else {
            let holder = (kind == "ConfigMap").then(|| self.id_of("ConfigMap", node));
            let embedded = configs::embedded(node).into_iter();
            self.configs.extend(embedded.map(|config| Config {
                file,
                holder: holder.clone(),
                embedded: Some(config),
            }));
            self.config_maps.extend(holder.map(|id| (id.clone(), manifest(id))));
            if kind == "Deployment" {
                let id = self.id_of("Deployment", node);
                self.deployments.insert(id.clone(), manifest(id));
            }
            self.add_related(kind, node);
            return None;
        };
        let manifest = manifest(self.id_of(resource.kind(), node));
        let id = manifest.id.clone();
        self.objects.namespaces.entry(id.namespace.clone()).or_default();
        let is_generated = node.get("metadata").and_then(|metadata| metadata.get("name")).is_none();
        if let Some(earlier) = self.seen.insert(id.clone(), file).filter(|_| !is_generated) {
            let other = self.sources.get(earlier).map_or("this file", |source| &source.name);
            let at = Place::root(node).below(node, "metadata.name");
            manifest.report(
                report,
                OBJECT_REPEATED.warning(&at, format!("it is also declared in {other}"), "keep one"),
            );
        }
        match resource {
            Resource::McpServer => self.servers.push(manifest),
            Resource::ChatUi => self.chat_uis.push(manifest),
            Resource::PlatformConfig => {
                let spec: Option<PlatformConfigSpec> = manifest.spec(resource, report);
                let settings = spec.unwrap_or_default().mcp;
                self.has_platform_config = true;
                self.settings = settings.at(Timestamp::now()).into_owned();
                for found in check_settings(&settings) {
                    manifest.report(report, locate(&manifest.node, found));
                }
            }
        }
        Some(id)
    }

    /// The API server would refuse what cannot be parsed here, but those kinds are not ours to check.
    fn add_related(&mut self, kind: &str, node: &Node) {
        const KINDS: [&str; 5] = ["ConfigMap", "Deployment", "Namespace", "Secret", "Service"];
        let Some(kind) = KINDS.into_iter().find(|known| *known == kind) else { return };
        let (id, value) = (self.id_of(kind, node), node.to_value());
        let (objects, key) = (&mut self.objects, id.key());
        objects.namespaces.entry(id.namespace.clone()).or_default();
        match kind {
            "ConfigMap" => {
                let data = Some(strings(&value["data"]));
                objects.config_maps.insert(key, Some(ConfigMap { data, ..ConfigMap::default() }));
            }
            "Deployment" => {
                _ = serde_json::from_value(value).map(|it| objects.deployments.insert(key, it))
            }
            "Namespace" => {
                let labels = Some(strings(&value["metadata"]["labels"]));
                objects
                    .namespaces
                    .insert(id.name, KnownNamespace { labels, is_terminating: false });
            }
            "Service" => {
                _ = serde_json::from_value(value).map(|it| objects.services.insert(key, it))
            }
            _ => match input::secret_data(&value) {
                Ok(data) => objects
                    .secrets
                    .insert(key, Some(Secret { data: Some(data), ..Secret::default() })),
                Err(_) => _ = self.unreadable_secrets.insert(id),
            },
        }
    }

    fn id_of(&self, kind: &'static str, manifest: &Node) -> Id {
        let text = |key| manifest.get("metadata")?.text(key).filter(|text| !text.is_empty());
        let namespace = match kind {
            "PlatformConfig" | "Namespace" => "",
            _ => text("namespace").unwrap_or(&self.default_namespace),
        };
        // The API server cuts the prefix to 58 characters, and adds five.
        let generated = || text("generateName").map(|prefix| format!("{prefix:.58}xxxxx"));
        let name = text("name").map(str::to_owned).or_else(generated).unwrap_or_default();
        Id { namespace: namespace.to_owned(), kind, name }
    }
}

impl Manifest {
    /// The spec, unless the API server would refuse the manifest. Reports why.
    pub fn spec<Spec: serde::de::DeserializeOwned>(
        &self,
        resource: Resource,
        report: &mut Report,
    ) -> Option<Spec> {
        if self.has_yaml_error {
            return None;
        }
        let mut found = Vec::new();
        let spec = decode(resource, &self.node, &mut found);
        found.into_iter().for_each(|finding| self.report(report, finding));
        spec
    }

    pub fn report(&self, report: &mut Report, finding: Finding) {
        report.push(Located { file: Some(self.file), object: Some(self.id.clone()), finding });
    }

    /// Set in the output of `kubectl get`.
    pub fn created(&self) -> Option<Time> {
        self.node.get("metadata")?.text("creationTimestamp")?.parse().ok().map(Time)
    }

    pub fn place(&self, field: &str) -> Place {
        Place::root(&self.node).below(&self.node, field)
    }
}

fn strings(mapping: &Value) -> BTreeMap<String, String> {
    let entries = mapping.as_object().into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.into()))).collect()
}

pub fn yaml_fault(offset: usize, fault: &Cause, severity: Severity) -> Finding {
    let at = Place { field: String::new(), span: offset..offset };
    YAML_INVALID.error(&at, fault, fault.remedy()).with_severity(severity)
}
