use questline_core::monitor::Unwatched;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::schedule::sign_of_schedule;
use super::*;
use crate::match_log::{MatchLog, TimePrecision};
use crate::simulate::Ladder;
use crate::thresholds::Thresholds;

const PLAYERS: u32 = 32;

/// Player 0 is the weakest, and each next one is 20 Elo points stronger.
struct Season {
    log: MatchLog,
    rng: ChaCha8Rng,
}

impl Season {
    fn new() -> Self {
        let mut log = MatchLog { time_precision: TimePrecision::Day, ..MatchLog::default() };
        for player in 0..PLAYERS {
            log.players.intern(&format!("p{player}"));
        }
        Self { log, rng: ChaCha8Rng::seed_from_u64(3) }
    }

    fn draw(&mut self) -> Vec<u32> {
        let mut players: Vec<_> = (0..PLAYERS).collect();
        players.shuffle(&mut self.rng);
        players
    }

    /// Pairs the players in order, and gives the winners.
    fn round(&mut self, day: i64, players: &[u32]) -> Vec<u32> {
        let mut winners = Vec::new();
        for pair in players.chunks(2) {
            let gap = 20.0 * (f64::from(pair[0]) - f64::from(pair[1]));
            let first_wins = self.rng.random_bool(1.0 / (1.0 + 10_f64.powf(-gap / 400.0)));
            let teams = [
                ("", 2 - u32::from(first_wins), &pair[..1]),
                ("", 1 + u32::from(first_wins), &pair[1..]),
            ];
            self.log.push_match(&self.log.match_count().to_string(), day * 86_400, &teams);
            winners.push(if first_wins { pair[0] } else { pair[1] });
        }
        winners
    }

    fn of_rounds(days: impl IntoIterator<Item = i64>) -> MatchLog {
        let mut season = Self::new();
        for day in days {
            let players = season.draw();
            season.round(day, &players);
        }
        season.log
    }
}

fn weekly_league() -> MatchLog {
    Season::of_rounds((0..100).map(|week| 7 * week))
}

#[test]
fn leagues_cups_and_yearly_events_are_told_by_their_calendar() {
    assert_eq!(sign_of_schedule(&weekly_league()), Some(Sign::RestDays));

    let mut cups = Season::new();
    for day in 0..30 {
        let mut players = cups.draw();
        while players.len() > 1 {
            players = cups.round(day, &players);
        }
    }
    assert_eq!(sign_of_schedule(&cups.log), Some(Sign::Knockout));

    let group_stages = Season::of_rounds((0..12).flat_map(|year| [365 * year; 6]));
    assert_eq!(sign_of_schedule(&group_stages), Some(Sign::Events));
}

#[test]
fn queues_are_not_taken_for_competitions() {
    for (matches, players, team_size, days) in [
        (300, 100, 1, 700.0),
        (4000, 2000, 1, 365.0),
        (5000, 500, 1, 90.0),
        (3000, 100, 1, 7.0),
        (1000, 500, 5, 90.0),
    ] {
        let ladder = Ladder { matches, players, team_size, days, ..Ladder::default() };
        assert_eq!(sign_of_schedule(&ladder.simulate().unwrap().log), None, "{matches} matches");
    }
    let weekends = Season::of_rounds((0..40).flat_map(|week| [7 * week, 7 * week, 7 * week + 1]));
    assert_eq!(sign_of_schedule(&weekends), None);
    assert_eq!(sign_of_schedule(&Season::of_rounds(0..100)), None);

    assert_eq!(sign(&weekly_league(), true, None), None);
    assert_eq!(sign(&weekly_league(), false, Some(false)), None);
    let mut with_waits = weekly_league();
    with_waits.seats.wait_seconds = Some(vec![30.0; with_waits.seat_player.len()]);
    assert_eq!(sign_of_schedule(&with_waits), None);
}

#[test]
fn the_strongest_players_and_the_upsets_are_the_true_ones() {
    let log = weekly_league();
    let ratings = crate::rating::analyse(&log, &Unwatched).unwrap();
    let all: Vec<_> = (0..log.match_count() as u32).collect();
    let seats: Vec<_> = (0..log.seat_player.len() as u32).collect();
    let competition =
        describe(Sign::RestDays, &log, &ratings, &all, &seats, &Thresholds::default());
    let strength = |name: &str| name[1..].parse::<u32>().unwrap();
    assert!(strength(&competition.strongest[0].player) >= PLAYERS - 5);
    assert!(competition.upset_share.unwrap().high < 0.25);
    assert_eq!(competition.upsets.len(), 10);
    for upset in &competition.upsets {
        assert!(strength(&upset.winner[0]) + 5 < strength(&upset.favourite[0]), "{upset:?}");
    }
}

#[test]
fn standings_are_those_of_the_chosen_period_and_players() {
    let mut log = MatchLog::default();
    let [early, late, other] = ["early", "late", "other"].map(|name| log.players.intern(name));
    for game in 0..600 {
        let order = if game < 300 { [early, other, late] } else { [late, other, early] };
        let teams = [("", 1, &order[..1]), ("", 2, &order[1..2]), ("", 3, &order[2..])];
        log.push_match(&game.to_string(), game * 7 * 86_400, &teams);
    }
    let ratings = crate::rating::analyse(&log, &Unwatched).unwrap();
    let best = |matches: u32, left_out: u32| {
        let selected: Vec<_> = (0..matches).collect();
        let is_chosen = |&seat: &u32| log.seat_player[seat as usize] != left_out;
        let seats: Vec<_> = (0..3 * matches).filter(is_chosen).collect();
        let found =
            describe(Sign::Stated, &log, &ratings, &selected, &seats, &Thresholds::default());
        found.strongest[0].player.clone()
    };
    assert_eq!(best(290, other), "early");
    assert_eq!(best(600, other), "late");
    assert_eq!(best(290, early), "other");
}
