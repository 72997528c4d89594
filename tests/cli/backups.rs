//! `questline backup` and `questline restore`.

use questline_servers::Cluster;
use serde_json::{Value, json};

use crate::{Outcome, QUESTLINE, Workdir, execute};

fn on(cluster: &Cluster, arguments: &[&str]) -> Outcome {
    execute(cluster.client(arguments), "")
}

/// All that a backup must bring along.
async fn stored(cluster: &Cluster) -> Value {
    let api = cluster.api();
    let runs = api.get("/v1/runs").await;
    let mut reports = Vec::new();
    for run in runs.as_array().unwrap().iter().map(|run| run["run_id"].as_str().unwrap()) {
        reports.push(api.text(&format!("/v1/runs/{run}/files/report.html")).await);
        reports.push(api.text(&format!("/v1/runs/{run}/events")).await);
    }
    reports.push(api.text("/v1/titles/arena/reports/latest/report.html").await);
    assert!(reports.len() == 5 && reports.iter().all(|(status, _)| *status == 200));
    let title = api.get("/v1/titles/arena").await;
    json!([runs, reports, title, api.get("/v1/titles").await, api.get("/v1/knowledge").await])
}

#[tokio::test]
async fn a_backup_restores_into_an_empty_cluster_and_a_data_folder_and_work_goes_on() {
    let workdir = Workdir::new();
    let path = |name: &str| workdir.path(name).display().to_string();
    let days = workdir.season(5, &[]);
    workdir.write_days("first", &days[..4]);
    workdir.write_days("later", &days[4..]);
    let entry =
        json!({"title": "Zebra", "tier": 4, "pack": "lore", "year": 2026, "doi_or_url": "10.1/z"});
    workdir.write("entry.jsonl", entry.to_string());
    let old = Cluster::start(QUESTLINE, 1, &[]).await;
    for arguments in [
        &["run", "Review our queue"][..],
        &["kb", "import", &path("entry.jsonl")],
        &["titles", "add", "arena"],
        &["titles", "push", "arena", &path("first")],
        &["titles", "mark", "arena", "2025-01-03", "Patch"],
        &["titles", "run", "arena"],
    ] {
        on(&old, arguments).ok();
    }
    let backup = path("backup.tar");
    let counts = on(&old, &["backup", &backup, "--json"]).json();
    assert_eq!([&counts["runs"], &counts["titles"], &counts["knowledge"]], [2, 1, 1]);

    let new = Cluster::start(QUESTLINE, 1, &[("BLOBS_FOLDER", &path("blobs"))]).await;
    let whole = std::fs::read(&backup).unwrap();
    workdir.write("half.tar", &whole[..whole.len() / 2]);
    on(&new, &["restore", &path("half.tar")]).refused("backup");
    let mut changed = whole.clone();
    changed[whole.windows(5).rposition(|bytes| bytes == b"Patch").unwrap()] = b'M';
    workdir.write("changed.tar", changed);
    on(&new, &["restore", &path("changed.tar")]).refused("checksum");
    assert_eq!(new.api().get("/v1/runs").await, json!([]));
    on(&new, &["restore", &backup]).ok();
    assert_eq!(stored(&new).await, stored(&old).await);
    assert_eq!(on(&new, &["restore", &backup, "--json"]).json()["runs"], 0);

    for lost in ["blobs/kept", "blobs/outputs"] {
        std::fs::remove_dir_all(workdir.path(lost)).unwrap();
        let outcome = on(&new, &["backup", &backup]);
        assert!(outcome.code == 1 && outcome.stderr.contains("backup.tar.partial"), "{lost}");
        assert!(std::fs::read(&backup).unwrap() == whole);
        assert_eq!(on(&new, &["restore", &path("backup.tar.partial")]).code, 1);
        on(&new, &["restore", &backup]).ok();
        assert_eq!(stored(&new).await, stored(&old).await);
    }

    on(&new, &["titles", "push", "arena", &path("later")]).ok();
    assert_eq!(on(&new, &["titles", "run", "arena", "--json"]).json()["new_files"], 1);
    assert_eq!(new.api().get("/v1/titles/arena").await["history"].as_array().unwrap().len(), 5);
    let outcome = workdir.run(&["restore", &backup]);
    assert!(outcome.code == 0 && outcome.stderr.contains("into the data folder"));
    assert_eq!(workdir.title("arena"), old.api().get("/v1/titles/arena").await);

    let defined_first = Workdir::new();
    defined_first.run(&["titles", "add", "arena", "--schedule", "0 3 * * *"]).ok();
    defined_first.run(&["titles", "mark", "arena", "2025-01-02", "Launch"]).ok();
    defined_first.run(&["restore", &backup]).ok();
    let title = defined_first.title("arena");
    assert_eq!(title["history"], workdir.title("arena")["history"]);
    assert!(title["marks"].as_array().unwrap().len() == 2 && !title["next_run"].is_null());

    let fed_first = Workdir::new();
    fed_first.run(&["titles", "add", "arena"]).ok();
    fed_first.run(&["titles", "push", "arena", &path("later")]).ok();
    let outcome = fed_first.run(&["restore", &backup]);
    assert!(outcome.code == 1 && outcome.stderr.contains("arena is not restored"));
}

#[test]
fn a_data_folder_that_is_not_there_gives_no_empty_backup() {
    let workdir = Workdir::new();
    let mut backup = workdir.command(&["backup", "backup.tar"]);
    backup.env("QUESTLINE_DATA_DIR", "mistyped");
    execute(backup, "").refused("no such data folder");
}
