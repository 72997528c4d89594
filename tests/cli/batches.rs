//! `questline batch`, in one process.

use std::collections::HashMap;

use crate::Workdir;

pub(crate) fn summary(workdir: &Workdir, columns: &[&str]) -> Vec<String> {
    let mut table = csv::Reader::from_path(workdir.path("out/summary.csv")).unwrap();
    let rows = table.deserialize::<HashMap<String, String>>().map(Result::unwrap);
    rows.map(|row| columns.iter().map(|column| row[*column].as_str()).collect::<Vec<_>>().join("|"))
        .collect()
}

#[test]
fn bad_jobs_stop_no_other_and_stay_inside_the_folder() {
    let workdir = Workdir::new();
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
    workdir.write("jobs/all.jsonl", format!("\u{feff}{}", lines.join("\r\n")));
    let outcome = workdir.run(&["batch", "jobs/all.jsonl", "--out", "out"]);
    assert!(
        outcome.code == 2 && outcome.stderr.contains("all.jsonl, line 6"),
        "{}",
        outcome.stderr
    );
    let expected = [
        "line 5|false|",
        "line 6|false|",
        "line 8|false|",
        "lost|false|",
        "typo|false|",
        "7|true|",
        "review|true|'=1+1 <b>",
    ];
    assert_eq!(summary(&workdir, &["id", "ok", "title"]), expected);
    assert!(workdir.path("out/7/report.html").exists() && !workdir.path("escape").exists());
    assert!(!workdir.read("out/index.html").contains("<b>"));
}

#[test]
fn a_folder_is_compared_with_the_batch_before() {
    let workdir = Workdir::new();
    let small = "winner,loser\nx,y\n";
    for name in ["eu.csv", "na.csv", "old.csv", "spoilt.csv", "notes.md"] {
        workdir.write(&format!("logs/{name}"), small);
    }
    let batch = || workdir.run(&["batch", "logs", "--out", "out"]);
    assert!(batch().stderr.contains("notes.md"));
    workdir.write("logs/eu.csv", workdir.read("ladder.csv"));
    workdir.write("logs/spoilt.csv", "");
    std::fs::rename(workdir.path("logs/old.csv"), workdir.path("logs/new.csv")).unwrap();
    assert_eq!(batch().code, 2);
    let expected = [
        "spoilt||verdict changed|false",
        "eu|Low Match Quality|verdict changed|false",
        "na|Inconclusive|unchanged|true",
        "new|Inconclusive|new|false",
    ];
    assert_eq!(summary(&workdir, &["id", "verdict", "change", "cached"]), expected);
    assert!(!workdir.path("out/spoilt/report.json").exists());
    let changes = || {
        let index = workdir.read("out/index.html");
        index[index.find("<h2>").unwrap()..index.find("<table").unwrap()].to_owned()
    };
    let at_first = changes();
    assert!(at_first.contains("In the earlier batch only:</strong> <bdi>old</bdi>"), "{at_first}");
    assert!(at_first.contains("<bdi>eu</bdi>") && !at_first.contains("<bdi>na</bdi>"));
    assert_eq!(batch().code, 2);
    assert_eq!(changes(), at_first);
}

#[test]
fn a_mistyped_flag_leaves_earlier_results_alone() {
    let workdir = Workdir::new();
    workdir.write("logs/eu.csv", "winner,loser\nx,y\n");
    workdir.run(&["batch", "logs", "--out", "out", "--set", "wait_target_seconds=90"]).ok();
    for (flag, value) in [("--set", "wait_target_second=90"), ("--pack", "matchmakign")] {
        let outcome = workdir.run(&["batch", "logs", "--out", "out", flag, value]);
        assert!(outcome.code == 2 && outcome.stderr.contains(&value[..11]), "{}", outcome.stderr);
        assert_eq!(summary(&workdir, &["id", "ok"]), ["eu|true"]);
        assert!(workdir.path("out/eu/report.json").exists());
    }
}

#[test]
fn a_vietnamese_batch_has_a_vietnamese_index() {
    let workdir = Workdir::new();
    workdir.write("logs/eu.csv", "winner,loser\nx,y\n");
    workdir.write("logs/spoilt.csv", "");
    for _ in 0..2 {
        workdir.run(&[
            "batch",
            "logs",
            "--out",
            "out",
            "--query",
            "Việc ghép trận có công bằng không?",
        ]);
    }
    let page = workdir.read("out/index.html");
    let body = page.split_once("<body>").unwrap().1;
    assert!(page.contains("<html lang=\"vi\">") && body.contains("(chưa thể kết luận)"), "{page}");
    for english in ["Batch", "Verdict", "unchanged", "bad input", "opsided", "atches<"] {
        assert!(!body.contains(english), "{english}: {body}");
    }
    assert_eq!(summary(&workdir, &["status", "change"]), ["bad-input|unchanged", "ok|unchanged"]);
}

#[test]
fn a_row_that_failed_on_a_worker_has_its_run_id_and_no_link() {
    let workdir = Workdir::new();
    workdir.write("logs/spoilt.csv", "");
    workdir.run(&["batch", "logs", "--out", "out"]);
    assert!(summary(&workdir, &["run_id"])[0].parse::<questline::core::id::RunId>().is_ok());
    assert!(!workdir.read("out/index.html").contains("report.html"));
}

#[test]
fn a_title_in_a_flag_takes_the_place_of_each_files_name() {
    let workdir = Workdir::new();
    workdir.write("logs/monday.csv", "winner,loser\nann,bob\nbob,cy\n");
    workdir.run(&["batch", "logs", "--out", "out", "--title", "Starfall"]);
    assert!(workdir.read("out/summary.csv").contains("monday,Starfall"));
}
