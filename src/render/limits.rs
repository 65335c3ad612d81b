//! Leaves out servers until the config fits in a ConfigMap, and its variables in a process.
//!
//! The largest server of the namespace that uses the most goes first. So one server never removes a
//! smaller one of its namespace, and one team cannot crowd out a team that uses less.

use std::collections::{BTreeMap, BTreeSet};

use super::{config::Config, part::Part};
use crate::policy::{Reason, Unwired};

/// A ConfigMap holds 1 MiB.
pub const MAX_FILE_BYTES: usize = 1_000_000;
/// A process's whole environment may be as small as 2 MiB, and LibreChat has its own to fit in.
pub const MAX_VARIABLE_BYTES: usize = 500_000;
/// Linux limits one variable to 128 KiB, and one lists the names of all that overrides use.
const MAX_OVERRIDE_NAME_BYTES: usize = 120_000;

const FILE: &str = "librechat.yaml would pass a ConfigMap's 1 MB; shorten this server's texts";
const VARIABLES: &str = "LibreChat's variables would pass 500 KB; shrink this server's Secrets";

/// The servers that were taken out, by name.
pub type Evicted = Vec<(String, Unwired)>;

impl Config {
    /// Keeps as many servers as possible.
    pub fn fit(&mut self, evicted: &mut Evicted) {
        self.fit_variables(evicted);
        // Most files are too small to be worth measuring. Both allowlists repeat a server's hosts.
        let entry_bytes: usize = self.servers.values().map(|part| part.file_bytes).sum();
        if 4 * entry_bytes + self.base.file_bytes() <= MAX_FILE_BYTES / 2 {
            return;
        }
        let other_bytes = |config: &Self, is_kept: &dyn Fn(&str) -> bool| {
            let limited =
                config.servers.iter().filter(|it| it.1.audience.is_some() && is_kept(it.0));
            let ca_bundle = config.base.base.ca_bundle.as_ref();
            limited.map(|(_, part)| part.file_bytes).sum::<usize>()
                + ca_bundle.map_or(0, String::len)
        };
        if self.file().len() + other_bytes(self, &|_| true) <= MAX_FILE_BYTES {
            return;
        }
        let ranked = self.rank(|part| part.file_bytes);
        let fits = |count: &usize| {
            let kept = BTreeSet::from_iter(ranked[..*count].iter().map(|(_, name)| name.as_str()));
            let is_kept = |name: &str| kept.contains(name);
            self.file_with(is_kept).len() + other_bytes(self, &is_kept) <= MAX_FILE_BYTES
        };
        let kept = Vec::from_iter(1..=ranked.len()).partition_point(fits);
        self.evict(&ranked[kept..], FILE, evicted);
    }

    /// A cheaper [`Self::fit`], by the parts' own sizes.
    pub fn fit_roughly(&mut self, evicted: &mut Evicted) {
        self.fit_variables(evicted);
        self.fit_sum(|part| part.file_bytes, MAX_FILE_BYTES, FILE, evicted);
    }

    fn fit_variables(&mut self, evicted: &mut Evicted) {
        self.fit_sum(|part| part.variables.bytes(), MAX_VARIABLE_BYTES, VARIABLES, evicted);
        let name_bytes = |part: &Part| {
            let names = part.variables.names().filter(|_| part.audience.is_some());
            names.map(|name| name.len() + 1).sum()
        };
        self.fit_sum(name_bytes, MAX_OVERRIDE_NAME_BYTES, VARIABLES, evicted);
    }

    fn fit_sum(
        &mut self,
        size: fn(&Part) -> usize,
        limit: usize,
        why: &str,
        evicted: &mut Evicted,
    ) {
        if self.servers.values().map(size).sum::<usize>() > limit {
            let (ranked, mut sum) = (self.rank(size), 0);
            let fitting = ranked.iter().take_while(|(size, _)| {
                sum += size;
                sum <= limit
            });
            self.evict(&ranked[fitting.count()..], why, evicted);
        }
    }

    fn evict(&mut self, servers: &[(usize, String)], why: &str, evicted: &mut Evicted) {
        for (_, name) in servers.iter().filter(|(size, _)| *size > 0) {
            self.servers.remove(name);
            evicted.push((name.clone(), Unwired::new(Reason::ConfigTooLarge, why)));
        }
    }

    /// The size and name of each server, the last to be left out first.
    fn rank(&self, size: fn(&Part) -> usize) -> Vec<(usize, String)> {
        let sizes = self.servers.iter().map(|(name, it)| (size(it), name, &it.server.namespace));
        // What a namespace uses at the moment when this server is its largest.
        let mut used = BTreeMap::<_, usize>::new();
        let by_use = BTreeSet::from_iter(sizes).into_iter().map(|(size, name, namespace)| {
            let used = used.entry(namespace).or_default();
            *used += size;
            (*used, size, name)
        });
        BTreeSet::from_iter(by_use)
            .into_iter()
            .map(|(_, size, name)| (size, name.clone()))
            .collect()
    }
}
