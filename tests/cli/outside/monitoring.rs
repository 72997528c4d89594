//! The dashboard's and the alerts' queries, on a real Prometheus that scrapes a real batch.

use questline_servers::{Cluster, Http, Process, Service, eventually, free_port, in_repository};
use serde_json::{Value, json};

use super::helm::tool;
use crate::stand_in::{StandIn, reply};
use crate::{QUESTLINE, execute};

fn write(cluster: &Cluster, name: &str, content: Value) {
    std::fs::write(cluster.folder.path().join(name), content.to_string()).unwrap();
}

fn read_deployed(name: &str) -> Value {
    let text = std::fs::read_to_string(in_repository("deploy/monitoring").join(name)).unwrap();
    serde_saphyr::from_str(&text).unwrap()
}

fn start_prometheus(cluster: &Cluster, crawler: &Service, port: u16) -> Process {
    let targets = [&cluster.routers[0], &cluster.workers[0], crawler]
        .map(|service| format!("127.0.0.1:{}", service.port));
    let job =
        json!({"job_name": "q", "scrape_interval": "1s", "static_configs": [{"targets": targets}]});
    write(cluster, "prometheus.yaml", json!({"scrape_configs": [job]}));
    let flags = "--config.file prometheus.yaml --storage.tsdb.path tsdb --web.listen-address";
    let mut prometheus = tool("prometheus", &format!("{flags} 127.0.0.1:{port}"));
    prometheus.current_dir(&cluster.folder);
    Process::start(prometheus)
}

/// How many series a query gives, or `None` while Prometheus is not up.
async fn count_series(http: &Http, query: &str) -> Option<usize> {
    let request = http.client.get(http.url("/api/v1/query")).query(&[("query", query)]);
    let answer: Value = request.send().await.ok()?.json().await.ok()?;
    assert_eq!(answer["status"], "success", "{query}: {answer}");
    Some(answer["data"]["result"].as_array()?.len())
}

#[tokio::test]
#[ignore = "needs Prometheus"]
async fn every_query_runs_and_names_only_real_metrics() {
    execute(tool("promtool", "test rules deploy/monitoring/alerts.test.yaml"), "").ok();
    execute(tool("promtool", "check config deploy/monitoring/prometheus.yaml"), "").ok();
    let cluster = Cluster::start(QUESTLINE, 1, &[]).await;
    let feed = StandIn::start(|_| reply(200, &[], "<rss version=\"2.0\"><channel/></rss>"));
    let source =
        json!({"name": "a", "kind": "feed", "pack": "lore", "schedule": "@daily", "url": feed.url});
    write(&cluster, "sources.yaml", json!({"sources": [source]}));
    let crawler = Service::start(cluster.command(&["crawler", "--sources", "sources.yaml"])).await;
    let port = free_port();
    let _prometheus = start_prometheus(&cluster, &crawler, port);
    let http = Http::on(port);
    let ladder = in_repository("examples/ladder.csv");
    for matches in [Some(&ladder), Some(&ladder), None] {
        write(&cluster, "jobs.jsonl", json!({"id": "a", "query": "Audit", "matches": matches}));
        execute(cluster.client(&["batch", "jobs.jsonl", "--out", "out"]), "").ok();
    }

    for panel in read_deployed("dashboard.json")["panels"].as_array().unwrap() {
        let Some(query) = panel["targets"][0]["expr"].as_str() else { continue };
        let query = query.replace("$__rate_interval", "1m");
        let has_series = async || count_series(&http, &query).await.filter(|&count| count > 0);
        eventually(&query, has_series).await;
    }
    for rule in read_deployed("alerts.yaml")["groups"][0]["rules"].as_array().unwrap() {
        let query = rule["expr"].as_str().unwrap();
        assert_eq!(count_series(&http, query).await, Some(0), "{query}");
        let metric =
            query.split(['(', ')', '[']).find(|word| word.starts_with("questline_")).unwrap();
        assert!(count_series(&http, metric).await > Some(0), "{metric}");
    }
}
