//! Logged waits with their intervals, overall and by segment.

use std::collections::BTreeMap;

use super::{SegmentKind, WaitFigures, WaitSegment, WaitSource, Waits};
use crate::estimate::{Estimate, Mean, Z_95};
use crate::match_log::{Category, MatchLog, TimePrecision};
use crate::skill_history::SkillHistory;
use crate::tickets::{TicketOutcome, Tickets};

const MIN_SEGMENT_WAITS: usize = 30;
const MAX_SEGMENTS_OF_A_KIND: usize = 12;
/// Segments of a larger log come from an even sample of this many waits.
const SEGMENT_SAMPLE: usize = 300_000;
const SKILL_BAND: f64 = 200.0;
const HOURS_PER_SEGMENT: i64 = 4;

/// One wait, and the segments that it is in.
struct Row {
    wait: f32,
    region: Option<u32>,
    mode: Option<u32>,
    party_size: Option<u8>,
    skill: Option<f32>,
    at: Option<i64>,
}

/// Tickets are preferred, since only they show who gave up.
pub(super) fn measure(
    log: &MatchLog,
    history: &SkillHistory,
    tickets: Option<&Tickets>,
    match_players: usize,
    target_seconds: f64,
) -> Option<Waits> {
    let per_match = match_players as f64;
    // A handful cannot bound a 90th percentile, and a column that is nearly all zeros is a placeholder.
    let is_telling = |waits: &Waits| {
        waits.overall.count >= MIN_SEGMENT_WAITS as u64 && waits.overall.p90.value > 0.0
    };
    let of_tickets = tickets
        .and_then(|tickets| from_tickets(tickets, per_match, target_seconds))
        .filter(is_telling);
    of_tickets.or_else(|| from_log(log, history, per_match).filter(is_telling))
}

pub(super) fn is_wait(seconds: f32) -> bool {
    seconds.is_finite() && seconds >= 0.0
}

fn from_tickets(tickets: &Tickets, per_match: f64, target_seconds: f64) -> Option<Waits> {
    let waits = tickets.wait_seconds.as_ref()?;
    let gave_up = |index: usize| {
        tickets.outcome.as_ref().is_some_and(|all| all[index] == TicketOutcome::Abandoned)
    };
    let served = (0..tickets.len()).filter(|&index| is_wait(waits[index]) && !gave_up(index));
    let overall = figures(served.clone().map(|index| waits[index]).collect(), per_match)?;
    let rows: Vec<Row> = served
        .step_by(tickets.len().div_ceil(SEGMENT_SAMPLE))
        .map(|index| Row {
            wait: waits[index],
            region: id_at(&tickets.region, index),
            mode: id_at(&tickets.mode, index),
            party_size: tickets.party_size.as_ref().map(|sizes| sizes[index]),
            skill: tickets.rating.as_ref().map(|ratings| ratings[index]),
            at: Some(tickets.enqueued_at[index] as i64),
        })
        .collect();
    let abandoned_share = tickets.outcome.as_ref().and_then(|outcomes| {
        let known = outcomes.iter().filter(|&&outcome| outcome != TicketOutcome::Unknown).count();
        Estimate::share(
            (0..tickets.len()).filter(|&index| gave_up(index)).count() as f64,
            known as f64,
        )
    });
    let timed = (0..tickets.len()).filter(|&index| is_wait(waits[index]));
    let past_target = timed.clone().filter(|&index| f64::from(waits[index]) > target_seconds);
    let past_target_share =
        Estimate::share(past_target.clone().count() as f64, timed.count() as f64)
            .filter(|_| past_target.clone().any(gave_up));
    let segments = segments(&rows, &tickets.region, &tickets.mode, per_match);
    Some(Waits {
        source: WaitSource::Tickets,
        overall,
        abandoned_share,
        past_target_share,
        segments,
        bands_use_logged_rating: true,
    })
}

fn from_log(log: &MatchLog, history: &SkillHistory, per_match: f64) -> Option<Waits> {
    let waits = log.seats.wait_seconds.as_ref()?;
    let overall =
        figures(waits.iter().copied().filter(|&wait| is_wait(wait)).collect(), per_match)?;
    let varies = |ratings: &&Vec<f32>| ratings.windows(2).any(|pair| pair[0] < pair[1]);
    let logged = log.seats.rating_before.as_ref().filter(varies);
    let skills = logged.unwrap_or(&history.skill);
    let mut rows = Vec::new();
    for index in (0..log.match_count()).step_by(waits.len().div_ceil(SEGMENT_SAMPLE)) {
        rows.extend(log.seats_of_match(index).filter(|&seat| is_wait(waits[seat])).map(|seat| {
            Row {
                wait: waits[seat],
                region: id_at(&log.seats.region, seat),
                mode: id_at(&log.mode, index),
                party_size: log.seats.party_size.as_ref().map(|sizes| sizes[seat]),
                skill: Some(skills[seat]),
                at: (log.time_precision == TimePrecision::Time).then(|| log.played_at[index]),
            }
        }));
    }
    let segments = segments(&rows, &log.seats.region, &log.mode, per_match);
    Some(Waits {
        source: WaitSource::MatchLog,
        overall,
        abandoned_share: None,
        past_target_share: None,
        segments,
        bands_use_logged_rating: logged.is_some(),
    })
}

fn id_at(category: &Option<Category>, index: usize) -> Option<u32> {
    category.as_ref().map(|category| category.ids[index]).filter(|&id| id != Category::MISSING)
}

