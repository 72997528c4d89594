//! Keeps a match's result out of what is meant to be known before it.

use std::cmp::Ordering;

use crate::log::columns::finder::{Columns, shorten};
use crate::log::columns::keys::{is_one_of, key};
use crate::log::columns::side_names::WINNERS;
use crate::log::columns::vocabulary::{RATING_BEFORE, SIDE_RATINGS};
use crate::log::raw_log::{NONE, Spellings};
use crate::log::summary::ReadSummary;
use crate::log::warning::Warning;
use crate::match_log::{Category, MatchLog};

/// A common label that wins, or loses, this share of its decided matches was given after the match.
const TELLING_SHARE: f64 = 0.95;
const MIN_DECIDED: u32 = 10;
/// Ratings leak when this share of the telling changes say so, by this many standard errors.
const LEAKING_SHARE: f64 = 0.6;
const LEAKING_Z: f64 = 3.0;
/// Ratings that stay the same through this many matches were joined on afterwards.
const MIN_RETURNS: u64 = 100;

/// Calls `visit` with each match, its teams, and whether each did better than the middle of its match.
fn each_result(log: &MatchLog, mut visit: impl FnMut(usize, usize, Ordering)) {
    for index in 0..log.match_count() {
        let teams = log.teams_of(index);
        let total: u64 = log.team_rank[teams.clone()].iter().map(|&rank| u64::from(rank)).sum();
        for team in teams.clone() {
            visit(index, team, total.cmp(&(u64::from(log.team_rank[team]) * teams.len() as u64)));
        }
    }
}

/// Sets the log's team labels, with `NO_SIDE` for each that is no side. `given` has the file's, by team.
pub(crate) fn label_teams(
    log: &mut MatchLog,
    labels: &Spellings,
    given: &[u32],
    has_sides: &[bool],
    warnings: &mut Vec<Warning>,
) {
    let own_name = |team| log.players.name(log.roster(team)[0]);
    let mut is_side = Vec::with_capacity(given.len());
    for (index, &has_sides) in has_sides.iter().enumerate() {
        let is_named_apart = |team: usize| {
            given[team] != NONE
                && (log.roster(team).len() > 1
                    || !labels.name(given[team]).eq_ignore_ascii_case(own_name(team)))
        };
        let is_sided = has_sides && log.teams_of(index).any(is_named_apart);
        is_side.extend(log.teams_of(index).map(|_| is_sided));
    }
    if let Some(label) = telling_label(log, labels, given, &is_side) {
        warnings.push(Warning::LabelTellsResult { label: shorten(label) });
        is_side.fill(false);
    }
    let name =
        |team: usize| if given[team] == NONE { own_name(team) } else { labels.name(given[team]) };
    if is_side.contains(&false) {
        let mut names = Category::default();
        names.ids = (0..given.len()).map(|team| names.names.intern(name(team))).collect();
        log.team_names = Some(names);
    }
    let side = |(&label, is_side)| if is_side { labels.name(label) } else { MatchLog::NO_SIDE };
    log.team_label =
        given.iter().zip(is_side).map(|team| log.team_labels.intern(side(team))).collect();
}

fn telling_label<'a>(
    log: &MatchLog,
    labels: &'a Spellings,
    given: &[u32],
    is_side: &[bool],
) -> Option<&'a str> {
    let mut records = vec![(0_u32, 0_u32); labels.names().len()];
    each_result(log, |_, team, result| {
        if is_side[team] {
            let (wins, losses) = &mut records[given[team] as usize];
            *wins += u32::from(result.is_gt());
            *losses += u32::from(result.is_lt());
        }
    });
    let tells = |&(label, &(wins, losses)): &(&str, &(u32, u32))| {
        let decided = wins + losses;
        let is_common = decided >= MIN_DECIDED && 4 * decided as usize >= log.match_count();
        let is_named_so =
            label.len() > 1 && (is_one_of(label, WINNERS[0]) || is_one_of(label, &["win", "won"]));
        (is_named_so && wins > 0 && losses == 0)
            || (is_common && f64::from(wins.max(losses)) >= TELLING_SHARE * f64::from(decided))
    };
    let telling = labels.names().zip(&records).filter(tells);
    telling.max_by_key(|&(label, (wins, _))| (wins, label)).map(|(label, _)| label)
}

