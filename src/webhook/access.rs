//! Asks the API server whether a requester may read a Secret.
//!
//! Only an allowed answer is cached, and only briefly: a new grant works at once, and a revoked one stops
//! working within seconds.

use std::time::{Duration, Instant};

use anyhow::Context;
use k8s_openapi::api::{
    authentication::v1::UserInfo,
    authorization::v1::{ResourceAttributes, SubjectAccessReview, SubjectAccessReviewSpec},
};
use kube::{Api, Client, api::PostParams};
use quick_cache::sync::Cache;
use serde_json::value::RawValue;
use tokio::{sync::Semaphore, time::timeout};

use crate::{api::parse, text::digest::digest};

const CACHE_TTL: Duration = Duration::from_secs(10);
const MAX_CACHED: usize = 4096;
/// Each call takes a connection of its own.
const MAX_CONCURRENT_CALLS: usize = 32;
/// Half of the API server's timeout, so that the user gets our message and not the API server's.
const TIMEOUT: Duration = Duration::from_secs(5);

pub struct AccessReviews {
    reviews: Api<SubjectAccessReview>,
    permits: Semaphore,
    /// By a digest of the whole identity and the Secret, so that an entry has a fixed size.
    allowed_at: Cache<Vec<u8>, Instant>,
}

impl AccessReviews {
    pub fn new(client: Client) -> Self {
        Self {
            reviews: Api::all(client),
            permits: Semaphore::new(MAX_CONCURRENT_CALLS),
            allowed_at: Cache::new(MAX_CACHED),
        }
    }

    pub fn was_allowed(&self, user: &RawValue, namespace: &str, name: &str) -> bool {
        let allowed_at = self.allowed_at.get(digest([user.get(), namespace, name]).as_ref());
        allowed_at.is_some_and(|time| time.elapsed() < CACHE_TTL)
    }

    pub async fn may_get(
        &self,
        user: &RawValue,
        namespace: &str,
        name: &str,
    ) -> anyhow::Result<bool> {
        let asked_at = Instant::now();
        let is_allowed = self.ask(parse(user)?, namespace, name).await?;
        if is_allowed {
            self.allowed_at.insert(digest([user.get(), namespace, name]).as_ref().into(), asked_at);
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
