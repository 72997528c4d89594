//! The columns that no field took: a player's numbers become stats, and the rest compact labels.

use foldhash::HashMap;
use questline_input::table::{Fault, Row};
use serde::{Deserialize, Serialize};

use crate::log::columns::finder::{Columns, shorten};
use crate::log::columns::keys::key;
use crate::log::columns::vocabulary::STATS;
use crate::log::values::cells::{self, Numbers};
use crate::match_log::{Names, OtherColumn, Stat, pick};

/// All further columns together may take this much memory. Past it the last ones are let go.
const MAX_BYTES: usize = 400 << 20;
const MAX_STATS: usize = 64;
const MAX_OTHERS: usize = 200;
/// Longer text, such as a game's moves, is no label.
const MAX_LABEL_BYTES: usize = 200;
/// Numbers under names that end so tell things apart, and measure nothing.
const NAMING_ENDINGS: [&str; 7] = ["id", "slot", "number", "index", "seed", "timestamp", "year"];

#[derive(Clone, Serialize, Deserialize)]
enum Values {
    Numbers(Vec<f32>),
    Labels {
        names: Names,
        ids: Vec<u16>,
    },
    /// The column had too many labels, or there was no room for it.
    Abandoned,
}

impl Values {
    fn pad_to(&mut self, seats: usize) {
        match self {
            Self::Numbers(values) => values.resize(seats, f32::NAN),
            Self::Labels { ids, .. } => ids.resize(seats, OtherColumn::MISSING),
            Self::Abandoned => {}
        }
    }

