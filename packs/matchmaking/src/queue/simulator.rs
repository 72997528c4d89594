//! A discrete-event queue: tickets arrive, widen, are matched, fill vacated seats or give up.
//!
//! A run is a fixed number of tickets, each with a bounded number of events, so no rate can make it long.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::Exp1;

use super::demand::Demand;
use super::lobby::{Lobby, Ticket};
use super::waits::order_statistic;
use super::{Outcome, Policy};

/// The first and last of this many parts of a run go unmeasured: the queue starts empty and ends unserved.
const RUN_PARTS: usize = 10;
/// How often a ticket searches again after the policy's last step.
const LATE_SEARCHES: usize = 4;
/// How long a vacated seat stays on offer, and how many may be at once.
const VACANCY_SECONDS: f64 = 60.0;
const MAX_VACANCIES: usize = 64;

/// The tickets of a run, drawn once so that every policy meets the same players.
pub(super) struct Arrivals {
    /// `arrived_at` counts mean gaps between players, so that one draw serves every rate.
    tickets: Vec<Ticket>,
    /// In mean patiences.
    patience: Vec<f64>,
    /// A ticket's player leaves the match when this is under the leave share.
    leave_draws: Vec<f64>,
}

impl Arrivals {
    pub(super) fn draw(demand: &Demand, count: usize, seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mean_size = demand.party_sizes.iter().map(|&size| f64::from(size)).sum::<f64>()
            / demand.party_sizes.len() as f64;
        let mut arrivals =
            Self { tickets: Vec::new(), patience: Vec::new(), leave_draws: Vec::new() };
        let mut arrived_at = 0.0;
        let measured = measured(count);
        let phases = &demand.busyness;
        for id in 0..count as u32 {
            let phase =
                (id as usize).saturating_sub(measured.start) * phases.len() / measured.len();
            // The unmeasured end returns to the quietest phase, which gives the last tickets time to widen.
            let busyness = phases[phase % phases.len()];
            arrived_at += mean_size / busyness * rng.sample::<f64, _>(Exp1);
            arrivals.tickets.push(Ticket {
                id,
                skill: demand.skills.choose(&mut rng).copied().unwrap_or_default(),
                size: demand.party_sizes.choose(&mut rng).copied().unwrap_or(1),
                region: demand.regions.choose(&mut rng).copied().unwrap_or_default(),
                arrived_at,
            });
            arrivals.patience.push(rng.sample(Exp1));
            arrivals.leave_draws.push(rng.random());
        }
        arrivals
    }
}

fn measured(tickets: usize) -> Range<usize> {
    tickets / RUN_PARTS..tickets - tickets / RUN_PARTS
}

struct Vacancy {
    skill: f64,
    region: u8,
    opened_at: f64,
}

#[derive(Default)]
struct Tally {
    waits: Vec<f32>,
    tickets_served: usize,
    matches: usize,
    skill_range: f64,
    lopsided: f64,
    cross_region: usize,
    vacancies: usize,
    backfilled: usize,
}

struct Queue<'a> {
    demand: &'a Demand,
    policy: &'a Policy,
    arrivals: &'a Arrivals,
    measured: Range<usize>,
    now: f64,
    /// Sorted by skill, then id.
    waiting: Vec<Ticket>,
    has_left: Vec<bool>,
    /// Every ticket before this one has left.
    oldest: usize,
    /// `(time, ticket, search number)`. The bits of a time that is not negative sort as the time does.
    timers: BinaryHeap<Reverse<(u64, u32, u8)>>,
    vacancies: VecDeque<Vacancy>,
    lobby: Lobby<'a>,
    tally: Tally,
}

pub(super) fn run(demand: &Demand, policy: &Policy, arrivals: &Arrivals) -> Outcome {
    let count = arrivals.tickets.len();
    let mut queue = Queue {
        demand,
        policy,
        arrivals,
        measured: measured(count),
        now: 0.0,
        waiting: Vec::new(),
        has_left: vec![false; count],
        oldest: 0,
        timers: BinaryHeap::new(),
        vacancies: VecDeque::new(),
        lobby: Lobby::new(demand, policy),
        tally: Tally::default(),
    };
    for id in 0..count {
        let ticket = queue.ticket(id);
        queue.fire_timers_until(ticket.arrived_at);
        queue.now = ticket.arrived_at;
        queue.waiting.insert(queue.position(&ticket), ticket);
        queue.search(ticket, 0);
    }
    queue.outcome()
}

