use questline_core::monitor::Unwatched;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::advantages::{premade_advantage, side_advantages};
use super::blowouts::Losses;
use super::findings::{Finding, Group};
use super::{Dimension, QualityFindings, Unsupported, Yardstick, analyse};
use crate::arena::{Arena, Rules};
use crate::estimate::Estimate;
use crate::match_log::{MatchLog, TimePrecision};
use crate::simulate::{Columns, Ladder, Pairing};
use crate::skill_history::SkillHistory;
use crate::thresholds::Thresholds;
use crate::verdict::{Reason, Verdict, Wait, decide};

fn all(log: &MatchLog) -> Vec<u32> {
    (0..log.match_count() as u32).collect()
}

fn quality_within(log: &MatchLog, selected: &[u32]) -> QualityFindings {
    let thresholds = Thresholds::default();
    let ratings = crate::rating::analyse(log, &Unwatched).unwrap();
    let yardstick = Yardstick::fit(log, &ratings.evidence, &thresholds, &Unwatched).unwrap();
    analyse(log, &ratings, &yardstick, selected, &thresholds, &Unwatched).unwrap()
}

fn quality_of(log: &MatchLog) -> QualityFindings {
    quality_within(log, &all(log))
}

fn quality(ladder: &Ladder) -> QualityFindings {
    quality_of(&ladder.simulate().unwrap().log)
}

fn served((seconds, error): (f64, f64)) -> Wait {
    Wait { p90_seconds: Estimate::normal(seconds, error), many_abandon: false }
}

fn verdict(quality: &QualityFindings, wait: Option<(f64, f64)>) -> Verdict {
    decide(Some(quality), wait.map(served), &Thresholds::default()).verdict
}

#[test]
fn random_pairing_never_reads_as_balance() {
    let sizes = [1, 5, 30, 120, 300, 1000, 4000]
        .into_iter()
        .flat_map(|matches| [20, 60, 400, 5000].map(|players| (matches, players)));
    for (matches, players) in sizes {
        for seed in 1..=3 {
            let ladder =
                Ladder { seed, matches, players, pairing: Pairing::Random, ..Ladder::default() };
            let found = verdict(&quality(&ladder), Some((10.0, 1.0)));
            assert!(
                matches!(found, Verdict::Inconclusive | Verdict::LowMatchQuality),
                "{ladder:?}"
            );
        }
    }
    let large =
        Ladder { matches: 8000, players: 200, pairing: Pairing::Random, ..Ladder::default() };
    assert_eq!(verdict(&quality(&large), None), Verdict::LowMatchQuality);
}

#[test]
fn once_matches_are_balanced_the_wait_decides() {
    let columns = Columns { rating_before: true, ..Columns::default() };
    let balanced = quality(&Ladder { matches: 15_000, players: 200, columns, ..Ladder::default() });
    assert_eq!(verdict(&balanced, Some((60.0, 5.0))), Verdict::Optimal);
    assert_eq!(verdict(&balanced, Some((200.0, 5.0))), Verdict::Conditional);
    assert_eq!(verdict(&balanced, None), Verdict::Conditional);
    assert_eq!(verdict(&balanced, Some((118.0, 5.0))), Verdict::Inconclusive);
    let scenarios =
        decide(Some(&balanced), Some(served((118.0, 5.0))), &Thresholds::default()).scenarios;
    assert_eq!(
        (scenarios.best.verdict, scenarios.worst.verdict),
        (Verdict::Optimal, Verdict::Conditional)
    );
}

#[test]
fn breakdowns_count_each_match_once_or_say_why_they_cannot() {
    let ladder = Ladder {
        matches: 1500,
        players: 100,
        newcomers: 20,
        modes: 2,
        columns: Columns { mode: true, ..Columns::default() },
        ..Ladder::default()
    };
    let mut log = ladder.simulate().unwrap().log;
    log.time_precision = TimePrecision::Day;
    let found = quality_of(&log);
    assert_eq!(
        found.breakdown(Dimension::Hour),
        Some(&Finding::Unsupported(Unsupported::DatesOnly))
    );
    assert_eq!(
        found.breakdown(Dimension::Region),
        Some(&Finding::Unsupported(Unsupported::NotLogged))
    );
    for dimension in
        [Dimension::SkillBand, Dimension::Mode, Dimension::Month, Dimension::Experience]
    {
        let segments = found.breakdown(dimension).unwrap().measured().unwrap();
        assert_eq!(
            segments.iter().map(|segment| segment.balance.matches).sum::<usize>(),
            1500,
            "{dimension:?}"
        );
    }
    assert_eq!(
        found.breakdown(Dimension::Month).unwrap().measured().unwrap()[0].group,
        Group::Month { year: 2025, month: 1 }
    );
}

