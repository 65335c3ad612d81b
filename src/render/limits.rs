//! Leaves out servers until the config fits in a ConfigMap, and its variables in a process.
//!
//! The largest server of the namespace that uses the most goes first. So one server never removes a
//! smaller one of its namespace, and one team cannot crowd out a team that uses less.

use std::collections::BTreeMap;

use serde_json::json;

use super::{entry, tool_rules, wired::Wired};
use crate::{
    librechat::config::SERVERS,
    policy::{Chat, Reason, Unwired},
    yaml,
};

pub struct Limit {
    bytes: usize,
    size: fn(&Wired, &Chat) -> usize,
    message: &'static str,
}

/// A ConfigMap holds 1 MiB.
pub const CONFIG: Limit = Limit {
    bytes: 1_000_000,
    size: |wired, chat| {
        // Nested as in the file, because indentation can be most of a text of short lines.
        let nested = json!({SERVERS: {&wired.server.server_name: entry::entry(wired, chat).0}});
        yaml::write(&nested).len() + tool_rules::size(wired)
    },
    message: "librechat.yaml would pass a ConfigMap's 1 MB; shorten this server's texts",
};

/// A process's whole environment may be as small as 2 MiB, and LibreChat has its own to fit in.
pub const ENVIRONMENT: Limit = Limit {
    bytes: 500_000,
    size: |wired, chat| entry::entry(wired, chat).1.size(),
    message: "LibreChat's variables would pass 500 KB; shrink this server's Secrets",
};

impl Limit {
    /// Keeps as many servers as possible. `total` measures the result for some of them.
    pub fn enforce(
        &self,
        chat: &Chat,
        wiring: &mut [Result<Wired, Unwired>],
        total: impl Fn(Vec<&Wired>) -> usize,
    ) {
        let ranked = self.rank(chat, wiring);
        let fits = |count: &usize| {
            let kept =
                ranked[..*count].iter().filter_map(|(_, index)| wiring[*index].as_ref().ok());
            total(kept.collect()) <= self.bytes
        };
        let kept = Vec::from_iter(1..=ranked.len()).partition_point(fits);
        self.leave_out(wiring, &ranked[kept..]);
    }

    pub fn is_exceeded_by(&self, bytes: usize) -> bool {
        bytes > self.bytes
    }

    /// As [`Self::enforce`], by the sum of the servers' own sizes. Returns that sum.
    pub fn enforce_on_sum(&self, chat: &Chat, wiring: &mut [Result<Wired, Unwired>]) -> usize {
        let (ranked, mut sum) = (self.rank(chat, wiring), 0);
        let fitting = ranked.iter().take_while(|(size, _)| {
            let fits = sum + size <= self.bytes;
            sum += if fits { *size } else { 0 };
            fits
        });
        self.leave_out(wiring, &ranked[fitting.count()..]);
        sum
    }

    fn leave_out(&self, wiring: &mut [Result<Wired, Unwired>], servers: &[(usize, usize)]) {
        for (_, index) in servers.iter().filter(|(size, _)| *size > 0) {
            wiring[*index] = Err(Unwired::new(Reason::ConfigTooLarge, self.message));
        }
    }

    /// The size and index of each wired server, the last to be left out first.
    fn rank(&self, chat: &Chat, wiring: &[Result<Wired, Unwired>]) -> Vec<(usize, usize)> {
        let wired = wiring.iter().enumerate().filter_map(|(i, it)| Some((i, it.as_ref().ok()?)));
        let mut by_size: Vec<_> =
            wired.map(|(index, it)| ((self.size)(it, chat), index, &it.namespace)).collect();
        by_size.sort_unstable();
        // What a namespace uses at the moment when this server is its largest.
        let mut used = BTreeMap::<_, usize>::new();
        let by_use = by_size.into_iter().map(|(size, index, namespace)| {
            let used = used.entry(namespace).or_default();
            *used += size;
            (*used, size, index)
        });
        let mut by_use: Vec<_> = by_use.collect();
        by_use.sort_unstable();
        by_use.into_iter().map(|(_, size, index)| (size, index)).collect()
    }
}

/// Collects a ChatUI's servers in bounded memory, however many share the same large Secret.
#[derive(Default)]
pub struct BoundedWiring {
    pub wiring: Vec<Result<Wired, Unwired>>,
    bytes: usize,
}

impl BoundedWiring {
    /// Several times what can be rendered.
    const TRIM_AT: usize = 8_000_000;

    pub fn push(&mut self, chat: &Chat, wired: Result<Wired, Unwired>) {
        if let Ok(wired) = &wired {
            self.bytes += (CONFIG.size)(wired, chat) + (ENVIRONMENT.size)(wired, chat);
        }
        self.wiring.push(wired);
        if self.bytes > Self::TRIM_AT {
            self.bytes = ENVIRONMENT.enforce_on_sum(chat, &mut self.wiring)
                + CONFIG.enforce_on_sum(chat, &mut self.wiring);
        }
    }
}
