//! Headless Chromium, through ChromeDriver.

use std::process::Command;

use serde_json::{Value, json};

use crate::{Http, Process, eventually, free_port};

/// One browser window.
pub struct Browser {
    http: Http,
    session: String,
    _driver: Process,
}

impl Browser {
    /// Starts the driver and its browser.
    pub async fn start() -> Self {
        let port = free_port();
        let mut command = Command::new("chromedriver");
        command.arg(format!("--port={port}"));
        let mut driver = Process::start(command);
        let http = Http::on(port);
        driver.listening(port).await;
        // On a pipe, Chromium ends when its driver does.
        let flags = "--headless --no-sandbox --disable-gpu --disable-quic --disable-dev-shm-usage --disable-component-update --no-proxy-server --remote-debugging-pipe --window-size=1100,900";
        let options = json!({"goog:chromeOptions": {"args": flags.split(' ').collect::<Vec<_>>()}});
        let (_, made) =
            http.post("/session", &json!({"capabilities": {"alwaysMatch": options}})).await;
        let session = made["value"]["sessionId"].as_str().unwrap_or_else(|| panic!("{made}"));
        Self { session: format!("/session/{session}"), http, _driver: driver }
    }

    async fn attempt(&self, path: &str, body: Value) -> Result<Value, Value> {
        let (status, mut answer) = self.http.post(&format!("{}/{path}", self.session), &body).await;
        if status == 200 { Ok(answer["value"].take()) } else { Err(answer) }
    }

    /// Goes to a page.
    pub async fn open(&self, url: &str) {
        self.attempt("url", json!({"url": url})).await.unwrap();
    }

    /// The value of a JavaScript expression in the page.
    pub async fn eval(&self, expression: &str) -> Value {
        self.attempt("execute/sync", json!({"script": format!("return {expression}"), "args": []}))
            .await
            .unwrap()
    }

    /// Sends a command of the Chrome DevTools Protocol.
    pub async fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.attempt("goog/cdp/execute", json!({"cmd": command, "params": parameters}))
            .await
            .unwrap()
    }

    /// Waits until the page or a frame in it shows the text.
    pub async fn shows(&self, text: &str) {
        let all = "[document, ...[...document.querySelectorAll('iframe')].map(frame => frame.contentDocument)].map(page => page?.body?.innerText).join()";
        eventually(&format!("the page shows {text:?}"), async || {
            self.eval(all).await.as_str()?.contains(text).then_some(())
        })
        .await;
    }

    /// Saves a picture in the folder that `SCREENSHOTS` names, if any.
    pub async fn picture(&self, name: &str) {
        let Some(folder) = std::env::var_os("SCREENSHOTS") else { return };
        let taken = self.http.get(&format!("{}/screenshot", self.session)).await;
        let png =
            data_encoding::BASE64.decode(taken["value"].as_str().unwrap().as_bytes()).unwrap();
        std::fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), png).unwrap();
    }
}
