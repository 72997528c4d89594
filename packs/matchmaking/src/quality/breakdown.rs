//! Splits the matches into groups, and gives the balance of each.

use std::collections::BTreeMap;

use chrono::{DateTime, Datelike};

use rayon::prelude::*;

use super::findings::{Breakdown, Dimension, Group, Segment, Unsupported};
use super::newcomers;
use super::yardstick::Yardstick;
use crate::match_log::{Category, MatchLog, TimePrecision};
use crate::rating::Ratings;

const SKILL_BANDS: usize = 5;
const MIN_MATCHES_A_BAND: usize = 10;
const MAX_NAMES: usize = 16;
const MAX_NAME_CHARS: usize = 80;
const MAX_MONTHS: usize = 24;
const MIXED: u32 = Category::MISSING - 1;
const OTHER: u32 = Category::MISSING - 2;

type Segments = Result<Vec<Segment>, Unsupported>;

const DIMENSIONS: [Dimension; 7] = [
    Dimension::SkillBand,
    Dimension::Region,
    Dimension::Mode,
    Dimension::Party,
    Dimension::Hour,
    Dimension::Month,
    Dimension::Experience,
];

/// Keeps the findings small whatever a cell holds.
pub(crate) fn shortened(name: &str) -> String {
    match name.char_indices().nth(MAX_NAME_CHARS) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}

pub(super) struct Splitter<'a> {
    pub log: &'a MatchLog,
    pub ratings: &'a Ratings,
    pub yardstick: &'a Yardstick,
    pub selected: &'a [u32],
    pub established_after: u32,
}

impl Splitter<'_> {
    pub(super) fn breakdowns(&self) -> Vec<Breakdown> {
        let breakdown = |dimension| {
            let segments = match dimension {
                Dimension::SkillBand => self.by_skill(),
                Dimension::Region => self.by_region(),
                Dimension::Mode => self.by_mode(),
                Dimension::Party => self.by_party(),
                Dimension::Hour => self.by_hour(),
                Dimension::Month => self.by_month(),
                Dimension::Experience => self.by_experience(),
            };
            Breakdown { dimension, segments: segments.into() }
        };
        DIMENSIONS.into_par_iter().map(breakdown).collect()
    }

    fn matches(&self) -> impl Iterator<Item = usize> {
        self.selected.iter().map(|&match_index| match_index as usize)
    }

    fn split<K: Ord>(
        &self,
        key_of_match: impl Fn(usize) -> K,
        group: impl Fn(K) -> Group,
    ) -> Segments {
        let mut groups: BTreeMap<K, Vec<u32>> = BTreeMap::new();
        for match_index in self.matches() {
            groups.entry(key_of_match(match_index)).or_default().push(match_index as u32);
        }
        if groups.len() < 2 {
            return Err(Unsupported::NoVariation);
        }
        let segment = |(key, matches): (K, Vec<u32>)| {
            Some(Segment { group: group(key), balance: self.yardstick.balance(&matches)? })
        };
        Ok(groups.into_iter().filter_map(segment).collect())
    }

    fn by_skill(&self) -> Segments {
        let (is_logged, levels) = self.levels();
        let mut sorted: Vec<f32> = self.matches().filter_map(|index| levels[index]).collect();
        if sorted.len() < SKILL_BANDS * MIN_MATCHES_A_BAND {
            return Err(Unsupported::TooFewMatches);
        }
        sorted.sort_unstable_by(f32::total_cmp);
        let edge = |band| sorted[band * (sorted.len() - 1) / SKILL_BANDS];
        let edges: Vec<f32> = (0..=SKILL_BANDS).map(edge).collect();
        let band = |match_index: usize| match levels[match_index] {
            Some(level) => edges[1..SKILL_BANDS].partition_point(|&edge| edge <= level),
            None => SKILL_BANDS,
        };
        // A game's rating may run from 0 to 1, or to 5,000.
        let steps = if edges[SKILL_BANDS] - edges[0] < 100.0 { 100.0 } else { 1.0 };
        let shown = |edge: usize| (f64::from(edges[edge]) * steps).round() / steps;
        self.split(band, |band| match band {
            SKILL_BANDS => Group::Unknown,
            _ if is_logged => Group::RatingBand { from: shown(band), to: shown(band + 1) },
            _ => Group::SkillBand { from: shown(band), to: shown(band + 1) },
        })
    }

    /// Whether the game's ratings are logged, and each match's mean rating. That is `None` if nobody is rated.
    fn levels(&self) -> (bool, Vec<Option<f32>>) {
        let log = self.log;
        let logged = log.seats.rating_before.as_ref().zip(self.ratings.fit.logged_scale());
        let rating = |seat: usize| match logged {
            Some((ratings, scale)) => scale.is_rated(ratings[seat]).then_some(ratings[seat]),
            None => Some(self.yardstick.skill(seat).value as f32),
        };
        let level = |match_index| {
            let ratings = log.seats_of_match(match_index).filter_map(rating);
            let count = ratings.clone().count();
            (count > 0).then(|| ratings.sum::<f32>() / count as f32)
        };
        (logged.is_some(), (0..log.match_count()).map(level).collect())
    }

    fn by_region(&self) -> Segments {
        let regions = self.log.seats.region.as_ref().ok_or(Unsupported::NotLogged)?;
        let region = |match_index| {
            let seats = &regions.ids[self.log.seats_of_match(match_index)];
            let mut known = seats.iter().copied().filter(|&id| id != Category::MISSING);
            let first = known.next().unwrap_or(Category::MISSING);
            if known.all(|id| id == first) { first } else { MIXED }
        };
        self.by_name(regions, &(0..self.log.match_count()).map(region).collect::<Vec<_>>())
    }

    fn by_mode(&self) -> Segments {
        let modes = self.log.mode.as_ref().ok_or(Unsupported::NotLogged)?;
        self.by_name(modes, &modes.ids)
    }

    /// The most common names first.
    fn by_name(&self, category: &Category, ids_by_match: &[u32]) -> Segments {
        let mut counts = vec![0usize; category.names.len()];
        for id in self.matches().map(|index| ids_by_match[index]).filter(|&id| id < OTHER) {
            counts[id as usize] += 1;
        }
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
        let month = |match_index: usize| {
            let time = DateTime::from_timestamp(self.log.played_at[match_index], 0)?;
            Some((time.year(), time.month()))
        };
        let mut months: Vec<_> = self.matches().map(month).collect();
        months.dedup();
        let first_listed = months.into_iter().nth_back(MAX_MONTHS - 1).flatten();
        self.split(
            |match_index| month(match_index).filter(|&month| Some(month) >= first_listed),
            |month| {
                month.map_or(Group::EarlierMonths, |(year, month)| Group::Month { year, month })
            },
        )
    }

    fn by_experience(&self) -> Segments {
        let is_early = newcomers::early_seats(self.log, self.established_after as usize);
        self.split(
            |match_index| !is_early[self.log.seats_of_match(match_index)].contains(&true),
            |established| if established { Group::EstablishedOnly } else { Group::WithNewcomers },
        )
    }
}