#[test]
fn even_teams_from_wide_lobbies_are_not_optimal() {
    let drafted = |choice| {
        let rules = [Rules::choosing(choice); 2];
        quality_of(
            &Arena { team_size: 5, spread: 300.0, balances_teams: true, rules, ..Arena::default() }
                .play()
                .log,
        )
    };
    let reason = |quality: &QualityFindings, max_lobby_spread| {
        let thresholds = Thresholds { max_lobby_spread, ..Thresholds::default() };
        decide(Some(quality), Some(served((10.0, 1.0))), &thresholds).reason
    };
    let limit = Thresholds::default().max_lobby_spread;
    let wide = drafted(1.0);
    assert_eq!(reason(&wide, limit), Reason::LobbiesTooWide);
    assert_eq!(reason(&wide, 1500.0), Reason::BalancedAndQuick);
    assert_eq!(reason(&drafted(6.0), limit), Reason::BalancedAndQuick);
}

#[test]
fn a_selection_is_reported_alone_and_in_the_games_own_points() {
    let mut played =
        Arena { rules: [Rules::choosing(1.0), Rules::choosing(8.0)], ..Arena::default() }.play();
    played.log.seats.rating_before.iter_mut().flatten().for_each(|rating| *rating /= 100.0);
    let late = &played.all()[4000..];
    let found = quality_within(&played.log, late);
    let share = found.overall.unwrap().lopsided_share;
    assert!((share.value - played.truth(late)[0]).abs() < 0.03, "{share:?}");
    assert_eq!(found.periods.iter().map(|period| period.balance.matches).sum::<usize>(), 4000);
    assert_eq!(found.favourite_histogram.iter().sum::<usize>(), 4000);
    let lopsided = found.favourite_histogram[5..].iter().sum::<usize>();
    assert!((lopsided as f64 / 4000.0 - share.value).abs() < 0.001);
    let middle = &found.breakdown(Dimension::SkillBand).unwrap().measured().unwrap()[2].group;
    assert!(matches!(middle, Group::RatingBand { from: 13.0..16.0, .. }), "{middle:?}");
}

#[test]
fn newcomers_who_share_one_match_say_little_about_first_matches() {
    let ladder = Ladder { matches: 400, players: 40, ..Ladder::default() };
    let mut log = ladder.simulate().unwrap().log;
    let crowd: Vec<u32> =
        (0..200).map(|number| log.players.intern(&format!("new{number}"))).collect();
    let played_at = log.played_at[399] + 60;
    log.seats = Default::default();
    log.push_match("crowd", played_at, &[("", 1, &crowd[..100]), ("", 2, &crowd[100..])]);
    let found = quality_of(&log).newcomers.unwrap();
    let first = &found.measured().unwrap().by_match[0];
    assert_eq!(first.players, 200);
    assert!(first.lopsided_share.high - first.lopsided_share.low > 0.5, "{first:?}");
}

#[test]
fn the_end_of_the_log_is_not_taken_for_newcomers_leaving() {
    let rules = [Rules { leave_rate: 0.04, ..Rules::choosing(3.0) }; 2];
    let found =
        quality_of(&Arena { matches: 12_000, players: 100, rules, ..Arena::default() }.play().log);
    let newcomers = found.newcomers.as_ref().unwrap().measured().unwrap();
    assert!(newcomers.stay.unwrap().contains(0.96_f64.powi(19)), "{:?}", newcomers.stay);
    assert!(newcomers.win_rate.contains(0.5), "{:?}", newcomers.win_rate);
    assert_eq!(newcomers.by_match.len(), 20);

    let closed = quality(&Ladder { matches: 2000, players: 50, ..Ladder::default() });
    assert_eq!(closed.newcomers, Some(Finding::Unsupported(Unsupported::TooFewNewcomers)));
}