/// Bands of skill: 200 points wide on a scale like Elo's, and a power of ten wider or narrower on another.
struct Bands {
    power: i32,
}

impl Bands {
    fn of(rows: &[Row]) -> Self {
        let skills = rows.iter().filter_map(|row| row.skill).filter(|skill| skill.is_finite());
        let spread =
            skills.map(f64::from).collect::<Mean>().deviation().filter(|&spread| spread > 0.0);
        // A little is added, so that a narrow ladder on Elo's scale keeps Elo's bands.
        let power = spread.map_or(0.0, |spread| (libm::log10(spread / SKILL_BAND) + 0.3).round());
        Self { power: power as i32 }
    }

    fn width(&self) -> f64 {
        SKILL_BAND * 10_f64.powi(self.power)
    }

    fn number(&self, skill: f32) -> Option<i64> {
        skill.is_finite().then(|| (f64::from(skill) / self.width()).floor() as i64)
    }

    fn label(&self, band: i64) -> String {
        let places = (-self.power).max(0);
        let from = band as f64 * self.width();
        let to = from + self.width() - 10_f64.powi(-places);
        format!("{from:.0$}–{to:.0$}", places as usize)
    }
}

fn segments(
    rows: &[Row],
    regions: &Option<Category>,
    modes: &Option<Category>,
    per_match: f64,
) -> Vec<WaitSegment> {
    let mut segments = Vec::new();
    let mut split =
        |kind: SegmentKind, key: &dyn Fn(&Row) -> Option<i64>, label: &dyn Fn(i64) -> String| {
            for (key, waits) in largest_groups(rows, key) {
                segments.extend(figures(waits, per_match).map(|waits| WaitSegment {
                    kind,
                    label: label(key),
                    waits,
                }));
            }
        };
    if let Some(regions) = regions {
        split(SegmentKind::Region, &|row| row.region.map(i64::from), &|id| short_name(regions, id));
    }
    if let Some(modes) = modes {
        split(SegmentKind::Mode, &|row| row.mode.map(i64::from), &|id| short_name(modes, id));
    }
    split(SegmentKind::PartySize, &|row| row.party_size.map(i64::from), &|size| size.to_string());
    let bands = Bands::of(rows);
    split(SegmentKind::SkillBand, &|row| bands.number(row.skill?), &|band| bands.label(band));
    split(
        SegmentKind::HourUtc,
        &|row| row.at.map(|at| at.rem_euclid(86_400) / 3600 / HOURS_PER_SEGMENT),
        &|part| {
            format!("{:02}–{:02}", part * HOURS_PER_SEGMENT, (part + 1) * HOURS_PER_SEGMENT - 1)
        },
    );
    segments
}

fn short_name(category: &Category, id: i64) -> String {
    category.names.name(id as u32).chars().take(80).collect()
}

/// The largest groups, in the order of their keys. A lone group only repeats the overall figures.
fn largest_groups(rows: &[Row], key: &dyn Fn(&Row) -> Option<i64>) -> Vec<(i64, Vec<f32>)> {
    let mut groups: BTreeMap<i64, Vec<f32>> = BTreeMap::new();
    for row in rows {
        if let Some(key) = key(row) {
            groups.entry(key).or_default().push(row.wait);
        }
    }
    if groups.len() < 2 {
        return Vec::new();
    }
    let mut groups: Vec<_> =
        groups.into_iter().filter(|(_, waits)| waits.len() >= MIN_SEGMENT_WAITS).collect();
    groups.sort_by_key(|(_, waits)| std::cmp::Reverse(waits.len()));
    groups.truncate(MAX_SEGMENTS_OF_A_KIND);
    groups.sort_by_key(|(key, _)| *key);
    groups
}

/// The 90th percentile of waits that come `per_match` to a match. `None` when there are too few.
pub(crate) fn p90(waits: impl Iterator<Item = f32>, per_match: f64) -> Option<Estimate> {
    let figures = figures(waits.filter(|&wait| is_wait(wait)).collect(), per_match)?;
    (figures.count >= MIN_SEGMENT_WAITS as u64).then_some(figures.p90)
}

/// The players of one match stop waiting together, so the intervals count each match's worth of waits as one.
fn figures(mut waits: Vec<f32>, per_match: f64) -> Option<WaitFigures> {
    if waits.is_empty() {
        return None;
    }
    let count = waits.len() as f64;
    let independent = (count / per_match).max(1.0);
    let mean = waits.iter().map(|&wait| f64::from(wait)).sum::<f64>() / count;
    let variance = waits.iter().map(|&wait| (f64::from(wait) - mean).powi(2)).sum::<f64>() / count;
    let mean = Estimate::normal(mean, (variance / independent).sqrt());
    let mut quantile = |share: f64| {
        let margin = Z_95 * (share * (1.0 - share) / independent).sqrt();
        let [low, value, high] =
            [share - margin, share, share + margin].map(|at| order_statistic(&mut waits, at));
        Estimate { value, low, high }
    };
    let median = quantile(0.5);
    let p90 = quantile(0.9);
    Some(WaitFigures {
        count: count as u64,
        mean: Estimate { low: mean.low.max(0.0), ..mean },
        median,
        p90,
    })
}

/// The least value that `share` of the values do not exceed. There must be one.
pub(super) fn order_statistic(values: &mut [f32], share: f64) -> f64 {
    let rank = ((share * values.len() as f64).ceil() as usize).clamp(1, values.len());
    f64::from(*values.select_nth_unstable_by(rank - 1, f32::total_cmp).1)
}
