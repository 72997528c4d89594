//! Where blobs are kept, for how long, and how they are deleted.

use std::path::Path;
use std::sync::Arc;

use async_nats::jetstream::{self, stream};
use futures::{StreamExt, future};
use questline::{Answer, Job, Settings};
use questline_backend::{Local, Retention};
use questline_core::id::{BlobRef, RunId};
use questline_core::port::{Ports, cache_key_of};
use questline_knowledge::{Knowledge, KnowledgeBase};
use questline_router::{KeywordPlanner, Pinned, Router, RouterError, RouterParts};
use questline_servers::{Cluster, Http, Service, Signal, bare_command, eventually, in_repository};
use serde_json::{Value, json};

use crate::{PROBE, client, cluster, connect, finish, ports_of, settings_of, submit, until};

const INPUTS: &str = "OBJ_questline-inputs";

/// A router in this process, for the calls that need no route.
async fn router_on(ports: Ports) -> Arc<Router> {
    let settings = Settings::default();
    let parts = RouterParts {
        ports,
        packs: Vec::new(),
        pack_views: Vec::new(),
        planner: Arc::new(KeywordPlanner),
        hooks: Default::default(),
        settings: settings.router,
        pinned: Pinned {
            budget: settings.budget,
            pack_settings: settings.packs,
            retention: settings.retention.runs_seconds,
        },
        knowledge_base: Arc::new(KnowledgeBase::new(Knowledge::parse(&[]).unwrap())),
        keeps_runs: true,
    };
    Router::start(parts).await.unwrap()
}

fn audit(question: &str) -> Job {
    Job::new(question).matches(in_repository("examples/ladder.csv"))
}

fn files_in(folder: &Path) -> usize {
    std::fs::read_dir(folder).map_or(0, Iterator::count)
}

async fn inputs_state(cluster: &Cluster) -> stream::State {
    let nats = jetstream::new(async_nats::connect(cluster.nats[0].url()).await.unwrap());
    nats.get_stream(INPUTS).await.unwrap().cached_info().state.clone()
}

async fn assert_files_are_served(api: &Http, answer: &Answer) {
    for name in &answer.run().files {
        let (status, text) =
            api.text(&format!("/v1/runs/{}/files/{name}", answer.run().run_id)).await;
        assert!(status == 200 && Some(text.as_bytes()) == answer.file(name), "{name}");
    }
}

#[tokio::test]
async fn with_a_blob_folder_an_audit_leaves_little_in_redis_and_can_be_deleted() {
    let mut cluster = cluster(1, &[("BLOBS_FOLDER", "blobs")]).await;
    let blobs = cluster.folder.path().join("blobs");
    let engine = client(&cluster).await;
    let first = engine.run(audit("Audit")).await.unwrap();
    let redis = &cluster.redis[0];
    let size = |key| redis.cli(&["memory", "usage", key, "samples", "0"]).trim().parse().ok();
    let held: u64 =
        redis.cli(&["keys", "*"]).lines().filter_map(size).map(|bytes: u64| bytes).sum();
    assert!((5_000..50_000).contains(&held), "{held}");
    let second = engine.run(audit("Audit the queue")).await.unwrap();
    assert_eq!(first.file("ratings.csv").unwrap(), second.file("ratings.csv").unwrap());
    cluster.nats[0].restart_with_disk_wiped().await;
    assert_files_are_served(cluster.api(), &first).await;

    let mut settings = settings_of(&cluster);
    settings.blobs.folder = Some(blobs.clone());
    let router = router_on(connect(&settings).await).await;
    router.delete_run(&first.run().run_id).await.unwrap();
    assert_files_are_served(cluster.api(), &second).await;
    router.delete_run(&second.run().run_id).await.unwrap();
    let again = router.delete_run(&second.run().run_id).await;
    assert!(matches!(again, Err(RouterError::NoSuchRun(_))));
    assert_eq!((files_in(&blobs.join("outputs")), files_in(&blobs.join("inputs"))), (0, 1));
    let log = std::fs::read(in_repository("examples/ladder.csv")).unwrap();
    router.delete_input(&BlobRef::of(&log).hash).await.unwrap();
    assert_eq!(files_in(&blobs.join("inputs")), 0);
    let keys = cluster.redis[0].cli(&["keys", "*"]);
    let endings = ["ql:epoch", "ql:shelf:gaps", ":probe", ":input-use-days"];
    let is_of_no_run = |key: &str| endings.iter().any(|ending| key.ends_with(ending));
    assert!(keys.lines().all(is_of_no_run), "{keys}");
}

