//! Servers that come back, workers that die, and the queues meanwhile.

use std::time::Duration;

use questline::Settings;
use questline_probe::job;
use questline_servers::{Cluster, Nats, Proxy, Redis, eventually};
use serde_json::{Value, json};

use crate::{BRISK, PROBE, client, cluster, submit, until};

#[tokio::test]
async fn services_follow_a_redis_failover() {
    let old = Redis::start(&[]).await;
    let address = Proxy::to(vec![old.port]).await;
    let mut cluster = Cluster::on(PROBE, vec![Nats::start(&[]).await], vec![old]);
    cluster.set(&BRISK);
    cluster.set(&[("REDIS_URL", &format!("redis://127.0.0.1:{}", address.port))]);
    cluster.grow(1, 1).await;
    let new = cluster.redis[0].fail_over().await;
    for service in cluster.routers.iter().chain(&cluster.workers) {
        let (status, cause) = service.http.text("/readyz").await;
        assert!(status == 503 && cause.contains("read only"), "{cause}");
    }
    address.retarget(vec![new.port]);
    assert!(client(&cluster).await.run(job("After", &[])).await.unwrap().run().ok);
}

#[tokio::test]
async fn a_service_waits_while_redis_loads_its_data() {
    let slow = ["--key-load-delay", "2000", "--loading-process-events-interval-bytes", "1024"];
    let redis = Redis::start(&slow).await;
    redis.cli(&["eval", "for key = 1, 700 do redis.call('SET', key, string.rep(key, 6)) end", "0"]);
    redis.cli(&["bgrewriteaof"]);
    let is_rewritten =
        async || redis.cli(&["info"]).contains("aof_rewrite_in_progress:0").then_some(());
    eventually("the file is written", is_rewritten).await;
    let mut cluster = Cluster::on(PROBE, vec![Nats::start(&[]).await], vec![redis]);
    cluster.redis[0].restart().await;
    cluster.set(&[("REDIS_REQUIRE_DURABLE", "true")]);
    cluster.grow(1, 0).await;
    assert!(cluster.routers[0].process.log().contains("it is loading its data"));
}

async fn first_queue(cluster: &Cluster) -> Value {
    let queues = cluster.api().get("/v1/queues").await;
    queues.as_array().unwrap().iter().find(|queue| queue["skill"] == "probe/one").unwrap().clone()
}

async fn queue_becomes(cluster: &Cluster, waiting: u64, in_progress: u64) -> Value {
    let is_so = |queue: &Value| queue["waiting"] == waiting && queue["in_progress"] == in_progress;
    eventually("the queue is right", async || Some(first_queue(cluster).await).filter(is_so)).await
}

#[tokio::test]
async fn the_steps_of_dead_workers_count_as_waiting() {
    let mut cluster = cluster(1, &[]).await;
    for _ in 0..3 {
        let run = submit(&cluster, json!({"one": "wait 600000"})).await;
        until(&cluster, &run, "/steps/0/status", "running").await;
    }
    queue_becomes(&cluster, 0, 3).await;
    cluster.workers.clear();
    let age = queue_becomes(&cluster, 3, 0).await["oldest_seconds"].as_f64().unwrap();
    tokio::time::sleep(Duration::from_millis(20)).await;
    let gauge = "questline_queue_age_seconds{pack=\"probe\",skill=\"one\"}";
    assert!(age >= 1.0 && cluster.routers[0].metric(gauge).await > age);
}

#[tokio::test]
async fn cancelled_runs_leave_the_queue() {
    let cluster = cluster(0, &[]).await;
    let mut runs = Vec::new();
    for _ in 0..4 {
        runs.push(submit(&cluster, json!({})).await);
    }
    for (action, count) in [("cancel", 3), ("retry", 2)] {
        for run in &runs[..count] {
            assert_eq!(cluster.api().post(&format!("{run}/{action}"), &json!({})).await.0, 200);
        }
    }
    queue_becomes(&cluster, 3, 0).await;
}

#[tokio::test]
async fn a_step_to_be_retried_alone_holds_nothing_back_and_takes_a_free_worker() {
    let mut cluster = cluster(1, &[]).await;
    let lost = submit(&cluster, json!({"one": "wait 1000"})).await;
    until(&cluster, &lost, "/steps/0/status", "running").await;
    cluster.workers.clear();
    let long = submit(&cluster, json!({"two": "wait 600000"})).await;
    cluster.grow(0, 1).await;
    until(&cluster, &long, "/steps/1/status", "running").await;
    eventually("the loss is noticed", async || {
        cluster.api().text(&format!("{lost}/events")).await.1.contains("worker_lost").then_some(())
    })
    .await;
    until(&cluster, &submit(&cluster, json!({})).await, "/status", "finished").await;
    assert_eq!(cluster.api().get(&lost).await["steps"][0]["status"], "queued");
    cluster.grow(0, 1).await;
    until(&cluster, &lost, "/status", "finished").await;
}

#[test]
fn an_in_process_worker_that_stops_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let mut settings = Settings::default();
    settings.data_dir = Some(folder.path().to_owned());
    settings.router.max_attempts = 1;
    settings.worker.max_hung_steps = 1;
    settings.worker.step_deadline_seconds = 0.5.try_into().unwrap();
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let is_ok = runtime.block_on(async {
        let engine = questline_probe::builder().start(settings).await.unwrap();
        engine.run(job("Hangs", &[("one", "hang")])).await.unwrap_err();
        // A step counts as hung five seconds after its deadline.
        tokio::time::sleep(Duration::from_millis(5500)).await;
        let later = tokio::time::timeout(Duration::from_secs(60), engine.run(job("Later", &[])));
        matches!(later.await, Ok(Ok(_)))
    });
    // The hung thread never ends.
    runtime.shutdown_background();
    assert!(is_ok);
}
