use questline_core::monitor::{Cancelled, Monitor, Unwatched};
use rayon::prelude::*;

use super::Hindsight;
use crate::arena::{Arena, Played, Rating, Rules};
use crate::estimate::Estimate;
use crate::match_log::{MatchLog, Stat, TimePrecision};
use crate::simulate::{Columns, Ladder, Pairing};
use crate::skill_history::Evidence;

fn fit(log: &MatchLog) -> Hindsight {
    Hindsight::fit(log, &Evidence::default(), 0.75, &Unwatched).unwrap()
}

enum Game {
    Ladder(Ladder),
    Arena(Arena),
}

struct Trial {
    truth: [f64; 2],
    share: Estimate,
    spread: Estimate,
    /// How far the last quarter's share less the first's is from the true difference.
    trend_error: f64,
}

impl Game {
    fn trial(&self, seed: u64) -> Trial {
        trial(&match self {
            Self::Ladder(ladder) => Played::of(&Ladder { seed, ..ladder.clone() }),
            Self::Arena(arena) => Arena { seed, ..*arena }.play(),
        })
    }
}

fn trial(played: &Played) -> Trial {
    let hindsight = fit(&played.log);
    let all = played.all();
    let evenness = hindsight.evenness(&all).unwrap();
    let error = |matches: &[u32]| {
        hindsight.evenness(matches).unwrap().lopsided_share.value - played.truth(matches)[0]
    };
    Trial {
        truth: played.truth(&all),
        share: evenness.lopsided_share.estimate(),
        spread: evenness.lobby_spread.estimate(),
        trend_error: error(&all[all.len() * 3 / 4..]) - error(&all[..all.len() / 4]),
    }
}

/// Games whose results or logged ratings show their skills, at 20 to 50 matches a player. `size` scales each log.
fn open_games(size: usize) -> Vec<(&'static str, Game)> {
    let rated = Columns { rating_before: true, ..Columns::default() };
    let duels = Ladder { matches: 3000 * size, players: 300 * size, ..Ladder::default() };
    let teams = Ladder {
        team_size: 5,
        matches: 6000 * size,
        players: 1200 * size,
        skill_spread: 300.0,
        ..duels
    };
    let arena = Arena { matches: 3000 * size, players: 200 * size, ..Arena::default() };
    let team_arena =
        Arena { team_size: 5, matches: 6000 * size, players: 1500 * size, spread: 300.0, ..arena };
    let random = [Rules::choosing(1.0); 2];
    vec![
        ("ladder, 1v1, random", Game::Ladder(Ladder { pairing: Pairing::Random, ..duels })),
        (
            "ladder, 1v1, matchmade",
            Game::Ladder(Ladder { pairing_noise: 100.0, columns: rated, ..duels }),
        ),
        ("ladder, 5v5, random", Game::Ladder(Ladder { pairing: Pairing::Random, ..teams })),
        (
            "ladder, 5v5, matchmade",
            Game::Ladder(Ladder { pairing_noise: 250.0, columns: rated, ..teams }),
        ),
        ("arena, 1v1, random", Game::Arena(Arena { rules: random, logs_rating: false, ..arena })),
        ("arena, 1v1, matchmade, drifting", Game::Arena(Arena { drift: 100.0, ..arena })),
        ("arena, 1v1, noisy rating", Game::Arena(Arena { rating: Rating::Noisy(80.0), ..arena })),
        (
            "arena, 5v5, random",
            Game::Arena(Arena { rules: random, logs_rating: false, ..team_arena }),
        ),
        (
            "arena, 5v5, drafted even",
            Game::Arena(Arena { rules: random, balances_teams: true, ..team_arena }),
        ),
        ("arena, free-for-all of 8", Game::Arena(Arena { teams: 8, matches: 750 * size, ..arena })),
    ]
}

/// Games whose matchmaker uses a rating that is not logged.
fn hidden_games(size: usize) -> Vec<(&'static str, Game)> {
    let duels = Ladder { matches: 3000 * size, players: 200 * size, ..Ladder::default() };
    let teams = Ladder {
        team_size: 5,
        players: 800 * size,
        skill_spread: 300.0,
        pairing_noise: 250.0,
        ..duels
    };
    let arena =
        Arena { matches: 3000 * size, players: 200 * size, logs_rating: false, ..Arena::default() };
    let tight = [Rules::choosing(10.0); 2];
    vec![
        ("ladder, 1v1, tight, no rating", Game::Ladder(duels.clone())),
        ("ladder, 1v1, loose, no rating", Game::Ladder(Ladder { pairing_noise: 100.0, ..duels })),
        ("ladder, 5v5, no rating", Game::Ladder(teams)),
        (
            "arena, 1v1, no rating",
            Game::Arena(Arena { rules: tight, rating: Rating::Fixed(100.0), ..arena }),
        ),
    ]
}

