//! The index of runs, on a cluster and under `serve`.

use std::path::Path;

use questline_backend::{Local, Retention};
use questline_core::port::{RunFilter, Search};
use questline_servers::{Http, Service, bare_command, eventually};
use serde_json::{Value, json};

use crate::{PROBE, cluster, ports_of};

/// Oldest first: ok, not ok, failed, ok though a dead letter, cancelled, running, and an inspection.
async fn submit_each_kind(api: &Http) -> Vec<String> {
    let missing = "need /nonexistent";
    let runs = [
        (json!("Starfall Arena"), json!("night"), json!({})),
        (json!("Liên Quân"), json!("night"), json!({"two": missing})),
        (json!("arena"), json!("day"), json!({"one": missing})),
        (json!("Zed\t'%"), json!(null), json!({"three": missing})),
        (json!(null), json!(null), json!({"one": "wait 600000"})),
        (json!("Starfall Arena"), json!(null), json!({"one": "wait 600000"})),
    ];
    let mut ids = Vec::new();
    for (number, (title, batch, inputs)) in runs.into_iter().enumerate() {
        let request = json!({"query": format!("Question {}", ["one", "other"][number.min(1)]),
            "pack": "probe", "title": title, "batch": batch, "inputs": inputs});
        let wait = if number < 4 { 30.0 } else { 0.01 };
        let run = api.post(&format!("/v1/runs?wait={wait}"), &request).await.1;
        ids.push(run["run_id"].as_str().unwrap().to_owned());
    }
    api.post(&format!("/v1/runs/{}/cancel", ids[4]), &json!({})).await;
    let log =
        Http::send(api.client.post(api.url("/v1/inputs")).body("winner,loser\nx,y\n")).await.1;
    let request = json!({"query": "Look", "title": "arena", "inputs": {"inspect": true},
        "files": [{"role": "matches", "name": "a.csv", "blob": log}]});
    ids.push(api.post("/v1/runs?wait=30", &request).await.1["run_id"].as_str().unwrap().to_owned());
    ids
}

async fn assert_searches(api: &Http, ids: &[String]) {
    let by_id = format!("q={}", &ids[2][5..20]);
    let cases: [(&str, u64, &[usize]); 20] = [
        ("", 6, &[5, 4, 3, 2, 1, 0]),
        ("sort=oldest&offset=1&limit=2", 6, &[1, 2]),
        ("offset=2&limit=3", 6, &[3, 2, 1]),
        ("sort=title", 6, &[2, 1, 5, 0, 3, 4]),
        ("sort=state", 6, &[2, 1, 5, 4, 3, 0]),
        ("q=%20starfall", 2, &[5, 0]),
        ("q=arena+STARFALL+one", 1, &[0]),
        ("q=lien+quan", 1, &[1]),
        ("q=NIGH", 2, &[1, 0]),
        ("q=7", 0, &[]),
        (&by_id, 1, &[2]),
        ("state=not-ok", 1, &[1]),
        ("state=dead", 3, &[3, 2, 1]),
        ("state=running&limit=0", 1, &[]),
        ("batch=night&state=ok", 1, &[0]),
        ("batch=nigh", 0, &[]),
        ("pack=lore", 0, &[]),
        ("title=arena", 2, &[6, 2]),
        ("title=Zed%09'%25", 1, &[3]),
        ("offset=18446744073709551615", 6, &[]),
    ];
    for (query, total, places) in cases {
        let page = api.get(&format!("/v1/runs/search?{query}")).await;
        let found: Vec<_> =
            page["runs"].as_array().unwrap().iter().map(|run| &run["run_id"]).collect();
        let expected: Vec<_> = places.iter().map(|&place| &ids[place]).collect();
        assert_eq!(json!([page["total"], found]), json!([total, expected]), "{query}");
    }
    let not_ok = api.get("/v1/runs/search?state=not-ok").await;
    let counts =
        json!({"running": 1, "ok": 2, "not_ok": 1, "failed": 1, "cancelled": 1, "dead": 3});
    assert_eq!(not_ok["counts"], counts);
    assert_eq!(not_ok["runs"][0]["error"]["message"], "step two failed: it is missing");
    for query in ["limit=1001", "state=odd", "titles=a"] {
        assert_eq!(api.text(&format!("/v1/runs/search?{query}")).await.0, 400, "{query}");
    }
}

