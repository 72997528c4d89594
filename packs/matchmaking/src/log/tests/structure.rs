use super::*;

fn with_jq(content: &str, expression: &str) -> Result<(MatchLog, ReadSummary), ReadError> {
    read_matches(
        file(content),
        "log",
        &[("jq".to_owned(), expression.to_owned())].into(),
        &Unwatched,
    )
}

#[test]
fn sides_may_be_keys_or_lists() {
    assert_results(&[
        (
            r#"{"teams":{"alpha":["ann","bob"],"bravo":["cy","di"]},"winner":"bravo"}"#,
            "",
            "bravo:cy+di > alpha:ann+bob",
        ),
        (
            r#"{"id":1,"north":{"won":false,"players":[{"id":"ann"}]},"south":{"won":true,"players":[{"id":"bob"}]}}"#,
            "",
            "south:bob > north:ann",
        ),
        (
            r#"{"teams":{"x":{"name":"Owls","members":[{"user":{"id":"ann"}}]},"y":{"name":"Bats","members":[{"user":{"id":"bob"}}]}},"winner":"Bats"}"#,
            "",
            "y:bob > x:ann",
        ),
        (
            r#"{"teams":{"alpha":["ann"],"bravo":["bob"]},"score":{"alpha":1,"bravo":3}}"#,
            "",
            "bravo:bob > alpha:ann",
        ),
        (
            r#"{"hunters":["ann"],"prey":["bob","cy"],"winner":"prey"}"#,
            "",
            "prey:bob+cy > hunters:ann",
        ),
        (
            r#"{"teams":[[{"id":"ann"},{"id":"bob"}],[{"id":"cy"}]],"winner":0}"#,
            "",
            "0:ann+bob > 1:cy",
        ),
        (
            r#"{"lineups":[["ann"],["bob"]],"winner":2} {"lineups":[["cy"],["di"]],"winner":1}"#,
            "",
            "1:bob > 0:ann; 0:cy > 1:di",
        ),
    ]);
}

