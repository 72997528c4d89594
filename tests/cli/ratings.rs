//! `questline rate`.

use crate::Workdir;

const RATE: [&str; 5] = ["rate", "--model", "audit/rating-model.json", "--out", "rated"];

/// A folder with an audit of `ladder.csv`.
fn audited() -> Workdir {
    let workdir = Workdir::new();
    workdir.report(&["Which rating is best?", "--matches", "ladder.csv", "--out", "audit"]);
    workdir
}

#[test]
fn the_saved_model_gives_the_audits_tables_from_a_file_or_a_folder() {
    let workdir = audited();
    workdir.write("logs/ladder.csv", workdir.read("ladder.csv"));
    for log in ["ladder.csv", "logs"] {
        assert_eq!(workdir.run(&[&RATE[..], &["--matches", log]].concat()).ok(), "");
        for table in ["predictions.csv", "ratings.csv"] {
            let audited = workdir.read(&format!("audit/{table}"));
            assert!(workdir.read(&format!("rated/{table}")) == audited, "{log}: {table}");
        }
    }

    workdir.write("duels.csv", "p1,p2,outcome\nana,bo,1\nbo,cy,0\n");
    let map = ["--map", "team_a=p1", "--map", "team_b=p2", "--map", "a_won=outcome"];
    let log = ["--matches", "duels.csv", "--language", "vi"];
    let outcome = workdir.run(&[&RATE[..], &log, &map].concat());
    assert!(outcome.stderr.contains("Mô hình đọc cột rating_before"), "{}", outcome.stderr);
    outcome.ok();
    assert_eq!(workdir.read("rated/ratings.csv").lines().count(), 4);
}

#[test]
fn what_cannot_be_rated_is_refused_with_its_cause() {
    let workdir = Workdir::new();
    let rate = |more: &[&str]| workdir.run(&[&RATE[..], &["--matches"], more].concat());
    rate(&["ladder.csv"]).refused("rating-model.json");
    workdir.write("audit/rating-model.json", "{}");
    rate(&["ladder.csv"]).refused("not a rating model");
    rate(&["missing.csv"]).refused("missing.csv");
    rate(&["ladder.csv", "--input", "from=2025-01-01"]).refused("takes no input");
    rate(&["ladder.csv", "--file", "tickets=ladder.csv"]).refused("no file of tickets");
    assert!(!workdir.path("rated").exists());
}
