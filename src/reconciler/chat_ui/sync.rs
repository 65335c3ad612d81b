//! One reconcile of a ChatUI, from its spec to its report.

use std::collections::BTreeSet;

use k8s_openapi::api::apps::v1::Deployment;

use super::{
    base::{self, ChosenBase},
    conditions::DeploymentConditions,
    deployment,
    draft::Wanted,
    members,
    output::Outputs,
    owned::{Owner, catch_blocked},
    report::{Report, entries},
    revisions::collect_garbage,
    rollout::{Step, Timers},
    state,
};
use crate::{
    api::{ChatUi, ChatUiSpec},
    reconciler::{kube::status::DesiredCondition, reconcile_context::ReconcileContext},
    render::{
        Rendered,
        deployment::{Refusal, Target, mounted_config_map},
        render,
    },
    rollout::ChatUiState,
    runtime::stored::Stored,
    text::quoted,
};

pub async fn sync(
    ctx: &ReconcileContext<'_>,
    chat_ui: &Stored<ChatUi>,
    spec: &ChatUiSpec,
    timers: &mut Timers,
) -> anyhow::Result<Report> {
    let owner = &Owner::new(ctx, chat_ui);
    let outputs = Outputs::read(owner).await?;
    let mut state = state::read(owner, &chat_ui.status, outputs.config()).await?;
    let base = match catch_blocked(ctx, outputs.ensure_owned(owner).map_err(Into::into))? {
        Ok(()) => base::choose(ctx, spec, &outputs).await?,
        Err(conflict) => Err(conflict),
    };
    let found = match spec.deployment_ref() {
        Some(reference) => ctx.deployment(&ctx.key().sibling(&reference.name)).await?,
        None => None,
    };
    let target = find_target(ctx, spec, found.as_ref(), base.as_ref().ok(), &mut state).await?;

    let chat =
        state.describe_chat(spec, ctx.config.facts(&ctx.key().namespace), target.as_ref().ok());
    let (servers, wiring) = members::gather(ctx, spec, &chat, &mut state.names).await?;
    let ChosenBase { base, is_users, condition } = match base {
        Ok(chosen) => chosen.with_findings(&chat, &servers),
        Err(why) => {
            let entries = entries(&servers, &wiring, &BTreeSet::new());
            return Ok(Report::not_rendered(chat_ui, why, entries));
        }
    };
    let rendered = render(&chat, &base, wiring);

    let template = found.as_ref().and_then(|found| Some(&found.spec.as_ref()?.template));
    // An old revision that cannot be deleted must not hold up a new one.
    let in_template = template.and_then(mounted_config_map);
    if let Err(error) = collect_garbage(owner, &mut state, in_template).await {
        let error = format!("{error:#}");
        tracing::warn!(chat_ui = %ctx.key(), error, "cannot delete old revisions");
    }
    let stored = async {
        // The names are saved before anything is rendered under them.
        state::save(owner, &mut state).await?;
        if !must_keep(&outputs, &state, target.as_ref().ok(), &rendered) {
            outputs.write(owner, &rendered, is_users).await?;
        }
        Ok(())
    };
    if let Err(why) = catch_blocked(ctx, stored.await)? {
        let entries = entries(&servers, &rendered.wiring, &BTreeSet::new());
        return Ok(Report::not_rendered(chat_ui, why, entries));
    }

    let mut held = BTreeSet::new();
    let deployment = match target {
        Err(conditions) => *conditions,
        Ok(target) => {
            let (servers, salt) = (&servers, &outputs.salt);
            let wanted = &Wanted { chat: &chat, base: &base, servers, rendered: &rendered, salt };
            let step =
                Step { owner, chat_ui, spec, wanted, target: &target, state: &mut state, timers };
            // Saved even if the step has failed halfway, since it may have changed the Deployment.
            let outcome = step.run().await;
            let saved = state::save(owner, &mut state).await;
            match catch_blocked(ctx, outcome.and_then(|outcome| saved.map(|()| outcome)))? {
                Err(why) => DeploymentConditions::not_wired(why),
                Ok(outcome) => {
                    held.clone_from(&outcome.held_servers);
                    DeploymentConditions::after(&outcome, &state.rollout, target.deployment)
                }
            }
        }
    };
    Ok(Report {
        servers: entries(&servers, &rendered.wiring, &held),
        rendered: condition,
        is_written: true,
        deployment,
        revision: match state.rollout.current().filter(|_| state.rollout.is_applied()) {
            None if state.rollout.current().is_some() => chat_ui.status.revision.clone(),
            applied => applied.map(str::to_owned),
        },
        available_revision: state.rollout.good,
    })
}

/// The container to wire, or the conditions that say why there is none. A Deployment that must not
/// have our config is unwired here, even while nothing can be rendered.
async fn find_target<'a>(
    ctx: &'a ReconcileContext<'_>,
    spec: &ChatUiSpec,
    found: Option<&'a Deployment>,
    base: Option<&ChosenBase>,
    state: &mut ChatUiState,
) -> anyhow::Result<Result<Target<'a>, Box<DeploymentConditions>>> {
    let Some(reference) = spec.deployment_ref() else {
        state.rollout.set_deployment("");
        return Ok(Err(DeploymentConditions::without_deployment().into()));
    };
    let not_wired = |why| Ok(Err(DeploymentConditions::not_wired(why).into()));
    let Some(found) = found else {
        let name = quoted(&reference.name);
        let message = format!("there is no Deployment {name}; create it, or change deploymentRef");
        return not_wired(DesiredCondition::unmet("DeploymentNotFound", message));
    };
    let refusal = match deployment::target(ctx, found, reference.container.as_deref()).await? {
        Ok(target) if target.has_own_config() && base.is_some_and(|base| !base.is_users) => {
            Refusal::BaseConfigRequired
        }
        Ok(target) => {
            state.rollout.set_deployment(&reference.name);
            return Ok(Ok(target));
        }
        Err(refusal) => refusal,
    };
    // A mistyped container name must not take a running chat's config away.
    if !matches!(refusal, Refusal::ContainerNotFound(_)) {
        if let Err(why) = catch_blocked(ctx, deployment::unwire(ctx, &found.metadata).await)? {
            return not_wired(why);
        }
        state.rollout.set_deployment("");
    }
    not_wired(DesiredCondition::unmet(refusal.reason(), refusal.to_string()))
}

/// Pods that release 0.1.0 wired mount the outputs themselves. Until they have been replaced, a
/// change must reach them no more than it reaches the pods of a revision.
fn must_keep(
    outputs: &Outputs,
    state: &ChatUiState,
    target: Option<&Target>,
    rendered: &Rendered,
) -> bool {
    let is_unchanged = |target: &Target| {
        target.has_no_revision_yet() && target.checksum() == Some(&rendered.checksum(&outputs.salt))
    };
    state.has_unrevisioned_pods && outputs.are_whole() && !target.is_some_and(is_unchanged)
}
