//! A store that is nearly full refuses new work, says why, and lets running work finish.

use std::io::Write;

use questline_servers::{Cluster, Http, Nats, Process, Redis, bare_command, eventually};
use serde_json::{Value, json};

use crate::{BRISK, PROBE, cluster, finish, ports_of, submit, until};

async fn submit_as(api: &Http, key: &str) -> (u16, Value) {
    let request = json!({"title": "Arena", "query": "Probe", "pack": "probe"});
    Http::send(api.client.post(api.url("/v1/runs")).header("idempotency-key", key).json(&request))
        .await
}

async fn upload(api: &Http, content: Vec<u8>) -> (u16, Value) {
    Http::send(api.client.post(api.url("/v1/inputs")).body(content)).await
}

async fn readiness_becomes(api: &Http, status: u16, cause: &str) {
    let is_so = |(got, text): &(u16, String)| *got == status && text.contains(cause);
    eventually(cause, async || Some(api.text("/readyz").await).filter(is_so)).await;
}

/// The cluster has no worker yet, and `accepted` waits for one.
async fn assert_full_but_finishing(cluster: &mut Cluster, store: &str, accepted: &Value) {
    let api = cluster.api().clone();
    readiness_becomes(&api, 503, "storage_full").await;
    assert_eq!(api.text("/readyz?allow_full=true").await.0, 200);
    let gauge = format!("questline_storage_full{{store=\"{store}\"}}");
    eventually("the gauge rises", async || {
        (cluster.routers[0].metric(&gauge).await == 1.0).then_some(())
    })
    .await;
    for (status, refusal) in [submit_as(&api, "new").await, upload(&api, vec![9; 1 << 20]).await] {
        assert_eq!((status, &refusal["code"]), (503, &json!("storage_full")), "{refusal}");
        assert!(refusal["error"].as_str().unwrap().starts_with(store), "{refusal}");
    }
    assert_eq!(submit_as(&api, "accepted").await.1["run_id"], accepted["run_id"]);
    let (code, said, _) = finish(cluster.command(&["doctor"]));
    assert!(code == 1 && said.contains(&format!("FAIL  storage      {store}")), "{said}");
    let client = Process::start(cluster.client(&["run", "Probe", "--pack", "probe"]));
    eventually("the client says why", async || client.log().contains(store).then_some(())).await;
    drop(client);

    let _worker = Process::start(cluster.command(&["worker"]));
    let run = format!("/v1/runs/{}", accepted["run_id"].as_str().unwrap());
    assert_eq!(until(cluster, &run, "/status", "finished").await["ok"], true);
}

#[tokio::test]
async fn redis_at_its_maxmemory() {
    let mut cluster = cluster(0, &[]).await;
    let accepted = submit_as(cluster.api(), "accepted").await.1;
    cluster.redis[0].cli(&["config", "set", "maxmemory", "500000"]);
    cluster.routers[0].process.restart();
    assert_full_but_finishing(&mut cluster, "Redis", &accepted).await;
    let runs = ports_of(&cluster).await.runs;
    eventually("the run retires", async || (runs.active().await == Ok(0)).then_some(())).await;
    let id = accepted["run_id"].as_str().unwrap().parse().unwrap();
    runs.remove(&id).await.unwrap();
    cluster.redis[0].cli(&["config", "set", "maxmemory", "0"]);
    readiness_becomes(cluster.api(), 200, "ready").await;
    assert_eq!(submit_as(cluster.api(), "new").await.0, 202);
}

