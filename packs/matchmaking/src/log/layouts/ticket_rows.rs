//! Files with one row a queue ticket.

use std::ops::ControlFlow;

use foldhash::HashSet;
use questline_input::table::Fault;
use questline_input::table::Row;

use crate::log::assembly::{category, gather, gather_numbers};
use crate::log::checks::leaks;
use crate::log::checks::repeats::hash;
use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::vocabulary;
use crate::log::raw_log::{Measure, Spellings};
use crate::log::summary::{DropReason, Layout, ReadSummary};
use crate::log::values::cells::{self, Numbers};
use crate::log::values::details::{self, MeasureColumn};
use crate::log::values::times::TimeColumn;
use crate::log::values::wait_units;
use crate::log::warning::Warning;
use crate::tickets::{TicketOutcome, Tickets};

#[rustfmt::skip]
const MATCHED: &[&str] = &[
    "matched", "match", "completed", "complete", "success", "succeeded", "assigned", "placed", "found", "matchfound",
    "matchmakingsucceeded",
];
#[rustfmt::skip]
const ABANDONED: &[&str] = &[
    "abandoned", "abandon", "cancelled", "canceled", "cancel", "timeout", "timedout", "expired", "left", "quit", "failed",
    "declined", "dodged", "unmatched", "matchmakingcancelled", "matchmakingtimedout", "matchmakingfailed",
];
const OPEN: &[&str] = &["queued", "searching", "waiting", "pending", "open", "unknown"];

fn outcome(text: &str) -> Result<TicketOutcome, &'static str> {
    match cells::flag(text) {
        flag if flag == Ok(true) || is_one_of(text, MATCHED) => Ok(TicketOutcome::Matched),
        flag if flag == Ok(false) || is_one_of(text, ABANDONED) => Ok(TicketOutcome::Abandoned),
        _ if is_one_of(text, OPEN) => Ok(TicketOutcome::Unknown),
        _ => Err("is not an outcome such as matched, abandoned or waiting"),
    }
}

/// The columns that say when and how a ticket left the queue.
struct Ending {
    wait: Option<MeasureColumn>,
    /// Each with the outcome that a time in it stands for.
    times: Vec<(TimeColumn, TicketOutcome)>,
    outcome: Option<usize>,
    abandoned: Option<usize>,
    /// The logged waits that the times bear out, less those that they do not.
    agreements: i64,
}

impl Ending {
    fn find(columns: &mut Columns<'_>, numbers: Numbers) -> Result<Self, Fault> {
        let mut times = Vec::new();
        for (field, outcome) in [
            (vocabulary::MATCHED_AT, TicketOutcome::Matched),
            (vocabulary::ABANDONED_AT, TicketOutcome::Abandoned),
            (vocabulary::ENDED_AT, TicketOutcome::Unknown),
        ] {
            times.extend(TimeColumn::find(columns, &field)?.map(|column| (column, outcome)));
        }
        Ok(Self {
            agreements: 0,
            wait: MeasureColumn::find(columns, &vocabulary::WAIT, Measure::Wait, numbers)?,
            times,
            outcome: columns.take_if(&vocabulary::TICKET_OUTCOME, |text| outcome(text).is_ok())?,
            abandoned: columns
                .take_if(&vocabulary::TICKET_ABANDONED, |text| cells::flag(text).is_ok())?,
        })
    }

    fn read(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
        enqueued: i64,
    ) -> Result<(f32, TicketOutcome), Fault> {
        let (mut wait, mut ended_as) = (f32::NAN, TicketOutcome::Unknown);
        for (column, outcome) in &mut self.times {
            if let Some(time) = column.read(columns, row)? {
                if time < enqueued {
                    return Err(Fault::at(row.number, "the ticket ends before it was enqueued"));
                }
                (wait, ended_as) = (((time - enqueued) as f64 / 1e3) as f32, *outcome);
                break;
            }
        }
        let logged = self
            .wait
            .map(|column| column.read(columns, row))
            .transpose()?
            .filter(|wait| !wait.is_nan());
        if let Some(logged) = logged.filter(|_| !wait.is_nan()) {
            self.agreements += if (logged - wait).abs() <= 0.1 * wait { 1 } else { -1 };
        }
        let stated = match (self.outcome, self.abandoned) {
            (Some(column), _) => columns.read(row, column, outcome)?,
            (_, Some(column)) => columns.read(row, column, cells::flag)?.map(|abandoned| {
                if abandoned { TicketOutcome::Abandoned } else { TicketOutcome::Matched }
            }),
            _ => None,
        };
        Ok((logged.unwrap_or(wait), stated.unwrap_or(ended_as)))
    }
}