pub(crate) fn claims_pre_match(columns: &Columns<'_>, summary: &ReadSummary) -> bool {
    let says_so = |name: &String| {
        let name = key(name);
        ["before", "pre", "old", "start", "initial"].iter().any(|word| name.contains(word))
    };
    [&RATING_BEFORE, &SIDE_RATINGS[0]].into_iter().any(|field| {
        let names = summary.columns.get(field.name);
        columns.mapped(field).is_some() || names.is_some_and(|names| names.iter().any(says_so))
    })
}

pub(crate) fn screen_ratings(
    log: &mut MatchLog,
    summary: &mut ReadSummary,
    claims_pre_match: bool,
) {
    let Some(mut ratings) = log.seats.rating_before.take() else { return };
    let placeholders = blank_placeholders(&mut ratings);
    if placeholders > 0 {
        summary.warnings.push(Warning::PlaceholderRatings { count: placeholders });
    }
    let Changes { with_own_result: own, backwards, returns, moved } = Changes::of(log, &ratings);
    if own.is_telling() {
        summary.warnings.push(Warning::PostMatchRating { agreeing: own.hits, changes: own.all });
    } else if backwards.is_telling() {
        let against = backwards.hits;
        let changes = backwards.all;
        summary.warnings.push(Warning::RatingsRunBackwards { against, changes });
    } else if returns >= MIN_RETURNS && moved == 0 && !claims_pre_match {
        summary.warnings.push(Warning::FixedRatings);
    } else if ratings.iter().any(|rating| !rating.is_nan()) {
        log.seats.rating_before = Some(ratings);
    }
}

/// Blanks ratings of 0 and -1, if they stand apart from the real ones. Returns how many.
pub(crate) fn blank_placeholders(ratings: &mut [f32]) -> u64 {
    let is_placeholder = |rating: f32| rating == 0.0 || rating == -1.0;
    let real = || ratings.iter().filter(|rating| !rating.is_nan() && !is_placeholder(**rating));
    let mean = real().map(|&rating| f64::from(rating)).sum::<f64>() / real().count().max(1) as f64;
    let near_zero = real().filter(|&&rating| f64::from(rating) <= (mean / 10.0).max(1.0)).count();
    let placeholders = ratings.iter().filter(|&&rating| is_placeholder(rating)).count();
    if placeholders <= near_zero {
        return 0;
    }
    for rating in ratings.iter_mut().filter(|rating| is_placeholder(**rating)) {
        *rating = f32::NAN;
    }
    placeholders as u64
}

#[derive(Default)]
struct Tally {
    hits: u64,
    all: u64,
}

impl Tally {
    fn add(&mut self, is_hit: bool) {
        self.hits += u64::from(is_hit);
        self.all += 1;
    }

    fn is_telling(&self) -> bool {
        let hits = self.hits as f64;
        let all = self.all as f64;
        self.all > 0 && hits >= LEAKING_SHARE * all && 2.0 * hits - all >= LEAKING_Z * all.sqrt()
    }
}

/// How players' ratings move from each of their matches to the next.
#[derive(Default)]
struct Changes {
    /// Between a win and a loss, a pre-match rating moves with the first result, and a post-match one with the second.
    with_own_result: Tally,
    /// Between two wins that share a time, a rating falls only if they are in the wrong order.
    backwards: Tally,
    /// How often a rated player came back, and how often with another rating.
    returns: u64,
    moved: u64,
}

impl Changes {
    fn of(log: &MatchLog, ratings: &[f32]) -> Self {
        let mut previous = vec![(f32::NAN, Ordering::Equal, 0); log.players.len()];
        let mut changes = Self::default();
        each_result(log, |index, team, result| {
            for seat in log.seats_of(team) {
                let now = (ratings[seat], result, log.played_at[index]);
                let (rating, earlier, time) =
                    std::mem::replace(&mut previous[log.seat_player[seat] as usize], now);
                let Some(change) = ratings[seat].partial_cmp(&rating) else { continue };
                changes.returns += 1;
                changes.moved += u64::from(change.is_ne());
                if change.is_eq() || result.is_eq() {
                    continue;
                }
                if earlier == result.reverse() {
                    changes.with_own_result.add(change == result);
                } else if earlier == result && time == log.played_at[index] {
                    changes.backwards.add(change != result);
                }
            }
        });
        changes
    }
}
