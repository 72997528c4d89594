//! Continuity checks and look-ups in a game's text, from the command line and by MCP.

use serde_json::{Value, json};

use crate::agents::session;
use crate::{Workdir, execute};

const CANON: &str = "The Saltmere light was built in 371.\n\n\
    In 390 the town chose Captain Voss. We met Mara Voss, known as the Heron.\n\n\
    Mara Voss is the sister of Tobin Reed.\n";
const CONFLICT: &str = "The Saltmere light was built in 402.";

fn workdir() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("canon.txt", CANON);
    workdir.write("draft.txt", CONFLICT);
    workdir.write("sound.txt", "Wren keeps bees.");
    workdir
}

#[test]
fn findings_fail_a_check_only_when_asked_to() {
    let workdir = workdir();
    workdir.write("blank.txt", " ");
    let check = |draft, flag| workdir.run(&["check", draft, "--corpus", "canon.txt", flag]);
    let report = check("draft.txt", "--json").json();
    let evidence = json!([{"id": "canon.txt#1", "quote": "The Saltmere light was built in 371."}]);
    let finding =
        json!({"draft_id": "draft.txt#1", "kind": "date", "quote": CONFLICT, "evidence": evidence});
    assert_eq!(report["findings"], json!([finding]));
    for (draft, code) in [("draft.txt", 1), ("sound.txt", 0)] {
        assert_eq!(check(draft, "--fail-on-findings").code, code, "{draft}");
    }
    assert!(check("draft.txt", "--language=vi").ok().contains(CONFLICT));
    check("blank.txt", "--fail-on-findings").refused("no text");
    check("absent.txt", "--json").refused("absent.txt");
}

#[test]
fn two_versions_of_a_text_are_compared() {
    let workdir = workdir();
    workdir.write("new/canon.txt", CANON.replace("371", "402") + "\nWren keeps bees.\n");
    let check = ["check", "new/canon.txt", "--corpus", "canon.txt", "--revision", "--json"];
    let changes = workdir.run(&check).json()["changes"].take();
    assert_eq!(changes["changed"][0]["new_text"], CONFLICT);
    assert_eq!(changes["changed"][0]["contradicts"], true);
    assert_eq!(changes["added"][0]["contradicts"], false);
    assert_eq!(changes["cut"], json!([]));
}

#[test]
fn a_batch_counts_each_drafts_conflicts() {
    let workdir = workdir();
    let job = |id: &str| {
        let draft = format!("{id}.txt");
        json!({"id": id, "query": "Check", "corpus": ["canon.txt"], "files": {"draft": draft}})
    };
    workdir.write("jobs.jsonl", format!("{}\n{}\n", job("draft"), job("sound")));
    workdir.run(&["batch", "jobs.jsonl", "--out", "out"]).ok();
    let summary = workdir.read("out/summary.csv");
    let mut table = csv::Reader::from_reader(summary.as_bytes());
    let column = table.headers().unwrap().iter().position(|name| name == "conflicts").unwrap();
    let counts: Vec<_> = table.records().map(|row| row.unwrap()[column].to_owned()).collect();
    assert_eq!(counts, ["1", "0"]);
}

#[tokio::test]
async fn a_cluster_gives_the_same_findings() {
    let workdir = workdir();
    let cluster = questline_servers::Cluster::start(crate::QUESTLINE, 1, &[]).await;
    let [draft, canon] = ["draft.txt", "canon.txt"].map(|name| workdir.path(name));
    let check = ["check", draft.to_str().unwrap(), "--corpus", canon.to_str().unwrap(), "--json"];
    let there = execute(cluster.client(&check), "").json();
    assert_eq!(there["findings"][0]["quote"], CONFLICT);
    assert_eq!(there["findings"], workdir.run(&check).json()["findings"]);
}

#[test]
fn a_page_is_found_by_any_name() {
    let workdir = workdir();
    let entity = |name, flag| workdir.run(&["entity", name, "--corpus", "canon.txt", flag]);
    let page = entity("the Heron", "--json").json();
    assert_eq!(page["name"], "Mara Voss");
    assert_eq!(page["relations"][0]["name"], "Tobin Reed");
    assert_eq!(page["timeline"][0]["when"], "In 390");
    let in_english = entity("Voss", "--language=en").ok();
    assert!(in_english.starts_with("# Mara Voss") && in_english.contains("## What canon says"));
    assert!(!entity("Voss", "--language=vi").ok().contains("What canon says"));
    entity("Zed", "--json").refused("does not name");
}

#[test]
fn a_search_reads_files_as_a_run_does() {
    let workdir = workdir();
    workdir.write("a.json", r#"[{"said": "Vale lit the lamp.", "why": "Vale burned the mill."}]"#);
    workdir.write("barks.yaml", "name: barks\nrecognise: [said]\ntext: [said]");
    for flag in ["--preset=barks.yaml", "--jq=.. | .said? // empty"] {
        let found = workdir.run(&["search", "Vale", "--corpus", "a.json", "--json", flag]).json();
        let quotes: Vec<_> = found["hits"].as_array().unwrap().iter().map(quote).collect();
        assert_eq!(quotes, ["Vale lit the lamp."], "{flag}");
    }
}

fn quote(hit: &Value) -> &str {
    hit["quote"].as_str().unwrap()
}

#[tokio::test]
async fn an_assistant_searches_reads_looks_up_and_verifies() {
    let calls = [
        ("corpus_search", json!({"corpus": "canon.txt", "query": "sister", "limit": 1})),
        ("corpus_passage", json!({"corpus": ["canon.txt"], "id": "canon.txt#3", "neighbours": 1})),
        ("corpus_entity", json!({"corpus": "canon.txt", "name": "Heron"})),
        ("corpus_verify_quote", json!({"corpus": "canon.txt", "quote": "built in 402"})),
        ("corpus_verify_quote", json!({"corpus": "datamined=draft.txt", "quote": "built in 402"})),
        ("corpus_search", json!({"corpus": "absent.txt", "query": "a"})),
        ("corpus_search", json!({"corpus": "canon.txt", "query": "a", "limit": 0})),
        ("corpus_search", json!({"corpus": "canon.txt", "query": "a", "limt": 1})),
        ("corpus_entity", json!({"name": "Heron"})),
    ];
    let workdir = workdir();
    let (tools, results) = session(workdir.command(&["mcp"]), &calls).await;
    assert_eq!(tools["corpus_search"]["inputSchema"]["required"], json!(["query", "corpus"]));
    let found: Vec<_> = results.iter().map(|result| &result["structuredContent"]).collect();
    assert_eq!(found[0]["hits"][0]["id"], "canon.txt#3");
    assert_eq!(found[1]["before"][0]["id"], "canon.txt#2");
    assert_eq!(found[2]["name"], "Mara Voss");
    assert_eq!(found[3]["status"], "not_found");
    assert_eq!(found[4]["found"][0]["tier"], "datamined");
    for (result, cause) in results[5..].iter().zip(["absent.txt", "limit", "limt", "corpus"]) {
        assert_eq!(result["isError"], true);
        assert!(result["content"][0]["text"].as_str().unwrap().contains(cause), "{result}");
    }
}
