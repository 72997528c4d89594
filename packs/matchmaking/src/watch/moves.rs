//! Finds a figure that has got worse, and tells when it has recovered.
//!
//! A test on daily figures allows for weekdays and for looking every night. What it finds must then hold in the
//! comparison that `--compare` makes, which also gives the sizes that an alert states.

use std::ops::Range;

use chrono::NaiveDate;
use questline_core::watch::{Segment, Signal, SignalKind, Spell};

use super::daily::{Baseline, Daily, Excess};
use super::metric::{Metric, change};
use super::scope::{Part, Scope, long_wait};
use super::window::{DAY, date_of};
use crate::comparison::Change;
use crate::estimate::Mean;
use crate::match_log::{Category, TimePrecision};
use crate::rating::replay::ELO_PER_LOGIT;

/// The chance with which one look at one figure of a steady title may pass the daily test.
const CHANCE: f64 = 0.0002;
const LONGEST_RISE_DAYS: usize = 28;
const LONGEST_BASELINE_DAYS: usize = 56;
/// Of the days that may be a change's first, this many are put to the comparison.
const STARTS_TRIED: usize = 3;
const FEWEST_A_DAY: usize = 5;
/// A figure has recovered when less than this share of its excess is left.
const SHARE_LEFT: f64 = 1.0 / 3.0;
/// Recovery is judged on enough days for the excess to be this many errors wide.
const ERRORS_TO_SEE_RECOVERY: f64 = 4.0;
/// An excess that corrected files have shrunk to fewer errors than this never was.
const ERRORS_TO_STAND: f64 = 2.0;
const SEGMENT_FIELDS: [&str; 5] = ["region", "mode", "platform", "map", "arm"];
const MOST_SEGMENTS_A_FIELD: usize = 8;

/// What became of an open alert.
#[derive(Debug, PartialEq)]
pub(super) enum Standing {
    Holds,
    Recovered,
    /// The days before it have left the window.
    Outdated,
}

/// The seats that have, or lack, one label.
#[derive(Clone, Copy)]
struct Slice<'a> {
    field: &'static str,
    labels: &'a Category,
    id: u32,
    has_it: bool,
}

impl Slice<'_> {
    fn segment(&self) -> Segment {
        Segment { field: self.field.to_owned(), value: self.labels.names.name(self.id).to_owned() }
    }
}

/// A change that passed both tests.
struct Found {
    start: i64,
    change: Change,
    /// Its errors, as a multiple of those needed.
    strength: f64,
}

pub(super) struct Moves<'a> {
    scope: &'a Scope<'a>,
    /// Days are counted back from here, so that the newest is a whole one wherever a file was cut.
    end: i64,
    /// Each day's number, and its matches. The newest is -1.
    days: Vec<(i64, Part)>,
    fields: Vec<(&'static str, Category)>,
    /// A wait is long when it is above the whole window's 90th percentile.
    long_wait: Option<f32>,
}

impl<'a> Moves<'a> {
    pub(super) fn new(scope: &'a Scope<'a>) -> Option<Self> {
        let log = scope.log;
        let step = if log.time_precision == TimePrecision::Time { 3600 } else { DAY };
        let end = (scope.newest()?.div_euclid(step) + 1) * step;
        let first = (log.played_at[0] - end).div_euclid(DAY);
        let part_of = |number| scope.during(end + number * DAY..end + (number + 1) * DAY);
        let labelled = |field| Some((field, log.seat_labels(field)?));
        let all_waits = scope.waits(&scope.during(log.played_at[0]..end));
        Some(Self {
            scope,
            end,
            days: (first..0).map(|number| (number, part_of(number))).collect(),
            fields: SEGMENT_FIELDS.into_iter().filter_map(labelled).collect(),
            long_wait: long_wait(all_waits).map(|wait| wait.value as f32),
        })
    }

    fn times(&self, number: i64) -> Range<i64> {
        self.end + number * DAY..self.end + (number + 1) * DAY
    }

    /// The date that most of a day lies on.
    fn date(&self, number: i64) -> NaiveDate {
        date_of(self.times(number).start + DAY / 2 - 1)
    }

