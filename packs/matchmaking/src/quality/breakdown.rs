//! Splits the matches into groups, and gives the balance of each.

use std::collections::BTreeMap;

use chrono::{DateTime, Datelike};

use super::balance::{MatchBalance, Tally};
use super::findings::{Breakdown, Dimension, Group, Segment, Unsupported};
use crate::match_log::{Category, MatchLog, TimePrecision};
use crate::skill_history::SkillHistory;

const SKILL_BANDS: usize = 5;
const MIN_MATCHES_A_BAND: usize = 10;
const MAX_NAMES: usize = 16;
const MAX_NAME_CHARS: usize = 80;
const MAX_MONTHS: usize = 24;
const MIXED: u32 = Category::MISSING - 1;
const OTHER: u32 = Category::MISSING - 2;

type Segments = Result<Vec<Segment>, Unsupported>;

pub(super) fn all(
    log: &MatchLog,
    history: &SkillHistory,
    balances: &[MatchBalance],
) -> Vec<Breakdown> {
    let splitter = Splitter { log, balances };
    let breakdowns = [
        (Dimension::SkillBand, splitter.by_skill(history)),
        (Dimension::Region, splitter.by_region()),
        (Dimension::Mode, splitter.by_mode()),
        (Dimension::Party, splitter.by_party()),
        (Dimension::Hour, splitter.by_hour()),
        (Dimension::Month, splitter.by_month()),
        (Dimension::Experience, splitter.by_experience()),
    ];
    breakdowns
        .into_iter()
        .map(|(dimension, segments)| Breakdown { dimension, segments: segments.into() })
        .collect()
}

/// Keeps the findings small whatever a cell holds.
pub(super) fn shortened(name: &str) -> String {
    match name.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}

struct Splitter<'a> {
    log: &'a MatchLog,
    balances: &'a [MatchBalance],
}

impl Splitter<'_> {
    fn split<K: Ord>(
        &self,
        key_of_match: impl Fn(usize) -> K,
        group: impl Fn(K) -> Group,
    ) -> Segments {
        let mut tallies: BTreeMap<K, Tally> = BTreeMap::new();
        for (match_index, balance) in self.balances.iter().enumerate() {
            tallies.entry(key_of_match(match_index)).or_default().add(balance);
        }
        if tallies.len() < 2 {
            return Err(Unsupported::NoVariation);
        }
        let segment = |(key, tally): (K, Tally)| {
            Some(Segment { group: group(key), balance: tally.balance()? })
        };
        Ok(tallies.into_iter().filter_map(segment).collect())
    }

    fn by_skill(&self, history: &SkillHistory) -> Segments {
        let matches = self.balances.len();
        if matches < SKILL_BANDS * MIN_MATCHES_A_BAND {
            return Err(Unsupported::TooFewMatches);
        }
        let level = |match_index| {
            let skills = &history.skill[self.log.seats_of_match(match_index)];
            (skills.iter().sum::<f32>() / skills.len() as f32).round()
        };
        let levels: Vec<f32> = (0..matches).map(level).collect();
        let mut sorted = levels.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let edges: Vec<f32> =
            (0..=SKILL_BANDS).map(|band| sorted[band * (matches - 1) / SKILL_BANDS]).collect();
        self.split(
            |match_index| {
                edges[1..SKILL_BANDS].partition_point(|&edge| edge <= levels[match_index])
            },
            |band| Group::SkillBand { from: edges[band].into(), to: edges[band + 1].into() },
        )
    }

    fn by_region(&self) -> Segments {
        let regions = self.log.seats.region.as_ref().ok_or(Unsupported::NotLogged)?;
        let region = |match_index| {
            let seats = &regions.ids[self.log.seats_of_match(match_index)];
            let mut known = seats.iter().copied().filter(|&id| id != Category::MISSING);
            let first = known.next().unwrap_or(Category::MISSING);
            if known.all(|id| id == first) { first } else { MIXED }
        };
        self.by_name(regions, &(0..self.balances.len()).map(region).collect::<Vec<_>>())
    }

    fn by_mode(&self) -> Segments {
        let modes = self.log.mode.as_ref().ok_or(Unsupported::NotLogged)?;
        self.by_name(modes, &modes.ids)
    }

    /// The most common names first.
    fn by_name(&self, category: &Category, ids_by_match: &[u32]) -> Segments {
        let mut counts = vec![0usize; category.names.len()];
        ids_by_match.iter().filter(|&&id| id < OTHER).for_each(|&id| counts[id as usize] += 1);
        let mut listed: Vec<u32> = (0..counts.len() as u32).collect();
        listed.sort_by_key(|&id| (std::cmp::Reverse(counts[id as usize]), category.names.name(id)));
        listed.truncate(MAX_NAMES);
        let place = |match_index: usize| match ids_by_match[match_index] {
            special @ OTHER.. => special,
            id => {
                listed.iter().position(|&listed| listed == id).map_or(OTHER, |place| place as u32)
            }
        };
        self.split(place, |place| match place {
            Category::MISSING => Group::Unknown,
            MIXED => Group::MixedRegions,
            OTHER => Group::Other,
            place => Group::Named { name: shortened(category.names.name(listed[place as usize])) },
        })
    }

    fn by_party(&self) -> Segments {
        const GROUPS: [Group; 3] = [Group::AllSolo, Group::EvenParties, Group::UnevenParties];
        let sizes = self.log.seats.party_size.as_ref().ok_or(Unsupported::NotLogged)?;
        let make_up = |match_index| {
            let largest_party = |team| {
                sizes[self.log.seats_of(team)].iter().fold(1, |largest, &size| size.max(largest))
            };
            let parties = || self.log.teams_of(match_index).map(largest_party);
            usize::from(parties().max() > Some(1)) + usize::from(parties().min() != parties().max())
        };
        self.split(make_up, |make_up| GROUPS[make_up].clone())
    }

    fn by_hour(&self) -> Segments {
        match self.log.time_precision {
            TimePrecision::None => Err(Unsupported::NoTimes),
            TimePrecision::Day => Err(Unsupported::DatesOnly),
            TimePrecision::Time => self.split(
                |match_index| (self.log.played_at[match_index].rem_euclid(86_400) / 3600) as u32,
                |hour| Group::Hour { hour },
            ),
        }
    }

    fn by_month(&self) -> Segments {
        if self.log.time_precision == TimePrecision::None {
            return Err(Unsupported::NoTimes);
        }
        let month = |&seconds: &i64| {
            DateTime::from_timestamp(seconds, 0).map(|time| (time.year(), time.month()))
        };
        let months: Vec<_> = self.log.played_at.iter().map(month).collect();
        let first_listed =
            months.chunk_by(|a, b| a == b).nth_back(MAX_MONTHS - 1).and_then(|run| run[0]);
        self.split(
            |match_index| months[match_index].filter(|&month| Some(month) >= first_listed),
            |month| {
                month.map_or(Group::EarlierMonths, |(year, month)| Group::Month { year, month })
            },
        )
    }

    fn by_experience(&self) -> Segments {
        self.split(
            |match_index| !self.balances[match_index].has_newcomer,
            |established| if established { Group::EstablishedOnly } else { Group::WithNewcomers },
        )
    }
}