#[test]
fn the_share_is_near_the_truth_from_the_first_period_to_the_last() {
    open_games(3).par_iter().for_each(|(name, game)| {
        let Trial { truth, share, spread, trend_error } = game.trial(1);
        assert!((share.value - truth[0]).abs() < 0.03, "{name}: {share:?} for {truth:?}");
        assert!(share.contains(truth[0]), "{name}: {share:?} for {truth:?}");
        assert!(spread.contains(truth[1]), "{name}: {spread:?} for {truth:?}");
        // Skills that fan out make no steady season, and the fit understates that trend.
        let is_steady = !matches!(game, Game::Arena(arena) if arena.drift > 0.0);
        assert!(!is_steady || trend_error.abs() < 0.04, "{name}: {trend_error}");
    });
}

#[test]
fn a_steady_season_is_as_lopsided_in_its_first_month_as_in_its_last() {
    let played = Played::of(&Ladder {
        team_size: 5,
        matches: 30_000,
        players: 6000,
        pairing: Pairing::Random,
        skill_spread: 300.0,
        days: 120.0,
        ..Ladder::default()
    });
    let hindsight = fit(&played.log);
    for month in played.all().chunks(7500) {
        let share = hindsight.evenness(month).unwrap().lopsided_share.value;
        let truth = played.truth(month)[0];
        println!("{share:.3} for {truth:.3}");
        assert!((share - truth).abs() < 0.03, "{share} for {truth}");
    }
}

#[test]
fn the_interval_holds_what_a_matchmaker_hides() {
    let drafted = Arena {
        team_size: 5,
        matches: 3000,
        spread: 300.0,
        balances_teams: true,
        logs_rating: false,
        rules: [Rules::choosing(1.0); 2],
        ..Arena::default()
    };
    let mut games = hidden_games(1);
    games.push(("drafted", Game::Arena(drafted)));
    for (name, game) in games {
        let Trial { truth, share, spread, .. } = game.trial(1);
        assert!(share.contains(truth[0]), "{name}: {share:?} for {truth:?}");
        assert!(spread.contains(truth[1]), "{name}: {spread:?} for {truth:?}");
    }
}

#[test]
fn draws_sides_fresh_ratings_and_missing_times_are_allowed_for() {
    let arena =
        Arena { draw_share: 0.3, side_advantage: 120.0, rating: Rating::Fresh, ..Arena::default() };
    let mut played = arena.play();
    played.log.time_precision = TimePrecision::None;
    played.log.played_at.fill(0);
    let Trial { truth, share, .. } = trial(&played);
    assert!(share.contains(truth[0]) && share.high - share.low < 0.12, "{share:?} for {truth:?}");
}

#[test]
fn stats_narrow_the_interval_and_keep_it_true() {
    let columns = Columns { kills_and_deaths: true, ..Columns::default() };
    let teams = Ladder { team_size: 5, matches: 4000, players: 2000, columns, ..Ladder::default() };
    let mut played = Played::of(&Ladder { pairing: Pairing::Random, skill_spread: 300.0, ..teams });
    let seats = &mut played.log.seats;
    for (name, values) in [("kills", &seats.kills), ("deaths", &seats.deaths)] {
        seats.stats.push(Stat { name: name.into(), values: values.clone().unwrap() });
    }
    let evidence = crate::rating::analyse(&played.log, &Unwatched).unwrap().evidence;
    let informed = Hindsight::fit(&played.log, &evidence, 0.75, &Unwatched).unwrap();
    let [plain, informed] = [fit(&played.log), informed]
        .map(|hindsight| hindsight.evenness(&played.all()).unwrap().lopsided_share.estimate());
    let truth = played.truth(&played.all())[0];
    assert!(informed.contains(truth), "{informed:?} for {truth}");
    assert!(
        informed.high - informed.low < 0.8 * (plain.high - plain.low),
        "{informed:?}, {plain:?}"
    );
}

