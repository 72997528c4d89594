//! An audit answers the question that was asked, or says why not.

use serde_json::{Value, json};

use crate::stand_in::{StandIn, reply};
use crate::{Workdir, output};

/// Twenty duels a day through March 2025. A wait is 10 to 19 seconds, 100 more in NA, and 40 more from the 16th on.
fn workdir() -> Workdir {
    let mut log = String::from("match_id,played_at,team,player,rank,region,wait_seconds\n");
    for game in 0..620 {
        let day = 1 + game / 20;
        let region = ["EU", "NA"][game % 2];
        let wait = 10 + game / 2 % 10 + 100 * (game % 2) + if day >= 16 { 40 } else { 0 };
        for seat in 0..2 {
            let player = (game + seat * (1 + game / 23 % 22)) % 23;
            let rank = 1 + (seat + game * game / 7) % 2;
            let time = format!("2025-03-{day:02}T{:02}:00:00Z", game % 20);
            log += &format!("{game},{time},t{seat},Player{player},{rank},{region},{wait}\n");
        }
    }
    let workdir = Workdir::new();
    workdir.write("log.csv", log);
    workdir
}

/// The report, which must pass every gate with no fix.
fn ask(workdir: &Workdir, arguments: &[&str]) -> Value {
    let report = workdir.report(&[arguments, &["--matches", "log.csv", "--out", "out"]].concat());
    for gate in report["gates"].as_array().unwrap() {
        assert!(gate["passed"] == true && gate["fixes"] == 0, "{arguments:?}: {gate}");
    }
    assert_eq!(output(&report, "sub-quality-review")["sections"][0], "answer");
    report
}

#[track_caller]
fn assert_answer(report: &Value, status: &str, words: &str) {
    let answer = &report["answer"];
    let has_words = answer["text"].as_str().unwrap().contains(words);
    assert!(answer["status"] == status && has_words, "{answer}");
}

#[test]
fn the_figure_is_that_of_the_matches_asked_about() {
    let workdir = workdir();
    let in_words = ask(&workdir, &["How long did players in Europe wait before March 11?"]);
    assert_answer(&in_words, "answered", "the 100 of the log's 620 matches");
    let analysis = output(&in_words, "sub-core-analysis");
    let p90 = analysis["decision"]["wait_p90_seconds"]["value"].as_f64().unwrap();
    assert!((18.0..=19.0).contains(&p90), "{p90}");
    assert_eq!(analysis["question"]["flags"], json!(["--where region=EU", "--to 2025-03-10"]));

    let in_flags = ask(&workdir, &["Chờ bao lâu?", "--where", "region=eu", "--to", "2025-03-10"]);
    assert_answer(&in_flags, "answered", "100 trong 620 trận");
    assert_eq!(in_flags["quality"], in_words["quality"]);
}

#[test]
fn a_date_or_two_groups_are_compared() {
    let workdir = workdir();
    for (question, difference, words) in [
        ("Did waits go up after the change on March 16?", 40.0, "rose from 2025-03-16 on"),
        ("So sánh thời gian chờ giữa EU và NA", 100.0, "ở NA cao hơn ở EU"),
    ] {
        let report = ask(&workdir, &[question]);
        assert_answer(&report, "answered", words);
        let found = &report["comparison"]["metrics"]["wait_p90_seconds"]["difference"]["estimate"];
        assert!((found.as_f64().unwrap() - difference).abs() <= 2.0, "{found}");
    }
}

#[test]
fn the_values_of_any_column_are_ranked() {
    let workdir = workdir();
    let mut log = String::new();
    for (row, line) in workdir.read("log.csv").lines().enumerate() {
        let platform = match row {
            0 => "platform",
            _ if line.contains(",NA,") => "switch",
            _ => ["pc", "xbox"][(row - 1) / 4 % 2],
        };
        log += &format!("{line},{platform}\n");
    }
    workdir.write("log.csv", log);
    let report = ask(&workdir, &["Which platform waits longest?"]);
    assert_answer(&report, "answered", "in seconds: switch");
}

#[test]
fn in_mixed_matches_a_groups_waits_are_its_own() {
    let workdir = workdir();
    let mut log = String::new();
    for (row, line) in workdir.read("log.csv").lines().enumerate() {
        let is_mobile = row % 2 == 1 && row % 3 != 0 || row % 12 == 2;
        let (start, _) = line.rsplit_once(',').unwrap();
        log += &match (row, is_mobile) {
            (0, _) => format!("{line},platform\n"),
            (_, true) => format!("{start},200,mobile\n"),
            (_, false) => format!("{start},20,pc\n"),
        };
    }
    workdir.write("log.csv", log);
    assert_answer(&ask(&workdir, &["How long do PC players wait?"]), "answered", "within 20 ");
    let report = ask(&workdir, &["Compare waits on PC and mobile"]);
    assert_eq!(
        report["comparison"]["metrics"]["wait_p90_seconds"]["difference"]["estimate"],
        180.0
    );
}