async fn assert_titles_limit(runs: &dyn questline_core::port::RunStore) {
    for (titles, count) in [(vec![], 0), (vec!["Starfall Arena", "Liên Quân", "Arena"], 3)] {
        let titles = Some(titles.into_iter().map(str::to_owned).collect());
        let found = runs.search(&Search { titles, limit: 9, ..Search::default() }).await.unwrap();
        assert_eq!((found.ids.len(), found.by_standing.iter().sum()), (count, count as u64));
    }
}

#[tokio::test]
async fn a_cluster_finds_its_runs_and_those_of_the_last_release() {
    let mut cluster = cluster(1, &[]).await;
    let ids = submit_each_kind(cluster.api()).await;
    assert_searches(cluster.api(), &ids).await;
    assert_titles_limit(&*ports_of(&cluster).await.runs).await;
    for key in cluster.redis[0].cli(&["keys", "*:cards"]).lines() {
        cluster.redis[0].cli(&["del", key]);
    }
    cluster.routers[0].process.restart();
    cluster.routers[0].ready().await;
    let total = async |query| cluster.api().get(query).await["total"].clone();
    eventually("the runs are indexed", async || {
        let totals = [total("/v1/runs/search").await, total("/v1/runs/search?title=arena").await];
        (totals == [6, 2]).then_some(())
    })
    .await;
    assert_searches(cluster.api(), &ids).await;
}

async fn serve(folder: &Path) -> Service {
    let mut command = bare_command(PROBE, folder);
    command.arg("serve");
    Service::start(command).await
}

#[tokio::test]
async fn serve_finds_its_runs_whatever_becomes_of_its_index() {
    let folder = tempfile::tempdir().unwrap();
    let data = folder.path().join("data");
    let first = serve(folder.path()).await;
    let ids = submit_each_kind(&first.http).await;
    assert_searches(&first.http, &ids).await;
    let reader = Local::reading_runs(&data, &Retention::default()).unwrap().ports().runs;
    assert_titles_limit(&*reader).await;
    let listed = reader.list(RunFilter { limit: 9, ..RunFilter::default() }).await.unwrap();
    assert!(listed.len() == 7 && reader.remove(&listed[0]).await.is_err());
    drop(first);

    let index = data.join("serve/runs.sqlite");
    assert_searches(&serve(folder.path()).await.http, &ids).await;
    for content in [None, Some("not a database")] {
        std::fs::remove_file(index.with_extension("sqlite-wal")).unwrap();
        content
            .map_or_else(|| std::fs::remove_file(&index), |text| std::fs::write(&index, text))
            .unwrap();
        assert_searches(&serve(folder.path()).await.http, &ids).await;
    }

    for damaged in [&ids[0], &ids[5]] {
        std::fs::write(data.join(format!("serve/runs/{damaged}.json")), "").unwrap();
    }
    let last = serve(folder.path()).await;
    assert_eq!(last.http.get("/v1/runs").await.as_array().unwrap().len(), 5);
    assert_eq!(last.process.log().matches("set a damaged run aside").count(), 2);
    assert_eq!(std::fs::read_dir(data.join("serve/damaged")).unwrap().count(), 2);
    let retried: Value = last.http.post(&format!("/v1/runs/{}/retry", ids[4]), &json!({})).await.1;
    assert_eq!(retried["status"], "running");
    assert_eq!(last.http.get("/v1/runs/search?state=running").await["total"], 1);
}
