//! Scores, stats and offsets: used when they say something, and never before their match.

use rand_distr::StandardNormal;

use super::*;
use crate::estimate::Mean;
use crate::rating::settings::Setting;
use crate::simulate::{Simulated, numbered};

fn pick_up_games(team_size: usize) -> Simulated {
    let ladder = Ladder {
        matches: 3000,
        players: 150 * team_size,
        team_size,
        skill_spread: 250.0,
        pairing: Pairing::Random,
        ..Ladder::default()
    };
    ladder.simulate().unwrap()
}

fn fitted_loss(log: &MatchLog) -> f64 {
    loss(&rate(log), System::Fitted)
}

fn setting(ratings: &Ratings, setting: Setting) -> Option<f64> {
    let settings = &ratings.findings.score(System::Fitted, true).unwrap().settings;
    settings.iter().find(|found| found.setting == setting).map(|found| found.value)
}

/// The spread of true skill that the final ratings do not explain, in Elo points.
///
/// Their scale is left free: a race to 15 points does not give exactly the odds that Elo's scale does.
fn rating_error(simulated: &Simulated) -> f64 {
    let ratings: Vec<f64> =
        rate(&simulated.log).players.iter().map(|player| player.rating).collect();
    let skills = || simulated.truth.skill.iter().map(|&skill| f64::from(skill));
    let variance = |values: Mean| values.deviation().unwrap().powi(2);
    let of_ratings = variance(ratings.iter().copied().collect());
    let of_skills = variance(skills().collect());
    let of_sums = variance(skills().zip(&ratings).map(|(skill, rating)| skill + rating).collect());
    let covariance = (of_sums - of_ratings - of_skills) / 2.0;
    (of_skills - covariance * covariance / of_ratings).sqrt()
}

/// A ladder with a score, two real stats, a copy of the result and a rating from after the match.
fn with_every_kind_of_column() -> Simulated {
    let mut simulated = pick_up_games(3);
    simulated.play_for_points(2);
    simulated.add_kills_and_deaths(3);
    add_columns_made_from_results(&mut simulated);
    simulated
}

fn add_columns_made_from_results(simulated: &mut Simulated) {
    let log = &simulated.log;
    let mut ratings = vec![1500.0; log.players.len()];
    let mut won = Vec::new();
    let mut rating_after = Vec::new();
    for team in 0..log.team_rank.len() {
        for &player in log.roster(team) {
            won.push(f32::from(log.team_rank[team] == 1));
            ratings[player as usize] += if log.team_rank[team] == 1 { 20.0 } else { -20.0 };
            rating_after.push(ratings[player as usize]);
        }
    }
    simulated.add_stat("medal", won);
    simulated.add_stat("trophies", rating_after);
}

#[test]
fn margins_bring_ratings_nearer_the_truth() {
    let mut simulated = pick_up_games(1);
    simulated.play_for_points(2);
    let with_scores = rating_error(&simulated);
    simulated.log.team_score = None;
    let without = rating_error(&simulated);
    assert!(with_scores < 0.9 * without, "{with_scores} {without}");
}

#[test]
fn stats_bring_ratings_nearer_the_truth_and_noise_changes_nothing() {
    let mut simulated = pick_up_games(4);
    let without = rating_error(&simulated);
    simulated.add_kills_and_deaths(3);
    let with_stats = rating_error(&simulated);
    assert!(with_stats < 0.8 * without, "{with_stats} {without}");

    let before = fitted_loss(&simulated.log);
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    simulated.add_stat("noise", simulated.log.seat_player.iter().map(|_| rng.random()).collect());
    let ratings = rate(&simulated.log);
    assert_eq!(loss(&ratings, System::Fitted), before);
    assert_eq!(ratings.findings.unused_columns, ["noise"]);
    let weight =
        |name| ratings.findings.columns.iter().find(|used| used.name == name).unwrap().seat_weight;
    assert!(weight("kills") > 0.0 && weight("deaths") < 0.0);
}

