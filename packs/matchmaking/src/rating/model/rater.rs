//! Feeds a log's matches to the model's filter.

use std::ops::Range;

use questline_rating::engine::{Filter, Lineup, Observed, Side};

use super::shape::Shape;
use crate::match_log::MatchLog;
use crate::rating::replay::{Belief, Prefix, Rater};
use crate::rating::settings::Settings;

pub(in crate::rating) struct Model<'a> {
    pub filter: Filter,
    current: CurrentMatch<'a>,
    reads_results: bool,
}

struct CurrentMatch<'a> {
    log: &'a MatchLog,
    shape: &'a Shape,
    teams: Vec<Range<usize>>,
    side: Option<Side>,
}

impl<'a> Model<'a> {
    pub(in crate::rating) fn new(
        prefix: Prefix<'a>,
        shape: &'a Shape,
        settings: &Settings,
    ) -> Self {
        let model = shape.model(prefix.log, settings);
        Self {
            filter: Filter::new(&model, prefix.players, shape.offsets.counts),
            current: CurrentMatch { log: prefix.log, shape, teams: Vec::new(), side: None },
            reads_results: true,
        }
    }

    /// Learns from performances alone.
    pub(in crate::rating) fn ignoring_results(self) -> Self {
        Self { reads_results: false, ..self }
    }

    /// The part of the first team's strength that its side gives it, in the match last assessed.
    pub(in crate::rating) fn side_advantage(&self) -> f64 {
        self.current.side.map_or(0.0, |(pair, sign)| sign * self.filter.sides()[pair].mean)
    }
}

impl CurrentMatch<'_> {
    fn lineup(&self, match_index: usize) -> Lineup<'_> {
        let seats = &self.log.seats;
        Lineup {
            played_at: self.log.played_at[match_index],
            side: self.side,
            teams: &self.teams,
            players: &self.log.seat_player,
            logged: seats.rating_before.as_deref().unwrap_or_default(),
            party_sizes: seats.party_size.as_deref().unwrap_or_default(),
            slots: self.shape.offsets.slots.each_ref().map(Vec::as_slice),
        }
    }
}

impl Rater for Model<'_> {
    fn assess(&mut self, match_index: usize, beliefs: &mut Vec<Belief>) {
        let current = &mut self.current;
        let log = current.log;
        current.teams.clear();
        current.teams.extend(log.teams_of(match_index).map(|team| log.seats_of(team)));
        current.side = current.shape.sides.of_match(log, match_index);
        self.filter.assess(&current.lineup(match_index), beliefs);
    }

    fn chance(&self, a: Belief, b: Belief) -> f64 {
        self.filter.chance(a, b)
    }

    fn learn(&mut self, match_index: usize, beliefs: &[Belief]) {
        let log = self.current.log;
        let teams = log.teams_of(match_index);
        let performances = &self.current.shape.performances;
        let observed = Observed {
            ranks: if self.reads_results { &log.team_rank[teams.clone()] } else { &[] },
            team_performance: performances.by_team.get(teams).unwrap_or_default(),
            seat_performance: &performances.by_seat,
        };
        self.filter.learn(&self.current.lineup(match_index), beliefs, &observed);
    }
}