    fn append(&mut self, later: Self) {
        match (&mut *self, later) {
            (Self::Numbers(values), Self::Numbers(more)) => values.extend(more),
            (Self::Labels { names, ids }, Self::Labels { names: more_names, ids: more }) => {
                let new_id = |id| label_id(names, None, Some(more_names.name(id)));
                let new_ids: Option<Vec<_>> = (0..more_names.len() as u32).map(new_id).collect();
                match new_ids {
                    Some(new_ids) => ids.extend(
                        more.iter().map(|&id| new_ids.get(usize::from(id)).copied().unwrap_or(id)),
                    ),
                    None => *self = Self::Abandoned,
                }
            }
            _ => *self = Self::Abandoned,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Further {
    name: String,
    column: usize,
    values: Values,
    bytes_a_seat: usize,
}

/// The further columns by seat, in file order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FurtherColumns {
    columns: Vec<Further>,
    seats: usize,
    /// Whether kills and deaths count as stats too, which they do unless `--map stats` says what does.
    pub(crate) adds_kills_and_deaths: bool,
}

impl FurtherColumns {
    /// Call this last, when every field has its column. `match_id` is empty where each row is a match.
    pub(crate) fn find(columns: &mut Columns<'_>, match_id: &[usize]) -> Self {
        let unused = columns.not_kept();
        let is_open = columns.is_open(&STATS);
        let mut stats = columns.mapped(&STATS).unwrap_or_default().to_vec();
        if is_open {
            stats.extend(
                unused.iter().filter(|&&column| is_stat(columns, column, match_id)).take(MAX_STATS),
            );
        }
        if !match_id.is_empty() {
            columns.record(STATS.name, stats.iter().copied());
        }
        let further = |column, values, bytes_a_seat| Further {
            bytes_a_seat,
            name: shorten(columns.name(column)),
            column,
            values,
        };
        let mut kept = Vec::new();
        for &column in &stats {
            kept.push(further(column, Values::Numbers(Vec::new()), size_of::<f32>()));
        }
        for &column in unused.iter().filter(|column| !stats.contains(column)).take(MAX_OTHERS) {
            kept.push(further(
                column,
                Values::Labels { names: Names::default(), ids: Vec::new() },
                size_of::<u16>(),
            ));
        }
        Self { columns: kept, seats: 0, adds_kills_and_deaths: is_open }
    }

    /// Refuses a column that `--map stats` names and that does not hold numbers.
    pub(crate) fn check_mapped(columns: &Columns<'_>) -> Result<(), Fault> {
        for &column in columns.mapped(&STATS).unwrap_or_default() {
            if !columns.mostly(column, cells::is_number) {
                let name = shorten(columns.name(column));
                return Err(
                    format!("--map stats: the column \"{name}\" does not hold numbers").into()
                );
            }
        }
        Ok(())
    }

    pub(crate) fn read_seat(&mut self, row: Row<'_>, numbers: Numbers) {
        for further in &mut self.columns {
            match &mut further.values {
                Values::Numbers(values) => {
                    let number = numbers.parse(row.cell(further.column));
                    values.push(number.unwrap_or(f32::NAN));
                }
                Values::Labels { names, ids } => {
                    match label_id(names, ids.last(), row.label(further.column)) {
                        Some(id) => ids.push(id),
                        None => further.values = Values::Abandoned,
                    }
                }
                Values::Abandoned => {}
            }
        }
        self.seats += 1;
        if self.seats.is_multiple_of(4_096) {
            self.fit_in_memory();
        }
    }

    /// Adds the seats of a later file or piece. Columns are matched by name.
    pub(crate) fn append(&mut self, later: Self) {
        let mut later_columns = later.columns;
        for further in &mut self.columns {
            let same = later_columns.iter().position(|other| other.name == further.name);
            if let Some(index) = same {
                further.values.append(later_columns.remove(index).values);
            }
            further.values.pad_to(self.seats + later.seats);
        }
        for further in later_columns
            .into_iter()
            .take((MAX_STATS + MAX_OTHERS).saturating_sub(self.columns.len()))
        {
            let mut values = match further.values {
                Values::Numbers(_) => Values::Numbers(Vec::new()),
                _ => Values::Labels { names: Names::default(), ids: Vec::new() },
            };
            values.pad_to(self.seats);
            values.append(further.values);
            self.columns.push(Further { values, ..further });
        }
        self.seats += later.seats;
        self.fit_in_memory();
    }

    /// A column's room depends only on those before it and on the number of seats, so the order of reading leaves no trace.
    fn fit_in_memory(&mut self) {
        let mut bytes = 0;
        for further in &mut self.columns {
            bytes += self.seats * further.bytes_a_seat;
            if bytes > MAX_BYTES {
                further.values = Values::Abandoned;
            }
        }
    }

    /// The columns in the order of `seats`, and the names of those that were let go.
    pub(crate) fn into_columns(
        mut self,
        seats: &[u32],
    ) -> (Vec<Stat>, Vec<OtherColumn>, Vec<String>) {
        self.fit_in_memory();
        let mut stats = Vec::new();
        let mut others = Vec::new();
        let mut abandoned = Vec::new();
        for Further { name, values, .. } in self.columns {
            match values {
                Values::Numbers(values) => stats.push(Stat { name, values: pick(&values, seats) }),
                Values::Labels { names, .. } if names.is_empty() => {}
                Values::Labels { names, ids } => {
                    others.push(other_column(name, &names, pick(&ids, seats)))
                }
                Values::Abandoned => abandoned.push(name),
            }
        }
        stats.retain(|stat| stat.values.iter().any(|value| !value.is_nan()));
        (stats, others, abandoned)
    }
}

/// The label's number, unless the column cannot be kept. Rows of one match often repeat the `last` label.
fn label_id(names: &mut Names, last: Option<&u16>, label: Option<&str>) -> Option<u16> {
    let Some(label) = label else { return Some(OtherColumn::MISSING) };
    if let Some(&last) = last
        && last != OtherColumn::MISSING
        && names.name(last.into()) == label
    {
        return Some(last);
    }
    if label.len() > MAX_LABEL_BYTES {
        return None;
    }
    u16::try_from(names.intern(label)).ok().filter(|&id| id != OtherColumn::MISSING)
}

/// Numbers the labels in their final order, so that the order of a file's rows leaves no trace.
fn other_column(name: String, given: &Names, mut ids: Vec<u16>) -> OtherColumn {
    let mut names = Names::default();
    let mut new_ids = vec![OtherColumn::MISSING; given.len()];
    for id in ids.iter_mut().filter(|id| **id != OtherColumn::MISSING) {
        let new_id = &mut new_ids[usize::from(*id)];
        if *new_id == OtherColumn::MISSING {
            *new_id = names.intern(given.name((*id).into())) as u16;
        }
        *id = *new_id;
    }
    OtherColumn { name, names, ids }
}

/// A stat is a number that measures something, and that differs between the players of a match.
fn is_stat(columns: &Columns<'_>, column: usize, match_id: &[usize]) -> bool {
    let name = key(columns.name(column));
    if match_id.is_empty() || NAMING_ENDINGS.iter().any(|ending| name.ends_with(ending)) {
        return false;
    }
    let values = columns.table.sample_values(column);
    let numbers = values.clone().filter(|text| cells::is_number(text)).count();
    if 20 * numbers < 19 * values.count() {
        return false;
    }
    let mut first_of_match = HashMap::default();
    columns.table.sample().any(|row| {
        let id: Vec<_> = match_id.iter().map(|&column| row.cell(column)).collect();
        row.value(column).is_some_and(|value| *first_of_match.entry(id).or_insert(value) != value)
    })
}
