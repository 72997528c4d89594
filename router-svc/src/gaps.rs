//! Passes the gaps that runs flag on to the crawler.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use questline_core::event::{Event, EventKind};
use questline_core::state::Run;
use questline_knowledge::crawl::{self, Gap};

use crate::Router;
use crate::driver::step_of;

const MAX_REMEMBERED: usize = 10_000;

/// What this router has passed on, so that a batch writes each gap once.
#[derive(Default)]
pub(crate) struct Noted(Mutex<HashSet<Gap>>);

impl Noted {
    fn is_new(&self, gap: &Gap) -> bool {
        let mut noted = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if noted.len() >= MAX_REMEMBERED {
            noted.clear();
        }
        noted.insert(gap.clone())
    }
}

impl Router {
    /// A gap that cannot be stored costs the run nothing.
    pub(crate) async fn note_gaps(&self, run: &Run, events: &[Event]) {
        let ended = events.iter().filter(|event| matches!(event.kind, EventKind::StepPost { .. }));
        let topics = ended
            .filter_map(|event| step_of(run, event)?.1.summary())
            .flat_map(|summary| &summary.gaps);
        let gaps =
            topics.map(|topic| Gap { pack: run.spec.decision.pack.clone(), topic: topic.clone() });
        let gaps: Vec<_> = gaps.filter(|gap| self.gaps.is_new(gap)).collect();
        if !gaps.is_empty()
            && let Err(error) = crawl::flag(&*self.ports.key_values, &gaps).await
        {
            tracing::debug!(%error, "could not store a knowledge gap");
            self.gaps.0.lock().unwrap_or_else(PoisonError::into_inner).clear();
        }
    }
}
