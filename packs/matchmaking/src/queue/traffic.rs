//! How fast players come to the queue, and how that changes over a day.

use super::sampling::{sample, tally};
use crate::match_log::{Category, MatchLog, TimePrecision};
use crate::tickets::Tickets;

const DAY_SECONDS: f64 = 86_400.0;
const BINS: usize = 24;
/// With fewer events, the counts of the hours differ mostly by chance.
const MIN_EVENTS: usize = 50 * BINS;
const PHASES: usize = 4;

pub(super) struct Traffic {
    /// In the average player's mode, since modes queue apart.
    pub players_per_second: f64,
    /// The rate that each quarter of the players meets, as a multiple of the mean, quietest first.
    pub busyness: Option<Vec<f64>>,
}

impl Traffic {
    pub(super) fn of_tickets(tickets: &Tickets) -> Option<Self> {
        let sizes = tickets.party_size.as_ref();
        let players =
            sizes.map_or(tickets.len(), |sizes| sizes.iter().map(|&size| size as usize).sum());
        Self::new(tickets.enqueued_at.iter().copied(), players, &tickets.mode)
    }

    pub(super) fn of_log(log: &MatchLog) -> Option<Self> {
        let times = log.played_at.iter().map(|&at| at as f64);
        let traffic = Self::new(times, log.seat_player.len(), &log.mode)?;
        // Dates give the rate, but not the busy hours.
        let has_hours = log.time_precision == TimePrecision::Time;
        Some(Self { busyness: traffic.busyness.filter(|_| has_hours), ..traffic })
    }

    fn new(
        times: impl DoubleEndedIterator<Item = f64> + ExactSizeIterator + Clone,
        players: usize,
        modes: &Option<Category>,
    ) -> Option<Self> {
        let first = times.clone().next()?;
        let span = times.clone().next_back()? - first;
        (span > 0.0 && players > 0).then(|| Self {
            players_per_second: players as f64 / span * own_mode_share(modes),
            busyness: (times.len() >= MIN_EVENTS)
                .then(|| busyness(times.map(|at| at - first), span)),
        })
    }
}

fn own_mode_share(modes: &Option<Category>) -> f64 {
    modes.as_ref().map_or(1.0, |modes| {
        let drawn: Vec<u32> = sample(0..modes.ids.len()).map(|at| modes.ids[at]).collect();
        tally(&drawn).iter().map(|(_, count)| (*count as f64 / drawn.len() as f64).powi(2)).sum()
    })
}

/// Folds the days onto each other. `times` run from zero to `span`.
fn busyness(times: impl Iterator<Item = f64>, span: f64) -> Vec<f64> {
    let bin_seconds = span.min(DAY_SECONDS) / BINS as f64;
    let mut counts = [0.0; BINS];
    times.for_each(|at| counts[(at / bin_seconds) as usize % BINS] += 1.0);
    let total = counts.iter().sum::<f64>();
    let bins_spanned = span / bin_seconds;
    // By bin: its share of the events, and its share of the time.
    let mut bins: [(f64, f64); BINS] = std::array::from_fn(|bin| {
        let visits = (bins_spanned / BINS as f64).floor()
            + (bins_spanned % BINS as f64 - bin as f64).clamp(0.0, 1.0);
        (counts[bin] / total, visits / bins_spanned)
    });
    bins.sort_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));

    let share = 1.0 / PHASES as f64;
    let phase = |phase: usize| {
        let mut before = -share * phase as f64;
        let mut time = 0.0;
        for (events, duration) in bins.into_iter().filter(|(events, _)| *events > 0.0) {
            let within = (before + events).clamp(0.0, share) - before.clamp(0.0, share);
            time += duration * within / events;
            before += events;
        }
        share / time
    };
    (0..PHASES).map(phase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn busy_evenings_are_found_in_a_log_of_a_day_and_a_half() {
        // One event a minute for 18 hours of the day, and nine for the other six.
        let minutes = (0..=36 * 60).flat_map(|minute| {
            std::iter::repeat_n(60.0 * f64::from(minute), if minute % 1440 < 1080 { 1 } else { 9 })
        });
        let phases = busyness(minutes, 36.0 * 3600.0);
        assert!((phases[3] / phases[0] - 9.0).abs() < 0.05, "{phases:?}");
    }
}
