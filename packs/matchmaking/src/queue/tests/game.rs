//! A game's matchmaker, built unlike the simulator, whose logs the simulator must imitate.
//! It runs on a tick, serves the oldest ticket first, and its players come in daily waves.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Exp1, StandardNormal};

use crate::match_log::{MatchLog, TimePrecision};
use crate::skill_history::SkillHistory;
use crate::tickets::{TicketOutcome, Tickets};

const TICKETS: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Game {
    pub team_size: usize,
    pub players_per_minute: f64,
    /// How far the arrival rate swings about its mean in a day, as a share of it.
    pub daily_swing: f64,
    pub tick_seconds: f64,
    /// Patience is spread evenly from zero to this.
    pub longest_patience: f64,
}

pub(super) const DUELS: Game = Game {
    team_size: 1,
    players_per_minute: 6.0,
    daily_swing: 0.0,
    tick_seconds: 1.0,
    longest_patience: 1200.0,
};

#[derive(Default)]
pub(super) struct Records {
    pub log: MatchLog,
    pub history: SkillHistory,
    pub tickets: Tickets,
}

impl Game {
    /// `band` gives the widest match that a ticket accepts after a wait.
    pub(super) fn run(&self, band: impl Fn(f64) -> f64) -> Records {
        let mut rng = ChaCha8Rng::seed_from_u64(7);
        let arrivals = self.arrival_times(&mut rng);
        let mut draw = |value: fn(&mut ChaCha8Rng) -> f32| -> Vec<f32> {
            (0..TICKETS).map(|_| value(&mut rng)).collect()
        };
        let skills = draw(|rng| 1500.0 + 200.0 * rng.sample::<f32, _>(StandardNormal));
        let patience = draw(|rng| rng.random());

        let mut records = Records::default();
        records.log.time_precision = TimePrecision::Time;
        let mut waits = vec![f32::NAN; TICKETS];
        let mut outcomes = vec![TicketOutcome::Unknown; TICKETS];
        let mut waiting = Vec::<usize>::new();
        let mut arrived = 0;
        let mut now = 0.0;
        while arrived < TICKETS {
            now += self.tick_seconds;
            let due = arrivals.partition_point(|&at| at <= now);
            waiting.extend(std::mem::replace(&mut arrived, due)..due);
            for oldest in waiting.clone() {
                let waited = now - arrivals[oldest];
                if outcomes[oldest] != TicketOutcome::Unknown {
                    continue;
                }
                let gives_up = waited > f64::from(patience[oldest]) * self.longest_patience;
                let (leaving, outcome) = if gives_up {
                    (vec![oldest], TicketOutcome::Abandoned)
                } else if let Some(lobby) = self.lobby(oldest, &waiting, &skills, band(waited)) {
                    (lobby, TicketOutcome::Matched)
                } else {
                    continue;
                };
                for &ticket in &leaving {
                    waits[ticket] = (now - arrivals[ticket]) as f32;
                    outcomes[ticket] = outcome;
                }
                waiting.retain(|ticket| !leaving.contains(ticket));
                if outcome == TicketOutcome::Matched {
                    records.push_match(now, &leaving, &skills, &waits);
                }
            }
        }
        records.tickets = Tickets {
            enqueued_at: arrivals,
            wait_seconds: Some(waits),
            rating: Some(skills),
            outcome: Some(outcomes),
            ..Tickets::default()
        };
        records
    }

    fn arrival_times(&self, rng: &mut ChaCha8Rng) -> Vec<f64> {
        let mut arrivals = Vec::new();
        let mut now = 0.0;
        while arrivals.len() < TICKETS {
            now += rng.sample::<f64, _>(Exp1) * 30.0 / self.players_per_minute;
            let wave = 1.0 + self.daily_swing * libm::sin(now * std::f64::consts::TAU / 86_400.0);
            arrivals.extend(rng.random_bool(wave / 2.0).then_some(now));
        }
        arrivals
    }

    /// The closest match that holds `ticket`, weakest player first.
    fn lobby(
        &self,
        ticket: usize,
        waiting: &[usize],
        skills: &[f32],
        band: f64,
    ) -> Option<Vec<usize>> {
        let mut by_skill = waiting.to_vec();
        by_skill.sort_by(|&a, &b| skills[a].total_cmp(&skills[b]));
        let range = |lobby: &[usize]| f64::from(skills[lobby[lobby.len() - 1]] - skills[lobby[0]]);
        let lobbies = by_skill.windows(2 * self.team_size).filter(|lobby| lobby.contains(&ticket));
        let closest = lobbies.min_by(|a, b| range(a).total_cmp(&range(b)))?;
        (range(closest) <= band).then(|| closest.to_vec())
    }
}

impl Records {
    fn push_match(&mut self, now: f64, lobby: &[usize], skills: &[f32], waits: &[f32]) {
        // Teams are picked in the order ABBA.
        let teams = [[0, 3], [1, 2]].map(|picks| {
            let picked = (0..lobby.len()).filter(|pick| picks.contains(&(pick % 4)));
            picked.map(|pick| lobby[pick]).collect::<Vec<_>>()
        });
        let [first, second] = teams.each_ref().map(|team| {
            team.iter()
                .map(|ticket| self.log.players.intern(&ticket.to_string()))
                .collect::<Vec<_>>()
        });
        self.log.push_match("m", now as i64, &[("a", 1, &first), ("b", 2, &second)]);
        for ticket in teams.concat() {
            self.log.seats.wait_seconds.get_or_insert_default().push(waits[ticket]);
            self.history.skill.push(skills[ticket]);
            self.history.deviation.push(0.0);
        }
        let [first, second] = teams.map(|team| {
            team.iter().map(|&at| f64::from(skills[at])).sum::<f64>() / team.len() as f64
        });
        let chance = 1.0 / (1.0 + libm::exp10((second - first) / 400.0));
        self.history.win_probability.extend([chance, 1.0 - chance]);
    }
}
