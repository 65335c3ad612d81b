//! What the API server, the webhook and the reconciler would say about files.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    configs::{self, Embedded},
    evaluator::{Evaluator, Server, Wiring},
    files::{Config, Files, Manifest, yaml_fault},
    id::Id,
    input::Lines,
    related::env_sources,
    report::{Located, Report},
};
use crate::{
    api::{BaseConfigRef, ChatUiSpec, McpServerSpec},
    import::{self, Cluster},
    librechat,
    license::License,
    lint::{
        CA_BUNDLE, DEPLOYMENT_UNSUITABLE, Place, Resource, YAML_INVALID, librechat::check_config,
        locate,
    },
    policy::{self, BASE_CONFIG, Credentials, Finding, SECRET_INVALID, Severity},
    render::{Base, BaseError, deployment::needed_settings},
    text::quoted,
    yaml::{self, Dialect, Node},
};

pub struct Linter<'a> {
    files: &'a Files,
    license: &'a License,
    lines: Vec<Lines<'a>>,
    pub evaluator: Evaluator<'a>,
    pub report: Report,
    /// The last manifest of each MCPServer.
    servers: BTreeMap<&'a Id, &'a Manifest>,
    /// The ConfigMaps and keys that a ChatUI names as its base, which have checks of their own.
    bases: BTreeSet<(Id, String)>,
    /// How many findings audit mode hides.
    pub muted: usize,
}

impl<'a> Linter<'a> {
    pub fn new(files: &'a Files, license: &'a License, report: Report) -> Self {
        let evaluator = Evaluator::new(&files.settings, license, &files.related);
        let servers = files.servers.iter().map(|manifest| (&manifest.id, manifest)).collect();
        let lines = files.sources.iter().map(|source| Lines::new(&source.text)).collect();
        Self { files, license, lines, evaluator, report, servers, bases: BTreeSet::new(), muted: 0 }
    }

    pub fn check_servers(&mut self) {
        for manifest in &self.files.servers {
            let spec = manifest.spec(Resource::McpServer, &mut self.report);
            let server = Server { spec: spec.clone(), created: manifest.created(), probe: None };
            let findings = self.evaluator.add_server(&manifest.id, server);
            self.admit(manifest, &findings);
            if let Some(spec) = &spec {
                self.check_secrets(manifest, spec);
            }
        }
    }

    pub fn check_chat_ui(&mut self, manifest: &Manifest) -> Option<ChatUiSpec> {
        let spec: ChatUiSpec = manifest.spec(Resource::ChatUi, &mut self.report)?;
        let written = manifest.node.get("spec").map(Node::to_value).unwrap_or_default();
        let (id, wiring) = (&manifest.id, self.evaluator.wire(&manifest.id, &spec));
        let mut findings = policy::misspelled_fields(&written);
        findings.extend(self.evaluator.check_chat_ui(id, &spec, &wiring));
        self.admit(manifest, &findings);
        for (server, finding) in self.evaluator.not_attached(id, &spec, &wiring) {
            if let Some(server) = self.servers.get(&server) {
                self.admit(server, &[finding]);
            }
        }
        if let Some(reference) = spec.base_config_ref() {
            self.check_base(manifest, &spec, &wiring, reference);
        }
        if let Some(Err(error)) = self.files.related.ca_bundle(id, &spec) {
            let at = manifest.place("spec.librechat.caBundleRef");
            manifest.report(&mut self.report, CA_BUNDLE.error(&at, error.problem, error.remedy));
        }
        self.check_deployment(id, &spec, &wiring);
        Some(spec)
    }

    fn check_deployment(&mut self, chat_ui: &Id, spec: &ChatUiSpec, wiring: &Wiring) -> Option<()> {
        let related = &self.files.related;
        let (target, name) = (related.target(chat_ui, spec)?, &spec.deployment_ref()?.name);
        let manifest = self.files.deployments.get(&chat_ui.sibling("Deployment", name))?;
        // A ConfigMap or a Secret that is kept elsewhere may supply what the servers need.
        let is_known = env_sources(chat_ui, &target).iter().all(|source| related.has(source));
        let servers = wiring.results.iter().flatten().filter(|_| is_known);
        for advice in target.advice(&needed_settings(&wiring.chat, servers, false)) {
            let at = manifest.place("spec");
            manifest.report(
                &mut self.report,
                DEPLOYMENT_UNSUITABLE.warning(&at, advice.problem, advice.remedy),
            );
        }
        Some(())
    }

    /// Reports what the webhook would tell whoever creates the object.
    fn admit(&mut self, manifest: &Manifest, findings: &[Finding]) {
        let mode = self.files.settings.admission.mode_in(&manifest.id.namespace);
        let decision = policy::decide(findings, &[], mode);
        self.muted += findings.len() - decision.denials.len() - decision.warnings.len();
        for (findings, severity) in
            [(decision.denials, Severity::Error), (decision.warnings, Severity::Warning)]
        {
            for finding in findings {
                manifest.report(
                    &mut self.report,
                    locate(&manifest.node, finding.clone().with_severity(severity)),
                );
            }
        }
    }