/// A ticket with no time of matching was given up, unless it is recent enough to be waiting still. Returns how many.
fn abandon_unmatched(times: &[i64], waits: &[f32], outcomes: &mut [TicketOutcome]) -> u64 {
    let mut served: Vec<f32> = waits.iter().copied().filter(|wait| !wait.is_nan()).collect();
    if served.is_empty() {
        return 0;
    }
    let rank = served.len() * 99 / 100;
    let long_wait = *served.select_nth_unstable_by(rank, f32::total_cmp).1;
    let recent = times.iter().max().map_or(0, |last| last.saturating_sub((long_wait * 1e3) as i64));
    let unmatched = outcomes.iter_mut().zip(times);
    let old =
        unmatched.filter(|(outcome, time)| **outcome == TicketOutcome::Unknown && **time < recent);
    old.map(|(outcome, _)| *outcome = TicketOutcome::Abandoned).count() as u64
}

pub(crate) fn read(columns: &mut Columns<'_>) -> Result<(Tickets, ReadSummary), Fault> {
    let numbers = Numbers::for_file(columns);
    let mut enqueued = TimeColumn::find(columns, &vocabulary::ENQUEUED_AT)?.ok_or_else(|| {
        columns
            .missing("the time at which a ticket was enqueued", "--map tickets.enqueued_at=COLUMN")
    })?;
    let mut ending = Ending::find(columns, numbers)?;
    let id = columns.take(&vocabulary::TICKET_ID)?;
    let rating =
        MeasureColumn::find(columns, &vocabulary::TICKET_RATING, Measure::Rating, numbers)?;
    let party =
        columns.take_if(&vocabulary::PARTY_SIZE, |text| details::party_size(text).is_ok())?;
    let mut labels = [columns.take(&vocabulary::REGION)?, columns.take(&vocabulary::MODE)?]
        .map(|column| column.map(|column| (column, Spellings::default(), Vec::new())));

    let mut summary = columns.summary(Layout::Tickets)?;
    let (mut times, mut waits, mut outcomes, mut ratings, mut sizes) =
        (vec![], vec![], vec![], vec![], vec![]);
    let mut seen = HashSet::default();
    let mut read_row = |row: Row<'_>| -> Result<Option<DropReason>, Fault> {
        // A ticket that is still waiting may have nothing but its time.
        let time = match enqueued.read(columns, row) {
            Ok(Some(time)) => time,
            _ if columns.table.is_note(row) => return Ok(Some(DropReason::NotData)),
            time => return time.map(|_| Some(DropReason::MissingTime)),
        };
        if id.and_then(|column| row.value(column)).is_some_and(|id| !seen.insert(hash((id, time))))
        {
            return Ok(Some(DropReason::Duplicate));
        }
        let (wait, outcome) = ending.read(columns, row, time)?;
        times.push(time);
        waits.push(wait);
        outcomes.push(outcome);
        ratings.extend(rating.map(|column| column.read(columns, row)).transpose()?);
        if let Some(column) = party {
            sizes.push(columns.read(row, column, details::party_size)?.unwrap_or(1));
        }
        for (column, spellings, ids) in labels.iter_mut().flatten() {
            ids.push(spellings.intern_some(row.label(*column)));
        }
        Ok(None)
    };
    columns.table.scan(&mut |row| {
        summary.rows += 1;
        if let Some(reason) = read_row(row)? {
            summary.drop_rows(reason, 1);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if times.is_empty() {
        return Err(summary.nothing_left("tickets").into());
    }

    if ending.times.iter().any(|(_, outcome)| *outcome == TicketOutcome::Matched)
        && ending.outcome.is_none()
    {
        let tickets = abandon_unmatched(&times, &waits, &mut outcomes);
        summary.warnings.extend((tickets > 0).then_some(Warning::NeverMatched { tickets }));
    } else if waits.iter().any(|wait| !wait.is_nan()) {
        let is_blank = |(wait, outcome): &(&f32, &TicketOutcome)| {
            wait.is_nan() && **outcome == TicketOutcome::Unknown
        };
        let tickets = waits.iter().zip(&outcomes).filter(is_blank).count() as u64;
        summary.warnings.extend((tickets > 0).then_some(Warning::NoWaitOrOutcome { tickets }));
    }
    if ending.agreements <= 0 {
        wait_units::screen(columns, &mut waits, &mut summary);
    }
    let placeholders = leaks::blank_placeholders(&mut ratings);
    summary
        .warnings
        .extend((placeholders > 0).then_some(Warning::PlaceholderRatings { count: placeholders }));
    summary.time_spelling = enqueued.spelling;
    let mut order: Vec<u32> = (0..times.len() as u32).collect();
    order.sort_by_key(|&index| times[index as usize]);
    let [region, mode] = labels.map(|column| {
        column.and_then(|(_, spellings, ids)| category(&spellings, gather(ids, &order)?))
    });
    let tickets = Tickets {
        enqueued_at: order.iter().map(|&index| times[index as usize] as f64 / 1e3).collect(),
        wait_seconds: gather_numbers(waits, &order),
        rating: gather_numbers(ratings, &order),
        party_size: gather(sizes, &order),
        region,
        mode,
        outcome: gather(outcomes, &order)
            .filter(|outcomes| outcomes.iter().any(|&outcome| outcome != TicketOutcome::Unknown)),
    };
    Ok((tickets, summary))
}
