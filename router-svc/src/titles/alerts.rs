//! Raises each alert once, and ends it when its cause has gone.

use std::mem::discriminant;

use chrono::Days;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use questline_api::{Alert, FileStatus, PackView, TitleFile};
use questline_core::Timestamp;
use questline_core::watch::{Day, FileName, Reading, Signal, SignalKind};

use super::record::{Notice, Recipient, Title, date_of};
use super::service::Titles;
use super::{staging, wording};

const DATA: &str = "data";
const FILES: &str = "files";
const RUN: &str = "run";
const VERDICT: &str = "verdict";
/// The metrics of the alerts that a router raises by itself.
pub(super) const OWN_METRICS: [&str; 4] = [DATA, FILES, RUN, VERDICT];
const KEPT_ENDED_ALERTS: usize = 100;

/// A name as a part of an address.
pub(super) fn in_address(name: &str) -> String {
    utf8_percent_encode(name, NON_ALPHANUMERIC).to_string()
}

/// Changes one title's alerts at one moment.
pub(super) struct Alerting<'a> {
    pub titles: &'a Titles,
    pub pack: &'a PackView,
    pub at: Timestamp,
}

fn is_same(a: &Signal, b: &Signal) -> bool {
    a.metric == b.metric && discriminant(&a.kind) == discriminant(&b.kind)
}

