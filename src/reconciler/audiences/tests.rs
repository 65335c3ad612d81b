use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use serde_json::{Value, json};

use super::{
    overrides::{Lookup, Overrides, Principal, Term},
    record::{Reason, Record},
    steps::{Input, Step, steps},
    wanted::Wanted,
};
use crate::{
    api::{Audience, NamespacedName},
    rollout::Override,
};

/// LibreChat's database and our record of it. Every group exists unless `lookups` says otherwise.
#[derive(Default)]
struct World {
    wanted: BTreeMap<String, Wanted>,
    record: Record,
    found: Overrides,
    lookups: BTreeMap<Term, Lookup>,
}

fn chat_ui() -> NamespacedName {
    NamespacedName::new("chat", "main")
}

fn group(name: &str) -> Principal {
    Principal::new("group", name)
}

fn at(url: &str) -> Option<Value> {
    Some(json!({"url": url}))
}

impl World {
    fn with(groups: &[&str]) -> Self {
        let mut world = Self::default();
        world.want("hr", groups, at("old"));
        world.settle();
        world
    }

    fn want(&mut self, name: &str, groups: &[&str], entry: Option<Value>) {
        for name in groups {
            self.lookups.entry(Term::Group((*name).into())).or_insert(Lookup::Found(group(name)));
        }
        let audience =
            Audience { groups: groups.iter().map(|&it| it.into()).collect(), roles: Vec::new() };
        let wanted = Wanted::new(&chat_ui(), chat_ui().sibling(name), Override { audience, entry });
        self.wanted.insert(name.into(), wanted);
    }

    fn steps(&self) -> Vec<Step> {
        let Self { wanted, record, found, lookups } = self;
        steps(&Input { chat_ui: &chat_ui(), wanted, record, found, lookups })
    }

    /// Makes at most this many calls, as a reconciler that is then killed would. Returns them.
    fn run(&mut self, max_calls: usize) -> Vec<String> {
        let mut calls = Vec::new();
        for step in self.steps() {
            if step.has_calls() {
                self.record.set(&step.name, Some(step.during.clone()));
            }
            let values = self.found.by_server.entry(step.name.clone()).or_default();
            let removals = step.remove.iter().map(|principal| ('-', principal));
            for (sign, principal) in removals.chain(step.write.iter().map(|it| ('+', it))) {
                if calls.len() == max_calls {
                    return calls;
                }
                match sign {
                    '-' => values.remove(principal),
                    _ => values.insert(principal.clone(), step.entry.clone()),
                };
                calls.push(format!("{sign}{} {}", step.name, principal.kind_and_id().1));
            }
            self.record.set(&step.name, step.after);
        }
        calls
    }

    fn settle(&mut self) -> Vec<String> {
        let calls = self.run(usize::MAX);
        assert!(self.run(usize::MAX).is_empty(), "a second round writes nothing");
        calls
    }

    fn values(&mut self) -> &mut BTreeMap<Principal, Value> {
        self.found.by_server.entry("hr".into()).or_default()
    }

    fn reason(&self) -> Option<Reason> {
        self.record.servers["hr"].problem.as_ref().map(|problem| problem.reason)
    }
}

#[test]
fn a_changed_audience_touches_only_the_groups_that_differ() {
    let mut world = World::with(&["a", "b"]);
    world.want("hr", &["b", "c"], at("old"));
    assert_eq!(world.settle(), ["-hr a", "+hr c"]);
    assert_eq!(
        world.values()[&group("c")],
        json!({"url": "old", "startup": false, "mcpGateChatUI": "chat/main"})
    );
}

#[test]
fn the_old_entry_is_removed_everywhere_before_the_new_one_is_written() {
    let mut world = World::with(&["a", "b"]);
    world.want("hr", &["a", "b"], at("new"));
    assert_eq!(world.settle(), ["-hr a", "-hr b", "+hr a", "+hr b"]);
}

#[test]
fn while_the_pods_differ_a_group_can_lose_the_server_but_none_gains_it() {
    let mut world = World::with(&["a", "b"]);
    world.want("hr", &["b", "c"], None);
    assert_eq!(world.settle(), ["-hr a"]);
}

