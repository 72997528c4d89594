use std::cmp::Ordering;

use questline_core::monitor::Unwatched;
use rayon::prelude::*;

use super::{By, Change, Comparison, Side, Sides, Warning, compare};
use crate::arena::{Arena, DAY, Played, Rating, Rules, START};
use crate::match_log::{MatchLog, TimePrecision};
use crate::quality::Yardstick;
use crate::thresholds::Thresholds;
use crate::tickets::{TicketOutcome, Tickets};

const MIDDLE: i64 = START + 20 * DAY;

fn sides(log: &MatchLog, by: By, is_b: impl Fn(usize) -> bool) -> Sides {
    let (b, a) = (0..log.match_count() as u32).partition(|&index| is_b(index as usize));
    let side = |label: &str, matches: Vec<u32>| Side {
        label: label.into(),
        seats: (matches.iter().flat_map(|&index| log.seats_of_match(index as usize)))
            .map(|seat| seat as u32)
            .collect(),
        matches,
    };
    Sides { by, a: side("a", a), b: side("b", b) }
}

fn halves(log: &MatchLog) -> Sides {
    sides(log, By::Date(MIDDLE), |index| log.played_at[index] >= MIDDLE)
}

/// Every other match is in the second arm.
fn arms(log: &MatchLog) -> Sides {
    sides(log, By::Field("arm".into()), |index| index % 2 == 1)
}

fn yardstick(log: &MatchLog) -> Yardstick {
    Yardstick::fit(log, &Default::default(), &Thresholds::default(), &Unwatched).unwrap()
}

fn compared(log: &MatchLog, sides: &Sides) -> Comparison {
    compare(log, None, &yardstick(log), sides).unwrap()
}

/// The lopsided share, the lobby spread, the long waits, the quit rate and the return rate.
fn changes(comparison: &Comparison) -> [Change; 5] {
    let metrics = &comparison.metrics;
    [
        metrics.lopsided_share,
        metrics.lobby_spread,
        metrics.wait_p90_seconds,
        metrics.quit_rate,
        metrics.return_rate,
    ]
    .map(Option::unwrap)
}

fn tightened(arena: Arena) -> Played {
    let after = Rules { choice: 6.0, mean_wait: 60.0, quit_rate: 0.015, leave_rate: 0.0 };
    Arena { rules: [Rules::choosing(2.0), after], ..arena }.play()
}

fn true_changes(played: &Played, sides: &Sides) -> [f64; 2] {
    let [before, after] = sides.both().map(|side| played.truth(&side.matches));
    [after[0] - before[0], after[1] - before[1]]
}

#[test]
fn a_planted_change_is_measured() {
    let played = tightened(Arena::default());
    let sides = halves(&played.log);
    let comparison = compared(&played.log, &sides);
    let [share, spread, wait, quitting, returning] = changes(&comparison);
    let truth = true_changes(&played, &sides);
    assert!((share.difference.value - truth[0]).abs() < 0.03, "{share:?} for {truth:?}");
    assert!(spread.difference.contains(truth[1]), "{spread:?} for {truth:?}");
    assert!((wait.b.value / wait.a.value - 2.0).abs() < 0.15, "{wait:?}");
    let directions = [share, wait, quitting, returning].map(|change| change.direction());
    assert_eq!(directions, [Ordering::Less, Ordering::Greater, Ordering::Less, Ordering::Equal]);
    assert_eq!(comparison.warnings, [Warning::NoExperiment]);
}

#[test]
fn players_who_leave_lower_the_return_rate() {
    let before = Rules::choosing(3.0);
    let log = Arena { rules: [before, Rules { leave_rate: 0.1, ..before }], ..Arena::default() }
        .play()
        .log;
    let comparison = compared(&log, &halves(&log));
    assert_eq!(comparison.metrics.return_rate.unwrap().direction(), Ordering::Less);
    assert!(
        comparison
            .warnings
            .iter()
            .any(|warning| matches!(warning, Warning::UnlikeExperience { .. }))
    );
}