impl Queue<'_> {
    fn ticket(&self, id: usize) -> Ticket {
        let ticket = self.arrivals.tickets[id];
        Ticket { arrived_at: ticket.arrived_at / self.demand.players_per_second, ..ticket }
    }

    fn position(&self, ticket: &Ticket) -> usize {
        self.waiting.partition_point(|other| (other.skill, other.id) < (ticket.skill, ticket.id))
    }

    fn gives_up_at(&self, ticket: &Ticket) -> f64 {
        ticket.arrived_at
            + self.arrivals.patience[ticket.id as usize] * self.demand.mean_patience_seconds
    }

    fn fire_timers_until(&mut self, until: f64) {
        while let Some(&Reverse((time, id, number))) = self.timers.peek()
            && f64::from_bits(time) <= until
        {
            self.timers.pop();
            if self.has_left[id as usize] {
                continue;
            }
            self.now = f64::from_bits(time);
            let ticket = self.ticket(id as usize);
            if self.now >= self.gives_up_at(&ticket) {
                self.remove(&ticket);
            } else {
                self.search(ticket, number.into());
            }
        }
    }

    /// A ticket searches on arrival, at each step of the policy, and then at doubling waits.
    fn search(&mut self, ticket: Ticket, number: usize) {
        if self.fill_vacancy(&ticket) {
            return;
        }
        while self.has_left[self.oldest] {
            self.oldest += 1;
        }
        let longest_wait = self.now - self.ticket(self.oldest).arrived_at;
        let anchor = self.position(&ticket);
        if self.lobby.form(&self.waiting, anchor, self.now, longest_wait) {
            self.start_match();
        }
        if self.has_left[ticket.id as usize] {
            return;
        }
        let steps = &self.policy.steps;
        let next_search = match (number + 1).checked_sub(steps.len()) {
            None => steps[number + 1].after_seconds,
            Some(late) if late < LATE_SEARCHES => {
                steps[steps.len() - 1].after_seconds * f64::from(2 << late)
            }
            Some(_) => f64::INFINITY,
        };
        let time = (ticket.arrived_at + next_search).min(self.gives_up_at(&ticket));
        self.timers.push(Reverse((time.to_bits(), ticket.id, number as u8 + 1)));
    }

    /// A solo player takes a vacated seat before joining a new match.
    fn fill_vacancy(&mut self, ticket: &Ticket) -> bool {
        while self
            .vacancies
            .front()
            .is_some_and(|vacancy| self.now - vacancy.opened_at > VACANCY_SECONDS)
        {
            self.vacancies.pop_front();
        }
        let suits = |vacancy: &Vacancy| {
            let step = self.policy.step_at(self.now - vacancy.opened_at.min(ticket.arrived_at));
            let is_near = (vacancy.skill - f64::from(ticket.skill)).abs() <= step.skill_band / 2.0;
            ticket.size == 1 && is_near && (step.cross_region || vacancy.region == ticket.region)
        };
        let Some(index) = self.vacancies.iter().position(suits) else { return false };
        self.vacancies.remove(index);
        self.tally.backfilled += 1;
        self.serve(ticket);
        true
    }

    fn start_match(&mut self) {
        if self.measured.contains(&(self.lobby.tickets[0].id as usize)) {
            self.tally.matches += 1;
            self.tally.skill_range += self.lobby.skill_range;
            self.tally.lopsided += self.demand.lopsided_chance(self.lobby.team_gap);
            self.tally.cross_region += usize::from(self.lobby.crosses_regions());
        }
        for index in 0..self.lobby.tickets.len() {
            let ticket = self.lobby.tickets[index];
            self.serve(&ticket);
            // In a steady queue it does not matter when the seat opens, so it opens at once.
            let leave_chance = self.demand.leave_share.unwrap_or(0.0) * f64::from(ticket.size);
            if self.arrivals.leave_draws[ticket.id as usize] < leave_chance {
                self.tally.vacancies += 1;
                if self.vacancies.len() < MAX_VACANCIES {
                    let skill = self.lobby.mean_skill();
                    self.vacancies.push_back(Vacancy {
                        skill,
                        region: ticket.region,
                        opened_at: self.now,
                    });
                }
            }
        }
    }

    fn serve(&mut self, ticket: &Ticket) {
        self.remove(ticket);
        if self.measured.contains(&(ticket.id as usize)) {
            self.tally.tickets_served += 1;
            let wait = (self.now - ticket.arrived_at + self.demand.setup_seconds) as f32;
            self.tally.waits.extend(std::iter::repeat_n(wait, ticket.size.into()));
        }
    }

    fn remove(&mut self, ticket: &Ticket) {
        self.waiting.remove(self.position(ticket));
        self.has_left[ticket.id as usize] = true;
    }

    /// A ticket that still waits at the end counts as abandoned.
    fn outcome(self) -> Outcome {
        let mut tally = self.tally;
        if tally.waits.is_empty() {
            tally.waits.push(self.demand.mean_patience_seconds.min(self.now) as f32);
        }
        let per_match = |total: f64| total / tally.matches.max(1) as f64;
        Outcome {
            mean_wait: tally.waits.iter().map(|&wait| f64::from(wait)).sum::<f64>()
                / tally.waits.len() as f64,
            skill_range: per_match(tally.skill_range),
            lopsided_share: (self.demand.teams == 2).then(|| per_match(tally.lopsided)),
            abandoned_share: 1.0 - tally.tickets_served as f64 / self.measured.len() as f64,
            cross_region_share: per_match(tally.cross_region as f64),
            backfilled_share: self
                .demand
                .leave_share
                .map(|_| tally.backfilled as f64 / tally.vacancies.max(1) as f64),
            median_wait: order_statistic(&mut tally.waits, 0.5),
            p90_wait: order_statistic(&mut tally.waits, 0.9),
        }
    }
}
