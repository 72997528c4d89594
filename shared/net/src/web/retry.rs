//! Retries.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};

use super::http::WebError;

/// A server that asks for a longer wait is given up on.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// Repeats a call that fails transiently, with backoff and jitter, and never sooner than the server asks.
pub async fn with_retries<T, Call: Future<Output = Result<T, WebError>>>(
    retries: usize,
    call: impl FnMut() -> Call,
) -> Result<T, WebError> {
    let backoff = ExponentialBuilder::new()
        .with_min_delay(Duration::from_millis(250))
        .with_max_times(retries)
        .with_jitter();
    let as_asked = |error: &WebError, planned: Option<Duration>| {
        let asked = error.retry_after().unwrap_or_default();
        planned.filter(|_| asked <= LONGEST_WAIT).map(|planned| planned.max(asked))
    };
    call.retry(backoff).when(WebError::is_transient).adjust(as_asked).await
}