#[test]
fn a_scheduled_competition_has_upsets_and_no_waits() {
    let workdir = workdir();
    let scheduled = |question| ask(&workdir, &[question, "--input", "competition=scheduled"]);
    assert_answer(&scheduled("How long are waits?"), "cannot", "no matchmaker and no queue");
    assert_answer(&scheduled("Did waits rise on March 16?"), "partly", "no matchmaker");
    assert_answer(&scheduled("What were the biggest upsets?"), "answered", "The greatest upset");
    assert!(!workdir.path("out/flexmatch.json").exists());
}

#[test]
fn a_player_gets_a_page() {
    let workdir = workdir();
    let matches = workdir.read("log.csv").matches(",Player7,").count();
    let report = ask(&workdir, &["Audit", "--player", "player7"]);
    assert_answer(&report, "answered", &format!("Player7 played {matches} matches"));
    assert_eq!(output(&report, "sub-quality-review")["sections"][1], "player");
}

#[test]
fn what_the_log_cannot_answer_is_said_with_what_to_supply() {
    let workdir = workdir();
    for (question, status, words) in [
        ("Did the update help?", "cannot", "--compare DATE"),
        ("Ghép trận trên điện thoại có công bằng không?", "cannot", "không có cột platform"),
        ("How many players quit?", "cannot", "Add a quit column"),
        ("What is the capital of France?", "cannot", "does not answer the question"),
        ("Who won?", "cannot", "nothing that an audit measures"),
        ("Who waits longest?", "partly", "names no column to group by"),
        ("Which region waits longest on weekends?", "partly", "were left out: weekends"),
    ] {
        let report = ask(&workdir, &[question]);
        assert_answer(&report, status, words);
        assert_eq!(report["ok"], true);
    }
    assert_answer(&workdir.report(&["Is our matchmaking fair?"]), "cannot", "--matches");
    workdir.run(&["run", "Audit", "--matches", "log.csv", "--from", "soon"]).refused("--from");
}

#[test]
fn a_model_fills_the_plan_and_a_cached_analysis_does_not_hide_it() {
    let question = "Are the Yanks twiddling their thumbs in NA?";
    let workdir = workdir();
    assert_answer(&ask(&workdir, &[question]), "cannot", "twiddling");

    let model = StandIn::start(|asked| {
        let groups = json!([{"field": "region", "values": ["NA"]}]);
        let content = match asked.earlier {
            0 => {
                json!({"about_matches": true, "metrics": ["wait"], "groups": groups, "about_a_change": false, "left_over": []})
            }
            _ => json!({"summary": "The waits are the thing to look at first."}),
        };
        reply(200, &[], json!({"choices": [{"message": {"content": content.to_string()}}]}))
    });
    let settings =
        json!({"llm": {"enabled": true, "base_url": model.url, "model": "m", "plan": false}});
    workdir.write("questline.yaml", settings.to_string());
    assert_answer(&ask(&workdir, &[question]), "answered", "Nine in ten waits");
    assert!(workdir.read("out/report.md").contains("A language model helped"));
    let sent = &model.asked("/v1/chat/completions")[0].body;
    assert!(!String::from_utf8_lossy(sent).contains("Player7"));
}

#[test]
fn who_wins_is_answered_with_win_rates_and_a_batch_shows_what_was_not_answered() {
    let workdir = Workdir::new();
    let mut log = String::from("match_id,player,platform,rank\n");
    for game in 0..400 {
        let pc_rank = 1 + usize::from(game % 4 == 0);
        log += &format!("{game},Pc{},pc,{pc_rank}\n", game % 21);
        log += &format!("{game},Pad{},console,{}\n", game % 19, 3 - pc_rank);
    }
    workdir.write("log.csv", log);
    // No match has more players of one platform, so there are no two sides of matches to compare.
    let report = ask(&workdir, &["Which platform wins the most?"]);
    assert_answer(&report, "answered", "The highest win rate: pc — 75%");
    assert_answer(&ask(&workdir, &["What is the win rate on console?"]), "answered", "won 25%");

    let job = json!({"id": "a", "query": "Audit", "matches": "log.csv", "where": "platform=vr"});
    workdir.write("jobs.jsonl", job.to_string());
    workdir.run(&["batch", "jobs.jsonl", "--out", "batch"]).ok();
    assert!(workdir.read("batch/summary.csv").ends_with(",cannot\n"));
    assert!(workdir.read("batch/index.html").contains("has no value"));
}
