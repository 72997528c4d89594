//! The optional columns of a row, which every layout shares.

use questline_input::table::{Fault, Row};

use crate::log::columns::finder::Columns;
use crate::log::columns::keys::is_one_of;
use crate::log::columns::kinds::{Measure, SeatLabel};
use crate::log::columns::vocabulary::{self, Field};
use crate::log::raw_log::{MATCH_LABELS, NONE, RawLog, stable_hash};
use crate::log::values::cells::{self, Numbers};
use crate::log::values::flags;
use crate::log::values::not_played::NotPlayedColumns;
use crate::log::values::times::TimeColumn;
use crate::log::values::wait_units;

/// A column of numbers.
#[derive(Clone, Copy)]
pub(crate) struct MeasureColumn {
    pub(crate) column: usize,
    measure: Measure,
    numbers: Numbers,
    /// To seconds, from a wait column whose name gives another unit.
    scale: f64,
}

impl MeasureColumn {
    pub(crate) fn new(
        columns: &Columns<'_>,
        column: usize,
        measure: Measure,
        numbers: Numbers,
    ) -> Self {
        let unit = wait_units::stated(columns, columns.name(column));
        let scale = unit.filter(|_| measure == Measure::Wait).unwrap_or(1.0);
        Self { column, measure, numbers, scale }
    }

    pub(crate) fn find(
        columns: &mut Columns<'_>,
        field: &Field,
        measure: Measure,
        numbers: Numbers,
    ) -> Result<Option<Self>, Fault> {
        let found = columns.take_if(field, |text| Self::suits(text, measure))?;
        Ok(found.map(|column| Self::new(columns, column, measure, numbers)))
    }

    pub(crate) fn suits(text: &str, measure: Measure) -> bool {
        match measure {
            Measure::Wait => {
                let parts = text.trim_end_matches(['s', ' ']).split(':');
                // A Unix time in `queue_time` says when, not how long.
                parts.clone().all(cells::is_number)
                    && text.parse::<f64>().ok().is_none_or(|wait| wait < 1e9)
            }
            _ => cells::is_number(text.trim_end_matches(['m', 's', ' ', '?'])),
        }
    }

    pub(crate) fn parse(self, text: &str) -> Result<f32, &'static str> {
        let number = match self.measure {
            // Chess sites mark a provisional rating with a question mark.
            Measure::Rating if is_one_of(text, &["unrated", "unranked"]) => return Ok(f32::NAN),
            Measure::Rating => return self.numbers.parse(text.trim_end_matches('?')),
            // Beside a result, a score such as `W/O` is only a score that is not known.
            Measure::Score => return Ok(self.numbers.parse(text).unwrap_or(f32::NAN)),
            Measure::Wait => self.numbers.duration(text)?,
            _ => self.numbers.parse(text.trim_end_matches(['m', 's', ' ']))?,
        };
        match number {
            -1.0 => Ok(f32::NAN),
            ..0.0 => Err("is negative"),
            _ => Ok((f64::from(number) * self.scale) as f32),
        }
    }

    pub(crate) fn read(self, columns: &Columns<'_>, row: Row<'_>) -> Result<f32, Fault> {
        Ok(columns.read(row, self.column, |text| self.parse(text))?.unwrap_or(f32::NAN))
    }
}

pub(crate) fn party_size(text: &str) -> Result<u8, &'static str> {
    let named = || {
        ["solo", "duo", "trio"]
            .into_iter()
            .zip(1..)
            .find(|(word, _)| is_one_of(text, &[word]))
            .map(|(_, size)| size)
    };
    let counted = cells::with_mark(text, '.').or_else(|| cells::with_mark(text, ','));
    let counted = counted.filter(|size| size.fract() == 0.0 && (0.0..=255.0).contains(size));
    counted
        .map(|size| (size as u8).max(1))
        .or_else(named)
        .ok_or("is not a party size from 1 to 255")
}

/// Dota's `leaver_status` is above 1 for a player who did not come back.
fn has_quit(text: &str) -> Result<bool, &'static str> {
    flags::flag(text)
        .or_else(|problem| text.parse::<u8>().map(|status| status > 0).or(Err(problem)))
}

#[derive(Clone)]
pub(crate) struct DetailColumns {
    numbers: Numbers,
    /// By `Measure`.
    pub(crate) measures: [Option<MeasureColumn>; 6],
    /// By `SeatLabel`.
    pub(crate) labels: [Option<usize>; 5],
    match_labels: [Option<usize>; MATCH_LABELS],
    /// The column, and its unit in seconds.
    duration: Option<(usize, f64)>,
    party: Option<usize>,
    party_size: Option<usize>,
    neutral: Option<usize>,
    pub(crate) not_played: NotPlayedColumns,
    quit: Option<usize>,
    account_created_at: Option<TimeColumn>,
}

