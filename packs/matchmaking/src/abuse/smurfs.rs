//! Gives each new account its probability of being a smurf, with the evidence.

use questline_core::monitor::{Cancelled, Monitor};

use super::careers::{Careers, map_players};
use super::discovery::count_by_probability;
use super::findings::{NewAccount, NewcomerPopulation, Smurfs, listed};
use super::mixture::{Mixture, density};
use super::newcomers;
use super::performance::{Curve, JUDGED_MATCHES, Performance, grid_skill};
use crate::estimate::Estimate;
use crate::match_log::TimePrecision;

/// The population is learnt from accounts with this many matches: at least the first number of them, at most the second.
const INFORMATIVE_MATCHES: usize = 5;
const MIN_ACCOUNTS: usize = 10;
const MAX_ACCOUNTS: usize = 4000;
/// The spread of the prior behind the skill that is shown as evidence: wide, but finite for the unbeaten.
const EVIDENCE_PRIOR_SPREAD: f64 = 500.0;

pub(super) fn find(
    careers: &Careers,
    rate: f64,
    monitor: &dyn Monitor,
) -> Result<(Smurfs, Vec<NewAccount>), Cancelled> {
    let (recognised_by, new_players) = newcomers::find(careers, monitor)?;
    let mut smurfs = Smurfs {
        recognised_by,
        new_accounts: new_players.len(),
        population: None,
        flagged: 0,
        expected_false_flags: 0.0,
        affected_match_share: 0.0,
        leads: Vec::new(),
    };
    let mut informative = new_players.clone();
    informative.retain(|&player| is_informative(careers, player));
    if informative.len() < MIN_ACCOUNTS {
        return Ok((smurfs, Vec::new()));
    }

    let (mixture, centre) = fit_population(careers, &new_players, &informative, monitor)?;
    let population = population(&mixture, centre);

    let typical = population.typical_skill - centre;
    let prior = density(typical, EVIDENCE_PRIOR_SPREAD, 0.0);
    let mut judged = map_players(&new_players, monitor, |player| {
        let performance = Performance::of(careers, player, centre);
        (player, judge(careers, player, &performance, &mixture, (typical, &prior)))
    })?;
    judged.sort_by(|(_, a), (_, b)| b.probability.total_cmp(&a.probability));
    let (players, accounts): (Vec<u32>, Vec<NewAccount>) = judged.into_iter().unzip();

    smurfs.population = Some(population);
    smurfs.flagged = count_by_probability(accounts.iter().map(|account| account.probability), rate);
    smurfs.expected_false_flags =
        accounts[..smurfs.flagged].iter().fold(0.0, |sum, lead| sum + 1.0 - lead.probability);
    smurfs.affected_match_share = affected_match_share(careers, &players[..smurfs.flagged]);
    smurfs.leads = listed(&accounts[..smurfs.flagged]);
    Ok((smurfs, accounts))
}

fn is_informative(careers: &Careers, player: u32) -> bool {
    careers.teams_of(player).len() >= INFORMATIVE_MATCHES
}

/// Learns how the new accounts' skills are spread. Also returns the skill that the mixture counts from.
fn fit_population(
    careers: &Careers,
    new_players: &[u32],
    informative: &[u32],
    monitor: &dyn Monitor,
) -> Result<(Mixture, f64), Cancelled> {
    let mut established = careers.players();
    established.retain(|player| {
        is_informative(careers, *player) && new_players.binary_search(player).is_err()
    });
    let (centre, highest_median) = match established.len() {
        ..MIN_ACCOUNTS => (latest_skills(careers, informative).0, f64::INFINITY),
        _ => latest_skills(careers, &established),
    };
    let stride = informative.len().div_ceil(MAX_ACCOUNTS);
    let sample: Vec<u32> = informative.iter().copied().step_by(stride).collect();
    let likelihoods = map_players(&sample, monitor, |player| {
        Performance::of(careers, player, centre).likelihood()
    })?;
    Ok((Mixture::fit(&likelihoods, highest_median, monitor)?, centre))
}

