//! A service that is flooded with quick steps handles their messages in groups.
//!
//! Waking for each message costs more than the message does, here and in NATS and Redis. So the
//! runtime's thread rests a moment when it runs out of work, and then finds many waiting.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use questline_core::metrics::Load;

const REST: Duration = Duration::from_millis(4);
/// With fewer in hand, a rest would only delay them.
const FEWEST_IN_HAND: usize = 8;
/// Slower steps gain nothing, and a rest would hold up the transfer of their files.
const FEWEST_STEPS_A_SECOND: f64 = 250.0;
const WINDOW: Duration = Duration::from_millis(200);

type Gauge = Box<dyn Fn() -> Load + Send>;

#[derive(Clone, Default)]
pub(super) struct Pace(Arc<Mutex<Option<(Gauge, Flood)>>>);

impl Pace {
    pub(super) fn follow(&self, load: impl Fn() -> Load + Send + 'static) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((Box::new(load), Flood::since(Instant::now())));
    }

    pub(super) fn rest_if_flooded(&self) {
        if let Some((load, flood)) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner)
            && flood.is_on(load(), Instant::now())
        {
            std::thread::sleep(REST);
        }
    }
}

struct Flood {
    window_start: Instant,
    steps_before: u64,
    steps_a_second: f64,
}

impl Flood {
    fn since(window_start: Instant) -> Self {
        Self { window_start, steps_before: 0, steps_a_second: 0.0 }
    }

    fn is_on(&mut self, Load { in_hand, steps }: Load, now: Instant) -> bool {
        let elapsed = now - self.window_start;
        if elapsed >= WINDOW {
            let steps_a_second = (steps - self.steps_before) as f64 / elapsed.as_secs_f64();
            *self = Self { window_start: now, steps_before: steps, steps_a_second };
        }
        in_hand >= FEWEST_IN_HAND && self.steps_a_second >= FEWEST_STEPS_A_SECOND
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_many_quick_steps_at_once_are_a_flood() {
        let start = Instant::now();
        let mut flood = Flood::since(start);
        let mut at = |second, in_hand, steps| {
            flood.is_on(Load { in_hand, steps }, start + Duration::from_secs(second))
        };
        assert!(!at(1, 128, 50), "slow steps");
        assert!(!at(2, 1, 1_050), "one run at a time");
        assert!(at(3, 128, 2_050));
        assert!(!at(4, 128, 2_060), "it has passed");
    }
}