#[tokio::test]
async fn a_removed_title_takes_what_its_expired_runs_left_and_nothing_of_a_live_run() {
    let mut cluster =
        cluster(1, &[("BLOBS_FOLDER", "blobs"), ("RETENTION_RUNS_SECONDS", "3")]).await;
    let outputs = cluster.folder.path().join("blobs/outputs");
    let engine = client(&cluster).await;
    for question in ["Audit", "Audit the queue"] {
        let id = engine.run(audit(question).title("old")).await.unwrap().run().run_id.clone();
        let is_gone = async || cluster.api().text(&format!("/v1/runs/{id}")).await.0 == 404;
        eventually("the run expires", async || is_gone().await.then_some(())).await;
    }
    cluster.routers.clear();
    cluster.set(&[("RETENTION_RUNS_SECONDS", "600")]);
    cluster.grow(1, 0).await;
    let live = client(&cluster).await.run(audit("Audit").title("live")).await.unwrap();
    let remove = |title| finish(cluster.client(&["titles", "remove", title])).0;

    assert_eq!(remove("old"), 0);
    assert_files_are_served(cluster.api(), &live).await;
    assert_eq!(remove("live"), 0);
    assert_eq!(files_in(&outputs), 0);
    assert_eq!(cluster.redis[0].cli(&["keys", "ql:cache:*"]).trim(), "");
    assert_eq!(remove("old"), 2);
}

#[tokio::test]
async fn a_deleted_run_stops_and_raises_no_alarm() {
    let cluster = cluster(1, &[]).await;
    let run = submit(&cluster, json!({"two": "spin stopped"})).await;
    let view = until(&cluster, &run, "/steps/1/status", "running").await;
    let id: RunId = view["run_id"].as_str().unwrap().parse().unwrap();
    router_on(ports_of(&cluster).await).await.delete_run(&id).await.unwrap();
    let stopped = cluster.folder.path().join("stopped");
    eventually("the skill stops", async || stopped.exists().then_some(())).await;
    until(&cluster, &submit(&cluster, json!({})).await, "/status", "finished").await;
    assert_eq!(cluster.api().text(&run).await.0, 404);
    assert_eq!(cluster.routers[0].metric("questline_missing_runs_total").await, 0.0);
}

#[tokio::test]
async fn a_step_that_ends_after_its_run_was_deleted_leaves_nothing() {
    let mut cluster = cluster(1, &[("BLOBS_FOLDER", "blobs")]).await;
    let api = cluster.api().clone();
    let simulate = ["simulate", "--matches", "200", "--players", "20", "--out", "log.csv"];
    assert!(cluster.command(&simulate).output().unwrap().status.success());
    let log = std::fs::read(cluster.folder.path().join("log.csv")).unwrap();
    let (_, blob) = Http::send(api.client.post(api.url("/v1/inputs")).body(log)).await;
    // The steps are shorter than a heartbeat, so each learns of the deletion only at its end.
    for step in 0..6 {
        let files = json!([{"role": "matches", "name": "log.csv", "blob": blob}]);
        let request = json!({"query": format!("Audit {step}"), "files": files});
        let (_, run) = api.post("/v1/runs", &request).await;
        let run = format!("/v1/runs/{}", run["run_id"].as_str().unwrap());
        let has_begun = |view: &Value| {
            view["status"] == "finished" || view["steps"][step]["status"] == "running"
        };
        eventually("the step begins", async || has_begun(&api.get(&run).await).then_some(())).await;
        assert_eq!(api.client.delete(api.url(&run)).send().await.unwrap().status(), 204);
    }
    cluster.workers[0].process.signal(Signal::TERM);
    cluster.workers[0].process.exited().await;
    assert_eq!(cluster.redis[0].cli(&["keys", "ql:cache:*"]).trim(), "");
    assert_eq!(files_in(&cluster.folder.path().join("blobs/outputs")), 0);
}