    /// A Secret that is not among the files is no finding: most are kept elsewhere.
    fn check_secrets(&mut self, manifest: &Manifest, spec: &McpServerSpec) {
        let Some(server) = self.evaluator.accepted(&manifest.id) else { return };
        let secrets = self.files.related.secrets_in(&manifest.id.namespace);
        let mut invalid =
            Credentials::check(server, secrets, self.evaluator.facts(&manifest.id.namespace));
        for used in policy::secret_uses(spec) {
            let name = quoted(used.name);
            let values = secrets
                .get(used.name)
                .and_then(|secret| secret.data.as_ref())
                .into_iter()
                .flatten();
            let mut values = values.filter(|(key, _)| used.key.is_none_or(|used| used == *key));
            let unfilled = values
                .find(|(_, value)| str::from_utf8(&value.0).is_ok_and(librechat::holds_variable));
            let is_about_it = |found: &mut Finding| found.secret.as_deref() == Some(used.name);
            let found: Vec<_> = invalid.extract_if(.., is_about_it).collect();
            let at = || manifest.place(&used.field);
            let finding = if let Some((key, _)) = unfilled {
                let problem = format!(
                    "key {} of Secret {name} holds a `${{VAR}}`, which nothing expands",
                    quoted(key)
                );
                SECRET_INVALID.warning(&at(), problem, "fill the value in")
            } else if !found.is_empty() {
                for mut finding in found {
                    finding.field = used.field.to_string();
                    manifest.report(&mut self.report, locate(&manifest.node, finding));
                }
                continue;
            } else if self
                .files
                .unreadable_secrets
                .contains(&manifest.id.sibling("Secret", used.name))
            {
                let remedy = "write base64 under data and strings under stringData";
                SECRET_INVALID.warning(&at(), format!("Secret {name} cannot be read"), remedy)
            } else {
                continue;
            };
            manifest.report(&mut self.report, finding);
        }
    }

    fn check_base(
        &mut self,
        chat_ui: &Manifest,
        spec: &ChatUiSpec,
        wiring: &Wiring,
        reference: &BaseConfigRef,
    ) {
        let id = chat_ui.id.sibling("ConfigMap", &reference.name);
        let Some(holder) = self.files.config_maps.get(&id) else { return };
        let Some(base) = base_in(holder, reference) else {
            let problem =
                format!("ConfigMap {} has no key {}", quoted(&id.name), quoted(reference.key()));
            let at = chat_ui.place("spec.librechat.baseConfigRef");
            return chat_ui
                .report(&mut self.report, BASE_CONFIG.error(&at, problem, "add it, or set key"));
        };
        let is_first_use = self.bases.insert((id.clone(), reference.key().to_owned()));
        let config = yaml::librechat_document(&base.text).ok();
        let at = |field: &str| {
            config.as_ref().map(|c| Place::root(c).below(c, field)).unwrap_or_default()
        };
        let found = match Base::parse(&base.text) {
            Ok(base) => {
                let Wiring { chat, results, .. } = wiring;
                let mut found = if is_first_use {
                    base.schema_findings(chat.allows_native_tools)
                } else {
                    Vec::new()
                };
                // A server that is not among the files may have any name.
                if results.iter().all(Result::is_ok) && spec.allowed_servers.is_empty() {
                    found.extend(
                        base.unknown_servers(results.iter().flatten().map(|it| &*it.server_name)),
                    );
                }
                found.iter_mut().for_each(|finding| finding.span = at(&finding.field).span);
                found
            }
            Err(_) if !is_first_use => return,
            Err(BaseError::Yaml(error)) => {
                vec![yaml_fault(error.offset, &error.cause, Severity::Error)]
            }
            Err(fault) => {
                let problem = format!("this is no usable base config: {}", fault.problem());
                vec![BASE_CONFIG.error(&at(fault.field()), problem, fault.remedy())]
            }
        };
        self.add_in(&Config { file: holder.file, holder: Some(id), embedded: Some(base) }, found);
    }

    pub fn check_configs(&mut self) {
        for config in &self.files.configs {
            let key =
                config.holder.clone().zip(config.embedded.as_ref().map(|e| e.key.to_string()));
            if key.is_some_and(|key| self.bases.contains(&key)) {
                continue;
            }
            let file = &self.files.sources[config.file].text;
            let (text, document) = configs::read(config.embedded.as_ref(), file);
            let found = match document {
                Ok(root) => {
                    let mut found = check_config(&root);
                    let settings = self.files.has_platform_config.then_some(&self.files.settings);
                    let cluster = Cluster {
                        namespace: &self.files.default_namespace,
                        settings,
                        license: self.license,
                    };
                    found.extend(import::preview(text, &root, cluster, &found));
                    let is_mapping = config.embedded.as_ref().is_some_and(Embedded::is_mapping);
                    found.extend(if is_mapping { None } else { empty_document(text) });
                    found
                }
                Err(error) => vec![yaml_fault(error.offset, &error.cause, Severity::Error)],
            };
            self.add_in(config, found);
        }
    }

    fn add_in(&mut self, config: &Config, mut found: Vec<Finding>) {
        if let Some(embedded) = config.embedded.as_ref().filter(|_| !found.is_empty()) {
            let locate = embedded.locator(&self.lines[config.file]);
            found.iter_mut().for_each(|found| found.span = locate(&found.span));
        }
        for finding in found {
            self.report.push(Located {
                file: Some(config.file),
                object: config.holder.clone(),
                finding,
            });
        }
    }
}

fn base_in(config_map: &Manifest, reference: &BaseConfigRef) -> Option<Embedded> {
    Embedded::of(config_map.node.get("data")?.entry(reference.key())?)
}

/// We skip an empty document, but js-yaml counts it.
fn empty_document(text: &str) -> Option<Finding> {
    let second = yaml::documents(text, Dialect::LibreChat).nth(1)?.ok()?;
    let at = Place { field: String::new(), span: second.start..second.start };
    let problem = "LibreChat reads no config from a file with a second document, even an empty one";
    Some(YAML_INVALID.warning(&at, problem, "remove the ---"))
}
