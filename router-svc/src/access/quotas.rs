//! Limits on uploaded bytes: in all, and for each token in a day.

use std::time::{Duration, Instant};

use chrono::{NaiveDate, Utc};
use questline_core::port::PortError;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::tokens::Caller;
use crate::{Router, RouterError};

/// The table of [`Usage`], by token.
const USAGE: &str = "token-usage";
/// Measuring the store may be slow, so a measure is trusted for this long, with this router's uploads added.
const MEASURE_LASTS: Duration = Duration::from_secs(10);

#[derive(Serialize, Deserialize)]
struct Usage {
    day: NaiveDate,
    bytes: u64,
}

/// When the uploads were last measured, and how many bytes they have.
#[derive(Default)]
pub(crate) struct InputQuota(Mutex<Option<(Instant, u64)>>);

impl Router {
    /// Counts a file that is about to be stored against `router.max_stored_input_bytes`.
    pub(crate) async fn reserve_input_bytes(&self, size: u64) -> Result<(), RouterError> {
        let quota = self.settings.max_stored_input_bytes;
        if quota == 0 {
            return Ok(());
        }
        let mut measure = self.input_quota.0.lock().await;
        let is_usable =
            |&(at, held): &(Instant, u64)| at.elapsed() < MEASURE_LASTS && held + size <= quota;
        let (at, held) = match measure.filter(is_usable) {
            Some(recent) => recent,
            None => (Instant::now(), self.ports.inputs.held_bytes().await?),
        };
        if held + size > quota {
            let problem = format!(
                "uploads hold {held} bytes, and {size} more would pass router.max_stored_input_bytes ({quota}); delete some, or raise it"
            );
            return Err(PortError::full("the quota", problem).into());
        }
        *measure = Some((at, held + size));
        Ok(())
    }

    /// Counts an upload against its token's allowance for today.
    pub(crate) async fn charge(&self, caller: &Caller, size: u64) -> Result<(), RouterError> {
        let Some(allowance) = caller.max_bytes_a_day else { return Ok(()) };
        let day = Utc::now().date_naive();
        let add = |usage: &mut Option<Usage>| {
            let used =
                usage.as_ref().filter(|usage| usage.day == day).map_or(0, |usage| usage.bytes);
            if used + size > allowance {
                return Err(RouterError::TooLarge(format!(
                    "this token may upload {allowance} bytes a day; it has used {used}, and the file has {size}"
                )));
            }
            *usage = Some(Usage { day, bytes: used + size });
            Ok(())
        };
        self.ports.tables.update(USAGE, &caller.identity.name, add).await?
    }
}
