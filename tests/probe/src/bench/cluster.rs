//! What a run costs a cluster.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use axum::body::Bytes;
use futures::{StreamExt, stream};
use questline::{Job, Questline};
use questline_probe::job;
use questline_servers::{Cluster, Nats, Redis, cpu_seconds, in_evaluation, in_repository};

use super::peers::{at_most, peer, python};

/// As for the Celery peer.
const RUNS_AT_ONCE: usize = 128;
const CELERY_RUNS: &str = "2000";

/// A shared machine's speed drifts by the minute, so the two sides take turns.
const ROUNDS: usize = 5;

struct Rig {
    cluster: Cluster,
    client: Questline,
}

struct Cost {
    all_ms: f64,
    servers_ms: f64,
}

impl Rig {
    async fn start(workers: usize, variables: &[(&str, &str)]) -> Self {
        let nats = vec![Nats::start(&[]).await];
        let redis = vec![Redis::start(&[]).await];
        let mut cluster = Cluster::on(std::env::current_exe().unwrap(), nats, redis);
        cluster.set(&[("LOG_LEVEL", "warn"), ("FEATURES_CACHE", "false")]);
        cluster
            .variables
            .extend(variables.iter().map(|&(name, value)| (name.into(), value.into())));
        cluster.grow(1, workers).await;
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
        let before: Vec<_> = spent().collect();
        let started = Instant::now();
        self.run(runs, job).await;
        let rate = runs as f64 / started.elapsed().as_secs_f64();
        let each: Vec<_> = spent()
            .zip(before)
            .map(|(after, before)| (after - before) * 1000.0 / runs as f64)
            .collect();
        let [router, workers @ .., nats, redis, client] = &each[..] else { unreachable!() };
        let all_ms: f64 = each.iter().sum();
        let workers: f64 = workers.iter().sum();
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
        median(times)
    }
}

fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// The collector only counts the bytes of the spans, in this process.
async fn traced(runs: usize) -> Cost {
    static BYTES: AtomicUsize = AtomicUsize::new(0);
    let count_bytes = async |spans: Bytes| _ = BYTES.fetch_add(spans.len(), Ordering::Relaxed);
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(count_bytes)).into_future());
    let rig =
        Rig::start(2, &[("OTEL_EXPORTER_OTLP_ENDPOINT", &endpoint), ("NO_PROXY", "127.0.0.1")])
            .await;
    let cost = rig.measure("Five no-op steps, traced", runs, &no_op()).await;
    let bytes_a_run = BYTES.swap(0, Ordering::Relaxed) / runs;
    assert!(bytes_a_run > 0, "no spans arrived");
    println!("Spans: {bytes_a_run} bytes a run");
    cost
}

fn no_op() -> Job {
    job("Nothing", &[])
}

/// Questline's figures as shares of Celery's, and the traced cost as a share of the plain one.
struct Round {
    cpu: f64,
    latency: f64,
    real_cpu: f64,
    traced_cpu: f64,
}

async fn round(runs: usize) -> Round {
    let traced = traced(runs).await;
    let rig = Rig::start(2, &[]).await;
    let latency = rig.median_latency_ms(&no_op()).await;
    println!("Single-run median: {latency:.1} ms");
    let plain = rig.measure("Five no-op steps", runs, &no_op()).await;
    let review =
        rig.measure("Six real steps, no log", runs / 5, &Job::new("Review our matchmaking")).await;
    drop(rig);
    let mut celery = python();
    celery.arg(in_evaluation("peers/peer_celery.py")).arg(CELERY_RUNS);
    let celery = peer(celery.env("REDIS_SERVER", in_repository("target/servers/bin/redis-server")));
    println!("{celery}");
    let celery_ms = celery["cpu_s_per_run"].as_f64().unwrap() * 1000.0;
    Round {
        cpu: plain.all_ms / celery_ms,
        latency: latency / celery["p50_single_run_ms"].as_f64().unwrap(),
        real_cpu: review.servers_ms / celery_ms,
        traced_cpu: traced.servers_ms / plain.servers_ms,
    }
}

pub(super) async fn beside_celery(runs: usize) -> bool {
    let rounds: Vec<_> = stream::iter(0..ROUNDS).then(|_| round(runs)).collect().await;
    let middle = |figure: fn(&Round) -> f64| median(rounds.iter().map(figure).collect());
    println!(
        "Tracing every run multiplies the servers' CPU by {:.2}",
        middle(|round| round.traced_cpu)
    );
    at_most("CPU against Celery's", middle(|round| round.cpu), 0.1)
        & at_most("latency against Celery's", middle(|round| round.latency), 1.0)
        & at_most(
            "a real run's server CPU against Celery's no-op",
            middle(|round| round.real_cpu),
            0.5,
        )
}

pub(super) async fn at_scale(runs: usize) -> bool {
    let small = Rig::start(2, &[]).await.measure("No-op", runs, &no_op()).await;
    let large = Rig::start(2, &[]).await.measure("No-op", 10 * runs, &no_op()).await;
    let audit = Job::new("Audit the ladder").matches(in_repository("examples/ladder.csv"));
    Rig::start(2, &[]).await.measure("Audits of examples/ladder.csv", 100, &audit).await;
    for workers in [1, 2, 4, 8, 16] {
        let rig = Rig::start(workers, &[("QUESTLINE_WORKER_SLOTS", "2")]).await;
        let waiting = job("Wait", &[("two", "wait 100")]);
        let what = format!("A 100 ms wait, {workers} workers of 2 slots");
        rig.measure(&what, 100 * workers, &waiting).await;
    }
    at_most("cost a run at ten times the runs", large.all_ms / small.all_ms, 1.2)
}
