//! What each release left in Redis still opens.

use questline_servers::{Cluster, Nats, Redis, in_repository};

use crate::{PROBE, until};

#[tokio::test]
async fn stored_runs_and_knowledge_open_and_an_unfinished_run_goes_on() {
    let redis = Redis::start(&[]).await;
    let commands = std::fs::read_to_string(in_repository("tests/fixtures/format-1/redis.jsonl"));
    let mut ids = Vec::new();
    for line in commands.unwrap().lines() {
        let words: Vec<String> = serde_json::from_str(line).unwrap();
        redis.cli(&words.iter().map(String::as_str).collect::<Vec<_>>());
        ids.extend(words[1].ends_with(":runs").then(|| words[3].clone()));
    }
    let mut cluster = Cluster::on(PROBE, vec![Nats::start(&[]).await], vec![redis]);
    cluster.grow(1, 1).await;
    assert_eq!(ids.len(), 2);
    for run in ids.iter().map(|id| format!("/v1/runs/{id}")) {
        assert_eq!(until(&cluster, &run, "/status", "finished").await["ok"], true);
        let result = cluster.api().get(&format!("{run}/files/result.json")).await;
        let events = cluster.api().get(&format!("{run}/events")).await;
        let count = |list: &serde_json::Value| list.as_array().unwrap().len();
        assert_eq!((count(&result["saw"]), count(&events)), (4, 12));
    }
    assert!(cluster.api().text("/v1/knowledge").await.1.contains("Season notes"));
}
