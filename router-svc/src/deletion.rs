//! Deleting runs and inputs before they expire.

use std::time::Duration;

use questline_api::{RunQuery, RunView};
use questline_core::id::{ContentHash, RunId};
use questline_core::port::PortResult;
use questline_core::state::Ending;

use crate::driver::Occasion;
use crate::output_uses::Outputs;
use crate::{Router, RouterError};

/// How long word of a deleted run's steps may still come in.
const STEPS_LINGER: Duration = Duration::from_secs(3600);

fn deletion_key(id: &RunId) -> String {
    format!("deleted-{id}")
}

impl Router {
    /// Cancels the run if it is running. Then deletes its state, its cached steps, and the outputs that no other run has.
    ///
    /// Its inputs stay. It works while storage is full, and can be repeated after a failure.
    pub async fn delete_run(&self, id: &RunId) -> Result<(), RouterError> {
        let run = match self.load(id).await {
            Err(_) if self.ports.runs.damaged().await?.contains(id) => {
                self.release_outputs_of_run(id).await?;
                return Ok(self.ports.runs.remove(id).await?);
            }
            loaded => loaded?.run,
        };
        if run.state.end.is_none() {
            // Without its state the run stops anyway, so a cancellation that cannot be published is no obstacle.
            if let Err(error) = self.advance(id, Occasion::Cancel).await {
                tracing::debug!(run_id = %id, %error, "deleting a run that could not be cancelled");
            }
        }
        if run.state.end.as_ref().is_none_or(|end| end.how != Ending::Reported) {
            // Without the note, the worst outcome is a false alarm.
            let _ = self.ports.key_values.put(&deletion_key(id), b"1", Some(STEPS_LINGER)).await;
        }
        let _lock = self.run_locks.lock(id).await;
        // The state goes after the blobs, so that a repeat still finds them.
        let shared = self.delete_outputs(id, &self.outputs_of(&run).await?).await?;
        self.ports.runs.remove(id).await?;
        // The only other run that has them may have been deleted at the same moment.
        self.delete_unshared(id, shared).await?;
        self.waiters.wake(id);
        Ok(())
    }

    /// Gives the blobs that it left, since another run has them too.
    pub(crate) async fn delete_outputs(
        &self,
        id: &RunId,
        outputs: &Outputs,
    ) -> PortResult<Vec<ContentHash>> {
        for key in &outputs.cache_keys {
            self.ports.cache.forget(key).await?;
        }
        self.delete_unshared(id, outputs.blobs.clone()).await
    }

    /// Gives the blobs that it left.
    async fn delete_unshared(
        &self,
        id: &RunId,
        mut blobs: Vec<ContentHash>,
    ) -> PortResult<Vec<ContentHash>> {
        let unshared = self.ports.runs.unshared(id, &blobs).await?;
        for blob in &unshared {
            self.ports.outputs.remove(blob).await?;
        }
        blobs.retain(|blob| !unshared.contains(blob));
        Ok(blobs)
    }

    /// Deletes a title's data sets, runs, uploads and rows in batches. Says whether there were any.
    pub(crate) async fn delete_data_of(&self, title: &str) -> Result<bool, RouterError> {
        let uses = self.input_uses(Some(title)).await?;
        let mut deleted = 0;
        for dataset in self.datasets().await? {
            if dataset.title.as_deref() == Some(title) {
                self.delete_dataset(&dataset, &uses).await?;
                deleted += 1;
            }
        }
        let query =
            RunQuery { title: Some(title.to_owned()), limit: Some(1_000), ..RunQuery::default() };
        loop {
            let runs = self.search_runs(&query).await?.runs;
            if runs.is_empty() {
                break;
            }
            for RunView { run_id, .. } in &runs {
                // The uses of an earlier release's run were never noted.
                for file in self.load(run_id).await?.run.spec.request.files {
                    self.release_input(&file.blob.hash, &uses).await?;
                }
                self.delete_run(run_id).await?;
            }
            deleted += runs.len();
        }
        deleted += self.release_outputs_of_title(title).await?;
        deleted += self.release_all_inputs(&uses).await?;
        // Batches go last, since rewriting one may need room.
        deleted += self.delete_batch_rows_of(title).await?;
        Ok(deleted > 0)
    }

    /// Deletes an uploaded file, if it is held. A run that has yet to read it waits for it to be sent again.
    pub async fn delete_input(&self, hash: &ContentHash) -> Result<(), RouterError> {
        self.ports.inputs.remove(hash).await?;
        Ok(self.forget_uses_of(hash).await?)
    }

    /// Whether a run whose state is gone was deleted on purpose, a short while ago.
    pub(crate) async fn was_deleted(&self, id: &RunId) -> bool {
        self.ports.key_values.get(&deletion_key(id)).await.is_ok_and(|note| note.is_some())
    }
}
