use questline_core::monitor::Unwatched;
use rayon::prelude::*;

use super::findings::{Finding, Group};
use super::{Dimension, QualityFindings, Unsupported, analyse};
use crate::estimate::Estimate;
use crate::match_log::{MatchLog, TimePrecision};
use crate::simulate::{Columns, Ladder, Pairing};
use crate::verdict::{Thresholds, Verdict, Wait, decide};

fn quality_of(log: &MatchLog) -> QualityFindings {
    analyse(
        log,
        &crate::rating::analyse(log, &Unwatched).unwrap(),
        &Thresholds::default(),
        &Unwatched,
    )
    .unwrap()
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

/// For the side effect and the party effect: in how many seeds the interval covers it, and its widest half-width.
fn coverage(matches: usize, seeds: u64) -> [(usize, f64); 2] {
    let in_win_rate = |elo: f64| 1.0 / (1.0 + 10_f64.powf(-elo / 400.0)) - 0.5;
    let (side_advantage, party_bonus, columns) =
        (30.0, 45.0, Columns { party: true, ..Columns::default() });
    let measure = |seed| {
        let players = matches / 25;
        let found = quality(&Ladder {
            seed,
            matches,
            players,
            team_size: 2,
            party_share: 0.3,
            side_advantage,
            party_bonus,
            columns,
            ..Ladder::default()
        });
        let side = &found.side_advantages.measured().unwrap()[0];
        let planted_side = if side.side == "blue" { side_advantage } else { -side_advantage };
        [
            (side.advantage, planted_side),
            (*found.premade_advantage.measured().unwrap(), party_bonus),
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
