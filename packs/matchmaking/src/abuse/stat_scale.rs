//! How much skill a lead in stats stands for among new accounts.
//!
//! A matchmaker cancels established players' skill, so their lasting leads are mostly style, and the rating model
//! rightly values leads low. New accounts are not placed yet, so their results show what a lead is really worth.

use super::careers::{Careers, quantile};
use super::performance::{JUDGED_MATCHES, Performance, StatScale};

/// Of the variance of new accounts' lasting leads, about this share is taken to be skill. The rest is style.
const SKILL_SHARE: f64 = 0.6;
/// An account's mean lead starts as if from this many matches with none.
const EVEN_MATCHES: f64 = 5.0;
/// The gap between a normal curve's quartiles, in standard deviations.
const QUARTILE_GAP: f64 = 1.349;

/// The scale on which to read these accounts' stats.
pub(super) fn among(careers: &Careers, players: &[u32]) -> StatScale {
    if careers.evidence.seat_performance.is_empty() {
        return StatScale::of_model(careers);
    }
    let stretch = (worth(careers, players) / SKILL_SHARE).max(1.0);
    let without_style = StatScale { stretch, style_variance: 0.0 };
    let measure = |&player: &u32| Performance::of(careers, player, 0.0, without_style).measured();
    let measured: Vec<(f64, f64)> = players.iter().filter_map(measure).collect();
    match lasting_variance(&measured) {
        Some(lasting) => StatScale { stretch, style_variance: (1.0 - SKILL_SHARE) * lasting },
        None => StatScale::of_model(careers),
    }
}

/// The variance of the measured skills beyond their noise. It is taken from quartiles, which a few smurfs hardly move.
fn lasting_variance(measured: &[(f64, f64)]) -> Option<f64> {
    let skills = || measured.iter().map(|&(skill, _)| skill);
    let deviation = (quantile(skills(), 0.75)? - quantile(skills(), 0.25)?) / QUARTILE_GAP;
    let noise = quantile(measured.iter().map(|&(_, variance)| variance), 0.5)?;
    Some((deviation * deviation - noise).max(0.0))
}

/// The slope of results on the accounts' leads so far, by one Newton step of a logistic regression.
///
/// Later leads are left out: a lucky win brings stronger teammates, and so lowers them.
fn worth(careers: &Careers, players: &[u32]) -> f64 {
    let mut slope = 0.0;
    let mut curvature = f64::MIN_POSITIVE;
    for &player in players {
        let mut leads = 0.0;
        let mut matches = EVEN_MATCHES;
        for &team in careers.teams_of(player).iter().take(JUDGED_MATCHES) {
            if let Some(won) = careers.appearance(team).won {
                let team_lead = leads / matches / careers.log.roster(team as usize).len() as f64;
                slope += team_lead * (f64::from(won) - 0.5);
                curvature += team_lead * team_lead / 4.0;
            }
            if let Some(lead) = careers.lead_over_mates(team as usize, careers.seat(team, player)) {
                leads += lead;
                matches += 1.0;
            }
        }
    }
    // One standard error is taken off, so that a few accounts cannot stretch the scale by chance.
    slope / curvature - 1.0 / curvature.sqrt()
}
