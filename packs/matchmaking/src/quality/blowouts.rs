//! Whether players who lose a blowout leave, or quit it, more often than like players who lose another match.
//!
//! New and weak players both lose badly and leave, so a plain comparison mostly measures who they are. Here losers
//! are compared only with others of like experience and skill, in the same part of the log.

use super::findings::{BlowoutAssociation, Unsupported};
use super::newcomers::start_of_ending;
use crate::estimate::Estimate;
use crate::match_log::MatchLog;
use crate::skill_history::SkillHistory;

const MIN_LOSSES: usize = 30;
/// By the score, a blowout is a margin so wide that at most this share of decided matches reach it.
const WIDE_MARGIN_SHARE: f64 = 0.3;
/// Matches played so far, at which each band of experience ends.
const EXPERIENCE_EDGES: [u32; 12] = [1, 2, 3, 5, 8, 12, 20, 35, 60, 100, 200, 400];
const SKILL_BANDS: usize = 4;
const ERAS: usize = 3;

/// Losses among the selected matches. Forecasts and skills are those from before each match, because hindsight knows
/// more of the players who stayed.
pub(super) struct Losses<'a> {
    pub log: &'a MatchLog,
    pub history: &'a SkillHistory,
    pub selected: &'a [u32],
    pub lopsided_above: f64,
}

/// The losers of one kind, of other matches and then of blowouts.
#[derive(Clone, Copy, Default)]
struct Group {
    losses: [f64; 2],
    cases: [f64; 2],
}

impl Losses<'_> {
    pub(super) fn leaving(&self) -> Result<BlowoutAssociation, Unsupported> {
        let log = self.log;
        let mut last_seat = vec![0; log.players.len()];
        for (seat, &player) in log.seat_player.iter().enumerate() {
            last_seat[player as usize] = seat;
        }
        let left = |seat: usize| last_seat[log.seat_player[seat] as usize] == seat;
        self.compare(start_of_ending(log), self.wide_margin(), left)
    }

    /// The score is not used here, since quitting makes it wide.
    pub(super) fn quitting(&self) -> Result<BlowoutAssociation, Unsupported> {
        let quit = self.log.seats.quit.as_ref().ok_or(Unsupported::NotLogged)?;
        self.compare(self.log.match_count(), None, |seat| quit[seat])
    }

    /// The winner and the loser of a decided two-team match.
    fn decided(&self, match_index: usize) -> Option<(usize, usize)> {
        let first = self.log.teams_of(match_index).start;
        match self.log.team_rank[self.log.teams_of(match_index)] {
            [own, other] if own < other => Some((first, first + 1)),
            [own, other] if own > other => Some((first + 1, first)),
            _ => None,
        }
    }

    fn margin(&self, (winner, loser): (usize, usize)) -> Option<f32> {
        let scores = self.log.team_score.as_ref()?;
        Some((scores[winner] - scores[loser]).abs()).filter(|margin| margin.is_finite())
    }

    /// `None` when most matches have no score, or the margins are all much the same.
    fn wide_margin(&self) -> Option<f32> {
        let decided = self.selected.iter().filter_map(|&index| self.decided(index as usize));
        let mut margins: Vec<f32> =
            decided.clone().filter_map(|teams| self.margin(teams)).collect();
        if 2 * margins.len() <= decided.count() {
            return None;
        }
        margins.sort_unstable_by(f32::total_cmp);
        let usual = margins[((1.0 - WIDE_MARGIN_SHARE) * (margins.len() - 1) as f64) as usize];
        margins.into_iter().find(|&margin| margin > usual)
    }

    fn compare(
        &self,
        end: usize,
        wide_margin: Option<f32>,
        happened: impl Fn(usize) -> bool,
    ) -> Result<BlowoutAssociation, Unsupported> {
        let log = self.log;
        let skill_edges = skill_edges(&self.history.skill);
        let mut groups = vec![Group::default(); (EXPERIENCE_EDGES.len() + 1) * SKILL_BANDS * ERAS];
        let mut played = vec![0; log.players.len()];
        let mut selected = self.selected.iter().peekable();
        for match_index in 0..end {
            let is_selected = selected.next_if_eq(&&(match_index as u32)).is_some();
            if is_selected
                && let Some(teams) = self.decided(match_index)
                && let Some(is_blowout) = self.is_blowout(teams, wide_margin)
            {
                for seat in log.seats_of(teams.1) {
                    let played = played[log.seat_player[seat] as usize];
                    let experience = EXPERIENCE_EDGES.partition_point(|&edge| edge <= played);
                    let skill =
                        skill_edges.partition_point(|&edge| edge <= self.history.skill[seat]);
                    let era = match_index * ERAS / end;
                    let group = &mut groups[(experience * SKILL_BANDS + skill) * ERAS + era];
                    group.losses[usize::from(is_blowout)] += 1.0;
                    group.cases[usize::from(is_blowout)] += f64::from(happened(seat));
                }
            }
            for &player in &log.seat_player[log.seats_of_match(match_index)] {
                played[player as usize] += 1;
            }
        }
        like_with_like(&groups, wide_margin).ok_or(Unsupported::TooFewMatches)
    }

    fn is_blowout(&self, teams: (usize, usize), wide_margin: Option<f32>) -> Option<bool> {
        match wide_margin {
            Some(wide) => Some(self.margin(teams)? >= wide),
            None => Some(self.history.win_probability[teams.0] > self.lopsided_above),
        }
    }
}

fn skill_edges(skills: &[f32]) -> Vec<f32> {
    let mut sample: Vec<f32> = skills.iter().step_by(skills.len() / 10_007 + 1).copied().collect();
    sample.sort_unstable_by(f32::total_cmp);
    (1..SKILL_BANDS)
        .filter_map(|band| sample.get(band * sample.len() / SKILL_BANDS).copied())
        .collect()
}

/// Both rates are means over the same groups, with Mantel and Haenszel's weights.
fn like_with_like(groups: &[Group], wide_margin: Option<f32>) -> Option<BlowoutAssociation> {
    let mixed = || groups.iter().filter(|group| group.losses.iter().all(|&losses| losses > 0.0));
    let weight = |group: &Group| 1.0 / (1.0 / group.losses[0] + 1.0 / group.losses[1]);
    let total_weight: f64 = mixed().map(weight).sum();
    let losses = |kind: usize| mixed().map(|group| group.losses[kind]).sum::<f64>() as usize;
    let rate = |kind: usize| {
        let mut rate = 0.0;
        let mut squares = 0.0;
        for group in mixed() {
            let share = weight(group) / total_weight;
            rate += share * group.cases[kind] / group.losses[kind];
            squares += share * share / group.losses[kind];
        }
        let worth = 1.0 / squares;
        Estimate::share(rate * worth, worth).filter(|_| losses(kind) >= MIN_LOSSES)
    };
    let rate_otherwise = rate(0)?;
    let rate_in_blowouts = rate(1)?;
    Some(BlowoutAssociation {
        blowout_losses: losses(1),
        other_losses: losses(0),
        rate_in_blowouts,
        rate_otherwise,
        difference: rate_in_blowouts.minus(rate_otherwise),
        margin: wide_margin.map(f64::from),
    })
}
