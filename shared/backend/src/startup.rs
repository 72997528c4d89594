//! What connecting to any server needs: a TLS provider, and retries while the server starts.

use std::time::{Duration, Instant};

use questline_core::port::{PortError, PortResult};

/// How long a service waits at its start for servers that are starting too.
const LONGEST_WAIT: Duration = Duration::from_secs(10);
const PAUSE: Duration = Duration::from_millis(200);

/// Makes ring the TLS provider of every client. Call it before building one.
pub fn use_ring() {
    // An error means that the process already chose one.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

pub(crate) enum ConnectError {
    /// The server may still be starting.
    Unreachable(PortError),
    /// The server is reading its data, which takes as long as it takes.
    Loading(PortError),
    /// Waiting will not help: the settings or the server are wrong.
    Unusable(PortError),
}

pub(crate) async fn with_retries<T, Attempt: Future<Output = Result<T, ConnectError>>>(
    attempt: impl Fn() -> Attempt,
) -> PortResult<T> {
    let mut started = Instant::now();
    let mut has_warned = false;
    loop {
        match attempt().await {
            Ok(connected) => return Ok(connected),
            Err(ConnectError::Loading(error)) => {
                if !std::mem::replace(&mut has_warned, true) {
                    tracing::warn!(%error, "waiting for a server");
                }
                tokio::time::sleep(PAUSE).await;
                started = Instant::now();
            }
            Err(ConnectError::Unreachable(error)) if started.elapsed() < LONGEST_WAIT => {
                tracing::debug!(%error, "waiting for a server");
                tokio::time::sleep(PAUSE).await;
            }
            Err(ConnectError::Unreachable(error) | ConnectError::Unusable(error)) => {
                return Err(error);
            }
        }
    }
}
