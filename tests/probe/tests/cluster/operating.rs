//! Leases, deadlines, cancellation, dead letters, draining, readiness, retention and other releases.

use futures::{FutureExt, StreamExt};
use questline_servers::{Http, Signal, eventually};
use serde_json::json;

use crate::{cluster, finish, submit, until};

fn id(run: &str) -> &str {
    run.rsplit('/').next().unwrap()
}

#[tokio::test]
async fn a_step_longer_than_the_ack_wait_runs_once() {
    let cluster = cluster(2, &[]).await;
    let run = submit(&cluster, json!({"two": "wait 5000"})).await;
    until(&cluster, &run, "/status", "finished").await;
    assert_eq!(cluster.api().get(&format!("{run}/events")).await.as_array().unwrap().len(), 12);
    let mut attempts = 0.0;
    for worker in &cluster.workers {
        attempts +=
            worker.metric("questline_step_seconds_count{pack=\"probe\",skill=\"two\"").await;
    }
    assert_eq!(attempts, 1.0);
}

#[tokio::test]
async fn a_busy_worker_hoards_nothing_from_a_new_one() {
    let mut cluster = cluster(1, &[("WORKER_SLOTS", "1")]).await;
    let blocker = submit(&cluster, json!({"one": "wait 600000"})).await;
    until(&cluster, &blocker, "/steps/0/status", "running").await;
    let waiting = submit(&cluster, json!({})).await;
    cluster.grow(0, 1).await;
    until(&cluster, &waiting, "/status", "finished").await;
    assert_eq!(cluster.api().get(&blocker).await["status"], "running");
}

#[tokio::test]
async fn cancelling_stops_the_work() {
    let cluster = cluster(1, &[]).await;
    let run = submit(&cluster, json!({"two": "spin stopped"})).await;
    until(&cluster, &run, "/steps/1/status", "running").await;
    assert_eq!(finish(cluster.client(&["runs", "cancel", id(&run)])).0, 0);
    eventually("the skill stops", async || {
        cluster.folder.path().join("stopped").exists().then_some(())
    })
    .await;
    assert_eq!(cluster.api().get(&run).await["status"], "cancelled");
}

#[tokio::test]
async fn a_dead_letter_is_listed_and_retried() {
    let cluster = cluster(1, &[]).await;
    let run = submit(&cluster, json!({"five": "need mended"})).await;
    until(&cluster, &run, "/status", "failed").await;
    let dead = || finish(cluster.client(&["runs", "list", "--dead"])).1;
    assert!(dead().contains(id(&run)) && dead().contains("it is missing"));
    std::fs::write(cluster.folder.path().join("mended"), "").unwrap();
    assert_eq!(finish(cluster.client(&["runs", "retry", id(&run)])).0, 0);
    until(&cluster, &run, "/status", "finished").await;
    assert_eq!(dead(), "");
}

#[tokio::test]
async fn steps_and_runs_have_deadlines() {
    let slow =
        cluster(1, &[("WORKER_STEP_DEADLINE_SECONDS", "0.5"), ("ROUTER_MAX_ATTEMPTS", "2")]).await;
    let run =
        until(&slow, &submit(&slow, json!({"one": "wait 600000"})).await, "/status", "failed")
            .await;
    assert_eq!(
        (&run["error"]["cause"], &run["steps"][0]["failed_attempts"]),
        (&json!("step_deadline"), &json!(2))
    );
    let idle = cluster(0, &[("ROUTER_RUN_DEADLINE_SECONDS", "0.3")]).await;
    until(&idle, &submit(&idle, json!({})).await, "/error/cause", "run_deadline").await;
}

#[tokio::test]
async fn a_drain_hands_steps_back_and_costs_no_attempt() {
    let mut cluster = cluster(1, &[("WORKER_DRAIN_SECONDS", "0.1")]).await;
    let run = submit(&cluster, json!({"two": "wait 4000"})).await;
    until(&cluster, &run, "/steps/1/status", "running").await;
    cluster.workers[0].process.signal(Signal::TERM);
    assert!(cluster.workers[0].process.exited().await.success());
    cluster.grow(0, 1).await;
    until(&cluster, &run, "/status", "finished").await;
    assert_eq!(cluster.api().get(&format!("{run}/events")).await.as_array().unwrap().len(), 12);
    cluster.routers[0].process.signal(Signal::TERM);
    assert!(cluster.routers[0].process.exited().await.success());
}

