//! A language model is asked to plan only a run that will be accepted.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use futures::future::join_all;
use questline_core::id::BlobRef;
use questline_servers::Http;
use serde_json::{Value, json};

use crate::cluster;

/// The address of a slow model, and how often it has been asked.
async fn model() -> (String, Arc<AtomicUsize>) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = calls.clone();
    let answer = async move || {
        counted.fetch_add(1, Ordering::Relaxed);
        tokio::time::sleep(Duration::from_millis(200)).await;
        let route = json!({"pack": "probe", "intent": "risk", "analysis_type": "combined"});
        json!({"choices": [{"message": {"content": route.to_string()}}]}).to_string()
    };
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
    (url, calls)
}

async fn submit(api: &Http, key: &str, mut request: Value) -> u16 {
    request["query"] = "Probe".into();
    let request =
        api.client.post(api.url("/v1/runs")).header("idempotency-key", key).json(&request);
    Http::send(request).await.0
}

#[tokio::test]
async fn only_accepted_runs_are_paid_for() {
    let (url, calls) = model().await;
    let settings = [
        ("LLM_ENABLED", "true"),
        ("LLM_BASE_URL", &url),
        ("LLM_MODEL", "model"),
        ("ROUTER_BATCH_WINDOW", "2"),
        ("ROUTER_MAX_ACTIVE_RUNS", "5"),
    ];
    let mut cluster = cluster(0, &settings).await;
    cluster.grow(1, 0).await;
    let api = cluster.api();
    let calls = || calls.load(Ordering::Relaxed);
    let plain = json!({"pack": "probe"});

    let repeats =
        (0..4).map(|number| submit(&cluster.routers[number % 2].http, "a", plain.clone()));
    assert_eq!((join_all(repeats).await, calls()), (vec![202; 4], 1));
    let file = json!({"role": "matches", "name": "a.csv", "blob": BlobRef::of(b"never sent")});
    assert_eq!(submit(api, "a", json!({"pack": "probe", "title": "Other"})).await, 409);
    assert_eq!(submit(api, "b", json!({"settings": {"no_such": 1}})).await, 400);
    assert_eq!((submit(api, "c", json!({"files": [file]})).await, calls()), (422, 1));

    for (batch, in_all) in [(json!("night"), 3), (json!(null), 5)] {
        let keys: Vec<_> = (0..10).map(|number| format!("{batch}{number}")).collect();
        let request = json!({"pack": "probe", "batch": batch});
        let statuses = join_all(keys.iter().map(|key| submit(api, key, request.clone()))).await;
        let count = |wanted| statuses.iter().filter(|&&status| status == wanted).count();
        assert_eq!((count(202), count(429), calls()), (2, 8, in_all));
    }
    assert_eq!((submit(api, "a", plain).await, calls()), (202, 5));
}
