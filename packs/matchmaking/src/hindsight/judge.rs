//! Turns the beliefs about one match into how even it was.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::model::Model;
use super::normal::{Normal, logistic};
use super::pairs::Pair;
use super::sweep::Lobby;

/// A lobby's spread is a mean over random draws of its skills. A log gets about this many draws in all.
const DRAWN_SEATS: usize = 400_000;
const MAX_DRAWS: usize = 32;
/// A prime, so that the table does not fall in step with the seats of a match.
const TABLE_SIZE: usize = 65_521;

/// One match, in hindsight. A free-for-all takes the mean over its pairs of opponents.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Judgement {
    /// The chance that the match was lopsided.
    pub lopsided: f32,
    /// Twice the underdog's chance.
    pub quality: f32,
    /// The best player's skill less the worst's, in log-odds.
    pub spread: f32,
}

pub(super) struct Judge {
    /// The gap beyond which a match is lopsided.
    limit: f32,
    /// Every gap is multiplied by this. See [`super::shape`].
    scale: f32,
    draws: usize,
    /// The same draws serve every choice of parameters, so that chance does not set them apart.
    normals: Vec<f32>,
}

impl Judge {
    pub(super) fn new(seats: usize, limit: f64, scale: f64) -> Self {
        let rng = ChaCha8Rng::seed_from_u64(0);
        Self {
            limit: limit as f32,
            scale: scale as f32,
            draws: (DRAWN_SEATS / seats.max(1)).clamp(1, MAX_DRAWS),
            normals: rng.sample_iter(StandardNormal).take(TABLE_SIZE).collect(),
        }
    }

    /// Judges a match from its pairs' gaps, and its spread.
    pub(super) fn judge(
        &self,
        gaps: impl ExactSizeIterator<Item = Normal>,
        spread: f32,
    ) -> Judgement {
        let share = 1.0 / gaps.len() as f32;
        let mut judgement = Judgement { spread, ..Judgement::default() };
        for gap in gaps {
            let gap = self.scaled(gap);
            judgement.lopsided += share * gap.chance_beyond(self.limit);
            judgement.quality += share * quality(gap);
        }
        judgement
    }

    pub(super) fn scaled(&self, gap: Normal) -> Normal {
        Normal { mean: self.scale * gap.mean, variance: self.scale * self.scale * gap.variance }
    }

    /// The expected range of a lobby's skills, each with `extra_variance` more.
    pub(super) fn spread(&self, first_seat: usize, skills: &[Normal], extra_variance: f32) -> f32 {
        let mut next = first_seat * self.draws % TABLE_SIZE;
        let mut total = 0.0;
        for _ in 0..self.draws {
            let mut least = f32::MAX;
            let mut most = f32::MIN;
            for skill in skills {
                let drawn =
                    skill.mean + (skill.variance + extra_variance).sqrt() * self.normals[next];
                least = least.min(drawn);
                most = most.max(drawn);
                next = if next + 1 == TABLE_SIZE { 0 } else { next + 1 };
            }
            total += most - least;
        }
        self.scale * total / self.draws as f32
    }
}

/// The mean quality over the belief, by the midpoints of its four quarters.
fn quality(gap: Normal) -> f32 {
    const QUARTERS: [f32; 4] = [-1.271, -0.325, 0.325, 1.271];
    let deviation = gap.variance.sqrt();
    QUARTERS.iter().map(|at| logistic(-(gap.mean + at * deviation).abs())).sum::<f32>() / 2.0
}

/// The beliefs about one match once its own result is counted too.
#[derive(Default)]
pub(super) struct Outcome {
    /// By seat: the player's whole skill.
    pub skills: Vec<Normal>,
    /// By pair of opponents.
    pub gaps: Vec<Normal>,
}

impl Outcome {
    pub(super) fn read(
        &mut self,
        model: &Model,
        parameters: &[f64],
        match_index: usize,
        lobby: &Lobby,
    ) {
        self.skills.clear();
        lobby.for_each_seat(model.log, match_index, |_, skill, pull| {
            self.skills.push(skill.pulled(pull))
        });
        let first_seat = model.log.seats_of_match(match_index).start;
        model.add_known_skill(parameters, first_seat, &mut self.skills);

        let first_team = model.log.teams_of(match_index).start;
        let gap = |pair: &Pair| {
            let [first, second] = pair.teams.map(|team| team as usize);
            let strength = |team: usize| lobby.teams[team].pulled(lobby.pulls[team]);
            let gap = match lobby.teams.len() {
                2 => lobby.teams[first].minus(lobby.teams[second]).pulled(lobby.pulls[first]),
                _ => strength(first).minus(strength(second)),
            };
            let noise = |team| model.known_noise(parameters, first_team + team);
            Normal { variance: gap.variance + noise(first) + noise(second), ..gap }
        };
        self.gaps.clear();
        self.gaps.extend(model.pairs.all[model.pairs.of_match(match_index)].iter().map(gap));
    }
}
