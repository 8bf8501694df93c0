//! A seeded simulation: a whole server in one process, on a virtual clock and a disk that fails and loses power.
//!
//! A world is one data folder with its clients, through many faults. Each runs in a process of its own, so that its seed
//! alone decides all that happens in it.

#![cfg(target_os = "linux")]

mod checks;
mod clients;
mod disk;
mod machine;
mod system_calls;
mod visitors;
mod world;

use std::process::Command;

const FAULTS_PER_WORLD: u64 = 50;
const OUTCOME: &str = "outcome: ";

fn number(variable: &str, default: u64) -> u64 {
    std::env::var(variable).map_or(default, |text| text.parse().expect("it must be a number"))
}

/// Gives the world's summary, or all that it printed if it failed.
fn run_world(seed: u64, faults: u64, fail_point: &str) -> Result<String, String> {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "one_world", "--ignored", "--nocapture"])
        .envs([("SIMULATION_SEED", seed.to_string()), ("SIMULATION_FAULTS", faults.to_string())])
        .env("PLAYHEAD_FAIL_POINT", fail_point)
        .output()
        .unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let summary = printed.split_once(OUTCOME).and_then(|(_, rest)| rest.lines().next());
    summary.filter(|_| output.status.success()).map(String::from).ok_or(printed)
}

#[test]
#[ignore = "the other tests run it, each time in a new process"]
fn one_world() {
    println!("{OUTCOME}{}", world::run(number("SIMULATION_SEED", 1), number("SIMULATION_FAULTS", FAULTS_PER_WORLD)));
}

#[test]
fn nothing_is_lost_leaked_or_brought_back() {
    let first = number("SIMULATION_SEED", 1);
    for seed in first..first + number("SIMULATION_FAULTS", 150).div_ceil(FAULTS_PER_WORLD) {
        let outcome = run_world(seed, FAULTS_PER_WORLD, "");
        println!("seed {seed}: {}", outcome.unwrap_or_else(|printed| panic!("seed {seed} fails:\n{printed}")));
    }
}

#[test]
fn a_seed_repeats_itself_and_another_does_not() {
    let [first, again, other] = [7, 7, 8].map(|seed| run_world(seed, 15, "").unwrap());
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn a_planted_bug_is_found() {
    for bug in ["bug:unsynced-file", "bug:offset-before-effect", "bug:offset-before-cut"] {
        let failure = (1..=3).find_map(|seed| run_world(seed, 30, bug).err());
        assert!(failure.as_ref().is_some_and(|printed| printed.contains("is lost")), "{bug}: {failure:?}");
    }
}
