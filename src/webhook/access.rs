//! Asks the API server whether a requester may read a Secret.
//!
//! Only an allowed answer is cached, and only briefly: a new grant works at once, and a revoked one stops
//! working within seconds.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use anyhow::Context;
use aws_lc_rs::digest::{self, SHA256};
use k8s_openapi::api::{
    authentication::v1::UserInfo,
    authorization::v1::{ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec},
};
use kube::{Api, Client, api::PostParams};
use parking_lot::Mutex;
use serde_json::value::RawValue;
use tokio::{sync::Semaphore, time::timeout};

use crate::api::parse;

const CACHE_TTL: Duration = Duration::from_secs(10);
const MAX_CACHED: usize = 4096;
/// Each call takes a connection of its own.
const CALLS_AT_ONCE: usize = 32;
/// Half of the time that the API server gives us, so that the user reads our explanation.
const TIMEOUT: Duration = Duration::from_secs(5);

/// A digest of the whole identity and the Secret, so that an entry has a fixed size.
type CacheKey = [u8; 32];

pub struct AccessReviews {
    reviews: Api<SubjectAccessReview>,
    permits: Semaphore,
    allowed_at: Mutex<HashMap<CacheKey, Instant>>,
}

impl AccessReviews {
    pub fn new(client: Client) -> Self {
        Self {
            reviews: Api::all(client),
            permits: Semaphore::new(CALLS_AT_ONCE),
            allowed_at: Mutex::default(),
        }
    }

    pub async fn may_get(
        &self,
        user: &RawValue,
        namespace: &str,
        name: &str,
    ) -> anyhow::Result<bool> {
        let (cache_key, asked_at) = (cache_key([user.get(), namespace, name]), Instant::now());
        if self.allowed_at.lock().get(&cache_key).is_some_and(|&at| asked_at < at + CACHE_TTL) {
            return Ok(true);
        }
        // Boxed, so that a cached answer does not pay for the size of this future.
        let is_allowed = Box::pin(self.ask(parse(user)?, namespace, name)).await?;
        if is_allowed {
            let mut allowed_at = self.allowed_at.lock();
            if allowed_at.len() >= MAX_CACHED {
                allowed_at.clear();
            }
            allowed_at.insert(cache_key, asked_at);
        }
        Ok(is_allowed)
    }

    async fn ask(&self, user: UserInfo, namespace: &str, name: &str) -> anyhow::Result<bool> {
        let spec = SubjectAccessReviewSpec {
            user: user.username,
            uid: user.uid,
            groups: user.groups,
            extra: user.extra,
            resource_attributes: Some(ResourceAttributes {
                verb: Some("get".into()),
                version: Some("v1".into()),
                resource: Some("secrets".into()),
                namespace: Some(namespace.into()),
                name: Some(name.into()),
                ..Default::default()
            }),
            non_resource_attributes: None,
        };
        let review = SubjectAccessReview { spec, ..Default::default() };
        let call = async {
            let _permit = self.permits.acquire().await;
            self.reviews.create(&PostParams::default(), &review).await
        };
        let answer =
            timeout(TIMEOUT, call).await.context("the API server did not answer in time")??;
        Ok(answer.status.is_some_and(|status| status.allowed))
    }
}

fn cache_key(parts: [&str; 3]) -> CacheKey {
    let mut digest = digest::Context::new(&SHA256);
    for part in parts {
        digest.update(&part.len().to_le_bytes());
        digest.update(part.as_bytes());
    }
    let mut cache_key = CacheKey::default();
    cache_key.copy_from_slice(digest.finish().as_ref());
    cache_key
}