/// The mean and the standard deviation of the players' skills at their last matches, doubt included.
fn latest_skills(careers: &Careers, players: &[u32]) -> (f64, f64) {
    let mut sum = 0.0;
    let mut squares = 0.0;
    for &player in players {
        let teams = careers.teams_of(player);
        let seat = careers.seat(teams[teams.len() - 1], player);
        let skill = careers.skill_in_its_era(seat);
        let deviation = f64::from(careers.history.deviation[seat]);
        sum += skill;
        squares += skill * skill + deviation * deviation;
    }
    let mean = sum / players.len() as f64;
    (mean, (squares / players.len() as f64 - mean * mean).max(0.0).sqrt())
}

fn population(mixture: &Mixture, centre: f64) -> NewcomerPopulation {
    let shapes = &mixture.shapes;
    let draws = mixture.shapes.len();
    let mut shares: Vec<f64> = shapes.iter().map(|shape| shape.smurf_share()).collect();
    shares.sort_by(f64::total_cmp);
    NewcomerPopulation {
        typical_skill: centre + shapes.iter().map(|shape| shape.median).sum::<f64>() / draws as f64,
        skill_spread: shapes.iter().map(|shape| shape.spread).sum::<f64>() / draws as f64,
        smurf_share: Estimate {
            value: shares[draws / 2],
            low: shares[(draws - 1) / 40],
            high: shares[draws - 1 - (draws - 1) / 40],
        },
    }
}

fn judge(
    careers: &Careers,
    player: u32,
    performance: &Performance,
    mixture: &Mixture,
    (typical, prior): (f64, &Curve),
) -> NewAccount {
    let log = careers.log;
    let likelihood = performance.likelihood();
    let posterior =
        || likelihood.iter().zip(prior).map(|(&likelihood, &prior)| f64::from(likelihood * prior));
    let skill = posterior().enumerate().map(|(point, mass)| mass * grid_skill(point)).sum::<f64>()
        / posterior().sum::<f64>();

    let teams = careers.teams_of(player);
    let seats: Vec<usize> =
        teams.iter().take(JUDGED_MATCHES).map(|&team| careers.seat(team, player)).collect();
    let cells = |column: &Option<Vec<f32>>| -> Option<Vec<f64>> {
        let column = column.as_ref()?;
        let cells: Vec<f64> = seats
            .iter()
            .map(|&seat| f64::from(column[seat]))
            .filter(|cell| cell.is_finite())
            .collect();
        (!cells.is_empty()).then_some(cells)
    };
    let total = |column: &Option<Vec<f32>>| cells(column).map(|cells| cells.iter().sum::<f64>());
    let first_played = log.played_at[careers.appearance(teams[0]).match_index as usize];
    let created =
        log.account_created_at.as_ref().filter(|_| log.time_precision != TimePrecision::None);
    NewAccount {
        player: careers.name(player),
        probability: mixture.smurf_probability(&likelihood),
        matches: seats.len(),
        win_rate: performance.win_rate(),
        expected_win_rate: performance.expected_win_rate(typical),
        skill_above_newcomers: skill - typical,
        rating_gain: cells(&log.seats.rating_before)
            .map(|ratings| ratings[ratings.len() - 1] - ratings[0]),
        kill_death_ratio: total(&log.seats.kills)
            .zip(total(&log.seats.deaths))
            .map(|(kills, deaths)| kills / deaths.max(1.0)),
        account_age_days: created
            .and_then(|times| times[player as usize])
            .map(|at| (first_played as f64 - at as f64).max(0.0) / 86_400.0),
    }
}

fn affected_match_share(careers: &Careers, smurfs: &[u32]) -> f64 {
    let teams =
        smurfs.iter().flat_map(|&player| careers.teams_of(player).iter().take(JUDGED_MATCHES));
    let mut matches: Vec<u32> = teams.map(|&team| careers.appearance(team).match_index).collect();
    matches.sort_unstable();
    matches.dedup();
    matches.len() as f64 / careers.log.match_count() as f64
}
