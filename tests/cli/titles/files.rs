//! How a title takes files: late, repeated, corrected and bad ones.

use serde_json::json;

use super::{duels, each, matches_by_day};
use crate::Workdir;

#[test]
fn each_match_counts_once_however_its_files_come() {
    let workdir = Workdir::new();
    let days = workdir.season(6, &[]);
    let counts: Vec<_> = days.iter().map(duels).collect();
    workdir.write_days("logs", &[&days[..2], &days[3..5]].concat());
    workdir.titles(&["add", "arena", "--matches", "logs"]);
    assert_eq!(workdir.check("arena")["new_files"], 4);
    assert_eq!(workdir.check("arena")["run_id"], json!(null));

    // One is late, one is a copy, and one export overlaps the day before.
    workdir.write_days("logs", &days[2..3]);
    workdir.write("logs/again.csv", &days[0].1);
    let (_, last_rows) = days[5].1.split_once('\n').unwrap();
    workdir.write("logs/overlap.csv", format!("{}{last_rows}", days[4].1));
    assert_eq!(workdir.check("arena")["new_files"], 2);
    assert_eq!(matches_by_day(&workdir.title("arena")), counts);

    // A corrected file replaces the one of its name. Files that were read need not be there any more.
    std::fs::remove_dir_all(workdir.path("logs")).unwrap();
    let corrected: Vec<_> = days[1].1.lines().take(1 + 2 * 100).collect();
    workdir.write(&format!("logs/{}", days[1].0), corrected.join("\n"));
    assert_eq!(workdir.check("arena")["new_files"], 1);
    let corrected_counts = [&[counts[0], 100], &counts[2..]].concat();
    assert_eq!(matches_by_day(&workdir.title("arena")), corrected_counts);
}

#[test]
fn history_outlives_the_window_and_exports_as_csv() {
    let workdir = Workdir::new();
    let days = workdir.season(8, &["--columns", "rating_before,wait_seconds,quit"]);
    workdir.write_days("out", &days);
    workdir.titles(&["add", "arena", "--window", "4"]);
    for pair in days.chunks(2) {
        let [first, second] = [0, 1].map(|place| format!("out/{}", pair[place].0));
        workdir.titles(&["push", "arena", &first, &second]);
        workdir.check("arena");
    }
    let title = workdir.title("arena");
    assert_eq!(matches_by_day(&title), days.iter().map(duels).collect::<Vec<_>>());
    assert_eq!(title["window"], json!(["2025-01-05", "2025-01-08"]));
    assert_eq!(title["files"].as_array().unwrap().len(), 5, "{}", title["files"]);

    workdir.titles(&["mark", "arena", "2025-01-07", "=1+1"]);
    let table = workdir.titles(&["show", "arena", "--csv"]);
    let header = table.lines().next().unwrap();
    for column in ["players", "lopsided_share_low", "wait_p90_seconds_high", "quit_rate", "flags"] {
        assert!(header.split(',').any(|name| name == column), "{header}");
    }
    assert_eq!(table.lines().count(), 9);
    assert!(table.contains(",'=1+1"), "{table}");
}

#[test]
fn bad_input_stops_no_other_file_or_title_and_names_its_cause() {
    let workdir = Workdir::new();
    let days = workdir.season(3, &[]);
    for name in ["sound", "mixed", "gone"] {
        workdir.write_days(name, &days);
        workdir.titles(&["add", name, "--matches", name]);
    }
    workdir.write("mixed/broken.csv", "colour,shape\nred,round\n");
    std::fs::remove_dir_all(workdir.path("gone")).unwrap();
    assert_eq!(workdir.run(&["titles", "run"]).code, 2);

    let alerts = |name| workdir.title(name)["alerts"].clone();
    assert_eq!(alerts("sound"), json!([]));
    assert_eq!(each(&alerts("gone"), "metric"), ["run"]);
    assert!(alerts("gone")[0]["text"].as_str().unwrap().contains("/gone"));
    assert!(alerts("mixed")[0]["text"].as_str().unwrap().contains("broken.csv"));
    assert_eq!(matches_by_day(&workdir.title("mixed")), matches_by_day(&workdir.title("sound")));

    workdir.write_days("gone", &days);
    std::fs::remove_file(workdir.path("mixed/broken.csv")).unwrap();
    workdir.titles(&["run"]);
    assert_eq!([alerts("gone"), alerts("mixed")], [json!([]), json!([])]);
}

#[test]
fn a_broken_or_wrongly_dated_export_erases_nothing() {
    let workdir = Workdir::new();
    let days = workdir.season(4, &[]);
    let counts: Vec<_> = days.iter().map(duels).collect();
    workdir.write_days("logs", &days[..3]);
    workdir.titles(&["add", "arena", "--matches", "logs", "--window", "5"]);
    workdir.check("arena");
    let [third, last] = [2, 3].map(|day| format!("logs/{}", days[day].0));
    workdir.write(&third, "garbage");
    workdir.write(&last, days[3].1.replace("2025-", "2520-"));
    assert_eq!(workdir.check("arena")["alerts"][0]["files"], 2);
    assert_eq!(matches_by_day(&workdir.title("arena")), counts[..3]);
    workdir.run(&["titles", "drop", "arena", &days[2].0]).refused("read it again");

    // A wrong date in the past cannot be told from a real one until it is corrected.
    std::fs::remove_file(workdir.path(&third)).unwrap();
    workdir.write(&last, days[3].1.replace("2025-01-", "2025-11-"));
    workdir.check("arena");
    workdir.write_days("logs", &days[3..]);
    workdir.check("arena");
    let title = workdir.title("arena");
    assert_eq!((matches_by_day(&title), &title["alerts"]), (counts, &json!([])));
}

#[test]
fn files_that_share_names_or_ids_or_lack_a_column_give_no_false_figure() {
    let workdir = Workdir::new();
    let days = workdir.season(2, &["--columns", "quit"]);
    workdir.write_days("logs/eu", &days);
    workdir.write(
        &format!("logs/asia/{}", days[0].0),
        days[0].1.replace(",p", ",asia").replacen(",asia", ",p", 2),
    );
    workdir.write(&format!("logs/eu/{}", days[1].0), days[1].1.replace(",quit", ",renamed"));
    workdir.titles(&["add", "arena"]);
    workdir.run(&["titles", "push", "arena", "logs/eu", "logs/asia"]).refused("same name");
    workdir.titles(&["push", "arena", "logs"]);
    workdir.check("arena");
    let title = workdir.title("arena");
    assert_eq!(matches_by_day(&title), [2 * duels(&days[0]), duels(&days[1])]);
    let quit_rates = each(&title["history"], "quit_rate");
    assert!(quit_rates[0].is_object() && quit_rates[1].is_null(), "{quit_rates:?}");
    let audit = workdir.report(&["Audit", "--matches", "logs"]);
    assert!(
        audit["data"]["warnings"].to_string().contains("Only some files say who quit"),
        "{}",
        audit["data"]
    );
}

#[test]
fn a_lore_title_checks_each_version_against_the_last() {
    let workdir = Workdir::new();
    let chapter =
        |year: u32| format!("# Harbour\n\nThe Saltmere light was built in the year {year}.\n");
    workdir.write("text/harbour.md", chapter(312));
    workdir.titles(&["add", "saga", "--corpus", "text"]);
    assert_eq!(workdir.check("saga")["alerts"], json!([]));
    assert_eq!(workdir.check("saga")["run_id"], json!(null));
    workdir.write("text/sequel.md", chapter(317));
    assert_eq!(each(&workdir.check("saga")["alerts"], "metric"), ["conflicts"]);
}
