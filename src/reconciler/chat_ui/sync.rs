//! One reconcile of a ChatUI: read, plan, take a step, and write.

use std::{collections::BTreeSet, sync::Arc};

use jiff::Timestamp;
use kube::ResourceExt;

use super::{
    deployment,
    owned::{Owner, blocked_condition},
    revisions::collect_garbage,
    step::{Progress, Step, Timers},
    store::Store,
};
use crate::{
    api::{ChatUi, ChatUiSpec, REQUESTED_AT},
    chat::{self, Input, NoTarget, Plan, status::config_rendered},
    reconciler::{
        audiences::{Audiences, Job},
        kube::controller::MAX_BACKOFF,
        reconcile_context::ReconcileContext,
    },
    render::deployment::Target,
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
    let (status, platform) = (&chat_ui.status.servers, ctx.config.platform());
    let input = Input { chat_ui: key, spec, status, platform };
    let store = &mut Store::read(owner).await?;
    let (mut observed, mut workload) = (Observed::default(), Workload::default());
    let mut container = find_container(store, spec).await?;
    if let Some(container) = &container {
        workload = deployment::workload(ctx, container).await?;
        observed = Observed::new(container, &workload, Timestamp::now());
    }
    let loaded = store.load_revisions(input, &observed).await;
    observed.add_revisions(&store.revisions, &store.outputs.salt);
    let plan = &store.plan(input).await?;
    // Pods that we may not wire concern us only while they run one of our revisions.
    let runs_ours = observed.revision_ids().any(|id| store.revisions.contains_key(id));
    container.take_if(|_| plan.target.is_err() && !runs_ours);
    store.state.has_revisions |= plan.target.is_ok() || !store.revisions.is_empty();
    ctx.record_findings(plan.chat_ui_findings(input));
    let are_pods_known = matches!(plan.target, Ok(_) | Err(NoTarget::DeploymentNotFound(_)));
    ctx.context.metrics.set_available(key, are_pods_known.then(|| observed.has_available_pod()));

    // This comes before any write, so that no failure can delay taking a server away.
    let job = Job::new(ctx, chat_ui, container.as_ref().map(|it| (it, &workload))).await?;
    let allowed = match plan.target {
        Ok(_) => loaded.is_ok().then(|| overrides(&plan.config, &store.revisions, &observed)),
        Err(_) => Some(Default::default()),
    };
    let job = Arc::new(job.wanting(ctx, &plan.config, allowed));
    let overrides = audiences.sync(key, &job).await?;

    // A Deployment that must not have our config loses it even while nothing can be rendered. The
    // overrides go first, since only its present pods may be called.
    let mut blocked = None;
    if !overrides.is_at_work(&job) {
        blocked = blocked_condition(ctx, release_unless_wired(store, plan, spec).await)?;
    }
    let rendered = config_rendered(plan, input, ctx.context.options.is_confined());
    let can_step = loaded.is_ok() && store.good().is_some();
    let not_written = match (blocked_condition(ctx, loaded)?, plan.file()) {
        (None, Some(file)) => blocked_condition(ctx, write_outputs(store, plan, &file).await)?,
        (blocked, _) => Some(blocked.unwrap_or(rendered.clone())),
    };
    let mut report = Report::new(rendered, not_written);

    let (mut wanted, mut progress) = (Wanted::default(), Progress::default());
    if container.is_some() {
        observed.poll_interval().inspect(|delay| ctx.requeue_after(*delay));
        wanted = Wanted::new(input, plan, &store.outputs.salt);
    }
    if let (Ok(target), true) = (&plan.target, report.is_written() || can_step) {
        wanted.requested_at = chat_ui.annotations().get(REQUESTED_AT).cloned();
        // Pods mount neither output, so revocations and rollbacks go on without them.
        if !report.is_written() {
            wanted.rollout.paused = Some(true);
        }
        wanted.await_overrides(plan, overrides.written());
        let (observed, progress) = (&observed, &mut progress);
        let step = Step { store, chat_ui, target, timers, observed, progress };
        blocked = blocked_condition(ctx, step.run(plan, &mut wanted).await)?;
    }

    let (state, Progress { actions, settings_wait, disagreements }) =
        (&store.state.rollouts, progress);
    let liveness = Liveness { state, wanted: &wanted, observed: &observed, actions: &actions };
    let outcome = Outcome { liveness, settings_wait, disagreements, now: Timestamp::now() };
    report.deployment = match (blocked, &plan.target) {
        (Some(blocked), _) => DeploymentConditions::not_wired(blocked),
        (None, Ok(target)) => DeploymentConditions::after(&outcome, plan, target),
        (None, Err(why)) => DeploymentConditions::without_target(why),
    };
    report.add_servers(plan, container.map(|_| (liveness, &store.revisions)));
    overrides.add_to(&mut report, plan, &job);
    report.add_rollouts(state, &chat_ui.status);
    if report.is_written() && store.state.has_revisions {
        let running = observed.revision_ids().filter(|_| plan.target.is_ok());
        let kept = running.chain(observed.terminating_revision_ids()).chain(state.revision_ids());
        let kept = BTreeSet::from_iter(kept.cloned());
        clean_up(store, &kept).await;
    }
    Ok(report)
}

/// The container that the ChatUI wires, or that it may have wired before the consent was withdrawn.
async fn find_container(
    store: &mut Store<'_>,
    spec: &ChatUiSpec,
) -> anyhow::Result<Option<Target>> {
    let ctx = store.owner.ctx;
    Ok(match ctx.read(|reader| chat::target(ctx.key(), spec, reader)).await? {
        Ok(target) => {
            store.state.rollouts.set_deployment(target.name());
            Some(target)
        }
        Err(NoTarget::ConsentRequired(_)) if store.state.has_revisions => {
            deployment::former_target(ctx, spec)
        }
        Err(_) => None,
    })
}

async fn release_unless_wired(
    store: &mut Store<'_>,
    plan: &Plan,
    spec: &ChatUiSpec,
) -> anyhow::Result<()> {
    use NoTarget::{BaseConfigRequired, ConsentRequired, NoDeploymentRef};
    // A mistyped container name must not take a running chat's config away.
    if let Err(NoDeploymentRef | ConsentRequired(_) | BaseConfigRequired) = plan.target {
        if let Some(found) = deployment::named(store.owner.ctx, spec) {
            deployment::release(store.owner.ctx, found).await?;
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
