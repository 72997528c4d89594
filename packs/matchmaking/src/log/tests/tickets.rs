use super::*;
use crate::log::drop_reason::DropReason;
use crate::log::read_tickets;
use crate::log::warning::Warning;
use crate::tickets::TicketOutcome::{Abandoned, Matched, Unknown};
use crate::tickets::Tickets;

fn tickets(content: &str, pairs: &str) -> Result<(Tickets, ReadSummary), ReadError> {
    read_tickets(Upload::of_one(file(content), "tickets", &map(pairs)), &Unwatched)
}

#[test]
fn tickets_are_sorted_and_their_waits_worked_out() {
    let (tickets, summary) = tickets(
        "ticket_id,enqueued_at,matched_at,cancelled_at,mmr,party_size\n\
         b,2024-03-31T00:01:00Z,,2024-03-31T00:03:00Z,1600,duo\n\
         a,2024-03-31T00:00:00.5Z,2024-03-31T00:00:31Z,,1500,1\n\
         a,2024-03-31T00:00:00.5Z,2024-03-31T00:00:31Z,,1500,1\nc,,,,1400,1",
        "",
    )
    .unwrap();
    let expected = Tickets {
        enqueued_at: vec![MARCH_31 as f64 + 0.5, MARCH_31 as f64 + 60.0],
        wait_seconds: Some(vec![30.5, 120.0]),
        rating: Some(vec![1500.0, 1600.0]),
        party_size: Some(vec![1, 2]),
        outcome: Some(vec![Matched, Abandoned]),
        ..Tickets::default()
    };
    assert_eq!(tickets, expected);
    assert_eq!(summary.dropped, [(DropReason::Duplicate, 1), (DropReason::MissingTime, 1)].into());
}

#[test]
fn one_map_serves_both_files() {
    let pairs = "player=who tickets.enqueued_at=t0 tickets.wait_seconds=w date_order=dmy";
    let (tickets, _) = tickets("t0,w,status\n01/04/2024,12,TIMED_OUT", pairs).unwrap();
    assert_eq!(tickets.enqueued_at, [(MARCH_31 + 86_400) as f64]);
    assert_eq!((tickets.wait_seconds, tickets.outcome), (Some(vec![12.0]), Some(vec![Abandoned])));
    assert_results(&[("match_id,who,rank\n1,ann,1\n1,bob,2", pairs, "ann > bob")]);
}

#[test]
fn a_ticket_cannot_end_before_it_begins() {
    let error = tickets("enqueued_at,matched_at\n1711843200,1711843100", "").unwrap_err();
    assert_eq!(error.to_string(), "tickets, row 2: the ticket ends before it was enqueued");
}

#[test]
fn a_ticket_that_was_never_matched_is_abandoned_unless_it_is_recent() {
    let file = "enqueued_at,matched_at\n1711843200,\n1711843300,1711843330\n1711843310,";
    let (tickets, summary) = tickets(file, "").unwrap();
    assert_eq!(tickets.outcome, Some(vec![Abandoned, Matched, Unknown]));
    assert_eq!(summary.warnings, [Warning::NeverMatched { tickets: 1 }]);
}
