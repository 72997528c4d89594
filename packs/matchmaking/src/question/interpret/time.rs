//! The days that a question chooses, and the day at which it compares.

use super::interpreter::Interpreter;
use crate::question::gap::Gap;
use crate::question::period::Period;
use crate::question::plan::{Metric, Split};
use crate::question::terms::{Meaning, Term};
use crate::question::vocabulary::{ARM, Cue, Hint, PATCH};

impl Interpreter<'_> {
    pub(super) fn read_dates(&mut self) {
        let mut dates = Vec::new();
        for (index, term) in self.terms.iter().enumerate() {
            if let Meaning::Date(period) = term.meaning {
                dates.push((period, self.lead(index)));
            }
        }
        dates.dedup_by(|later, earlier| later.0 == earlier.0 && later.0.is_one_day());
        let asks_change = self.names_event() || self.speaks_of_change();
        let splits = asks_change && self.plan.compare.is_none() && !self.is_about_ratings();
        match dates[..] {
            [] => {}
            [_] if asks_change && matches!(self.plan.compare, Some(Split::Date(_))) => {}
            [(period, lead)] if splits => self.split_at(period, lead),
            // An experiment runs on from the day that it was launched.
            [(period, _)] if self.names_event() && period.is_one_day() => {
                self.keep_days(period, Some(Cue::Since));
            }
            [(period, lead)] => self.keep_days(period, lead),
            [(a, _), (b, _)] if splits => self.split_between(a, b),
            [(a, Some(Cue::After)), (b, Some(Cue::Before))] => {
                self.keep_days(a, Some(Cue::After));
                self.keep_days(b, Some(Cue::Before));
            }
            [(a, lead), (b, None)]
                if lead != Some(Cue::Since) && self.lists_dates() && are_apart(a, b) =>
            {
                self.gaps.push(Gap::SeparatePeriods);
            }
            [(a, _), (b, _)] => {
                self.keep_days(
                    Period { first: a.first.min(b.first), last: a.last.max(b.last) },
                    None,
                );
            }
            _ => self.gaps.push(Gap::NeedsDate),
        }
    }

    /// "January and April" is a list, while a dash between them makes a range.
    fn lists_dates(&self) -> bool {
        let is_date = |term: &Term| matches!(term.meaning, Meaning::Date(_));
        !self.terms.windows(2).any(|pair| pair.iter().all(is_date))
    }

    fn keep_days(&mut self, period: Period, lead: Option<Cue>) {
        let (from, to) = match lead {
            Some(Cue::Since) => (Some(period.first), None),
            Some(Cue::After) => (period.last.succ_opt(), None),
            Some(Cue::Before) => (None, period.first.pred_opt()),
            Some(Cue::Until) => (None, Some(period.last)),
            _ => (Some(period.first), Some(period.last)),
        };
        self.plan.from = self.plan.from.or(from);
        self.plan.to = self.plan.to.or(to);
    }

    fn split_at(&mut self, period: Period, lead: Option<Cue>) {
        let mut day = period.first;
        if !period.is_one_day() {
            match lead {
                _ if self.names_event() => {
                    self.gaps.push(Gap::AssumedDate { date: day.to_string() })
                }
                Some(Cue::After) => day = period.last.succ_opt().unwrap_or(day),
                Some(Cue::Since | Cue::Before) => {}
                // In "fairer than in January", the period is the earlier side.
                Some(Cue::Compare) => {
                    day = period.last.succ_opt().unwrap_or(day);
                    self.keep_days(period, Some(Cue::Since));
                }
                _ if self.contents.days.is_some_and(|days| days.last <= period.last) => {}
                _ => self.keep_days(period, Some(Cue::Until)),
            }
        }
        self.plan.compare = Some(Split::Date(day));
    }

    /// Two periods can be compared when one follows the other.
    fn split_between(&mut self, a: Period, b: Period) {
        let [earlier, later] = if a.first <= b.first { [a, b] } else { [b, a] };
        let whole = Period { first: earlier.first, last: later.last };
        if earlier.last.succ_opt() == Some(later.first) {
            self.plan.compare = Some(Split::Date(later.first));
        } else if self.has(Cue::Since) && earlier != later {
            self.assume_middle(whole);
        } else {
            return self.gaps.push(Gap::NeedsDate);
        }
        self.keep_days(whole, None);
    }

    fn assume_middle(&mut self, period: Period) {
        self.plan.compare = Some(Split::Date(period.middle()));
        self.gaps.push(Gap::AssumedDate { date: period.middle().to_string() });
    }

    /// Without a date, the log's arms or patches may still say what changed.
    pub(super) fn read_undated_change(&mut self) {
        if self.plan.compare.is_some() || self.gaps.contains(&Gap::NeedsDate) {
            return;
        }
        let speaks_of_time = self.has(Cue::After) || self.has(Cue::Before) || self.has(Cue::Since);
        let ends_in_before = self.lead(self.terms.len()) == Some(Cue::Before);
        let is_better_now =
            self.has(Cue::Now) && self.has_hint(Hint::Comparative) && self.plan.by.is_none();
        if self.names_event() || is_better_now || (ends_in_before && self.speaks_of_change()) {
            let may_be_a_test = !self.names_field(PATCH) && !speaks_of_time && !is_better_now;
            match (self.contents.values(ARM), self.contents.values(PATCH)) {
                ([_, _], _) if may_be_a_test => self.compare_all(ARM),
                (_, [.., previous, latest]) if self.names_field(PATCH) => {
                    self.compare_groups(PATCH, previous, latest);
                }
                _ => self.gaps.push(Gap::NeedsDate),
            }
        } else if (self.has(Cue::Trend) || self.is_past_change()) && self.is_about_a_rate() {
            let Some(days) = self.contents.days else { return self.gaps.push(Gap::NoTimes) };
            let first = self.plan.from.unwrap_or(days.first).max(days.first);
            let last = self.plan.to.unwrap_or(days.last).min(days.last);
            match self.has(Cue::Trend) {
                true => self.plan.compare = Some(Split::Date(Period { first, last }.middle())),
                false => self.assume_middle(Period { first, last }),
            }
        }
    }

    /// A player's page and the drift of ratings already run over time.
    fn is_about_a_rate(&self) -> bool {
        self.plan.player.is_none() && !self.plan.metrics.contains(&Metric::Drift)
    }
}

/// Whether any day lies between two periods.
fn are_apart(a: Period, b: Period) -> bool {
    (a.first.max(b.first) - a.last.min(b.last)).num_days() > 1
}
