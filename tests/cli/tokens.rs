//! Named tokens: their roles, their titles, their quotas, and the log of changes.

use questline_servers::{Cluster, Http, eventually};
use reqwest::{Method, RequestBuilder};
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
    fn request(&self, token: &str, request: &str, body: Value) -> RequestBuilder {
        let (method, path) = request.split_once(' ').unwrap();
        let api = self.cluster.api();
        let request = api.client.request(method.parse::<Method>().unwrap(), api.url(path));
        request.bearer_auth(token).json(&body)
    }

    async fn call(&self, token: &str, request: &str, body: Value) -> (u16, Value) {
        Http::send(self.request(token, request, body)).await
    }

    async fn status(&self, token: &str, request: &str) -> u16 {
        self.request(token, request, json!({})).send().await.unwrap().status().as_u16()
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
    assert!(log.contains("is only for the titles: own"), "{log}");
    let (_, upload) = team.call(&ci, "POST /v1/inputs", json!("a log")).await;
    let by_hash = ["tokens", "log", upload["hash"].as_str().unwrap()];
    let log = execute(team.cluster.client(&by_hash), "").ok();
    assert!(log.contains("200  POST /v1/inputs"), "{log}");
    assert_eq!(team.status(&ci, &format!("GET /v1/runs?after={foreign}")).await, 404);

    let events = team.request(&viewer, "GET /v1/events?kind=run_start", json!({}));
    let events = events.send().await.unwrap();
    let idle = team.request(&viewer, "GET /v1/events?kind=alert", json!({})).send().await.unwrap();
    assert_eq!(events.status(), 200);
    team.workdir.run(&["tokens", "remove", "viewer", "--file", "tokens.yaml"]).ok();
    let is_refused = async || (team.status(&viewer, "GET /v1/titles").await == 401).then_some(());
    eventually("the token is revoked", is_refused).await;
    let (_, later) = team.call(SHARED, "POST /v1/runs", run("other")).await;
    assert!(!events.text().await.unwrap().contains(later["run_id"].as_str().unwrap()));
    assert_eq!(idle.text().await.unwrap(), "");
}

#[tokio::test]
async fn teams_share_no_key_and_a_removal_takes_all_of_one_title_and_none_of_another() {
    const COMPOSED: &str = "R\u{1ed3}ng";
    const DECOMPOSED: &str = "Ro\u{302}\u{300}ng";
    let flags: [&[&str]; 2] = [
        &["dragon", "--role", "admin", "--title", DECOMPOSED],
        &["other", "--role", "submit", "--title", "other"],
    ];
    let (team, [dragon, other]) = Team::start(flags, &[]).await;
    let upload = async |text: &str| team.call(SHARED, "POST /v1/inputs", text.into()).await.1;
    let (own, shared) = (upload("own").await, upload("shared").await);
    let files = |blob: &Value| json!([{"role": "matches", "name": "a.csv", "blob": blob}]);
    let submit = async |token: &str, key: &str, blob: &Value| {
        let job = json!({"query": "Audit", "files": files(blob)});
        let request = team.request(token, "POST /v1/runs?wait=60", job);
        let (status, run) = Http::send(request.header("idempotency-key", key)).await;
        assert_eq!(status, 200, "{run}");
        run["run_id"].as_str().unwrap().to_owned()
    };
    let is_held = async |blob: &Value| {
        let hash = blob["hash"].as_str().unwrap();
        team.status(SHARED, &format!("GET /v1/inputs/{hash}")).await == 200
    };
    let run = submit(&dragon, "monday", &own).await;
    assert_eq!(submit(&dragon, "monday", &own).await, run);
    submit(&other, "monday", &shared).await;
    submit(&dragon, "tuesday", &shared).await;

    let copy = json!({"name": "copy", "pack": "matchmaking", "files": files(&shared)});
    let (_, copy) = team.call(&dragon, "POST /v1/datasets", copy).await;
    let delete_copy = format!("DELETE /v1/datasets/{}", copy["id"].as_str().unwrap());
    assert_eq!(team.status(&dragon, &delete_copy).await, 204);
    assert!(is_held(&shared).await);

    let rows = [DECOMPOSED, "other"].map(|title| json!({"title": title, "status": "ok"}));
    team.call(SHARED, "PUT /v1/batches/night", json!({"jobs": 2, "rows": rows})).await;
    assert_eq!(team.status(&other, "GET /v1/batches/night").await, 404);
    let title = format!("/v1/titles/{DECOMPOSED}");
    let about_player = json!({"query": "Is ann7 a smurf?", "inputs": {"player": "ann7"}});
    let (_, defined) = team.call(&dragon, &format!("PUT {title}"), about_player).await;
    assert_eq!(defined["name"], COMPOSED);

    assert_eq!(team.status(&dragon, &format!("DELETE /v1/runs/{run}")).await, 204);
    assert_eq!(team.status(&dragon, &format!("DELETE {title}")).await, 204);
    assert!(!is_held(&own).await && is_held(&shared).await);
    let (_, batch) = team.call(&other, "GET /v1/batches/night", json!({})).await;
    assert_eq!((&batch["total"], &batch["rows"][0]["title"]), (&json!(1), &json!("other")));
    let log = execute(team.cluster.client(&["tokens", "log", "dragon"]), "").ok();
    assert!(log.contains("PUT /v1/titles/") && !log.contains("ann7"), "{log}");
}

#[test]
fn the_doctor_reads_the_file_of_tokens() {
    let workdir = Workdir::new();
    workdir.write("tokens.yaml", "tokens: [{name: ci}]");
    let mut doctor = workdir.command(&["doctor"]);
    doctor.env("QUESTLINE_TOKENS_FILE", "tokens.yaml");
    let outcome = execute(doctor, "");
    assert!(outcome.code == 1 && outcome.stdout.contains("FAIL  tokens"), "{}", outcome.stdout);
}

#[tokio::test]
async fn uploads_stop_at_a_quota_and_go_on_after_a_deletion() {
    let flags: [&[&str]; 1] = [&["ci", "--role", "submit", "--max-bytes-a-day", "15000"]];
    let (team, [ci]) = Team::start(flags, &[("ROUTER_MAX_STORED_INPUT_BYTES", "28000")]).await;
    let upload = async |token: &str, letter: &str| {
        team.call(token, "POST /v1/inputs", letter.repeat(10_000).into()).await
    };
    // A push that is refused uses none of the allowance.
    let mistyped = team.call(&ci, "PUT /v1/titles/typo/files/a.csv", "a".repeat(10_000).into());
    assert_eq!(mistyped.await.0, 404);
    let (_, first) = upload(&ci, "a").await;
    let (status, refusal) = upload(&ci, "b").await;
    assert!(status == 413 && refusal.to_string().contains("15000 bytes a day"), "{refusal}");
    assert!(upload(SHARED, "b").await.0 < 300);
    let (status, refusal) = upload(SHARED, "c").await;
    assert!(status == 503 && refusal.to_string().contains("max_stored_input_bytes"), "{refusal}");
    let router = &team.cluster.routers[0];
    assert_eq!(router.metric("questline_storage_full{store=\"the quota\"}").await, 1.0);
    let delete = ["runs", "delete-input", first["hash"].as_str().unwrap()];
    execute(team.cluster.client(&delete), "").ok();
    assert!(upload(SHARED, "c").await.0 < 300);
}