/// New players lose badly more often, and leave more often however they lose. A blowout adds `effect` to that.
fn leaving_after_blowouts(effect: f64, seed: u64) -> Estimate {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut log = MatchLog { team_score: Some(Vec::new()), ..MatchLog::default() };
    let champion = log.players.intern("champion");
    let mut loser = log.players.intern("first");
    let mut played = 0;
    for index in 0..40_000 {
        let is_new = played < 3;
        let is_blowout = rng.random_bool(if is_new { 0.6 } else { 0.1 });
        log.push_match("", 0, &[("", 1, &[champion]), ("", 2, &[loser])]);
        log.team_score.as_mut().unwrap().extend([if is_blowout { 5.0 } else { 1.0 }, 0.0]);
        played += 1;
        if rng.random_bool(if is_new { 0.2 } else { 0.04 } + effect * f64::from(is_blowout)) {
            loser = log.players.intern(&index.to_string());
            played = 0;
        }
    }
    let history = SkillHistory { skill: vec![0.0; 80_000], ..SkillHistory::default() };
    let losses =
        Losses { log: &log, history: &history, selected: &all(&log), lopsided_above: 0.75 };
    let found = losses.leaving().unwrap();
    assert_eq!(found.margin, Some(5.0));
    found.difference
}

#[test]
fn inexperience_is_not_taken_for_an_effect_of_blowouts() {
    for effect in [0.0, 0.05] {
        let found: Vec<_> = (1..=40).map(|seed| leaving_after_blowouts(effect, seed)).collect();
        let mean = found.iter().map(|found| found.value).sum::<f64>() / 40.0;
        let held = found.iter().filter(|found| found.contains(effect)).count();
        assert!((mean - effect).abs() < 0.003 && held >= 35, "{mean}, held in {held}");
        assert!(found.iter().all(|found| found.high - found.low < 0.03));
    }
}

/// For the side effect and the party effect: in how many seeds the interval covers it, and its widest half-width.
fn coverage(matches: usize, seeds: u64) -> [(usize, f64); 2] {
    let in_win_rate = |elo: f64| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)) - 0.5;
    let side_advantage = 30.0;
    let party_bonus = 45.0;
    let columns = Columns { party: true, ..Columns::default() };
    let measure = |seed| {
        let players = matches / 25;
        let ladder = Ladder {
            seed,
            matches,
            players,
            team_size: 2,
            party_share: 0.3,
            side_advantage,
            party_bonus,
            columns,
            ..Ladder::default()
        };
        let log = ladder.simulate().unwrap().log;
        let ratings = crate::rating::analyse(&log, &Unwatched).unwrap();
        let found = crate::rating::advantage::measure(&log, &ratings.fit, &Unwatched).unwrap();
        let side = side_advantages(&log, &ratings, &found).unwrap().remove(0);
        let planted_side = if side.side == "blue" { side_advantage } else { -side_advantage };
        [
            (side.advantage, planted_side),
            (premade_advantage(&log, &ratings, &found).unwrap(), party_bonus),
        ]
        .map(|(measured, planted)| {
            let gain = measured.win_rate_gain;
            (usize::from(gain.contains(in_win_rate(planted))), (gain.high - gain.low) / 2.0)
        })
    };
    let add = |a: [(usize, f64); 2], b: [(usize, f64); 2]| {
        [0, 1].map(|effect| (a[effect].0 + b[effect].0, a[effect].1.max(b[effect].1)))
    };
    let found = (1..=seeds).into_par_iter().map(measure).reduce(Default::default, add);
    println!("{matches} matches, {seeds} seeds; covered and widest, for side and party: {found:?}");
    found
}

#[test]
fn intervals_cover_planted_effects() {
    assert!(coverage(2000, 100).iter().all(|(covered, _)| *covered >= 90));
}

#[test]
fn at_50_000_matches_intervals_are_within_two_points() {
    assert!(coverage(50_000, 1).iter().all(|(_, half_width)| *half_width <= 0.02));
}

mod long {
    #[test]
    #[ignore = "takes minutes"]
    fn intervals_cover_planted_effects_at_50_000_matches() {
        assert!(
            super::coverage(50_000, 100)
                .iter()
                .all(|&(covered, half_width)| covered >= 90 && half_width <= 0.02)
        );
    }
}
