//! How two sides differ in other ways than the change.

use super::clusters::MIN_DAYS;
use super::findings::Warning;
use super::sides::{By, DAY, Side, Sides};
use crate::estimate::Mean;
use crate::match_log::{Category, MatchLog};
use crate::quality::{self, Yardstick, shortened};

/// Arms, or the matches a day of two periods, differ when one is this many times the other.
const MAX_SIZE_RATIO: f64 = 1.25;
/// Periods of which one holds this many times the matches of the other are not like for like.
const MAX_PERIOD_RATIO: f64 = 2.0;
/// In standard deviations of skill.
const MAX_SKILL_GAP: f64 = 0.2;
/// In Elo points.
const MIN_SKILL_GAP: f64 = 20.0;
const MAX_SHARE_GAP: f64 = 0.1;
const MIN_SHARE_SEEN_BEFORE: f64 = 0.5;
/// A gap must also be this many standard errors wide.
const STANDARD_ERRORS: f64 = 3.0;

pub(super) fn find(log: &MatchLog, yardstick: &Yardstick, sides: &Sides) -> Vec<Warning> {
    let mut warnings = Vec::new();
    if matches!(sides.by, By::Date(_)) {
        warnings.push(Warning::NoExperiment);
        warnings.extend(traffic(log, sides));
        warnings.extend(other_players(log, sides));
    }
    if sides.both().iter().any(|side| side.days(log).unwrap_or(0) < MIN_DAYS) {
        warnings.push(Warning::FewDays);
    }
    warnings.extend(sizes(sides));
    warnings.extend(skill(yardstick, sides));
    warnings.extend(experience(log, sides));
    for field in ["region", "mode", "platform"] {
        if !matches!(&sides.by, By::Field(compared) if compared.eq_ignore_ascii_case(field)) {
            warnings.extend(mix(log, sides, field));
        }
    }
    if !yardstick.hindsight.uses_logged_rating() {
        warnings.push(Warning::NoLoggedRating);
    }
    warnings
}

fn sizes(sides: &Sides) -> Option<Warning> {
    let [a, b] = sides.both().map(|side| side.matches.len());
    let limit = if matches!(sides.by, By::Date(_)) { MAX_PERIOD_RATIO } else { MAX_SIZE_RATIO };
    let is_sure = a.abs_diff(b) as f64 > STANDARD_ERRORS * ((a + b) as f64).sqrt();
    (is_sure && a.max(b) as f64 > limit * a.min(b) as f64).then_some(Warning::UnequalSizes { a, b })
}

fn traffic(log: &MatchLog, sides: &Sides) -> Option<Warning> {
    let [a, b] = sides.both().map(|side| {
        let [first, last] = side.span(log).map(|time| time.div_euclid(DAY));
        side.matches.len() as f64 / (last - first + 1) as f64
    });
    (a.max(b) > MAX_SIZE_RATIO * a.min(b)).then_some(Warning::UnequalTraffic { a, b })
}

fn other_players(log: &MatchLog, sides: &Sides) -> Option<Warning> {
    let mut played_before = vec![false; log.players.len()];
    for seat in sides.a.seats() {
        played_before[log.seat_player[seat] as usize] = true;
    }
    let seen = sides.b.seats().map(|seat| f64::from(played_before[log.seat_player[seat] as usize]));
    let share = seen.collect::<Mean>().value()?;
    (share < MIN_SHARE_SEEN_BEFORE).then_some(Warning::OtherPlayers { share })
}

fn skill(yardstick: &Yardstick, sides: &Sides) -> Option<Warning> {
    let skills = sides
        .both()
        .map(|side| side.seats().map(|seat| yardstick.skill(seat).value).collect::<Mean>());
    let a = skills[0].value()?;
    let b = skills[1].value()?;
    let deviation = skills[0].deviation()?.min(skills[1].deviation()?);
    let limit = (deviation * MAX_SKILL_GAP.max(chance_gap(sides))).max(MIN_SKILL_GAP);
    ((a - b).abs() > limit).then_some(Warning::UnlikeSkill { a, b })
}

/// Newcomers cannot be told in the log's opening, so it is left out.
fn experience(log: &MatchLog, sides: &Sides) -> Option<Warning> {
    let is_early = quality::early_seats(log, quality::FIRST_MATCHES);
    let first_seat = log.seats_of_match(quality::end_of_opening(log)).start;
    let share = |side: &Side| {
        let seats = side.seats().filter(|&seat| seat >= first_seat);
        seats.map(|seat| f64::from(is_early[seat])).collect::<Mean>().value()
    };
    let a = share(&sides.a)?;
    let b = share(&sides.b)?;
    shares_differ(sides, a, b).then_some(Warning::UnlikeExperience { a, b })
}

/// The value of `field` whose share differs most.
fn mix(log: &MatchLog, sides: &Sides, field: &str) -> Option<Warning> {
    let labels = log.seat_labels(field)?;
    let [of_a, of_b] = sides.both().map(|side| {
        let mut shares = vec![0.0; labels.names.len()];
        let one_seat = 1.0 / side.seats().count() as f64;
        for id in side.seats().map(|seat| labels.ids[seat]).filter(|&id| id != Category::MISSING) {
            shares[id as usize] += one_seat;
        }
        shares
    });
    let gap = |id: usize| f64::abs(of_a[id] - of_b[id]);
    let id =
        (0..labels.names.len()).max_by(|&first, &second| gap(first).total_cmp(&gap(second)))?;
    let value = shortened(labels.names.name(id as u32));
    let warning = Warning::UnlikeMix { field: field.into(), value, a: of_a[id], b: of_b[id] };
    shares_differ(sides, of_a[id], of_b[id]).then_some(warning)
}

fn shares_differ(sides: &Sides, a: f64, b: f64) -> bool {
    (a - b).abs() > MAX_SHARE_GAP.max(chance_gap(sides) / 2.0)
}

/// The gap, in standard deviations, that the numbers of matches allow by chance.
fn chance_gap(sides: &Sides) -> f64 {
    STANDARD_ERRORS
        * sides.both().iter().map(|side| 1.0 / side.matches.len() as f64).sum::<f64>().sqrt()
}
