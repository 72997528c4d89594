//! Whether players who lose a lopsided match leave, or quit it, more often than other losers.

use super::findings::{BlowoutAssociation, Unsupported};
use crate::estimate::Estimate;
use crate::match_log::MatchLog;
use crate::skill_history::SkillHistory;
use crate::verdict::Thresholds;

const MIN_LOSSES: usize = 30;

pub(super) fn leaving(
    log: &MatchLog,
    history: &SkillHistory,
    thresholds: &Thresholds,
) -> Result<BlowoutAssociation, Unsupported> {
    let mut last_seat = vec![0; log.players.len()];
    log.seat_player
        .iter()
        .enumerate()
        .for_each(|(seat, &player)| last_seat[player as usize] = seat);
    // The last quarter of the log is the time in which a player can be seen to come back.
    let matches = log.match_count() * 3 / 4;
    compare(log, history, thresholds, matches, |seat| {
        last_seat[log.seat_player[seat] as usize] == seat
    })
}

pub(super) fn quitting(
    log: &MatchLog,
    history: &SkillHistory,
    thresholds: &Thresholds,
) -> Result<BlowoutAssociation, Unsupported> {
    let quit = log.seats.quit.as_ref().ok_or(Unsupported::NotLogged)?;
    compare(log, history, thresholds, log.match_count(), |seat| quit[seat])
}

fn compare(
    log: &MatchLog,
    history: &SkillHistory,
    thresholds: &Thresholds,
    matches: usize,
    happened: impl Fn(usize) -> bool,
) -> Result<BlowoutAssociation, Unsupported> {
    let (mut losses, mut cases) = ([0; 2], [0; 2]);
    for teams in
        (0..matches).map(|match_index| log.teams_of(match_index)).filter(|teams| teams.len() == 2)
    {
        let (first, second) = (teams.start, teams.start + 1);
        if log.team_rank[first] == log.team_rank[second] {
            continue;
        }
        let (winner, loser) = if log.team_rank[first] < log.team_rank[second] {
            (first, second)
        } else {
            (second, first)
        };
        let blowout = usize::from(history.win_probability[winner] > thresholds.lopsided_above);
        losses[blowout] += log.seats_of(loser).len();
        cases[blowout] += log.seats_of(loser).filter(|&seat| happened(seat)).count();
    }
    let rate = |blowout: usize| {
        let rate = Estimate::share(cases[blowout] as f64, losses[blowout] as f64);
        rate.filter(|_| losses[blowout] >= MIN_LOSSES).ok_or(Unsupported::TooFewMatches)
    };
    let (rate_otherwise, rate_in_blowouts) = (rate(0)?, rate(1)?);
    Ok(BlowoutAssociation {
        blowout_losses: losses[1],
        other_losses: losses[0],
        rate_in_blowouts,
        rate_otherwise,
        difference: rate_in_blowouts.minus(rate_otherwise),
    })
}
