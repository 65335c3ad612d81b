//! What is watched, and what each event requeues.

use std::pin::pin;

use futures::{FutureExt, StreamExt, future::BoxFuture};
use k8s_openapi::{
    NamespaceResourceScope,
    api::{
        apps::v1::Deployment,
        core::v1::{ConfigMap, Namespace, Secret, Service},
    },
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use kube::{Api, Resource, api::DynamicObject, runtime::watcher};
use tokio_util::task::{TaskTracker, task_tracker::TaskTrackerToken};

use super::{
    context::Context,
    kube::{dependencies::Dependency, informer::Update},
    platform_config,
};
use crate::{
    api::{
        ChatUi, McpServer, NamespacedName, PLATFORM_CONFIG_NAME, PlatformConfig,
        PlatformConfigSpec, REACHABLE, TOOLS_APPROVED,
    },
    catalog,
    chat::KnownNamespace,
    license::Installed,
    policy,
    runtime::{
        platform,
        stored::Stored,
        tolerant::MetadataOnly,
        watch::{self, Change},
    },
};

type Watch<'a> = BoxFuture<'a, ()>;

/// Each watch runs until it is dropped. `syncing` tracks the initial lists of the license, the
/// PlatformConfig and the Namespaces, and `context.syncing` those of the teams' objects.
pub fn start<'a>(context: &'a Context, syncing: &TaskTracker) -> Vec<Watch<'a>> {
    let mut watches = vec![
        license(context, syncing.token()).boxed(),
        platform_config(context, syncing.token()).boxed(),
    ];
    if !context.options.is_confined() {
        let (api, on_update) = (Api::all(context.client.clone()), |it| on_namespace(context, it));
        watches.push(context.namespaces.watch(api, syncing.token(), |_| {}, on_update).boxed());
    }
    syncing.close();
    watches.extend(platform_config::catalog_kinds().map(|kind| {
        catalog_objects(
            context,
            Api::namespaced_with(context.client.clone(), catalog::NAMESPACE, &kind),
        )
        .boxed()
    }));
    for (scope, syncing) in &context.syncing {
        let scope = scope.as_deref();
        let (servers, chat_uis) = (context.api(scope), context.api(scope));
        watches.extend([
            context
                .servers
                .watch(
                    servers,
                    syncing.token(),
                    |it| prepare_server(context, it),
                    |it| on_server(context, it),
                )
                .boxed(),
            context
                .chat_uis
                .watch(chat_uis, syncing.token(), |_| {}, |it| on_chat_ui(context, it))
                .boxed(),
            metadata_watch::<Secret>(context, scope, syncing.token(), Dependency::Secret),
            metadata_watch::<ConfigMap>(context, scope, syncing.token(), Dependency::ConfigMap),
            metadata_watch::<Service>(context, scope, syncing.token(), Dependency::Service),
            metadata_watch::<Deployment>(context, scope, syncing.token(), Dependency::Deployment),
        ]);
        syncing.close();
    }
    watches
}

async fn license(context: &Context, syncing: TaskTrackerToken) {
    let mut syncing = Some(syncing);
    let mut secrets = pin!(platform::watch_license(context.client.clone()));
    while let Some(secret) = secrets.next().await {
        let key = context.options.public_key.as_ref();
        *context.license.lock() = Installed::read(secret.as_ref(), key);
        context.requeue_platform_config();
        drop(syncing.take());
    }
}

async fn platform_config(context: &Context, syncing: TaskTrackerToken) {
    let placeholder = || Stored::<PlatformConfig> {
        metadata: ObjectMeta { name: Some(PLATFORM_CONFIG_NAME.into()), ..ObjectMeta::default() },
        ..Stored::new(&Default::default(), Ok(PlatformConfigSpec::default()))
    };
    let mut syncing = Some(syncing);
    let mut configs = pin!(platform::watch_config(context.client.clone()));
    while let Some(config) = configs.next().await {
        context.platform_config.apply(config.unwrap_or_else(placeholder));
        drop(syncing.take());
    }
}

async fn catalog_objects(context: &Context, api: Api<MetadataOnly<DynamicObject>>) {
    let mut events = pin!(watch::events(api, watcher::Config::default().labels(catalog::LABEL)));
    while events.next().await.is_some() {
        context.requeue_platform_config();
    }
}

