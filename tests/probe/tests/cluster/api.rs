//! The HTTP API, and the commands that use it.

use futures::StreamExt;
use questline_core::event::EventKind;
use questline_servers::{Http, Process, eventually};
use serde_json::{Value, json};

use crate::{cluster, finish, submit, until};

#[tokio::test]
async fn an_upload_becomes_a_report_once() {
    let cluster = cluster(1, &[]).await;
    let api = cluster.api();
    let log = "match_id,team,player,rank\n1,a,x,1\n1,b,y,2\n";
    let (_, blob) = Http::send(api.client.post(api.url("/v1/inputs")).body(log)).await;
    let request = json!({"query": "Audit", "files": [{"role": "matches", "name": "/etc/passwd", "blob": blob}]});
    let send = async |request: &Value| {
        Http::send(
            api.client
                .post(api.url("/v1/runs?wait=60"))
                .header("idempotency-key", "a.*>{b}")
                .json(request),
        )
        .await
    };
    let (status, run) = send(&request).await;
    assert_eq!((status, &run["verdict"]), (200, &json!("Inconclusive")));
    assert_eq!(send(&request).await.1["run_id"], run["run_id"]);
    assert_eq!(send(&json!({"query": "Another"})).await.0, 409);
    let report =
        api.get(&format!("/v1/runs/{}/files/report.json", run["run_id"].as_str().unwrap())).await;
    assert_eq!(report["data"]["matches"], 1);
    assert_eq!(api.get("/v1/runs").await.as_array().unwrap().len(), 1);
}

#[tokio::test]
async fn refusals_name_their_cause() {
    let cluster =
        cluster(0, &[("ROUTER_MAX_ACTIVE_RUNS", "1"), ("ROUTER_MAX_UPLOAD_BYTES", "10")]).await;
    let api = cluster.api();
    let absent =
        json!({"role": "matches", "name": "a", "blob": {"hash": "0".repeat(64), "size": 1}});
    let nested = format!("{{\"query\":\"a\",\"inputs\":{{\"a\":{}", "[".repeat(10_000));
    for (body, status, cause) in [
        (json!({"query": " "}).to_string(), 400, "empty"),
        (json!({"query": "a", "matches": "/etc/passwd"}).to_string(), 400, "unknown field"),
        (
            json!({"query": "a", "settings": {"lopsided_above": 7}}).to_string(),
            400,
            "lopsided_above",
        ),
        (json!({"query": "a", "files": [absent]}).to_string(), 422, "upload it"),
        (json!({"query": "a".repeat(1 << 20)}).to_string(), 413, "at most"),
        (nested, 400, "recursion limit"),
    ] {
        let (got, problem) = Http::send(
            api.client
                .post(api.url("/v1/runs"))
                .header("content-type", "application/json")
                .body(body),
        )
        .await;
        assert!(
            got == status && problem["error"].as_str().unwrap().contains(cause),
            "{got} {problem}"
        );
    }
    assert_eq!(
        Http::send(api.client.post(api.url("/v1/inputs")).body("x".repeat(11))).await.0,
        413
    );
    assert_eq!(api.text("/v1/runs/..%2Fa").await.0, 400);

    submit(&cluster, json!({})).await;
    let full =
        api.client.post(api.url("/v1/runs")).json(&json!({"query": "a"})).send().await.unwrap();
    assert_eq!(
        (full.status().as_u16(), &full.headers()["retry-after"]),
        (429, &"1".parse().unwrap())
    );
}

#[tokio::test]
async fn every_kind_of_event_reaches_a_follower_and_every_message_has_a_traceparent() {
    let cluster = cluster(1, &[("BUDGET_MAX_TOKENS", "2000")]).await;
    let nats = async_nats::connect(cluster.nats[0].url()).await.unwrap();
    let messages = nats.subscribe("questline.>").await.unwrap();
    nats.flush().await.unwrap();
    let followers =
        [cluster.command(&["events", "--replay"]), cluster.client(&["events", "--replay"])]
            .map(Process::start);
    assert_eq!(finish(cluster.client(&["run", "Review our matchmaking"])).0, 0);
    until(&cluster, &submit(&cluster, json!({"one": "flaky"})).await, "/status", "finished").await;
    for follower in &followers {
        let has_all = || {
            EventKind::NAMES
                .iter()
                .all(|kind| follower.log().contains(&format!("\"kind\":\"{kind}\"")))
        };
        eventually("every kind arrives", async || has_all().then_some(())).await;
    }
    let subjects: Vec<_> = messages
        .take(50)
        .map(|message| {
            assert!(message.headers.is_some_and(|headers| headers.get("traceparent").is_some()));
            message.subject.to_string()
        })
        .collect()
        .await;
    assert!(
        subjects.contains(&"questline.step.matchmaking.sub-advisor".into())
            && subjects.contains(&"questline.done".into())
    );
}
