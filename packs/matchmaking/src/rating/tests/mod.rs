mod effects;
mod evaluation;
mod terms;
mod updates;

use questline_core::monitor::Unwatched;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::replay::Belief;
use super::scoring::pairwise_accuracy;
use super::{Ratings, System, analyse};
use crate::match_log::MatchLog;
use crate::simulate::{Columns, Ladder, Pairing};

fn rate(log: &MatchLog) -> Ratings {
    analyse(log, &Unwatched).unwrap()
}

fn loss(ratings: &Ratings, system: System) -> f64 {
    ratings.findings.score(system, true).unwrap().log_loss.unwrap().value
}

fn ladder() -> MatchLog {
    let ladder = Ladder {
        matches: 3000,
        players: 100,
        team_size: 2,
        pairing: Pairing::Random,
        columns: Columns::ALL,
        side_advantage: 40.0,
        party_share: 0.3,
        party_bonus: 50.0,
        draw_share: 0.1,
        ..Ladder::default()
    };
    ladder.simulate().unwrap().log
}

fn swap_result(log: &mut MatchLog, game: usize) {
    let teams = log.teams_of(game);
    log.team_rank[teams].reverse();
}

/// With results decided by coins, no system may do better than chance allows.
fn assert_no_leak(mut log: MatchLog) {
    let mut coin = ChaCha8Rng::seed_from_u64(7);
    for game in 0..log.match_count() {
        if coin.random() {
            swap_result(&mut log, game);
        }
    }
    for system in rate(&log).findings.systems {
        let loss = system.log_loss.unwrap();
        let standard_error = (loss.high - loss.value) / crate::estimate::Z_95;
        assert!(loss.value >= 0.693 - 3.0 * standard_error, "{system:?}");
    }
}

/// `rating-model.json`, run as a game server would run it, must give what the audit gave.
fn assert_reproduced(log: &MatchLog, audit: &Ratings) {
    let model = questline_rating::Model::from_json(&audit.model.to_json()).unwrap();
    let (chances, ratings) = super::replay_by_name(log, &model).unwrap();
    for (again, audited) in chances.iter().zip(&audit.history.win_probability) {
        assert!((again - audited).abs() < 1e-9, "{again} {audited}");
    }
    let first = ratings.rating(log.players.name(0)).unwrap();
    assert!((first.rating - audit.players[0].rating).abs() < 1e-6);
}

#[test]
fn results_from_coin_flips_cannot_be_predicted() {
    assert_no_leak(ladder());
}

#[test]
fn a_held_out_result_changes_no_prediction_up_to_its_own() {
    let log = ladder();
    let before = rate(&log);
    for start in [before.first_held_out, 2700] {
        let game =
            (start..).find(|&game| log.team_rank[2 * game] != log.team_rank[2 * game + 1]).unwrap();
        let mut changed = log.clone();
        swap_result(&mut changed, game);
        let [before, after] =
            [&before, &rate(&changed)].map(|ratings| ratings.history.win_probability.clone());
        assert_eq!(before[..2 * game + 2], after[..2 * game + 2]);
        assert_ne!(before, after);
    }
}

#[test]
fn the_fitted_model_nears_the_truth_and_beats_tuned_elo() {
    let settings = Ladder {
        matches: 20_000,
        players: 200,
        pairing: Pairing::Random,
        side_advantage: 60.0,
        ..Ladder::default()
    };
    let simulated = settings.simulate().unwrap();
    let log = &simulated.log;
    let ratings = rate(&simulated.log);
    let truth = (16_000..20_000).map(|game| {
        let chance = simulated.truth.first_team_win_probability[game];
        -(if log.team_rank[2 * game] == 1 { chance } else { 1.0 - chance }).ln() / 4000.0
    });
    let fitted = loss(&ratings, System::Fitted);
    let best_possible = truth.sum::<f64>();
    assert!(
        fitted < loss(&ratings, System::Elo) && (fitted - best_possible).abs() < 0.01,
        "{fitted} {best_possible}"
    );
}

#[test]
fn free_for_all_and_uneven_teams_rank_players_by_their_results() {
    let mut log = MatchLog::default();
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| log.players.intern(name));
    for game in 0..60 {
        log.push_match(
            &format!("f{game}"),
            0,
            &[("", 3, &[c]), ("", 1, &[a]), ("", 2, &[b]), ("", 3, &[d])],
        );
        log.push_match(&format!("u{game}"), 0, &[("", 1, &[a]), ("", 2, &[c, d])]);
    }
    let ratings = rate(&log);
    let [a, b, c, _] = [a, b, c, d].map(|player| ratings.players[player as usize].rating);
    assert!(a > b && b > c);
    assert!(
        ratings.findings.systems.iter().all(|system| system.log_loss.unwrap().value.is_finite())
    );
}

#[test]
fn in_a_handful_of_matches_results_outweigh_a_logged_rating() {
    let mut log = MatchLog::default();
    let unbeaten = log.players.intern("unbeaten");
    let mut logged = Vec::new();
    for game in 0..6 {
        let loser = log.players.intern(&format!("p{game}"));
        log.push_match(&game.to_string(), 0, &[("", 1, &[unbeaten]), ("", 2, &[loser])]);
        logged.extend([20.0, if game == 5 { 30.0 } else { 15.0 + game as f32 }]);
    }
    log.seats.rating_before = Some(logged);
    let players = rate(&log).players;
    assert!(players[1..].iter().all(|other| other.rating < players[0].rating), "{players:?}");
}

#[test]
fn pairwise_accuracy_skips_ties_and_halves_equal_strengths() {
    let beliefs = [3.0, 1.0, 2.0, 1.0].map(|mean| Belief { mean, variance: 0.0 });
    // Of five pairs with different ranks, three are right, one is wrong and one is even.
    assert_eq!(pairwise_accuracy(&beliefs, &[1, 2, 3, 3]), 0.7);
}
