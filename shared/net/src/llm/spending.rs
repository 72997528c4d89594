//! The limit on a day's spending, over every process that shares a store.
//!
//! A call reserves the most that it can cost before it is made, so calls made at once cannot pass the limit together.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use questline_core::port::{KeyValueStore, PortResult};
use serde::{Deserialize, Serialize};

use super::settings::LlmSettings;
use crate::web::WebError;

const KEY: &str = "llm-spending";
const DAY_MS: u64 = 86_400_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cost {
    tokens: u64,
    usd: f64,
}

impl Cost {
    pub(super) fn of(input_tokens: u64, output_tokens: u64, settings: &LlmSettings) -> Self {
        Self {
            tokens: input_tokens.saturating_add(output_tokens),
            usd: settings.cost_usd(input_tokens, output_tokens).unwrap_or_default(),
        }
    }
}

/// What is set aside for one call. Unless it is settled, all of it counts as spent.
#[derive(Debug)]
pub(super) struct Reservation {
    day: u64,
    cost: Cost,
}

#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    /// Counted from 1970, by UTC.
    day: u64,
    spent: Cost,
}

impl Ledger {
    fn reserve(
        &mut self,
        today: u64,
        cost: Cost,
        limits: &LlmSettings,
    ) -> Result<Reservation, String> {
        // A process whose clock is behind does not start yesterday again.
        if today > self.day {
            *self = Self { day: today, spent: Cost::default() };
        }
        let tokens = self.spent.tokens.saturating_add(cost.tokens);
        let usd = self.spent.usd + cost.usd;
        if tokens > limits.day_tokens {
            return Err(format!("{} tokens (llm.day_tokens)", limits.day_tokens));
        }
        if cost.usd > 0.0 && usd > limits.day_usd {
            return Err(format!("{} US dollars (llm.day_usd)", limits.day_usd));
        }
        self.spent = Cost { tokens, usd };
        Ok(Reservation { day: self.day, cost })
    }

    fn settle(&mut self, Reservation { day, cost: reserved }: &Reservation, cost: Cost) {
        if *day == self.day {
            let others = self.spent.tokens.saturating_sub(reserved.tokens);
            self.spent.tokens = others.saturating_add(cost.tokens);
            self.spent.usd = (self.spent.usd - reserved.usd).max(0.0) + cost.usd;
        }
    }
}

#[derive(Default)]
pub(super) struct Spending {
    store: OnceLock<Arc<dyn KeyValueStore>>,
    /// Used while there is no store.
    own: Mutex<Ledger>,
}

impl Spending {
    pub(super) fn keep_in(&self, store: Arc<dyn KeyValueStore>) {
        self.store.get_or_init(|| store);
    }

    async fn update<R>(&self, mut change: impl FnMut(&mut Ledger) -> R) -> PortResult<R> {
        match self.store.get() {
            Some(store) => store.update(KEY, change).await,
            None => Ok(change(&mut self.own.lock().unwrap_or_else(PoisonError::into_inner))),
        }
    }

    /// An error means that the call must not be made.
    pub(super) async fn reserve(
        &self,
        cost: Cost,
        limits: &LlmSettings,
    ) -> Result<Reservation, WebError> {
        let today = questline_core::now() / DAY_MS;
        let problem = match self.update(|ledger| ledger.reserve(today, cost, limits)).await {
            Ok(Ok(reservation)) => return Ok(reservation),
            Ok(Err(limit)) => format!("the day's limit of {limit} would be passed"),
            Err(error) => format!("the day's spending cannot be counted: {error}"),
        };
        tracing::warn!(problem, "the language model was not called");
        Err(WebError::Refused(problem))
    }

    pub(super) async fn settle(&self, reservation: Reservation, cost: Cost) {
        if let Err(error) = self.update(|ledger| ledger.settle(&reservation, cost)).await {
            tracing::warn!(%error, "a call to the language model counts at its highest cost");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_in_flight_count_in_full_and_a_new_day_starts_afresh() {
        let limits = LlmSettings { day_tokens: 1_000, ..LlmSettings::default() };
        let tokens = |count| Cost::of(count, 0, &limits);
        let mut ledger = Ledger::default();
        let first = ledger.reserve(1, tokens(600), &limits).unwrap();
        assert!(ledger.reserve(1, tokens(600), &limits).unwrap_err().contains("day_tokens"));
        ledger.settle(&first, tokens(100));
        let second = ledger.reserve(1, tokens(900), &limits).unwrap();
        ledger.reserve(2, tokens(1_000), &limits).unwrap();
        ledger.settle(&second, tokens(0));
        assert!(ledger.reserve(1, tokens(1), &limits).is_err());
    }
}
