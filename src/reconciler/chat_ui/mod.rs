//! Reconciles a ChatUI. It only reads and writes: `chat::plan` and `rollout::next` decide.

mod debounce;
mod deployment;
mod output;
mod owned;
mod revisions;
mod step;
mod store;
mod sync;

use std::{collections::HashMap, sync::Arc};

use anyhow::Context as _;
use kube::{
    ResourceExt,
    api::{Patch, PatchParams},
    runtime::controller::Action,
};
use parking_lot::Mutex;
use serde_json::json;

use self::step::Timers;
use super::{
    audiences::{Audiences, Job},
    context::Context,
    kube::{
        controller::Reconciler,
        dependencies::{Dependency, Dependent},
        informer::Informer,
        ownership::MANAGER,
        status,
    },
    reconcile_context::ReconcileContext,
};
use crate::{
    api::{ChatUi, DesiredCondition, NamespacedName},
    chat::{self, status::CONFIG_RENDERED},
    policy::Reason,
    render::deployment::{Target, is_held_by},
    rollout::Report,
    runtime::stored::Stored,
};

/// Keeps a ChatUI until its Deployment no longer mounts what is deleted with it.
const FINALIZER: &str = "core.navique.com/release-deployment";

pub struct ChatUiReconciler {
    context: Arc<Context>,
    timers: Mutex<HashMap<NamespacedName, Timers>>,
    audiences: Audiences,
}

impl ChatUiReconciler {
    pub fn new(context: Arc<Context>) -> Self {
        Self { audiences: Audiences::new(context.clone()), context, timers: Mutex::default() }
    }
}

impl Reconciler for ChatUiReconciler {
    type Object = Stored<ChatUi>;
    const NAME: &'static str = "chatui";

    fn informer(&self) -> &Informer<Self::Object> {
        &self.context.chat_uis
    }

    async fn reconcile(&self, chat_ui: &Self::Object) -> anyhow::Result<Action> {
        let key = NamespacedName::of(chat_ui);
        if !self.context.has_synced(&key.namespace) {
            return Ok(Action::await_change());
        }
        let ctx = ReconcileContext::new(&self.context, Dependent::ChatUi(key.clone()));
        let mut timers = self.timers.lock().remove(&key).unwrap_or_default();
        let outcome = reconcile(&ctx, chat_ui.clone(), &mut timers, &self.audiences).await;
        self.timers.lock().insert(key, timers);
        outcome.map(|()| ctx.into_action())
    }

    async fn report_stalled(&self, chat_ui: &Self::Object, error: &str) -> anyhow::Result<()> {
        self.audiences.forget_pods(&NamespacedName::of(chat_ui));
        let type_ = if chat_ui.has_foreign_ready { CONFIG_RENDERED } else { "Ready" };
        let api = self.context.api(chat_ui.metadata.namespace.as_deref());
        status::write_failure(api, self.informer(), chat_ui, type_, error).await
    }

    fn forget(&self, key: &NamespacedName) {
        self.context.forget(&Dependent::ChatUi(key.clone()));
        self.timers.lock().remove(key);
        self.context.metrics.set_available(key, None);
        self.audiences.forget(key);
        let servers = self.context.wirings.lock().remove(key);
        servers.iter().for_each(|server| self.context.servers.requeue(server));
    }
}

