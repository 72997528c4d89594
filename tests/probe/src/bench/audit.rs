//! A full audit of a simulated 5v5 log beside openskill, and the audit's OpenSkill settings in that library.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use questline_servers::{bare_command, in_evaluation};

use super::peers::{at_most, peer, python};

/// Public logs with duels, teams and draws.
const REAL_LOGS: [&str; 3] = ["mcsr_2025", "melee_2v2", "football"];

fn questline(folder: &Path) -> Command {
    bare_command(std::env::current_exe().unwrap(), folder)
}

/// Writes `log.csv`.
fn simulate(matches: usize, columns: &str, folder: &Path) {
    let players = (matches / 10).to_string();
    let matches = matches.to_string();
    let size = ["--matches", &matches, "--players", &players, "--team-size", "5"];
    let output = ["--columns", columns, "--out", "log.csv"];
    assert!(questline(folder).arg("simulate").args(size).args(output).status().unwrap().success());
}

/// Seconds, and peak memory in gigabytes.
fn audit(log: &Path, folder: &Path) -> (f64, f64) {
    let started = Instant::now();
    let run = ["run", "Audit the ladder", "--out", "report", "--matches"];
    let mut child = questline(folder).args(run).arg(log).stdout(Stdio::null()).spawn().unwrap();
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
    (started.elapsed().as_secs_f64(), peak_kib * 1024.0 / 1e9)
}

/// An audit's seconds, and whether they are at most `share` of openskill's. Also prints its cost with stats.
fn race(matches: usize, share: f64) -> (f64, bool) {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let log = folder.join("log.csv");
    simulate(matches, "rating_before", folder);
    let (seconds, gigabytes) = audit(&log, folder);
    println!("Questline, {matches} matches: {seconds:.1} s, {gigabytes:.2} GB");
    let openskill = peer(python().arg(in_evaluation("peers/peer_openskill.py")).arg(&log));
    println!("{openskill}");

    simulate(matches, "rating_before,kills", folder);
    let (seconds_with_stats, gigabytes_with_stats) = audit(&log, folder);
    println!("With kills and deaths: {seconds_with_stats:.1} s, {gigabytes_with_stats:.2} GB");
    let is_met =
        at_most("time against openskill's", seconds / openskill["wall_s"].as_f64().unwrap(), share)
            & at_most("peak memory, GB", gigabytes.max(gigabytes_with_stats), 1.5);
    (seconds, is_met)
}

fn settings_reproduce(name: &str) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let log = in_evaluation(&format!("data/matches/{name}.csv"));
    audit(&log, folder.path());
    let script = ["-c", include_str!("openskill_settings.py")];
    let losses = peer(python().args(script).arg(log).arg(folder.path().join("report/report.json")));
    println!("{name}, log loss of the tuned Weng-Lin settings: {losses}");
    let gap = losses["questline"].as_f64().unwrap() - losses["openskill"].as_f64().unwrap();
    at_most("gap to the real library", gap.abs(), 0.002)
}

pub(super) fn beside_openskill(matches: usize) -> bool {
    let reproduced = REAL_LOGS.map(settings_reproduce);
    let (tenth, is_fast_on_a_tenth) = race(matches / 10, 0.25);
    let (seconds, is_fast) = race(matches, 0.10);
    let scales = at_most("growth in time for ten times the matches", seconds / tenth, 12.0);
    !reproduced.contains(&false) && is_fast_on_a_tenth && is_fast && scales
}
