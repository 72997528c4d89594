//! What the store's index knows of each run, and how it is searched.

use questline_messages::language::words;

use crate::id::RunId;
use crate::message::decode;
use crate::state::{Ending, Run};
use crate::{Timestamp, inspection};

/// Titles are sorted by this many of their first characters.
const SORTED_CHARS: usize = 100;

/// How a run stands, worst first. Indexes store these numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It ended with no report.
    Failed = 0,
    /// It has a report whose verdict does not stand.
    NotOk = 1,
    /// It has not ended.
    Running = 2,
    /// A user called it off.
    Cancelled = 3,
    /// It has a report whose verdict stands.
    Ok = 4,
}

/// A run's entry in the index.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Card {
    /// How it stands.
    pub standing: Standing,
    /// It is a dead letter.
    pub is_dead: bool,
    /// It only inspects files.
    pub is_inspection: bool,
    /// When it was accepted.
    pub created_at: Timestamp,
    /// The pack that runs it.
    pub pack: String,
    /// The batch that it belongs to.
    pub batch: Option<String>,
    /// The game that it is about.
    pub title: Option<String>,
    /// The title's plain words, by which it is sorted.
    pub sort_title: String,
    /// Its id, and then the plain words of its title, question and batch, each after a space.
    pub words: String,
}

impl Card {
    /// The entry for a run as it stands.
    pub fn of(run: &Run) -> Self {
        let request = &run.spec.request;
        let standing = match run.state.end.as_ref().map(|end| &end.how) {
            None => Standing::Running,
            Some(Ending::Failed(_)) => Standing::Failed,
            Some(Ending::Cancelled) => Standing::Cancelled,
            Some(Ending::Reported) if run.is_ok() => Standing::Ok,
            Some(Ending::Reported) => Standing::NotOk,
        };
        let mut all = words(request.title.as_deref().unwrap_or_default());
        let sort_title = all.join(" ").chars().take(SORTED_CHARS).collect();
        all.extend(words(&request.query));
        all.extend(words(request.batch.as_deref().unwrap_or_default()));
        all.sort_unstable();
        all.dedup();
        Self {
            standing,
            is_dead: run.is_dead_letter(),
            is_inspection: inspection::is_asked(request),
            created_at: run.spec.created_at,
            pack: run.spec.decision.pack.clone(),
            batch: request.batch.clone(),
            title: request.title.clone(),
            sort_title,
            words: format!("{} {}", run.id, all.join(" ")),
        }
    }

    /// The entry for a stored run, if it can be read.
    pub fn read(id: &RunId, spec: &[u8], state: &[u8]) -> Option<Self> {
        let spec = decode(spec).ok()?;
        let state = serde_json::from_slice(state).ok()?;
        Some(Self::of(&Run { id: id.clone(), spec, state }))
    }
}

/// The order of a page. Ties go to the newest, and then to the highest id.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Order {
    /// By falling creation time.
    #[default]
    Newest,
    /// The reverse of `Newest`.
    Oldest,
    /// By title, with untitled runs last.
    Title,
    /// By [`Standing`].
    Standing,
}

/// Which runs to find.
#[derive(Debug, Clone, Default)]
pub struct Search {
    /// Each must be somewhere in the card's words.
    pub words: Vec<String>,
    /// Only this pack's.
    pub pack: Option<String>,
    /// Only this batch's.
    pub batch: Option<String>,
    /// Only those with one of these titles.
    pub titles: Option<Vec<String>>,
    /// Inspections too.
    pub with_inspections: bool,
    /// Only those that stand so. The counts ignore it.
    pub standing: Option<Standing>,
    /// Only dead letters. The counts ignore it.
    pub dead_only: bool,
    /// The page's order.
    pub order: Order,
    /// How many runs come before the page.
    pub offset: usize,
    /// The most runs in the page.
    pub limit: usize,
}

/// What a search found.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Found {
    /// The page.
    pub ids: Vec<RunId>,
    /// How many runs there are of each [`Standing`], by its number.
    pub by_standing: [u64; 5],
    /// How many of them all are dead letters.
    pub dead: u64,
}
