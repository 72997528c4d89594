//! Files with one row a queue ticket.

use std::ops::ControlFlow;

use foldhash::HashSet;
use questline_input::table::Fault;
use questline_input::table::Row;

use crate::log::checks::leaks;
use crate::log::checks::repeats::hash;
use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::kinds::Measure;
use crate::log::columns::vocabulary;
use crate::log::raw_log::{RawLabels, gather, gather_numbers};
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
        let mut wait = f32::NAN;
        let mut ended_as = TicketOutcome::Unknown;
        for (column, outcome) in &mut self.times {
            if let Some(time) = column.read(columns, row)? {
                if time < enqueued {
                    return Err(Fault::at(row.number, "the ticket ends before it was enqueued"));
                }
                wait = ((time - enqueued) as f64 / 1e3) as f32;
                ended_as = *outcome;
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
    let mut abandoned = 0;
    for (outcome, &time) in outcomes.iter_mut().zip(times) {
        if *outcome == TicketOutcome::Unknown && time < recent {
            *outcome = TicketOutcome::Abandoned;
            abandoned += 1;
        }
    }
    abandoned
}

pub(crate) fn read(columns: &mut Columns<'_>) -> Result<(Tickets, ReadSummary), Fault> {
    let mut plan = Plan::new(columns)?;
    let mut summary = columns.summary(Layout::Tickets)?;
    let mut raw = RawTickets::default();
    columns.table.scan(&mut |row| {
        summary.rows += 1;
        if let Some(reason) = plan.read_row(columns, row, &mut raw)? {
            summary.drop_rows(reason, 1);
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if raw.times.is_empty() {
        return Err(summary.nothing_left("tickets").into());
    }
    raw.settle_unknown_outcomes(&plan.ending, &mut summary.warnings);
    if plan.ending.agreements <= 0 {
        wait_units::screen(columns, &mut raw.waits, &mut summary);
    }
    let count = leaks::blank_placeholders(&mut raw.ratings);
    if count > 0 {
        summary.warnings.push(Warning::PlaceholderRatings { count });
    }
    summary.time_spelling = plan.enqueued.spelling;
    Ok((raw.into_sorted(), summary))
}

/// Which column holds what.
struct Plan {
    enqueued: TimeColumn,
    ending: Ending,
    id: Option<usize>,
    rating: Option<MeasureColumn>,
    party_size: Option<usize>,
    region: Option<usize>,
    mode: Option<usize>,
}

impl Plan {
    fn new(columns: &mut Columns<'_>) -> Result<Self, Fault> {
        let numbers = Numbers::for_file(columns);
        let Some(enqueued) = TimeColumn::find(columns, &vocabulary::ENQUEUED_AT)? else {
            let advice = "--map tickets.enqueued_at=COLUMN";
            return Err(columns.missing("the time at which a ticket was enqueued", advice));
        };
        Ok(Self {
            enqueued,
            ending: Ending::find(columns, numbers)?,
            id: columns.take(&vocabulary::TICKET_ID)?,
            rating: MeasureColumn::find(
                columns,
                &vocabulary::TICKET_RATING,
                Measure::Rating,
                numbers,
            )?,
            party_size: columns
                .take_if(&vocabulary::PARTY_SIZE, |text| details::party_size(text).is_ok())?,
            region: columns.take(&vocabulary::REGION)?,
            mode: columns.take(&vocabulary::MODE)?,
        })
    }

    /// Adds the row's ticket, or says why not.
    fn read_row(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
        raw: &mut RawTickets,
    ) -> Result<Option<DropReason>, Fault> {
        // A ticket that is still waiting may have nothing but its time.
        let time = match self.enqueued.read(columns, row) {
            Ok(Some(time)) => time,
            _ if columns.table.is_note(row) => return Ok(Some(DropReason::NotData)),
            Ok(None) => return Ok(Some(DropReason::MissingTime)),
            Err(fault) => return Err(fault),
        };
        if let Some(id) = self.id.and_then(|column| row.value(column))
            && !raw.seen.insert(hash((id, time)))
        {
            return Ok(Some(DropReason::Duplicate));
        }
        let (wait, outcome) = self.ending.read(columns, row, time)?;
        raw.times.push(time);
        raw.waits.push(wait);
        raw.outcomes.push(outcome);
        if let Some(column) = self.rating {
            raw.ratings.push(column.read(columns, row)?);
        }
        if let Some(column) = self.party_size {
            raw.party_sizes.push(columns.read(row, column, details::party_size)?.unwrap_or(1));
        }
        if let Some(column) = self.region {
            raw.regions.push(row.label(column));
        }
        if let Some(column) = self.mode {
            raw.modes.push(row.label(column));
        }
        Ok(None)
    }
}

/// Tickets in file order. A column that the file lacks stays empty.
#[derive(Default)]
struct RawTickets {
    /// Unix milliseconds.
    times: Vec<i64>,
    waits: Vec<f32>,
    outcomes: Vec<TicketOutcome>,
    ratings: Vec<f32>,
    party_sizes: Vec<u8>,
    regions: RawLabels,
    modes: RawLabels,
    /// A hash of each ticket's id and time.
    seen: HashSet<u64>,
}

impl RawTickets {
    fn settle_unknown_outcomes(&mut self, ending: &Ending, warnings: &mut Vec<Warning>) {
        let has_matched_at =
            ending.times.iter().any(|(_, outcome)| *outcome == TicketOutcome::Matched);
        if has_matched_at && ending.outcome.is_none() {
            let tickets = abandon_unmatched(&self.times, &self.waits, &mut self.outcomes);
            if tickets > 0 {
                warnings.push(Warning::NeverMatched { tickets });
            }
        } else if self.waits.iter().any(|wait| !wait.is_nan()) {
            let is_blank = |(wait, outcome): &(&f32, &TicketOutcome)| {
                wait.is_nan() && **outcome == TicketOutcome::Unknown
            };
            let tickets = self.waits.iter().zip(&self.outcomes).filter(is_blank).count() as u64;
            if tickets > 0 {
                warnings.push(Warning::NoWaitOrOutcome { tickets });
            }
        }
    }

    fn into_sorted(self) -> Tickets {
        let mut order: Vec<u32> = (0..self.times.len() as u32).collect();
        order.sort_by_key(|&index| self.times[index as usize]);
        let has_outcomes = self.outcomes.iter().any(|&outcome| outcome != TicketOutcome::Unknown);
        Tickets {
            enqueued_at: order
                .iter()
                .map(|&index| self.times[index as usize] as f64 / 1e3)
                .collect(),
            wait_seconds: gather_numbers(self.waits, &order),
            rating: gather_numbers(self.ratings, &order),
            party_size: gather(self.party_sizes, &order),
            region: self.regions.into_category(&order),
            mode: self.modes.into_category(&order),
            outcome: gather(self.outcomes, &order).filter(|_| has_outcomes),
        }
    }
}
