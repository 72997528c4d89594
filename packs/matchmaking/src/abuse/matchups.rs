//! The honest reasons for which one player keeps beating another: more skill, or a style that suits.

use foldhash::HashMap;

use super::careers::Careers;
use super::discovery::log_mean;
use super::mixture::density;
use super::performance::{JUDGED_MATCHES, Performance, StatScale, posterior};
use crate::rating::replay::{LOGIT_PER_POINT, log_odds, logistic};

/// One player cannot hand over a match of larger teams.
const MAX_TEAM_SIZE: usize = 12;
/// Matchups are measured on about this many players.
const MAX_PLAYERS: usize = 2000;
/// The matchups' variance starts at zero, with as much weight as 800 pairs that met twice.
const PRIOR_WEIGHT: f64 = 100.0;
/// In Elo points: the mean skill, and the doubt about a player who has met nobody else.
const MEAN_SKILL: f64 = 1500.0;
const UNKNOWN_SPREAD: f64 = 500.0;
/// A pair's lasting edge is tried at this many steps to each side of zero, out to five standard deviations.
const EDGE_STEPS: i32 = 100;

/// Those faced in a decided two-team match.
pub(super) fn opponents<'a>(careers: &Careers<'a>, team: u32) -> &'a [u32] {
    let appearance = careers.appearance(team);
    let roster =
        appearance.won.and(appearance.rival).map(|rival| careers.log.roster(rival as usize));
    roster.filter(|roster| roster.len() <= MAX_TEAM_SIZE).unwrap_or(&[])
}

/// The variance, in log-odds, of the edge that one player keeps over another beyond their ratings.
///
/// It is near zero among people, and large among bots, which repeat their mistakes. The sorted `suspects` are left out.
pub(super) fn variance(careers: &Careers, suspects: &[(u32, u32)]) -> f64 {
    let players = careers.players();
    let mut agreement = 0.0;
    let mut weight = PRIOR_WEIGHT;
    // By opponent: the sums so far of the surprises, and of their variances.
    let mut earlier: HashMap<u32, (f64, f64)> = HashMap::default();
    for &player in players.iter().step_by(players.len() / MAX_PLAYERS + 1) {
        earlier.clear();
        for &team in careers.teams_of(player) {
            let chance = careers.win_chance(team);
            let surprise = f64::from(careers.appearance(team).won == Some(true)) - chance;
            let variance = chance * (1.0 - chance);
            for &opponent in opponents(careers, team) {
                if suspects.binary_search(&(player.min(opponent), player.max(opponent))).is_err() {
                    let (surprises, variances) = earlier.entry(opponent).or_default();
                    agreement += surprise * *surprises;
                    weight += variance * *variances;
                    *surprises += surprise;
                    *variances += variance;
                }
            }
        }
    }
    (agreement / weight).max(0.0)
}

/// The log likelihood of the `meetings`, which are `player`'s teams, if a steady edge decided them.
///
/// The two players' skills come from their matches against others, which staged meetings cannot have moved.
pub(super) fn steady_likelihood(
    careers: &Careers,
    [player, other]: [u32; 2],
    meetings: &[u32],
    matchup_variance: f64,
) -> f64 {
    let (own_skill, own_variance) = skill_against_others(careers, player, other, meetings[0]);
    let (other_skill, other_variance) = skill_against_others(careers, other, player, meetings[0]);
    let slope = |team: u32| LOGIT_PER_POINT / careers.log.roster(team as usize).len() as f64;
    let correction = |team: u32, player: u32, skill: f64| {
        slope(team) * (MEAN_SKILL + skill - careers.skill_in_its_era(careers.seat(team, player)))
    };
    let mut games = Vec::new();
    for &team in meetings {
        let appearance = careers.appearance(team);
        let Some(rival) = appearance.rival else { continue };
        let forecast = log_odds(careers.history.win_probability[team as usize]);
        let lead =
            forecast + correction(team, player, own_skill) - correction(rival, other, other_skill);
        games.push((lead, if appearance.won == Some(true) { 1.0 } else { -1.0 }));
    }

    let deviation =
        (slope(meetings[0]).powi(2) * (own_variance + other_variance) + matchup_variance).sqrt();
    let mut priors = Vec::new();
    let mut posteriors = Vec::new();
    for step in -EDGE_STEPS..=EDGE_STEPS {
        let score = 5.0 * f64::from(step) / f64::from(EDGE_STEPS);
        let results =
            games.iter().map(|(lead, sign)| libm::log(logistic(sign * (lead + score * deviation))));
        priors.push(-score * score / 2.0);
        posteriors.push(results.sum::<f64>() - score * score / 2.0);
    }
    log_mean(&posteriors) - log_mean(&priors)
}

/// The mean and variance of skill, from the matches without `other` that lie nearest to the team `around`.
fn skill_against_others(careers: &Careers, player: u32, other: u32, around: u32) -> (f64, f64) {
    let mut teams = careers.teams_of(player).to_vec();
    teams.retain(|&team| !opponents(careers, team).contains(&other));
    teams.sort_by_key(|&team| team.abs_diff(around));
    teams.truncate(JUDGED_MATCHES);
    let scale = StatScale::of_model(careers);
    let likelihood = Performance::in_teams(careers, player, &teams, MEAN_SKILL, scale).likelihood();
    posterior(&likelihood, &density(0.0, UNKNOWN_SPREAD, 0.0))
}
