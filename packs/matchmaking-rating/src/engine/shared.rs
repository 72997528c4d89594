//! The terms that all matches share, learnt on the way.

use serde::{Deserialize, Serialize};

use super::belief::{Belief, Step, logistic};
use super::draws::DrawModel;
use super::field::{pair_weight, score, scored_pairs};

const SIDE_PRIOR: Belief = Belief { mean: 0.0, variance: 0.06 };
const STARTING_SKILL_PRIOR: Belief = Belief { mean: 0.0, variance: 0.05 };
/// Confidence never turns the favourite into the underdog, and never runs away.
const LEAST_CONFIDENCE: f64 = 0.1;
const MOST_CONFIDENCE: f64 = 3.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shared {
    pub(super) matches: usize,
    pub(super) draws: DrawModel,
    /// The advantage of each pair's first side.
    pub(super) sides: Vec<Belief>,
    /// The mean skill of unrated newcomers.
    pub(super) starting_skill: Belief,
    /// A factor on the forecasts' log-odds. How well past results foretell the next ones changes with the event,
    /// the season or a patch, and this follows it. It never feeds back into the ratings.
    confidence: Belief,
}

impl Shared {
    pub(crate) fn new(side_pairs: usize) -> Self {
        Self {
            matches: 0,
            draws: DrawModel::default(),
            sides: vec![SIDE_PRIOR; side_pairs],
            starting_skill: STARTING_SKILL_PRIOR,
            confidence: Belief { mean: 1.0, variance: 0.0 },
        }
    }

    pub(crate) fn is_valid(&self, side_pairs: usize) -> bool {
        let mut beliefs = self.sides.iter().chain([&self.starting_skill, &self.confidence]);
        self.sides.len() == side_pairs
            && self.draws.is_valid()
            && beliefs.all(|belief| belief.variance >= 0.0)
    }

    pub(super) fn chance(&self, a: Belief, b: Belief) -> f64 {
        logistic(self.confidence.mean * self.draws.lead(a, b))
    }

    /// Makes forecasts as bold as their recent record warrants.
    pub(super) fn learn_confidence(&mut self, strengths: &[Belief], ranks: &[u32], drift: f64) {
        let weight = pair_weight(ranks.len());
        let mut step = Step::default();
        scored_pairs(self.matches, ranks.len(), |a, b| {
            if ranks[a] != ranks[b] {
                let lead = self.draws.lead(strengths[a], strengths[b]);
                let chance = logistic(self.confidence.mean * lead);
                step.slope += weight * lead * (score(ranks[a], ranks[b]) - chance);
                step.curvature += weight * lead * lead * chance * (1.0 - chance);
            }
        });
        self.confidence.variance += drift * drift;
        self.confidence.absorb(step);
        self.confidence.mean = self.confidence.mean.clamp(LEAST_CONFIDENCE, MOST_CONFIDENCE);
    }
}