#[test]
fn players_may_be_keys_or_wrapped() {
    assert_results(&[
        (r#"{"players":{"u1":{"place":2},"u2":{"place":1}}}"#, "", "u2 > u1"),
        (
            r#"{"id":7,"winner_id":12,"opponents":[{"opponent":{"id":11}},{"opponent":{"id":12}}]}"#,
            "",
            "12 > 11",
        ),
        (
            r#"{"data":{"edges":[{"node":{"id":1,"fighters":[{"name":"ann","won":true},{"name":"bob","won":false}]}}]}}"#,
            "",
            "ann > bob",
        ),
        (r#"{"players":["ann","bob","cy","di"],"winner":["cy","di"]}"#, "", "cy+di > ann+bob"),
        ("white,black,white_lost,black_lost\nann,bob,true,false", "", "black:bob > white:ann"),
    ]);
}

#[test]
fn players_are_told_from_seat_numbers_and_row_ids_by_their_values() {
    let log = |header: &str, id: fn(usize, usize) -> usize| {
        let row = |game: usize, seat: usize| {
            format!("\n{game},{},p{},{seat}", id(game, seat), (game + seat) % 5)
        };
        header.to_owned() + &(0..12).map(|game| row(game, 0) + &row(game, 1)).collect::<String>()
    };
    let seat = |_, seat| seat;
    assert_eq!(read(log("match_id,player_id,name,won", seat)).1.columns["player"], ["name"]);
    assert_eq!(
        read(log("match_id,player_id,name,won", |game, seat| 100 + 2 * game + seat)).1.columns["player"],
        ["name"]
    );
    assert_refused(log("match_id,player_id,who,won", seat), "", "seems to number the seats");
    assert_eq!(
        try_read(log("match_id,player_id,who,won", seat), "player=who").unwrap().1.players,
        5
    );
}

#[test]
fn colours_and_periods_are_not_sides() {
    assert_refused(
        r#"{"tint":{"r":243,"g":62,"b":11},"winner":"r"}"#,
        "",
        "no column holds the players",
    );
    let game = r#"{"home":"Leeds","away":"York","home_score":1,"away_score":2,"periods":[{"home":1,"away":0},{"home":0,"away":2}]}"#;
    assert_results(&[(game, "", "away:York > home:Leeds")]);
}

#[test]
fn a_winner_that_fits_only_one_side_is_refused() {
    let game = |id, winner| format!("\n{id},red,ann,{winner}\n{id},blue,bob,{winner}");
    let log = ["red", "blu", "blu", "red"]
        .iter()
        .zip(1..)
        .map(|(winner, id)| game(id, winner))
        .collect::<String>();
    assert_refused(
        format!("match_id,team,player,winner{log}"),
        "",
        "names no team or player, as with \"blu\"",
    );
    let numbered = r#"{"teams":[["ann"],["bob"]],"winner":1}"#;
    assert_refused(numbered, "", "--map teams_from=0");
    assert_results(&[
        (numbered, "teams_from=0", "1:bob > 0:ann"),
        (numbered, "teams_from=1", "0:ann > 1:bob"),
    ]);
}

#[test]
fn the_expression_in_a_refusal_works() {
    let record = r#"{"n":1,"heat":{"lanes":[{"handle":"ann","seconds":9,"fastest":true},{"handle":"bob","seconds":11,"fastest":false}]}}"#;
    let refusal = try_read(record, "").unwrap_err().to_string();
    let expression =
        refusal.split("jq='").nth(1).and_then(|rest| rest.split('\'').next()).expect(&refusal);
    let map = [("jq", expression), ("won", "fastest")]
        .map(|(field, value)| (field.to_owned(), value.to_owned()));
    assert_eq!(
        results(&read_matches(file(record), "log", &map.into(), &Unwatched).unwrap().0),
        "ann > bob"
    );
}

#[test]
fn jq_reshapes_any_record() {
    let (log, _) =
        with_jq(r#"[["ann","bob"],["cy","ann"]]"#, "{winner: .[0], loser: .[1]}").unwrap();
    assert_eq!(results(&log), "ann > bob; cy > ann");
    let (log, _) = with_jq(
        r#"{"laps":{"ann":3,"bob":5}}"#,
        ".laps | to_entries[] | {player: .key, score: .value}",
    )
    .unwrap();
    assert_eq!(results(&log), "bob > ann");
    assert!(with_jq(r#"{"a":1}"#, ".a").unwrap_err().to_string().contains("must give objects"));
    assert!(
        with_jq(r#"{"a":1}"#, ".a[]")
            .unwrap_err()
            .to_string()
            .contains("row 1: the jq expression failed")
    );
}

#[test]
fn a_user_adds_a_preset_without_a_build() {
    let read_with = |preset: &str| {
        let log = r#"{"page":[{"bout":1,"up":"ann","down":"bob"},{"bout":2,"up":"cy","down":"ann","called_off":true}]}"#;
        let files = vec![("log".to_owned(), file(log))];
        let presets = vec![("ours.yaml".to_owned(), file(preset))];
        read_log(Upload { files, presets, map: &map(""), row_limit: None }, &Unwatched)
    };
    let preset = "name: ours\r\nrecognise: [bout, up]\r\nrows: '{winner: .up, loser: .down}'\r\nnot_played: .called_off\r\n";
    let (log, summary) = read_with(preset).unwrap();
    assert_eq!(results(&log), "ann > bob");
    assert_eq!(summary.presets, ["ours"]);
    assert_eq!(summary.not_played.values().sum::<u64>(), 1);
    let error = read_with(&preset.replace(".down}", ".down")).unwrap_err().to_string();
    assert!(error.starts_with("ours.yaml: the jq expression is not valid"), "{error}");
}

#[test]
fn a_table_may_be_lists_under_a_header() {
    assert_results(&[
        (r#"[["winner","loser"],["ann","bob"]]"#, "", "ann > bob"),
        (r#"{"range":"A1:B2","values":[["winner","loser"],["ann","bob"]]}"#, "", "ann > bob"),
        (r#"{"columns":["loser","winner"],"index":[0],"data":[["bob","ann"]]}"#, "", "ann > bob"),
    ]);
    let headless = r#"{"data":[["ann","bob"]]}"#;
    let refusal = try_read(headless, "").unwrap_err().to_string();
    let expression = refusal.split('\'').nth(1).expect(&refusal);
    assert_eq!(results(&with_jq(headless, expression).unwrap().0), "ann > bob");
}

#[test]
fn partners_play_and_spectators_do_not() {
    let doubles = "ann+bob > cy+di";
    assert_results(&[
        ("winner,winner_partner,loser,loser_partner\nann,bob,cy,di", "", doubles),
        ("player,partner,opponent 1,opponent 2,result\nann,bob,cy,di,W", "", doubles),
        (
            "winner,loser\nann and bob,cy and di\nbob and ann,di and cy",
            "",
            "ann+bob > cy+di; ann+bob > cy+di",
        ),
        ("winner,loser\nTrinidad and Tobago,Peru", "", "Trinidad and Tobago > Peru"),
        ("match_id,team,player,won\n1,a,ann,1\n1,b,bob,0\n1,Spectator,cy,0", "", "a:ann > b:bob"),
        ("match_id,player,won,is_observer\n1,ann,1,0\n1,bob,0,0\n1,cy,0,1", "", "ann > bob"),
    ]);
}

#[test]
fn a_result_is_each_players_own() {
    assert_results(&[("match_id,player,lost,score\n1,ann,false,3\n1,bob,true,9", "", "ann > bob")]);
    let of_one_account = r#"{"result":"victory","teams":[["ann"],["bob"]]}
        {"result":"defeat","teams":[["cy"],["ann"]]}"#;
    assert_refused(of_one_account, "", "every match reads as a draw");
}

#[test]
fn a_players_own_colour_is_not_a_side() {
    let log = "match_id,player,color,team,won\n1,ann,1,1,1\n1,bob,2,1,1\n1,cy,3,2,0\n1,di,4,2,0";
    assert_results(&[(log, "", "1:ann+bob > 2:cy+di")]);
}

#[test]
fn a_databases_wrappers_are_taken_off() {
    assert_results(&[
        (r#"{"winners":[{"$oid":"a1"}],"losers":[{"$oid":"b2"}]}"#, "", "a1 > b2"),
        (r#"{"winner":{"S":"ann"},"loser":{"S":"bob"}}"#, "", "ann > bob"),
        (
            r#"{"red":{"players":{"ann":true},"score":2},"blue":{"players":{"bob":true},"score":1}}"#,
            "",
            "red:ann > blue:bob",
        ),
    ]);
}
