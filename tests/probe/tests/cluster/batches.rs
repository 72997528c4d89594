//! Batches on a cluster.

use std::path::Path;

use questline_servers::{Cluster, Process, Signal, eventually, in_repository};
use serde_json::json;

use crate::{cluster, finish, submit, until};

fn start_batch(cluster: &Cluster, jobs: usize) -> Process {
    let job = |id| {
        json!({"id": id, "query": "Probe", "pack": "probe", "inputs": {"two": "wait 100"}})
            .to_string()
            + "\n"
    };
    std::fs::write(
        cluster.folder.path().join("jobs.jsonl"),
        (0..jobs).map(job).collect::<String>(),
    )
    .unwrap();
    Process::start(cluster.client(&["batch", "jobs.jsonl", "--out", "out"]))
}

async fn some_are_done(out: &Path) {
    eventually("some jobs are done", async || out.join("12/result.json").exists().then_some(()))
        .await;
}

#[tokio::test]
async fn an_interrupted_batch_resumes_and_runs_nothing_twice() {
    let cluster = cluster(1, &[("ROUTER_BATCH_WINDOW", "4")]).await;
    let mut batch = start_batch(&cluster, 100);
    some_are_done(&cluster.folder.path().join("out")).await;
    batch.signal(Signal::INT);
    assert_eq!(batch.exited().await.code(), Some(130));
    assert!(batch.log().contains(" of 100 jobs") && !batch.log().contains("after 100"));
    batch.restart();
    assert!(batch.exited().await.success());
    assert!(batch.log().contains("Resumed: ") && batch.log().contains("100 ok"), "{}", batch.log());
    assert_eq!(cluster.routers[0].metric("questline_runs_started_total").await, 100.0);
}

#[tokio::test]
async fn a_batch_submits_again_what_redis_lost() {
    let cluster = cluster(1, &[("ROUTER_BATCH_WINDOW", "4")]).await;
    let mut batch = start_batch(&cluster, 40);
    some_are_done(&cluster.folder.path().join("out")).await;
    cluster.redis[0].cli(&["flushall"]);
    assert!(batch.exited().await.success());
    assert!(
        batch.log().contains("submitting a run again") && batch.log().contains("40 ok"),
        "{}",
        batch.log()
    );
}

#[tokio::test]
async fn a_single_run_waits_behind_one_window_of_a_large_batch() {
    let mut cluster = cluster(0, &[("ROUTER_BATCH_WINDOW", "8"), ("WORKER_SLOTS", "1")]).await;
    let _batch = start_batch(&cluster, 10_000);
    let accepted = async |cluster: &Cluster| {
        cluster.api().get("/v1/runs?limit=1000").await.as_array().unwrap().clone()
    };
    eventually("the window fills", async || (accepted(&cluster).await.len() == 8).then_some(()))
        .await;
    let single = submit(&cluster, json!({})).await;
    cluster.grow(0, 1).await;
    let end = until(&cluster, &single, "/status", "finished").await["ended_at"].as_u64();
    let ahead = accepted(&cluster)
        .await
        .iter()
        .filter(|run| run["ended_at"].is_u64() && run["ended_at"].as_u64() < end)
        .count();
    assert!(ahead <= 8, "{ahead}");
}

#[tokio::test]
async fn a_shared_input_is_uploaded_once_and_unchanged_work_is_reused() {
    let cluster = cluster(2, &[]).await;
    let job = |id| {
        json!({"id": id, "query": "Audit", "matches": in_repository("examples/ladder.csv")})
            .to_string()
            + "\n"
    };
    std::fs::write(cluster.folder.path().join("jobs.jsonl"), job("a") + &job("b")).unwrap();
    for _ in 0..2 {
        assert_eq!(finish(cluster.client(&["batch", "jobs.jsonl", "--out", "out"])).0, 0);
    }
    let read =
        |name: &str| std::fs::read_to_string(cluster.folder.path().join("out").join(name)).unwrap();
    assert!(read("b/report.md").contains(
        "Reused from the step cache, for the same input and settings: sub-core-analysis"
    ));
    assert_eq!(read("summary.csv").matches(",unchanged,").count(), 2);
    let jetstream =
        async_nats::jetstream::new(async_nats::connect(cluster.nats[0].url()).await.unwrap());
    let stored =
        jetstream.get_stream("OBJ_questline-inputs").await.unwrap().cached_info().state.bytes;
    assert!(
        stored < std::fs::metadata(in_repository("examples/ladder.csv")).unwrap().len() * 3 / 2
    );
}

#[tokio::test]
async fn a_refused_token_stops_a_batch_and_removes_nothing() {
    let mut cluster = cluster(1, &[("ROUTER_BATCH_WINDOW", "4")]).await;
    let out = cluster.folder.path().join("out");
    let mut batch = start_batch(&cluster, 100);
    some_are_done(&out).await;
    let port = cluster.routers.remove(0).port.to_string();
    cluster.set(&[("TOKEN", "rotated")]);
    let _router = Process::start(cluster.command(&["router", "--listen", &port]));
    assert_eq!(batch.exited().await.code(), Some(2));
    assert!(batch.log().contains("The same command resumes") && batch.log().contains("token"));
    assert!(out.join("12/result.json").exists() && !out.join("batch.json").exists());
}

#[tokio::test]
async fn pages_hold_every_run_of_a_batch_once() {
    let cluster = cluster(1, &[]).await;
    assert!(start_batch(&cluster, 60).exited().await.success());
    let ids = async |query: String| -> Vec<String> {
        let runs = cluster.api().get(&format!("/v1/runs?{query}")).await;
        runs.as_array().unwrap().iter().map(|run| run["run_id"].as_str().unwrap().into()).collect()
    };
    let mut paged = ids("limit=2".into()).await;
    while let page @ [_, ..] = &ids(format!("limit=2&after={}", paged.last().unwrap())).await[..] {
        paged.extend_from_slice(page);
    }
    assert_eq!((paged.len(), &paged), (60, &ids("limit=100".into()).await));
}

#[test]
fn a_job_that_kills_a_local_batch_is_given_up_and_the_others_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let job = |id| {
        let order = if id == 2 { "kill" } else { "wait 100" };
        let job = json!({"id": id, "query": "Probe", "pack": "probe", "inputs": {"two": order}});
        format!("{job}\n")
    };
    let jobs: String = (0..6).map(job).collect();
    std::fs::write(folder.path().join("jobs.jsonl"), jobs).unwrap();
    let batch = || {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_questline-probe"));
        command.args(["batch", "jobs.jsonl", "--out", "out"]).current_dir(folder.path());
        command.env("QUESTLINE_DATA_DIR", folder.path().join("data")).output().unwrap()
    };
    for _ in 0..3 {
        assert_eq!(batch().status.code(), None);
    }
    assert!((0..6).all(|id| (id == 2) != folder.path().join(format!("out/{id}")).exists()));
    let last = batch();
    assert_eq!(last.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&last.stdout).starts_with("5 ok, 1 not ok"));
    assert!(String::from_utf8_lossy(&last.stderr).contains("2: the process died 3 times"));
}
