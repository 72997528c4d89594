//! Win trading: two players who meet far too often, with results that their skills do not explain.

use questline_core::monitor::{Cancelled, Monitor};
use statrs::distribution::{DiscreteCDF, Poisson};

use super::careers::{Careers, result_letter};
use super::discovery::{keep_by_evidence, log_mean};
use super::findings::{TradingPair, TradingPattern};
use super::matchups::{self, opponents};

const MIN_MEETINGS: u32 = 8;
/// Meetings are too many when the player's other pairings make them this rare.
const MEETING_CHANCE: f64 = 1e-4;
/// The shares of a pair's meetings that might be staged.
const STAGED_SHARES: [f64; 2] = [0.7, 0.95];
/// The run of results shows this many meetings.
const SHOWN_MEETINGS: usize = 100;

/// Returns how many pairs were examined, and those flagged.
pub(super) fn find(
    careers: &Careers,
    rate: f64,
    monitor: &dyn Monitor,
) -> Result<(usize, Vec<TradingPair>), Cancelled> {
    let mut meetings = vec![0_u32; careers.log.players.len()];
    let mut met = Vec::new();
    let mut pairs = Vec::new();
    for player in careers.players() {
        let teams = careers.teams_of(player);
        if teams.len() < MIN_MEETINGS as usize {
            continue;
        }
        monitor.check()?;
        // Gathering first lets the reads, which are scattered over the log, overlap.
        let rosters: Vec<&[u32]> = teams.iter().map(|&team| opponents(careers, team)).collect();
        for opponent in rosters.concat() {
            if meetings[opponent as usize] == 0 {
                met.push(opponent);
            }
            meetings[opponent as usize] += 1;
        }
        for opponent in too_frequent(&met, &meetings) {
            pairs.push((player.min(opponent), player.max(opponent)));
        }
        for opponent in met.drain(..) {
            meetings[opponent as usize] = 0;
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    let matchup_variance = if pairs.is_empty() { 0.0 } else { matchups::variance(careers, &pairs) };
    let mut leads = Vec::new();
    for &(first, second) in &pairs {
        monitor.check()?;
        leads.push(examine(careers, first, second, matchup_variance));
    }
    keep_by_evidence(&mut leads, |lead| lead.log10_evidence, pairs.len(), rate);
    Ok((pairs.len(), leads))
}

/// The opponents met far more often than the player's other opponents were.
fn too_frequent(met: &[u32], meetings: &[u32]) -> impl Iterator<Item = u32> {
    let counts = met.iter().map(|&opponent| f64::from(meetings[opponent as usize]));
    let (total, repeats) = counts.fold((0.0, 0.0), |(total, repeats), count| {
        (total + count, repeats + count * (count - 1.0))
    });
    met.iter().copied().filter(move |&opponent| {
        let count = meetings[opponent as usize];
        let usual = (repeats - f64::from(count) * f64::from(count - 1) + 1.0)
            / (total - f64::from(count) + 1.0);
        count >= MIN_MEETINGS
            && f64::from(count) > 2.0 * usual
            && Poisson::new(usual)
                .is_ok_and(|usual| usual.sf(u64::from(count) - 1) < MEETING_CHANCE)
    })
}

fn examine(careers: &Careers, first: u32, second: u32, matchup_variance: f64) -> TradingPair {
    let is_busier = careers.teams_of(first).len() > careers.teams_of(second).len();
    let (player, other) = if is_busier { (second, first) } else { (first, second) };
    let mut teams = careers.teams_of(player).to_vec();
    teams.retain(|&team| opponents(careers, team).contains(&other));
    let won: Vec<bool> =
        teams.iter().map(|&team| careers.appearance(team).won == Some(true)).collect();
    let chances: Vec<f64> = teams.iter().map(|&team| careers.win_chance(team)).collect();
    let honest: Vec<f64> = won
        .iter()
        .zip(&chances)
        .map(|(&won, &chance)| if won { chance } else { 1.0 - chance })
        .collect();

    // Each pattern says who should win a staged meeting.
    let likelihood = |should_win: &dyn Fn(usize) -> bool| {
        log_mean(&STAGED_SHARES.map(|staged| {
            let chance = |nth: usize| {
                (1.0 - staged) * honest[nth] + staged * f64::from(won[nth] == should_win(nth))
            };
            (0..won.len()).map(chance).map(libm::log).sum()
        }))
    };
    let one_way = [likelihood(&|_| true), likelihood(&|_| false)];
    let taking_turns = likelihood(&|nth| nth == 0 || !won[nth - 1]);
    // The results must be unlikely under both honest explanations: the forecasts, and a steady edge.
    let as_forecast: f64 = honest.iter().copied().map(libm::log).sum();
    let as_steady = matchups::steady_likelihood(careers, [player, other], &teams, matchup_variance);
    let evidence = log_mean(&[one_way[0], one_way[1], taking_turns]) - as_forecast.max(as_steady);

    let meetings = won.len();
    let is_winner = 2 * won.iter().filter(|&&won| won).count() >= meetings;
    let (winner, loser) = if is_winner { (player, other) } else { (other, player) };
    let expected: f64 = chances.iter().sum();
    let winners_results = || won.iter().map(|&won| won == is_winner);
    TradingPair {
        winner: careers.name(winner),
        loser: careers.name(loser),
        pattern: if taking_turns > one_way[0].max(one_way[1]) {
            TradingPattern::TakingTurns
        } else {
            TradingPattern::OneWay
        },
        meetings,
        wins: winners_results().filter(|&won| won).count(),
        expected_wins: if is_winner { expected } else { meetings as f64 - expected },
        log10_evidence: evidence / std::f64::consts::LN_10,
        results: winners_results().take(SHOWN_MEETINGS).map(Some).map(result_letter).collect(),
    }
}
