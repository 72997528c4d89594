use std::collections::BTreeMap;
use std::io::{Seek, Write};

use chrono::{Days, NaiveDate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use questline_core::monitor::Unwatched;
use serde_json::{Value, json};

use super::plan::{Filter, Plan};
use super::{Asked, Gap, Metric, Proposal, Settled};
use crate::log::read_matches;
use crate::match_log::MatchLog;

/// Six duels a day from 2025-01-01 to 2025-04-30. The players of every fifth are on different platforms.
fn log() -> MatchLog {
    let players = ["dark_knight", "1042", "Mai Anh", "ok", "Tam", "wait", "night"];
    let mut file = tempfile::tempfile().unwrap();
    let header = "match_id,played_at,team,player,rank,region,mode,platform,map,patch,arm,league";
    writeln!(file, "{header}").unwrap();
    for game in 0..720 {
        let day = NaiveDate::from_ymd_opt(2025, 1, 1).unwrap() + Days::new(game as u64 / 6);
        let region = ["EU", "NA", "Asia"][game % 3];
        let mode = ["ranked", "casual"][game / 3 % 2];
        let map = ["Dust II", "Inferno", "Nuke"][game / 7 % 3];
        let patch = ["1.0", "1.1", "1.2", "1.3"][game / 180];
        let arm = ["test", "control"][game % 2];
        let league = ["gold", "silver", "bronze"][game / 11 % 3];
        for seat in 0..2 {
            let player = players[(game + seat * (1 + game / 7 % 6)) % 7];
            let platform = ["pc", "console"][if game % 5 == 0 { seat } else { game % 5 / 3 }];
            let rank = 1 + (seat + game / 13) % 2;
            let labels = [region, mode, platform, map, patch, arm, league].join(",");
            writeln!(file, "{game},{day}T12:00:00Z,t{seat},{player},{rank},{labels}").unwrap();
        }
    }
    file.rewind().unwrap();
    read_matches(file, "log.csv", &BTreeMap::new(), &Unwatched).unwrap().0
}

fn flags(inputs: Value) -> Result<Plan, String> {
    Plan::of_inputs(&serde_json::from_value(inputs).unwrap()).map_err(|failure| failure.message)
}

fn asked(question: &str) -> Asked<'_> {
    Asked { question, flags: Plan::default(), own_names: vec!["Skyfall"], proposal: None }
}

fn with_flags(question: &str, inputs: Value, log: &MatchLog) -> Settled {
    Asked { flags: flags(inputs).unwrap(), ..asked(question) }.settle(Some(log))
}

/// The metrics, whether groups are ranked, the flags and the gaps.
fn in_brief(settled: &Settled) -> String {
    let understanding = &settled.understanding;
    let name = |value: Value| value.as_str().unwrap().to_owned();
    let mut parts: Vec<_> =
        understanding.metrics.iter().map(|metric| name(json!(metric))).collect();
    parts.extend(understanding.by.map(|_| "by".to_owned()));
    parts.extend(understanding.flags.clone());
    parts.extend(understanding.gaps.iter().map(|gap| name(json!(gap)["kind"].take())));
    parts.join(" ")
}

