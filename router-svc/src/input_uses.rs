//! Which titles have used each upload. An upload outlives its runs, and several titles may share it.

use std::collections::HashSet;

use questline_core::id::ContentHash;
use questline_core::message::encode;
use questline_core::port::PortResult;
use questline_core::request::InputFile;
use questline_core::seconds::Seconds;
use serde::{Deserialize, Serialize};

use crate::Router;
use crate::daily_table::{DailyRow, DailyTable};

const USES: DailyTable = DailyTable { name: "input-uses", days: "input-use-days" };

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
pub(crate) struct InputUses {
    own: Vec<DailyRow<Use>>,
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
        let all = USES.rows::<Use>(&*self.ports.tables).await?;
        let (own, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|row| row.value.title.as_deref() == title);
        let of_others = others.into_iter().map(|row| row.value.hash).collect();
        Ok(InputUses { own, of_others })
    }

    pub(crate) async fn forget_uses_of(&self, hash: &ContentHash) -> PortResult<()> {
        for row in USES.rows::<Use>(&*self.ports.tables).await? {
            if row.value.hash == *hash {
                self.ports.tables.set(&row.table, &row.key, None).await?;
            }
        }
        Ok(())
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
        for row in &uses.own {
            self.release_input(&row.value.hash, uses).await?;
            self.ports.tables.set(&row.table, &row.key, None).await?;
        }
        Ok(uses.own.len())
    }

    pub(crate) async fn drop_old_input_uses(&self, blobs_kept_for: Seconds) -> PortResult<()> {
        USES.drop_after(&*self.ports.tables, blobs_kept_for).await
    }
}
