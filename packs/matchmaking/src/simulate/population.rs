//! The accounts of a simulated ladder.

use rand::Rng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use super::settings::Ladder;
use super::truth::Role;

const MEAN_SKILL: f64 = 1500.0;
/// How far a settled Elo rating strays from the skill behind it.
const SETTLED_ERROR: f64 = 45.0;

pub(super) struct Account {
    pub role: Role,
    pub skill: f64,
    pub rating: f64,
    pub region: u32,
    pub matches: usize,
    /// The match index from which a deranker throws, and how many throws are left.
    pub throws: (usize, usize),
    /// Its id in the log, once it has played.
    pub log_id: Option<u32>,
}

pub(super) fn normal(rng: &mut ChaCha8Rng) -> f64 {
    rng.sample(StandardNormal)
}

/// Established accounts come first, led by the win traders in pairs. The new ones follow, in order of arrival.
pub(super) fn accounts(ladder: &Ladder, rng: &mut ChaCha8Rng) -> Vec<Account> {
    let mut roles = [Role::Boosted, Role::Feeder].repeat(ladder.win_trading_pairs);
    roles.extend(std::iter::repeat_n(Role::Deranker, ladder.derankers));
    roles.resize(ladder.players, Role::Established);
    roles.extend(std::iter::repeat_n(Role::Newcomer, ladder.newcomers));
    roles.extend(std::iter::repeat_n(Role::Smurf, ladder.smurfs));
    roles[ladder.players..].shuffle(rng);
    roles.into_iter().map(|role| account(ladder, role, rng)).collect()
}

fn account(ladder: &Ladder, role: Role, rng: &mut ChaCha8Rng) -> Account {
    let skill = match role {
        Role::Newcomer => ladder.newcomer_skill + ladder.newcomer_spread * normal(rng),
        Role::Smurf => ladder.newcomer_skill + ladder.smurf_gap + ladder.smurf_spread * normal(rng),
        _ => MEAN_SKILL + ladder.skill_spread * normal(rng),
    };
    let settled = ladder.settled_ratings && !matches!(role, Role::Newcomer | Role::Smurf);
    let rating = if settled { skill + SETTLED_ERROR * normal(rng) } else { ladder.start_rating };
    // The lesser of two draws makes the first regions the busiest.
    let regions = ladder.regions as u32;
    let region = rng.random_range(0..regions).min(rng.random_range(0..regions));
    let throws = match role {
        Role::Deranker => {
            (rng.random_range(ladder.matches / 4..=ladder.matches / 2), ladder.staged_matches)
        }
        _ => (0, 0),
    };
    Account { role, skill, rating, region, matches: 0, throws, log_id: None }
}
