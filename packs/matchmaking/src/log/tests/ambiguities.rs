//! Honest exports whose columns can be taken in two ways.

use super::*;
use crate::log::drop_reason::DropReason;
use crate::log::warning::Warning;

/// A file of 100 matches, as `rows` writes each from its number.
fn matches(header: &str, rows: impl Fn(usize) -> String) -> String {
    (0..100).fold(header.to_owned(), |file, number| file + "\n" + &rows(number))
}

#[track_caller]
fn first_result(file: &str, pairs: &str) -> String {
    results(&try_read(file, pairs).unwrap().0).split("; ").next().unwrap().to_owned()
}

#[test]
fn a_ladder_rank_is_not_taken_for_the_result() {
    let duel = |n: usize, results: [&str; 2]| {
        format!(
            "{n},red,ann,{},{}\n{n},blue,bob,{},{}",
            9 + n % 3,
            results[0],
            5 + n % 7,
            results[1]
        )
    };
    let named = matches("match_id,team,player,rank,winning_team", |n| duel(n, ["red"; 2]));
    assert_eq!(first_result(&named, ""), "ann > bob");
    let scored = matches("match_id,team,player,rank,score", |n| duel(n, ["13", "8"]));
    assert_refused(&scored, "", "most duels have no first place in the column rank");
    assert_eq!(first_result(&scored, "score=score"), "ann > bob");
}

#[test]
fn places_outrank_a_win_for_the_top_half() {
    let lobby = |n| format!("{n},ann,1,1\n{n},bob,2,1\n{n},cy,3,0\n{n},di,4,0");
    assert_eq!(
        first_result(&matches("match_id,player,placement,win", lobby), ""),
        "ann > bob > cy > di"
    );
    let sides = |n| format!("{n},a,ann,1,1\n{n},a,bob,2,1\n{n},b,cy,3,0\n{n},b,di,4,0");
    assert_eq!(
        first_result(&matches("match_id,team,player,rank,win", sides), ""),
        "ann+bob > cy+di"
    );
}

#[test]
fn a_place_below_one_is_never_first_by_default_and_in_silence() {
    let races = |last: fn(usize) -> i32| {
        matches("race_id,driver,place", |n| format!("{n},ann,1\n{n},bob,2\n{n},cy,{}", last(n)))
    };
    assert_refused(races(|_| -1), "", "--map last_place=-1");
    let some_retire = races(|n| if n % 3 == 0 { 0 } else { 3 });
    assert_refused(&some_retire, "", "--map last_place=0");
    assert_eq!(first_result(&some_retire, "last_place=0"), "ann > bob > cy");
    let (log, summary) = read(races(|_| 0));
    assert!(results(&log).starts_with("cy > ann > bob"));
    assert!(summary.warnings.contains(&Warning::PlacesFromZero { column: "place".into() }));
}

#[test]
fn result_codes_are_asked_about_or_stated() {
    let file = "player_a,player_b,result\nann,bob,2\nann,cy,1\nann,di,0";
    assert_refused(file, "", "--map a_won=result if");
    assert_results(&[
        (file, "a_won=result", "a:ann > b:bob; a:ann = b:cy; b:di > a:ann"),
        (
            &file.replace("_a", "1").replace("_b", "2"),
            "winner=result",
            "2:bob > 1:ann; 1:ann > 2:cy; 1:ann = 2:di",
        ),
    ]);
    let warnings = read("player1,player2,result\nann,bob,1\nann,cy,0").1.warnings;
    assert!(warnings.contains(&Warning::ResultIsFirstSides {
        column: "result".into(),
        side: "player1".into()
    }));
}

#[test]
fn ids_that_each_server_counts_anew_are_not_merged() {
    let duel = |n, server, time| {
        format!("{server},{n},{time},{server}1,1\n{server},{n},{time},{server}2,0")
    };
    let at = |n: usize| MARCH_31 + 1_000 * n as i64;
    let header = "server,match_id,time,player,win";
    let file =
        matches(header, |n| format!("{}\n{}", duel(n, "eu", at(n)), duel(n, "us", at(n) + 300)));
    assert_refused(&file, "", "--map match_id=match_id,time");
    assert_eq!(try_read(&file, "match_id=match_id,time").unwrap().1.matches, 200);
    let own_times =
        matches(header, |n| format!("eu,{n},{},ann,1\nus,{n},{},bob,0", at(n), at(n) + 300));
    assert_eq!(read(own_times).1.matches, 100);
}

