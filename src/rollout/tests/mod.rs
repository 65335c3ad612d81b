//! A model test of [`next`](super::next): seeded sequences of what teams, admins, the Deployment's
//! owner and the cluster can do, with every guarantee checked at every step.

mod cluster;
mod guarantees;
mod teams;
mod world;

use self::{
    guarantees::Broken,
    world::{Fault, World},
};

/// `make test-model` sets it.
fn sequences() -> u64 {
    std::env::var("MCP_GATE_SEQUENCES").map_or(1000, |count| count.parse().unwrap())
}

#[test]
fn every_guarantee_holds_in_every_sequence() {
    let (mut failed_rollouts, mut longest_wait) = (0, 0);
    for seed in 0..sequences() {
        let mut world = World::new(seed, None);
        if let Err(broken) = world.run() {
            let mut again = World::new(seed, None);
            again.is_traced = true;
            _ = again.run();
            panic!("seed {seed}: {broken:?}");
        }
        failed_rollouts += world.guarantees.failed_rollouts;
        longest_wait = longest_wait.max(world.guarantees.longest_wait);
    }
    println!("{failed_rollouts} rollouts failed; no sound change waited for over {longest_wait}");
    assert!(failed_rollouts > sequences(), "too few rollouts fail to show anything");
}

#[test]
fn the_model_catches_each_fault_of_a_design_that_guesses() {
    for (fault, expected) in [
        (Fault::TrustsTheChangeAfterARollback, Broken::CrashingConfigIsTrusted),
        (Fault::BlamesEverythingInTheRollout, Broken::SoundChangeIsBlamed),
        (Fault::JudgesByCounters, Broken::SoundChangeIsBlamed),
    ] {
        let is_caught = |seed| World::new(seed, Some(fault)).run() == Err(expected);
        assert!((0..1000).any(is_caught), "{fault:?}");
    }
}