#[test]
fn questions_are_understood_or_turned_down_in_both_languages() {
    let log = log();
    let mut wrong = Vec::new();
    for (question, expected) in
        include_str!("questions.txt").lines().filter_map(|line| line.split_once(" =>"))
    {
        let found = in_brief(&asked(question).settle(Some(&log)));
        if found != expected.trim() {
            wrong.push(format!("{question} => {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_change_needs_a_date_and_a_group_needs_its_column() {
    let mut log = log();
    log.patch = None;
    log.seats.arm = None;
    log.seats.platform = None;
    log.field_of_column.clear();
    for (question, expected) in [
        ("Did the change work?", "needs_date"),
        ("Did patch 1.2 help?", "needs_date"),
        ("Bản cập nhật có hiệu quả không?", "needs_date"),
        ("Did patch 1.2 on March 1 help?", "--compare 2025-03-01"),
        ("Is it fair on console?", "fairness --where platform=console missing_column"),
        ("Did the A/B test work?", "missing_column"),
    ] {
        assert_eq!(in_brief(&asked(question).settle(Some(&log))), expected, "{question}");
    }
}

#[test]
fn flags_go_over_the_questions_words_and_take_the_logs_spelling() {
    let inputs = json!({"where": ["REGION=na"], "compare": "2025-02-01", "to": "2025-02-02"});
    let settled = with_flags("Did the March 3 update help in EU?", inputs, &log());
    assert_eq!(in_brief(&settled), "--where region=NA --to 2025-02-02 --compare 2025-02-01");
    // Two matches a day are in each region, and both ends of the dates are included.
    assert_eq!(settled.selection.sides.unwrap().map(|side| side.matches.len()), [62, 4]);
}

#[test]
fn a_match_with_as_many_players_of_each_group_is_on_neither_side() {
    let settled = with_flags("Audit", json!({"compare": "platform=pc,console"}), &log());
    let sides = settled.selection.sides.unwrap();
    assert_eq!(sides.each_ref().map(|side| side.matches.len()), [288, 288]);
    // Its players still count for their own groups.
    assert_eq!(sides.each_ref().map(|side| side.seats.len()), [720, 720]);
    assert_eq!(settled.understanding.on_neither_side, 144);
}

#[test]
fn a_choice_that_the_log_lacks_gives_way_to_the_whole_log_and_says_so() {
    let settled = with_flags("Audit", json!({"where": "region=Mars"}), &log());
    assert_eq!(settled.selection.matches.len(), 720);
    let [Gap::UnknownValue { known, .. }] = &settled.understanding.gaps[..] else { panic!() };
    assert_eq!(known, &["EU", "NA", "Asia"]);
}

#[test]
fn malformed_flags_are_refused_by_name() {
    for (inputs, expected) in [
        (json!({"where": "EU"}), "--where"),
        (json!({"where": ["region=EU,"]}), "--where"),
        (json!({"from": "3/4/25"}), "--from"),
        (json!({"to": "25-03-04"}), "--to"),
        (json!({"from": "2025-03-02", "to": "2025-03-01"}), "later"),
        (json!({"compare": "arm=a,a"}), "two values"),
        (json!({"compare": "2025-02-30"}), "--compare"),
        (json!({"player": ["a", "b"]}), "once"),
    ] {
        assert!(flags(inputs).unwrap_err().contains(expected), "{expected}");
    }
}

#[test]
fn a_name_is_quoted_for_the_shell() {
    let plan = flags(json!({"player": "it's $me"})).unwrap();
    assert_eq!(plan.flags(), [r"--player 'it'\''s $me'"]);
}

#[test]
fn a_models_plan_meets_the_same_log_and_may_invent_nothing() {
    let question = "Are the folks in Europe twiddling their thumbs since we shipped on March 3?";
    let proposal = Proposal {
        about_matches: true,
        metrics: vec![Metric::Wait],
        groups: vec![Filter { field: "continent".into(), values: vec!["Europe".into()] }],
        about_a_change: true,
        change_date: Some("March 3".into()),
        ..Proposal::default()
    };
    assert!(asked(question).has_unknown_words() && !asked("Is it fair?").has_unknown_words());
    let helped = Asked { proposal: proposal.clone().checked(question).ok(), ..asked(question) };
    assert_eq!(
        in_brief(&helped.settle(Some(&log()))),
        "wait --where region=EU --compare 2025-03-03"
    );
    assert!(Proposal { player: Some("Tam".into()), ..proposal }.checked(question).is_err());
}

#[test]
fn no_mixture_of_words_panics_or_chooses_no_matches() {
    let log = log();
    let words: Vec<_> = include_str!("questions.txt")
        .split_whitespace()
        .chain(["99999999999", "0", "İ", "3/4"])
        .collect();
    let config =
        ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() };
    proptest!(config, |(picked in prop::collection::vec(prop::sample::select(words), 0..12))| {
        let settled = asked(&picked.join(" ")).settle(Some(&log));
        prop_assert!(!settled.selection.matches.is_empty());
    });
}
