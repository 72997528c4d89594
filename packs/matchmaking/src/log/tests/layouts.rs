use super::*;
use crate::log::summary::Layout;
use crate::log::warning::Warning;
use crate::match_log::TimePrecision;
use crate::simulate::Columns;

#[test]
fn a_simulated_log_comes_back_with_every_column() {
    let ladder = Ladder {
        matches: 300,
        players: 60,
        team_size: 3,
        party_share: 0.4,
        draw_share: 0.1,
        regions: 2,
        modes: 2,
        columns: Columns::ALL,
        ..Ladder::default()
    };
    let written = ladder.simulate().unwrap().log;
    let (log, summary) = read(simulated_csv(&ladder));
    assert_eq!(results(&log), results(&written));
    assert_eq!((&log.match_ids, &log.played_at), (&written.match_ids, &written.played_at));
    assert_eq!((summary.rows, summary.matches), (1_800, 300));
    assert_eq!((summary.warnings, summary.ignored_columns), (vec![], vec![]));
    let ours = &log.seats;
    let theirs = &written.seats;
    for player in (0..log.players.len() as u32).map(|id| log.players.name(id)) {
        assert_eq!(
            values_of(&log, &ours.party_size, player),
            values_of(&written, &theirs.party_size, player)
        );
        assert_eq!(values_of(&log, &ours.quit, player), values_of(&written, &theirs.quit, player));
        for (ours, theirs) in [
            (&ours.rating_before, &theirs.rating_before),
            (&ours.wait_seconds, &theirs.wait_seconds),
            (&ours.latency_ms, &theirs.latency_ms),
            (&ours.kills, &theirs.kills),
            (&ours.deaths, &theirs.deaths),
        ] {
            let whole: Vec<_> =
                values_of(&written, theirs, player).iter().map(|n| n.trunc()).collect();
            assert_eq!(values_of(&log, ours, player), whole);
        }
    }
}

#[test]
fn one_row_a_player() {
    assert_results(&[
        ("Game ID,Side,User Name,Won\n1,red,ann,TRUE\n1,blue,bob,FALSE", "", "red:ann > blue:bob"),
        (
            "match,player,result\n1,ann,Loss\n1,bob,Win\n2,ann,draw\n2,bob,draw",
            "",
            "bob > ann; ann = bob",
        ),
        (
            "match_id,player,placement\n1,ann,3rd\n1,bob,1st\n1,cy,DNF\n1,di,2nd",
            "",
            "bob > di > ann > cy",
        ),
        ("match_id,team,player,score\n1,x,ann,13\n1,x,bob,13\n1,y,cy,16", "", "y:cy > x:ann+bob"),
        ("match_id,team,player,winner\n1,red,ann,blue\n1,blue,bob,blue", "", "blue:bob > red:ann"),
        ("match_id,player,win\n1,ann,1\n1,bob,0\n1,cy,1\n1,di,0", "", "ann+cy > bob+di"),
        ("match_id,player_name,player_id,rank\n1,Sam,7,2\n1,Sam,8,1", "", "8 > 7"),
        ("match_id,player,rank,won\n1,ann,812,1\n1,bob,40,0", "", "ann > bob"),
        (
            "match_id,team,players,rank\n1,red,ann;bob,2\n1,blue,cy;di,1",
            "",
            "blue:cy+di > red:ann+bob",
        ),
        ("match_id,team,player,rank\n1,red,ann,0\n1,blue,bob,2", "", "red:ann > blue:bob"),
        (
            "g,squad_no,who,pos\n1,7,ann,2\n1,8,bob,1",
            "match_id=g team=squad_no player=who rank=pos",
            "8:bob > 7:ann",
        ),
        (
            "season,round,driver,position\n2020,1,ann,1\n2020,1,bob,2\n2021,1,ann,2\n2021,1,bob,1",
            "match_id=season,round",
            "ann > bob; bob > ann",
        ),
    ]);
}

