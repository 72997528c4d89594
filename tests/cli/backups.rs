//! `questline backup` and `questline restore`.

use questline_servers::{Cluster, Service, eventually};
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
        let mended = on(&new, &["restore", &backup, "--json"]).json();
        assert!(mended["runs"] == 0 && mended["files"] != 0, "{mended}");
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

#[tokio::test]
async fn a_restored_run_goes_on_with_the_knowledge_that_it_was_accepted_with() {
    let workdir = Workdir::new();
    let backup = workdir.path("backup.tar").display().to_string();
    let add = |cluster: &Cluster, note: &str| {
        let url = format!("https://example.org/{note}");
        on(cluster, &["kb", "add", "--pack", "matchmaking", "--title", note, "--url", &url]).ok();
    };
    let old = Cluster::start(QUESTLINE, 0, &[]).await;
    add(&old, "before");
    let pinned = old.api().get("/v1/knowledge").await["version"].take();
    let (_, run) = old.api().post("/v1/runs", &json!({"query": "Review our queue"})).await;
    let run = format!("/v1/runs/{}", run["run_id"].as_str().unwrap());
    add(&old, "after");
    on(&old, &["backup", &backup]).ok();

    // Here the run's version is no earlier state of the knowledge, and a second backup must still bring it.
    let other = Cluster::start(QUESTLINE, 0, &[]).await;
    add(&other, "unrelated");
    assert_eq!(on(&other, &["restore", &backup, "--json"]).json()["knowledge"], 2);
    on(&other, &["backup", &backup]).ok();

    let empty = Cluster::start(QUESTLINE, 1, &[]).await;
    assert_eq!(on(&empty, &["restore", &backup, "--json"]).json()["knowledge"], 3);
    assert_eq!(empty.api().get("/v1/knowledge").await, other.api().get("/v1/knowledge").await);
    assert_eq!(empty.api().get(&format!("{run}?wait=60")).await["status"], "finished");
    let report = empty.api().get(&format!("{run}/files/report.json")).await;
    assert!(pinned.is_string() && report["knowledge_version"] == pinned);
    assert_eq!(empty.routers[0].metric("questline_step_retries_total").await, 0.0);
    assert_eq!(empty.routers[0].metric("questline_dead_letters_total").await, 0.0);
}

#[tokio::test]
async fn a_restored_upload_goes_with_its_own_title_and_no_other() {
    let workdir = Workdir::new();
    let backup = workdir.path("backup.tar").display().to_string();
    let submit = async |cluster: &Cluster, title: &str| {
        let (_, blob) = cluster.api().post("/v1/inputs", &json!("a log")).await;
        let files = json!([{"role": "matches", "name": "a.csv", "blob": blob}]);
        let request = json!({"query": "Audit", "title": title, "files": files});
        let (_, run) = cluster.api().post("/v1/runs", &request).await;
        [&run["run_id"], &blob["hash"]].map(|text| text.as_str().unwrap().to_owned())
    };
    let old = Cluster::start(QUESTLINE, 0, &[]).await;
    let [run, hash] = submit(&old, "restored").await;
    on(&old, &["backup", &backup]).ok();
    let new = Cluster::start(QUESTLINE, 0, &[]).await;
    on(&new, &["restore", &backup]).ok();
    let upload = format!("/v1/inputs/{hash}");

    submit(&new, "other").await;
    on(&new, &["titles", "remove", "other"]).ok();
    assert_eq!(new.api().text(&upload).await.0, 200);
    on(&new, &["runs", "delete", &run]).ok();
    on(&new, &["titles", "remove", "restored"]).ok();
    assert_eq!(new.api().text(&upload).await.0, 404);
}

#[tokio::test]
async fn a_damaged_run_of_serve_is_named_and_can_be_restored_or_deleted() {
    let workdir = Workdir::new();
    let serve = Service::start(workdir.command(&["serve"])).await;
    let at_server =
        |arguments: &[&str]| workdir.run(&[arguments, &["--server", &serve.http.base]].concat());
    let ids = ["one", "two"].map(|title| {
        let report = at_server(&["run", "Review our queue", "--title", title, "--json"]).json();
        report["run_id"].as_str().unwrap().to_owned()
    });
    at_server(&["backup", "backup.tar"]).ok();
    let whole = std::fs::read(workdir.path("backup.tar")).unwrap();
    let damage = async || {
        for id in &ids {
            let file = format!("data/serve/runs/{id}.json");
            // A run is saved once more as it retires.
            let is_retired = || workdir.read(&file).contains("\"retired_at\":1").then_some(());
            eventually("the run retires", async || is_retired()).await;
            workdir.write(&file, "{");
        }
    };

    damage().await;
    let backup = ["backup", "backup.tar"];
    for outcome in [workdir.run(&backup), at_server(&backup), workdir.run(&backup)] {
        assert!(outcome.code == 1 && ids.iter().all(|id| outcome.stderr.contains(id)));
        assert!(std::fs::read(workdir.path("backup.tar")).unwrap() == whole);
    }
    assert!(workdir.run(&["doctor"]).ok().contains("warn  damaged runs 2 in"));
    assert_eq!(at_server(&["restore", "backup.tar", "--json"]).json()["runs"], 2);
    at_server(&["backup", "again.tar"]).ok();
    assert!(!workdir.run(&["doctor"]).ok().contains("damaged"));

    damage().await;
    at_server(&["runs", "delete", &ids[0]]).ok();
    at_server(&["titles", "remove", "two"]).ok();
    for folder in ["data/serve/damaged", "data/serve/cache"] {
        assert_eq!(std::fs::read_dir(workdir.path(folder)).unwrap().count(), 0, "{folder}");
    }
    assert_eq!(at_server(&["backup", "none.tar", "--json"]).json()["runs"], 0);
}

#[test]
fn a_data_folder_that_is_not_there_gives_no_empty_backup() {
    let workdir = Workdir::new();
    let mut backup = workdir.command(&["backup", "backup.tar"]);
    backup.env("QUESTLINE_DATA_DIR", "mistyped");
    execute(backup, "").refused("no such data folder");
}