#[tokio::test]
async fn a_title_is_removed_past_maxmemory_and_a_batch_keeps_the_rows_of_others() {
    // With no blob store, the shorter list of rows needs room in Redis.
    for (settings, status) in [(&[("BLOBS_FOLDER", "blobs")][..], 204), (&[], 503)] {
        let cluster = cluster(0, settings).await;
        let api = cluster.api();
        assert_eq!(api.post("/v1/titles/blue", &json!({})).await.0, 200);
        let rows = ["blue", "red"].map(|title| json!({"title": title, "status": "ok"}));
        let batch = api.client.put(api.url("/v1/batches/night"));
        assert_eq!(Http::send(batch.json(&json!({"jobs": 2, "rows": rows}))).await.0, 200);
        let remove = async || api.client.delete(api.url("/v1/titles/blue")).send().await.unwrap();

        cluster.redis[0].cli(&["config", "set", "maxmemory", "500000"]);
        assert_eq!(remove().await.status(), status);
        assert_eq!(api.text("/v1/titles/blue").await.0, 404);
        cluster.redis[0].cli(&["config", "set", "maxmemory", "0"]);
        remove().await;
        let batch = api.get("/v1/batches/night").await;
        assert_eq!((&batch["total"], &batch["rows"][0]["title"]), (&json!(1), &json!("red")));
    }
}

#[tokio::test]
async fn redis_takes_no_more_runs_than_it_can_finish() {
    let cluster = cluster(0, &[]).await;
    cluster.redis[0].cli(&["config", "set", "maxmemory", "4000000"]);
    let ratio = "questline_storage_used_ratio{store=\"Redis\"}";
    eventually("the limit is seen", async || {
        (cluster.routers[0].metric(ratio).await > 0.0).then_some(())
    })
    .await;
    let mut accepted = 0;
    while submit_as(cluster.api(), &accepted.to_string()).await.0 == 202 {
        accepted += 1;
    }
    assert!((20..120).contains(&accepted), "{accepted}");
    assert_eq!(submit_as(cluster.api(), "more").await.0, 429);
}

async fn cluster_on_nats_with(config: &str) -> Cluster {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(config.as_bytes()).unwrap();
    let nats = Nats::start(&["--config", file.path().to_str().unwrap()]).await;
    let mut cluster = Cluster::on(PROBE, vec![nats], vec![Redis::start(&[]).await]);
    cluster.set(&BRISK);
    cluster
}

/// Fills NATS with uploads, and then makes room by deleting them.
async fn fill_nats_and_recover(mut cluster: Cluster) {
    cluster.grow(1, 0).await;
    let api = cluster.api().clone();
    let accepted = submit_as(&api, "accepted").await.1;
    let mut stored = Vec::new();
    while let (200, blob) = upload(&api, vec![stored.len() as u8; 500_000]).await {
        stored.push(blob["hash"].as_str().unwrap().parse().unwrap());
    }
    assert_full_but_finishing(&mut cluster, "NATS", &accepted).await;
    let inputs = ports_of(&cluster).await.inputs;
    for hash in &stored {
        inputs.remove(hash).await.unwrap();
    }
    assert_eq!(inputs.held_bytes().await, Ok(0));
    readiness_becomes(&api, 200, "ready").await;
}

#[tokio::test]
async fn nats_at_its_own_max_file_store() {
    fill_nats_and_recover(cluster_on_nats_with("jetstream { max_file_store: 12MB }").await).await;
}

#[tokio::test]
async fn nats_in_an_account_that_needs_limits() {
    let config = "accounts { team { users: [{user: team, password: secret}], jetstream {
        max_file: 100MB, max_bytes_required: true, max_ack_pending: 500 } } }, no_auth_user: team";
    let mut cluster = cluster_on_nats_with(config).await;
    let (code, _, said) = finish(cluster.command(&["router", "--listen", "0"]));
    assert!(code == 1 && said.contains("set nats.max_bytes"), "{said}");
    cluster.set(&[("NATS_MAX_BYTES", "17000000")]);
    fill_nats_and_recover(cluster).await;
}

#[tokio::test]
async fn a_file_that_can_never_fit_is_too_large_and_the_store_is_not_full() {
    for limit in [("NATS_MAX_BYTES", "17000000"), ("ROUTER_MAX_STORED_INPUT_BYTES", "4500000")] {
        let cluster = cluster(0, &[limit]).await;
        let (status, refusal) = upload(cluster.api(), vec![1; 5_000_000]).await;
        assert!(status == 413 && refusal.to_string().contains("has 5000000 bytes"), "{refusal}");
        assert_eq!(upload(cluster.api(), vec![1; 4_000_000]).await.0, 200);
    }
}

