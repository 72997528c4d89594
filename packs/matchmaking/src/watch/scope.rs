//! A title's matches on one yardstick, and the figures of any part of them.

use std::borrow::Cow;
use std::ops::Range;

use super::metric::Metric;
use super::stays::Stays;
use super::window::indexes_within;
use crate::comparison::{self, By, Change, Side, Sides};
use crate::estimate::{Estimate, Z_95};
use crate::match_log::MatchLog;
use crate::quality::Yardstick;
use crate::seat_share;
use crate::tickets::{TicketOutcome, Tickets};

/// A wait's percentile needs this many waits.
const FEWEST_WAITS: usize = 20;
/// Players recur, and those of one match wait alike, so a wait says as much as this share of an independent one.
const WORTH_OF_A_WAIT: f64 = 0.5;
pub(super) const WAIT_SHARE: f64 = 0.9;

pub(super) struct Scope<'a> {
    pub log: &'a MatchLog,
    pub yardstick: &'a Yardstick,
    pub tickets: Option<Cow<'a, Tickets>>,
    /// The matches and seats that the title's filters choose.
    pub chosen: Side,
    pub stays: Stays,
}

/// Some of a scope's matches, and the times that they were chosen from.
pub(super) struct Part {
    pub side: Side,
    /// Tickets belong to it by their time. With no times, it has none.
    pub times: Vec<Range<i64>>,
}

impl Scope<'_> {
    /// The chosen matches within some rising ranges of time.
    pub(super) fn part(&self, times: Vec<Range<i64>>) -> Part {
        let mut side = Side { label: String::new(), matches: Vec::new(), seats: Vec::new() };
        for range in &times {
            let time_of = |&index: &u32| self.log.played_at[index as usize];
            let places = indexes_within(&self.chosen.matches, time_of, range);
            let Some((&first, &last)) = places.first().zip(places.last()) else { continue };
            let matches = &self.chosen.matches[first as usize..=last as usize];
            let first_seat = self.log.seats_of_match(matches[0] as usize).start as u32;
            let end = self.log.seats_of_match(matches[matches.len() - 1] as usize).end as u32;
            let place_of = |seat| self.chosen.seats.partition_point(|&other| other < seat);
            side.seats.extend(&self.chosen.seats[place_of(first_seat)..place_of(end)]);
            side.matches.extend(matches);
        }
        Part { side, times }
    }

    /// The chosen matches within one range of time.
    pub(super) fn during(&self, times: Range<i64>) -> Part {
        self.part(vec![times])
    }

    /// The seats of a part that pass a test, and their matches.
    pub(super) fn narrowed(&self, part: Part, passes: impl Fn(usize) -> bool) -> Part {
        let mut seats = part.side.seats;
        seats.retain(|&seat| passes(seat as usize));
        let mut matches: Vec<_> = self.log.with_matches(&seats).map(|(at, _)| at as u32).collect();
        matches.dedup();
        Part { side: Side { label: String::new(), matches, seats }, times: Vec::new() }
    }

    /// The time of the newest chosen match.
    pub(super) fn newest(&self) -> Option<i64> {
        Some(self.log.played_at[*self.chosen.matches.last()? as usize])
    }

    /// `None` when the data does not support it.
    pub(super) fn figure(&self, metric: Metric, part: &Part) -> Option<Estimate> {
        let Side { matches, seats, .. } = &part.side;
        match metric {
            Metric::Lopsided => Some(self.yardstick.balance(matches)?.lopsided_share),
            Metric::Spread => self.yardstick.balance(matches)?.lobby_spread,
            Metric::Wait => long_wait(self.waits(part)),
            Metric::Quit => {
                let has_quit = |seat| self.log.seats.has_quit(seat);
                let mut logged = seats.clone();
                logged.retain(|&seat| has_quit(seat as usize).is_some());
                seat_share::of(&logged, self.log, |seat| (has_quit(seat) == Some(true)).into())
            }
            Metric::Stay => self.stays.share(seats),
        }
    }

    /// The waits of a part's tickets that were not given up or, with no such tickets, of its seats.
    pub(super) fn waits(&self, part: &Part) -> Vec<f32> {
        let mut waits = Vec::new();
        if let Some(tickets) = &self.tickets
            && let Some(of_tickets) = &tickets.wait_seconds
        {
            let within = |range| indexes_within(&tickets.enqueued_at, |&time| time as i64, range);
            for ticket in part.times.iter().flat_map(within) {
                let outcome = tickets.outcome.as_ref().map(|outcomes| outcomes[ticket as usize]);
                if outcome != Some(TicketOutcome::Abandoned) {
                    waits.push(of_tickets[ticket as usize]);
                }
            }
        }
        if let Some(of_seats) = self.log.seats.wait_seconds.as_ref().filter(|_| waits.is_empty()) {
            waits.extend(part.side.seats.iter().map(|&seat| of_seats[seat as usize]));
        }
        waits.retain(|wait| wait.is_finite());
        waits
    }

    /// The comparison that `--compare` makes, of the parts before and from a time. Each figure is by its name.
    pub(super) fn compare(&self, time: i64, [a, b]: [Part; 2]) -> Vec<(Metric, Change)> {
        let tickets = self.tickets.as_ref().map(|tickets| {
            let within = |range| indexes_within(&tickets.enqueued_at, |&time| time as i64, range);
            tickets.select(&a.times.iter().chain(&b.times).flat_map(within).collect::<Vec<_>>())
        });
        let stay = self.stays.share(&a.side.seats).zip(self.stays.share(&b.side.seats));
        let stay = stay.map(|(a, b)| Change::new([a, b], b.minus(a), 1.0));
        let sides = Sides { by: By::Date(time), a: a.side, b: b.side };
        let compared = comparison::compare(self.log, tickets.as_ref(), self.yardstick, &sides);
        let Some(metrics) = compared.map(|compared| compared.metrics) else { return Vec::new() };
        let changes = [
            metrics.lopsided_share,
            metrics.lobby_spread,
            metrics.wait_p90_seconds,
            metrics.quit_rate,
            stay,
        ];
        let named = Metric::ALL.into_iter().zip(changes);
        named.filter_map(|(metric, change)| Some((metric, change?))).collect()
    }
}

/// The 90th percentile. Its interval runs between the waits whose ranks the binomial distribution allows.
pub(super) fn long_wait(mut waits: Vec<f32>) -> Option<Estimate> {
    if waits.len() < FEWEST_WAITS || waits.iter().all(|&wait| wait <= 0.0) {
        return None;
    }
    waits.sort_unstable_by(f32::total_cmp);
    let count = waits.len() as f64;
    let at =
        |share: f64| f64::from(waits[((share * count).ceil() as usize).clamp(1, waits.len()) - 1]);
    let margin = Z_95 * (WAIT_SHARE * (1.0 - WAIT_SHARE) / (WORTH_OF_A_WAIT * count)).sqrt();
    Some(Estimate {
        value: at(WAIT_SHARE),
        low: at(WAIT_SHARE - margin),
        high: at(WAIT_SHARE + margin),
    })
}
