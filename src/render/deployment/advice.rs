//! What a Deployment's owner should change. None of it keeps the Deployment from being wired.

use super::{
    environment::{DOMAIN_SERVER, USE_REDIS},
    target::Target,
};
use crate::{endpoint::Endpoint, render::config::Config};

pub struct Advice {
    pub reason: &'static str,
    pub problem: &'static str,
    pub remedy: &'static str,
}

const PROBE_TOO_EARLY: Advice = Advice {
    reason: "ReadinessProbeTooEarly",
    problem: "the readiness probe asks /health, which answers up to 30 seconds before chats work",
    remedy: "use /readyz",
};
const NO_REDIS: Advice = Advice {
    reason: "RedisRequired",
    problem: "an OAuth sign-in fails if its callback reaches another replica",
    remedy: "set up Redis and USE_REDIS=true, or run one replica",
};
const PROXY_CATCHES_SERVICES: Advice = Advice {
    reason: "ProxyCatchesServices",
    problem: "the container's variables send requests for in-cluster servers to a proxy",
    remedy: "use HTTP_PROXY with `.svc` in NO_PROXY, since LibreChat ignores NO_PROXY for PROXY",
};
const RECREATE: Advice = Advice {
    reason: "RecreateStrategy",
    problem: "with the Recreate strategy, the chat is down during every rollout",
    remedy: "use RollingUpdate",
};
const NO_PROBE: Advice = Advice {
    reason: "ReadinessProbeMissing",
    problem: "without a readiness probe, a new pod replaces the old one before it has started",
    remedy: "add one on /readyz",
};

impl Target {
    /// `config` is `None` if some of the container's variables could not be read.
    pub fn advice(&self, config: Option<&Config>) -> Vec<Advice> {
        let (spec, probe) =
            (self.deployment.spec.as_ref(), self.container.readiness_probe.as_ref());
        let path = probe.and_then(|probe| probe.http_get.as_ref()?.path.as_deref());
        let servers = || config.into_iter().flat_map(|config| config.servers.values());
        let lacks_redis = spec.and_then(|spec| spec.replicas) > Some(1)
            && servers().any(|part| part.settings.contains_key(DOMAIN_SERVER))
            && !self.is_on(USE_REDIS);
        let (proxy, direct) = (self.proxy(), servers().filter(|it| it.entry["proxy"].is_null()));
        let mut urls = direct.filter_map(|part| Endpoint::parse(part.entry["url"].as_str()?).ok());
        let strategy = spec.and_then(|spec| spec.strategy.as_ref()?.type_.as_deref());
        let all = [
            (PROBE_TOO_EARLY, path.is_some_and(|it| it.trim_end_matches('/').ends_with("/health"))),
            (NO_REDIS, lacks_redis),
            (
                PROXY_CATCHES_SERVICES,
                urls.any(|url| url.host().is_service() && proxy.carries(&url)),
            ),
            (RECREATE, strategy == Some("Recreate")),
            (NO_PROBE, probe.is_none()),
        ];
        all.into_iter().filter_map(|(advice, applies)| applies.then_some(advice)).collect()
    }
}
