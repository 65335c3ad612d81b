//! What the API server, the webhook and the reconciler would say about files.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{
    configs::{self, Embedded},
    files::{Config, Files, Manifest, yaml_fault},
    id::Id,
    input::Lines,
    report::{Located, Report},
    snapshot::{Planned, Snapshot},
};
use crate::{
    api::{BaseConfigRef, ChatUiSpec, McpServerSpec, Unreadable},
    chat::{BaseFault, NoTarget, Plan, Reference, Server},
    import::{self, Cluster},
    librechat,
    license::License,
    lint::{
        CA_BUNDLE, DEPLOYMENT_UNSUITABLE, Place, Resource, YAML_INVALID, librechat::check_config,
        locate,
    },
    policy::{self, BASE_CONFIG, Credentials, Finding, SECRET_INVALID, Secrets, Severity, Stored},
    render::BaseError,
    text::quoted,
    yaml::{self, Dialect, Node},
};

pub struct Linter<'a> {
    files: &'a Files,
    lines: Vec<Lines<'a>>,
    pub snapshot: Snapshot,
    /// What the ChatUIs depend on, and the files lack.
    pub unread: BTreeSet<Reference>,
    pub report: Report,
    /// The last manifest of each MCPServer.
    servers: BTreeMap<&'a Id, &'a Manifest>,
    /// The ConfigMaps and keys that a ChatUI names as its base, which have checks of their own.
    bases: BTreeSet<(Id, String)>,
    /// How many findings audit mode hides.
    pub muted: usize,
}

impl<'a> Linter<'a> {
    pub fn new(files: &'a Files, license: License, report: Report) -> Self {
        let servers = files.servers.iter().map(|manifest| (&manifest.id, manifest)).collect();
        let lines = files.sources.iter().map(|source| Lines::new(&source.text)).collect();
        let (snapshot, unread, bases) = (files.snapshot(license), BTreeSet::new(), BTreeSet::new());
        Self { files, lines, snapshot, unread, report, servers, bases, muted: 0 }
    }

    /// Call this before any ChatUI is checked.
    pub fn check_servers(&mut self) {
        for manifest in &self.files.servers {
            let refused = || {
                policy::unreadable(&Unreadable {
                    path: String::new(),
                    problem: "the schema refuses it".into(),
                })
            };
            let spec = manifest.spec(Resource::McpServer, &mut self.report).ok_or_else(refused);
            let mut server = Server::new(&manifest.id.key(), spec);
            server.metadata.creation_timestamp = manifest.created();
            if let Ok(spec) = &server.spec {
                self.admit(manifest, &self.snapshot.platform().findings(&server));
                self.check_secrets(manifest, spec);
            }
            self.snapshot.objects.add_server(server);
        }
    }

    pub fn check_chat_ui(&mut self, manifest: &Manifest) -> Option<Plan> {
        let (key, spec) =
            (manifest.id.key(), manifest.spec::<ChatUiSpec>(Resource::ChatUi, &mut self.report)?);
        self.snapshot.chat_uis.insert(key.clone(), Stored::new(&key, Ok(spec.clone())).into());
        let Planned { input, plan, unread } = self.snapshot.plan(&key, None)?;
        let written = manifest.node.get("spec").map(Node::to_value).unwrap_or_default();
        let findings = [policy::misspelled_fields(&written), plan.chat_ui_findings(input)].concat();
        let not_attached = plan.attachment_findings(input, &self.snapshot.objects);
        self.unread.extend(unread);
        self.admit(manifest, &findings);
        for (server, finding) in not_attached {
            if let Some(server) = self.servers.get(&Id::new("MCPServer", server)) {
                self.admit(server, &[finding]);
            }
        }
        if let Some(reference) = spec.base_config_ref() {
            self.check_base(manifest, &spec, &plan, reference);
        }
        if let Some(BaseFault::CaBundle(error)) = &plan.base_fault {
            let at = manifest.place("spec.librechat.caBundleRef");
            manifest.report(&mut self.report, CA_BUNDLE.error(&at, &error.problem, error.remedy));
        }
        self.check_deployment(manifest, &plan);
        Some(plan)
    }

    fn check_deployment(&mut self, chat_ui: &Manifest, plan: &Plan) -> Option<()> {
        if let Err(why @ (NoTarget::BaseConfigRequired | NoTarget::ContainerNotFound(_))) =
            &plan.target
        {
            let at = chat_ui.place("spec.librechat.deploymentRef");
            let problem = format!("the Deployment will not be wired ({})", why.reason());
            chat_ui.report(
                &mut self.report,
                DEPLOYMENT_UNSUITABLE.warning(&at, problem, why.to_string()),
            );
        }
        let target = plan.target.as_ref().ok()?;
        let manifest =
            self.files.deployments.get(&chat_ui.id.sibling("Deployment", target.name()))?;
        // A ConfigMap or a Secret that is kept elsewhere may supply what the servers need.
        for advice in target.advice(plan.is_target_certain.then_some(&plan.config)) {
            let finding = DEPLOYMENT_UNSUITABLE.warning(
                &manifest.place("spec"),
                advice.problem,
                advice.remedy,
            );
            manifest.report(&mut self.report, finding);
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
        let (key, files, uses) = (manifest.id.key(), self.files, policy::secret_uses(spec));
        let is_unreadable =
            |name: &str| files.unreadable_secrets.contains(&manifest.id.sibling("Secret", name));
        let secrets = &Secrets::from_iter(uses.iter().filter_map(|used| {
            let found = files.objects.secrets.get(&key.sibling(used.name)).found()?;
            Some((used.name.to_owned(), Arc::unwrap_or_clone(found)))
        }));
        if secrets.is_empty() && !uses.iter().any(|used| is_unreadable(used.name)) {
            return;
        }
        let facts = self.snapshot.platform().facts(&key.namespace);
        let Ok(server) = policy::resolve(&key.name, spec, facts) else { return };
        let mut invalid = Credentials::check(&server, secrets, facts);
        for used in &uses {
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
            let at = || manifest.place(&used.field());
            let finding = if let Some((key, _)) = unfilled {
                let problem = format!(
                    "key {} of Secret {name} holds a `${{VAR}}`, which nothing expands",
                    quoted(key)
                );
                SECRET_INVALID.warning(&at(), problem, "fill the value in")
            } else if !found.is_empty() {
                for mut finding in found {
                    finding.field = used.field();
                    manifest.report(&mut self.report, locate(&manifest.node, finding));
                }
                continue;
            } else if is_unreadable(used.name) {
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
        plan: &Plan,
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
        let found = match &plan.base_fault {
            None | Some(BaseFault::NotFound | BaseFault::Mistyped | BaseFault::CaBundle(_)) => {
                let mut found = if is_first_use { plan.base_findings.clone() } else { Vec::new() };
                // A server that is not among the files may have any name.
                if plan.members.iter().all(|it| it.server_name.is_some()) && !spec.is_shared() {
                    found.extend(plan.unknown_server_findings());
                }
                found.iter_mut().for_each(|finding| finding.span = at(&finding.field).span);
                found
            }
            _ if !is_first_use => return,
            Some(BaseFault::Unusable(BaseError::Yaml(error))) => {
                vec![yaml_fault(error.offset, &error.cause, Severity::Error)]
            }
            Some(BaseFault::Unusable(fault)) => {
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
                        license: &self.snapshot.license,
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
