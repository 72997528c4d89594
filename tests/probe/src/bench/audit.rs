//! A full audit of a simulated 5v5 log.

use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, Instant};

use questline_servers::{bare_command, in_evaluation};

use super::peers::{at_most, peer, python};

/// Seconds, and peak memory in gigabytes.
fn audit(matches: usize, folder: &Path) -> (f64, f64) {
    let questline = || bare_command(std::env::current_exe().unwrap(), folder);
    let players = (matches / 10).to_string();
    let matches = matches.to_string();
    let size = ["--matches", &matches, "--players", &players, "--team-size", "5"];
    let simulated = questline().arg("simulate").args(size).args(["--out", "log.csv"]).status();
    assert!(simulated.unwrap().success());

    let started = Instant::now();
    let run = ["run", "Audit the ladder", "--matches", "log.csv", "--out", "report"];
    let mut child = questline().args(run).stdout(Stdio::null()).spawn().unwrap();
    let mut peak_kib = 0.0;
    while child.try_wait().unwrap().is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok()
        });
        peak_kib = peak.unwrap_or(peak_kib);
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(child.wait().unwrap().success());
    let seconds = started.elapsed().as_secs_f64();
    let gigabytes = peak_kib * 1024.0 / 1e9;
    println!("Questline, {matches} matches: {seconds:.1} s, {gigabytes:.2} GB");
    (seconds, gigabytes)
}

pub(super) fn beside_openskill(matches: usize) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let (tenth, _) = audit(matches / 10, folder.path());
    let (seconds, gigabytes) = audit(matches, folder.path());
    let openskill = peer(
        python().arg(in_evaluation("peers/peer_openskill.py")).arg(folder.path().join("log.csv")),
    );
    println!("{openskill}");
    at_most("time against openskill's", seconds / openskill["wall_s"].as_f64().unwrap(), 0.5)
        & at_most("peak memory, GB", gigabytes, 1.5)
        & at_most("growth in time for ten times the matches", seconds / tenth, 12.0)
}