#[tokio::test]
async fn a_run_of_serve_is_deleted_with_its_cached_steps() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = bare_command(PROBE, folder.path());
    command.arg("serve");
    let serve = Service::start(command).await;
    let engine = questline_probe::engine(Some(&serve.http.base), folder.path()).await;
    let id = engine.run(audit("Audit")).await.unwrap().run().run_id.clone();
    drop(serve);
    let data = folder.path().join("data");
    let ports = Local::keeping_runs(&data, &Retention::default()).unwrap().ports();
    let outputs = future::join_all((0..6).map(|step| ports.runs.output(&id, step))).await;
    assert!(outputs.into_iter().any(|output| cache_key_of(&output.unwrap().unwrap()).is_some()));
    router_on(ports).await.delete_run(&id).await.unwrap();
    assert_eq!(files_in(&data.join("serve/cache")), 0);
    assert!(!data.join(format!("serve/runs/{id}.json")).exists());
}

#[tokio::test]
async fn what_was_stored_before_a_blob_folder_is_still_read() {
    let mut cluster = cluster(1, &[]).await;
    let before = client(&cluster).await.run(audit("Audit")).await.unwrap();
    assert_ne!(cluster.redis[0].cli(&["keys", "ql:blob:*"]).trim(), "");
    cluster.routers.clear();
    cluster.workers.clear();
    cluster.set(&[("BLOBS_FOLDER", "blobs")]);
    cluster.grow(1, 1).await;
    assert_files_are_served(cluster.api(), &before).await;
    assert!(client(&cluster).await.run(audit("Audit again")).await.unwrap().run().ok);
    assert_eq!(files_in(&cluster.folder.path().join("blobs/inputs")), 0);
}

#[tokio::test]
async fn one_file_sent_eight_times_at_once_is_stored_once() {
    let mut cluster = cluster(0, &[]).await;
    cluster.grow(1, 0).await;
    let uploads = (0..8).map(|number| {
        let api = &cluster.routers[number % 2].http;
        Http::send(api.client.post(api.url("/v1/inputs")).body(vec![7; 2 << 20]))
    });
    assert!(future::join_all(uploads).await.iter().all(|(status, _)| *status == 200));
    let state = inputs_state(&cluster).await;
    assert_eq!((state.messages, state.bytes >> 20), (17, 2));
}

#[tokio::test]
async fn a_failed_or_abandoned_upload_leaves_no_chunks() {
    let cluster = cluster(0, &[]).await;
    let mut settings = settings_of(&cluster);
    settings.retention.blobs_seconds = 2.0.try_into().unwrap();
    let inputs = connect(&settings).await.inputs;
    let blob = BlobRef::of(&vec![1; 1 << 20]);
    let first_half = || futures::stream::iter([Ok(vec![1; 1 << 19].into())]);
    let holds = async |count| (inputs_state(&cluster).await.messages == count).then_some(());
    assert!(inputs.put(&blob, first_half().boxed()).await.is_err());
    assert_eq!(holds(0).await, Some(()));

    let stalled = first_half().chain(futures::stream::pending()).boxed();
    tokio::select! {
        _ = inputs.put(&blob, stalled) => panic!("half of a file was stored"),
        () = eventually("chunks arrive", async || holds(4).await) => {}
    }
    eventually("the chunks go", async || holds(0).await).await;

    inputs.put(&blob, first_half().chain(first_half()).boxed()).await.unwrap();
    let nats = async_nats::connect(cluster.nats[0].url()).await.unwrap();
    nats.request("$O.questline-inputs.C.of-a-killed-router", "chunk".into()).await.unwrap();
    eventually("the sweep finds the chunk", async || {
        inputs.sweep().await.unwrap();
        holds(9).await
    })
    .await;

    // An old input is still read, but must be sent again for a new run. That replaces it.
    eventually("it is old", async || {
        inputs.fresh_size(&blob.hash).await.unwrap().is_none().then_some(())
    })
    .await;
    assert!(inputs.get(&blob.hash).await.unwrap().is_some());
    inputs.put(&blob, first_half().chain(first_half()).boxed()).await.unwrap();
    assert_eq!(inputs.fresh_size(&blob.hash).await, Ok(Some(blob.size)));
    assert_eq!(holds(9).await, Some(()));
    let config =
        jetstream::new(nats).get_stream(INPUTS).await.unwrap().cached_info().config.clone();
    assert_eq!(config.max_age, Retention::default().blobs_seconds.duration());
}
