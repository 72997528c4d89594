//! The dashboard's and the alerts' queries, on a real Prometheus that scrapes a real batch.

use questline_servers::{Cluster, Http, Process, Service, eventually, free_port, in_repository};
use serde_json::{Value, json};

use super::helm::tool;
use crate::stand_in::{StandIn, reply};
use crate::{QUESTLINE, said};

#[tokio::test]
#[ignore = "needs Prometheus"]
async fn every_query_runs_and_names_only_real_metrics() {
    said(tool("promtool", "test rules deploy/monitoring/alerts.test.yaml"), "").ok();
    said(tool("promtool", "check config deploy/monitoring/prometheus.yaml"), "").ok();
    let (cluster, port) = (Cluster::start(QUESTLINE, 1, &[]).await, free_port());
    let feed = StandIn::start(|_| reply(200, &[], "<rss version=\"2.0\"><channel/></rss>"));
    let write = |name, content: Value| {
        std::fs::write(cluster.folder.path().join(name), content.to_string()).unwrap()
    };
    write(
        "sources.yaml",
        json!({"sources": [{"name": "a", "kind": "feed", "pack": "lore", "schedule": "@daily", "url": feed.url}]}),
    );
    let crawler = Service::start(cluster.command(&["crawler", "--sources", "sources.yaml"])).await;
    let targets = [&cluster.routers[0], &cluster.workers[0], &crawler]
        .map(|service| format!("127.0.0.1:{}", service.port));
    write(
        "prometheus.yaml",
        json!({"scrape_configs": [{"job_name": "q", "scrape_interval": "1s", "static_configs": [{"targets": targets}]}]}),
    );
    let mut prometheus = tool(
        "prometheus",
        &format!(
            "--config.file prometheus.yaml --storage.tsdb.path tsdb --web.listen-address 127.0.0.1:{port}"
        ),
    );
    prometheus.current_dir(&cluster.folder);
    let (_prometheus, http) = (Process::start(prometheus), Http::on(port));
    for matches in [
        Some(in_repository("examples/ladder.csv")),
        Some(in_repository("examples/ladder.csv")),
        None,
    ] {
        write("jobs.jsonl", json!({"id": "a", "query": "Audit", "matches": matches}));
        said(cluster.client(&["batch", "jobs.jsonl", "--out", "out"]), "").ok();
    }

    let read = |name: &str| -> Value {
        serde_saphyr::from_str(
            &std::fs::read_to_string(in_repository("deploy/monitoring").join(name)).unwrap(),
        )
        .unwrap()
    };
    let (dashboard, alerts) = (read("dashboard.json"), read("alerts.yaml"));
    let series = async |query: &str| {
        let answer: Value = http
            .client
            .get(http.url("/api/v1/query"))
            .query(&[("query", query)])
            .send()
            .await
            .ok()?
            .json()
            .await
            .ok()?;
        assert_eq!(answer["status"], "success", "{query}: {answer}");
        Some(answer["data"]["result"].as_array()?.len())
    };
    for query in dashboard["panels"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|panel| panel["targets"][0]["expr"].as_str())
    {
        let query = query.replace("$__rate_interval", "1m");
        eventually(&query, async || series(&query).await.filter(|&count| count > 0)).await;
    }
    for query in alerts["groups"][0]["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|rule| rule["expr"].as_str().unwrap())
    {
        assert_eq!(series(query).await, Some(0), "{query}");
        let metric =
            query.split(['(', ')', '[']).find(|word| word.starts_with("questline_")).unwrap();
        assert!(series(metric).await > Some(0), "{metric}");
    }
}
