//! In a log with one row a match, tells a match that was logged twice from a rematch.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use questline_input::table::Row;

use crate::log::values::times::DAY_MS;
use crate::log::warning::Warning;

pub(crate) fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

#[derive(Default)]
pub(crate) struct Repeats {
    /// Whether each match may be listed once from each side, as with `player` and `opponent`.
    is_mirrored: bool,
    /// For each such match that awaits its mirror image, the players that it was listed under.
    unmirrored: HashMap<u64, Vec<u32>>,
    seen: HashSet<u64>,
    rows_seen: HashSet<u64>,
    id_uses: HashMap<u64, u32>,
    reused_ids: u64,
    kept_rows: u64,
}

impl Repeats {
    pub(crate) fn new(is_mirrored: bool) -> Self {
        Self { is_mirrored, ..Self::default() }
    }

    /// Rows with no id are compared within a file only. Screening finds those that several files share.
    pub(crate) fn start_file(&mut self) {
        self.rows_seen.clear();
        self.unmirrored.clear();
    }

    pub(crate) fn warn(&self, warnings: &mut Vec<Warning>) {
        if self.reused_ids > 0 {
            warnings.push(Warning::ReusedMatchIds { matches: self.reused_ids });
        }
        if self.kept_rows > 0 {
            warnings.push(Warning::RepeatedRowsKept { rows: self.kept_rows });
        }
    }

    /// The id to keep the match under, unless it is a duplicate.
    pub(crate) fn admit(
        &mut self,
        row: Row<'_>,
        id: Option<&str>,
        time: Option<i64>,
        content: u64,
        first_player: u32,
    ) -> Option<Option<Box<str>>> {
        if let Some(id) = id {
            if !self.seen.insert(hash((id, content))) {
                return None;
            }
            let uses = self.id_uses.entry(hash(id)).or_default();
            *uses += 1;
            self.reused_ids += u64::from(*uses > 1);
            return Some(Some(if *uses == 1 { id.into() } else { format!("{id}#{uses}").into() }));
        }
        if self.is_mirrored {
            let waiting = self.unmirrored.entry(content).or_default();
            if waiting.pop_if(|player| *player != first_player).is_some() {
                return None;
            }
            waiting.push(first_player);
        }
        let mut whole_row = FixedState::default().build_hasher();
        row.cells.iter().for_each(|cell| cell.hash(&mut whole_row));
        if !self.rows_seen.insert(whole_row.finish()) {
            if time.is_some_and(|time| time % DAY_MS != 0) {
                return None;
            }
            self.kept_rows += 1;
        }
        Some(None)
    }
}