#[test]
fn stats_are_read_by_the_minute_and_by_role() {
    let mut simulated = pick_up_games(4);
    simulated.add_kills_and_deaths(3);
    let plain = rating_error(&simulated);
    let log = &mut simulated.log;
    let durations: Vec<f32> =
        (0..log.match_count()).map(|game| 300.0 * (1 + game % 5) as f32).collect();
    let roles: Vec<u32> = log.seat_player.iter().map(|player| player % 3).collect();
    for (seat, kills) in log.seats.stats[0].values.iter_mut().enumerate() {
        *kills *= durations[seat / 8] * (1 + 2 * roles[seat]) as f32;
    }
    log.duration_seconds = Some(durations);
    log.seats.role = Some(numbered("role", roles));
    let columns = rate(log).findings.columns;
    assert!(columns.iter().all(|used| used.per_minute == (used.name == "kills")), "{columns:?}");
    assert!(rating_error(&simulated) < 1.05 * plain);
}

#[test]
fn columns_made_from_coin_flips_predict_nothing() {
    let mut simulated = pick_up_games(3);
    simulated.truth.skill.fill(1500.0);
    simulated.play_for_points(2);
    simulated.add_kills_and_deaths(3);
    add_columns_made_from_results(&mut simulated);
    assert!(fitted_loss(&simulated.log) > 0.685);
}

#[test]
fn held_out_figures_change_no_prediction_up_to_their_own() {
    let mut log = with_every_kind_of_column().log;
    let before = rate(&log);
    assert!(before.findings.unused_columns.contains(&"medal".into()));
    let game = before.first_held_out;
    let first_seat = log.seats_of_match(game).start;
    log.team_score.as_mut().unwrap()[2 * game] = 90.0;
    for stat in &mut log.seats.stats {
        stat.values[first_seat] = -1000.0;
    }
    let [before, after] = [before, rate(&log)].map(|ratings| ratings.history.win_probability);
    assert_eq!(before[..2 * game + 2], after[..2 * game + 2]);
    assert_ne!(before, after);
}

#[test]
fn figures_are_the_same_on_any_number_of_threads() {
    let log = with_every_kind_of_column().log;
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let ratings = pool.install(|| rate(&log));
        (ratings.findings, ratings.history)
    });
    assert!(one == three);
}

#[test]
fn an_offset_is_learnt_for_modes_that_matter_and_not_for_maps_that_do_not() {
    let ladder =
        Ladder { matches: 8000, players: 100, pairing: Pairing::Random, ..Ladder::default() };
    let mut simulated = ladder.simulate().unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let offsets: Vec<f64> =
        (0..300).map(|_| 120.0 / 173.7 * rng.sample::<f64, _>(StandardNormal)).collect();
    let players = simulated.log.seat_player.clone();
    simulated.play_again(6, |game, seat| offsets[3 * players[seat] as usize + game % 3]);
    let without = fitted_loss(&simulated.log);
    simulated.log.mode = Some(numbered("mode", (0..8000).map(|game| game % 3).collect()));
    simulated.log.map = Some(numbered("map", (0..8000).map(|game| game % 4).collect()));
    let ratings = rate(&simulated.log);
    let spread = setting(&ratings, Setting::ModeSpread).unwrap();
    assert!((85.0..155.0).contains(&spread), "{spread}");
    assert_eq!(setting(&ratings, Setting::MapSpread), None);
    assert!(loss(&ratings, System::Fitted) < without - 0.015);
}

#[test]
fn the_saved_model_gives_the_audits_forecasts_and_ratings() {
    let mut simulated = with_every_kind_of_column();
    let log = &mut simulated.log;
    log.seats.role =
        Some(numbered("role", (0..log.seat_player.len() as u32).map(|seat| seat % 3).collect()));
    log.seats.stats[0].values[..50].fill(f32::NAN);
    for log in [&*log, &ladder()] {
        assert_reproduced(log, &rate(log));
    }
}
