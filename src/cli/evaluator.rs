//! The rule engine's verdicts on our resources together, whether they come from files or a cluster.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{id::Id, related::Related};
use crate::{
    api::{ChatUiSpec, McpServerSpec, NamespacedName, ProbeStatus, Settings},
    license::License,
    policy::{
        self, Chat, Declared, Facts, Finding, Member, Reason, Resolved, Unwired, Verdict,
        attachment::{KnownNamespace, needs_labels, not_allowed},
    },
    render::{self, Base, Rendered, Wired},
    rollout::ChatUiState,
};

/// An MCPServer. A manifest has only the spec.
#[derive(Clone, Default)]
pub struct Server {
    /// None if the schema refuses it.
    pub spec: Option<McpServerSpec>,
    pub created: Option<Timestamp>,
    pub probe: Option<ProbeStatus>,
}

/// A ChatUI's servers before their Secrets are read.
pub struct Wiring {
    pub chat: Chat,
    /// One for each of `spec.mcpRefs`, then the attached servers.
    pub members: Vec<Member>,
    /// One for each member.
    pub results: Vec<Result<Resolved, Unwired>>,
}

/// Keeps its verdict on each server, so give it the servers before the ChatUIs that use them.
pub struct Evaluator<'a> {
    settings: &'a Settings,
    license: &'a License,
    pub related: &'a Related,
    /// By ChatUI, where a cluster has stored one.
    pub states: BTreeMap<Id, ChatUiState>,
    /// Whether a missing Secret is taken to exist.
    pub assumes_secrets: bool,
    servers: BTreeMap<NamespacedName, (Server, Result<Resolved, Unwired>)>,
    /// By ChatUI, the servers that name it, each with that index of its `spec.chatUIRefs`.
    attaching: BTreeMap<NamespacedName, BTreeMap<NamespacedName, usize>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(settings: &'a Settings, license: &'a License, related: &'a Related) -> Self {
        Self {
            settings,
            license,
            related,
            states: BTreeMap::new(),
            assumes_secrets: false,
            servers: BTreeMap::new(),
            attaching: BTreeMap::new(),
        }
    }

    pub fn facts<'b>(&self, namespace: &'b str) -> Facts<'b>
    where
        'a: 'b,
    {
        Facts { namespace, settings: self.settings, license: self.license }
    }

    pub fn add_server(&mut self, id: &Id, server: Server) -> Vec<Finding> {
        let Verdict { findings, mut accepted } = match &server.spec {
            Some(spec) => policy::resolve(&id.name, spec, self.facts(&id.namespace)),
            None => {
                let refusal = Unwired::new(Reason::InvalidSpec, "the schema refuses its manifest");
                Verdict { findings: Vec::new(), accepted: Err(refusal) }
            }
        };
        if let Some(spec) = &server.spec {
            let changed_tools = policy::tools::refusal(spec, server.probe.as_ref());
            accepted = accepted.and_then(|resolved| changed_tools.map_or(Ok(resolved), Err));
            for (index, chat_ui) in spec.chat_ui_refs.iter().enumerate() {
                self.attaching.entry(chat_ui.key()).or_default().insert(id.key(), index);
            }
        }
        self.servers.insert(id.key(), (server, accepted));
        findings
    }

    pub fn accepted(&self, id: &Id) -> Option<&Resolved> {
        self.servers.get(&id.key())?.1.as_ref().ok()
    }

    pub fn spec(&self, server: &NamespacedName) -> Option<&McpServerSpec> {
        self.servers.get(server)?.0.spec.as_ref()
    }

    pub fn wire(&self, id: &Id, spec: &ChatUiSpec) -> Wiring {
        let (key, mut state) = (id.key(), self.states.get(id).cloned().unwrap_or_default());
        let target = self.related.target(id, spec);
        let chat = state.describe_chat(spec, self.facts(&id.namespace), target.as_ref());

        let listed = spec.mcp_refs.iter().map(|reference| key.sibling(&reference.name));
        let attaching = self.attaching.get(&key).into_iter().flat_map(BTreeMap::keys).cloned();
        let declared = listed.chain(attaching).chain(state.names.attached()).filter_map(|it| {
            let (Server { spec, created, .. }, _) = self.servers.get(&it)?;
            // One that is not stored yet will be the newest.
            let created = created.unwrap_or(Timestamp::MAX);
            Some((it.clone(), Declared::new(&it.name, spec.as_ref(), Some(created), &key)))
        });
        let (declared, namespaces) = (declared.collect(), &self.namespaces());
        let members = policy::select(&key, spec, &declared, namespaces, &mut state.names);
        let results = members.iter().map(|member| {
            let verdict = self.servers.get(&member.key).map(|(_, accepted)| accepted.clone());
            member.check(verdict, &chat, self.facts(&member.key.namespace), namespaces)
        });
        Wiring { results: results.collect(), chat, members }
    }

    pub fn check_chat_ui(&self, id: &Id, spec: &ChatUiSpec, wiring: &Wiring) -> Vec<Finding> {
        let mut findings = policy::check_chat_ui(spec, self.facts(&id.namespace));
        findings.extend(policy::unwired_references(spec, &wiring.results));
        findings
    }

    /// A warning for each valid server that names the ChatUI and is left out.
    pub fn not_attached(&self, id: &Id, spec: &ChatUiSpec, wiring: &Wiring) -> Vec<(Id, Finding)> {
        let keys = wiring.members.iter().map(|member| &member.key);
        let results: BTreeMap<_, _> = keys.zip(&wiring.results).collect();
        let servers = self.attaching.get(&id.key()).into_iter().flatten();
        let findings = servers.filter_map(|(key, index)| {
            let server = Id::new("MCPServer", key.clone());
            self.accepted(&server)?;
            let refusal = match results.get(key) {
                Some(result) => result.as_ref().err()?.clone(),
                None => self.not_admitted(id, spec, &key.namespace),
            };
            Some((server, policy::not_attached(*index, refusal.reason.as_str(), &refusal.message)))
        });
        findings.collect()
    }

    fn not_admitted(&self, chat_ui: &Id, spec: &ChatUiSpec, namespace: &str) -> Unwired {
        let mut refusal = not_allowed(&chat_ui.key());
        let mut selectors = spec.allowed_servers.iter().flat_map(|it| &it.namespace_selector);
        let has_labels = self.namespaces()(namespace).is_some_and(|it| it.labels.is_some());
        if !has_labels && selectors.any(needs_labels) {
            refusal.message = "the ChatUI selects namespaces by label, and this one's labels are \
                               not known here; add its Namespace manifest"
                .into();
        }
        refusal
    }

    /// The result has one entry of its wiring for each member.
    pub fn render(&self, wiring: &Wiring, base: &Base) -> Rendered {
        let servers = wiring.members.iter().zip(&wiring.results);
        let wired = servers.map(|(member, server)| self.complete(member, server.clone()?));
        render::render(&wiring.chat, base, wired.collect())
    }

    /// Adds the Secrets' values, and checks the hosts that only a Secret or a Service shows.
    fn complete(&self, member: &Member, server: Resolved) -> Result<Wired, Unwired> {
        let namespace = &member.key.namespace;
        let spec = self.spec(&member.key).filter(|_| self.assumes_secrets);
        let assumed = spec.map(|spec| self.related.assume_secrets(namespace, spec));
        let secrets = assumed.as_ref().unwrap_or(self.related.secrets_in(namespace));
        let wired = Wired::new(server, secrets, self.facts(namespace))?;
        let Some(grant) = &member.grant else { return Ok(wired) };
        let proxy = wired.secret_proxy();
        for (field, service) in
            grant.services_of(&wired.server, proxy.as_ref(), &self.namespaces())?
        {
            if let Some(Some(alias)) = self.related.services.get(&Id::new("Service", service)) {
                grant.check_alias(field, alias)?;
            }
        }
        Ok(wired)
    }

    pub fn namespaces(&self) -> impl Fn(&str) -> Option<KnownNamespace> + Sync + 'a {
        let known = &self.related.namespaces;
        |name| known.get(name).cloned()
    }
}