#[test]
fn a_team_that_is_a_player_short_is_the_underdog() {
    let mut log = MatchLog::default();
    let players: Vec<u32> = (0..53).map(|name| log.players.intern(&name.to_string())).collect();
    for index in 0..1000 {
        let seats = [0, 1, 2, 3, 4].map(|seat| players[(index + seat * (1 + index % 7)) % 53]);
        let ranks = if index % 10 == 0 { [2, 1] } else { [1, 2] };
        log.push_match("", 0, &[("", ranks[0], &seats[..3]), ("", ranks[1], &seats[3..])]);
    }
    let hindsight = fit(&log);
    let share = hindsight.evenness(&(0..1000).collect::<Vec<_>>()).unwrap().lopsided_share;
    assert!(share.value > 0.9, "{share:?}");
}

#[test]
fn tiny_and_odd_logs_give_finite_figures() {
    let rated = |rating: f32| {
        let mut log = Arena { matches: 40, players: 10, ..Arena::default() }.play().log;
        log.seats
            .rating_before
            .as_mut()
            .unwrap()
            .iter_mut()
            .step_by(3)
            .for_each(|cell| *cell = rating);
        log
    };
    let few =
        |matches, draw_share| Arena { matches, days: 1, draw_share, ..Arena::default() }.play().log;
    for log in
        [few(1, 0.0), few(3, 0.0), few(50, 1.0), rated(f32::NAN), rated(f32::MAX), rated(0.0)]
    {
        let hindsight = fit(&log);
        let evenness = hindsight.evenness(&[0]).unwrap();
        let share = evenness.lopsided_share.estimate();
        assert!(share.high - share.low > 0.5, "{share:?}");
        assert!(evenness.lobby_spread.estimate().high.is_finite());
    }
    assert_eq!(fit(&MatchLog::default()).evenness(&[]), None);
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let played = Arena { matches: 2000, ..Arena::default() }.play();
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fit(&played.log).evenness(&played.all()))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_cancelled_fit_stops() {
    struct Stopped;
    impl Monitor for Stopped {
        fn check(&self) -> Result<(), Cancelled> {
            Err(Cancelled)
        }
    }
    let played = Arena { matches: 100, ..Arena::default() }.play();
    assert!(Hindsight::fit(&played.log, &Evidence::default(), 0.75, &Stopped).is_err());
}

mod long {
    use super::*;

    /// Prints a row of the manual's table, and gives the games whose intervals miss too often.
    fn study(games: impl IntoIterator<Item = (&'static str, Game)>) -> Vec<&'static str> {
        let mut failed = Vec::new();
        for (name, game) in games {
            let trials: Vec<Trial> =
                (101..=200).into_par_iter().map(|seed| game.trial(seed)).collect();
            let sum = |value: fn(&Trial) -> f64| trials.iter().map(value).sum::<f64>();
            let held = sum(|trial| trial.share.contains(trial.truth[0]).into());
            let spread_held = sum(|trial| trial.spread.contains(trial.truth[1]).into());
            println!(
                "| {name} | {:.3} | {:+.3} | {} | {held} | {:.3} | {} | {spread_held} |",
                sum(|trial| trial.truth[0]) / 100.0,
                sum(|trial| trial.share.value - trial.truth[0]) / 100.0,
                sum(|trial| ((trial.share.value - trial.truth[0]).abs() < 0.03).into()),
                sum(|trial| trial.share.high - trial.share.low) / 100.0,
                sum(|trial| (trial.trend_error.abs() < 0.04).into()),
            );
            if held.min(spread_held) < 90.0 {
                failed.push(name);
            }
        }
        failed
    }

    #[test]
    #[ignore = "takes minutes"]
    fn intervals_hold_the_truth_in_nine_seeds_of_ten() {
        assert_eq!(study(open_games(2)), [""; 0]);
    }

    /// A small log cannot fix the scale of its ratings, so the 0.03 is asked of a large one.
    #[test]
    #[ignore = "takes minutes"]
    fn large_logs_are_within_three_points() {
        let mut misses = 0;
        for (name, game) in open_games(8) {
            let error = |seed| {
                let Trial { truth, share, .. } = game.trial(seed);
                (share.value - truth[0]).abs()
            };
            let errors: Vec<f64> = (101..=110).into_par_iter().map(error).collect();
            misses += errors.iter().filter(|&&error| error > 0.03).count();
            println!("{name}: at worst {:.3}", errors.into_iter().fold(0.0, f64::max));
        }
        println!("{misses} of 100 missed");
        assert!(misses <= 5);
    }

    #[test]
    #[ignore = "takes minutes"]
    fn intervals_hold_the_truth_with_no_logged_rating() {
        assert_eq!(study(hidden_games(2)), [""; 0]);
    }
}
