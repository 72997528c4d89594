//! Gives each new account its probability of being a smurf, with the evidence.

use questline_core::monitor::{Cancelled, Monitor};

use super::careers::{Careers, map_players, quantile, result_letter};
use super::discovery::count_by_probability;
use super::findings::{NewAccount, NewcomerPopulation, OtherNewcomers, SkillAfter, Smurfs, listed};
use super::mixture::{Mixture, density};
use super::performance::{Curve, JUDGED_MATCHES, Performance, posterior};
use super::{newcomers, stat_scale};
use crate::estimate::Estimate;
use crate::match_log::TimePrecision;

/// The population is learnt from accounts with this many matches: at least the first number of them, at most the second.
const INFORMATIVE_MATCHES: usize = 5;
const MIN_ACCOUNTS: usize = 10;
const MAX_ACCOUNTS: usize = 4000;
/// The spread of the prior behind the skill that is shown as evidence: wide, but finite for the unbeaten.
const EVIDENCE_PRIOR_SPREAD: f64 = 500.0;
/// An account is flagged from about this many standard deviations above honest newcomers, measurement included.
const FLAGGING_DEVIATIONS: f64 = 3.0;
/// A smurf this far above newcomers beats one 32 times in 33.
const PLAIN_SMURF_GAP: f64 = 600.0;
/// Skill is followed over this many first matches, for this many leads.
const SHOWN_MATCHES: usize = 40;
const FOLLOWED_LEADS: usize = 3;

pub(super) fn find(
    careers: &Careers,
    rate: f64,
    monitor: &dyn Monitor,
) -> Result<(Smurfs, Vec<NewAccount>), Cancelled> {
    let (recognised_by, new_players) = newcomers::find(careers, monitor)?;
    let evidence = careers.evidence;
    let mut smurfs = Smurfs {
        recognised_by,
        new_accounts: new_players.len(),
        cannot_be_seen: true,
        uses_stats: !evidence.seat_performance.is_empty() || !evidence.team_performance.is_empty(),
        ..Smurfs::default()
    };
    let mut informative = new_players.clone();
    informative.retain(|&player| is_informative(careers, player));
    if informative.len() < MIN_ACCOUNTS {
        return Ok((smurfs, Vec::new()));
    }

    let stride = informative.len().div_ceil(MAX_ACCOUNTS);
    let sample: Vec<u32> = informative.into_iter().step_by(stride).collect();
    let (centre, highest_median) = established_skills(careers, &new_players, &sample);
    let scale = stat_scale::among(careers, &sample);
    let performance = |player: u32| Performance::of(careers, player, centre, scale);
    let likelihoods = map_players(&sample, monitor, |player| performance(player).likelihood())?;
    let mixture = Mixture::fit(&likelihoods, highest_median, monitor)?;
    let population = population(&mixture, centre);

    let typical = population.typical_skill - centre;
    let prior = density(typical, EVIDENCE_PRIOR_SPREAD, 0.0);
    let mut judged = map_players(&new_players, monitor, |player| {
        (player, judge(careers, player, &performance(player), &mixture, (typical, &prior)))
    })?;
    judged.sort_by(|(_, a), (_, b)| b.probability.total_cmp(&a.probability));

    smurfs.population = Some(population);
    let information = sample.iter().map(|&player| performance(player).information());
    smurfs.detectable_gap = detectable_gap(information, population.skill_spread);
    flag(&mut smurfs, careers, &judged, rate);
    smurfs.cannot_be_seen = smurfs.flagged == 0 && smurfs.detectable_gap > Some(PLAIN_SMURF_GAP);
    Ok((smurfs, judged.into_iter().map(|(_, account)| account).collect()))
}

/// Flags the likeliest of the `judged` accounts, which come first.
fn flag(smurfs: &mut Smurfs, careers: &Careers, judged: &[(u32, NewAccount)], rate: f64) {
    smurfs.flagged =
        count_by_probability(judged.iter().map(|(_, account)| account.probability), rate);
    let (flagged, others) = judged.split_at(smurfs.flagged);
    smurfs.expected_false_flags =
        flagged.iter().fold(0.0, |sum, (_, lead)| sum + 1.0 - lead.probability);
    let players: Vec<u32> = flagged.iter().map(|&(player, _)| player).collect();
    smurfs.affected_match_share = affected_match_share(careers, &players);
    smurfs.leads = listed(flagged).into_iter().map(|(_, lead)| lead).collect();
    for (lead, &player) in smurfs.leads.iter_mut().zip(&players).take(FOLLOWED_LEADS) {
        lead.skill_by_match = follow(|nth| skill_before(careers, player, nth));
    }
    if !flagged.is_empty() {
        smurfs.other_newcomers = other_newcomers(careers, others);
    }
}

/// `information` is by account.
fn detectable_gap(information: impl Iterator<Item = f64>, honest_spread: f64) -> Option<f64> {
    let variance = honest_spread.powi(2) + 1.0 / quantile(information, 0.5)?;
    Some(FLAGGING_DEVIATIONS * variance.sqrt())
}

fn other_newcomers(careers: &Careers, unflagged: &[(u32, NewAccount)]) -> Option<OtherNewcomers> {
    let compared = || unflagged.iter().filter(|(player, _)| is_informative(careers, *player));
    let skill_quantiles = |share: f64| {
        let before = |nth: usize| {
            let skills: Vec<f64> =
                compared().filter_map(|&(player, _)| skill_before(careers, player, nth)).collect();
            if skills.len() < MIN_ACCOUNTS { None } else { quantile(skills.into_iter(), share) }
        };
        follow(before)
    };
    Some(OtherNewcomers {
        win_rate: quantile(compared().map(|(_, account)| account.win_rate), 0.5)?,
        kill_death_ratio: quantile(
            compared().filter_map(|(_, account)| account.kill_death_ratio),
            0.5,
        ),
        skill_by_match: skill_quantiles(0.5),
        high_skill_by_match: skill_quantiles(0.95),
    })
}

/// The skill after each number of matches, for as long as there is one.
fn follow(skill_after: impl Fn(usize) -> Option<f64>) -> Vec<SkillAfter> {
    (0..SHOWN_MATCHES)
        .map_while(|matches| Some(SkillAfter { matches, skill: skill_after(matches)? }))
        .collect()
}

/// Before the player's `nth` match, counted from zero.
fn skill_before(careers: &Careers, player: u32, nth: usize) -> Option<f64> {
    let team = *careers.teams_of(player).get(nth)?;
    Some(careers.skill_in_its_era(careers.seat(team, player)).round())
}

fn is_informative(careers: &Careers, player: u32) -> bool {
    careers.teams_of(player).len() >= INFORMATIVE_MATCHES
}

/// The skill that the mixture counts from, and how far above it honest newcomers may centre.
fn established_skills(careers: &Careers, new_players: &[u32], sample: &[u32]) -> (f64, f64) {
    let mut established = careers.players();
    established.retain(|player| {
        is_informative(careers, *player) && new_players.binary_search(player).is_err()
    });
    match established.len() {
        ..MIN_ACCOUNTS => (latest_skills(careers, sample).0, f64::INFINITY),
        _ => latest_skills(careers, &established),
    }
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
    let (skill, _) = posterior(&likelihood, prior);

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
        stats_above_newcomers: performance.measured().map(|(skill, _)| skill - typical),
        results: teams[..seats.len()]
            .iter()
            .map(|&team| result_letter(careers.appearance(team).won))
            .collect(),
        skill_by_match: Vec::new(),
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