impl DetailColumns {
    /// On a row that holds a whole match, what can only be one player's is not looked for.
    pub(crate) fn find(
        columns: &mut Columns<'_>,
        numbers: Numbers,
        is_players_row: bool,
    ) -> Result<Self, Fault> {
        let any = |_: &str| true;
        let duration =
            columns.take_spare(&vocabulary::DURATION, |text| numbers.duration(text).is_ok())?;
        let unit = |column| wait_units::named(columns.name(column)).unwrap_or(1.0);
        let mut details = Self {
            numbers,
            measures: [None; 6],
            labels: [None; 5],
            duration: duration.map(|column| (column, unit(column))),
            match_labels: [
                columns.take(&vocabulary::MODE)?,
                columns.take_spare(&vocabulary::MAP, any)?,
                columns.take_spare(&vocabulary::PATCH, any)?,
            ],
            party: None,
            party_size: None,
            neutral: columns.take_if(&vocabulary::NEUTRAL, |text| flags::flag(text).is_ok())?,
            not_played: NotPlayedColumns::find(columns),
            quit: None,
            account_created_at: None,
        };
        details.labels[SeatLabel::Region as usize] = columns.take(&vocabulary::REGION)?;
        details.labels[SeatLabel::Platform as usize] =
            columns.take_spare(&vocabulary::PLATFORM, any)?;
        details.labels[SeatLabel::Arm as usize] = columns.take_spare(&vocabulary::ARM, any)?;
        use vocabulary::{DEATHS, KILLS, LATENCY, RATING_BEFORE, WAIT};
        for (measure, field) in
            Measure::ALL.into_iter().zip([RATING_BEFORE, WAIT, LATENCY, KILLS, DEATHS])
        {
            if is_players_row || matches!(measure, Measure::Wait | Measure::Latency) {
                details.measures[measure as usize] =
                    MeasureColumn::find(columns, &field, measure, numbers)?;
            }
        }
        if is_players_row {
            details.find_players_own(columns)?;
        }
        Ok(details)
    }

    fn find_players_own(&mut self, columns: &mut Columns<'_>) -> Result<(), Fault> {
        if columns.mapped(&vocabulary::PARTY).is_none() {
            self.party_size =
                columns.take_if(&vocabulary::PARTY_SIZE, |text| party_size(text).is_ok())?;
        }
        if self.party_size.is_none() {
            self.party = columns.take(&vocabulary::PARTY)?;
        }
        self.quit = columns.take_if(&vocabulary::QUIT, |text| has_quit(text).is_ok())?;
        self.account_created_at = TimeColumn::find(columns, &vocabulary::ACCOUNT_CREATED_AT)?;
        self.labels[SeatLabel::Hero as usize] = columns.take_spare(&vocabulary::HERO, |_| true)?;
        // A `position` of numbers is more likely a place than a role.
        self.labels[SeatLabel::Role as usize] =
            columns.take_spare(&vocabulary::ROLE, |text| !cells::is_number(text))?;
        let is_score = |&column: &usize| columns.mostly(column, cells::is_number);
        let score = columns.candidates(&vocabulary::SCORE).into_iter().find(is_score);
        columns.record(vocabulary::SCORE.name, score);
        self.measures[Measure::Score as usize] =
            score.map(|column| MeasureColumn::new(columns, column, Measure::Score, self.numbers));
        Ok(())
    }

    /// Notes what the row says of its match.
    pub(crate) fn read_match(
        &self,
        columns: &Columns<'_>,
        row: Row<'_>,
        index: u32,
        raw: &mut RawLog,
    ) -> Result<(), Fault> {
        let game = &mut raw.matches[index as usize];
        for (which, column) in self.match_labels.into_iter().enumerate() {
            if let (Some(column), NONE) = (column, game.labels[which]) {
                game.labels[which] = raw.match_labels[which].intern_some(row.label(column));
            }
        }
        if let Some((column, unit)) = self.duration
            && game.duration_seconds.is_nan()
            && let Ok(length @ 0.0..) = self.numbers.duration(row.cell(column))
        {
            game.duration_seconds = (f64::from(length) * unit) as f32;
        }
        if let Some(column) = self.neutral {
            game.has_sides &= columns.read(row, column, flags::flag)? != Some(true);
        }
        Ok(())
    }

    /// Extends the raw log's optional columns for one seat.
    pub(crate) fn read_seat(
        &mut self,
        columns: &Columns<'_>,
        row: Row<'_>,
        player: u32,
        raw: &mut RawLog,
    ) -> Result<(), Fault> {
        let details = &mut raw.details;
        for (column, values) in self.measures.iter().zip(&mut details.measures) {
            if let Some(column) = column {
                values.push(column.read(columns, row)?);
            }
        }
        if let Some(column) = self.party {
            let party = columns.read(row, column, cells::id)?.filter(|id| !means_no_party(id));
            details.party.push(party.map_or(NONE, party_hash));
        }
        if let Some(column) = self.party_size {
            details.party_size.push(columns.read(row, column, party_size)?.unwrap_or(1));
        }
        for (column, labels) in self.labels.iter().zip(&mut details.labels) {
            if let Some(column) = *column {
                labels.push(row.label(column));
            }
        }
        raw.further.read_seat(row, self.numbers);
        if let Some(column) = self.quit {
            details.quit.push(columns.read(row, column, has_quit)?.or(Some(false)));
        }
        if let Some(column) = &mut self.account_created_at
            && let Some(millis) = column.read(columns, row)?
        {
            let seconds = millis.div_euclid(1_000);
            let earliest = raw.account_created_at.entry(player).or_insert(seconds);
            *earliest = seconds.min(*earliest);
        }
        Ok(())
    }
}

fn means_no_party(id: &str) -> bool {
    let is_nil_uuid = id.len() >= 32 && id.bytes().all(|byte| b"0-{}".contains(&byte));
    id == "-1" || is_nil_uuid || is_one_of(id, &["solo", "none"])
}

/// Party ids only need to differ within one team.
pub(crate) fn party_hash(id: &str) -> u32 {
    (stable_hash(id) >> 33) as u32
}
