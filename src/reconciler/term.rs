//! One term as leader: the watches, what each event wakes, and the workers.
//!
//! A term starts from nothing, as a new process would. It is one future, so dropping it stops all.

use std::{fmt::Debug, pin::pin, sync::Arc, time::Duration};

use futures::{
    FutureExt, Stream, StreamExt,
    future::{LocalBoxFuture, join_all},
};
use k8s_openapi::{
    NamespaceResourceScope,
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Secret},
    },
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use kube::{
    Api, Client, Resource,
    api::{DynamicObject, PartialObjectMeta},
    runtime::{WatchStreamExt, watcher},
};
use serde::de::DeserializeOwned;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

use super::{
    Options,
    cache::{Cache, Key},
    catalog, chat_ui, cluster,
    context::Context,
    metrics::Metrics,
    readers::Input,
    reports, server,
};
use crate::{
    api::{ChatUi, McpServer},
    catalog::{LABEL, NAMESPACE},
    license::Installed,
    render::deployment::CONSENT,
    runtime::platform,
    runtime::stored::Stored,
};

const NAMESPACE_PATIENCE: Duration = Duration::from_secs(10);

type Watch<'a> = LocalBoxFuture<'a, ()>;

/// Runs until it is dropped.
pub async fn run(client: Client, options: Arc<Options>, metrics: Arc<Metrics>, on_sync: impl Fn()) {
    let context = &Context::new(client, options, metrics);
    let syncing = TaskTracker::new();
    let mut watches = shared_watches(context, &syncing);
    syncing.close();
    for (scope, syncing) in &context.syncing {
        watches.extend(team_watches(context, scope.as_deref(), syncing));
        syncing.close();
    }

    let work = async {
        syncing.wait().await;
        let late = await_scopes(context).await;
        while let Err(error) = cluster::restore(context).await {
            tracing::warn!(error = format!("{error:#}"), "cannot start; retrying");
            sleep(Duration::from_secs(2)).await;
        }
        on_sync();
        let metrics = &context.metrics;
        tokio::join!(
            context.cluster.queue.work(metrics, async |_| cluster::reconcile(context).await),
            context.server_queue.work(metrics, async |key| server::reconcile(context, key).await),
            context.chat_ui_queue.work(metrics, async |key| chat_ui::reconcile(context, key).await),
            context
                .reports
                .queue
                .work(metrics, async |name| reports::reconcile(context, name).await),
            reports::discover(context),
            join_all(late.into_iter().map(async |syncing| {
                syncing.wait().await;
                context.wake_all();
            })),
        )
    };
    tokio::join!(join_all(watches), work);
}

/// Returns the listed namespaces that are late. One that was deleted must not stall the others.
async fn await_scopes(context: &Context) -> Vec<&TaskTracker> {
    let deadline = Instant::now() + NAMESPACE_PATIENCE;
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

/// The license, the PlatformConfig and the catalog's objects. Each wakes the cluster's pass.
fn shared_watches<'a>(context: &'a Context, syncing: &TaskTracker) -> Vec<Watch<'a>> {
    let (client, cluster) = (&context.client, &context.cluster);
    let key = context.options.public_key.as_ref();
    let licenses = platform::watch_license(client.clone())
        .map(move |secret| *cluster.installed.lock() = Installed::read(secret.as_ref(), key));
    let configs = platform::watch_config(client.clone()).map(|new| *cluster.config.lock() = new);
    let mut watches = vec![
        wake_cluster(context, licenses, Some(syncing.token())),
        wake_cluster(context, configs, Some(syncing.token())),
    ];
    for kind in catalog::kinds() {
        let api: Api<PartialObjectMeta<DynamicObject>> =
            Api::namespaced_with(client.clone(), NAMESPACE, &kind);
        let events = watcher(api, watcher::Config::default().labels(LABEL)).default_backoff();
        let events = events.map(move |event| {
            if let Err(error) = event {
                tracing::warn!(kind = kind.kind, %error, "watch of the catalog failed; retrying");
            }
        });
        watches.push(wake_cluster(context, events, None));
    }
    watches
}

