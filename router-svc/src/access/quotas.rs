//! Limits on uploaded bytes: in all, and for each token in a day.

use std::time::{Duration, Instant};

use chrono::{NaiveDate, Utc};
use questline_core::port::{PortError, Room};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;

use super::tokens::Caller;
use crate::{Router, RouterError};

/// The table of [`Usage`], by token.
const USAGE: &str = "token-usage";
/// Measuring the store may be slow, so a measure is trusted for this long, with this router's uploads added.
const MEASURE_LASTS: Duration = Duration::from_secs(10);
/// Only an upload takes a measure, so an old one may be far from true.
const MEASURE_SHOWN_FOR: Duration = Duration::from_secs(900);
const QUOTA: &str = "the quota";

#[derive(Serialize, Deserialize)]
struct Usage {
    day: NaiveDate,
    bytes: u64,
}

/// What the uploads last came to.
#[derive(Clone, Copy)]
struct Measure {
    at: Instant,
    held: u64,
    has_refused: bool,
}

#[derive(Default)]
pub(crate) struct InputQuota(Mutex<Option<Measure>>);

impl Router {
    /// Counts a file that is about to be stored against `router.max_stored_input_bytes`.
    pub(crate) async fn reserve_input_bytes(&self, size: u64) -> Result<(), RouterError> {
        let quota = self.settings.max_stored_input_bytes;
        if quota == 0 {
            return Ok(());
        }
        let mut measure = self.input_quota.0.lock().await;
        let is_usable =
            |recent: &Measure| recent.at.elapsed() < MEASURE_LASTS && recent.held + size <= quota;
        let (at, held) = match measure.filter(is_usable) {
            Some(recent) => (recent.at, recent.held),
            None => (Instant::now(), self.ports.inputs.held_bytes().await?),
        };
        if held + size > quota {
            *measure = Some(Measure { at, held, has_refused: true });
            let problem = format!(
                "uploads hold {held} bytes, and {size} more would pass router.max_stored_input_bytes ({quota}); delete some, or raise it"
            );
            return Err(PortError::full(QUOTA, problem).into());
        }
        *measure = Some(Measure { at, held: held + size, has_refused: false });
        Ok(())
    }

    /// The quota as a recent upload found it, for the metrics.
    pub(crate) async fn quota_room(&self) -> Option<Room> {
        let measure = (*self.input_quota.0.lock().await)?;
        (measure.at.elapsed() < MEASURE_SHOWN_FOR).then(|| Room {
            store: QUOTA,
            used_bytes: measure.held,
            limit_bytes: Some(self.settings.max_stored_input_bytes),
            shortage: measure.has_refused.then(|| "it refused the last upload".to_owned()),
        })
    }

    /// Counts an upload against its token's allowance for today, unless `store` fails.
    pub(crate) async fn charged<T>(
        &self,
        caller: &Caller,
        size: u64,
        store: impl Future<Output = Result<T, RouterError>>,
    ) -> Result<T, RouterError> {
        let Some(allowance) = caller.max_bytes_a_day else { return store.await };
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
        self.ports.tables.update(USAGE, &caller.identity.name, add).await??;
        let stored = store.await;
        if stored.is_err() {
            let refund = |usage: &mut Option<Usage>| {
                if let Some(usage) = usage.as_mut().filter(|usage| usage.day == day) {
                    usage.bytes = usage.bytes.saturating_sub(size);
                }
            };
            // The client needs the first failure's cause, and not this one's.
            let _ = self.ports.tables.update(USAGE, &caller.identity.name, refund).await;
        }
        stored
    }
}
