//! Turns a match's score and stats into one performance a team and one a player.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::field::standings;

/// No one figure counts for more than this many standard deviations.
const MAX_DEVIATIONS: f64 = 4.0;

/// What each logged column says about skill. It knows no game: an audit learns all of it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PerformanceModel {
    /// The groups within which figures are compared, 256 at most. The first holds everyone.
    pub groups: Vec<Group>,
    /// The teams' scores, read as [`margins`].
    pub score: Option<Column>,
    /// The players' stats.
    pub stats: Vec<Column>,
}

/// The seats of one mode and role. `None` stands for any.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// As the log spells it.
    pub mode: Option<String>,
    /// As the log spells it.
    pub role: Option<String>,
}

/// How one column is read, and how much it counts.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Column {
    /// Its name in the log.
    pub name: String,
    /// Whether it is divided by the match's minutes.
    pub per_minute: bool,
    /// Whether its square root is then taken, which evens out counts.
    pub square_root: bool,
    /// By group.
    pub norms: Vec<Norm>,
    /// The standard deviations that winning adds by itself. They are taken out, since the result is counted already.
    pub result_share: f64,
    /// Its weight in a team's performance against other teams.
    pub team_weight: f64,
    /// Its weight in a player's performance against teammates.
    pub seat_weight: f64,
}

/// The usual value of a column in one group.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Norm {
    /// The mean.
    pub mean: f64,
    /// The standard deviation. Zero where the column says nothing.
    pub deviation: f64,
}

/// What one match recorded. Columns by seat may cover a whole log, and NaN is a missing value.
#[derive(Debug, Clone, Copy)]
pub struct Figures<'a> {
    /// Each team's seats.
    pub teams: &'a [Range<usize>],
    /// By team of this match.
    pub ranks: &'a [u32],
    /// By team of this match, or empty.
    pub scores: &'a [f32],
    /// The length of the match.
    pub duration_seconds: f32,
    /// The group of the match's mode.
    pub score_group: u8,
    /// By seat.
    pub seat_groups: &'a [u8],
    /// For each of the model's stats, its column by seat.
    pub stats: &'a [&'a [f32]],
}

/// By team: its score less the mean of the match's. All are NaN if one is.
pub fn margins(scores: &[f32]) -> impl Iterator<Item = f64> {
    let mean = scores.iter().map(|&score| f64::from(score)).sum::<f64>() / scores.len() as f64;
    scores.iter().map(move |&score| f64::from(score) - mean)
}

impl Column {
    /// The value on the scale of the norms. It is not finite when it cannot be had.
    #[inline]
    pub fn transform(&self, value: f64, duration_seconds: f32) -> f64 {
        let rate = if self.per_minute {
            value * 60.0 / f64::from(duration_seconds.max(0.0))
        } else {
            value
        };
        if self.square_root { rate.abs().sqrt().copysign(rate) } else { rate }
    }

    /// In standard deviations above what the group and the result explain.
    fn standardise(
        &self,
        value: f64,
        duration_seconds: f32,
        group: u8,
        standing: f64,
    ) -> Option<f64> {
        let norm = self.norms[usize::from(group)];
        let deviations = (self.transform(value, duration_seconds) - norm.mean) / norm.deviation;
        deviations.is_finite().then(|| {
            deviations.clamp(-MAX_DEVIATIONS, MAX_DEVIATIONS) - self.result_share * standing
        })
    }
}

impl PerformanceModel {
    /// The score, if it is used, and then the stats.
    pub fn columns(&self) -> impl Iterator<Item = &Column> {
        self.score.iter().chain(&self.stats)
    }

    /// The narrowest group that holds this mode and role.
    pub fn group_of(&self, mode: Option<&str>, role: Option<&str>) -> u8 {
        let find = |mode: Option<&str>, role: Option<&str>| {
            let is_it =
                |group: &Group| group.mode.as_deref() == mode && group.role.as_deref() == role;
            u8::try_from(self.groups.iter().position(is_it)?).ok()
        };
        find(mode, role).or_else(|| find(mode, None)).unwrap_or(0)
    }

    /// Pushes one performance a team and one a seat. It is NaN where nothing was recorded.
    pub fn measure(&self, figures: &Figures, by_team: &mut Vec<f32>, by_seat: &mut Vec<f32>) {
        let mut margins = margins(figures.scores);
        for (seats, standing) in figures.teams.iter().zip(standings(figures.ranks)) {
            let mut team = None;
            if let Some(score) = &self.score
                && let Some(margin) = margins.next()
                && let Some(value) = score.standardise(
                    margin,
                    figures.duration_seconds,
                    figures.score_group,
                    standing,
                )
            {
                add(&mut team, score.team_weight * value);
            }
            let share = 1.0 / seats.len() as f64;
            for seat in seats.clone() {
                let mut own = None;
                for (stat, column) in self.stats.iter().zip(figures.stats) {
                    let group = figures.seat_groups[seat];
                    if let Some(value) = stat.standardise(
                        column[seat].into(),
                        figures.duration_seconds,
                        group,
                        standing,
                    ) {
                        add(&mut own, stat.seat_weight * value);
                        add(&mut team, stat.team_weight * share * value);
                    }
                }
                by_seat.push(own.unwrap_or(f64::NAN) as f32);
            }
            by_team.push(team.unwrap_or(f64::NAN) as f32);
        }
    }
}

fn add(total: &mut Option<f64>, part: f64) {
    *total = Some(total.unwrap_or(0.0) + part);
}