fn wake_cluster<'a>(
    context: &'a Context,
    changes: impl Stream<Item = ()> + 'a,
    mut syncing: Option<TaskTrackerToken>,
) -> Watch<'a> {
    async move {
        let mut changes = pin!(changes);
        while changes.next().await.is_some() {
            drop(syncing.take());
            context.cluster.wake();
        }
    }
    .boxed_local()
}

fn team_watches<'a>(
    context: &'a Context,
    scope: Option<&str>,
    syncing: &TaskTracker,
) -> [Watch<'a>; 5] {
    let servers =
        context.servers.follow(context.api(scope), syncing.token(), Arc::new, |key, old, new| {
            on_server(context, key, old.map(Arc::as_ref), new.map(Arc::as_ref));
        });
    let chat_uis =
        context.chat_uis.follow(context.api(scope), syncing.token(), Arc::new, |key, old, new| {
            on_chat_ui(context, key, old.map(Arc::as_ref), new.map(Arc::as_ref));
        });
    let version = |metadata: ObjectMeta| metadata.resource_version.unwrap_or_default();
    // A Deployment's status changes all through a rollout, and is nothing to us.
    let spec_and_consent = |metadata: ObjectMeta| {
        let consent = metadata.annotations.and_then(|mut all| all.remove(CONSENT));
        format!("{:?}", (metadata.uid, metadata.generation, consent))
    };
    let marks = Marks { context, scope, syncing };
    [
        servers.boxed_local(),
        chat_uis.boxed_local(),
        marks.watch::<Secret>(&context.secrets, Input::Secret, version),
        marks.watch::<ConfigMap>(&context.config_maps, Input::ConfigMap, version),
        marks.watch::<Deployment>(&context.deployments, Input::Deployment, spec_and_consent),
    ]
}

/// Watches kinds by their metadata alone.
struct Marks<'a, 'b> {
    context: &'a Context,
    scope: Option<&'b str>,
    syncing: &'b TaskTracker,
}

impl<'a> Marks<'a, '_> {
    fn watch<K>(
        &self,
        cache: &'a Cache<String>,
        input: fn(Key) -> Input,
        mark: fn(ObjectMeta) -> String,
    ) -> Watch<'a>
    where
        K: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
        K: Clone + Debug + DeserializeOwned + Send + 'static,
    {
        let context = self.context;
        let reduce = move |object: PartialObjectMeta<K>| mark(object.metadata);
        let watch = cache.follow(
            context.api(self.scope),
            self.syncing.token(),
            reduce,
            move |key, old, new| {
                if old != new {
                    context.wake_readers_of(&input(key.clone()));
                }
            },
        );
        watch.boxed_local()
    }
}

fn on_server(
    context: &Context,
    key: &Key,
    old: Option<&Stored<McpServer>>,
    new: Option<&Stored<McpServer>>,
) {
    old.inspect(|old| context.metrics.count_server(&old.status, -1));
    new.inspect(|new| context.metrics.count_server(&new.status, 1));
    context.server_queue.add(key.clone());
    // Others go by a server's status only while earlier terms are retained.
    if old.map(Stored::revision) != new.map(Stored::revision)
        || context.standing().retained.is_some()
    {
        context.wake_readers_of(&Input::Server(key.clone()));
        context.reports.wake(&key.namespace);
        if old.iter().chain(&new).flat_map(|server| &server.spec).any(|spec| spec.catalog.is_some())
        {
            context.cluster.wake();
        }
    }
}

fn on_chat_ui(
    context: &Context,
    key: &Key,
    old: Option<&Stored<ChatUi>>,
    new: Option<&Stored<ChatUi>>,
) {
    old.inspect(|old| context.metrics.count_chat_ui(&old.status, -1));
    new.inspect(|new| context.metrics.count_chat_ui(&new.status, 1));
    context.chat_ui_queue.add(key.clone());
    if old.map(Stored::revision) != new.map(Stored::revision) {
        context.reports.wake(&key.namespace);
    }
}
