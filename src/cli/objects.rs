//! Our resources, from files or from a cluster, and the rule engine's verdicts on them together.

use std::collections::BTreeMap;

use crate::{
    api::{ChatUiSpec, McpServerSpec, Settings},
    librechat::Version,
    license::License,
    policy::{self, Chat, Facts, Finding, Reason, Resolved, Unwired, Verdict},
    text::printable,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id {
    /// Empty for a cluster-scoped object.
    pub namespace: String,
    pub kind: &'static str,
    pub name: String,
}

impl Id {
    /// The object of that kind and name in the same namespace.
    pub fn sibling(&self, kind: &'static str, name: &str) -> Self {
        Self { namespace: self.namespace.clone(), kind, name: name.to_owned() }
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        write!(f, "{}/{}{slash}{}", self.kind, printable(&self.namespace), printable(&self.name))
    }
}

/// Keeps its verdict on each server, so give it the servers before the ChatUIs that list them.
pub struct Evaluator<'a> {
    settings: &'a Settings,
    license: &'a License,
    servers: BTreeMap<Id, Result<Resolved, Unwired>>,
    /// By ChatUI, where its Deployment is known.
    pub image_versions: BTreeMap<Id, Version>,
}

impl<'a> Evaluator<'a> {
    pub fn new(settings: &'a Settings, license: &'a License) -> Self {
        Self { settings, license, servers: BTreeMap::new(), image_versions: BTreeMap::new() }
    }

    pub fn facts<'b>(&self, id: &'b Id) -> Facts<'b>
    where
        'a: 'b,
    {
        Facts { namespace: &id.namespace, settings: self.settings, license: self.license }
    }

    /// There is no spec if the schema refuses it.
    pub fn server(&mut self, id: &Id, spec: Option<&McpServerSpec>) -> Vec<Finding> {
        let Verdict { findings, accepted } = match spec {
            Some(spec) => policy::resolve(&id.name, spec, self.facts(id)),
            None => {
                let refusal = Unwired::new(Reason::InvalidSpec, "the schema refuses its manifest");
                Verdict { findings: Vec::new(), accepted: Err(refusal) }
            }
        };
        self.servers.insert(id.clone(), accepted);
        findings
    }

    pub fn accepted(&self, id: &Id) -> Option<&Resolved> {
        self.servers.get(id)?.as_ref().ok()
    }

    pub fn chat_ui(&self, id: &Id, spec: &ChatUiSpec) -> Vec<Finding> {
        let mut findings = policy::check_chat_ui(spec, self.facts(id));
        findings.extend(policy::unwired_references(spec, &self.wire(id, spec).1));
        findings
    }

    pub fn wire(&self, id: &Id, spec: &ChatUiSpec) -> (Chat, Vec<Result<Resolved, Unwired>>) {
        let mut chat = Chat::new(spec, self.facts(id));
        chat.image_version = self.image_versions.get(id).copied();
        let find = |name: &str| self.servers.get(&id.sibling("MCPServer", name)).cloned();
        let wiring = policy::wire(spec, &chat, Default::default(), find);
        (chat, wiring)
    }
}