#[test]
fn a_server_that_is_taken_away_goes_first() {
    let mut world = World::with(&["a"]);
    world.wanted.clear();
    world.want("crm", &["a"], at("crm"));
    assert_eq!(world.settle(), ["-hr a", "+crm a"]);
    assert!(!world.record.servers.contains_key("hr"));
}

#[test]
fn an_entry_that_was_deleted_or_edited_is_repaired() {
    let mut world = World::with(&["a", "b", "c"]);
    world.values().remove(&group("a"));
    world.values().insert(group("b"), json!({"url": "edited"}));
    assert_eq!(world.settle(), ["-hr b", "+hr a", "+hr b"]);
}

#[test]
fn calls_that_may_have_missed_a_pod_are_repeated() {
    let mut world = World::with(&["a"]);
    world.want("hr", &["b", "c"], at("old"));
    assert_eq!(world.run(2), ["-hr a", "+hr b"]);
    assert_eq!(world.settle(), ["-hr a", "+hr b", "+hr c"]);
}

#[test]
fn an_entry_is_known_by_its_mark_when_the_record_is_lost() {
    let mut world = World::with(&["a"]);
    (world.record, world.wanted) = Default::default();
    world.values().insert(group("b"), json!({"mcpGateChatUI": "chat/other"}));
    assert_eq!(world.settle(), ["-hr a"]);
}

#[test]
fn a_group_that_is_gone_or_ambiguous_loses_the_server_and_the_others_keep_it() {
    for (lookup, reason) in [
        (Lookup::NotFound, Reason::AudienceNotFound),
        (Lookup::Ambiguous, Reason::AudienceAmbiguous),
    ] {
        let mut world = World::with(&["a", "b"]);
        world.lookups.insert(Term::Group("a".into()), lookup);
        assert_eq!(world.settle(), ["-hr a"]);
        assert_eq!(world.reason(), Some(reason));
    }
}

#[test]
fn a_failed_lookup_takes_nothing_away_unless_the_audience_has_changed() {
    let mut world = World::with(&["a", "b"]);
    world.lookups.insert(Term::Group("a".into()), Lookup::Failed("500".into()));
    assert!(world.settle().is_empty());
    assert_eq!(world.reason(), Some(Reason::AdminApiFailed));
    world.want("hr", &["a"], at("old"));
    assert_eq!(world.settle(), ["-hr a", "-hr b"]);
}

#[test]
fn nothing_is_written_beside_somebody_elses_server_of_the_same_name() {
    let mut world = World::with(&["a"]);
    world.values().insert(Principal::new("role", "USER"), json!({"url": "theirs"}));
    assert_eq!(world.settle(), ["-hr a"]);
    assert_eq!((world.reason(), world.values().len()), (Some(Reason::AdminApiFailed), 1));
}

#[test]
fn an_inactive_config_and_an_entry_that_librechat_would_change_are_reported() {
    let mut world = World::with(&["a"]);
    world.found.inactive.insert(group("a"));
    assert!(world.settle().is_empty());
    assert_eq!(world.reason(), Some(Reason::AdminApiFailed));

    let mut world = World::default();
    world.want("hr", &["a"], Some(json!({"headers": {"X.Team": "hr"}})));
    assert!(world.settle().is_empty());
    assert_eq!(world.reason(), Some(Reason::AdminApiFailed));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_crash_leaves_an_unrecorded_key_or_two_versions(
        edits in prop::collection::vec(
            (prop::sample::subsequence(vec!["a", "b", "c"], 0..=3), prop::option::of(0..2_u8), 0..7_usize),
            1..8,
        ),
    ) {
        let mut world = World::default();
        for (groups, version, max_calls) in edits {
            world.want("hr", &groups, version.and_then(|version| at(&version.to_string())));
            world.run(max_calls);
            let values = world.values().clone();
            prop_assert!(BTreeSet::from_iter(values.values().map(Value::to_string)).len() <= 1);
            prop_assert!(values.keys().all(|it| world.record.servers["hr"].principals.contains(it)));
        }
        world.wanted.clear();
        world.settle();
        prop_assert!(world.values().is_empty() && world.record.servers.is_empty());
    }
}