#[test]
fn one_row_a_match() {
    assert_results(&[
        ("winner,loser\nann,bob\ncy,ann", "", "ann > bob; cy > ann"),
        ("loser,winner,draw\nann,bob,0\ncy,ann,1", "", "bob > ann; ann = cy"),
        ("winners,losers\nann|bob,cy|di", "", "ann+bob > cy+di"),
        (
            "home,away,home_score,away_score\nann,bob,0,2\nbob,cy,1,1",
            "",
            "away:bob > home:ann; away:cy = home:bob",
        ),
        ("player1,player2,score1,score2\nann,bob,10,9", "", "1:ann > 2:bob"),
        ("player_a,player_b,winner\nann,bob,bob\nann,cy,draw", "", "b:bob > a:ann; a:ann = b:cy"),
        ("p1,p2,winner\nann,bob,2\nann,cy,1", "", "2:bob > 1:ann; 1:ann > 2:cy"),
        ("player_a,player_b,result\nann,bob,0\nann,cy,0.5", "", "b:bob > a:ann; a:ann = b:cy"),
        ("team_a,team_b,winner\n\"ann,bob\",\"cy,di\",B", "", "b:cy+di > a:ann+bob"),
        ("team_a,team_b,a_won\n\"['ann', 'b, b']\",\"['cy']\",True", "", "a:ann+b, b > b:cy"),
        ("a1,a2,b1,b2,a_won\nann,bob,cy,,0", "", "b:cy > a:ann+bob"),
        (
            "team1_player1,team1_player2,team2_player1,team2_player2,winning_team\nann,bob,cy,di,2",
            "",
            "2:cy+di > 1:ann+bob",
        ),
        ("player,opponent,result\nann,bob,L\nbob,ann,W", "", "bob > ann"),
        ("player1,player2,player3,rank1,rank2,rank3\nann,bob,cy,2,3,1", "", "cy > ann > bob"),
        (
            "x1,x2,y1,y2,r\nann,bob,cy,di,1",
            "team_a=x1,x2 team_b=y1,y2 a_won=r",
            "a:ann+bob > b:cy+di",
        ),
        ("x,y,gx,gy\nann,bob,1,3", "team_a=x team_b=y score_a=gx score_b=gy", "b:bob > a:ann"),
        ("team_a,team_b,a_won\nann+bob,cy,1\nann,cy,0", "", "a:ann+bob > b:cy; b:cy > a:ann"),
        ("thang,thua\nann,bob", "winner=thang loser=thua", "ann > bob"),
    ]);
}

#[test]
fn nested_records() {
    assert_results(&[
        (
            r#"[{"id":1,"teams":[{"name":"red","rank":2,"players":["ann","bob"]},{"name":"blue","rank":1,"players":["cy"]}]}]"#,
            "",
            "blue:cy > red:ann+bob",
        ),
        (
            r#"{"matches":[{"match_id":1,"players":[{"id":"ann","team":"x","won":true},{"id":"bob","team":"y","won":false}]}]}"#,
            "",
            "x:ann > y:bob",
        ),
        (
            "{\"winner\":\"ann\",\"loser\":\"bob\"}\n\n{\"winner\":\"cy\",\"loser\":\"ann\"}\n",
            "",
            "ann > bob; cy > ann",
        ),
        (r#"{"teams":[["ann","bob"],["cy","di"]],"ranks":[2,1]}"#, "", "1:cy+di > 0:ann+bob"),
        (r#"{"teams":[["ann","bob"],["cy","di"]],"winner":0}"#, "", "0:ann+bob > 1:cy+di"),
        (
            r#"{"teams":{"red":["ann","bob"],"blue":["cy","di"]},"winner":"red"}"#,
            "",
            "red:ann+bob > blue:cy+di",
        ),
        (
            r#"{"home":{"players":[{"id":"ann"}],"score":1},"away":{"players":[{"id":"bob"}],"score":2}}"#,
            "",
            "away:bob > home:ann",
        ),
        (
            r#"{"data":{"results":[{"winners":["ann","bob"],"losers":["cy","di"]}]}}"#,
            "",
            "ann+bob > cy+di",
        ),
        (
            r#"{"m1":{"winner":"ann","loser":"bob"},"m2":{"winner":"cy","loser":"ann"}}"#,
            "",
            "ann > bob; cy > ann",
        ),
        (
            r#"{"winner":{"0":"ann","1":"cy"},"loser":{"0":"bob","1":"ann"}}"#,
            "",
            "ann > bob; cy > ann",
        ),
    ]);
}

#[test]
fn a_field_that_first_appears_late_is_read() {
    let early = "{\"winner\":\"ann\",\"loser\":\"bob\"}\n".repeat(2_500);
    let (log, _) = read(early + r#"{"winner":"ann","loser":"cy","mode":"ranked"}"#);
    let mode = log.mode.unwrap();
    assert_eq!(mode.names.name(mode.ids[2_500]), "ranked");
}

#[test]
fn the_reading_says_how_the_file_was_read() {
    let (log, summary) = read("winner_name,winner_id,loser_name,loser_id,court\nAnn,1,Bob,2,clay");
    assert_eq!(summary.layout, Layout::WinnerAndLoser);
    assert!(summary.how_read().contains("loser=loser_id winner=winner_id"));
    assert_eq!(summary.ignored_columns, ["winner_name", "loser_name", "court"]);
    assert_eq!(summary.warnings, [Warning::NoTimes]);
    assert_eq!(log.time_precision, TimePrecision::None);
}
