//! Titles from a YAML file, from flags and from an assistant.

use serde_json::json;

use super::each;
use crate::Workdir;
use crate::agents::session;

const TITLES: &str = "\
titles:
  - name: Đấu trường
    matches: ../ladder.csv
    language: vi
    schedule: 0 3 * * *
    window_days: 60
    alerts: {limits: {quit_rate: 0.05}}
    marks: [{date: 2025-02-01, label: Patch}]
  - name: pushed
";

#[test]
fn a_yaml_file_defines_titles_and_its_export_defines_the_same() {
    let workdir = Workdir::new();
    workdir.titles(&["add", "old"]);
    workdir.write("git/titles.yaml", format!("{TITLES}  - name: typo\n    window: 3\n"));
    let with_typo = workdir.run(&["titles", "apply", "git/titles.yaml", "--prune"]);
    assert!(with_typo.code == 2 && with_typo.stderr.contains("typo"), "{}", with_typo.stderr);
    assert_eq!(workdir.titles(&["list"]).lines().count(), 3);

    workdir.write("git/titles.yaml", TITLES);
    workdir.titles(&["apply", "git/titles.yaml", "--prune"]);
    workdir.run(&["titles", "show", "old"]).refused("old");
    let exported = workdir.titles(&["export"]);
    let other = Workdir::new();
    other.write("titles.yaml", &exported);
    other.titles(&["apply", "titles.yaml"]);
    let [own, copy] = [&workdir, &other].map(|workdir| workdir.title("Đấu trường"));
    assert_eq!((&own["definition"], &own["marks"]), (&copy["definition"], &copy["marks"]));
    assert_eq!(own["definition"]["window_days"], 60);
    assert_eq!(workdir.titles(&["run", "Đấu trường", "--due"]).trim(), "Đấu trường: not due.");
}

#[test]
fn a_wrong_definition_is_refused_with_its_cause() {
    let workdir = Workdir::new();
    workdir.titles(&["add", "taken"]);
    for (arguments, cause) in [
        (&["taken"][..], "exists already"),
        (&["a/b"], "no slash"),
        (&["a", "--schedule", "nightly"], "0 3 * * *"),
        (&["a", "--window", "0"], "window"),
        (&["a", "--limit", "quit=0.1"], "quit_rate"),
        (&["a", "--limit", "quit_rate=5"], "from 0 to 1"),
        (&["a", "--notify", "https://example.com/hook"], "titles.webhooks"),
        (&["a", "--matches", "absent"], "absent"),
    ] {
        workdir.run(&[&["titles", "add"], arguments].concat()).refused(cause);
    }
}

#[tokio::test]
async fn an_assistant_reads_titles_and_changes_them_only_when_allowed() {
    let workdir = Workdir::new();
    workdir.write_days("logs", &workdir.season(3, &[]));
    let calls = [
        ("titles_add", json!({"name": "arena", "matches": "logs"})),
        ("titles_run", json!({"name": "arena"})),
        ("titles_show", json!({"name": "arena", "days": 1})),
    ];
    let (_, results) = session(workdir.command(&["mcp", "--allow-writes"]), &calls).await;
    assert_eq!(each(&results[2]["structuredContent"]["history"], "date"), ["2025-01-03"]);
    let (tools, results) = session(workdir.command(&["mcp"]), &[("titles_list", json!({}))]).await;
    assert!(tools["titles_add"].is_null());
    assert_eq!(results[0]["structuredContent"]["total"], 1);
}

#[test]
fn a_removal_leaves_no_players_id_in_the_data_folder() {
    let workdir = Workdir::new();
    let duels = (0..60).map(|number| format!("zebra{},yak{}\n", number % 7, number % 5));
    workdir.write("log.csv", format!("winner,loser\n{}", duels.collect::<String>()));
    let run = |arguments: &[&str]| {
        let mut command = workdir.command(arguments);
        command.env("QUESTLINE_DATA_DIR", "own");
        crate::execute(command, "").ok()
    };
    let holds_id = || {
        let mut search = std::process::Command::new("grep");
        search.args(["-rq", "zebra"]).arg(workdir.path("own")).status().unwrap().success()
    };
    run(&["titles", "add", "arena"]);
    run(&["run", "Audit", "--title", "arena", "--matches", "log.csv"]);
    assert!(holds_id());
    run(&["titles", "remove", "arena"]);
    assert!(!holds_id());
}
