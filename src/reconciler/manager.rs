//! Runs the watches and the controllers while this replica leads.
//!
//! Each time a replica becomes the leader it starts with empty caches, as a new process would.

use std::{sync::Arc, time::Duration};

use futures::future::join_all;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::task::TaskTracker;

use super::{
    chat_ui::ChatUiReconciler,
    context::Context,
    kube::controller,
    mcp_server::McpServerReconciler,
    platform_config::PlatformConfigReconciler,
    policy_report::{self, PolicyReportReconciler},
    watches,
};
use crate::runtime::watch;

const HEALTH_PERIOD: Duration = Duration::from_secs(5);
const NAMESPACE_SYNC_TIMEOUT: Duration = Duration::from_secs(10);
const STARTUP_RETRY: Duration = Duration::from_secs(2);

/// Runs until it is dropped. `on_sync` is called when the controllers start.
pub async fn run(context: Arc<Context>, on_sync: impl Fn()) {
    let syncing = TaskTracker::new();
    let watches = watches::start(&context, &syncing);
    let controllers = async {
        syncing.wait().await;
        let late = await_namespaces(&context).await;
        let platform_config = loop {
            match controller::guarded(
                controller::CALL_TIMEOUT,
                PlatformConfigReconciler::restore(context.clone()),
            )
            .await
            {
                Ok(restored) => break restored,
                Err(error) => {
                    tracing::warn!(error = format!("{error:#}"), "cannot start; retrying")
                }
            }
            sleep(STARTUP_RETRY).await;
        };
        on_sync();
        let late = late.into_iter().map(|syncing| async {
            syncing.wait().await;
            context.requeue_all();
            context.requeue_platform_config();
        });
        tokio::join!(
            controller::run(&context.metrics, platform_config),
            controller::run(&context.metrics, McpServerReconciler::new(context.clone())),
            controller::run(&context.metrics, ChatUiReconciler::new(context.clone())),
            controller::run(&context.metrics, PolicyReportReconciler::new(context.clone())),
            policy_report::discover_formats(&context),
            join_all(late),
            report_health(&context),
        )
    };
    tokio::join!(join_all(watches), controllers);
}

/// Keeps the metric `working` current. A failing watch retries more often than we look.
async fn report_health(context: &Context) {
    context.metrics.working.set(1);
    loop {
        let failures = watch::failures();
        sleep(HEALTH_PERIOD).await;
        context.metrics.working.set((watch::failures() == failures).into());
    }
}

/// Waits for the initial lists, and returns the watched namespaces that are late. One that was
/// deleted never syncs, and must not stall the others.
async fn await_namespaces(context: &Context) -> Vec<&TaskTracker> {
    let deadline = Instant::now() + NAMESPACE_SYNC_TIMEOUT;
    let mut late = Vec::new();
    for (scope, syncing) in &context.syncing {
        let Some(namespace) = scope else {
            syncing.wait().await;
            continue;
        };
        if timeout_at(deadline, syncing.wait()).await.is_err() {
            tracing::error!(namespace, "cannot list a watched namespace; serving the others");
            late.push(syncing);
        }
    }
    late
}