/// For each way to split and each metric, the seeds in which a change was found where none was made.
fn false_alarms(arena: Arena, seeds: std::ops::Range<u64>) -> Vec<usize> {
    let alarms = |seed| {
        let log = Arena { seed, ..arena }.play().log;
        let yardstick = yardstick(&log);
        // The arms of this split have no player in common on the first team, as when players are assigned.
        let by_player = sides(&log, By::Field("arm".into()), |index| {
            log.seat_player[log.seats_of_match(index).start] % 2 == 1
        });
        let found = [halves(&log), by_player]
            .map(|sides| changes(&compare(&log, None, &yardstick, &sides).unwrap()));
        found.concat().iter().map(|change| usize::from(change.direction().is_ne())).collect()
    };
    let add = |a: Vec<usize>, b: Vec<usize>| a.iter().zip(b).map(|(a, b)| a + b).collect();
    seeds.into_par_iter().map(alarms).reduce(|| vec![0; 10], add)
}

fn unsteady() -> Arena {
    let rules = [Rules { leave_rate: 0.01, ..Rules::choosing(3.0) }; 2];
    Arena { matches: 4000, players: 300, day_effect: 0.4, rules, ..Arena::default() }
}

#[test]
fn unlike_days_and_recurring_players_are_not_taken_for_a_change() {
    let alarms = false_alarms(unsteady(), 0..20);
    assert!(alarms.iter().sum::<usize>() <= 16, "{alarms:?}");
}

#[test]
fn unlike_arms_are_pointed_out() {
    let log = Arena { matches: 3000, ..Arena::default() }.play().log;
    assert_eq!(compared(&log, &arms(&log)).warnings, []);
    let ratings = log.seats.rating_before.as_ref().unwrap();
    let by_skill = sides(&log, By::Field("arm".into()), |index| {
        ratings[log.seats_of_match(index).start] > 1650.0
    });
    let warnings = compared(&log, &by_skill).warnings;
    assert!(
        matches!(warnings[..], [Warning::UnequalSizes { .. }, Warning::UnlikeSkill { .. }]),
        "{warnings:?}"
    );
}

#[test]
fn what_the_log_lacks_is_left_out() {
    let mut log = Arena { matches: 400, logs_rating: false, ..Arena::default() }.play().log;
    log.seats = Default::default();
    log.time_precision = TimePrecision::None;
    log.played_at.fill(0);
    let Comparison { metrics, warnings, .. } = compared(&log, &arms(&log));
    assert_eq!([metrics.wait_p90_seconds, metrics.quit_rate, metrics.return_rate], [None; 3]);
    assert_eq!(warnings, [Warning::FewDays, Warning::NoLoggedRating]);

    let one_match = compared(&log, &sides(&log, By::Field("arm".into()), |index| index == 0));
    assert_eq!(one_match.metrics.lopsided_share.unwrap().direction(), Ordering::Equal);
    let nothing = sides(&log, By::Field("arm".into()), |_| false);
    assert_eq!(compare(&log, None, &yardstick(&log), &nothing), None);
}

#[test]
fn tickets_give_the_waits_and_who_gave_up() {
    let log = Arena { matches: 400, ..Arena::default() }.play().log;
    let is_after = |ticket: usize| ticket >= 2000;
    let outcome = |ticket: usize| match is_after(ticket) && ticket.is_multiple_of(5) {
        true => TicketOutcome::Abandoned,
        false => TicketOutcome::Matched,
    };
    let tickets = Tickets {
        enqueued_at: (0..4000).map(|ticket| (START + ticket * DAY / 100) as f64).collect(),
        wait_seconds: Some(
            (0..4000).map(|ticket| if is_after(ticket) { 500.0 } else { 200.0 }).collect(),
        ),
        outcome: Some((0..4000).map(outcome).collect()),
        ..Tickets::default()
    };
    let metrics = compare(&log, Some(&tickets), &yardstick(&log), &halves(&log)).unwrap().metrics;
    assert_eq!(metrics.wait_p90_seconds.unwrap().difference.value, 300.0);
    assert_eq!(metrics.abandon_rate.unwrap().difference.value, 0.2);
}

mod long {
    use super::*;
    use crate::simulate::{Columns, Ladder, Pairing};

    fn teams() -> Arena {
        Arena { team_size: 5, players: 1200, spread: 400.0, ..unsteady() }
    }

