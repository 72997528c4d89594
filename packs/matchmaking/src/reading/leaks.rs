//! Keeps a match's result out of what is meant to be known before it.

use std::cmp::Ordering;

use super::columns::shorten;
use super::draft::{NONE, Spellings};
use super::side_names::WINNERS;
use super::summary::{Reading, Warning};
use super::vocabulary::is_one_of;
use crate::match_log::{Category, MatchLog};

/// A common label that wins, or loses, this share of its decided matches was given after the match.
const TELLING_SHARE: f64 = 0.95;
const MIN_DECIDED: u32 = 10;
/// Ratings are post-match when this share of the telling changes say so, by this many standard errors.
const POST_MATCH_SHARE: f64 = 0.6;
const POST_MATCH_Z: f64 = 3.0;

/// Calls `visit` with each team and whether it did better than the middle of its match.
fn each_result(log: &MatchLog, mut visit: impl FnMut(usize, Ordering)) {
    for teams in (0..log.match_count()).map(|index| log.teams_of(index)) {
        let total: u64 = log.team_rank[teams.clone()].iter().map(|&rank| u64::from(rank)).sum();
        for team in teams.clone() {
            visit(team, total.cmp(&(u64::from(log.team_rank[team]) * teams.len() as u64)));
        }
    }
}

/// Sets the log's team labels, with `NO_SIDE` for each that is no side. `given` has the file's, by team.
pub(super) fn label_teams(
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
    let team_names = is_side.contains(&false).then(|| {
        let mut names = Category::default();
        names.ids = (0..given.len()).map(|team| names.names.intern(name(team))).collect();
        names
    });
    log.team_names = team_names;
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
    each_result(log, |team, result| {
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
    let telling = labels.names().iter().map(|label| &**label).zip(&records).filter(tells);
    telling.max_by_key(|&(label, (wins, _))| (wins, label)).map(|(label, _)| label)
}

pub(super) fn screen_ratings(log: &mut MatchLog, reading: &mut Reading) {
    let Some(mut ratings) = log.seats.rating_before.take() else { return };
    let placeholders = blank_placeholders(&mut ratings);
    reading
        .warnings
        .extend((placeholders > 0).then_some(Warning::PlaceholderRatings { count: placeholders }));
    let (agreeing, changes) = changes_with_own_result(log, &ratings);
    let (own, all) = (agreeing as f64, changes as f64);
    if changes > 0 && own >= POST_MATCH_SHARE * all && 2.0 * own - all >= POST_MATCH_Z * all.sqrt()
    {
        reading.warnings.push(Warning::PostMatchRating { agreeing, changes });
    } else if ratings.iter().any(|rating| !rating.is_nan()) {
        log.seats.rating_before = Some(ratings);
    }
}

/// Blanks ratings of 0 and -1, if they stand apart from the real ones. Returns how many.
pub(super) fn blank_placeholders(ratings: &mut [f32]) -> u64 {
    let is_placeholder = |rating: f32| rating == 0.0 || rating == -1.0;
    let real = || ratings.iter().filter(|rating| !rating.is_nan() && !is_placeholder(**rating));
    let mean = real().map(|&rating| f64::from(rating)).sum::<f64>() / real().count().max(1) as f64;
    let near_zero = real().filter(|&&rating| f64::from(rating) <= (mean / 10.0).max(1.0)).count();
    let placeholders = ratings.iter().filter(|&&rating| is_placeholder(rating)).count();
    if placeholders <= near_zero {
        return 0;
    }
    ratings
        .iter_mut()
        .filter(|rating| is_placeholder(**rating))
        .for_each(|rating| *rating = f32::NAN);
    placeholders as u64
}

/// Take a player's win followed by a loss, or the reverse. A pre-match rating moves with the first result, and a
/// post-match rating with the second. Returns how many changes moved with the second, and how many there were.
fn changes_with_own_result(log: &MatchLog, ratings: &[f32]) -> (u64, u64) {
    let mut previous = vec![(f32::NAN, Ordering::Equal); log.players.len()];
    let (mut agreeing, mut changes) = (0, 0);
    each_result(log, |team, result| {
        for seat in log.seats_of(team) {
            let (rating, earlier) = std::mem::replace(
                &mut previous[log.seat_player[seat] as usize],
                (ratings[seat], result),
            );
            let change = ratings[seat].partial_cmp(&rating).filter(|change| change.is_ne());
            if let Some(change) = change.filter(|_| result.is_ne() && earlier == result.reverse()) {
                changes += 1;
                agreeing += u64::from(change == result);
            }
        }
    });
    (agreeing, changes)
}
