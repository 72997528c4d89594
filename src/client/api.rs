//! What a client asks of a router.

use std::time::Duration;

use async_trait::async_trait;
use bytes::Bytes;
use questline_api::{BatchRecord, Info, PackView, Problem, RunView, Submission};
use questline_core::id::RunId;
use questline_core::port::RunFilter;

use crate::files::LocalFile;

#[async_trait]
pub(crate) trait Api: Send + Sync {
    fn info(&self) -> Info;

    async fn packs(&self) -> Result<Vec<PackView>, Problem>;

    /// Makes sure that the router holds the file.
    async fn provide(&self, file: &LocalFile) -> Result<(), Problem>;

    async fn submit(&self, submission: &Submission, wait: Duration) -> Result<RunView, Problem>;

    async fn view(&self, id: &RunId, wait: Duration) -> Result<RunView, Problem>;

    async fn file(&self, id: &RunId, name: &str) -> Result<Bytes, Problem>;

    async fn list(&self, filter: RunFilter, after: Option<&RunId>)
    -> Result<Vec<RunView>, Problem>;

    async fn cancel(&self, id: &RunId) -> Result<RunView, Problem>;

    /// How long an outage is waited out, when the settings allow this much.
    fn patience(&self, allowed: Duration) -> Duration {
        allowed
    }

    /// Tells a server of a batch, for its console.
    async fn note_batch(&self, _name: &str, _record: &BatchRecord) -> Result<(), Problem> {
        Ok(())
    }

    /// The client has all that it wants from this run.
    fn release(&self, _id: &RunId) {}
}
