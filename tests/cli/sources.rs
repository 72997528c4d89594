//! Folders, patterns and `s3://` prefixes in place of one file, and a look at how files would be read.

use questline_servers::{Service, in_repository};
use serde_json::{Value, json};

use crate::agents::session;
use crate::stand_in::{Asked, StandIn, reply};
use crate::{Workdir, execute};

const OBJECTS: [(&str, &str); 3] = [
    ("text/act1/lines.txt", "Ilse rang the bell."),
    ("text/act2/lines.txt", "Odo hid the bell."),
    ("text/notes.md", "Bren cast the bell."),
];

/// The sources of the passages that mention the bell, in order of name.
fn sources(hits: &Value) -> Vec<&str> {
    let hits = hits["hits"].as_array().unwrap().iter();
    let mut sources: Vec<_> = hits.map(|hit| hit["source"].as_str().unwrap()).collect();
    sources.sort_unstable();
    sources
}

#[test]
fn a_pattern_takes_only_its_files_and_equal_names_are_told_apart() {
    let workdir = Workdir::new();
    for (name, text) in OBJECTS {
        workdir.write(&format!("[old]/{name}"), text);
    }
    let found =
        workdir.run(&["search", "bell", "--json", "--corpus", "[old]/text/**/*.txt"]).json();
    let names = sources(&found);
    assert!(names.len() == 2 && names[0].ends_with("act1/lines.txt"), "{names:?}");
    let [first, second] = ["act1", "act2"].map(|act| format!("[old]/text/{act}/lines.txt"));
    let found =
        workdir.run(&["search", "bell", "--json", "--corpus", &first, "--corpus", &second]).json();
    assert_eq!(sources(&found), ["act1/lines.txt", "act2/lines.txt"]);
    workdir.run(&["run", "Audit", "--matches", "logs/*.csv"]).refused("no file matches it");
}

/// The bucket `studio`, with only the calls that a reader makes.
fn bucket(asked: &Asked) -> axum::response::Response {
    if asked.get("list-type") == "2" {
        let mut listing = String::new();
        for (key, text) in OBJECTS.iter().filter(|(key, _)| key.starts_with(asked.get("prefix"))) {
            let time = "<LastModified>2026-01-01T00:00:00Z</LastModified>";
            listing +=
                &format!("<Contents><Key>{key}</Key><Size>{}</Size>{time}</Contents>", text.len());
        }
        return reply(200, &[], format!("<ListBucketResult>{listing}</ListBucketResult>"));
    }
    let headers = [("etag", "\"1\""), ("last-modified", "Thu, 01 Jan 2026 00:00:00 GMT")];
    match OBJECTS.iter().find(|(key, _)| asked.path == format!("/studio/{key}")) {
        Some((_, text)) => reply(200, &headers, text),
        None => reply(404, &[], ""),
    }
}

#[test]
fn the_client_reads_an_s3_object_or_prefix_with_its_own_key() {
    let workdir = Workdir::new();
    let s3 = StandIn::start(bucket);
    let search = |address: &str| {
        let mut command = workdir.command(&["search", "bell", "--json", "--corpus", address]);
        command.env("AWS_ENDPOINT_URL", &s3.url).env("NO_PROXY", "127.0.0.1");
        command.env("AWS_ACCESS_KEY_ID", "own-key").env("AWS_SECRET_ACCESS_KEY", "secret");
        execute(command, "")
    };
    for (key, files) in [("text/", 3), ("text", 3), ("text/act", 2), ("text/notes.md", 1)] {
        assert_eq!(sources(&search(&format!("s3://studio/{key}")).json()).len(), files, "{key}");
    }
    search("s3://studio/absent/").refused("no object has that prefix");
    for asked in s3.asked("/") {
        assert!(asked.headers["authorization"].to_str().unwrap().contains("own-key"));
    }
}

#[test]
fn compressed_logs_are_one_log_in_a_run_and_one_job_each_in_a_batch() {
    let workdir = Workdir::new();
    let folder = in_repository("tests/fixtures/compressed");
    let folder = folder.to_str().unwrap();
    workdir.write("again.csv", "id,winner,loser\n1,ann,bob\n7,cy,di\n");
    let report = workdir.report(&["Audit", "--matches", folder, "--matches", "again.csv"]);
    assert_eq!(report["data"]["matches"], 7);
    assert_eq!(report["data"]["dropped"], json!({"duplicate": 1}));
    workdir.run(&["batch", folder, "--out", "out"]).ok();
    for id in ["eu", "na", "sea"] {
        let report: Value = workdir.read(&format!("out/{id}/report.json")).parse().unwrap();
        assert_eq!(report["data"]["matches"], 2, "{id}");
    }
}