#[tokio::test]
async fn readiness_follows_both_servers() {
    let mut cluster = cluster(1, &[]).await;
    let probes = [cluster.routers[0].http.clone(), cluster.workers[0].http.clone()];
    let all_say = async |status: u16, cause: &str| {
        for probe in &probes {
            eventually("readiness changes", async || {
                Some(probe.text("/readyz").await)
                    .filter(|got| got.0 == status && got.1.contains(cause))
            })
            .await;
            assert_eq!(probe.text("/healthz").await.0, 200);
        }
    };
    cluster.redis[0].process.kill();
    all_say(503, "Redis").await;
    cluster.redis[0].restart().await;
    all_say(200, "ready").await;
    cluster.nats[0].process.kill();
    all_say(503, "NATS").await;
    cluster.nats[0].restart().await;
    all_say(200, "ready").await;
}

#[tokio::test]
async fn a_lost_input_parks_the_run_until_it_is_uploaded_again() {
    let mut cluster = cluster(0, &[]).await;
    let api = cluster.api().clone();
    let upload = async || {
        Http::send(api.client.post(api.url("/v1/inputs")).body("winner,loser\nx,y\n")).await.1
    };
    let request = json!({"query": "Audit", "files": [{"role": "matches", "name": "a.csv", "blob": upload().await}]});
    let run =
        format!("/v1/runs/{}", api.post("/v1/runs", &request).await.1["run_id"].as_str().unwrap());
    cluster.nats[0].restart_with_disk_wiped().await;
    cluster.grow(0, 1).await;
    until(&cluster, &run, "/status", "needs-input").await;
    upload().await;
    until(&cluster, &run, "/status", "finished").await;
    cluster.nats[0].restart_with_disk_wiped().await;
    assert_eq!(api.get(&format!("{run}/files/report.json")).await["data"]["matches"], 1);
}

#[tokio::test]
async fn runs_blobs_and_events_expire() {
    let brief = [
        ("RETENTION_RUNS_SECONDS", "2"),
        ("RETENTION_BLOBS_SECONDS", "3"),
        ("RETENTION_EVENTS_SECONDS", "2"),
    ];
    let cluster = cluster(1, &brief).await;
    let api = cluster.api();
    Http::send(api.client.post(api.url("/v1/inputs")).body("a file")).await;
    until(&cluster, &submit(&cluster, json!({})).await, "/status", "finished").await;
    let jetstream =
        async_nats::jetstream::new(async_nats::connect(cluster.nats[0].url()).await.unwrap());
    for name in ["QUESTLINE_EVENTS", "OBJ_questline-inputs"] {
        let is_empty =
            async || jetstream.get_stream(name).await.unwrap().cached_info().state.messages == 0;
        eventually("a stream empties", async || is_empty().await.then_some(())).await;
    }
    eventually("Redis empties", async || {
        (cluster.redis[0].cli(&["keys", "*"]).trim() == "ql:epoch").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_newer_message_waits_and_an_unreadable_one_is_parked() {
    let cluster = cluster(1, &[]).await;
    until(&cluster, &submit(&cluster, json!({})).await, "/status", "finished").await;
    let nats = async_nats::connect(cluster.nats[0].url()).await.unwrap();
    let newer = r#"{"format":99}"#;
    let done = nats.subscribe("questline.done").await.unwrap();
    for subject in ["questline.step.probe.one", "questline.done"] {
        for payload in [newer, "not JSON"] {
            nats.publish(subject, payload.into()).await.unwrap();
        }
    }
    let mut offers = done.filter(|message| std::future::ready(message.payload == newer)).skip(1);
    eventually("it is offered again", async || offers.next().now_or_never()?).await;
    let jetstream = async_nats::jetstream::new(nats);
    for (name, count) in [("QUESTLINE_PARKED", 2), ("QUESTLINE_STEPS", 1)] {
        let holds = async || {
            jetstream.get_stream(name).await.unwrap().cached_info().state.messages == count
        };
        eventually(name, async || holds().await.then_some(())).await;
    }
}

#[tokio::test]
async fn a_step_that_ends_while_no_router_listens_is_taken_up_and_not_run_again() {
    let mut cluster = cluster(0, &[("ROUTER_SWEEP_SECONDS", "3600")]).await;
    let run = submit(&cluster, json!({})).await;
    cluster.routers.clear();
    let nats = async_nats::connect(cluster.nats[0].url()).await.unwrap();
    let mut done = nats.subscribe("questline.done").await.unwrap();
    cluster.grow(0, 1).await;
    eventually("the step ends", async || done.next().now_or_never()?).await;
    cluster.grow(1, 0).await;
    until(&cluster, &run, "/status", "finished").await;
    let attempts = "questline_step_seconds_count{pack=\"probe\",skill=\"one\"";
    assert_eq!(cluster.workers[0].metric(attempts).await, 1.0);
}
