//! Tells team labels that name a side, such as home and away, from those that name a team or give away the result.

use std::collections::BTreeMap;

use super::replay::Prefix;
use crate::match_log::MatchLog;

const MAX_SIDES: usize = 16;
const MIN_MATCHES: usize = 20;
/// A label that wins more of its decisive matches than this was given after the match.
const MAX_WIN_SHARE: f64 = 0.98;

/// The pairs of labels that face each other as sides in two-team matches, most common first.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Sides {
    pub pairs: Vec<[u32; 2]>,
    /// Some pair was left out because one of its labels nearly always wins.
    pub reveal_result: bool,
}

#[derive(Default)]
struct Meetings {
    matches: usize,
    wins: [usize; 2],
    first_captains: [u32; 2],
    captains_vary: bool,
}

impl Sides {
    pub(crate) fn learn(training: Prefix) -> Self {
        let log = training.log;
        let two_team_matches = || {
            (0..training.matches).map(|index| log.teams_of(index)).filter(|teams| teams.len() == 2)
        };
        let mut uses = vec![0; log.team_labels.len()];
        two_team_matches().flatten().for_each(|team| uses[log.team_label[team] as usize] += 1);

        let mut meetings: BTreeMap<[u32; 2], Meetings> = BTreeMap::new();
        for teams in two_team_matches() {
            let mut teams = [teams.start, teams.start + 1];
            teams.sort_by_key(|&team| log.team_label[team]);
            let labels = teams.map(|team| log.team_label[team]);
            if labels[0] == labels[1]
                || labels.iter().any(|&label| uses[label as usize] < MIN_MATCHES)
            {
                continue;
            }
            let captains =
                teams.map(|team| log.roster(team).iter().copied().min().unwrap_or_default());
            let met = meetings
                .entry(labels)
                .or_insert(Meetings { first_captains: captains, ..Meetings::default() });
            met.matches += 1;
            met.captains_vary |= captains != met.first_captains;
            met.wins[0] += usize::from(log.team_rank[teams[0]] < log.team_rank[teams[1]]);
            met.wins[1] += usize::from(log.team_rank[teams[0]] > log.team_rank[teams[1]]);
        }

        // A side mostly faces one other label, and changes hands. A club's name does neither.
        let mut candidates: Vec<_> = meetings.into_iter().collect();
        candidates.retain(|(labels, met)| {
            met.captains_vary
                && labels.iter().all(|&label| 3 * met.matches > 2 * uses[label as usize])
        });
        candidates.sort_by_key(|(_, met)| std::cmp::Reverse(met.matches));
        let mut sides = Self::default();
        for (labels, Meetings { wins: [first, second], .. }) in
            candidates.into_iter().take(MAX_SIDES)
        {
            if first.max(second) as f64 > MAX_WIN_SHARE * (first + second) as f64 {
                sides.reveal_result = true;
            } else {
                sides.pairs.push(labels);
            }
        }
        sides
    }

    /// The pair that a match is played under, and 1 when its first team has the pair's first label, or else -1.
    pub(crate) fn of_match(&self, log: &MatchLog, match_index: usize) -> Option<(usize, f64)> {
        let &[first, second] = &log.team_label[log.teams_of(match_index)] else { return None };
        let pair =
            self.pairs.iter().position(|&pair| pair == [first.min(second), first.max(second)])?;
        Some((pair, if first < second { 1.0 } else { -1.0 }))
    }
}
