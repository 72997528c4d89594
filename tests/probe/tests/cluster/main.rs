//! The engine and its services, on real servers.

mod api;
mod batches;
mod contract;
mod evaluation;
mod faults;
mod fullness;
mod hooks;
mod operating;
mod planning;
mod ports;
mod promises;
mod recovery;
mod search;
mod security;
mod storage;

use std::process::{Command, Output};

use questline::{Questline, Settings};
use questline_core::port::Ports;
use questline_servers::{Cluster, eventually};
use serde_json::{Value, json};

const PROBE: &str = env!("CARGO_BIN_EXE_questline-probe");
/// Makes retries and lost leases play out quickly.
const BRISK: [(&str, &str); 3] = [
    ("ROUTER_RETRY_SECONDS", "0.02"),
    ("ROUTER_SWEEP_SECONDS", "0.5"),
    ("WORKER_LEASE_SECONDS", "2"),
];

async fn cluster(workers: usize, settings: &[(&str, &str)]) -> Cluster {
    Cluster::start(PROBE, workers, &[&BRISK, settings].concat()).await
}

async fn client(cluster: &Cluster) -> Questline {
    questline_probe::engine(Some(&cluster.api().base), cluster.folder.path()).await
}

fn settings_of(cluster: &Cluster) -> Settings {
    let mut settings = Settings::default();
    settings.nats.url = cluster.nats[0].url().into();
    settings.redis.url = cluster.redis[0].url().into();
    settings.nats.replicas = cluster.nats.len();
    settings
}

async fn ports_of(cluster: &Cluster) -> Ports {
    connect(&settings_of(cluster)).await
}

async fn connect(settings: &Settings) -> Ports {
    let Settings { nats, redis, s3, blobs, retention, worker, .. } = settings;
    let servers = questline_backend::Cluster {
        nats,
        redis,
        s3,
        blobs,
        retention,
        ack_wait: worker.lease_seconds,
    };
    questline_backend::connect(servers).await.unwrap()
}

/// The run's path in the API.
async fn submit(cluster: &Cluster, orders: Value) -> String {
    let request = json!({"query": "Probe", "pack": "probe", "inputs": orders});
    let (status, run) = cluster.api().post("/v1/runs", &request).await;
    assert_eq!(status, 202, "{run}");
    format!("/v1/runs/{}", run["run_id"].as_str().unwrap())
}

async fn until(cluster: &Cluster, run: &str, pointer: &str, wanted: &str) -> Value {
    eventually(&format!("{pointer} is {wanted}"), async || {
        let view: Value = serde_json::from_str(&cluster.api().text(run).await.1).ok()?;
        (view.pointer(pointer)? == wanted).then_some(view)
    })
    .await
}

/// Its exit code, stdout and stderr.
fn finish(mut command: Command) -> (i32, String, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

/// What a report says, without what names the run.
fn figures(report: &[u8]) -> Value {
    let report: Value = serde_json::from_slice(report).unwrap();
    let outputs: Vec<_> =
        report["steps"].as_array().unwrap().iter().map(|step| &step["output"]).collect();
    assert_eq!(outputs.len(), 6);
    json!([report["verdict"], report["data"], report["degradation"], outputs])
}
