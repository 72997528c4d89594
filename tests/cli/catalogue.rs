//! Tools, schemas, settings and logs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use questline_servers::in_repository;
use serde_json::{Value, json};

use crate::{Workdir, execute};

fn tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (
                file.path().strip_prefix(folder).unwrap().to_owned(),
                std::fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

#[test]
fn the_schemas_are_not_stale() {
    let workdir = Workdir::new();
    workdir.run(&["schemas", "--out", "schemas"]).ok();
    assert!(
        tree(&workdir.path("schemas")) == tree(&in_repository("schemas")),
        "run `cargo run -- schemas --out schemas`"
    );
}

#[test]
fn each_tool_answers_each_line() {
    let workdir = Workdir::new();
    for (tool, input, pointer, expected) in [
        ("elo", json!({"ratings": [1500, 1500], "result": 1}), "/ratings", json!([1516.0, 1484.0])),
        (
            "glicko2",
            json!({"player": {"rating": 1600, "rd": 0, "volatility": 0.06}, "opponents": []}),
            "/rating",
            json!(1600.0),
        ),
        ("match_quality", json!({"skill_spread": 0, "latency_ms": 0}), "/quality", json!(1.0)),
        ("queue_widening", json!({"wait_seconds": 9999, "max_band": 300}), "/band", json!(300.0)),
        (
            "smurf_detection",
            json!({"account_age_days": 1, "games_played": 30, "win_rate": 0.95}),
            "/level",
            json!("high"),
        ),
        (
            "knowledge_query",
            json!({"keywords": ["Little"], "limit": 1}),
            "/citations/0/year",
            json!(1961),
        ),
    ] {
        let outcome = execute(
            workdir.command(&["tool", tool]),
            &format!("\u{feff}{{\r\n\r\n{{}}\r\n{input}"),
        );
        let results: Vec<Value> =
            outcome.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(
            (outcome.code, results.len(), results[2]["data"].pointer(pointer)),
            (2, 3, Some(&expected)),
            "{tool}"
        );
        assert!(
            results[1]["ok"] == false
                && results[1]["error"]
                    .as_str()
                    .unwrap()
                    .starts_with(&format!("tool[{tool}].input"))
        );
    }
    workdir.run(&["tool", "trueskill"]).refused("elo, glicko2");
}

#[test]
fn flags_beat_variables_and_logs_go_to_files_as_json() {
    let workdir = Workdir::new();
    workdir.run(&["config", "--init"]).ok();
    workdir.run(&["config", "--init"]).refused("questline.yaml");
    let mut command = workdir.command(&["config", "--json", "--redis-url", "redis://:secret@flag"]);
    command.env("QUESTLINE_REDIS_URL", "redis://variable");
    assert_eq!(execute(command, "").json()["redis"]["url"], "redis://***@flag");

    workdir.write("questline.yaml", "log: {dir: logs}");
    let report = workdir.report(&["Review our queue"]);
    let log = String::from_utf8(tree(&workdir.path("logs")).into_values().next().unwrap()).unwrap();
    let line: Value = serde_json::from_str(log.lines().last().unwrap()).unwrap();
    assert_eq!((&line["message"], &line["run_id"]), (&json!("run_end"), &report["run_id"]));
}

#[tokio::test]
async fn the_doctor_only_warns_of_workers_that_are_scaled_to_zero() {
    let cluster = questline_servers::Cluster::start(crate::QUESTLINE, 0, &[]).await;
    let findings = crate::execute(cluster.client(&["doctor"]), "").ok();
    assert!(findings.contains("warning: none serves"), "{findings}");
}
