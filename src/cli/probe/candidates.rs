//! Gathers what a probe of each server needs, from files or from a cluster.

use std::collections::BTreeMap;

use anyhow::Context;
use kube::Client;

use crate::{
    api::{ChatUi, ChatUiSpec, McpServer, McpServerSpec, Settings},
    cli::{
        cluster::{get, list, platform_config},
        files::Files,
        id::Id,
        report::{Located, Report},
    },
    license::License,
    lint::{Resource, locate},
    policy::{self, Chat, Facts, Finding, Secrets},
    probe::{Outcome, Reason, Target, Trust},
    render::{Wired, ca_bundle},
    text::quoted,
};

pub struct Candidate {
    pub id: Id,
    pub spec: McpServerSpec,
    /// What to probe, or an outcome that says why the server cannot be probed.
    pub target: Result<(Target, Trust), Outcome>,
    /// Whether the spec or a Secret must be fixed before the server can be probed.
    pub is_blocked: bool,
}

/// What a server's probe depends on besides its spec.
struct ProbeInputs<'a> {
    settings: &'a Settings,
    allow_loopback: bool,
    secrets: &'a Secrets,
    chat_uis: &'a [(Id, ChatUiSpec)],
    /// By ChatUI.
    ca_bundles: &'a BTreeMap<Id, Result<String, ca_bundle::Error>>,
}

impl ProbeInputs<'_> {
    /// Also returns the findings that refuse the server.
    fn candidate(&self, id: Id, spec: McpServerSpec) -> (Candidate, Vec<Finding>) {
        let (mut settings, license) = (self.settings.clone(), License::unrestricted());
        settings.security.allow_loopback |= self.allow_loopback;
        let facts = Facts { namespace: &id.namespace, settings: &settings, license: &license };
        let mut verdict = policy::resolve(&id.name, &spec, facts);
        let is_refused = verdict.accepted.is_err();
        verdict.findings.retain(|finding| is_refused && finding.is_error());

        let chat_ui = self.chat_uis.iter().find(|(own, chat_ui)| {
            own.namespace == id.namespace && chat_ui.mcp_refs.iter().any(|r| r.name == id.name)
        });
        let chat = Chat::new(&chat_ui.map(|(_, spec)| spec.clone()).unwrap_or_default(), facts);
        let wired = match verdict.accepted {
            Ok(server) => Wired::new(server, self.secrets, facts).map_err(|why| why.message),
            Err(_) if is_on_loopback(&id, &spec, facts) => {
                Err("its URL points at localhost; add --allow-loopback to probe it".into())
            }
            Err(_) => Err("its spec breaks the rules; fix the findings first".into()),
        };
        let wired = match chat_ui.and_then(|(id, _)| self.ca_bundles.get(id)) {
            Some(Ok(bundle)) => wired.map(|wired| (wired, Trust(bundle.as_str().into()))),
            Some(Err(error)) => Err(error.to_string()),
            None => wired.map(|wired| (wired, Trust::default())),
        };
        let is_blocked = wired.is_err();
        let target = wired.and_then(|(wired, trust)| Ok((Target::new(&wired, &chat)?, trust)));
        let target = target.map_err(|why| Outcome::new(Reason::NotProbed, why));
        (Candidate { id, spec, target, is_blocked }, verdict.findings)
    }
}

/// Whether allowing loopback is all that a refused server needs.
fn is_on_loopback(id: &Id, spec: &McpServerSpec, facts: Facts) -> bool {
    let mut settings = facts.settings.clone();
    settings.security.allow_loopback = true;
    policy::resolve(&id.name, spec, Facts { settings: &settings, ..facts }).accepted.is_ok()
}

pub fn in_files(files: &Files, allow_loopback: bool, report: &mut Report) -> Vec<Candidate> {
    let chat_uis = files.chat_uis.iter().filter_map(|manifest| {
        Some((manifest.id.clone(), manifest.spec(Resource::ChatUi, report)?))
    });
    let (chat_uis, settings) = (&Vec::from_iter(chat_uis), &files.settings);
    let ca_bundles = chat_uis
        .iter()
        .filter_map(|(id, spec)| Some((id.clone(), files.related.ca_bundle(id, spec)?)));
    let ca_bundles = &ca_bundles.collect();
    let candidates = files.servers.iter().filter_map(|manifest| {
        let spec = manifest.spec(Resource::McpServer, report)?;
        let secrets = files.related.secrets_in(&manifest.id.namespace);
        let inputs = ProbeInputs { settings, allow_loopback, secrets, chat_uis, ca_bundles };
        let (candidate, findings) = inputs.candidate(manifest.id.clone(), spec);
        findings
            .into_iter()
            .for_each(|finding| manifest.report(report, locate(&manifest.node, finding)));
        Some(candidate)
    });
    candidates.collect()
}

pub async fn stored(
    client: &Client,
    namespace: &str,
    name: &str,
    allow_loopback: bool,
    report: &mut Report,
) -> anyhow::Result<Candidate> {
    let servers = list::<McpServer>(client, "MCPServer", Some(namespace)).await?;
    let (id, stored) = servers.into_iter().find(|(id, _)| id.name == name).with_context(|| {
        format!("there is no MCPServer {} in namespace {namespace}; check -n", quoted(name))
    })?;
    let spec = stored.spec.map_err(|finding| anyhow::anyhow!("cannot read {id}: {finding}"))?;
    let chat_uis = list::<ChatUi>(client, "ChatUI", Some(namespace)).await?.into_iter();
    let chat_uis = &Vec::from_iter(chat_uis.filter_map(|(id, it)| Some((id, it.spec.ok()?))));
    let settings = &platform_config(client).await?.map(|it| it.spec.mcp).unwrap_or_default();

    let ca_bundles = &mut BTreeMap::new();
    for (id, chat_ui) in
        chat_uis.iter().filter(|(_, it)| it.mcp_refs.iter().any(|it| it.name == name))
    {
        let Some(reference) = chat_ui.ca_bundle_ref() else { continue };
        let found = get(client, &id.sibling("ConfigMap", &reference.name)).await?;
        ca_bundles.insert(id.clone(), ca_bundle::in_config_map(reference, found.as_ref()));
    }
    let mut secrets = Secrets::new();
    for used in policy::secret_uses(&spec) {
        let secret = get(client, &id.sibling("Secret", used.name)).await?;
        secrets.extend(secret.map(|secret| (used.name.into(), secret)));
    }
    let inputs = ProbeInputs { settings, allow_loopback, secrets: &secrets, chat_uis, ca_bundles };
    let (candidate, findings) = inputs.candidate(id, spec);
    for finding in findings {
        report.push(Located { file: None, object: Some(candidate.id.clone()), finding });
    }
    Ok(candidate)
}
