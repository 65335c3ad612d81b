//! Gathers what a probe of each server needs, from files or from a cluster.

use std::{collections::BTreeSet, sync::Arc};

use anyhow::Context;
use kube::Client;

use crate::{
    api::{ChatUi, McpServerSpec, NamespacedName},
    chat::{self, Platform, Reader, Server},
    cli::{
        args::LicenseArgs,
        cluster::{fetch, is_forbidden, list},
        files::Files,
        id::Id,
        report::{Located, Report},
        snapshot::Snapshot,
    },
    license::License,
    lint::{Resource, locate},
    policy::{Finding, Stored},
    probe::{Outcome, Reason, Target, Trust},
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

/// Also returns the findings that refuse the server.
fn candidate(
    server: &Arc<Server>,
    snapshot: &Snapshot,
    reader: &Reader,
) -> (Candidate, Vec<Finding>) {
    let is_refused = snapshot.platform().resolve(server).is_err();
    let mut findings = snapshot.platform().findings(server);
    findings.retain(|finding| is_refused && finding.is_error());

    let chat_uis = Vec::from_iter(snapshot.chat_uis.values().cloned());
    let (_, preview) = chat::as_probed(server, &chat_uis, snapshot.platform(), reader);
    let ready = match (&preview.part, &preview.ca_bundle) {
        (_, Err(error)) => Err(error.to_string()),
        _ if is_refused && is_on_loopback(server, snapshot) => {
            Err("its URL points at localhost; add --allow-loopback to probe it".into())
        }
        _ if is_refused => Err("its spec breaks the rules; fix the findings first".into()),
        (Err(why), _) => Err(why.message.clone()),
        (Ok(part), Ok(bundle)) => Ok((part, Trust(bundle.as_deref().unwrap_or_default().into()))),
    };
    let is_blocked = ready.is_err();
    let target = ready.and_then(|(part, trust)| Ok((Target::new(part, &preview)?, trust)));
    let target = target.map_err(|why| Outcome::new(Reason::NotProbed, why));
    let (id, spec) = (Id::new("MCPServer", server.key()), server.spec.clone().unwrap_or_default());
    (Candidate { id, spec, target, is_blocked }, findings)
}

/// Whether allowing loopback is all that a refused server needs.
fn is_on_loopback(server: &Server, snapshot: &Snapshot) -> bool {
    let mut settings = snapshot.settings.clone();
    settings.security.allow_loopback = true;
    Platform::new(&settings, &snapshot.license).resolve(server).is_ok()
}

/// Also returns the objects of the files.
pub fn in_files(
    files: &Files,
    allow_loopback: bool,
    report: &mut Report,
) -> (Vec<Candidate>, Snapshot) {
    let mut snapshot = files.snapshot(License::unrestricted());
    snapshot.settings.security.allow_loopback |= allow_loopback;
    snapshot.objects.secrets.is_complete = true;
    for manifest in &files.chat_uis {
        let (key, spec) = (manifest.id.key(), manifest.spec(Resource::ChatUi, report));
        snapshot
            .chat_uis
            .extend(spec.map(|spec| (key.clone(), Stored::new(&key, Ok(spec)).into())));
    }
    let mut candidates = Vec::new();
    for manifest in &files.servers {
        let Some(spec) = manifest.spec(Resource::McpServer, report) else { continue };
        let server = Server::new(&manifest.id.key(), Ok(spec));
        snapshot.objects.add_server(server.clone());
        let (candidate, findings) =
            candidate(&server.into(), &snapshot, &Reader::new(&snapshot.objects));
        findings.into_iter().for_each(|it| manifest.report(report, locate(&manifest.node, it)));
        candidates.push(candidate);
    }
    (candidates, snapshot)
}

/// Also returns what has been read of the cluster.
pub async fn stored(
    client: &Client,
    namespace: &str,
    name: &str,
    allow_loopback: bool,
    report: &mut Report,
) -> anyhow::Result<(Candidate, Snapshot)> {
    let namespaces = BTreeSet::from([namespace.to_owned()]);
    let mut snapshot =
        fetch::snapshot(client, Some(&namespaces), &LicenseArgs::all_features()).await?;
    snapshot.settings.security.allow_loopback |= allow_loopback;
    let found = snapshot.objects.servers.get(&NamespacedName::new(namespace, name)).found();
    let mut server = found.with_context(|| {
        format!("there is no MCPServer {} in namespace {namespace}; check -n", quoted(name))
    })?;
    let spec = server
        .spec
        .clone()
        .map_err(|finding| anyhow::anyhow!("cannot read MCPServer {name}: {finding}"))?;
    for reference in spec.chat_ui_refs.iter().filter(|it| it.key().could_exist()) {
        match list::<ChatUi>(client, Some(&reference.namespace)).await {
            Ok(found) => {
                snapshot.chat_uis.extend(found.into_iter().map(|it| (it.key(), it.into())))
            }
            Err(error) if is_forbidden(&error) => {
                name_as_in_status(Arc::make_mut(&mut server), &reference.key())
            }
            Err(error) => return Err(error),
        }
    }
    let needs = |snapshot: &Snapshot| {
        let reader = Reader::new(&snapshot.objects);
        candidate(&server, snapshot, &reader);
        // The base configs have the model specs.
        for (key, chat_ui) in &snapshot.chat_uis {
            let base = chat_ui.spec.as_ref().ok().and_then(|spec| spec.base_config_ref());
            base.map(|base| reader.config_map(&key.sibling(&base.name)));
        }
        reader.into_unread()
    };
    let forbidden = fetch::complete(client, &mut snapshot, needs).await?;
    // A stand-in must not be sent in place of a credential.
    let is_own_secret = |it: &chat::Reference| matches!(it, chat::Reference::Secret(key, _) if key.namespace == namespace);
    if let Some((_, error)) = forbidden.into_iter().find(|(reference, _)| is_own_secret(reference))
    {
        return Err(error);
    }
    let (candidate, findings) = candidate(&server, &snapshot, &Reader::new(&snapshot.objects));
    for finding in findings {
        report.push(Located { file: None, object: Some(candidate.id.clone()), finding });
    }
    Ok((candidate, snapshot))
}

/// A team may not read the ChatUI, and its server's status has the name that it has there.
fn name_as_in_status(server: &mut Server, chat_ui: &NamespacedName) {
    anstream::eprintln!(
        "note: you may not read the ChatUI {chat_ui}, so its CA bundle is not used"
    );
    let name = server
        .status
        .chat_uis
        .iter()
        .find(|it| it.key() == *chat_ui)
        .and_then(|it| it.server_name.clone());
    if let (Ok(spec), Some(name)) = (&mut server.spec, name) {
        spec.server_name = Some(name);
    }
}