/// For a kind that has no informer: a change requeues the objects whose reconcile read it.
fn metadata_watch<'a, K>(
    context: &'a Context,
    scope: Option<&str>,
    syncing: TaskTrackerToken,
    dependency: fn(NamespacedName) -> Dependency,
) -> Watch<'a>
where
    K: Resource<DynamicType = (), Scope = NamespaceResourceScope> + 'static,
{
    let mut syncing = Some(syncing);
    let on_change = move |change| match change {
        Change::Object(key) => {
            let dependency = dependency(key);
            match &dependency {
                Dependency::Secret(key) => context.secrets.invalidate(key),
                Dependency::ConfigMap(key) => context.config_maps.invalidate(key),
                Dependency::Service(key) => context.services.invalidate(key),
                _ => {}
            }
            context.requeue_dependents(&dependency);
        }
        // Nothing has been reconciled before the first one.
        Change::Resync if syncing.take().is_some() => {}
        Change::Resync => {
            context.secrets.clear();
            context.config_maps.clear();
            context.services.clear();
            context.requeue_all();
        }
    };
    watch::changes(context.api::<MetadataOnly<K>>(scope), on_change).boxed()
}

/// Changes with the spec, and with a request to read the Secrets again.
fn edit_of(server: &Stored<McpServer>) -> impl PartialEq {
    (server.spec_version(), &server.metadata.annotations)
}

fn prepare_server(context: &Context, server: &mut Stored<McpServer>) {
    let key = server.key();
    if context.servers.get(&key).is_none_or(|old| edit_of(&old) != edit_of(server)) {
        // The watch of Secrets may be behind this one. Read them again before they count as missing.
        for used in server.spec.iter().flat_map(policy::secret_uses) {
            context.secrets.invalidate(&key.sibling(used.name));
        }
    }
    server.abridge();
}

fn on_server(context: &Context, Update { key, old, new }: Update<Stored<McpServer>>) {
    let (old, new) = (old.as_deref(), new.as_deref());
    // In this order, no series is missing from a scrape in between.
    new.inspect(|new| context.metrics.count_server(new, 1));
    old.inspect(|old| context.metrics.count_server(old, -1));
    let is_edited = old.map(edit_of) != new.map(edit_of);
    // A probe's status write is our own, so it requeues nothing by itself.
    fn reachable(server: &Stored<McpServer>) -> Option<&String> {
        server.status.conditions.iter().find(|it| it.type_ == REACHABLE).map(|it| &it.reason)
    }
    let has_pins = new
        .is_some_and(|new| new.status.conditions.iter().any(|it| it.type_ == TOOLS_APPROVED))
        || old.is_some_and(|old| old.status.conditions.iter().any(|it| it.type_ == TOOLS_APPROVED));
    let is_relisted = has_pins && old.map(|it| &it.status.probe) != new.map(|it| &it.status.probe);
    if is_relisted || old.and_then(reachable) != new.and_then(reachable) {
        context.servers.requeue(&key);
    }
    // During the revocation delay ChatUIs depend on a server's status too.
    if is_edited || is_relisted || context.effective_config().retained.is_some() {
        context.requeue_dependents(&Dependency::Server(key));
        for spec in old.iter().chain(&new).flat_map(|server| &server.spec) {
            for chat_ui in &spec.chat_ui_refs {
                context.requeue_dependents(&Dependency::ServersAttachedTo(chat_ui.key()));
            }
            if spec.catalog.is_some() {
                context.requeue_platform_config();
            }
        }
    }
}

fn on_chat_ui(context: &Context, Update { key, old, new }: Update<Stored<ChatUi>>) {
    let (old, new) = (old.as_deref(), new.as_deref());
    context.metrics.update_chat_ui(&key, old.map(|it| &it.status), new.map(|it| &it.status));
    if old.map(Stored::spec_version) != new.map(Stored::spec_version) {
        // A probe connects as the server's ChatUI would.
        if context.effective_config().current.settings.probes.covers(&key.namespace) {
            let specs = old.iter().chain(&new).flat_map(|chat_ui| &chat_ui.spec);
            let listed = specs.flat_map(|spec| &spec.mcp_refs);
            listed.for_each(|server| context.servers.requeue(&key.sibling(&server.name)));
        }
        context.requeue_dependents(&Dependency::ChatUi(key));
        let mut specs = old.iter().chain(&new).flat_map(|chat_ui| &chat_ui.spec);
        if specs.any(|spec| !spec.allowed_servers.is_empty()) {
            // The catalog's NetworkPolicy admits the ChatUIs that its servers are attached to.
            context.requeue_platform_config();
        }
    }
}

fn on_namespace(context: &Context, Update { key, old, new }: Update<MetadataOnly<Namespace>>) {
    if old.as_deref().map(KnownNamespace::of) != new.as_deref().map(KnownNamespace::of) {
        context.requeue_dependents(&Dependency::Namespace(key.name));
        if !context.available_catalog.read().is_empty() {
            context.requeue_platform_config();
        }
    }
}