async fn reconcile(
    ctx: &ReconcileContext<'_>,
    mut chat_ui: Stored<ChatUi>,
    timers: &mut Timers,
    audiences: &Audiences,
) -> anyhow::Result<()> {
    if chat_ui.metadata.deletion_timestamp.is_some() {
        publish(ctx, None);
        ctx.record_findings(Vec::new());
        if has_finalizer(&chat_ui) && !remove_overrides(ctx, &chat_ui, audiences).await? {
            return Ok(());
        }
        audiences.forget(ctx.key());
        return sync_finalizer(ctx, &mut chat_ui, None).await;
    }
    let report = match chat_ui.spec.clone() {
        Err(unreadable) => {
            let why = DesiredCondition::unmet(Reason::InvalidSpec.as_str(), unreadable.to_string());
            ctx.record_findings(vec![unreadable]);
            ctx.context.metrics.set_available(ctx.key(), None);
            audiences.forget_pods(ctx.key());
            Report::new(why.clone(), Some(why))
        }
        Ok(spec) => {
            let target = spec.deployment_ref().map(|target| target.name.as_str());
            sync_finalizer(ctx, &mut chat_ui, target).await?;
            sync::sync(ctx, &chat_ui, &spec, timers, audiences).await?
        }
    };
    publish(ctx, Some(&report));
    let mut conditions = report.conditions();
    conditions
        .retain(|(type_, _)| !(chat_ui.has_foreign_ready && matches!(*type_, "Ready" | "Stalled")));
    let new = report.into_status(chat_ui.spec_bytes, chat_ui.metadata.generation);
    status::write(ctx.api(), &ctx.context.chat_uis, &chat_ui, new, &conditions).await
}

/// Hands the entries to the servers' reconciles, and requeues those that are affected.
fn publish(ctx: &ReconcileContext, report: Option<&Report>) {
    let (context, chat_ui) = (ctx.context, ctx.key());
    let is_first = !context.wirings.lock().knows(chat_ui);
    let (servers, namespaces) = context.wirings.lock().replace(chat_ui, report);
    servers.iter().for_each(|server| context.servers.requeue(server));
    namespaces.into_iter().for_each(|it| context.requeue_dependents(&Dependency::Namespace(it)));
    if is_first {
        context.requeue_dependents(&Dependency::ChatUi(chat_ui.clone()));
    }
}

/// A deleted ChatUI's overrides go first, while its pods may still be called. Returns whether that
/// is over.
async fn remove_overrides(
    ctx: &ReconcileContext<'_>,
    chat_ui: &Stored<ChatUi>,
    audiences: &Audiences,
) -> anyhow::Result<bool> {
    let mut wired = None;
    if let Ok(spec) = &chat_ui.spec {
        let target = ctx.read(|reader| chat::target(ctx.key(), spec, reader)).await?.ok();
        let is_held = |it: &Target| is_held_by(&it.deployment.metadata, &ctx.key().name);
        if let Some(it) = target.or_else(|| deployment::former_target(ctx, spec).filter(is_held)) {
            wired = Some((deployment::workload(ctx, &it).await?, it));
        }
    }
    let job =
        Job::new(ctx, chat_ui, wired.as_ref().map(|(workload, target)| (target, workload))).await?;
    audiences.clean_up(ctx, chat_ui, job).await
}

fn has_finalizer(chat_ui: &Stored<ChatUi>) -> bool {
    chat_ui.finalizers().iter().any(|finalizer| finalizer == FINALIZER)
}

/// Lets go of every Deployment except the target, and keeps the finalizer while there is a target.
async fn sync_finalizer(
    ctx: &ReconcileContext<'_>,
    stored: &mut Stored<ChatUi>,
    target: Option<&str>,
) -> anyhow::Result<()> {
    let has_finalizer = has_finalizer(stored);
    let may_have_moved = stored.status.observed_generation != stored.metadata.generation;
    if has_finalizer && (may_have_moved || target.is_none()) {
        deployment::release_all_except(ctx, target).await?;
    }
    if has_finalizer == target.is_some() {
        return Ok(());
    }
    let others = stored.finalizers().iter().map(String::as_str).filter(|name| *name != FINALIZER);
    let finalizers: Vec<_> = others.chain(target.map(|_| FINALIZER)).collect();
    let metadata = json!({"finalizers": finalizers, "resourceVersion": stored.resource_version()});
    let parameters = PatchParams { field_manager: Some(MANAGER.into()), ..PatchParams::default() };
    let patch = Patch::Merge(json!({"metadata": metadata}));
    *stored = match ctx.api().patch(&ctx.key().name, &parameters, &patch).await {
        Err(kube::Error::Api(status)) if status.is_not_found() => return Ok(()),
        patched => patched.context("cannot change the finalizers")?,
    };
    Ok(())
}
