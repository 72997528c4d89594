//! Tells new accounts from those that played before the log began, by the best sign that the log has.

use std::collections::BTreeMap;

use questline_core::monitor::{Cancelled, Monitor};

use super::careers::{Careers, map_players};
use super::findings::NewnessSign;
use crate::match_log::TimePrecision;

/// An account made this shortly before the log began has had no time to settle.
const CREATION_GRACE_SECONDS: i64 = 3 * 86_400;
/// An absence is real when a player who was there all along would show it this rarely.
const ABSENCE_CHANCE: f64 = 0.002;
/// A starting rating is shared by this many accounts, and by this many times more than the next few values are.
const MIN_STARTERS: usize = 10;
const STARTER_EXCESS: usize = 3;
/// When more of the early accounts than this share begin at the starting rating, all ratings were reset.
const RESET_SHARE: f64 = 0.8;

struct Stay {
    player: u32,
    first_match: usize,
    first_rating: Option<f32>,
    arrives_late: bool,
    leaves_early: bool,
}

pub(super) fn find(
    careers: &Careers,
    monitor: &dyn Monitor,
) -> Result<(NewnessSign, Vec<u32>), Cancelled> {
    let log = careers.log;
    let stays = map_players(&careers.players(), monitor, |player| stay(careers, player))?;
    let (late, early): (Vec<&Stay>, Vec<&Stay>) = stays.iter().partition(|stay| stay.arrives_late);
    let starting_rating = starting_rating(&late).or_else(|| starting_rating(&early));
    let starts_fresh =
        |stay: &Stay| starting_rating.is_none() || stay.first_rating == starting_rating;
    let fresh_early = early.iter().filter(|stay| starts_fresh(stay)).count();
    let rating_tells = (fresh_early as f64) < RESET_SHARE * early.len() as f64;
    let early_leavers_are_new = early_leavers_match_later_arrivals(&early, &late);

    let created =
        log.account_created_at.as_ref().filter(|_| log.time_precision != TimePrecision::None);
    let created = created.filter(|times| times.iter().any(Option::is_some));
    let is_new = |stay: &&Stay| match created.and_then(|times| times[stay.player as usize]) {
        Some(at) => at >= log.played_at[0].saturating_sub(CREATION_GRACE_SECONDS),
        None => {
            starts_fresh(stay)
                && (rating_tells
                    || stay.arrives_late
                    || (stay.leaves_early && early_leavers_are_new))
        }
    };
    let sign = match (created, rating_tells) {
        (Some(_), _) => NewnessSign::CreationDate,
        (None, true) => NewnessSign::StartingRating,
        (None, false) => NewnessSign::LateArrival,
    };
    Ok((sign, stays.iter().filter(is_new).map(|stay| stay.player).collect()))
}

/// Time is counted in matches, which evens out quiet hours and works without a clock.
fn stay(careers: &Careers, player: u32) -> Stay {
    let teams = careers.teams_of(player);
    let times: Vec<f64> =
        teams.iter().map(|&team| f64::from(careers.appearance(team).match_index)).collect();
    let first = times[0];
    let span = times[times.len() - 1] - times[0];
    // Matches played in a few sittings say only as much as those few would.
    let squared_gaps: f64 = times.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
    let sittings = (2.0 * span * span / squared_gaps.max(1.0)).min(times.len() as f64 - 1.0);
    let is_absence =
        |length: f64| span > 0.0 && libm::pow(span / (span + length), sittings) < ABSENCE_CHANCE;
    let ratings = careers.log.seats.rating_before.as_ref();
    Stay {
        player,
        first_match: first as usize,
        first_rating: ratings
            .map(|ratings| ratings[careers.seat(teams[0], player)])
            .filter(|rating| !rating.is_nan()),
        arrives_late: is_absence(first),
        leaves_early: is_absence(careers.log.match_count() as f64 - first - span),
    }
}

/// The first rating that stands out as the commonest, if one does.
fn starting_rating(stays: &[&Stay]) -> Option<f32> {
    let mut counts: BTreeMap<u32, usize> = BTreeMap::new();
    for rating in stays.iter().filter_map(|stay| stay.first_rating) {
        *counts.entry(rating.to_bits()).or_default() += 1;
    }
    let mut counts: Vec<(u32, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let &(bits, count) = counts.first()?;
    let runner_up = counts.get(1).map_or(0, |&(_, count)| count);
    (count >= MIN_STARTERS && count >= STARTER_EXCESS * runner_up).then(|| f32::from_bits(bits))
}

/// Newcomers also arrive in a log's opening, where their arrival cannot be seen. Short stays there are taken
/// for theirs when there are no more of them than the later rate of arrival accounts for.
fn early_leavers_match_later_arrivals(early: &[&Stay], late: &[&Stay]) -> bool {
    let median_arrival = |mut arrivals: Vec<usize>| {
        arrivals.sort_unstable();
        arrivals.get(arrivals.len() / 2).map_or(0.0, |&at| at as f64)
    };
    let leavers: Vec<usize> =
        early.iter().filter(|stay| stay.leaves_early).map(|stay| stay.first_match).collect();
    let count = leavers.len() as f64;
    let opening = median_arrival(leavers);
    let later = median_arrival(late.iter().map(|stay| stay.first_match).collect());
    count * (later - opening) <= 2.0 * late.len() as f64 * opening
        && count <= late.len() as f64 / 2.0
}
