use super::*;
use crate::log::drop_reason::DropReason::*;
use crate::log::warning::Warning;

#[test]
fn a_match_that_was_never_played_is_counted_by_reason() {
    let (log, summary) = read(
        "winner,loser,score,status,is_remake\nann,bob,6-1 RET,done,0\nann,cy,W/O,,0\nann,BYE,,,0\nann,di,,Won by forfeit,0\n\
         ann,eve,,cancelled,0\nann,fay,,,1\nbob,ann,,Time forfeit,0",
    );
    assert_eq!(results(&log), "ann > bob; bob > ann");
    assert_eq!(
        summary.not_played,
        [(Remake, 1), (Forfeit, 1), (Walkover, 2), (Annulled, 1)].into()
    );
    assert_eq!(summary.unusable_rows(), 0);
    assert!(summary.warnings.contains(&Warning::Walkovers { matches: 2 }));
    let (_, summary) = read("white,black,result\nann,bob,1-0\nann,cy,+/-\nann,di,0F-1F\nann,eve,*");
    assert_eq!(summary.not_played, [(Forfeit, 2), (NoWinner, 1)].into());
}

#[test]
fn one_player_who_gives_up_does_not_undo_a_match() {
    let (log, summary) = read(
        "match_id,team,player,result\n1,a,ann,win\n1,a,bob,win\n1,b,cy,forfeit\n1,b,di,loss\n\
         2,a,ann,win\n2,a,bob,win\n2,b,cy,forfeit\n2,b,di,forfeit",
    );
    assert_eq!(results(&log), "a:ann+bob > b:cy+di");
    assert_eq!(summary.not_played, [(Forfeit, 1)].into());
    assert_eq!(summary.dropped, [(Forfeit, 4)].into());
}

#[test]
fn the_map_names_the_column_or_turns_the_marks_off() {
    let log = "winner,loser,forfeited,odd\nann,bob,true,\ncy,di,false,yes";
    assert_results(&[
        (log, "", "cy > di"),
        (log, "not_played=", "ann > bob; cy > di"),
        (log, "not_played=odd", "ann > bob"),
    ]);
}

#[test]
fn a_zone_may_be_named() {
    let time = |text: &str, pairs| {
        try_read(format!("time,winner,loser\n{text},ann,bob"), pairs).unwrap().0.played_at[0]
            - MARCH_31
    };
    for (text, pairs, hours) in [
        ("2024-03-31 01:00 CET", "", 0),
        ("2024-03-31 12:00:00 Europe/Berlin", "", 10),
        ("2024-03-31 01:00:00 America/Lima", "", 6),
        ("2024-03-31T12:00:00+02:00[Europe/Berlin]", "", 10),
        ("3/31/2024 1:00 PM (PDT)", "", 20),
        ("Sun Mar 31 09:00:00 JST 2024", "", 0),
        ("2024-03-31 05:30 UTC+5:30", "", 0),
        ("2024-03-31 01:00 Pacific Standard Time", "", 8),
        ("31/03/2024 01:00 CH", "", 13),
        ("2024-03-31 05:00 PKT", "time_zone=Asia/Karachi", 0),
        ("2024-03-31 07:00", "time_zone=Asia/Ho_Chi_Minh", 0),
        ("2024-03-31 08:00 CST", "time_zone=Asia/Shanghai", 0),
    ] {
        assert_eq!(time(text, pairs), hours * 3_600, "{text}");
    }
    assert_refused("time,winner,loser\n2024-03-31 08:00 CST,ann,bob", "", "--map time_zone=");
}

#[test]
fn only_a_rare_label_one_slip_from_a_common_one_gets_a_warning() {
    let warnings = |rare: &str| {
        let common: String = (0..20).map(|game| format!("\n{game},ann,bob,Ranked 2")).collect();
        read(format!("id,winner,loser,mode{common}\n99,bob,ann,{rare}")).1.warnings
    };
    let slip = Warning::NearMissLabel {
        field: "mode".into(),
        rare: "Rnaked 2".into(),
        common: "Ranked 2".into(),
        count: 1,
    };
    assert!(warnings("Rnaked 2").contains(&slip));
    for different in ["Ranked 3", "Casual"] {
        assert_eq!(warnings(different), [Warning::NoTimes]);
    }
}

