//! The chosen matches and their tickets, as the queue analysis takes them.

use std::borrow::Cow;

use crate::match_log::{MatchLog, pick};
use crate::question::Settled;
use crate::skill_history::SkillHistory;
use crate::tickets::Tickets;

/// Nothing is copied when every match is chosen.
pub(super) struct Chosen<'a> {
    pub log: Cow<'a, MatchLog>,
    /// Learnt from the whole log.
    pub history: Cow<'a, SkillHistory>,
    /// `None` also when the tickets lack a column that matches are chosen by.
    pub tickets: Option<Cow<'a, Tickets>>,
}

impl<'a> Chosen<'a> {
    pub(super) fn of(
        settled: &Settled,
        log: &'a MatchLog,
        history: &'a SkillHistory,
        tickets: Option<&'a Tickets>,
    ) -> Self {
        if !settled.plan.selects() {
            let tickets = tickets.map(Cow::Borrowed);
            return Self { log: Cow::Borrowed(log), history: Cow::Borrowed(history), tickets };
        }
        let matches = &settled.selection.matches;
        let mut seats = Vec::new();
        let mut teams = Vec::new();
        for &game in matches {
            seats.extend(log.seats_of_match(game as usize).map(|seat| seat as u32));
            teams.extend(log.teams_of(game as usize).map(|team| team as u32));
        }
        let history = SkillHistory {
            skill: pick(&history.skill, &seats),
            deviation: pick(&history.deviation, &seats),
            win_probability: pick(&history.win_probability, &teams),
        };
        let mut chosen = log.select(matches);
        // The waits asked about are those of the players who pass the filters.
        let mut passing = settled.selection.seats.iter().peekable();
        for (wait, seat) in chosen.seats.wait_seconds.iter_mut().flatten().zip(&seats) {
            if passing.next_if_eq(&seat).is_none() {
                *wait = f32::NAN;
            }
        }
        Self {
            log: Cow::Owned(chosen),
            history: Cow::Owned(history),
            tickets: tickets.and_then(|tickets| settled.tickets(tickets)).map(Cow::Owned),
        }
    }
}
