//! MCP, through the official SDK's client, and the Markdown skills.

use std::process::{Command, Stdio};

use questline_servers::in_repository;
use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use serde_json::{Value, json};

use crate::Workdir;

/// The tools offered, and each call's result. A call's `run_id` is filled in from the first.
pub(crate) async fn session(
    command: Command,
    calls: &[(&'static str, Value)],
) -> (Value, Vec<Value>) {
    let mut command = tokio::process::Command::from(command);
    let mut server =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let client =
        ().serve((server.stdout.take().unwrap(), server.stdin.take().unwrap())).await.unwrap();
    let mut tools = json!({});
    for tool in client.list_all_tools().await.unwrap() {
        tools[&*tool.name] = json!(tool);
    }
    assert_eq!(client.list_all_prompts().await.unwrap().len(), 2);
    let mut results: Vec<Value> = Vec::new();
    for (name, input) in calls {
        let mut input = input.as_object().unwrap().clone();
        input
            .entry("run_id")
            .and_modify(|id| *id = results[0]["structuredContent"]["run"]["run_id"].clone());
        results.push(json!(
            client
                .call_tool(CallToolRequestParams::new(*name).with_arguments(input))
                .await
                .unwrap()
        ));
    }
    (tools, results)
}

#[tokio::test]
async fn an_assistant_can_run_and_read_and_writes_only_when_allowed() {
    let workdir = Workdir::new();
    let entry =
        json!({"title": "Zebra", "tier": 4, "pack": "lore", "year": 2026, "doi_or_url": "10.1/z"});
    let calls = [
        ("run", json!({"query": "Audit", "matches": "ladder.csv"})),
        ("runs_file", json!({"run_id": "", "name": "flagged.csv"})),
        ("run", json!({"query": "Audit", "matches": "absent.csv"})),
        ("knowledge_append", entry),
        ("knowledge_query", json!({"keywords": ["zebra"]})),
    ];
    let (tools, results) = session(workdir.command(&["mcp"]), &calls).await;
    assert!(tools["cipher_decode"].is_object() && tools["knowledge_append"].is_null());
    let hints = |name: &str| {
        ["readOnlyHint", "destructiveHint"].map(|hint| &tools[name]["annotations"][hint])
    };
    assert_eq!(json!([hints("run"), hints("runs_list")]), json!([[false, false], [true, false]]));
    assert!(results[0]["content"][0]["text"].as_str().unwrap().contains("**Low Match Quality**"));
    assert!(
        results[1]["structuredContent"]["text"].as_str().unwrap().starts_with("player,probability")
    );
    assert_eq!(
        json!([
            results[2]["isError"],
            results[3]["isError"],
            results[4]["structuredContent"]["data"]["gaps"]
        ]),
        json!([true, true, ["zebra"]])
    );
    let (_, results) = session(workdir.command(&["mcp", "--allow-writes"]), &calls[3..]).await;
    assert_eq!(results[1]["structuredContent"]["data"]["citations"][0]["title"], "Zebra");
}

#[test]
fn the_markdown_skills_keep_in_step_with_the_code() {
    let skills = Workdir::new().run(&["skills", "--json"]).json();
    let skills = skills.as_array().unwrap();
    assert_eq!(std::fs::read_dir(in_repository("skills")).unwrap().count(), skills.len() + 2);
    for skill in skills {
        let [pack, name, text] =
            ["pack", "name", "documentation"].map(|field| skill[field].as_str().unwrap());
        let listed = |lead| {
            text.lines()
                .filter(|line| line.starts_with(lead))
                .flat_map(|line| line.split_once(": ").unwrap().1.split('`').skip(1).step_by(2))
                .collect::<Vec<_>>()
        };
        assert!(
            text.starts_with(&format!("---\nname: {pack}-{name}\ndescription: ")),
            "{pack}/{name}"
        );
        assert_eq!(json!(listed("Tools")), skill["tools"], "{pack}/{name}");
        listed("Fields").iter().for_each(|field| {
            assert!(
                skill["output_schema"]["properties"].get(field).is_some(),
                "{pack}/{name}: {field}"
            )
        });
        let of_pack =
            std::fs::read_to_string(in_repository(&format!("skills/{pack}/SKILL.md"))).unwrap();
        assert!(of_pack.contains(&format!("`{pack}-{name}`")));
    }
}
