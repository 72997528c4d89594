//! A service that gets many quick steps handles their messages in groups.
//!
//! Waking for each message costs more than the message does, here and in NATS and Redis. So the
//! runtime's thread pauses a moment when it runs out of work, and then finds many waiting.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use questline_core::metrics::Load;

const PAUSE: Duration = Duration::from_millis(4);
/// With fewer steps active, a pause would only delay them.
const FEWEST_ACTIVE_STEPS: usize = 8;
/// Slower steps gain nothing, and a pause would hold up the transfer of their files.
const FEWEST_STEPS_A_SECOND: f64 = 250.0;
const WINDOW: Duration = Duration::from_millis(200);

type Gauge = Box<dyn Fn() -> Load + Send>;

#[derive(Clone, Default)]
pub(super) struct MessageGrouping(Arc<Mutex<Option<(Gauge, StepRate)>>>);

impl MessageGrouping {
    pub(super) fn follow(&self, load: impl Fn() -> Load + Send + 'static) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((Box::new(load), StepRate::since(Instant::now())));
    }

    pub(super) fn pause_if_busy(&self) {
        if let Some((load, rate)) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)
            && rate.is_busy(load(), Instant::now())
        {
            std::thread::sleep(PAUSE);
        }
    }
}

struct StepRate {
    window_start: Instant,
    steps_before: u64,
    steps_a_second: f64,
}

impl StepRate {
    fn since(window_start: Instant) -> Self {
        Self { window_start, steps_before: 0, steps_a_second: 0.0 }
    }

    fn is_busy(&mut self, Load { in_hand, steps }: Load, now: Instant) -> bool {
        let elapsed = now - self.window_start;
        if elapsed >= WINDOW {
            let steps_a_second = (steps - self.steps_before) as f64 / elapsed.as_secs_f64();
            *self = Self { window_start: now, steps_before: steps, steps_a_second };
        }
        in_hand >= FEWEST_ACTIVE_STEPS && self.steps_a_second >= FEWEST_STEPS_A_SECOND
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_many_quick_steps_at_once_make_it_busy() {
        let start = Instant::now();
        let mut rate = StepRate::since(start);
        let mut at = |second, in_hand, steps| {
            rate.is_busy(Load { in_hand, steps }, start + Duration::from_secs(second))
        };
        assert!(!at(1, 128, 50), "slow steps");
        assert!(!at(2, 1, 1_050), "one run at a time");
        assert!(at(3, 128, 2_050));
        assert!(!at(4, 128, 2_060), "it has passed");
    }
}
