//! Applies a performance model to a log.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashMap;
use questline_core::monitor::{Cancelled, Monitor};
use questline_rating::engine::{Figures, Group, PerformanceModel};
use rayon::prelude::*;

use crate::match_log::{Category, MatchLog};
use crate::rating::model::Performances;
use crate::rating::replay::Prefix;

/// A group with fewer seats is too small to have norms of its own.
const MIN_GROUP_SEATS: usize = 40;
const MAX_GROUPS: usize = 256;
/// Matches between two checks for cancellation.
const CHUNK: usize = 16_384;

/// The modes, and the roles within each, that have enough seats.
pub(super) fn groups(prefix: Prefix) -> Vec<Group> {
    let log = prefix.log;
    let mut seats: BTreeMap<[u32; 2], usize> = BTreeMap::new();
    for match_index in 0..prefix.matches {
        let mode = id(&log.mode, match_index);
        *seats.entry([mode, Category::MISSING]).or_default() +=
            log.seats_of_match(match_index).len();
        for seat in log.seats_of_match(match_index) {
            let role = id(&log.seats.role, seat);
            if role != Category::MISSING {
                *seats.entry([mode, role]).or_default() += 1;
            }
        }
    }
    seats.retain(|&ids, &mut count| count >= MIN_GROUP_SEATS && ids != [Category::MISSING; 2]);
    let mut largest_first: Vec<([u32; 2], usize)> = seats.into_iter().collect();
    largest_first.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let mut groups = vec![Group::default()];
    for ([mode, role], _) in largest_first.into_iter().take(MAX_GROUPS - 1) {
        let mode = name(&log.mode, mode).map(String::from);
        let role = name(&log.seats.role, role).map(String::from);
        groups.push(Group { mode, role });
    }
    groups
}

fn id(column: &Option<Category>, row: usize) -> u32 {
    column.as_ref().map_or(Category::MISSING, |column| column.ids[row])
}

fn name(column: &Option<Category>, id: u32) -> Option<&str> {
    column.as_ref().filter(|_| id != Category::MISSING).map(|column| column.names.name(id))
}

/// The start of a log, with each match and each seat put in its group.
pub(super) struct Grouped<'a> {
    pub prefix: Prefix<'a>,
    pub by_match: Vec<u8>,
    pub by_seat: Vec<u8>,
}

impl<'a> Grouped<'a> {
    pub(super) fn new(prefix: Prefix<'a>, model: &PerformanceModel) -> Self {
        let log = prefix.log;
        let mut grouped = Self {
            prefix,
            by_match: vec![0; prefix.matches],
            by_seat: vec![0; prefix.seats().len()],
        };
        if model.groups.len() <= 1 {
            return grouped;
        }
        let mut known: HashMap<[u32; 2], u8> = HashMap::default();
        let mut group_of = |mode: u32, role: u32| {
            let find = || model.group_of(name(&log.mode, mode), name(&log.seats.role, role));
            *known.entry([mode, role]).or_insert_with(find)
        };
        for match_index in 0..prefix.matches {
            let mode = id(&log.mode, match_index);
            grouped.by_match[match_index] = group_of(mode, Category::MISSING);
            for seat in log.seats_of_match(match_index) {
                grouped.by_seat[seat] = group_of(mode, id(&log.seats.role, seat));
            }
        }
        grouped
    }

    /// The model's stats must be the log's.
    pub(super) fn measure(
        &self,
        model: &PerformanceModel,
        monitor: &dyn Monitor,
    ) -> Result<Performances, Cancelled> {
        let logged = &self.prefix.log.seats.stats;
        let find = |name: &str| logged.iter().find(|stat| stat.name == name);
        let stats: Vec<&[f32]> =
            model.stats.iter().filter_map(|stat| Some(&find(&stat.name)?.values[..])).collect();
        let matches = self.prefix.matches;
        let chunks = (0..matches.div_ceil(CHUNK)).into_par_iter().map(|chunk| {
            monitor.check()?;
            Ok(self.measure_matches(model, &stats, chunk * CHUNK..matches.min((chunk + 1) * CHUNK)))
        });
        let mut all = Performances::default();
        for chunk in chunks.collect::<Result<Vec<Performances>, Cancelled>>()? {
            all.by_team.extend(chunk.by_team);
            if !stats.is_empty() {
                all.by_seat.extend(chunk.by_seat);
            }
        }
        Ok(all)
    }

    fn measure_matches(
        &self,
        model: &PerformanceModel,
        stats: &[&[f32]],
        matches: Range<usize>,
    ) -> Performances {
        let log = self.prefix.log;
        let mut measured = Performances::default();
        let mut seats = Vec::new();
        for match_index in matches {
            let teams = log.teams_of(match_index);
            seats.clear();
            seats.extend(teams.clone().map(|team| log.seats_of(team)));
            let figures = Figures {
                teams: &seats,
                ranks: &log.team_rank[teams.clone()],
                scores: log.team_score.as_ref().map_or(&[], |scores| &scores[teams]),
                duration_seconds: duration(log, match_index),
                score_group: self.by_match[match_index],
                seat_groups: &self.by_seat,
                stats,
            };
            model.measure(&figures, &mut measured.by_team, &mut measured.by_seat);
        }
        measured
    }
}

/// In seconds, or NaN.
pub(super) fn duration(log: &MatchLog, match_index: usize) -> f32 {
    log.duration_seconds.as_ref().map_or(f32::NAN, |durations| durations[match_index])
}

/// Each team's and each seat's performance.
pub(in crate::rating) fn measure(
    prefix: Prefix,
    model: &PerformanceModel,
    monitor: &dyn Monitor,
) -> Result<Performances, Cancelled> {
    Grouped::new(prefix, model).measure(model, monitor)
}
