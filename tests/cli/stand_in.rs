//! A stand-in for an outside web service, on loopback. It has a thread of its own, so a test may block.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};

#[derive(Clone)]
pub(crate) struct Asked {
    pub path: String,
    pub query: HashMap<String, String>,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub at: std::time::Instant,
    /// How many requests for this path came before.
    pub earlier: usize,
}

impl Asked {
    pub(crate) fn get(&self, name: &str) -> &str {
        self.query.get(name).map_or("", String::as_str)
    }
}

pub(crate) struct StandIn {
    pub url: String,
    asked: Arc<Mutex<Vec<Asked>>>,
}

pub(crate) fn reply(
    status: u16,
    headers: &[(&'static str, &str)],
    body: impl ToString,
) -> Response {
    let mut response = (StatusCode::from_u16(status).unwrap(), body.to_string()).into_response();
    headers.iter().for_each(|(name, value)| {
        drop(response.headers_mut().insert(*name, value.parse().unwrap()))
    });
    response
}

impl StandIn {
    pub(crate) fn start(answer: impl Fn(&Asked) -> Response + Send + Sync + 'static) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let stand_in = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            asked: Arc::default(),
        };
        let log = stand_in.asked.clone();
        let answer = Arc::new(answer);
        let routes =
            axum::Router::new().fallback(async move |uri: Uri, headers: HeaderMap, body: Bytes| {
                let query = reqwest::Url::parse(&format!("http://host{uri}"))
                    .unwrap()
                    .query_pairs()
                    .into_owned()
                    .collect();
                let earlier =
                    log.lock().unwrap().iter().filter(|asked| asked.path == uri.path()).count();
                let asked = Asked {
                    path: uri.path().to_owned(),
                    query,
                    headers,
                    body,
                    at: std::time::Instant::now(),
                    earlier,
                };
                log.lock().unwrap().push(asked.clone());
                tokio::task::spawn_blocking(move || answer(&asked)).await.unwrap()
            });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        std::thread::spawn(move || {
            runtime.block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(listener)?, routes).await
            })
        });
        stand_in
    }

    /// The requests whose path starts with this.
    pub(crate) fn asked(&self, path: &str) -> Vec<Asked> {
        self.asked
            .lock()
            .unwrap()
            .iter()
            .filter(|asked| asked.path.starts_with(path))
            .cloned()
            .collect()
    }
}