/// Five matches that were played, and one with a stranger that `odd` marks.
fn with_one_odd_match(column: &str, usual: &str, odd: &str) -> ReadSummary {
    let played = format!("ann,bob,ann,{usual}\n").repeat(5);
    read(format!("player1,player2,winner,{column}\n{played}ann,cy,ann,{odd}")).1
}

#[test]
fn a_mark_is_found_under_any_name_that_its_values_bear_out() {
    for (column, usual, odd, reason) in [
        ("endCondition", "Normal", "OpponentNoShow", Walkover),
        ("end_type", "NORMAL", "REMAKE", Remake),
        ("win_type", "KO", "Disqualification", Forfeit),
        ("status", "FINISHED", "AWARDED", Forfeit),
        ("status", "FT", "AWD", Forfeit),
        ("result_type", "played", "default", Forfeit),
        ("notes", "", "cy did not show up; forfeit", Forfeit),
        ("status", "finished", "abandoned", NoWinner),
        ("state", "done", "in_progress", NoWinner),
        ("is_valid", "true", "false", NoWinner),
        ("cancelled_at", "", "2025-01-01", Annulled),
        ("completed", "1", "0", NoWinner),
        ("player2_forfeit", "false", "true", Forfeit),
        ("bottom.disqualified", "false", "true", Forfeit),
        ("score1,score2", "2,1", "0,-1", Forfeit),
    ] {
        let summary = with_one_odd_match(column, usual, odd);
        assert_eq!(summary.not_played, [(reason, 1)].into(), "{column}");
    }
}

#[test]
fn a_name_or_a_setting_is_no_mark() {
    for (column, usual, odd) in [
        ("map", "Dunes", "Dunes Remake"),
        ("stance", "ATK", "DEF"),
        ("allow_forfeit", "true", "true"),
        ("tutorial_completed", "true", "false"),
        ("notes", "", "penalty awarded"),
        ("notes", "", "not a forfeit"),
        ("loadout", "custom", "default"),
        ("score1,score2", "1,-1", "1,-1"),
    ] {
        assert_eq!(with_one_odd_match(column, usual, odd).matches, 6, "{column}");
    }
}

#[test]
fn a_forfeit_in_chess_has_many_spellings() {
    for mark in ["+ -", "- +", "1-0F", "0 - 1F", "1-0 FF", "0-1 (forfeit)", "0-0"] {
        let (log, _) = read(format!("white,black,result\nann,bob,½ - ½\nann,cy,{mark}"));
        assert_eq!(results(&log), "black:bob = white:ann", "{mark}");
    }
}

#[test]
fn a_zone_may_have_a_column_of_its_own() {
    let (log, _) = read("time,timezone,winner,loser\n2024-03-31 09:00,Asia/Tokyo,ann,bob");
    assert_eq!(log.played_at, [MARCH_31]);
    let (log, _) = read(
        "match_id,time,timezone,player,won\n1,2024-03-31 00:00,Asia/Tokyo,ann,1\n\
         1,2024-03-31 00:00,Europe/Rome,bob,0",
    );
    assert_eq!(log.played_at, [MARCH_31]);
}

#[test]
fn a_heading_may_name_the_zone() {
    let (log, _) = read("Time (JST),winner,loser\n2024-03-31 09:00,ann,bob");
    assert_eq!(log.played_at, [MARCH_31]);
    assert_refused("Time (CST),winner,loser\n2024-03-31 09:00,ann,bob", "", "--map time_zone=");
}

#[test]
fn a_rare_status_that_is_not_known_gets_a_warning() {
    let warnings = with_one_odd_match("status", "Hoàn thành", "Bỏ cuộc").warnings;
    let expected = Warning::UnknownStatus { column: "status".into(), value: "Bỏ cuộc".into() };
    assert!(warnings.contains(&expected), "{warnings:?}");
    assert_eq!(with_one_odd_match("status", "done", "done").warnings.len(), warnings.len() - 1);
}

#[test]
fn a_numbered_bye_is_no_player() {
    let (log, summary) = read("winner,loser\nann,Bye 5\nann,Bye");
    assert_eq!(results(&log), "ann > Bye");
    assert_eq!(summary.not_played, [(Walkover, 1)].into());
}
