//! Which titles have used each upload. An upload outlives its runs, and several titles may share it.

use std::collections::HashSet;

use questline_core::id::ContentHash;
use questline_core::message::encode;
use questline_core::port::PortResult;
use questline_core::request::InputFile;
use questline_core::seconds::Seconds;
use serde::{Deserialize, Serialize};

use crate::Router;
use crate::daily_table::DailyTable;

const USES: DailyTable = DailyTable { name: "input-uses", days: "input-use-days" };
const SECONDS_A_DAY: u64 = 86_400;

#[derive(Serialize, Deserialize)]
struct Use {
    hash: ContentHash,
    title: Option<String>,
}

impl Use {
    fn key(&self) -> String {
        ContentHash::of(&encode(self)).to_string()
    }
}

/// The uploads that one title has used, and those that any other has.
#[derive(Default)]
pub(crate) struct InputUses {
    /// Each with the table that holds it.
    own: Vec<(String, Use)>,
    of_others: HashSet<ContentHash>,
}

impl Router {
    /// The work has been accepted, so a use that cannot be noted fails nothing.
    pub(crate) async fn note_input_uses(&self, title: Option<&str>, files: &[InputFile]) {
        for file in files {
            let used = Use { hash: file.blob.hash.clone(), title: title.map(str::to_owned) };
            if let Err(error) = USES.add(&*self.ports.tables, &used.key(), &encode(&used)).await {
                tracing::warn!(%error, "could not note which title an upload is of");
                return;
            }
        }
    }

    pub(crate) async fn input_uses(&self, title: Option<&str>) -> PortResult<InputUses> {
        let mut uses = InputUses::default();
        for table in USES.all(&*self.ports.tables).await? {
            for (_, used) in self.ports.tables.read_all::<Use>(&table).await? {
                if used.title.as_deref() == title {
                    uses.own.push((table.clone(), used));
                } else {
                    uses.of_others.insert(used.hash);
                }
            }
        }
        Ok(uses)
    }

    /// Deletes an upload, unless another title has used it too.
    pub(crate) async fn release_input(
        &self,
        hash: &ContentHash,
        uses: &InputUses,
    ) -> PortResult<()> {
        if uses.of_others.contains(hash) {
            return Ok(());
        }
        self.ports.inputs.remove(hash).await
    }

    /// Releases each upload that the title has used, and forgets that it did. Gives how many uses there were.
    pub(crate) async fn release_all_inputs(&self, uses: &InputUses) -> PortResult<usize> {
        for (table, used) in &uses.own {
            self.release_input(&used.hash, uses).await?;
            self.ports.tables.set(table, &used.key(), None).await?;
        }
        Ok(uses.own.len())
    }

    /// A use is kept a day longer than its upload, which a run may read long after it was accepted.
    pub(crate) async fn drop_old_input_uses(&self, inputs_kept_for: Seconds) -> PortResult<()> {
        let days = inputs_kept_for.duration().as_secs().div_ceil(SECONDS_A_DAY) + 1;
        USES.drop_older_than(&*self.ports.tables, days).await
    }
}
