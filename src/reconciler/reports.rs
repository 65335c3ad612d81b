//! One policy report for each namespace, in whichever of the two common formats the cluster has.

use std::{collections::BTreeSet, time::Duration};

use anyhow::Context as _;
use kube::{
    Api, Resource, ResourceExt,
    api::{ApiResource, DeleteParams, DynamicObject, GroupVersionKind, ListParams, PostParams},
};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{MANAGED_BY, MANAGER, cache::Key, context::Context, queue::Queue};
use crate::policy::{self, Chat, Class, Finding};

/// Group, version and kind, the preferred first.
const FORMATS: [(&str, &str, &str); 2] =
    [("openreports.io", "v1alpha1", "Report"), ("wgpolicyk8s.io", "v1alpha2", "PolicyReport")];
/// Other software installs the CRDs, at any time, and we may not watch those.
const DISCOVERY_PERIOD: Duration = Duration::from_secs(10);
/// Lets a burst of changes share one write.
const DELAY: Duration = Duration::from_secs(1);
/// Keeps a report well inside an object's size. The summary counts all.
const MOST_RESULTS: usize = 1000;

pub struct Reports {
    pub queue: Queue<String>,
    /// The formats that the cluster has.
    formats: Mutex<Vec<ApiResource>>,
}

impl Reports {
    pub fn new() -> Self {
        Self { queue: Queue::new("report"), formats: Mutex::default() }
    }

    pub fn wake(&self, namespace: &str) {
        if !self.formats.lock().is_empty() {
            self.queue.add_after(namespace.into(), DELAY);
        }
    }

    pub fn wake_all(&self, context: &Context) {
        let servers = context.servers.select(None, |key, _| Some(key.namespace.clone()));
        let chat_uis = context.chat_uis.select(None, |key, _| Some(key.namespace.clone()));
        let namespaces: BTreeSet<_> = servers.into_iter().chain(chat_uis).collect();
        namespaces.iter().for_each(|namespace| self.wake(namespace));
    }
}

/// Runs for ever.
pub async fn discover(context: &Context) {
    loop {
        if let Err(error) = discover_once(context).await {
            tracing::warn!(%error, "cannot look for policy report CRDs; retrying");
        }
        sleep(DISCOVERY_PERIOD).await;
    }
}

async fn discover_once(context: &Context) -> kube::Result<()> {
    let mut formats = Vec::new();
    for (group, version, kind) in FORMATS {
        match context.client.list_api_group_resources(&format!("{group}/{version}")).await {
            Err(kube::Error::Api(status)) if status.code == 404 => {}
            served => {
                if served?.resources.iter().any(|resource| resource.kind == kind) {
                    formats
                        .push(ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind)));
                }
            }
        }
    }
    if formats == *context.reports.formats.lock() {
        return Ok(());
    }
    // A namespace may have lost its last object while no leader was there to see it.
    let mut reported = Vec::new();
    let ours = ListParams::default().labels(&format!("{MANAGED_BY}={MANAGER}"));
    for format in &formats {
        for (scope, _) in context.syncing.iter().filter(|(_, syncing)| syncing.is_empty()) {
            let reports = api(context, scope.as_deref(), format).list_metadata(&ours).await?;
            reported.extend(reports.iter().filter_map(ResourceExt::namespace));
        }
    }
    *context.reports.formats.lock() = formats;
    reported.iter().for_each(|namespace| context.reports.wake(namespace));
    context.reports.wake_all(context);
    Ok(())
}

fn api(context: &Context, scope: Option<&str>, format: &ApiResource) -> Api<DynamicObject> {
    match scope {
        Some(namespace) => Api::namespaced_with(context.client.clone(), namespace, format),
        None => Api::all_with(context.client.clone(), format),
    }
}

