//! Rollouts under a real Deployment controller, garbage collector and namespace controller.
//!
//! The pods run a stand-in for LibreChat, `chat-chart/stand-in.sh`. The scenarios mostly wait, so
//! they run side by side, each in a namespace of its own.

mod blame;
pub mod chat;
mod control;
mod deletion;
mod helm;
mod pace;
mod restart;
mod rollback;
mod upgrade;

use std::{env, thread, time::Instant};

use regex::Regex;

use crate::harness::{Cluster, side_by_side};

/// Runs each function on a thread that is named after it. `PODS_SCENARIOS` may hold a regular
/// expression that picks some.
macro_rules! run_scenarios {
    ($($scenario:path),* $(,)?) => {{
        let cluster = Cluster::install(&[]);
        let scenarios = [$((stringify!($scenario), $scenario as fn(&Cluster))),*];
        let picked = Regex::new(&env::var("PODS_SCENARIOS").unwrap_or_default()).unwrap();
        let scenarios = Vec::from_iter(scenarios.into_iter().filter(|it| picked.is_match(it.0)));
        assert!(!scenarios.is_empty(), "PODS_SCENARIOS picks none of this test's");
        side_by_side(scenarios, |scenario| {
            let start = Instant::now();
            scenario(&cluster);
            println!("{} passed in {:.0?}", thread::current().name().unwrap(), start.elapsed());
        });
    }};
}

#[test]
fn a_change_that_fails_does_not_take_the_chat_down() {
    run_scenarios![
        rollback::a_base_that_fails_is_held_back,
        rollback::a_server_that_fails_is_left_out,
        rollback::a_deleted_server_does_not_come_back,
        rollback::without_a_readiness_probe_a_crashing_revision_is_not_good,
        blame::one_bad_change_among_eight_costs_only_itself,
        blame::teams_that_keep_failing_hold_up_nobody,
        blame::a_base_is_not_blamed_for_a_server,
        blame::the_owners_bad_rollouts_blame_nobody,
        blame::scaling_up_late_in_a_rollout_blames_nobody,
        helm::wait_fails_on_a_broken_chat_ui,
    ];
}

#[test]
fn edits_upgrades_and_deletions_reach_the_pods_in_order() {
    run_scenarios![
        pace::constant_edits_keep_to_the_default_pace,
        pace::constant_edits_cause_one_rollout_with_min_interval,
        pace::a_pod_that_starts_before_the_rollout_has_matching_variables,
        control::a_block_waits_for_nothing_and_takes_nothing_along,
        control::a_team_can_wait_until_its_rotation_is_live,
        helm::helm_4_keeps_the_wiring_of_a_chart_with_bare_volumes,
        helm::helm_3_gets_no_pod_ready_without_a_config,
        deletion::a_deleted_namespace_leaves_no_copy_of_its_secret,
        deletion::a_deleted_chat_ui_leaves_the_base_config_and_no_credential,
        deletion::no_pod_lacks_a_config_when_the_consent_moves_or_is_withdrawn,
        upgrade::a_chat_of_0_1_0_restarts_once,
        upgrade::a_chat_of_0_2_0_does_not_restart,
        upgrade::a_shared_chat_of_0_2_0_restarts_once,
    ];
}
