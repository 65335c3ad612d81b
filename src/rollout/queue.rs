//! Which of the waiting changes go out together.
//!
//! Changes that failed together are retried in halves. A namespace whose own changes failed goes
//! alone and takes turns with the rest, so it cannot hold up another namespace again.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    pace::later,
    revision::{BASE, Parts},
};

const FIRST_BACKOFF: Duration = Duration::from_secs(10);
const MAX_BACKOFF: Duration = Duration::from_secs(3600);
const FORGIVEN_AFTER: Duration = Duration::from_secs(24 * 3600);

pub type Names = BTreeSet<String>;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Queue {
    /// The halves of failed rollouts, the next one first.
    retries: Vec<Names>,
    /// The namespaces whose last change failed.
    penalties: BTreeMap<String, Penalty>,
    /// Whether the last rollout was one of theirs.
    went_alone: bool,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
struct Penalty {
    failures: u32,
    until: Timestamp,
}

#[derive(Default)]
pub struct Batch {
    pub names: Names,
    /// A retry does not wait for the pace.
    pub is_retry: bool,
    pub is_alone: bool,
}

/// The changes that could go out now.
pub struct Candidates<'a> {
    pub edits: &'a Names,
    pub has_removals: bool,
    pub parts: &'a Parts,
    pub is_pace_open: bool,
    pub last_paced: Option<Timestamp>,
}

impl Queue {
    pub fn backoff(&self, owner: &str, now: Timestamp) -> Option<Timestamp> {
        self.penalties.get(owner).map(|penalty| penalty.until).filter(|until| *until > now)
    }

    pub fn has_failed(&self, owner: &str) -> bool {
        self.penalties.contains_key(owner)
    }

    /// Drops what no longer waits.
    pub fn prune(&mut self, edits: &Names, now: Timestamp) {
        self.forget(|name| !edits.contains(name));
        self.penalties.retain(|_, penalty| now < later(penalty.until, FORGIVEN_AFTER));
    }

    fn forget(&mut self, is_done: impl Fn(&String) -> bool) {
        self.retries.iter_mut().for_each(|half| half.retain(|name| !is_done(name)));
        self.retries.retain(|half| !half.is_empty());
    }

    pub fn choose(&self, candidates: &Candidates) -> Batch {
        let Candidates { edits, parts, .. } = candidates;
        let penalty = |name: &String| self.penalties.get_key_value(&parts.get(name)?.owner);
        let retry_among = |names: &Names| {
            let mut halves = self.retries.iter().map(|half| half & names);
            halves.find(|half| !half.is_empty())
        };
        let others = Names::from_iter(edits.iter().filter(|name| penalty(name).is_none()).cloned());
        if let Some(names) = retry_among(&others) {
            return Batch { names, is_retry: true, is_alone: false };
        }
        let has_others = !others.is_empty() || candidates.has_removals;
        let others = Batch { names: others, ..Batch::default() };
        let Some((owner, Penalty { until, .. })) =
            edits.iter().filter_map(penalty).min_by_key(|(_, it)| it.until)
        else {
            return others;
        };
        let own =
            Names::from_iter(edits.iter().filter(|name| parts[*name].owner == *owner).cloned());
        let retry = retry_among(&own);
        let have_others_gone = !self.went_alone && candidates.last_paced > Some(*until);
        let is_slot_unused = retry.is_some() && !candidates.is_pace_open;
        if has_others && !have_others_gone && !is_slot_unused {
            return others;
        }
        Batch { is_retry: retry.is_some(), names: retry.unwrap_or(own), is_alone: true }
    }

    pub fn start(&mut self, batch: &Batch) {
        self.went_alone = batch.is_alone;
    }

    /// `parts` is the revision that has passed with these changes.
    pub fn pass(&mut self, names: &Names, parts: &Parts, wanted: &Parts) {
        self.forget(|name| names.contains(name));
        let retried = self.retries.iter().flatten().filter_map(|name| wanted.get(name));
        let still_suspect = BTreeSet::from_iter(retried.map(|version| &version.owner));
        for owner in
            names.iter().map(|name| &parts[name].owner).filter(|it| !still_suspect.contains(it))
        {
            self.penalties.remove(owner);
        }
    }

    /// `owner` is set if all the changes are one namespace's.
    pub fn fail(&mut self, names: &Names, owner: Option<&str>, wanted: &Parts, now: Timestamp) {
        self.forget(|name| names.contains(name));
        if let Some(owner) = owner {
            let penalty =
                self.penalties.entry(owner.into()).or_insert(Penalty { failures: 0, until: now });
            penalty.until = now;
            if names.len() == 1 {
                let backoff = FIRST_BACKOFF.saturating_mul(4_u32.saturating_pow(penalty.failures));
                *penalty = Penalty {
                    failures: penalty.failures.saturating_add(1),
                    until: later(now, backoff.min(MAX_BACKOFF)),
                };
                return;
            }
        }
        // Namespaces are told apart first. The base goes by itself, since nothing can go without one.
        let owned = names.iter().filter_map(|name| Some((&wanted.get(name)?.owner, name)));
        let key = |(its, name): (&String, &String)| {
            if owner.is_some() { name.clone() } else { its.clone() }
        };
        let keys = Vec::from_iter(BTreeSet::from_iter(owned.clone().map(key)));
        let middle = keys.get(if names.contains(BASE) { 1 } else { keys.len() / 2 });
        let (first, second): (Vec<_>, Vec<_>) =
            owned.partition(|it| middle.is_none_or(|middle| key(*it) < *middle));
        let halves = [first, second]
            .map(|half| Names::from_iter(half.into_iter().map(|(_, name)| name.clone())));
        self.retries.splice(..0, halves.into_iter().filter(|half| !half.is_empty()));
    }
}