#[tokio::test]
async fn a_blob_folder_with_too_little_free() {
    let mut cluster = cluster(0, &[("BLOBS_FOLDER", "blobs")]).await;
    let accepted = submit_as(cluster.api(), "accepted").await.1;
    cluster.set(&[("BLOBS_MIN_FREE_BYTES", "1000000000000000000")]);
    let port = cluster.routers[0].port.to_string();
    cluster.routers[0].process.kill();
    cluster.routers[0].process = Process::start(cluster.command(&["router", "--listen", &port]));
    assert_full_but_finishing(&mut cluster, "blob folder", &accepted).await;
}

#[tokio::test]
async fn a_blob_folder_that_takes_no_writes_makes_services_unready() {
    let cluster = cluster(1, &[("BLOBS_FOLDER", "blobs")]).await;
    until(&cluster, &submit(&cluster, json!({})).await, "/status", "finished").await;
    let folder = cluster.folder.path().join("blobs");
    std::fs::remove_dir_all(&folder).unwrap();
    std::fs::write(&folder, "").unwrap();
    for service in cluster.routers.iter().chain(&cluster.workers) {
        readiness_becomes(&service.http, 503, "blob folder").await;
    }
    assert_eq!(cluster.routers[0].metric("questline_writable").await, 0.0);
}

/// A batch of one job that writes little and two audits, where no file may have over 50 KB.
fn batch_with_small_files(folder: &std::path::Path, server: Option<&str>) -> (i32, String) {
    let log = questline_servers::in_repository("examples/ladder.csv");
    let jobs = [
        json!({"id": "a", "query": "Probe", "pack": "probe"}),
        json!({"id": "b", "query": "Audit", "matches": log}),
        json!({"id": "c", "query": "Audit again", "matches": log}),
    ];
    std::fs::write(folder.join("jobs.jsonl"), jobs.map(|job| format!("{job}\n")).concat()).unwrap();
    let mut command = bare_command("sh", folder);
    command.args(["-c", "trap '' XFSZ; ulimit -f 100; exec \"$@\"", "sh", PROBE]);
    command.args(["batch", "jobs.jsonl", "--out", "out"]);
    command
        .env("QUESTLINE_ROUTER_BATCH_WINDOW", "1")
        .envs(server.map(|url| ("QUESTLINE_SERVER", url)));
    let (code, _, said) = finish(command);
    (code, said)
}

fn names_in(folder: &std::path::Path) -> Vec<String> {
    let names = std::fs::read_dir(folder).unwrap().map(|file| file.unwrap().file_name());
    let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_batch_stops_at_a_full_data_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (code, said) = batch_with_small_files(folder.path(), None);
    assert!(code == 1 && said.contains("after 1 of 3") && said.contains("data folder"), "{said}");
    assert_eq!(names_in(&folder.path().join("out")), [".journal.jsonl", "a"]);
}

#[tokio::test]
async fn a_batch_stops_at_a_full_out_and_leaves_no_drafts() {
    let cluster = cluster(1, &[("ROUTER_BATCH_WINDOW", "1")]).await;
    let (code, said) = batch_with_small_files(cluster.folder.path(), Some(&cluster.api().base));
    assert!(code == 1 && said.contains("after 1 of 3") && said.contains("cannot write"), "{said}");
    assert_eq!(names_in(&cluster.folder.path().join("out")), [".journal.jsonl", "a"]);
    let (_, said, noted) = finish(cluster.client(&["batch", "jobs.jsonl", "--out", "out"]));
    assert!(
        said.starts_with("3 ok") && noted.contains("1 jobs were already done"),
        "{said}{noted}"
    );
}