const ODD_LOG: &str = "x,y,z,note\nann,bob,1,\nbob,cy,0,\ncy,di,1,walkover\n";
const SCRIPT: &str = "label dock:\n    # Vale lied.\n    vale \"The lamp is lit.\"\n";

#[test]
fn inspect_shows_a_log_or_says_what_to_map() {
    let workdir = Workdir::new();
    workdir.write("odd.csv", ODD_LOG);
    workdir.run(&["inspect", "odd.csv"]).refused("--map team_a=COLUMN");
    let mapped = ["inspect", "odd.csv", "--map=team_a=x", "--map=team_b=y", "--map=a_won=z"];
    let shown = workdir.run(&mapped).ok();
    for line in ["Format: csv", "team_a = x", "1. b: cy", "Rows left out: 1 (Walkover"] {
        assert!(shown.contains(line), "{shown}");
    }
    let details = workdir.run(&[&mapped[..], &["--json", "--language=vi"]].concat()).json();
    assert_eq!(details["pack"], "matchmaking");
    assert_eq!(details["not_played"], json!({"walkover": 1}));
    assert!(details["messages"][0].as_str().unwrap().contains("trận"), "{details}");
}

#[test]
fn inspect_shows_game_text_whatever_its_ending() {
    let workdir = Workdir::new();
    workdir.write("game/script.rpy", SCRIPT);
    workdir.write("game/map.png", "PNG");
    workdir.write("lines.csv", "Key,SourceString\nLamp,The lamp is lit.\n");
    let shown = workdir.run(&["inspect", "game"]).ok();
    assert!(shown.contains("(vale): The lamp is lit.") && shown.contains("map.png"), "{shown}");
    assert!(!shown.contains("lied"), "{shown}");
    let details = workdir.run(&["inspect", "lines.csv", "--json"]).json();
    assert_eq!(details["formats"][0]["preset"], "unreal-csv");
}

#[test]
fn a_preset_in_the_data_folder_reads_a_log_and_the_report_names_it() {
    let workdir = Workdir::new();
    workdir.write("bouts.json", r#"[{"up": "ann", "down": "bob"}, {"up": "bob", "down": "cy"}]"#);
    let preset = "name: our-bouts\nrecognise: [up, down]\nrows: '{winner: .up, loser: .down}'";
    workdir.write("own/presets/matchmaking/bouts.yaml", preset);
    let mut command = workdir.command(&["run", "Audit", "--matches", "bouts.json"]);
    command.env("QUESTLINE_DATA_DIR", workdir.path("own"));
    assert!(execute(command, "").ok().contains("our-bouts"));
}

#[tokio::test]
async fn an_assistant_and_an_http_client_can_inspect() {
    let workdir = Workdir::new();
    workdir.write("script.rpy", SCRIPT);
    let calls = [
        ("inspect", json!({"path": "script.rpy"})),
        ("inspect", json!({"path": "ladder.csv", "map": {"player": "absent"}})),
    ];
    let (_, results) = session(workdir.command(&["mcp"]), &calls).await;
    assert_eq!(results[0]["structuredContent"]["first_passages"][0]["scene"], "dock");
    assert_eq!(results[1]["isError"], true);

    let serve = Service::start(workdir.command(&["serve"])).await;
    let api = &serve.http;
    let upload = api.client.post(api.url("/v1/inputs")).body("winner,loser\nann,bob\n");
    let (_, blob) = questline_servers::Http::send(upload).await;
    let files = json!([{"role": "matches", "name": "log.csv", "blob": blob}]);
    let request = json!({"query": "Inspect", "files": files, "inputs": {"inspect": true}});
    let (_, run) = api.post("/v1/runs?wait=60", &request).await;
    assert_eq!(run["files"], json!(["inspection.json", "inspection.txt"]), "{run}");
    let id = run["run_id"].as_str().unwrap();
    let details = api.get(&format!("/v1/runs/{id}/files/inspection.json")).await;
    assert_eq!(details["first_matches"][0]["teams"][0]["players"], json!(["ann"]));
}
