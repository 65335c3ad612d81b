//! One reconcile of a ChatUI: read, plan, take a step, and write.

use std::{collections::BTreeSet, sync::Arc};

use jiff::Timestamp;
use kube::ResourceExt;

use super::{
    deployment,
    owned::{Owner, blocked_condition},
    revisions::collect_garbage,
    step::{Step, Timers},
    store::Store,
};
use crate::{
    api::{ChatUi, ChatUiSpec, REQUESTED_AT},
    chat::{self, Input, Lookup, NoTarget, Objects, Plan, status::config_rendered},
    reconciler::{
        audiences::{Audiences, Job},
        kube::controller::MAX_BACKOFF,
        reconcile_context::ReconcileContext,
    },
    rollout::{
        DeploymentConditions, Liveness, Observed, Outcome, Report, Wanted, Workload, overrides,
    },
    runtime::stored::Stored,
};

pub async fn sync(
    ctx: &ReconcileContext<'_>,
    chat_ui: &Stored<ChatUi>,
    spec: &ChatUiSpec,
    timers: &mut Timers,
    audiences: &Audiences,
) -> anyhow::Result<Report> {
    let (key, owner) = (ctx.key(), &Owner::new(ctx, chat_ui));
    let input = Input {
        chat_ui: key,
        spec,
        status: &chat_ui.status.servers,
        platform: ctx.config.platform(),
    };
    let store = &mut Store::read(owner).await?;
    let (mut observed, mut workload) = (Observed::default(), Workload::default());
    if let Ok(target) = ctx.read(|reader| chat::target(key, spec, reader)).await? {
        workload = deployment::workload(ctx, &target).await?;
        observed = Observed::new(&target, &workload, Timestamp::now());
        store.state.rollouts.set_deployment(target.name());
    }
    let loaded = store.load_revisions(input, &observed).await;
    observed.add_revisions(&store.revisions, &store.outputs.salt);
    let plan = &store.plan(input).await?;
    store.state.has_revisions |= plan.target.is_ok() || !store.revisions.is_empty();
    ctx.record_findings(plan.chat_ui_findings(input));
    let are_pods_known = matches!(plan.target, Ok(_) | Err(NoTarget::DeploymentNotFound(_)));
    ctx.context.metrics.set_available(key, are_pods_known.then(|| observed.has_available_pod()));

    // This comes before any write, so that no failure can delay taking a server away.
    let job = Job::new(ctx, chat_ui, plan.target.as_ref().ok().map(|it| (it, &workload))).await?;
    let allowed = loaded.is_ok().then(|| overrides(&plan.config, &store.revisions, &observed));
    let job = Arc::new(job.wanting(ctx, &plan.config, allowed));
    let overrides = audiences.sync(key, &job).await?;

    // A Deployment that must not have our config loses it even while nothing can be rendered.
    let released = blocked_condition(ctx, release_unless_wired(store, plan, spec).await)?;
    let rendered = config_rendered(plan, input, ctx.context.options.is_confined());
    let can_step = loaded.is_ok() && store.good().is_some();
    let not_written = match (blocked_condition(ctx, loaded)?, &plan.file) {
        (None, Some(file)) => blocked_condition(ctx, write_outputs(store, plan, file).await)?,
        (blocked, _) => Some(blocked.unwrap_or(rendered.clone())),
    };

    let mut report = Report::new(rendered, not_written);
    let mut kept = BTreeSet::from_iter(observed.revision_ids().cloned());
    match &plan.target {
        Ok(target) => {
            let mut wanted = Wanted::new(input, plan, &store.outputs.salt);
            wanted.requested_at = chat_ui.annotations().get(REQUESTED_AT).cloned();
            // Pods mount neither output, so revocations and rollbacks go on without them.
            if !report.is_written() {
                wanted.rollout.paused = Some(true);
            }
            wanted.await_overrides(plan, overrides.written());
            let (actions, settings_wait, disagreements) = Default::default();
            let mut step = Step {
                store,
                chat_ui,
                target,
                timers,
                wanted,
                observed,
                actions,
                settings_wait,
                disagreements,
            };
            let blocked = if report.is_written() || can_step {
                blocked_condition(ctx, step.run(plan).await)?
            } else {
                None
            };
            let Step { store, wanted, observed, actions, settings_wait, disagreements, .. } = step;
            let liveness = Liveness {
                state: &store.state.rollouts,
                wanted: &wanted,
                observed: &observed,
                actions: &actions,
            };
            let outcome = Outcome { liveness, settings_wait, disagreements, now: Timestamp::now() };
            report.deployment = blocked.map_or_else(
                || DeploymentConditions::after(&outcome, plan, target),
                DeploymentConditions::not_wired,
            );
            report.add_servers(plan, Some((liveness, &store.revisions)));
        }
        Err(why) => {
            report.deployment = released.map_or_else(
                || DeploymentConditions::without_target(why),
                DeploymentConditions::not_wired,
            );
            report.add_servers(plan, None);
        }
    }
    overrides.add_to(&mut report, plan, &job);
    report.add_rollouts(&store.state.rollouts, &chat_ui.status);
    if report.is_written() && store.state.has_revisions {
        kept.extend(store.state.rollouts.revision_ids().cloned());
        clean_up(store, &kept).await;
    }
    Ok(report)
}

async fn release_unless_wired(
    store: &mut Store<'_>,
    plan: &Plan,
    spec: &ChatUiSpec,
) -> anyhow::Result<()> {
    let ctx = store.owner.ctx;
    // A mistyped container name must not take a running chat's config away.
    if let Err(
        NoTarget::NoDeploymentRef | NoTarget::ConsentRequired(_) | NoTarget::BaseConfigRequired,
    ) = plan.target
    {
        let found = spec.deployment_ref().map(|it| ctx.deployment(&ctx.key().sibling(&it.name)));
        if let Some(Lookup::Found(found)) = found {
            deployment::release(ctx, found).await?;
        }
        store.state.rollouts.set_deployment("");
    }
    Ok(())
}

async fn write_outputs(store: &mut Store<'_>, plan: &Plan, file: &str) -> anyhow::Result<()> {
    store.outputs.ensure_owned(store.owner)?;
    // The names are saved before anything is rendered under them.
    store.state.names = Some(plan.names.clone());
    store.save().await?;
    store.outputs.write(store.owner, &plan.config, file).await
}

/// An old revision that cannot be deleted must not fail the reconcile.
async fn clean_up(store: &mut Store<'_>, kept: &BTreeSet<String>) {
    let ctx = store.owner.ctx;
    let result = match collect_garbage(store.owner, kept).await {
        Ok(0) if store.state.rollouts.deployment.is_empty() && kept.is_empty() => {
            store.state.has_revisions = false;
            store.save().await
        }
        Ok(0) => Ok(()),
        // We do not watch ReplicaSets, and their Deployment may no longer be ours to watch.
        left => {
            ctx.requeue_after(MAX_BACKOFF);
            left.map(drop)
        }
    };
    if let Err(error) = result {
        tracing::warn!(chat_ui = %ctx.key(), error = format!("{error:#}"), "cannot delete old revisions");
    }
}
