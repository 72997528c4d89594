//! Win trading: two players who meet far too often, with results that their skills do not explain.

use questline_core::monitor::{Cancelled, Monitor};
use statrs::distribution::{DiscreteCDF, Poisson};

use super::careers::Careers;
use super::discovery::{keep_by_evidence, log_mean};
use super::findings::{TradingPair, TradingPattern};

const MIN_MEETINGS: u32 = 8;
/// Meetings are too many when the player's other pairings make them this rare.
const MEETING_CHANCE: f64 = 1e-4;
/// One player cannot hand over a match of larger teams.
const MAX_TEAM_SIZE: usize = 12;
/// The shares of a pair's meetings that might be staged.
const STAGED_SHARES: [f64; 2] = [0.7, 0.95];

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
    let mut leads: Vec<TradingPair> =
        pairs.iter().map(|&(first, second)| examine(careers, first, second)).collect();
    keep_by_evidence(&mut leads, |lead| lead.log10_evidence, pairs.len(), rate);
    Ok((pairs.len(), leads))
}

/// Those faced in a decided two-team match.
fn opponents<'a>(careers: &Careers<'a>, team: u32) -> &'a [u32] {
    let appearance = careers.appearance(team);
    let roster =
        appearance.won.and(appearance.rival).map(|rival| careers.log.roster(rival as usize));
    roster.filter(|roster| roster.len() <= MAX_TEAM_SIZE).unwrap_or(&[])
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

fn examine(careers: &Careers, first: u32, second: u32) -> TradingPair {
    let is_busier = careers.teams_of(first).len() > careers.teams_of(second).len();
    let (player, other) = if is_busier { (second, first) } else { (first, second) };
    let shared =
        careers.teams_of(player).iter().filter(|&&team| opponents(careers, team).contains(&other));
    let results: Vec<(bool, f64)> = shared
        .map(|&team| (careers.appearance(team).won == Some(true), careers.win_chance(team)))
        .collect();

    // Each pattern says who should win a staged meeting. The honest chances come from before each match.
    let evidence = |should_win: &dyn Fn(usize) -> bool| {
        log_mean(&STAGED_SHARES.map(|staged| {
            let ratios = results.iter().enumerate().map(|(index, &(won, chance))| {
                let honest = if won { chance } else { 1.0 - chance };
                1.0 - staged + if won == should_win(index) { staged / honest } else { 0.0 }
            });
            ratios.map(libm::log).sum()
        }))
    };
    let by_pattern = [
        evidence(&|_| true),
        evidence(&|_| false),
        evidence(&|index| index == 0 || !results[index - 1].0),
    ];

    let meetings = results.len();
    let wins = results.iter().filter(|(won, _)| *won).count();
    let expected: f64 = results.iter().map(|(_, chance)| chance).sum();
    let (winner, loser, wins, expected_wins) = match 2 * wins >= meetings {
        true => (player, other, wins, expected),
        false => (other, player, meetings - wins, meetings as f64 - expected),
    };
    TradingPair {
        winner: careers.name(winner),
        loser: careers.name(loser),
        pattern: if by_pattern[2] > by_pattern[0].max(by_pattern[1]) {
            TradingPattern::TakingTurns
        } else {
            TradingPattern::OneWay
        },
        meetings,
        wins,
        expected_wins,
        log10_evidence: log_mean(&by_pattern) / std::f64::consts::LN_10,
    }
}
