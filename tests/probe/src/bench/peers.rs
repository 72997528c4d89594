//! Running a peer, and checking a figure against its target.

use std::process::{Command, Stdio};

use serde_json::Value;

/// `PYTHON` names an interpreter that has the peers' packages.
pub(super) fn python() -> Command {
    Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
}

/// A peer's last line is JSON.
pub(super) fn peer(command: &mut Command) -> Value {
    let output = command.stderr(Stdio::inherit()).output().expect("Python");
    let text = String::from_utf8_lossy(&output.stdout);
    serde_json::from_str(text.lines().last().expect("the peer's figures")).expect("JSON")
}

pub(super) fn at_most(what: &str, figure: f64, target: f64) -> bool {
    println!(
        "{} {what}: {figure:.3}, target at most {target}",
        if figure <= target { "MET   " } else { "MISSED" }
    );
    figure <= target
}
