//! How even the matches were, where they were not, and what goes with it.

mod balance;
mod blowouts;
mod breakdown;
mod drift;
mod findings;
#[cfg(test)]
mod tests;

use questline_core::monitor::{Cancelled, Monitor};

use self::balance::Tally;
pub(crate) use self::findings::{
    Advantage, Balance, BlowoutAssociation, Breakdown, Dimension, Established, Finding, Group,
    QualityFindings, RatingDrift, Segment, SideAdvantage, Unsupported,
};
use crate::estimate::Estimate;
use crate::match_log::MatchLog;
use crate::rating::Ratings;
use crate::rating::advantage::{self, Advantages, Measured};
use crate::rating::replay::ELO_PER_LOGIT;
use crate::verdict::Thresholds;

const STAGE: &str = "quality";
const HISTOGRAM_BINS: usize = 10;
const MIN_ADVANTAGE_MATCHES: usize = 30;

/// `ratings` must come from the same log.
pub(crate) fn analyse(
    log: &MatchLog,
    ratings: &Ratings,
    thresholds: &Thresholds,
    monitor: &dyn Monitor,
) -> Result<QualityFindings, Cancelled> {
    monitor.advance(STAGE, 0, 3)?;
    let advantages = advantage::measure(log, &ratings.fit, monitor)?;
    monitor.advance(STAGE, 1, 3)?;
    let balances = balance::of_matches(log, ratings, thresholds, monitor)?;
    let established = balance::established(log, ratings, &balances, thresholds);
    monitor.advance(STAGE, 2, 3)?;

    let mut overall = Tally::default();
    let mut favourite_histogram = vec![0; HISTOGRAM_BINS];
    for balance in &balances {
        overall.add(balance);
        favourite_histogram[(((1.0 - balance.quality) * HISTOGRAM_BINS as f32) as usize)
            .min(HISTOGRAM_BINS - 1)] += 1;
    }
    let findings = QualityFindings {
        lopsided_above: thresholds.lopsided_above,
        overall: overall.balance(),
        established,
        favourite_histogram,
        breakdowns: breakdown::all(log, &ratings.history, &balances),
        premade_advantage: premade_advantage(log, ratings, &advantages).into(),
        side_advantages: side_advantages(log, ratings, &advantages).into(),
        rating_drift: drift::measure(log, ratings).into(),
        leaving_after_blowouts: blowouts::leaving(log, &ratings.history, thresholds).into(),
        quitting_in_blowouts: blowouts::quitting(log, &ratings.history, thresholds).into(),
    };
    monitor.advance(STAGE, 3, 3)?;
    Ok(findings)
}

fn premade_advantage(
    log: &MatchLog,
    ratings: &Ratings,
    advantages: &Advantages,
) -> Result<Advantage, Unsupported> {
    if log.seats.party_size.is_none() {
        return Err(Unsupported::NotLogged);
    }
    if advantages.premade.matches == 0 {
        return Err(Unsupported::NoVariation);
    }
    in_win_rate(advantages.premade, ratings).ok_or(Unsupported::TooFewMatches)
}

fn side_advantages(
    log: &MatchLog,
    ratings: &Ratings,
    advantages: &Advantages,
) -> Result<Vec<SideAdvantage>, Unsupported> {
    let describe = |&(mut labels, mut measured): &([u32; 2], Measured)| {
        let Estimate { value, low, high } = measured.log_odds;
        if value < 0.0 {
            labels.reverse();
            measured.log_odds = Estimate { value: -value, low: -high, high: -low };
        }
        let [side, against] = labels.map(|label| breakdown::shortened(log.team_labels.name(label)));
        Some(SideAdvantage { side, against, advantage: in_win_rate(measured, ratings)? })
    };
    let sides: Vec<SideAdvantage> = advantages.sides.iter().filter_map(describe).collect();
    if !sides.is_empty() {
        Ok(sides)
    } else if advantages.labels_reveal_result {
        Err(Unsupported::LabelsRevealResult)
    } else if !advantages.sides.is_empty() || log.match_count() < MIN_ADVANTAGE_MATCHES {
        Err(Unsupported::TooFewMatches)
    } else {
        Err(Unsupported::NoSides)
    }
}

fn in_win_rate(measured: Measured, ratings: &Ratings) -> Option<Advantage> {
    let chance = measured.log_odds.map(|gap| ratings.fit.draws.chance_at(gap));
    (measured.matches >= MIN_ADVANTAGE_MATCHES).then(|| Advantage {
        matches: measured.matches,
        win_rate_gain: chance.map(|chance| chance - 0.5),
        elo_points: chance.map(|chance| crate::rating::replay::log_odds(chance) * ELO_PER_LOGIT),
    })
}
