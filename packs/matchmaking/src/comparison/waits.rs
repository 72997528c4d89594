//! The waits of two sides, from tickets where those can be told apart, and else from the log.

use super::clusters::{Blocks, Observation};
use super::figures;
use super::sides::{By, Sides};
use crate::match_log::{Category, MatchLog};
use crate::tickets::{TicketOutcome, Tickets};

type Observations = [Vec<Observation>; 2];

pub(super) struct Queue<'a> {
    pub log: &'a MatchLog,
    pub tickets: Option<&'a Tickets>,
    pub sides: &'a Sides,
    pub blocks: Blocks,
}

impl Queue<'_> {
    /// `None` when waits are not logged, or are all zero.
    pub(super) fn waits(&self) -> Option<Observations> {
        let of_ticket = |tickets: &Tickets, ticket: usize| {
            let outcome = tickets.outcome.as_ref().map(|outcomes| outcomes[ticket]);
            let wait = tickets.wait_seconds.as_ref()?[ticket];
            (wait.is_finite() && outcome != Some(TicketOutcome::Abandoned)).then_some(wait)
        };
        let of_log = || {
            let waits = self.log.seats.wait_seconds.as_ref()?;
            Some(figures::of_seats(self.log, self.sides, self.blocks, |seat| waits[seat]))
        };
        let waits = self.of_tickets(of_ticket).or_else(of_log)?;
        waits.iter().flatten().any(|wait| wait.value > 0.0).then_some(waits)
    }

    /// 1 for each ticket that was given up, and 0 for each that was matched.
    pub(super) fn abandoned(&self) -> Option<Observations> {
        self.of_tickets(|tickets, ticket| match tickets.outcome.as_ref()?[ticket] {
            TicketOutcome::Abandoned => Some(1.0),
            TicketOutcome::Matched => Some(0.0),
            TicketOutcome::Unknown => None,
        })
    }

    /// `None` unless both sides have tickets with a value.
    fn of_tickets(&self, value: impl Fn(&Tickets, usize) -> Option<f32>) -> Option<Observations> {
        let tickets = self.tickets?;
        let mut observations = Observations::default();
        for (ticket, &time) in tickets.enqueued_at.iter().enumerate() {
            let block = self.blocks.of_time(time as i64)?;
            if let Some((side, value)) = self.side_of(tickets, ticket).zip(value(tickets, ticket)) {
                observations[side].push(Observation { value, block, seats: 0..0 });
            }
        }
        observations.iter().all(|side| !side.is_empty()).then_some(observations)
    }

    fn side_of(&self, tickets: &Tickets, ticket: usize) -> Option<usize> {
        let column = match &self.sides.by {
            By::Date(date) => {
                return Some(usize::from(tickets.enqueued_at[ticket] >= *date as f64));
            }
            By::Field(field) if field.eq_ignore_ascii_case("region") => tickets.region.as_ref()?,
            By::Field(field) if field.eq_ignore_ascii_case("mode") => tickets.mode.as_ref()?,
            By::Field(_) => return None,
        };
        let id = Some(column.ids[ticket]).filter(|&id| id != Category::MISSING)?;
        self.sides
            .both()
            .iter()
            .position(|side| side.label.eq_ignore_ascii_case(column.names.name(id)))
    }
}
