//! `examples/own_pack.rs`: a pack that nothing under `src/` knows of.

use std::path::Path;
use std::process::Command;

use questline_servers::{Service, bare_command};
use serde_json::{Value, json};

use crate::agents::session;
use crate::batches::summary;
use crate::{Outcome, QUESTLINE, Workdir, execute, output};

/// Built as a test, the example checks each of its messages against its findings.
#[allow(dead_code)]
#[path = "../../examples/own_pack.rs"]
mod source;

/// `cargo test` builds the examples beside the binary.
fn example(workdir: &Workdir, arguments: &[&str]) -> Command {
    let program = Path::new(QUESTLINE).with_file_name("examples").join("own_pack");
    assert!(program.exists(), "run `cargo build --example own_pack` first");
    let mut command = bare_command(program.to_str().unwrap(), workdir.0.path());
    command.args(arguments);
    command
}

fn run_example(workdir: &Workdir, arguments: &[&str]) -> Outcome {
    execute(example(workdir, arguments), "")
}

fn with_texts() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("texts/long.txt", "one two three four five");
    workdir.write("texts/short.txt", "\u{feff}one one\r\n");
    workdir
}

fn words(report: &Value) -> &Value {
    &output(report, "sub-core-analysis")["words"]
}

#[test]
fn run_publishes_a_gated_report_with_or_without_the_packs_name() {
    let workdir = with_texts();
    let run = ["run", "How long is it?", "--file", "text=texts/long.txt", "--json", "--out", "out"];
    for named in [&[][..], &["--pack", "words"]] {
        let report = run_example(&workdir, &[&run, named].concat()).json();
        assert_eq!(report["pack"], "words");
        assert_eq!(words(&report), 5);
        assert!(report["gates"].as_array().unwrap().iter().all(|gate| gate["passed"] == true));
        assert!(workdir.read("out/report.md").contains("Within the limit"));
        assert!(workdir.read("out/report.html").contains("Within the limit"));
    }
    for (more, cause) in [
        (["--file", "text=texts/short.txt"], "takes one file"),
        (["--file", "text=texts"], "it is a folder"),
        (["--file", "txet=texts/short.txt"], "text, tickets"),
        (["--set", "max_word=1"], "max_word"),
    ] {
        run_example(&workdir, &[&run[..], &more].concat()).refused(cause);
    }
    assert!(run_example(&workdir, &["packs"]).ok().contains("max_words"));
}

#[test]
fn a_batch_takes_its_role_as_a_key_and_its_files_from_a_folder() {
    let workdir = with_texts();
    let by_key = json!({"id": "long", "query": "Count", "text": "texts/long.txt"});
    let by_files = json!({"id": "short", "query": "Count", "files": {"text": ["texts/short.txt"]}});
    workdir.write("jobs.jsonl", format!("{by_key}\n{by_files}"));
    for source in [&["jobs.jsonl"][..], &["texts"], &["texts", "--pack", "words"]] {
        run_example(
            &workdir,
            &[&["batch", "--out", "out", "--set", "max_words=3"], source].concat(),
        )
        .ok();
        let rows = summary(&workdir, &["id", "verdict", "words"]);
        assert_eq!(rows, ["long|Too long|5", "short|Within the limit|2"], "{source:?}");
    }
}

#[tokio::test]
async fn an_assistant_sees_its_role_and_runs_it() {
    let workdir = with_texts();
    let calls = [
        ("run", json!({"query": "Count", "text": "texts/long.txt"})),
        ("run", json!({"query": "Count", "pack": "words", "files": {"text": "texts/short.txt"}})),
    ];
    let (tools, results) = session(example(&workdir, &["mcp"]), &calls).await;
    let keys = &tools["run"]["inputSchema"]["properties"];
    assert!(keys["text"].is_object() && keys["settings"]["properties"]["max_words"].is_object());
    for result in results {
        assert_eq!(result["structuredContent"]["run"]["verdict"], "Within the limit", "{result}");
    }
}

#[tokio::test]
async fn a_client_without_the_pack_learns_of_it_from_the_server() {
    let workdir = with_texts();
    let serve = Service::start(example(&workdir, &["serve"])).await;
    assert_eq!(serve.http.get("/v1/packs").await[2]["files"][0]["name"], "text");
    workdir.write("questline.yaml", "packs: {matchmaking: {wait_target_seconds: 90}}");
    let server = serve.http.base.as_str();
    let report =
        workdir.report(&["How long is it?", "--file", "text=texts/long.txt", "--server", server]);
    assert_eq!(words(&report), 5);
    workdir.run(&["batch", "texts", "--out", "out", "--server", server]).ok();
    assert_eq!(summary(&workdir, &["id", "words"]), ["long|5", "short|2"]);
}
