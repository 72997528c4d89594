//! What each title's runs have stored. Reports and cached steps outlive their run, and must still go with their title.

use questline_core::id::{ContentHash, RunId};
use questline_core::message::encode;
use questline_core::port::{PortResult, blobs_of, cache_key_of};
use questline_core::seconds::Seconds;
use questline_core::state::Run;
use serde::{Deserialize, Serialize};

use crate::Router;
use crate::daily_table::DailyTable;

const USES: DailyTable = DailyTable { name: "output-uses", days: "output-use-days" };

/// What a run's outputs refer to, outside its own state.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outputs {
    pub blobs: Vec<ContentHash>,
    pub cache_keys: Vec<ContentHash>,
}

#[derive(Serialize, Deserialize)]
struct Use {
    title: String,
    run_id: RunId,
    outputs: Outputs,
}

impl Router {
    pub(crate) async fn outputs_of(&self, run: &Run) -> PortResult<Outputs> {
        let mut outputs = Outputs::default();
        for step in 0..run.spec.steps.len() {
            let Some(output) = self.ports.runs.output(&run.id, step).await? else { continue };
            outputs.cache_keys.extend(cache_key_of(&output));
            outputs.blobs.extend(blobs_of(&output));
        }
        Ok(outputs)
    }

    /// For a run that has ended. A full store must not keep it from retiring.
    pub(crate) async fn note_output_uses(&self, run: &Run) -> PortResult<()> {
        let Some(title) = run.spec.request.title.clone().filter(|_| self.keeps_runs) else {
            return Ok(());
        };
        let outputs = self.outputs_of(run).await?;
        let row = encode(&Use { title, run_id: run.id.clone(), outputs });
        match USES.add(&*self.ports.tables, ContentHash::of(&row).as_str(), &row).await {
            Err(error) if error.is_full => {
                tracing::warn!(run_id = %run.id, %error, "could not note which title a report is of");
                Ok(())
            }
            added => added,
        }
    }

    /// Deletes what a title's expired and damaged runs left, once its other runs are gone. Gives how many runs were noted.
    pub(crate) async fn release_outputs_of_title(&self, title: &str) -> PortResult<usize> {
        self.release_outputs(|used| used.title == title).await
    }

    /// For a damaged run, whose own state cannot say what it stored.
    pub(crate) async fn release_outputs_of_run(&self, id: &RunId) -> PortResult<usize> {
        self.release_outputs(|used| used.run_id == *id).await
    }

    async fn release_outputs(&self, is_chosen: impl Fn(&Use) -> bool) -> PortResult<usize> {
        // The rows in a data folder are those of `serve`, whose outputs a one-off command cannot reach.
        if !self.keeps_runs {
            return Ok(0);
        }
        let (runs, tables) = (&self.ports.runs, &self.ports.tables);
        let mut own = USES.rows::<Use>(&**tables).await?;
        own.retain(|row| is_chosen(&row.value));
        // A run that cannot be loaded may still have a damaged file, or count as sharing its blobs.
        for row in &own {
            if runs.load(&row.value.run_id).await?.is_none() {
                runs.remove(&row.value.run_id).await?;
            }
        }
        for row in &own {
            // The run's own id may be a later run's by now, so an id of no run stands in for it.
            let no_run = RunId::for_key(&row.key, None);
            self.delete_outputs(&no_run, &row.value.outputs).await?;
            tables.set(&row.table, &row.key, None).await?;
        }
        Ok(own.len())
    }

    pub(crate) async fn drop_old_output_uses(&self, blobs_kept_for: Seconds) -> PortResult<()> {
        USES.drop_after(&*self.ports.tables, blobs_kept_for).await
    }
}
