//! Short rounds of the fault harness.

use std::process::Command;

use crate::{PROBE, finish};

fn round(flags: &[&str]) -> (i32, String) {
    let mut command = Command::new(PROBE);
    command.args(["faults", "--runs", "500"]).args(flags);
    let (code, stdout, stderr) = finish(command);
    println!("{stdout}{stderr}");
    (code, stdout)
}

#[test]
fn no_run_is_lost() {
    assert_eq!(round(&[]).0, 0);
}

#[test]
fn without_the_sweeper_runs_get_stuck() {
    let (code, said) = round(&["--without", "sweeper", "--patience", "12"]);
    assert!(code == 1 && said.contains("a run is stuck"));
}

#[test]
fn without_fencing_a_step_gets_two_outputs() {
    // A paused worker is nearly always caught holding a step, but nothing makes it so.
    let is_noticed =
        |seed| round(&["--without", "fencing", "--seed", seed]).1.contains("two accepted outputs");
    assert!(["1", "2", "3"].into_iter().any(is_noticed));
}