#[test]
fn a_cancelled_match_has_no_result_whatever_its_score() {
    for file in [
        "player1,player2,score1,score2,status\nann,bob,2,0,done\nann,cy,0,0,Cancelled",
        "match_id,player,score,status\n1,ann,2,done\n1,bob,0,aborted\n2,ann,0,void\n2,cy,0,void",
    ] {
        let (_, summary) = read(file);
        assert_eq!(summary.matches, 1);
        assert_eq!(summary.not_played, [(DropReason::Annulled, 1)].into());
    }
}

#[test]
fn placeholder_ids_are_not_players_or_parties() {
    let nil = "00000000-0000-0000-0000-000000000000";
    let rows =
        |n| format!("{n},a,ann,1,{nil}\n{n},a,BOT,1,{nil}\n{n},b,bob,0,{nil}\n{n},b,BOT,0,{nil}");
    let file = matches("match_id,team,player,win,party_id", rows)
        + &format!("\nx,a,ann,1,{nil}\nx,b,bob,0,{nil}");
    assert!(
        read(&file).1.warnings.contains(&Warning::SharedName { name: "BOT".into(), matches: 100 })
    );
    let (log, summary) = try_read(&file, "anonymous=BOT").unwrap();
    assert_eq!(summary.matches, 101);
    assert_eq!(values_of(&log, &log.seats.party_size, "ann"), [1; 101]);
}

#[test]
fn a_wait_needs_a_unit_when_seconds_make_no_sense() {
    let file = |column: &str, wait: &str| {
        matches(&format!("id,winner,loser,{column}"), |n| format!("{n},ann,bob,{wait}"))
    };
    for (column, wait, pairs, seconds) in [
        ("queue_time", "45000", "", None),
        ("queue_time", "45000", "wait_unit=ms", Some(45.0)),
        ("wait", "0.0078125", "", None),
        ("wait", "0.0078125", "wait_unit=days", Some(675.0)),
        ("minutes_waited", "2", "wait_seconds=minutes_waited", Some(120.0)),
        ("wait_seconds", "45000", "", Some(45_000.0)),
        ("wait", "00:37:10", "", Some(2_230.0)),
    ] {
        let (log, summary) = try_read(file(column, wait), pairs).unwrap();
        assert_eq!(log.seats.wait_seconds.map(|waits| waits[0]), seconds, "{column} {pairs}");
        let is_warned =
            summary.warnings.contains(&Warning::UnclearWaitUnit { column: column.into() });
        assert_eq!(is_warned, seconds.is_none());
    }
}

#[test]
fn a_guessed_roster_separator_is_stated() {
    let (_, summary) = read("team_a,team_b,winner\nann/bob,cy/di,a\nann/cy,bob/di,b");
    assert!(summary.warnings.contains(&Warning::RostersSplit { separator: "/".into() }));
}

#[test]
fn a_race_is_a_match_or_a_pick() {
    assert_results(&[
        (
            "id,player,race,result\n1,ann,Zerg,Loss\n1,bob,Terran,Win\n2,ann,Zerg,Win\n2,cy,Zerg,Loss",
            "",
            "bob > ann; ann > cy",
        ),
        ("id,race,driver,position\n1,Monza,ann,2\n2,Monza,bob,1", "", "bob > ann"),
    ]);
}

#[test]
fn a_score_that_alone_decides_is_said_to() {
    let (_, summary) = read("match_id,player,score\n1,ann,70\n1,bob,72");
    let expected = crate::log::warning::Warning::HighestScoreWins { column: "score".into() };
    assert!(summary.warnings.contains(&expected));
}

#[test]
fn a_late_date_in_another_order_is_not_guessed() {
    let rows: String = (0..5000).map(|game| format!("{game},2025-01-01,ann,bob\n")).collect();
    let log = format!("id,date,winner,loser\n{rows}last,01/02/25,ann,bob");
    assert_refused(&log, "", "--map date_order=");
    assert!(try_read(&log, "date_order=dmy").is_ok());
}
