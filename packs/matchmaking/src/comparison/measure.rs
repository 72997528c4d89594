//! Measures two sides.

use super::clusters::{Blocks, Observation};
use super::findings::{Change, Comparison, Metrics, SideSummary};
use super::sides::{By, Side, Sides};
use super::waits::Queue;
use super::{figures, returns, warnings};
use crate::hindsight::Figure;
use crate::match_log::MatchLog;
use crate::quality::{Yardstick, periods, shortened};
use crate::rating::replay::ELO_PER_LOGIT;
use crate::tickets::Tickets;

/// With no logged rating, results understate a difference by up to about this share of it.
const UNDERSTATED: f64 = 0.35;

/// `None` when a side has no matches.
pub(crate) fn compare(
    log: &MatchLog,
    tickets: Option<&Tickets>,
    yardstick: &Yardstick,
    sides: &Sides,
) -> Option<Comparison> {
    let a = yardstick.hindsight.evenness(&sides.a.matches)?;
    let b = yardstick.hindsight.evenness(&sides.b.matches)?;
    let blocks = Blocks::new(log, sides);
    let understated = if yardstick.hindsight.uses_logged_rating() { 0.0 } else { UNDERSTATED };
    let fitted = Fitted { log, sides, blocks, understated };
    let lopsided = |index| yardstick.lopsided(index) as f32;
    let spread = |index| yardstick.hindsight.judgement(index).spread * ELO_PER_LOGIT as f32;
    let queue = Queue { log, tickets, sides, blocks };
    let waits = queue.waits();
    let wait_at = |share| figures::quantile(log, waits.as_ref()?, share);
    let quits = |quit: &Vec<bool>| figures::of_seats(log, sides, blocks, |seat| quit[seat].into());
    let return_days = returns::window(log, sides);
    let returned = |window| returns::observe(log, sides, blocks, window);
    let metrics = Metrics {
        lopsided_share: Some(fitted.change([&a.lopsided_share, &b.lopsided_share], lopsided, 1.0)),
        lobby_spread: Some(fitted.change([&a.lobby_spread, &b.lobby_spread], spread, f64::MAX)),
        wait_p90_seconds: wait_at(0.9),
        wait_median_seconds: wait_at(0.5),
        abandon_rate: queue.abandoned().and_then(|abandoned| figures::rate(log, &abandoned)),
        quit_rate: log.seats.quit.as_ref().and_then(|quit| figures::rate(log, &quits(quit))),
        return_rate: return_days.and_then(|window| figures::rate(log, &returned(window))),
    };
    let (by, date) = match &sides.by {
        By::Date(date) => ("date".into(), Some(*date)),
        By::Field(field) => (shortened(field), None),
    };
    Some(Comparison {
        by,
        date,
        a: summary(log, yardstick, &sides.a),
        b: summary(log, yardstick, &sides.b),
        return_days: return_days.filter(|_| metrics.return_rate.is_some()),
        metrics,
        warnings: warnings::find(log, yardstick, sides),
    })
}

/// Compares figures that come from the fit.
struct Fitted<'a> {
    log: &'a MatchLog,
    sides: &'a Sides,
    blocks: Blocks,
    understated: f64,
}

impl Fitted<'_> {
    /// `value` gives each match's part in the figures, which lie between 0 and `most`.
    fn change(&self, [a, b]: [&Figure; 2], value: impl Fn(usize) -> f32, most: f64) -> Change {
        let observe = |&match_index: &u32| {
            let seats = self.log.seats_of_match(match_index as usize);
            Observation {
                value: value(match_index as usize),
                block: self.blocks.of_match(self.log, match_index as usize),
                seats: seats.start as u32..seats.end as u32,
            }
        };
        let observations = self.sides.both().map(|side| side.matches.iter().map(observe).collect());
        let (_, margins) = figures::of_means(self.log, &observations);
        let sides =
            [a.estimate().at_least(margins.sides[0]), b.estimate().at_least(margins.sides[1])];
        Change::new(sides, b.minus(a, margins.difference, self.understated), most)
    }
}

fn summary(log: &MatchLog, yardstick: &Yardstick, side: &Side) -> SideSummary {
    let mut has_played = vec![false; log.players.len()];
    for seat in side.seats() {
        has_played[log.seat_player[seat] as usize] = true;
    }
    SideSummary {
        label: shortened(&side.label),
        matches: side.matches.len(),
        players: has_played.iter().filter(|&&has_played| has_played).count(),
        days: side.days(log),
        periods: periods(log, yardstick, &side.matches),
    }
}