pub async fn reconcile(context: &Context, namespace: &str) -> anyhow::Result<()> {
    if !context.has_synced(namespace) {
        return Ok(());
    }
    let formats = context.reports.formats.lock().clone();
    // Only the first format gets the report, so that no dashboard counts a finding twice.
    let mut content = content(&judge(context, namespace));
    for format in formats {
        let stored = store(api(context, Some(namespace), &format), &format, content.take()).await;
        stored.with_context(|| format!("cannot write the {}", format.kind))?;
    }
    Ok(())
}

async fn store(
    api: Api<DynamicObject>,
    format: &ApiResource,
    content: Option<Value>,
) -> kube::Result<()> {
    let is_ours =
        |report: &DynamicObject| report.labels().get(MANAGED_BY).is_some_and(|by| by == MANAGER);
    match (api.get_opt(MANAGER).await?, content) {
        (None, None) => Ok(()),
        (None, Some(content)) => {
            let mut report = DynamicObject::new(MANAGER, format).data(content);
            report.labels_mut().insert(MANAGED_BY.into(), MANAGER.into());
            api.create(&PostParams::default(), &report).await.map(drop)
        }
        (Some(old), content) if !is_ours(&old) || content.as_ref() == Some(&old.data) => Ok(()),
        (Some(_), None) => api.delete(MANAGER, &DeleteParams::default()).await.map(drop),
        (Some(old), Some(content)) => {
            api.replace(MANAGER, &PostParams::default(), &old.data(content)).await.map(drop)
        }
    }
}

/// A reference to each object of the namespace, with today's findings on it.
fn judge(context: &Context, namespace: &str) -> Vec<(Value, Vec<Finding>)> {
    let standing = context.standing();
    let facts = standing.facts(namespace);
    let mut judged = context.servers.select(Some(namespace), |_, server| {
        Some((json!(server.object_ref(&())), standing.judge(server).findings))
    });
    for chat_ui in context.chat_uis.select(Some(namespace), |_, chat_ui| Some(chat_ui.clone())) {
        let findings = match &chat_ui.spec {
            Err(unreadable) => vec![unreadable.clone()],
            Ok(spec) => {
                let wiring = policy::wire(spec, &Chat::new(spec, facts), |name| {
                    let server = context.servers.get(&Key::new(namespace, name))?;
                    Some(standing.judge(&server).accepted)
                });
                [policy::check_chat_ui(spec, facts), policy::unwired_references(spec, &wiring)]
                    .concat()
            }
        };
        judged.push((json!(chat_ui.object_ref(&())), findings));
    }
    judged
}

/// It has no timestamps, so that it changes only when a finding does.
fn content(judged: &[(Value, Vec<Finding>)]) -> Option<Value> {
    let mut results = Vec::new();
    for (object, findings) in judged {
        if findings.is_empty() {
            results.push(("pass", object, None));
        }
        let result = |finding: &Finding| if finding.is_error() { "fail" } else { "warn" };
        results.extend(findings.iter().map(|finding| (result(finding), object, Some(finding))));
    }
    let count = |wanted| results.iter().filter(|(result, ..)| *result == wanted).count();
    let summary = json!({"pass": count("pass"), "fail": count("fail"), "warn": count("warn"), "error": 0, "skip": 0});
    results.sort_by_key(|(result, ..)| (*result == "pass", *result == "warn"));
    let shown = results.iter().take(MOST_RESULTS).map(|&(result, object, finding)| {
        let mut entry =
            json!({"source": MANAGER, "policy": MANAGER, "result": result, "resources": [object]});
        if let Some(finding) = finding {
            entry["rule"] = json!(finding.rule.id);
            entry["category"] = json!(finding.rule.class.as_str());
            entry["severity"] = json!(match finding.rule.class {
                Class::Security => "high",
                Class::Spec | Class::License | Class::Policy => "medium",
                Class::Advice | Class::Lint | Class::Probe => "low",
            });
            entry["message"] = json!(finding.to_string());
        }
        entry
    });
    (!judged.is_empty()).then(|| json!({"summary": summary, "results": shown.collect::<Vec<_>>()}))
}
