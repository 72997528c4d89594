//! What a side or a premade team is worth, in win rate.

use super::breakdown::shortened;
use super::findings::{Advantage, SideAdvantage, Unsupported};
use crate::estimate::Estimate;
use crate::match_log::MatchLog;
use crate::rating::Ratings;
use crate::rating::advantage::{Advantages, Measured};
use crate::rating::replay::ELO_PER_LOGIT;

const MIN_ADVANTAGE_MATCHES: usize = 30;

pub(super) fn premade_advantage(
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

pub(super) fn side_advantages(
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
        let [side, against] = labels.map(|label| shortened(log.team_labels.name(label)));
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
