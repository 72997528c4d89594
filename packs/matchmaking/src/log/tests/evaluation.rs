//! Real logs, from the folder in `QUESTLINE_EVAL_DIR`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::*;
use crate::log::drop_reason::DropReason;
use crate::log::warning::Warning;
use crate::match_log::TimePrecision;

fn content(name: &str) -> String {
    let folder =
        PathBuf::from(std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR"));
    std::fs::read_to_string(folder.join("data/matches").join(name)).unwrap()
}

fn rows(text: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect()
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn canonical_logs_come_through_whole() {
    let names = [
        "codeforces",
        "f1",
        "football",
        "lichess",
        "mcsr_2023",
        "mcsr_2025",
        "melee_1v1",
        "melee_2v2",
    ];
    for name in names {
        let text = content(&format!("{name}.csv"));
        let rows = rows(&text);
        let (log, summary) = read(&text);
        println!(
            "{name}: {} matches, {:?} {:?}",
            summary.matches, summary.dropped, summary.warnings
        );
        assert_eq!(
            (summary.rows, &summary.dropped),
            (rows.len() as u64, &BTreeMap::new()),
            "{name}"
        );
        assert_eq!(log.seats.rating_before.is_some(), rows[0].len() == 6, "{name}");
        let games: Vec<_> = rows.chunk_by(|a, b| a[0] == b[0]).collect();
        assert_eq!(log.match_count(), games.len(), "{name}");
        for (index, game) in games.into_iter().enumerate() {
            assert_eq!(&*log.match_ids[index], &game[0][0]);
            let mut theirs: Vec<_> =
                game.iter().map(|row| (row[4].parse::<u32>().unwrap(), &row[2], &row[3])).collect();
            let mut ours = Vec::new();
            for team in log.teams_of(index) {
                let seat = |&id| (log.team_rank[team], log.team_name(team), log.players.name(id));
                ours.extend(log.roster(team).iter().map(seat));
            }
            assert_eq!(places(&mut ours), places(&mut theirs), "{name}");
        }
    }
}

/// The `(team, player)` seats that share each place, best first.
fn places<'a>(seats: &mut [(u32, &'a str, &'a str)]) -> Vec<Vec<(&'a str, &'a str)>> {
    seats.sort_unstable();
    let tied = seats.chunk_by(|a, b| a.0 == b.0);
    tied.map(|seats| seats.iter().map(|&(_, team, player)| (team, player)).collect()).collect()
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn raw_football_has_no_home_side_on_neutral_ground() {
    let text = content("raw/football.csv");
    let (log, summary) = read(&text);
    println!("{summary:?}");
    let result = |row: &csv::StringRecord| {
        let home_goals = row[3].parse::<u8>().ok()?;
        let away_goals = row[4].parse::<u8>().ok()?;
        let [home, away] = if &row[8] == "TRUE" { ["", ""] } else { ["home:", "away:"] };
        let mut sides = [
            (away_goals, format!("{home}{}", &row[1])),
            (home_goals, format!("{away}{}", &row[2])),
        ];
        sides.sort();
        let sign = if home_goals == away_goals { '=' } else { '>' };
        Some(format!("{} {sign} {}", sides[0].1, sides[1].1))
    };
    let mut rows = rows(&text);
    rows.sort_by(|a, b| a[0].cmp(&b[0]));
    let expected: Vec<_> = rows.iter().filter_map(result).collect();
    assert_eq!(log.match_count(), expected.len());
    for (found, expected) in results(&log).split("; ").zip(expected) {
        assert_eq!(found, expected);
    }
    assert_eq!(log.time_precision, TimePrecision::Day);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn raw_lichess_is_the_canonical_log_and_its_duplicates() {
    let (log, summary) = read(content("raw/lichess.csv"));
    println!("{summary:?}");
    assert_eq!(summary.dropped, [(DropReason::Duplicate, 945), (DropReason::SelfMatch, 2)].into());
    assert!(matches!(summary.warnings[..], [Warning::NewestFirst, Warning::RoundedTimes { .. }]));
    assert!(log.seats.rating_before.is_some());
    let games = |log: &MatchLog| -> BTreeSet<_> {
        log.match_ids.iter().cloned().zip(results(log).split("; ").map(str::to_owned)).collect()
    };
    assert!(games(&log) == games(&read(content("lichess.csv")).0));
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn a_real_post_match_rating_is_caught() {
    let (log, summary) = read(content("raw/mcsr_post_match_rating.csv"));
    println!("{:?}", summary.warnings);
    assert!(
        summary.warnings.iter().any(|warning| matches!(warning, Warning::PostMatchRating { .. }))
    );
    assert_eq!(log.seats.rating_before, None);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn an_opendota_payload_is_one_match_of_five_against_five() {
    let text = content("raw/opendota/7490235544_api.json");
    let payload: serde_json::Value = serde_json::from_str(&text).unwrap();
    let (log, summary) = read(&text);
    println!("{summary:?}");
    assert_eq!((log.match_ids, &log.team_seat_end[..]), (vec!["7490235544".into()], &[5, 10][..]));
    assert_eq!(log.played_at[0], payload["start_time"]);
    let winner = log.team_label[usize::from(log.team_rank[1] == 1)];
    assert_eq!(log.team_labels.name(winner) == "radiant", payload["radiant_win"]);
}
