//! `questline batch`, in one process.

use std::collections::HashMap;

use crate::Desk;

fn summary(desk: &Desk, columns: &[&str]) -> Vec<String> {
    let mut table = csv::Reader::from_path(desk.path("out/summary.csv")).unwrap();
    let rows = table.deserialize::<HashMap<String, String>>().map(Result::unwrap);
    rows.map(|row| columns.iter().map(|column| row[*column].as_str()).collect::<Vec<_>>().join("|"))
        .collect()
}

#[test]
fn bad_jobs_stop_no_other_and_stay_inside_the_folder() {
    let desk = Desk::new();
    let lines = [
        r#"{"id":"review","query":"Review our queue","title":"=1+1 <b>"}"#,
        r#"{"id":7,"query":"Audit","matches":"../ladder.csv","map":{"player":["player"]}}"#,
        "",
        r#"{"id":"lost","query":"Audit","matches":"absent.csv"}"#,
        r#"{"id":"../escape","query":"Audit"}"#,
        r#"{"id":"REVIEW","query":"Audit"}"#,
        r#"{"id":"typo","query":"Audit","match":"x"}"#,
        "{",
    ];
    desk.write("jobs/all.jsonl", format!("\u{feff}{}", lines.join("\r\n")));
    let said = desk.run(&["batch", "jobs/all.jsonl", "--out", "out"]);
    assert!(said.code == 2 && said.stderr.contains("all.jsonl, line 6"), "{}", said.stderr);
    let expected = [
        "line 5|false|",
        "line 6|false|",
        "line 8|false|",
        "lost|false|",
        "typo|false|",
        "7|true|",
        "review|true|'=1+1 <b>",
    ];
    assert_eq!(summary(&desk, &["id", "ok", "title"]), expected);
    assert!(desk.path("out/7/report.html").exists() && !desk.path("escape").exists());
    assert!(!desk.read("out/index.html").contains("<b>"));
}

#[test]
fn a_folder_is_compared_with_the_batch_before() {
    let desk = Desk::new();
    let small = "winner,loser\nx,y\n";
    for name in ["eu.csv", "na.csv", "old.csv", "spoilt.csv", "notes.md"] {
        desk.write(&format!("logs/{name}"), small);
    }
    let batch = || desk.run(&["batch", "logs", "--out", "out"]);
    assert!(batch().stderr.contains("notes.md"));
    desk.write("logs/eu.csv", desk.read("ladder.csv"));
    desk.write("logs/spoilt.csv", "");
    std::fs::rename(desk.path("logs/old.csv"), desk.path("logs/new.csv")).unwrap();
    assert_eq!(batch().code, 2);
    let expected = [
        "spoilt||verdict changed|false",
        "eu|Low Match Quality|verdict changed|false",
        "na|Inconclusive|unchanged|true",
        "new|Inconclusive|new|false",
    ];
    assert_eq!(summary(&desk, &["id", "verdict", "change", "cached"]), expected);
    assert!(!desk.path("out/spoilt/report.json").exists());
    assert!(desk.read("out/index.html").contains("In the earlier batch only: <bdi>old</bdi>"));
}

#[test]
fn a_mistyped_flag_leaves_earlier_results_alone() {
    let desk = Desk::new();
    desk.write("logs/eu.csv", "winner,loser\nx,y\n");
    desk.run(&["batch", "logs", "--out", "out", "--set", "wait_target_seconds=90"]).ok();
    for (flag, value) in [("--set", "wait_target_second=90"), ("--pack", "matchmakign")] {
        let said = desk.run(&["batch", "logs", "--out", "out", flag, value]);
        assert!(said.code == 2 && said.stderr.contains(&value[..11]), "{}", said.stderr);
        assert_eq!(summary(&desk, &["id", "ok"]), ["eu|true"]);
        assert!(desk.path("out/eu/report.json").exists());
    }
}
