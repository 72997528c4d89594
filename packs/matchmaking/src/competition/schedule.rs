//! Tells a scheduled competition from a queue by when its players play.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::match_log::{MatchLog, TimePrecision};

const DAY_SECONDS: i64 = 86_400;
/// A pattern counts only when a queue would have broken it this many times.
const MIN_EXPECTED: f64 = 30.0;
/// A queue's players play twice in a day at least as often as chance has it. Below this share of that, they cannot.
const RARE: f64 = 0.2;
/// Those who play most days show nothing by playing once a day.
const MAX_MATCHES_A_DAY: f64 = 0.5;
/// In a queue, losers play on nearly as often as winners. With two lives, about 0.6 as often.
const LOSERS_PLAY_ON: f64 = 0.7;
const MIN_WINNERS_WHO_PLAY_ON: u32 = 200;
/// A game that is open only at weekends is active on more of the days than this.
const FEW_DAYS: f64 = 0.25;
const MIN_EVENTS: usize = 8;
/// A fixture is listed by its date alone, or for a time that is a multiple of this.
const FIXTURE_STEP_SECONDS: i64 = 300;
const MIN_SHARE_ON_THE_CLOCK: f64 = 0.8;

/// Why a log was taken for a scheduled competition.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "ScheduleSign")]
pub(crate) enum Sign {
    /// The user said so.
    Stated,
    /// Nobody plays twice in a day.
    RestDays,
    /// Those who lose stop playing for the day.
    Knockout,
    /// The matches fall in a few short events.
    Events,
}

/// What the user stated comes first, and tickets prove a queue.
pub(crate) fn sign(log: &MatchLog, has_tickets: bool, is_scheduled: Option<bool>) -> Option<Sign> {
    match is_scheduled {
        Some(true) => Some(Sign::Stated),
        None if !has_tickets => sign_of_schedule(log),
        _ => None,
    }
}

/// `None` when the log may come from a queue.
pub(super) fn sign_of_schedule(log: &MatchLog) -> Option<Sign> {
    let seats = &log.seats;
    let has_queue_columns =
        seats.wait_seconds.is_some() || seats.party_size.is_some() || seats.latency_ms.is_some();
    if has_queue_columns || log.time_precision == TimePrecision::None {
        return None;
    }
    let careers = careers(log);
    if has_rest_days(&careers) && starts_on_the_clock(log) {
        Some(Sign::RestDays)
    } else if is_knockout(&careers) {
        Some(Sign::Knockout)
    } else if comes_in_events(log) {
        Some(Sign::Events)
    } else {
        None
    }
}

#[derive(Clone, Default)]
struct Career {
    first_day: i64,
    last_day: i64,
    won_last: bool,
    wins: u32,
    losses: u32,
    /// Matches that followed a win, or a loss, on the same day.
    after_wins: u32,
    after_losses: u32,
}

impl Career {
    fn matches(&self) -> u32 {
        self.wins + self.losses
    }

    fn add(&mut self, day: i64, has_won: bool) {
        if self.matches() == 0 {
            self.first_day = day;
        } else if day == self.last_day {
            self.after_wins += u32::from(self.won_last);
            self.after_losses += u32::from(!self.won_last);
        }
        self.last_day = day;
        self.won_last = has_won;
        self.wins += u32::from(has_won);
        self.losses += u32::from(!has_won);
    }
}

fn day_of(time: i64) -> i64 {
    time.div_euclid(DAY_SECONDS)
}

fn careers(log: &MatchLog) -> Vec<Career> {
    let mut careers = vec![Career::default(); log.players.len()];
    for index in 0..log.match_count() {
        let day = day_of(log.played_at[index]);
        let best_rank = log.team_rank[log.teams_of(index)].iter().min();
        for team in log.teams_of(index) {
            let has_won = Some(&log.team_rank[team]) == best_rank;
            for &player in log.roster(team) {
                careers[player as usize].add(day, has_won);
            }
        }
    }
    careers
}

fn has_rest_days(careers: &[Career]) -> bool {
    let mut repeats = 0.0;
    let mut repeats_by_chance = 0.0;
    let mut matches = 0.0;
    let mut days = 0.0;
    for career in careers.iter().filter(|career| career.matches() > 2) {
        let own_matches = f64::from(career.matches());
        let own_days = (career.last_day - career.first_day + 1) as f64;
        let days_played_by_chance = own_days * (1.0 - libm::pow(1.0 - 1.0 / own_days, own_matches));
        repeats += f64::from(career.after_wins + career.after_losses);
        repeats_by_chance += own_matches - days_played_by_chance;
        matches += own_matches;
        days += own_days;
    }
    matches < MAX_MATCHES_A_DAY * days
        && repeats_by_chance >= MIN_EXPECTED
        && repeats < RARE * repeats_by_chance
}

/// A queue's matches start at any moment, even where its players seldom play twice in a day.
fn starts_on_the_clock(log: &MatchLog) -> bool {
    let on_the_clock = log.played_at.iter().filter(|&&time| time % FIXTURE_STEP_SECONDS == 0);
    on_the_clock.count() as f64 > MIN_SHARE_ON_THE_CLOCK * log.match_count() as f64
}

fn is_knockout(careers: &[Career]) -> bool {
    let total = |count: fn(&Career) -> u32| careers.iter().map(count).sum::<u32>();
    let after_wins = total(|career| career.after_wins);
    let winners_play_on = f64::from(after_wins) / f64::from(total(|career| career.wins));
    let losers_play_on =
        f64::from(total(|career| career.after_losses)) / f64::from(total(|career| career.losses));
    after_wins >= MIN_WINNERS_WHO_PLAY_ON && losers_play_on < LOSERS_PLAY_ON * winners_play_on
}

fn comes_in_events(log: &MatchLog) -> bool {
    // The ends are left out, since an export often trails off into a few old matches.
    let tenth = log.match_count() / 10;
    let times = &log.played_at[tenth..log.match_count() - tenth];
    let mut days: Vec<_> = times.iter().map(|&time| day_of(time)).collect();
    days.dedup();
    let [first, .., last] = days[..] else { return false };
    let span = (last - first + 1) as f64;
    let days_by_chance = span * (1.0 - libm::exp(-(times.len() as f64) / span));
    let events = 1 + days.windows(2).filter(|pair| pair[1] - pair[0] > 1).count();
    events >= MIN_EVENTS && (days.len() as f64) < FEW_DAYS * days_by_chance
}
