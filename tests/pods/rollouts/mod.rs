//! Rollouts under a real Deployment controller, garbage collector and namespace controller.
//!
//! The pods run a stand-in for LibreChat, `chat-chart/stand-in.sh`. The scenarios mostly wait, so
//! they run side by side, each in a namespace of its own.

mod chat;
mod deletion;
mod helm;
mod pace;
mod restart;
mod rollback;
mod upgrade;

use crate::harness::{Cluster, side_by_side};

/// Runs each function on a thread that is named after it.
macro_rules! run_scenarios {
    ($($scenario:path),* $(,)?) => {{
        let cluster = Cluster::install(&[]);
        let scenarios = [$((stringify!($scenario), $scenario as fn(&Cluster))),*];
        side_by_side(scenarios, |scenario| scenario(&cluster));
    }};
}

#[test]
fn a_change_that_fails_does_not_take_the_chat_down() {
    run_scenarios![
        rollback::a_base_that_crashes_the_pod_is_held_back,
        rollback::a_server_that_crashes_the_pod_is_held_back,
        rollback::the_owners_bad_image_causes_one_rollback,
        rollback::a_deleted_server_does_not_come_back,
        rollback::a_second_culprit_is_rolled_back_too,
        upgrade::pods_of_0_1_0_are_not_restarted_and_never_see_a_bad_change,
        helm::wait_fails_on_a_broken_chat_ui,
    ];
}

#[test]
fn edits_upgrades_and_deletions_reach_the_pods_in_order() {
    run_scenarios![
        pace::constant_edits_cause_five_rollouts_at_most,
        pace::constant_edits_cause_one_rollout_with_min_interval,
        pace::a_pod_that_starts_before_the_rollout_has_matching_variables,
        helm::helm_4_keeps_the_wiring_of_a_chart_with_bare_volumes,
        helm::helm_3_gets_no_pod_ready_without_a_config,
        deletion::a_deleted_namespace_leaves_no_copy_of_its_secret,
        deletion::a_deleted_chat_ui_leaves_no_copy_of_a_teams_secret,
    ];
}
