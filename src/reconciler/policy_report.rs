//! Keeps one policy report in each namespace, in whichever of the two common formats the cluster has.

use std::{sync::Arc, time::Duration};

use anyhow::Context as _;
use k8s_openapi::api::core::v1::Namespace;
use kube::{
    Api, Resource, ResourceExt,
    api::{ApiResource, DynamicObject, GroupVersionKind, ListParams, PostParams},
    core::DynamicResourceScope,
    runtime::controller::Action,
};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{
    context::Context,
    kube::{
        controller::{CALL_TIMEOUT, RECONCILE_TIMEOUT, Reconciler, guarded},
        dependencies::Dependent,
        informer::Informer,
        ownership::{MANAGED_BY, MANAGER},
    },
};
use crate::{
    api::NamespacedName,
    policy::{Class, Finding},
    runtime::tolerant::{self, MetadataOnly, Tolerant},
};

/// Group, version and kind, the preferred one first.
const FORMATS: [(&str, &str, &str); 2] =
    [("openreports.io", "v1alpha1", "Report"), ("wgpolicyk8s.io", "v1alpha2", "PolicyReport")];
/// Other software can install the CRDs at any time, and we have no right to watch CRDs.
const DISCOVERY_PERIOD: Duration = Duration::from_secs(10);
/// Keeps a report well below the size limit of an object. The summary still counts every result.
const MAX_RESULTS: usize = 1000;

pub struct PolicyReportReconciler {
    context: Arc<Context>,
}

impl PolicyReportReconciler {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context }
    }
}

impl Reconciler for PolicyReportReconciler {
    type Object = MetadataOnly<Namespace>;
    const NAME: &'static str = "report";
    const DEBOUNCE: Duration = Duration::from_secs(1);

    fn informer(&self) -> &Informer<Self::Object> {
        &self.context.reports
    }

    async fn reconcile(&self, namespace: &Self::Object) -> anyhow::Result<Action> {
        // A namespace is cached only while its report is due, so deleted ones take no memory.
        self.informer().evict(&NamespacedName::of(namespace));
        let written = guarded(RECONCILE_TIMEOUT, write(&self.context, &namespace.name_any())).await;
        if written.is_err() {
            self.informer().insert(namespace.clone());
        }
        written.map(|()| Action::await_change())
    }
}

/// Runs until it is dropped.
pub async fn discover_formats(context: &Context) {
    loop {
        if let Err(error) = guarded(CALL_TIMEOUT, discover_once(context)).await {
            let error = format!("{error:#}");
            tracing::warn!(error, "cannot look for policy report CRDs; retrying");
        }
        sleep(DISCOVERY_PERIOD).await;
    }
}

async fn discover_once(context: &Context) -> anyhow::Result<()> {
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
    if formats == *context.report_formats.read() {
        return Ok(());
    }
    // A namespace may have lost its last object while no replica was leading.
    let mut reported = Vec::new();
    let ours = ListParams::default().labels(&format!("{MANAGED_BY}={MANAGER}"));
    for format in &formats {
        for (scope, syncing) in &context.syncing {
            if syncing.is_empty() {
                let api = api::<MetadataOnly<DynamicObject>>(context, scope.as_deref(), format);
                reported.extend(api.list(&ours).await?.iter().filter_map(ResourceExt::namespace));
            }
        }
    }
    *context.report_formats.write() = formats;
    reported.iter().for_each(|namespace| context.requeue_report(namespace));
    context.requeue_reports();
    Ok(())
}

fn api<K>(context: &Context, scope: Option<&str>, format: &ApiResource) -> Api<K>
where
    K: Resource<DynamicType = ApiResource, Scope = DynamicResourceScope>,
{
    match scope {
        Some(namespace) => Api::namespaced_with(context.client.clone(), namespace, format),
        None => Api::all_with(context.client.clone(), format),
    }
}

async fn write(context: &Context, namespace: &str) -> anyhow::Result<()> {
    if !context.has_synced(namespace) {
        return Ok(());
    }
    let formats = context.report_formats.read().clone();
    // Only the first format gets the report, so that no dashboard counts a finding twice.
    let Some(checked) = findings(context, namespace) else { return Ok(()) };
    let mut content = content(&checked);
    for format in formats {
        let stored = store(api(context, Some(namespace), &format), &format, content.take()).await;
        stored.with_context(|| format!("cannot write the {}", format.kind))?;
    }
    Ok(())
}

async fn store(
    api: Api<Tolerant<DynamicObject>>,
    format: &ApiResource,
    content: Option<Value>,
) -> kube::Result<()> {
    let is_ours =
        |report: &DynamicObject| report.labels().get(MANAGED_BY).is_some_and(|by| by == MANAGER);
    match (api.get_opt(MANAGER).await?.map(|stored| stored.0), content) {
        (None, None) => Ok(()),
        (None, Some(content)) => {
            let mut report = DynamicObject::new(MANAGER, format).data(content);
            report.labels_mut().insert(MANAGED_BY.into(), MANAGER.into());
            api.create(&PostParams::default(), &Tolerant(report)).await.map(drop)
        }
        (Some(old), content) if !is_ours(&old) || content.as_ref() == Some(&old.data) => Ok(()),
        (Some(_), None) => tolerant::delete(&api, MANAGER).await,
        (Some(old), Some(content)) => api
            .replace(MANAGER, &PostParams::default(), &Tolerant(old.data(content)))
            .await
            .map(drop),
    }
}

/// A reference to each object of the namespace, with its findings. `None` until each has been
/// reconciled, which requeues the report.
fn findings(context: &Context, namespace: &str) -> Option<Vec<(Value, Vec<Finding>)>> {
    let (servers, chat_uis) =
        (context.servers.list_in(namespace), context.chat_uis.list_in(namespace));
    let servers = servers.iter().map(|it| (it.object_ref(&()), Dependent::Server(it.key())));
    let chat_uis = chat_uis.iter().map(|it| (it.object_ref(&()), Dependent::ChatUi(it.key())));
    let findings = context.findings.lock();
    servers
        .chain(chat_uis)
        .map(|(object, key)| Some((json!(object), findings.get(&key)?.clone())))
        .collect()
}

/// A report has no timestamps, so it changes only when a finding does.
fn content(checked: &[(Value, Vec<Finding>)]) -> Option<Value> {
    let mut results = Vec::new();
    for (object, findings) in checked {
        if findings.is_empty() {
            results.push(("pass", object, None));
        }
        let result = |finding: &Finding| if finding.is_error() { "fail" } else { "warn" };
        results.extend(findings.iter().map(|finding| (result(finding), object, Some(finding))));
    }
    let count = |wanted| results.iter().filter(|(result, ..)| *result == wanted).count();
    let summary = json!({"pass": count("pass"), "fail": count("fail"), "warn": count("warn"), "error": 0, "skip": 0});
    results.sort_by_key(|(result, ..)| (*result == "pass", *result == "warn"));
    let shown = results.iter().take(MAX_RESULTS).map(|&(result, object, finding)| {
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
    (!checked.is_empty()).then(|| json!({"summary": summary, "results": shown.collect::<Vec<_>>()}))
}
