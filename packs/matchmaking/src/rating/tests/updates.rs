//! Single updates, against published figures and another library.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use skillratings::Outcomes;
use skillratings::weng_lin::{WengLinConfig, WengLinRating, expected_score, weng_lin};

use statrs::distribution::{ContinuousCDF, Normal};

use super::*;
use crate::rating::replay::{Prefix, Rater, logistic};
use crate::rating::settings::{Setting, Settings};
use crate::rating::tools::{EloInput, Glicko2Game, Glicko2Input, Glicko2Rating, elo, glicko2};
use crate::rating::weng_lin as ours;

fn period(player: [f64; 3], games: &[[f64; 3]]) -> Option<[f64; 3]> {
    let player = Glicko2Rating { rating: player[0], rd: player[1], volatility: player[2] };
    let opponents =
        games.iter().map(|&[rating, rd, score]| Glicko2Game { rating, rd, score }).collect();
    glicko2(&Glicko2Input { player, opponents, tau: None })
        .ok()
        .map(|after| [after.rating, after.rd, after.volatility])
}

#[test]
fn glickmans_worked_example() {
    let games = [[1400.0, 30.0, 1.0], [1550.0, 100.0, 0.0], [1700.0, 300.0, 0.0]];
    let [rating, rd, volatility] = period([1500.0, 200.0, 0.06], &games).unwrap();
    assert!(
        (rating - 1464.06).abs() < 0.01
            && (rd - 151.52).abs() < 0.01
            && (volatility - 0.05999).abs() < 1e-5
    );
}

#[test]
fn an_idle_period_only_widens_the_deviation() {
    let [rating, rd, volatility] = period([1500.0, 200.0, 0.06], &[]).unwrap();
    assert!(rating == 1500.0 && (rd - 200.2714).abs() < 1e-3 && volatility == 0.06);
}

#[test]
fn elo_moves_by_k_times_the_surprise() {
    let after =
        elo(&EloInput { ratings: [1400.0, 1800.0], result: 1.0, k_factor: Some(22.0) }).unwrap();
    assert!((after.ratings[0] - 1420.0).abs() < 1e-9 && (after.ratings[1] - 1780.0).abs() < 1e-9);
    assert_eq!(
        elo(&EloInput { ratings: [0.0, 1e9], result: 1.0, k_factor: None }).unwrap().ratings[0],
        32.0
    );
}

#[test]
fn weng_lin_agrees_with_another_library() {
    let mut log = MatchLog::default();
    let [a, b] = ["a", "b"].map(|name| log.players.intern(name));
    let mut theirs = (WengLinRating::new(), WengLinRating::new());
    let config = WengLinConfig::new();
    let mut expected = Vec::new();
    for (ranks, outcome) in [
        ([1, 2], Outcomes::WIN),
        ([1, 2], Outcomes::WIN),
        ([1, 1], Outcomes::DRAW),
        ([2, 1], Outcomes::LOSS),
    ] {
        log.push_match("", 0, &[("", ranks[0], &[a]), ("", ranks[1], &[b])]);
        expected.push(expected_score(&theirs.0, &theirs.1, &config).0);
        theirs = weng_lin(&theirs.0, &theirs.1, &outcome, &config);
    }
    let whole = Prefix::whole(&log);
    let mut settings = Settings::defaults(&ours::KNOBS);
    settings[Setting::Tau] = 0.0;
    let compare = |game: usize, rater: &ours::WengLin, teams: &[Belief]| {
        // That library forecasts by a logistic curve, where openskill and this one use a normal curve.
        let score = Normal::standard().inverse_cdf(rater.chance(teams[0], teams[1]));
        assert!((logistic(score) - expected[game]).abs() < 1e-3)
    };
    whole.replay(&mut ours::WengLin::new(whole, &settings), &Unwatched, compare).unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn extreme_periods_are_finite_or_refused(
        gap in prop::sample::select(vec![-1e9, -1e5, -4000.0, 0.0, 4000.0, 1e9]),
        deviations in prop::array::uniform2(prop::sample::select(vec![0.0, 1e-9, 350.0, 1e9])),
        volatility in prop::sample::select(vec![0.0, 1e-200, 0.06, 100.0]),
        games in 0..200_usize,
    ) {
        if let Some(after) = period([0.0, deviations[0], volatility], &vec![[gap, deviations[1], 1.0]; games]) {
            prop_assert!(after.iter().all(|figure| figure.is_finite() && *figure >= 0.0), "{after:?}");
        }
    }
}
