//! A second 1v1 ladder, built unlike `simulate::Ladder`, so that the detector is not fitted to one simulator.
//! It has no rounds: one player asks for a match, and gets the nearest rating among a few who are online.

use rand::distr::weighted::WeightedIndex;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::match_log::{MatchLog, TimePrecision};
use crate::rating::replay::{LOGIT_PER_POINT, logistic};
use crate::simulate::{Role, Simulated, Truth};

#[derive(Clone, Copy)]
pub(super) struct Stream {
    pub seed: u64,
    pub matches: usize,
    pub veterans: usize,
    pub veteran_spread: f64,
    /// The spread of the logarithm of how often veterans play.
    pub activity_spread: f64,
    /// Whether veterans also begin at `start_rating`.
    pub reset: bool,
    pub start_rating: f64,
    pub k_factor: f64,
    /// The K factor of an account's first ten matches.
    pub placement_k_factor: f64,
    /// How many opponents a search looks at. One is random pairing.
    pub candidates: usize,
    pub logs_ratings: bool,
    pub newcomer_skill: f64,
    pub smurfs: usize,
    /// New accounts arrive between these shares of the season, and play their matches within `stay` of it.
    pub arrivals: (f64, f64),
    pub stay: f64,
}

impl Default for Stream {
    fn default() -> Self {
        Self {
            seed: 1,
            matches: 60_000,
            veterans: 1000,
            veteran_spread: 200.0,
            activity_spread: 0.0,
            reset: false,
            start_rating: 1500.0,
            k_factor: 32.0,
            placement_k_factor: 32.0,
            candidates: 20,
            logs_ratings: true,
            newcomer_skill: 1500.0,
            smurfs: 25,
            arrivals: (0.1, 0.9),
            stay: 0.1,
        }
    }
}

const NEWCOMERS: usize = 400;
const NEW_ACCOUNT_MATCHES: usize = 40;

struct Player {
    role: Role,
    skill: f64,
    rating: f64,
    matches: usize,
}

impl Stream {
    pub(super) fn simulate(&self) -> Simulated {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        let mut players = self.players(&mut rng);
        let activity = (0..self.veterans)
            .map(|_| libm::exp(self.activity_spread * rng.sample::<f64, _>(StandardNormal)));
        let online = WeightedIndex::new(activity).unwrap();

        let requests = self.requests(players.len(), &online, &mut rng);

        let mut log = MatchLog { time_precision: TimePrecision::Time, ..MatchLog::default() };
        let mut ratings = Vec::new();
        for index in 0..players.len() {
            log.players.intern(&format!("p{index}"));
        }
        for (index, (_, first)) in requests.into_iter().enumerate() {
            let distance = |other: &usize| (players[*other].rating - players[first].rating).abs();
            let others = (&mut rng).sample_iter(&online).filter(|&other| other != first);
            let second =
                others.take(self.candidates).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            let second = second.unwrap();
            let chance = |value: fn(&Player) -> f64| {
                logistic(LOGIT_PER_POINT * (value(&players[first]) - value(&players[second])))
            };
            let won = rng.random_bool(chance(|player| player.skill));
            let surprise = f64::from(won) - chance(|player| player.rating);
            let (first_rank, second_rank) = if won { (1, 2) } else { (2, 1) };
            log.push_match(
                &format!("m{index}"),
                1_735_689_600 + 60 * index as i64,
                &[("a", first_rank, &[first as u32]), ("b", second_rank, &[second as u32])],
            );
            for (player, surprise) in [(first, surprise), (second, -surprise)] {
                let player = &mut players[player];
                ratings.push(player.rating as f32);
                let is_placing = player.matches < 10;
                player.rating +=
                    surprise * if is_placing { self.placement_k_factor } else { self.k_factor };
                player.matches += 1;
            }
        }
        log.seats.rating_before = self.logs_ratings.then_some(ratings);
        let role = players.iter().map(|player| player.role).collect();
        Simulated { log, truth: Truth { role, ..Truth::default() } }
    }

    /// When each match is asked for, and by whom, in time order.
    fn requests(
        &self,
        players: usize,
        online: &WeightedIndex<f64>,
        rng: &mut ChaCha8Rng,
    ) -> Vec<(f64, usize)> {
        let mut requests = Vec::new();
        for player in self.veterans..players {
            let arrival = rng.random_range(self.arrivals.0..=self.arrivals.1);
            let stay = self.stay.min(1.0 - arrival);
            requests.extend(
                (0..NEW_ACCOUNT_MATCHES).map(|_| (arrival + stay * rng.random::<f64>(), player)),
            );
        }
        requests.resize_with(self.matches, || (rng.random(), rng.sample(online)));
        requests.sort_by(|a, b| a.0.total_cmp(&b.0));
        requests
    }

    fn players(&self, rng: &mut ChaCha8Rng) -> Vec<Player> {
        let roles = [
            (Role::Established, self.veterans),
            (Role::Newcomer, NEWCOMERS),
            (Role::Smurf, self.smurfs),
        ];
        let roles = roles.into_iter().flat_map(|(role, count)| std::iter::repeat_n(role, count));
        let player = |role: Role| {
            let score: f64 = rng.sample(StandardNormal);
            let skill = match role {
                Role::Established => 1500.0 + self.veteran_spread * score,
                Role::Newcomer => self.newcomer_skill + 120.0 * score,
                _ => self.newcomer_skill + 550.0 + 60.0 * score,
            };
            let is_settled = role == Role::Established && !self.reset;
            let rating = if is_settled { skill } else { self.start_rating };
            Player { role, skill, rating, matches: if is_settled { 100 } else { 0 } }
        };
        roles.map(player).collect()
    }
}
