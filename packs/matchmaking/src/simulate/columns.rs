//! Fills the optional columns of a simulated log.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::Exp1;

use super::population::{Account, normal};
use super::settings::Ladder;
use crate::match_log::{Category, MatchLog, SeatColumns};

const DAY: i64 = 86_400;

pub(super) struct Seat<'a> {
    pub account: &'a Account,
    pub party_size: u8,
    pub host_region: u32,
    pub lobby_skill: f64,
    pub throwing: bool,
}

pub(super) struct ColumnWriter<'a> {
    ladder: &'a Ladder,
    /// A stream of its own, so that the choice of columns changes no result.
    rng: ChaCha8Rng,
}

impl<'a> ColumnWriter<'a> {
    pub(super) fn new(ladder: &'a Ladder, log: &mut MatchLog) -> Self {
        let columns = ladder.columns;
        log.mode = columns.mode.then(|| category("mode", ladder.modes));
        log.account_created_at = columns.account_created_at.then(Vec::new);
        log.seats = SeatColumns {
            rating_before: columns.rating_before.then(Vec::new),
            party_size: columns.party.then(Vec::new),
            wait_seconds: columns.wait_seconds.then(Vec::new),
            latency_ms: columns.latency_ms.then(Vec::new),
            region: columns.region.then(|| category("region", ladder.regions)),
            kills: columns.kills_and_deaths.then(Vec::new),
            deaths: columns.kills_and_deaths.then(Vec::new),
            quit: columns.quit.then(Vec::new),
            ..SeatColumns::default()
        };
        let mut rng = ChaCha8Rng::seed_from_u64(ladder.seed);
        rng.set_stream(1);
        Self { ladder, rng }
    }

    pub(super) fn push_account(&mut self, log: &mut MatchLog, seen_at: i64, is_new: bool) {
        if let Some(created) = &mut log.account_created_at {
            let age = if is_new { 600..2 * DAY } else { 90 * DAY..1000 * DAY };
            created.push(Some(seen_at - self.rng.random_range(age)));
        }
    }

    pub(super) fn push_match(&mut self, log: &mut MatchLog) {
        if let Some(mode) = &mut log.mode {
            mode.ids.push(self.rng.random_range(0..self.ladder.modes as u32));
        }
    }

    pub(super) fn push_seat(&mut self, log: &mut MatchLog, seat: &Seat) {
        let columns = &mut log.seats;
        let rng = &mut self.rng;
        let account = seat.account;
        push(&mut columns.rating_before, || account.rating.round() as f32);
        push(&mut columns.party_size, || seat.party_size);
        push(&mut columns.wait_seconds, || {
            let rarity = 1.0 + ((account.rating - 1500.0) / 500.0).powi(2);
            let mean =
                self.ladder.mean_wait_seconds * rarity * (0.9 + 0.1 * f64::from(seat.party_size));
            (mean * rng.sample::<f64, _>(Exp1)).round() as f32
        });
        push(&mut columns.latency_ms, || {
            let least = if account.region == seat.host_region { 20.0 } else { 110.0 };
            (least + 15.0 * rng.sample::<f64, _>(Exp1)).round() as f32
        });
        let edge = if seat.throwing { -4.0 } else { (account.skill - seat.lobby_skill) / 150.0 };
        push(&mut columns.kills, || (6.0 + edge + 2.5 * normal(rng)).round().max(0.0) as f32);
        push(&mut columns.deaths, || (6.0 - edge + 2.5 * normal(rng)).round().max(0.0) as f32);
        push(&mut columns.quit, || rng.random_bool(if seat.throwing { 0.4 } else { 0.01 }));
        if let Some(region) = &mut columns.region {
            region.ids.push(account.region);
        }
    }
}

fn push<T>(column: &mut Option<Vec<T>>, value: impl FnOnce() -> T) {
    if let Some(column) = column {
        column.push(value());
    }
}

fn category(prefix: &str, count: usize) -> Category {
    let mut category = Category::default();
    for number in 1..=count {
        category.names.intern(&format!("{prefix}-{number}"));
    }
    category
}
