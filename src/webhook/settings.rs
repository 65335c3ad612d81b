//! The license and the PlatformConfig as last seen, so that no review has to read them.

use std::sync::Arc;

use futures::{Stream, StreamExt, stream::BoxStream};
use kube::{Client, Resource, ResourceExt};
use tokio::sync::watch;

use crate::{
    api,
    license::{Installed, PublicKey, Timeline},
    runtime::{platform, stored::Stored},
};

pub struct WatchedSettings {
    pub license: Latest<Timeline>,
    pub platform: Latest<api::Settings>,
}

impl WatchedSettings {
    /// Returns once both watches have synced, and follows them from then on.
    pub async fn follow(client: Client, key: Option<PublicKey>) -> Option<Self> {
        let license = Latest::follow(platform::watch_license(client.clone()), move |secret| {
            let installed = Installed::read(secret.as_ref(), key.as_ref());
            if let Installed::Invalid(reason) = installed {
                tracing::warn!(%reason, "the license is invalid");
            }
            Timeline::new(&installed)
        });
        let mut settings = api::Settings::default();
        let platform = Latest::follow(platform::watch_config(client), move |config| {
            match config {
                None => settings = api::Settings::default(),
                Some(Stored { spec: Ok(spec), .. }) => settings = spec.mcp,
                // The last readable settings stay, or else the defaults, which enforce every rule.
                Some(Stored { spec: Err(finding), .. }) => {
                    tracing::error!(%finding, "cannot read the PlatformConfig")
                }
            }
            settings.clone()
        });
        let (license, platform) = tokio::join!(license, platform);
        Some(Self { license: license?, platform: platform? })
    }
}

pub struct Latest<T>(watch::Receiver<Arc<T>>);

impl<T: Send + Sync + 'static> Latest<T> {
    pub fn get(&self) -> Arc<T> {
        self.0.borrow().clone()
    }

    #[cfg(test)]
    pub fn fixed(value: T) -> Self {
        Self(watch::channel(Arc::new(value)).1)
    }

    async fn follow<K: Resource<DynamicType = ()> + Send + 'static>(
        objects: impl Stream<Item = Option<K>> + Send + 'static,
        mut read: impl FnMut(Option<K>) -> T + Send + 'static,
    ) -> Option<Self> {
        let mut changes: BoxStream<_> = Box::pin(objects.map(move |object| {
            (object.as_ref().and_then(K::resource_version), Arc::new(read(object)))
        }));
        // Log after the change, so that the line means that reviews now use the new settings.
        let log = |version: Option<String>| {
            tracing::info!(kind = &*K::kind(&()), version, "settings changed");
        };
        let (version, first) = changes.next().await?;
        let (sender, receiver) = watch::channel(first);
        log(version);
        tokio::spawn(async move {
            while let Some((version, value)) = changes.next().await {
                sender.send_replace(value);
                log(version);
            }
        });
        Some(Self(receiver))
    }
}
