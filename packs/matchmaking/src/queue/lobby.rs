//! Builds one match from the waiting tickets.

use super::Policy;
use super::demand::Demand;

/// How many tickets one search looks at, for each seat and region.
const SEARCH_DEPTH: usize = 4;

#[derive(Debug, Clone, Copy)]
pub(super) struct Ticket {
    /// Its place in the order of arrival.
    pub id: u32,
    pub skill: f32,
    pub size: u8,
    pub region: u8,
    pub arrived_at: f64,
}

/// A match, and the buffers that find the next one.
pub(super) struct Lobby<'a> {
    demand: &'a Demand,
    policy: &'a Policy,
    depth: usize,
    room: Vec<usize>,
    edge: Vec<f64>,
    pub tickets: Vec<Ticket>,
    pub skill_range: f64,
    /// The strongest team's mean skill less the weakest's.
    pub team_gap: f64,
}

impl<'a> Lobby<'a> {
    pub(super) fn new(demand: &'a Demand, policy: &'a Policy) -> Self {
        let depth = SEARCH_DEPTH * demand.match_players() * demand.region_count();
        let room = vec![0; demand.teams];
        let edge = vec![0.0; demand.teams];
        Self {
            demand,
            policy,
            depth,
            room,
            edge,
            tickets: Vec::new(),
            skill_range: 0.0,
            team_gap: 0.0,
        }
    }

    /// Tries the tickets nearest to `waiting[anchor]`: first in its region, then anywhere.
    /// `waiting` is sorted by skill, and none of it has waited longer than `longest_wait`.
    pub(super) fn form(
        &mut self,
        waiting: &[Ticket],
        anchor: usize,
        now: f64,
        longest_wait: f64,
    ) -> bool {
        let loosest = *self.policy.step_at(longest_wait);
        let mut attempt = |region| {
            self.gather(waiting, anchor, region, loosest.skill_band) && self.is_allowed(now)
        };
        attempt(Some(waiting[anchor].region)) || (loosest.cross_region && attempt(None))
    }

    pub(super) fn crosses_regions(&self) -> bool {
        self.tickets.iter().any(|ticket| ticket.region != self.tickets[0].region)
    }

    pub(super) fn mean_skill(&self) -> f64 {
        let total: f64 = self
            .tickets
            .iter()
            .map(|ticket| f64::from(ticket.skill) * f64::from(ticket.size))
            .sum();
        total / self.demand.match_players() as f64
    }

    fn gather(&mut self, waiting: &[Ticket], anchor: usize, region: Option<u8>, band: f64) -> bool {
        self.tickets.clear();
        self.room.fill(self.demand.team_size);
        let centre = waiting[anchor].skill;
        let mut lowest = centre;
        let mut highest = centre;
        let mut open_seats = self.demand.match_players();
        let mut below = anchor;
        let mut above = anchor;
        let mut first_open = 0;
        for _ in 0..self.depth.min(waiting.len()) {
            let goes_up = below == 0
                || waiting
                    .get(above)
                    .is_some_and(|next| next.skill - centre <= centre - waiting[below - 1].skill);
            let ticket = if goes_up { waiting[above] } else { waiting[below - 1] };
            if goes_up {
                above += 1;
            } else {
                below -= 1;
            }
            if f64::from(highest.max(ticket.skill) - lowest.min(ticket.skill)) > band {
                return false;
            }
            let size = usize::from(ticket.size);
            if region.is_some_and(|region| region != ticket.region) {
                continue;
            }
            let Some(room) = self.room[first_open..].iter_mut().find(|room| **room >= size) else {
                continue;
            };
            *room -= size;
            first_open += usize::from(self.room[first_open] == 0);
            open_seats -= size;
            lowest = lowest.min(ticket.skill);
            highest = highest.max(ticket.skill);
            self.tickets.push(ticket);
            if open_seats == 0 {
                self.skill_range = f64::from(highest - lowest);
                return true;
            }
        }
        false
    }

    fn is_allowed(&mut self, now: f64) -> bool {
        let oldest = self.tickets.iter().map(|ticket| ticket.arrived_at).fold(now, f64::min);
        let step = *self.policy.step_at(now - oldest);
        if self.skill_range > step.skill_band || (!step.cross_region && self.crosses_regions()) {
            return false;
        }
        if self.demand.team_size == 1 {
            self.team_gap = self.skill_range;
            return true;
        }
        self.deal_teams() && (!self.policy.balances_teams || self.team_gap <= step.skill_band / 2.0)
    }

    /// Seats the largest parties first. Balancing puts each ticket where it evens out the most.
    fn deal_teams(&mut self) -> bool {
        let mean = self.mean_skill();
        let balances = self.policy.balances_teams;
        let edge_of = |ticket: &Ticket| (f64::from(ticket.skill) - mean) * f64::from(ticket.size);
        self.tickets.sort_unstable_by(|a, b| {
            let by_edge = if balances {
                edge_of(b).abs().total_cmp(&edge_of(a).abs())
            } else {
                a.id.cmp(&b.id)
            };
            b.size.cmp(&a.size).then(by_edge).then(a.id.cmp(&b.id))
        });
        self.room.fill(self.demand.team_size);
        self.edge.fill(0.0);
        for ticket in &self.tickets {
            let size = usize::from(ticket.size);
            let edge = edge_of(ticket);
            let cost = |team: usize| {
                if balances { self.edge[team] * edge } else { -(self.room[team] as f64) }
            };
            let fitting = (0..self.room.len()).filter(|&team| self.room[team] >= size);
            let Some(team) = fitting.min_by(|&a, &b| cost(a).total_cmp(&cost(b))) else {
                return false;
            };
            self.room[team] -= size;
            self.edge[team] += edge;
        }
        let spread = self.edge.iter().copied().fold(0.0, f64::max)
            - self.edge.iter().copied().fold(0.0, f64::min);
        self.team_gap = spread / self.demand.team_size as f64;
        true
    }
}
