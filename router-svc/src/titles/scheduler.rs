//! Has each title checked when it is due, by one router at a time.
//!
//! A title's reminder says when it next needs a router, and holds the lease of the router that has it.

use std::sync::Arc;
use std::time::Duration;

use questline_api::Check;
use questline_core::port::PortResult;
use questline_core::{Timestamp, now};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use super::record::Title;
use super::service::Titles;
use crate::RouterError;

/// The table of [`Reminder`]s, by title.
pub(super) const REMINDERS: &str = "title-reminders";
const LONGEST_SLEEP: Duration = Duration::from_secs(5);
const SHORTEST_SLEEP: Duration = Duration::from_millis(200);
/// How long a title is left alone after a server failed it.
const PAUSE_AFTER_FAULT: Timestamp = 10_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Reminder {
    pub due_at: Option<Timestamp>,
    /// A random token, and when it lapses.
    lease: Option<(u64, Timestamp)>,
    /// The metric of each open alert, so that `/metrics` need not read the titles.
    pub alerts: Vec<String>,
}

impl Reminder {
    fn free_at(&self) -> Timestamp {
        self.lease.map_or(0, |(_, until)| until)
    }
}

impl Titles {
    /// Runs schedules until `stop`. A check that is cut off is taken over when its lease lapses.
    pub async fn run(self: &Arc<Self>, stop: CancellationToken) {
        let rounds = async {
            loop {
                let pause = self.start_due().await.unwrap_or_else(|error| {
                    tracing::debug!(%error, "cannot look for due titles");
                    LONGEST_SLEEP
                });
                sleep(pause.clamp(SHORTEST_SLEEP, LONGEST_SLEEP)).await;
            }
        };
        stop.run_until_cancelled(rounds).await;
    }

    /// The titles that are due, longest overdue first, and the time until the next.
    async fn due(&self) -> PortResult<(Vec<String>, Duration)> {
        let reminders = self.ports().tables.read_all::<Reminder>(REMINDERS).await?;
        let with_time = |(name, reminder): (String, Reminder)| {
            Some((reminder.due_at?.max(reminder.free_at()), name))
        };
        let mut times: Vec<_> = reminders.into_iter().filter_map(with_time).collect();
        times.sort();
        let now = now();
        let later = times.split_off(times.partition_point(|(time, _)| *time <= now));
        let pause =
            later.first().map_or(LONGEST_SLEEP, |(time, _)| Duration::from_millis(time - now));
        Ok((times.into_iter().map(|(_, name)| name).collect(), pause))
    }

    async fn start_due(self: &Arc<Self>) -> PortResult<Duration> {
        let (names, pause) = self.due().await?;
        for name in names {
            let Ok(slot) = self.slots.clone().acquire_owned().await else { break };
            let titles = self.clone();
            tokio::spawn(async move {
                if let Err(error) = titles.tend(&name, true).await {
                    tracing::warn!(title = name, %error, "cannot check a title; trying on");
                }
                drop(slot);
            });
        }
        Ok(pause)
    }

    /// Does what is due for a title, unless another router has it.
    async fn tend(&self, name: &str, follows_schedule: bool) -> Result<(), RouterError> {
        let token = rand::random();
        if !self.hold(name, token, self.settings.lease_seconds.after(now())).await? {
            return Ok(());
        }
        let result = tokio::select! {
            result = self.do_what_is_due(name, follows_schedule) => result,
            () = self.renew_until_lost(name, token) => return Ok(()),
        };
        self.hold(name, token, if result.is_ok() { 0 } else { now() + PAUSE_AFTER_FAULT }).await?;
        result
    }

    async fn do_what_is_due(&self, name: &str, follows_schedule: bool) -> Result<(), RouterError> {
        let Some(title) = self.find(name).await? else { return self.refresh(name).await };
        let progress = &title.progress;
        let is_requested = progress.tickets > progress.answered;
        let is_scheduled = follows_schedule && progress.next_run.is_some_and(|next| next <= now());
        if is_requested || is_scheduled {
            self.check(&title, is_scheduled && !is_requested).await?;
        } else {
            // A router may have died between a title's record and its reminder.
            self.refresh(name).await?;
        }
        match self.send_notices(name).await {
            Err(RouterError::NotFound(_)) => Ok(()),
            sent => sent,
        }
    }