    /// The largest values of each field that has several.
    fn slices(&self) -> Vec<Slice<'_>> {
        let mut slices = Vec::new();
        for (field, labels) in self.fields.iter().filter(|(_, labels)| labels.names.len() > 1) {
            let mut counts = vec![0_usize; labels.names.len()];
            for &id in labels.ids.iter().filter(|&&id| id != Category::MISSING) {
                counts[id as usize] += 1;
            }
            let mut ids: Vec<u32> = (0..counts.len() as u32).collect();
            ids.sort_by_key(|&id| std::cmp::Reverse(counts[id as usize]));
            let slice = |id| Slice { field, labels, id, has_it: true };
            slices.extend(ids.into_iter().take(MOST_SEGMENTS_A_FIELD).map(slice));
        }
        slices
    }

    fn narrowed(&self, part: Part, slice: Option<Slice>) -> Part {
        let Some(Slice { labels, id, has_it, .. }) = slice else { return part };
        self.scope.narrowed(part, |seat| (labels.ids[seat] == id) == has_it)
    }

    /// Values whose mean rises as the metric gets worse.
    fn observations(&self, metric: Metric, part: &Part) -> Vec<f32> {
        let Scope { log, yardstick, stays, .. } = self.scope;
        let matches = part.side.matches.iter().map(|&index| index as usize);
        let seats = &part.side.seats;
        match metric {
            Metric::Lopsided => matches.map(|index| yardstick.lopsided(index) as f32).collect(),
            Metric::Spread => {
                let spread = |index| yardstick.hindsight.judgement(index).spread;
                matches.map(|index| spread(index) * ELO_PER_LOGIT as f32).collect()
            }
            Metric::Wait => {
                let is_long = |wait| Some(f32::from(wait > self.long_wait?));
                self.scope.waits(part).into_iter().filter_map(is_long).collect()
            }
            Metric::Quit => {
                let quit = |&seat: &u32| log.seats.has_quit(seat as usize).map(f32::from);
                seats.iter().filter_map(quit).collect()
            }
            Metric::Stay => stays.outcomes(seats).into_iter().map(|stayed| 1.0 - stayed).collect(),
        }
    }

    /// The square root of each day's mean. A share's variance grows with its level, and its root's hardly does.
    fn series(&self, metric: Metric, slice: Option<Slice>) -> Vec<Daily> {
        let mut all = Mean::default();
        let mut means = Vec::new();
        for (number, part) in &self.days {
            let whole = Part { side: part.side.clone(), times: part.times.clone() };
            let values = self.observations(metric, &self.narrowed(whole, slice));
            if values.len() >= FEWEST_A_DAY {
                values.iter().for_each(|&value| all.add(value.into()));
                let sum: f64 = values.iter().map(|&value| f64::from(value)).sum();
                means.push((*number, sum / values.len() as f64, values.len() as f64));
            }
        }
        let Some((level, deviation)) = all.value().zip(all.deviation()) else { return Vec::new() };
        let variance_of_one = deviation * deviation / (4.0 * level.max(1e-9));
        let daily = |(number, mean, count): (i64, f64, f64)| Daily {
            number,
            value: mean.sqrt(),
            variance: variance_of_one / count,
        };
        means.into_iter().map(daily).collect()
    }

    /// The days before a place in the series, but those on which an alert held.
    fn earlier_days(&self, before: &[Daily], spells: &[&Spell]) -> Vec<Daily> {
        let was_alert = |date: NaiveDate| {
            spells.iter().any(|spell| {
                spell.until.is_some_and(|until| (spell.signal.since..=until).contains(&date))
            })
        };
        let mut days = before.to_vec();
        days.retain(|day| !was_alert(self.date(day.number)));
        days.split_off(days.len().saturating_sub(LONGEST_BASELINE_DAYS))
    }

    /// A new alert's signal, if the metric got worse overall or in one segment. `spells` are its earlier alerts.
    pub(super) fn find(&self, metric: Metric, spells: &[&Spell]) -> Option<Signal> {
        let slices = self.slices();
        let chance_of_slice = CHANCE / slices.len().max(1) as f64;
        let overall = self.find_in(metric, None, CHANCE, spells);
        let in_slice =
            |&slice| Some((slice, self.find_in(metric, Some(slice), chance_of_slice, spells)?));
        let strongest = slices
            .iter()
            .filter_map(in_slice)
            .filter(|(slice, found)| self.is_confined(metric, *slice, found.start, spells))
            .max_by(|a, b| a.1.strength.total_cmp(&b.1.strength));
        let (segment, found) = match strongest {
            Some((slice, found)) => (Some(slice.segment()), found),
            None => (None, overall?),
        };
        Some(Signal {
            metric: metric.name().to_owned(),
            since: self.date(found.start),
            seen: self.date(-1),
            kind: SignalKind::Moved { change: change(&found.change), segment },
        })
    }

    fn find_in(
        &self,
        metric: Metric,
        slice: Option<Slice>,
        chance: f64,
        spells: &[&Spell],
    ) -> Option<Found> {
        let series = self.series(metric, slice);
        let last_ended = spells.iter().filter_map(|spell| spell.until).max();
        let mut candidates = Vec::new();
        for place in series.len().saturating_sub(LONGEST_RISE_DAYS)..series.len() {
            let (before, since) = series.split_at(place);
            let earlier = self.earlier_days(before, spells);
            let Some(baseline) = Baseline::of(&earlier) else { continue };
            let Some(excess) = baseline.excess(since) else { continue };
            let strength = excess.errors() / baseline.errors_needed(chance);
            let is_new = last_ended < Some(self.date(since[0].number));
            if strength > 1.0 && is_new && !has_recovered(&baseline, since, excess) {
                candidates.push((excess.errors(), strength, earlier, since));
            }
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        candidates.into_iter().take(STARTS_TRIED).find_map(|(_, strength, earlier, since)| {
            let change = self.confirmed(metric, slice, &earlier, since)?;
            Some(Found { start: since[0].number, change, strength })
        })
    }

    /// The comparison of some days with earlier ones of the same weekdays, if it shows a change worth an alert.
    fn confirmed(
        &self,
        metric: Metric,
        slice: Option<Slice>,
        earlier: &[Daily],
        since: &[Daily],
    ) -> Option<Change> {
        let is_like = |day: &&Daily| since.iter().any(|later| (later.number - day.number) % 7 == 0);
        let sides = [earlier.iter().filter(is_like).collect(), since.iter().collect::<Vec<_>>()];
        let parts = sides.map(|days| {
            let times = days.iter().map(|day| self.times(day.number)).collect();
            self.narrowed(self.scope.part(times), slice)
        });
        let changes = self.scope.compare(self.times(since[0].number).start, parts);
        let (_, change) = changes.into_iter().find(|(compared, _)| *compared == metric)?;
        let size = metric.worse() * change.difference.value;
        let is_clear = !change.difference.contains(0.0);
        (is_clear && size >= metric.least_change(change.a.value)).then_some(change)
    }

    /// The excess from a day on, if it can be judged.
    fn excess_from(
        &self,
        metric: Metric,
        slice: Slice,
        start: i64,
        spells: &[&Spell],
    ) -> Option<Excess> {
        let series = self.series(metric, Some(slice));
        let (before, since) = series.split_at(series.partition_point(|day| day.number < start));
        Baseline::of(&self.earlier_days(before, spells))?.excess(since)
    }

    /// Whether a segment changed clearly more than all the rest.
    fn is_confined(&self, metric: Metric, slice: Slice, start: i64, spells: &[&Spell]) -> bool {
        let inside = self.excess_from(metric, slice, start, spells);
        let outside = self.excess_from(metric, Slice { has_it: false, ..slice }, start, spells);
        inside.zip(outside).is_some_and(|(inside, outside)| {
            let gap = inside.value - outside.value;
            gap > 0.5 * inside.value && gap > 3.0 * libm::hypot(inside.error, outside.error)
        })
    }

    /// Whether an open alert still holds.
    pub(super) fn standing(&self, metric: Metric, open: &Signal, spells: &[&Spell]) -> Standing {
        let segment = match &open.kind {
            SignalKind::Moved { segment, .. } => segment.as_ref(),
            _ => None,
        };
        let slice = self.slices().into_iter().find(|slice| Some(&slice.segment()) == segment);
        let series = self.series(metric, slice);
        let days_before = |date| series.partition_point(|day| self.date(day.number) < date);
        let (before, since) = series.split_at(days_before(open.since));
        let baseline = Baseline::of(&self.earlier_days(before, spells));
        let Some(baseline) = baseline.filter(|_| slice.is_some() == segment.is_some()) else {
            return Standing::Outdated;
        };
        let at_first = since.partition_point(|day| self.date(day.number) <= open.seen);
        match baseline.excess(&since[..at_first]) {
            Some(excess)
                if excess.errors() > ERRORS_TO_STAND
                    && !has_recovered(&baseline, since, excess) =>
            {
                Standing::Holds
            }
            _ => Standing::Recovered,
        }
    }
}

/// Whether the newest days have lost most of an excess. It takes two days, or more where days say little.
fn has_recovered(baseline: &Baseline, since: &[Daily], excess: Excess) -> bool {
    let newest = |days: usize| baseline.excess(&since[since.len() - days..]);
    let is_telling = |lately: &Excess| excess.value >= ERRORS_TO_SEE_RECOVERY * lately.error;
    let mut spans = (2..since.len()).filter_map(newest);
    let lately = spans.clone().find(is_telling).or_else(|| spans.nth(5));
    lately.is_some_and(|lately| lately.value < SHARE_LEFT * excess.value)
}
