//! Accepting a run whose planning costs money. Everything that could refuse it is checked first.

use std::time::Duration;

use questline_api::RunView;
use questline_core::id::{ContentHash, RunId, Traceparent};
use questline_core::plan::{Decision, PlanError, Planner};
use questline_core::request::RunRequest;
use tokio::time::{Instant, sleep};

use crate::{KeywordPlanner, Router, RouterError};

/// Longer than a planner may take. After this, the router that was planning counts as dead.
const LONGEST_PLANNING: Duration = Duration::from_secs(18);
const POLL: Duration = Duration::from_millis(100);

/// The place that a run holds while it is planned.
#[derive(Default, PartialEq)]
pub(crate) enum Place {
    /// It has yet to pass the checks.
    #[default]
    None,
    /// One among all runs, and one in this batch's window.
    Held(Option<ContentHash>),
}

impl Router {
    pub(crate) async fn accept_with_paid_plan(
        &self,
        id: &RunId,
        request: &RunRequest,
        traceparent: Option<Traceparent>,
    ) -> Result<RunView, RouterError> {
        let _turn = self.planning.take(id).await;
        if let Some(run) = self.repeat_of(id, request).await? {
            return Ok(run);
        }
        self.check_some_plan_fits(request)?;
        self.storage.check()?;
        self.check_inputs(request).await?;
        self.hold_place(id, request).await?;
        let lock = format!("planning-{id}");
        self.wait_for_other_routers(&lock).await?;
        let accepted = async {
            if let Some(run) = self.repeat_of(id, request).await? {
                return Ok(run);
            }
            let decision = self.plan_off_thread(request).await?;
            self.store_run(id, self.specify(request, decision, traceparent).await?, true).await
        };
        let accepted = accepted.await;
        // If this fails, the lock still expires.
        let _ = self.ports.key_values.put(&lock, b"1", Some(Duration::ZERO)).await;
        accepted
    }

    /// The planner may choose any pack for a request that names no pack, file or setting.
    fn check_some_plan_fits(&self, request: &RunRequest) -> Result<(), RouterError> {
        let by_rule = KeywordPlanner.plan(request, &self.packs)?;
        let Err(refusal) = self.fit(request, &by_rule.pack) else { return Ok(()) };
        let is_open =
            request.pack.is_none() && request.files.is_empty() && request.settings.is_empty();
        let another_fits = self.packs.iter().any(|pack| self.fit(request, pack.name).is_ok());
        if is_open && another_fits { Ok(()) } else { Err(refusal) }
    }

    /// Runs that are being planned count as unfinished, or a burst would all be planned and then refused.
    async fn hold_place(&self, id: &RunId, request: &RunRequest) -> Result<(), RouterError> {
        let batch = request.batch.as_ref().map(|batch| ContentHash::of(batch.as_bytes()));
        let place = Place::Held(batch.clone());
        // Counted before the store is asked, so that a run that is stored meanwhile is not missed.
        let (planned, planned_in_batch) = {
            let mut places = self.planning.taken();
            let held = places.values().filter(|other| **other != Place::None).count();
            let in_batch = places.values().filter(|other| **other == place).count();
            places.insert(id.clone(), place);
            (held, in_batch)
        };
        if let Some(batch) = &batch {
            let unfinished = self.ports.runs.active_in_batch(id, batch).await?;
            if unfinished + planned_in_batch >= self.settings.batch_window {
                return Err(RouterError::Full);
            }
        }
        let is_under_limit = self.count_active().await? + planned < self.settings.max_active_runs;
        if is_under_limit && self.reserve_room().await? { Ok(()) } else { Err(RouterError::Full) }
    }

    /// A client that repeats its request may reach another router, which must not plan it as well.
    async fn wait_for_other_routers(&self, lock: &str) -> Result<(), RouterError> {
        let key_values = &self.ports.key_values;
        let give_up = Instant::now() + LONGEST_PLANNING;
        while !key_values.swap(lock, None, b"1").await? && Instant::now() < give_up {
            sleep(POLL).await;
        }
        Ok(key_values.put(lock, b"1", Some(LONGEST_PLANNING)).await?)
    }

    async fn plan_off_thread(&self, request: &RunRequest) -> Result<Decision, PlanError> {
        let planner = self.planner.clone();
        let request = request.clone();
        let packs = self.packs.clone();
        let planned = tokio::task::spawn_blocking(move || planner.plan(&request, &packs)).await;
        planned.map_err(|error| PlanError(error.to_string()))?
    }
}
