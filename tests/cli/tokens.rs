//! Named tokens: their roles, their titles, their quotas, and the log of changes.

use questline_servers::{Cluster, Http, eventually};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{QUESTLINE, Workdir, execute};

const SHARED: &str = "shared-token";

struct Team {
    workdir: Workdir,
    cluster: Cluster,
}

impl Team {
    /// Also gives the token made from each list of flags.
    async fn start<const N: usize>(
        tokens: [&[&str]; N],
        settings: &[(&str, &str)],
    ) -> (Self, [String; N]) {
        let workdir = Workdir::new();
        let add = |flags: &[&str]| {
            workdir.run(&[&["tokens", "add", "--file", "tokens.yaml"], flags].concat())
        };
        let tokens = tokens.map(|flags| add(flags).ok().trim().to_owned());
        let file = workdir.path("tokens.yaml").display().to_string();
        let settings = [settings, &[("TOKEN", SHARED), ("TOKENS_FILE", &file)]].concat();
        (Self { workdir, cluster: Cluster::start(QUESTLINE, 1, &settings).await }, tokens)
    }

    /// `request` is a method and a path.
    async fn call(&self, token: &str, request: &str, body: Value) -> (u16, Value) {
        let (method, path) = request.split_once(' ').unwrap();
        let api = self.cluster.api();
        let request = api.client.request(method.parse::<Method>().unwrap(), api.url(path));
        Http::send(request.bearer_auth(token).json(&body)).await
    }

    async fn status(&self, token: &str, request: &str) -> u16 {
        self.call(token, request, json!({})).await.0
    }
}

#[tokio::test]
async fn a_token_does_only_what_its_role_and_its_titles_allow() {
    let flags: [&[&str]; 3] = [
        &["viewer", "--role", "read"],
        &["ci", "--role", "submit", "--title", "own"],
        &["lead", "--role", "admin", "--title", "own"],
    ];
    let (team, [viewer, ci, lead]) = Team::start(flags, &[]).await;
    assert!(!team.workdir.read("tokens.yaml").contains(&viewer));
    for (token, request, status) in [
        (SHARED, "POST /v1/titles/other", 200),
        (&ci, "POST /v1/titles/own", 403),
        (&lead, "POST /v1/titles/own", 200),
        (&lead, "DELETE /v1/titles/other", 403),
        (&lead, "POST /v1/backup", 403),
        (&lead, "GET /v1/changes", 403),
        (&ci, "POST /v1/titles/own/run", 200),
        (&ci, "GET /v1/titles/other/history.csv", 403),
        (&viewer, "GET /v1/titles/other", 200),
        (&viewer, "POST /v1/titles/own/run", 403),
        (&viewer, "POST /v1/runs", 403),
        ("wrong", "GET /v1/titles", 401),
    ] {
        assert_eq!(team.status(token, request).await, status, "{request}");
    }

    let run = |title: &str| json!({"query": "Review our queue", "title": title});
    let (_, foreign) = team.call(SHARED, "POST /v1/runs", run("other")).await;
    let (_, own) = team.call(&ci, "POST /v1/runs", run("own")).await;
    assert_eq!(team.call(&ci, "POST /v1/runs", run("other")).await.0, 403);
    let foreign = foreign["run_id"].as_str().unwrap();
    for rest in ["", "/events", "/request", "/files/report.json"] {
        assert_eq!(team.status(&ci, &format!("GET /v1/runs/{foreign}{rest}")).await, 404);
    }
    let seen = async |path: &str| team.call(&ci, &format!("GET {path}"), json!({})).await.1;
    for path in ["/v1/runs", "/v1/runs/search"] {
        let listed = seen(path).await.to_string();
        assert!(listed.contains(own["run_id"].as_str().unwrap()) && !listed.contains(foreign));
    }
    assert_eq!(seen("/v1/titles").await["total"], 1);

    let log = execute(team.cluster.client(&["tokens", "log", "lead"]), "").ok();
    assert!(log.contains("200  POST /v1/titles/own"), "{log}");
    assert!(log.contains("403  DELETE /v1/titles/other"), "{log}");
    team.workdir.run(&["tokens", "remove", "viewer", "--file", "tokens.yaml"]).ok();
    let is_refused = async || (team.status(&viewer, "GET /v1/titles").await == 401).then_some(());
    eventually("the token is revoked", is_refused).await;
}

#[tokio::test]
async fn uploads_stop_at_a_quota_and_go_on_after_a_deletion() {
    let flags: [&[&str]; 1] = [&["ci", "--role", "submit", "--max-bytes-a-day", "15000"]];
    let (team, [ci]) = Team::start(flags, &[("ROUTER_MAX_STORED_INPUT_BYTES", "28000")]).await;
    let upload = async |token: &str, letter: &str| {
        team.call(token, "POST /v1/inputs", letter.repeat(10_000).into()).await
    };
    let (_, first) = upload(&ci, "a").await;
    let (status, refusal) = upload(&ci, "b").await;
    assert!(status == 413 && refusal.to_string().contains("15000 bytes a day"), "{refusal}");
    assert!(upload(SHARED, "b").await.0 < 300);
    let (status, refusal) = upload(SHARED, "c").await;
    assert!(status == 503 && refusal.to_string().contains("max_stored_input_bytes"), "{refusal}");
    let delete = ["runs", "delete-input", first["hash"].as_str().unwrap()];
    execute(team.cluster.client(&delete), "").ok();
    assert!(upload(SHARED, "c").await.0 < 300);
}
