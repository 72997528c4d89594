//! Passes the knowledge gaps that runs flag on to the crawler.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use questline_core::event::{Event, EventKind};
use questline_core::port::KeyValueStore;
use questline_core::state::Run;
use questline_knowledge::crawl::{self, Gap};

use crate::machine::step_of;

const MAX_REMEMBERED: usize = 10_000;

/// The gaps that this router has passed on, so that a batch writes each one once.
#[derive(Default)]
pub(crate) struct FlaggedGaps(Mutex<HashSet<Gap>>);

impl FlaggedGaps {
    /// Stores the gaps of the steps that these events end. A gap that cannot be stored costs the run nothing.
    pub(crate) async fn pass_on(&self, store: &dyn KeyValueStore, run: &Run, events: &[Event]) {
        let mut gaps = gaps_of(run, events);
        gaps.retain(|gap| self.is_new(gap));
        if gaps.is_empty() {
            return;
        }
        if let Err(error) = crawl::flag(store, &gaps).await {
            tracing::debug!(%error, "could not store a knowledge gap");
            self.remembered().clear();
        }
    }

    fn is_new(&self, gap: &Gap) -> bool {
        let mut remembered = self.remembered();
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(gap.clone())
    }

    fn remembered(&self) -> MutexGuard<'_, HashSet<Gap>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn gaps_of(run: &Run, events: &[Event]) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for event in events {
        if matches!(event.kind, EventKind::StepPost { .. })
            && let Some((_, step)) = step_of(run, event)
            && let Some(summary) = step.summary()
        {
            for topic in &summary.gaps {
                gaps.push(Gap { pack: run.spec.decision.pack.clone(), topic: topic.clone() });
            }
        }
    }
    gaps
}
