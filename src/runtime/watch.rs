//! Watches that never end: a failure is logged and retried, and never looks like a deletion.

use std::{
    fmt::Debug,
    future::ready,
    pin::pin,
    sync::atomic::{AtomicU64, Ordering},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use futures::{Stream, StreamExt, TryStreamExt};
use kube::{
    Api, Resource, ResourceExt,
    api::{ListParams, WatchEvent, WatchParams},
    runtime::{
        WatchStreamExt,
        watcher::{self, Event, ExponentialBackoff},
    },
};
use serde::de::DeserializeOwned;
use tokio::time::{sleep, timeout};

use super::stored::PAGE_SIZE;
use crate::api::NamespacedName;

/// For retries of API calls. kube's default reaches a minute, and we would act on stale objects for
/// that long after the API server is back.
pub const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(250))
    .with_max_delay(Duration::from_secs(2))
    .with_jitter()
    .without_max_times();

/// The API server ends a watch after 290 seconds, so one that lasts longer has lost its connection.
const WATCH_TIMEOUT: Duration = Duration::from_secs(300);

static FAILURES: AtomicU64 = AtomicU64::new(0);

/// How often a watch of this process has failed.
pub fn failures() -> u64 {
    FAILURES.load(Ordering::Relaxed)
}

fn report_failure(url: &str, error: &dyn std::error::Error) {
    FAILURES.fetch_add(1, Ordering::Relaxed);
    tracing::warn!(url, %error, "watch failed; retrying");
}

/// What can be listed and watched.
pub trait Watchable: Resource + Clone + Debug + DeserializeOwned + Send + 'static {}

impl<K: Resource + Clone + Debug + DeserializeOwned + Send + 'static> Watchable for K {}

/// Lists the objects, then follows their changes.
pub fn events<K: Watchable>(
    api: Api<K>,
    config: watcher::Config,
) -> impl Stream<Item = Event<K>> + Send {
    let url = api.resource_url().to_owned();
    let page_size = config.page_size.map_or(PAGE_SIZE, |wanted| wanted.min(PAGE_SIZE));
    retrying(url, watcher::watcher(api, config.page_size(page_size)))
}

/// Follows one object, and yields `None` while it does not exist. An item may repeat after a relist.
///
/// It selects by name, so RBAC can grant `list` and `watch` on that object alone.
pub fn object<K: Watchable>(
    api: Api<K>,
    name: &str,
) -> impl Stream<Item = Option<K>> + Send + use<K> {
    retrying(format!("{}/{name}", api.resource_url()), watcher::watch_object(api, name))
}

fn retrying<T: Send>(
    url: String,
    events: impl Stream<Item = watcher::Result<T>> + Send,
) -> impl Stream<Item = T> + Send {
    events
        .backoff(ExponentialBackoff::from(BACKOFF))
        .filter_map(move |event| ready(event.inspect_err(|error| report_failure(&url, error)).ok()))
}

pub enum Change {
    /// This object was created, changed or deleted.
    Object(NamespacedName),
    /// The watch has started or restarted, so any object may have changed before now.
    Resync,
}

/// Reports which objects change from now on. Runs until it is dropped.
///
/// kube's watcher starts by listing every object. For Secrets and ConfigMaps that is most of a
/// cluster's data, since even their metadata can run to a megabyte, and we need none of it.
pub async fn changes<K: Watchable>(api: Api<K>, mut on_change: impl FnMut(Change)) {
    let (mut version, mut delays) = (None, BACKOFF.build());
    loop {
        match timeout(WATCH_TIMEOUT, follow(&api, &mut version, &mut on_change)).await {
            Ok(Err(error)) => {
                report_failure(api.resource_url(), &error);
                // 410: our version is too old. 504: it is too new, as after a restore of etcd.
                if matches!(&error, kube::Error::Api(status) if matches!(status.code, 410 | 504)) {
                    version = None;
                }
            }
            Ok(Ok(())) | Err(_) => delays = BACKOFF.build(),
        }
        sleep(delays.next().unwrap_or_default()).await;
    }
}

/// One watch request, from `version` or else from the present.
async fn follow<K: Watchable>(
    api: &Api<K>,
    version: &mut Option<String>,
    on_change: &mut impl FnMut(Change),
) -> kube::Result<()> {
    if version.is_none() {
        *version = api.list(&ListParams::default().limit(1)).await?.metadata.resource_version;
        on_change(Change::Resync);
    }
    let from = version.clone().unwrap_or_default();
    let mut events = pin!(api.watch(&WatchParams::default(), &from).await?);
    while let Some(event) = events.try_next().await? {
        match event {
            WatchEvent::Added(object)
            | WatchEvent::Modified(object)
            | WatchEvent::Deleted(object) => {
                *version = object.resource_version();
                on_change(Change::Object(NamespacedName::of(&object)));
            }
            WatchEvent::Bookmark(bookmark) => *version = Some(bookmark.metadata.resource_version),
            WatchEvent::Error(status) => return Err(kube::Error::Api(status)),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watch_is_retried_within_four_seconds_however_long_the_outage() {
        let delays: Vec<_> = BACKOFF.build().take(100).collect();
        assert!(delays.len() == 100 && delays.iter().all(|delay| delay.as_secs_f64() <= 4.0));
    }
}
