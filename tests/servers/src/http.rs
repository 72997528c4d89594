//! A small HTTP client that answers with a status and a body.

use serde_json::Value;

/// A client of one port on loopback.
#[derive(Clone)]
pub struct Http {
    /// For requests that the methods here cannot make.
    pub client: reqwest::Client,
    /// The address, with no path.
    pub base: String,
}

impl Http {
    /// A client that uses no proxy.
    pub fn on(port: u16) -> Self {
        // The process may have chosen it already.
        #[allow(deprecated)]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { client, base: format!("http://127.0.0.1:{port}") }
    }

    /// The whole address of a path.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.base)
    }

    /// The status is 0 when nothing answers.
    pub async fn text(&self, path: &str) -> (u16, String) {
        match self.client.get(self.url(path)).send().await {
            Ok(response) => (response.status().as_u16(), response.text().await.unwrap_or_default()),
            Err(error) => (0, error.to_string()),
        }
    }

    /// The JSON at a path, which must answer 200.
    pub async fn get(&self, path: &str) -> Value {
        let (status, text) = self.text(path).await;
        assert_eq!(status, 200, "{path}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    /// Posts JSON, and gives the status and the JSON answer.
    pub async fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        Self::send(self.client.post(self.url(path)).json(body)).await
    }

    /// Sends any request, and gives the status and the JSON answer.
    pub async fn send(request: reqwest::RequestBuilder) -> (u16, Value) {
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }
}
