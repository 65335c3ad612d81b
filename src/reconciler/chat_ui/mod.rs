//! Reconciles a ChatUI: gathers its servers, renders and stores them, and rolls them out.

mod base;
mod conditions;
mod debounce;
mod deployment;
mod draft;
mod finalizer;
mod members;
mod output;
mod owned;
mod report;
mod revisions;
mod rollout;
mod state;
mod sync;

use std::{collections::HashMap, sync::Arc};

use kube::runtime::controller::Action;
use parking_lot::Mutex;

use self::{
    conditions::CONFIG_RENDERED, finalizer::sync_finalizer, report::Report, rollout::Timers,
};
use super::{
    context::Context,
    kube::{
        controller::Reconciler,
        dependencies::Dependent,
        informer::Informer,
        status::{self, DesiredCondition},
    },
    reconcile_context::ReconcileContext,
};
use crate::{
    api::{ChatUi, NamespacedName},
    policy::Reason,
    runtime::stored::Stored,
};

pub struct ChatUiReconciler {
    context: Arc<Context>,
    timers: Mutex<HashMap<NamespacedName, Timers>>,
}

impl ChatUiReconciler {
    pub fn new(context: Arc<Context>) -> Self {
        Self { context, timers: Mutex::default() }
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
        let outcome = reconcile(&ctx, chat_ui.clone(), &mut timers).await;
        self.timers.lock().insert(key, timers);
        outcome.map(|()| ctx.into_action())
    }

    async fn report_stalled(&self, chat_ui: &Self::Object, error: &str) -> anyhow::Result<()> {
        let type_ = if chat_ui.has_foreign_ready { CONFIG_RENDERED } else { "Ready" };
        let api = self.context.api(chat_ui.metadata.namespace.as_deref());
        status::write_failure(api, self.informer(), chat_ui, type_, error).await
    }

    fn forget(&self, key: &NamespacedName) {
        self.context.dependencies.lock().forget(&Dependent::ChatUi(key.clone()));
        self.timers.lock().remove(key);
        let servers = self.context.wirings.lock().remove(key);
        servers.iter().for_each(|server| self.context.servers.requeue(server));
    }
}

async fn reconcile(
    ctx: &ReconcileContext<'_>,
    mut chat_ui: Stored<ChatUi>,
    timers: &mut Timers,
) -> anyhow::Result<()> {
    if chat_ui.metadata.deletion_timestamp.is_some() {
        report::publish(ctx, &[]);
        return sync_finalizer(ctx, &mut chat_ui, None).await;
    }
    let report = match chat_ui.spec.clone() {
        Err(unreadable) => {
            let why = DesiredCondition::unmet(Reason::InvalidSpec.as_str(), unreadable.to_string());
            Report::not_rendered(&chat_ui, why, Vec::new())
        }
        Ok(spec) => {
            let target = spec.deployment_ref().map(|target| target.name.as_str());
            sync_finalizer(ctx, &mut chat_ui, target).await?;
            sync::sync(ctx, &chat_ui, &spec, timers).await?
        }
    };
    report.write(ctx, &chat_ui).await
}
