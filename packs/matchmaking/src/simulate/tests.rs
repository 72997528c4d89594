use super::*;

fn busy_ladder() -> Ladder {
    Ladder {
        matches: 4000,
        team_size: 3,
        party_share: 0.3,
        draw_share: 0.1,
        newcomers: 50,
        smurfs: 5,
        win_trading_pairs: 2,
        derankers: 3,
        regions: 3,
        modes: 2,
        columns: Columns::ALL,
        ..Ladder::default()
    }
}

fn lopsided_share(ladder: Ladder) -> f64 {
    let chances = ladder.simulate().unwrap().truth.first_team_win_probability;
    chances.iter().filter(|chance| (*chance - 0.5).abs() > 0.25).count() as f64
        / chances.len() as f64
}

#[test]
fn a_seed_fixes_the_log_and_columns_change_no_result() {
    let full = busy_ladder().simulate().unwrap();
    assert_eq!(full, busy_ladder().simulate().unwrap());
    assert_eq!(
        full.truth,
        Ladder { columns: Columns::default(), ..busy_ladder() }.simulate().unwrap().truth
    );
    assert_ne!(full.truth, Ladder { seed: 2, ..busy_ladder() }.simulate().unwrap().truth);
}

#[test]
fn nobody_holds_two_seats_and_new_accounts_play_their_matches() {
    let Simulated { log, truth } = busy_ladder().simulate().unwrap();
    assert_eq!(log.match_count(), 4000);
    for index in 0..log.match_count() {
        let players: std::collections::BTreeSet<_> =
            log.seat_player[log.seats_of_match(index)].iter().collect();
        assert_eq!(players.len(), 6);
    }
    let smurfs: Vec<u32> = (0..log.players.len() as u32)
        .filter(|&id| truth.role[id as usize] == Role::Smurf)
        .collect();
    assert_eq!(smurfs.len(), 5);
    for smurf in smurfs {
        assert_eq!(log.seat_player.iter().filter(|&&player| player == smurf).count(), 40);
    }
}

#[test]
fn a_side_advantage_of_70_points_wins_60_percent() {
    let ladder =
        Ladder { skill_spread: 0.0, side_advantage: 70.4, matches: 20_000, ..Ladder::default() };
    let log = ladder.simulate().unwrap().log;
    let wins = log.team_rank.chunks(2).filter(|ranks| ranks[0] < ranks[1]).count();
    assert!((11_750..12_250).contains(&wins), "{wins}");
}

#[test]
fn pairing_by_rating_makes_closer_matches() {
    // Two draws of spread 200 differ by more than 191 points half of the time.
    assert!(
        (lopsided_share(Ladder { pairing: Pairing::Random, ..Ladder::default() }) - 0.5).abs()
            < 0.05
    );
    assert!(lopsided_share(Ladder::default()) < 0.06);
}

#[test]
fn the_csv_has_one_full_row_a_seat() {
    let simulated = busy_ladder().simulate().unwrap();
    let mut log = Vec::new();
    let mut truth = Vec::new();
    write_log(&simulated, &mut log).unwrap();
    write_truth(&simulated, &mut truth).unwrap();
    let rows = |bytes: &[u8]| {
        csv::Reader::from_reader(bytes).records().map(Result::unwrap).collect::<Vec<_>>()
    };
    let log = rows(&log);
    assert_eq!((log.len(), log[0].len(), &log[0][1]), (24_000, 15, "2025-01-01T00:00:00Z"));
    assert_eq!(rows(&truth).iter().filter(|row| &row[2] == "smurf").count(), 5);
}

#[test]
fn bad_settings_are_named() {
    let message = |ladder: Ladder| ladder.simulate().unwrap_err().to_string();
    assert!(
        message(Ladder { draw_share: f64::NAN, ..Ladder::default() }).starts_with("draw share")
    );
    assert!(message(Ladder { team_size: 0, ..Ladder::default() }).starts_with("team size"));
    assert!(
        message(Ladder { players: 9, team_size: 5, ..Ladder::default() }).contains("at least 10")
    );
}

#[test]
fn the_smallest_ladders_play() {
    for matches in 1..6 {
        let ladder =
            Ladder { matches, players: 2, newcomers: 7, win_trading_pairs: 1, ..Ladder::default() };
        assert_eq!(ladder.simulate().unwrap().log.match_count(), matches);
    }
}
