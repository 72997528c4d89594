use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use questline_core::monitor::{Cancelled, Monitor};

use super::*;

#[test]
fn an_error_names_the_file_the_row_and_the_cause() {
    let start = format!("Title\r\n\r\n{CANONICAL}\r\n1,2024-03-31,a,\"two\nlines\",1\r\n");
    for (row, cause) in [
        ("1,2024-03-31,b,bob,second", "\"second\" in column \"rank\" is not a finishing place"),
        ("1,2024-02-30,b,bob,2", "\"2024-02-30\" in column \"played_at\" is not a date"),
        ("1,2024-03-31,b,Ng, Bob,2", "6 cells under a header of 5"),
        (
            "1.2E+17,2024-03-31,b,bob,2",
            "\"1.2E+17\" in column \"match_id\" is an id that a spreadsheet",
        ),
        ("1,2024-03-31,b,\"bob,2\n2,2024-03-31,a,cy,1\n", "a quote opens here"),
    ] {
        assert_refused(format!("{start}{row}"), "", &format!("log, row 6: {cause}"));
    }
    assert_refused(b"winner,loser\nann,bob\nJos\xe9,bob", "", "row 3: the text is not UTF-8");
    assert_refused(
        "{\"winner\":\"a\",\"loser\":\"b\"}\n{\"winner\":}",
        "",
        "row 2: the JSON is not valid",
    );
}

#[test]
fn what_is_ambiguous_names_the_flag_that_settles_it() {
    assert_refused("date,winner,loser\n01/02/2024,ann,bob", "", "--map date_order=dmy");
    assert_refused("player_a,player_b,winner\nann,bob,0\nann,cy,1", "", "--map a_won=winner");
    assert_refused("match_id,player,Player,rank\n1,a,b,1\n1,c,d,2", "", "--map player=COLUMN");
    assert_refused(
        "match_id\tplayer\trank\trating\n1\ta\t1\t1,500\n1\tb\t2\t1,400",
        "",
        "--map decimal=",
    );
    assert_refused("x,y\nann,bob", "", "--map player=COLUMN");
    assert_refused("home,away\nann,bob", "", "--map winner=COLUMN");
    assert_refused("winner,loser\nann,bob", "played_at=when", "no column \"when\"");
    assert_refused("winner,loser\nann,bob", "victor=winner", "no field \"victor\"");
}

#[test]
fn a_file_with_nothing_to_read_says_so() {
    assert_refused("", "", "empty");
    assert_refused(CANONICAL, "", "no rows");
    assert_refused("[]", "", "no rows");
    assert_refused("winner,loser\nann,ann", "", "a player on both sides: 1");
    assert_refused(b"PK\x03\x04\0\0", "", "cannot be read to its end");
    assert_refused(b"\x89PNG\0\0", "", "this is not CSV");
    assert_refused(b"PAR1 and no more", "", "Parquet file cannot be read");
}

#[test]
fn limits_hold() {
    assert_refused(format!("winner,loser\nann,{}", "b".repeat(5 << 20)), "", "limit of 4 MiB");
    assert_refused(format!("winner,loser{}\nann,bob", ",x".repeat(5_000)), "", "limit is 5000");
    assert_refused("{\"a\":".repeat(10_000), "", "recursion limit");
}

#[test]
fn reading_can_be_cancelled() {
    struct Stop;
    impl Monitor for Stop {
        fn check(&self) -> Result<(), Cancelled> {
            Err(Cancelled)
        }
    }
    let outcome = read_matches(file("winner,loser\nann,bob"), "log", &map(""), &Stop);
    assert!(matches!(outcome, Err(ReadError::Cancelled(_))));
}

const SOUND_FILES: [&str; 3] = [
    "match_id,played_at,team,player,rank,rating,party\n1,31/03/2024 6:30 PM,a,ann,1,1500,x\n1,20240331,b,bob,2,9,\n",
    "date,team_a,team_b,winner,rating_a,rating_b\n1711843200,\"['ann', 'cy']\",[bob],a,\"[1, 2]\",[3]\n",
    r#"[{"id":1,"teams":[{"rank":2,"players":["ann","bob"]},{"rank":1,"players":[{"id":"cy"}]}]}]"#,
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_damaged_file_gives_an_error_or_a_sound_log(
        sound in prop::sample::select(&SOUND_FILES[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[,;\"'\\[\\]{}\n0-9a.:é -]{0,2}"), 1..4),
    ) {
        let mut pieces: Vec<String> = sound.chars().map(String::from).collect();
        for (place, text) in edits {
            *place.get_mut(&mut pieces) = text;
        }
        if let Ok((log, _)) = try_read(pieces.concat(), "") {
            prop_assert!(log.played_at.is_sorted());
            for index in 0..log.match_count() {
                let mut players = log.seat_player[log.seats_of_match(index)].to_vec();
                players.sort_unstable();
                prop_assert!(log.teams_of(index).len() >= 2 && players.is_sorted_by(|a, b| a < b));
            }
        }
    }
}
