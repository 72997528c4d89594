//! What a run costs a cluster.

use std::time::Instant;

use futures::{StreamExt, stream};
use questline::{Job, Questline};
use questline_probe::job;
use questline_servers::{Cluster, cpu_seconds, in_evaluation, in_repository};

use super::{at_most, peer, python};

/// As for the Celery peer.
const RUNS_AT_ONCE: usize = 128;
const CELERY_RUNS: &str = "2000";

struct Rig {
    cluster: Cluster,
    client: Questline,
}

struct Cost {
    all_ms: f64,
    servers_ms: f64,
}

impl Rig {
    async fn start(workers: usize, settings: &[(&str, &str)]) -> Self {
        let settings = [settings, &[("LOG_LEVEL", "warn"), ("FEATURES_CACHE", "false")]].concat();
        let cluster = Cluster::start(std::env::current_exe().unwrap(), workers, &settings).await;
        let client =
            questline_probe::engine(Some(&cluster.api().base), cluster.folder.path()).await;
        Self { cluster, client }
    }

    async fn run(&self, runs: usize, job: &Job) {
        let run = async |_| assert!(self.client.run(job.clone()).await.unwrap().run().ok);
        stream::iter(0..runs).for_each_concurrent(RUNS_AT_ONCE, run).await;
    }

    async fn measure(&self, what: &str, runs: usize, job: &Job) -> Cost {
        self.run(20, job).await;
        let processes = [self.cluster.process_ids(), vec![std::process::id()]].concat();
        let spent = || processes.iter().map(|&process| cpu_seconds(process));
        let (before, started): (Vec<_>, _) = (spent().collect(), Instant::now());
        self.run(runs, job).await;
        let rate = runs as f64 / started.elapsed().as_secs_f64();
        let each: Vec<_> = spent()
            .zip(before)
            .map(|(after, before)| (after - before) * 1000.0 / runs as f64)
            .collect();
        let [router, workers @ .., nats, redis, client] = &each[..] else { unreachable!() };
        let (all_ms, workers): (f64, f64) = (each.iter().sum(), workers.iter().sum());
        println!(
            "{what}, {runs} runs: {rate:.1} a second; CPU a run {all_ms:.2} ms \
             (router {router:.2}, workers {workers:.2}, NATS {nats:.2}, Redis {redis:.2}, client {client:.2})"
        );
        Cost { all_ms, servers_ms: all_ms - client }
    }

    async fn median_latency_ms(&self, job: &Job) -> f64 {
        self.run(20, job).await;
        let mut times = Vec::new();
        for _ in 0..31 {
            let started = Instant::now();
            self.run(1, job).await;
            times.push(started.elapsed().as_secs_f64() * 1000.0);
        }
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }
}

/// The collector only takes the spans, in this process.
async fn traced(runs: usize) -> Cost {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, axum::Router::new().fallback(async |_: axum::body::Bytes| ()))
            .into_future(),
    );
    let mut rig = Rig::start(0, &[]).await;
    rig.cluster.variables.extend([
        ("OTEL_EXPORTER_OTLP_ENDPOINT".to_owned(), endpoint),
        ("NO_PROXY".to_owned(), "127.0.0.1".to_owned()),
    ]);
    rig.cluster.routers.clear();
    rig.cluster.grow(1, 2).await;
    rig.client =
        questline_probe::engine(Some(&rig.cluster.api().base), rig.cluster.folder.path()).await;
    rig.measure("Five no-op steps, traced", runs, &no_op()).await
}

fn no_op() -> Job {
    job("Nothing", &[])
}

pub(super) async fn beside_celery(runs: usize) -> bool {
    let rig = Rig::start(2, &[]).await;
    let latency = rig.median_latency_ms(&no_op()).await;
    println!("Single-run median: {latency:.1} ms");
    let plain = rig.measure("Five no-op steps", runs, &no_op()).await;
    let review =
        rig.measure("Six real steps, no log", runs / 5, &Job::new("Review our matchmaking")).await;
    drop(rig);
    let traced = traced(runs).await;
    println!(
        "Tracing every run adds {:.2} ms to the servers' CPU a run",
        traced.servers_ms - plain.servers_ms
    );
    let mut celery = python();
    celery.arg(in_evaluation("peers/peer_celery.py")).arg(CELERY_RUNS);
    let celery = peer(celery.env("REDIS_SERVER", in_repository("target/servers/bin/redis-server")));
    println!("{celery}");
    let celery_ms = celery["cpu_s_per_run"].as_f64().unwrap() * 1000.0;
    at_most("CPU against Celery's", plain.all_ms / celery_ms, 0.1)
        & at_most(
            "latency against Celery's",
            latency / celery["p50_single_run_ms"].as_f64().unwrap(),
            1.0,
        )
        & at_most(
            "a real run's server CPU against Celery's no-op",
            review.servers_ms / celery_ms,
            0.5,
        )
}

pub(super) async fn at_scale(runs: usize) -> bool {
    let small = Rig::start(2, &[]).await.measure("No-op", runs, &no_op()).await;
    let large = Rig::start(2, &[]).await.measure("No-op", 10 * runs, &no_op()).await;
    let audit = Job::new("Audit the ladder").matches(in_repository("examples/ladder.csv"));
    Rig::start(2, &[]).await.measure("Audits of examples/ladder.csv", 100, &audit).await;
    for workers in [1, 2, 4, 8, 16] {
        let (rig, waiting) = (
            Rig::start(workers, &[("WORKER_SLOTS", "2")]).await,
            job("Wait", &[("two", "wait 100")]),
        );
        rig.measure(
            &format!("A 100 ms wait, {workers} workers of 2 slots"),
            100 * workers,
            &waiting,
        )
        .await;
    }
    at_most("cost a run at ten times the runs", large.all_ms / small.all_ms, 1.2)
}