    /// In teams, Elo's updates are mostly noise, so its ratings get worse and lobbies truly widen with no change of rules.
    #[test]
    #[ignore = "takes a minute"]
    fn a_rating_that_decays_is_measured_as_the_change_that_it_is() {
        let trial = |seed| {
            let played = Arena { seed, ..teams() }.play();
            let sides = halves(&played.log);
            let [share, spread, ..] = changes(&compared(&played.log, &sides));
            let truth = true_changes(&played, &sides);
            (truth[1], share.difference.contains(truth[0]), spread.difference.contains(truth[1]))
        };
        let trials: Vec<_> = (100..200).into_par_iter().map(trial).collect();
        let widening = trials.iter().map(|trial| trial.0).sum::<f64>() / 100.0;
        let share_held = trials.iter().filter(|trial| trial.1).count();
        let spread_held = trials.iter().filter(|trial| trial.2).count();
        println!(
            "lobbies widen by {widening:.0}; share held in {share_held}, spread in {spread_held}"
        );
        assert!(share_held >= 90 && spread_held >= 90);
    }

    #[test]
    #[ignore = "takes a minute"]
    fn no_change_is_found_in_more_than_eight_seeds_of_a_hundred() {
        let teams = Arena { rating: Rating::Fixed(70.0), ..teams() };
        let games = [
            ("1v1", unsteady()),
            ("no rating", Arena { logs_rating: false, ..unsteady() }),
            ("5v5", teams),
        ];
        let alarms = games.map(|(name, arena)| (name, false_alarms(arena, 100..200)));
        println!("share, spread, wait, quitting, returning; by date, then by arm: {alarms:?}");
        assert!(alarms.iter().flat_map(|(_, alarms)| alarms).all(|&alarms| alarms <= 8));
    }

    #[test]
    #[ignore = "takes a minute"]
    fn nor_is_one_found_in_a_steady_ladder() {
        let rated = Columns { rating_before: true, ..Columns::default() };
        let duels =
            Ladder { matches: 6000, players: 400, pairing_noise: 100.0, ..Ladder::default() };
        let random = Ladder { team_size: 5, players: 1500, pairing: Pairing::Random, ..duels };
        for ladder in [Ladder { columns: rated, ..duels }, duels.clone(), random] {
            let is_alarm = |&seed: &u64| {
                let log = Played::of(&Ladder { seed, ..ladder.clone() }).log;
                let middle = log.played_at[3000];
                let sides = sides(&log, By::Date(middle), |index| index >= 3000);
                compared(&log, &sides).metrics.lopsided_share.unwrap().direction().is_ne()
            };
            let alarms = (100..200).into_par_iter().filter(is_alarm).count();
            println!("{:?}, rated {}: {alarms}", ladder.pairing, ladder.columns.rating_before);
            assert!(alarms <= 8);
        }
    }

    /// In how many seeds the change is found within 0.03, and in how many its interval holds it.
    fn measure_tightening(name: &str, arena: Arena) -> [usize; 2] {
        let trial = |seed| {
            let played = tightened(Arena { seed, ..arena });
            let sides = halves(&played.log);
            let found = changes(&compared(&played.log, &sides))[0].difference;
            (found, true_changes(&played, &sides)[0])
        };
        let trials: Vec<_> = (100..200).into_par_iter().map(trial).collect();
        let near =
            trials.iter().filter(|(found, truth)| (found.value - truth).abs() < 0.03).count();
        let held = trials.iter().filter(|(found, truth)| found.contains(*truth)).count();
        let truth = trials.iter().map(|(_, truth)| truth).sum::<f64>() / 100.0;
        let found = trials.iter().map(|(found, _)| found.value).sum::<f64>() / 100.0;
        println!(
            "{name}: true {truth:.3}, found {found:.3}, within 0.03 in {near}, held in {held}"
        );
        [near, held]
    }

    #[test]
    #[ignore = "takes a minute"]
    fn a_planted_change_is_measured_within_three_points() {
        let teams = Arena { team_size: 5, players: 2000, spread: 400.0, ..Arena::default() };
        let unrated = Arena { logs_rating: false, ..Arena::default() };
        let [_, held_unrated] = measure_tightening("no rating", unrated);
        let rated = [measure_tightening("1v1", Arena::default()), measure_tightening("5v5", teams)];
        assert!(held_unrated >= 90 && rated.concat().iter().all(|&seeds| seeds >= 90));
    }
}
