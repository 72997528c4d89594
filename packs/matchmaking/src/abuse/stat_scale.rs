//! How much skill a lead in stats stands for among new accounts.
//!
//! A matchmaker cancels established players' skill, so their lasting leads are mostly style, and the rating model
//! rightly values leads low. New accounts are not placed yet, so their results show what a lead is really worth.

use super::careers::Careers;
use super::performance::JUDGED_MATCHES;
use crate::estimate::Mean;

/// Style and noise make a lead worth less than the skill behind it. About this share is taken to be skill.
const SKILL_SHARE: f64 = 0.6;

/// The factor, 1 or more, that puts the model's measurements of these accounts on the scale of their results.
pub(super) fn among(careers: &Careers, players: &[u32]) -> f64 {
    let mut accounts = Vec::new();
    for &player in players {
        let mut lead = Mean::default();
        // Wins beyond a half, and their variance, each by the share of the team that the account was.
        let mut excess_wins = 0.0;
        let mut information = 0.0;
        for &team in careers.teams_of(player).iter().take(JUDGED_MATCHES) {
            if let Some(won) = careers.appearance(team).won
                && let Some(over_mates) =
                    careers.lead_over_mates(team as usize, careers.seat(team, player))
            {
                let share = 1.0 / careers.log.roster(team as usize).len() as f64;
                lead.add(over_mates);
                excess_wins += share * (f64::from(won) - 0.5);
                information += share * share / 4.0;
            }
        }
        if let Some(lead) = lead.value() {
            accounts.push((lead, excess_wins, information));
        }
    }

    // One Newton step of a logistic regression of results on the accounts' mean leads.
    let usual = accounts.iter().map(|&(lead, ..)| lead).collect::<Mean>().value().unwrap_or(0.0);
    let mut slope = 0.0;
    let mut curvature = f64::MIN_POSITIVE;
    for (lead, excess_wins, information) in accounts {
        slope += (lead - usual) * excess_wins;
        curvature += (lead - usual).powi(2) * information;
    }
    // One standard error is taken off, so that a few accounts cannot stretch the scale by chance.
    let worth = slope / curvature - 1.0 / curvature.sqrt();
    (worth / SKILL_SHARE).max(1.0)
}