    /// Takes, renews or ends a lease. False when another router holds it, or the title is gone.
    async fn hold(&self, name: &str, token: u64, until: Timestamp) -> PortResult<bool> {
        let take = |reminder: &mut Option<Reminder>| {
            let Some(reminder) = reminder else { return false };
            let is_own = reminder.lease.is_some_and(|(holder, _)| holder == token);
            let is_ours = is_own || reminder.free_at() <= now();
            if is_ours {
                reminder.lease = (until > 0).then_some((token, until));
            }
            is_ours
        };
        self.ports().tables.update(REMINDERS, name, take).await
    }

    /// An outage says nothing of the lease, so the work goes on through it.
    async fn renew_until_lost(&self, name: &str, token: u64) {
        let length = self.settings.lease_seconds;
        loop {
            sleep(length.duration() / 3).await;
            let is_removed = self.ports().tables.row(REMINDERS, name).await == Ok(None);
            // A removed title's check goes on, to clear what it keeps.
            if !is_removed && self.hold(name, token, length.after(now())).await == Ok(false) {
                return;
            }
        }
    }

    /// Makes a title's reminder match its record, or removes it.
    pub(super) async fn remind(&self, name: &str, title: Option<&Title>) -> PortResult<()> {
        let follow = |reminder: &mut Option<Reminder>| {
            let lease = reminder.as_ref().and_then(|reminder| reminder.lease);
            *reminder = title.map(|title| Reminder {
                due_at: title.due_at(),
                lease,
                alerts: title.open_alerts().map(|alert| alert.signal.metric.clone()).collect(),
            });
        };
        self.ports().tables.update(REMINDERS, name, follow).await
    }

    /// Asks for a check now, and gives its ticket.
    pub(crate) async fn request(&self, name: &str) -> Result<u64, RouterError> {
        let take_ticket = |title: &mut Title| {
            title.progress.tickets += 1;
            Ok(title.progress.tickets)
        };
        Ok(self.edit(name, take_ticket).await?.1)
    }

    /// Does what a title's schedule has made due, for a machine that runs no scheduler. Gives the check, if there was one.
    pub(crate) async fn catch_up(&self, name: &str) -> Result<Option<Check>, RouterError> {
        let before = self.load(name).await?.progress.checks;
        self.tend(name, true).await?;
        let mut title = self.load(name).await?;
        Ok(title.checks.pop().filter(|_| title.progress.checks > before))
    }

    /// The check that answers a ticket as soon as there is one, or one that is not `done` after `wait`.
    pub(crate) async fn outcome(
        self: &Arc<Self>,
        name: &str,
        ticket: u64,
        wait: Duration,
    ) -> Result<Check, RouterError> {
        let give_up = Instant::now() + wait;
        let mut pause = Duration::ZERO;
        loop {
            let title = self.load(name).await?;
            if ticket > title.progress.tickets {
                return Err(RouterError::NotFound(format!("the title has no ticket {ticket}")));
            }
            if let Some(check) = title.checks.into_iter().find(|check| check.ticket >= ticket) {
                return Ok(check);
            }
            sleep(pause).await;
            pause = SHORTEST_SLEEP;
            // The check has a task of its own, so that it goes on when the caller hangs up.
            let titles = self.clone();
            let own_name = name.to_owned();
            let tending = tokio::spawn(async move {
                let _slot = titles.slots.acquire().await;
                titles.tend(&own_name, false).await
            });
            match tokio::time::timeout_at(give_up, tending).await {
                Ok(Ok(tended)) => tended?,
                Ok(Err(panic)) => {
                    return Err(questline_core::port::PortError::new("the check", panic).into());
                }
                Err(_) => return Ok(Check { ticket, ..Check::default() }),
            }
        }
    }
}