impl Alerting<'_> {
    fn signal(&self, metric: &str, kind: SignalKind) -> Signal {
        let today = date_of(self.at);
        Signal { metric: metric.to_owned(), since: today, seen: today, kind }
    }

    pub(super) fn note_success(&self, title: &mut Title) {
        self.settle(title, |metric| metric == RUN, &[]);
    }

    pub(super) fn note_failure(&self, title: &mut Title, cause: &str) {
        let failed = self.signal(RUN, SignalKind::Failed { cause: cause.to_owned() });
        self.settle(title, |metric| metric == RUN, &[failed]);
    }

    /// A run that failed has its own alert, so only with `may_raise` is stopped data a new one.
    pub(super) fn note_supply(&self, title: &mut Title, may_raise: bool) {
        let is_log = !self.pack.intake.watching.remembers.is_empty();
        let needed = title.spec.alerts.stopped_after.unwrap_or(is_log.into());
        let has_stopped = needed > 0 && title.progress.empty_runs >= needed;
        if !has_stopped {
            self.settle(title, |metric| metric == DATA, &[]);
        } else if may_raise {
            let mut stopped = self.signal(DATA, SignalKind::Stopped);
            stopped.since = title.newest_day().unwrap_or(stopped.since);
            self.settle(title, |metric| metric == DATA, &[stopped]);
        }
    }

    pub(super) fn note_reading(&self, title: &mut Title, reading: &Reading) {
        for alert in title.alerts.iter_mut().filter(|alert| alert.ended_at.is_none()) {
            let is_move = matches!(alert.signal.kind, SignalKind::Moved { .. });
            alert.outdated = is_move && reading.outdated.contains(&alert.signal.metric);
        }
        self.settle(title, |metric| !OWN_METRICS.contains(&metric), &reading.signals);
    }

    /// For a pack that gives no reading: its report's headline against the limits, and its verdict against the last.
    pub(super) fn note_headline(
        &self,
        title: &mut Title,
        today: &Day,
        last_verdict: Option<String>,
    ) {
        let mut limits = title.spec.alerts.limits.clone();
        if let Some(revision) = staging::revision(title, self.pack) {
            limits.entry(revision.faults.to_string()).or_insert(0.0);
            // The faults of each version are its own.
            self.supersede(
                title,
                &revision.faults,
                today.figures.get(&*revision.faults).is_some_and(|faults| faults.value() > 0.0),
            );
        } else {
            self.note_verdict(title, last_verdict);
        }
        let mut signals = Vec::new();
        for (metric, &limit) in &limits {
            if let Some(value) = today.figures.get(metric).filter(|value| value.value() > limit) {
                signals
                    .push(self.signal(metric, SignalKind::Limit { value: value.clone(), limit }));
            }
        }
        self.settle(title, |metric| !OWN_METRICS.contains(&metric), &signals);
    }

    fn note_verdict(&self, title: &mut Title, last_verdict: Option<String>) {
        let manifest = self.titles.router.packs().iter().find(|pack| pack.name == self.pack.name);
        let rank = |verdict: &str| manifest?.verdicts.iter().position(|known| *known == verdict);
        let Some(now) = title.latest.as_ref().map(|latest| latest.verdict.clone()) else { return };
        // While an alert is open, the verdict is set against the one from before it.
        let before_alert = title.open_alerts().find_map(|alert| match &alert.signal.kind {
            SignalKind::Verdict { was, .. } => Some(was.clone()),
            _ => None,
        });
        let is_worse = |was: &String| rank(&now).zip(rank(was)).is_some_and(|(now, was)| now < was);
        let was = before_alert.or(last_verdict).filter(is_worse);
        let worse =
            was.map(|was| self.signal(VERDICT, SignalKind::Verdict { was, now: now.clone() }));
        self.settle(title, |metric| metric == VERDICT, worse.as_slice());
    }

    /// A stray file that does not end as the role's do, such as a README, is listed as refused but raises nothing.
    pub(super) fn note_files(&self, title: &mut Title, newly_refused: &[FileName]) {
        let looks_like_data = |file: &&TitleFile| {
            let endings =
                self.pack.intake.role(&file.file.role).map_or(&[][..], |role| &role.endings);
            let name = file.file.name.to_lowercase();
            let has_ending = |part: &str| endings.iter().any(|ending| ending == part);
            file.pushed || endings.is_empty() || name.split('.').skip(1).any(has_ending)
        };
        let files = title.files.iter().map(|entry| &entry.shown);
        let refused: Vec<_> = files
            .filter(|file| file.status == FileStatus::Refused)
            .filter(looks_like_data)
            .collect();
        let has_new = refused.iter().any(|file| newly_refused.contains(&file.file));
        let cause = refused.last().and_then(|file| file.cause.clone());
        let kind = cause.map(|cause| SignalKind::Unreadable { files: refused.len(), cause });
        let signal = kind.map(|kind| self.signal(FILES, kind));
        self.supersede(title, FILES, has_new);
        self.settle(title, |metric| metric == FILES, signal.as_slice());
    }

    /// Ends a metric's open alert without a word, if a new one is to take its place.
    fn supersede(&self, title: &mut Title, metric: &str, has_successor: bool) {
        let until = title.newest_day();
        for alert in title.alerts.iter_mut().filter(|alert| alert.ended_at.is_none()) {
            if has_successor && alert.signal.metric == metric {
                alert.ended_at = Some(self.at);
                alert.until = until;
            }
        }
    }

    /// Ends the open alerts of the judged metrics whose signal is not among `holding`, and raises the others.
    fn settle(&self, title: &mut Title, is_judged: impl Fn(&str) -> bool, holding: &[Signal]) {
        let mute = title.spec.alerts.mute.clone();
        let holding: Vec<_> =
            holding.iter().filter(|signal| !mute.contains(&signal.metric)).collect();
        let until = title.newest_day();
        let mut ended = Vec::new();
        for alert in title.alerts.iter_mut().filter(|alert| alert.ended_at.is_none()) {
            let metric = &alert.signal.metric;
            if is_judged(metric) && !holding.iter().any(|signal| is_same(signal, &alert.signal)) {
                alert.ended_at = Some(self.at);
                alert.until = until;
                ended.extend((!mute.contains(metric)).then_some(alert.id));
            }
        }
        for id in ended {
            self.announce(title, id, false);
        }
        for signal in holding {
            if !title.open_alerts().any(|alert| is_same(signal, &alert.signal)) {
                self.raise(title, signal.clone());
            }
        }
    }

    fn raise(&self, title: &mut Title, signal: Signal) {
        let id = title.next_alert_id();
        let run_id = title.latest.as_ref().map(|latest| latest.run_id.clone());
        let name = in_address(&title.name);
        title.alerts.push(Alert {
            id,
            text: wording::of_signal(
                &signal,
                &self.pack.intake.watching.metrics,
                title.spec.language,
            ),
            signal,
            report: run_id
                .as_ref()
                .map(|run| format!("/v1/titles/{name}/reports/{run}/report.html")),
            run_id,
            raised_at: self.at,
            ended_at: None,
            until: None,
            outdated: false,
            undelivered: None,
        });
        self.announce(title, id, true);
    }

    fn announce(&self, title: &mut Title, alert: u64, is_start: bool) {
        let named = &title.spec.alerts.notify;
        let mut recipients = vec![Recipient::Bus];
        recipients.extend(named.iter().cloned().map(Recipient::Webhook));
        if named.is_empty() && self.titles.settings.webhook.is_some() {
            recipients.push(Recipient::UsualWebhook);
        }
        let notice = |to| Notice { alert, is_start, to, attempts: 0, next_try: self.at };
        title.outbox.extend(recipients.into_iter().map(notice));
    }
}

impl Title {
    pub(super) fn next_alert_id(&self) -> u64 {
        self.alerts.last().map_or(1, |alert| alert.id + 1)
    }

    /// Lets go of old alerts, and of the reports that only they needed.
    pub(super) fn tidy_alerts(&mut self) {
        let mut spare =
            self.alerts.len().saturating_sub(self.open_alerts().count() + KEPT_ENDED_ALERTS);
        self.alerts.retain(|alert| {
            let goes = spare > 0 && alert.ended_at.is_some();
            spare -= usize::from(goes);
            !goes
        });
        let window = Days::new(self.spec.window_days.into());
        let oldest = self.newest_day().and_then(|newest| newest.checked_sub_days(window));
        for alert in self.alerts.iter_mut().filter(|alert| alert.ended_at.is_some()) {
            if alert.until < oldest {
                alert.report = None;
            }
        }
        let linked = self.alerts.iter().filter(|alert| alert.report.is_some());
        let mut needed: Vec<_> = linked.filter_map(|alert| alert.run_id.as_ref()).collect();
        needed.extend(self.latest.as_ref().map(|latest| &latest.run_id));
        self.reports.retain(|run, _| needed.contains(&run));
    }
}
