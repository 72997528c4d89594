//! What the HTML reports show: the first screen, marks, links and highlights.

use questline_servers::in_repository;
use serde_json::{Value, json};

use crate::{Workdir, output};

/// The report and its page. No gate may have mended it, and each link inside it leads somewhere.
fn page(workdir: &Workdir, arguments: &[&str]) -> (Value, String) {
    let report = workdir.report(&[arguments, &["--out", "out"]].concat());
    let gates = report["gates"].as_array().unwrap();
    assert!(gates.iter().all(|gate| gate["passed"] == true && gate["fixes"] == 0), "{gates:?}");
    let html = workdir.read("out/report.html");
    for target in all_between(&html, "href=\"#", "\"") {
        assert!(html.contains(&format!(" id=\"{target}\"")), "{target}");
    }
    for link in all_between(&html, "<a ", ">").filter(|link| link.contains("href=\"http")) {
        assert!(link.contains("target=\"_blank\""), "{link}");
    }
    (report, html)
}

fn all_between<'h>(html: &'h str, start: &'h str, end: &'h str) -> impl Iterator<Item = &'h str> {
    html.split(start).skip(1).filter_map(move |rest| rest.split(end).next())
}

fn section<'h>(html: &'h str, id: &str) -> &'h str {
    let (_, rest) = html.split_once(&format!("<section id=\"{id}\">")).unwrap();
    rest.split("</section>").next().unwrap()
}

/// Duels on 600 matches of the sample, which cover 1 to 13 January. Patch 1.1 starts on the 7th.
fn patched_log() -> Workdir {
    let workdir = Workdir::new();
    let log = workdir.read("ladder.csv");
    let patch = |row: &str| match row.split(',').nth(1).unwrap() {
        "played_at" => "patch",
        time if time < "2025-01-07" => "1.0",
        _ => "1.1",
    };
    let rows = log.lines().take(1201).map(|row| format!("{row},{}\n", patch(row)));
    workdir.write("log.csv", rows.collect::<String>());
    workdir
}

#[test]
fn the_first_screen_has_the_one_chart_that_bears_on_the_question() {
    let workdir = patched_log();
    for (question, flags, titles) in [
        ("Is it fair?", &[][..], &["Lopsided matches over time"][..]),
        ("Which skill band has the most lopsided matches?", &[], &["Lopsided matches by group"]),
        ("How long are the waits?", &[], &["Long waits by group, in seconds"]),
        ("Audit", &["--compare", "2025-01-07"], &["What changed: after less before"]),
        ("Audit", &["--player", "p1"], &["The player's skill, and their opponents'"]),
        ("Did the update help?", &[], &[]),
    ] {
        let (_, html) = page(&workdir, &[&[question, "--matches", "log.csv"], flags].concat());
        let answer = section(&html, "answer");
        assert_eq!(Vec::from_iter(all_between(answer, "<p class=\"title\">", "<")), titles);
        if question == "Is it fair?" {
            assert_eq!(answer.matches("class=\"sparkline\"").count(), 3);
            assert!(answer.contains("class=\"evidence\" href=\"#quality\""));
        }
    }
}

#[test]
fn dates_are_marked_and_no_step_straddles_the_compared_day() {
    let workdir = patched_log();
    let audit = ["Audit", "--matches", "log.csv", "--compare", "2025-01-06"];
    let marks =
        ["--mark", "2025-01-03=<b>Season 2", "--mark", "2025-01-10", "--mark", "2030-01-01"];
    let (report, html) = page(&workdir, &[&audit[..], &marks].concat());
    let quality = section(&html, "quality");
    for label in [
        "&lt;b&gt;Season 2: 2025-01-03",
        "The change: 2025-01-06",
        "Patch 1.1: 2025-01-07",
        "2025-01-10",
    ] {
        assert!(quality.contains(&format!("<bdi>{label}</bdi></li>")), "{label}");
    }
    let trend = &output(&report, "sub-core-analysis")["match_quality"]["findings"]["trend"];
    let steps = trend["steps"].as_array().unwrap();
    assert!(steps.iter().any(|step| step["start"] == 1_736_121_600));
    assert_eq!(steps.iter().map(|step| step["matches"].as_u64().unwrap()).sum::<u64>(), 600);
    assert_eq!(trend["days_not_marked"], json!(["2030-01-01"]));
    assert!(workdir.read("out/report.md").contains("have no times: 2030-01-01"));
    workdir.run(&["run", "Audit", "--matches", "log.csv", "--mark", "soon"]).refused("--mark");
}

#[test]
fn what_the_log_lacks_is_in_one_list() {
    let workdir = patched_log();
    let listed = |log: &str| {
        let (_, html) = page(&workdir, &["Audit", "--matches", log]);
        assert_eq!(html.matches("no usable column").count(), 1);
        all_between(section(&html, "to_log"), "<tr><td>", "<").collect::<Vec<_>>().join(" ")
    };
    let duels = (0..300).map(|game| format!("p{},p{}\n", game % 7, 7 + game % 11));
    workdir.write("bare.csv", format!("winner,loser\n{}", duels.collect::<String>()));
    assert!(listed("bare.csv").starts_with("rating_before played_at wait_seconds party"));
    let of_fuller_log = listed("log.csv");
    let is_listed = ["party", "quit", "rating_before", "region", "patch"]
        .map(|own| of_fuller_log.contains(own));
    assert_eq!(is_listed, [true, true, false, false, false]);
}

#[test]
fn a_dossier_marks_the_deciding_words_in_their_context() {
    let workdir = Workdir::new();
    workdir.write(
        "town.md",
        "# Town\n\nThe fog came in. Nobody saw that Ilse rang the bell. Ilse rang the bell. All woke.\n",
    );
    let (_, html) = page(&workdir, &["Ilse rang the bell", "--corpus", "town.md"]);
    for id in ["answer", "passages"] {
        let marked = "that Ilse rang the bell. <mark>Ilse rang the bell.</mark> All woke.";
        assert!(section(&html, id).contains(marked), "{}", section(&html, id));
    }
    let canon = in_repository("examples/mystery/canon");
    let (report, html) =
        page(&workdir, &["Who put out the lamp?", "--corpus", canon.to_str().unwrap()]);
    for node in output(&report, "sub-core-analysis")["entity_graph"]["nodes"].as_array().unwrap() {
        let name = node["name"].as_str().unwrap();
        assert!(section(&html, "entities").contains(&format!("<li><bdi>{name}</bdi></li>")));
    }
    assert!(section(&html, "timeline").contains("class=\"milestone\""));
}
