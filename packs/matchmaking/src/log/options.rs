//! The `--map` pairs: the columns that the user names, and options for ambiguous spellings.

use std::collections::BTreeMap;

use questline_input::text::Encoding;

use crate::log::columns::vocabulary::{self, Field};
use crate::log::values::zones::Zone;

#[rustfmt::skip]
const OPTIONS: [&str; 10] = [
    "anonymous", "date_order", "decimal", "encoding", "last_place", "player_case", "roster_separator", "teams_from",
    "time_zone", "wait_unit",
];
/// Options that say where in its file a table is, and so hold for that file alone.
const SOURCE_OPTIONS: [&str; 5] = ["jq", "preset", "query", "sheet", "table"];
/// Fields that each say how a match ended.
const RESULTS: [&str; 5] = ["rank", "won", "lost", "winner", "score"];
const TICKET_PREFIX: &str = "tickets.";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FileKind {
    Matches,
    Tickets,
}

impl FileKind {
    pub(crate) fn prefix(self) -> &'static str {
        if self == Self::Tickets { TICKET_PREFIX } else { "" }
    }

    /// All that `--map` can say of this kind of file: its fields, then the options.
    pub(crate) fn map_keys(self) -> impl Iterator<Item = String> {
        let names =
            self.fields().iter().map(|field| field.name).chain(OPTIONS).chain(SOURCE_OPTIONS);
        names.map(move |name| [self.prefix(), name].concat())
    }

    fn fields(self) -> &'static [&'static Field] {
        if self == Self::Tickets { vocabulary::TICKET_FIELDS } else { vocabulary::MATCH_FIELDS }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[expect(clippy::enum_variant_names)]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
    YearFirst,
}

pub(crate) struct Options {
    pub(crate) kind: FileKind,
    /// By field. An empty value turns the field off.
    pub(crate) columns: BTreeMap<String, String>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) decimal_mark: Option<char>,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) exact_player_case: Option<bool>,
    pub(crate) roster_separator: Option<Option<&'static str>>,
    /// A name that many players share, such as `BOT`.
    pub(crate) anonymous: Option<String>,
    /// The number that marks those who did not finish.
    pub(crate) last_place: Option<f32>,
    /// In seconds.
    pub(crate) wait_unit: Option<f64>,
    /// The zone of times that name none, or an ambiguous one.
    pub(crate) time_zone: Option<Zone>,
    /// Whether a winner's number counts the teams of a list from 1.
    pub(crate) teams_from_one: Option<bool>,
    pub(crate) jq: Option<String>,
    pub(crate) preset: Option<String>,
    pub(crate) sheet: Option<String>,
    pub(crate) table: Option<String>,
    pub(crate) query: Option<String>,
    /// The fields that a preset mapped, and not the user. A file may lack their columns.
    pub(crate) defaulted: Vec<String>,
}

impl Options {
    pub(crate) fn parse(map: &BTreeMap<String, String>, kind: FileKind) -> Result<Self, String> {
        let mut columns = pairs_for(kind, map)?;
        let orders = [
            ("dmy", DateOrder::DayFirst),
            ("mdy", DateOrder::MonthFirst),
            ("ymd", DateOrder::YearFirst),
        ];
        let marks = [";", "|", ",", "/", "+", "&"].map(|mark| (mark, Some(mark)));
        let worded =
            [("and", Some(" and ")), ("-", Some(" - ")), ("space", Some(" ")), ("none", None)];
        let separators = [marks.as_slice(), &worded].concat();
        let units = [("ms", 1e-3), ("seconds", 1.0), ("minutes", 60.0), ("days", 86_400.0)];
        let encoding = columns.remove("encoding").map(|label| {
            Encoding::named(&label).ok_or_else(|| {
                format!(
                    "--map encoding={label} is unknown; try windows-1252, windows-1258 or utf-16le"
                )
            })
        });
        Ok(Self {
            kind,
            date_order: choose(&mut columns, "date_order", &orders)?,
            decimal_mark: choose(&mut columns, "decimal", &[("point", '.'), ("comma", ',')])?,
            encoding: encoding.transpose()?,
            exact_player_case: choose(
                &mut columns,
                "player_case",
                &[("exact", true), ("ignore", false)],
            )?,
            roster_separator: choose(&mut columns, "roster_separator", &separators)?,
            anonymous: columns.remove("anonymous"),
            last_place: choose(&mut columns, "last_place", &[("0", 0.0), ("-1", -1.0)])?,
            wait_unit: choose(&mut columns, "wait_unit", &units)?,
            time_zone: time_zone(&mut columns)?,
            teams_from_one: choose(&mut columns, "teams_from", &[("0", false), ("1", true)])?,
            jq: columns.remove("jq"),
            preset: columns.remove("preset"),
            sheet: columns.remove("sheet"),
            table: columns.remove("table"),
            query: columns.remove("query"),
            defaulted: Vec::new(),
            columns,
        })
    }

    /// As `parse`, with `defaults` for what the user's map leaves open.
    pub(crate) fn with_defaults(
        map: &BTreeMap<String, String>,
        kind: FileKind,
        mut defaults: BTreeMap<String, String>,
    ) -> Result<Self, String> {
        let given = pairs_for(kind, map)?;
        let gives_result = given
            .iter()
            .any(|(field, value)| RESULTS.contains(&field.as_str()) && !value.is_empty());
        defaults.retain(|field, _| !given.contains_key(field));
        defaults.retain(|field, _| {
            kind == FileKind::Matches && !(gives_result && RESULTS.contains(&field.as_str()))
        });
        let defaulted = defaults.keys().cloned().collect();
        defaults.extend(map.clone());
        Ok(Self { defaulted, ..Self::parse(&defaults, kind)? })
    }

    pub(crate) fn names_column(&self, name: &str) -> bool {
        let mut named = self.columns.values().flat_map(|value| value.split(','));
        !name.is_empty() && named.any(|column| column.trim().eq_ignore_ascii_case(name))
    }
}

/// The pairs that apply to one kind of file, under their fields' plain names. Any unknown field is an error.
fn pairs_for(
    kind: FileKind,
    map: &BTreeMap<String, String>,
) -> Result<BTreeMap<String, String>, String> {
    let mut pairs = BTreeMap::new();
    for (given, value) in map {
        let key = given.trim().to_lowercase();
        let (owner, field) = match key.strip_prefix(TICKET_PREFIX) {
            Some(field) => (FileKind::Tickets, field),
            None => (FileKind::Matches, key.as_str()),
        };
        let is_option = OPTIONS.contains(&field);
        let is_field = owner.fields().iter().any(|known| known.name == field);
        if !is_option && !is_field && !SOURCE_OPTIONS.contains(&field) {
            return Err(unknown_field(given, owner));
        }
        // A plain option holds for tickets too, unless they have their own.
        let is_inherited = is_option && owner == FileKind::Matches && !pairs.contains_key(field);
        if owner == kind || is_inherited {
            pairs.insert(field.to_owned(), value.trim().to_owned());
        }
    }
    Ok(pairs)
}

fn unknown_field(given: &str, owner: FileKind) -> String {
    let with_prefix = |field: &&Field| [owner.prefix(), field.name].concat();
    let fields: Vec<_> = owner.fields().iter().map(with_prefix).collect();
    let fields = fields.join(", ");
    let options = [&OPTIONS[..], &SOURCE_OPTIONS].concat().join(", ");
    format!("--map has no field \"{given}\". Fields: {fields}. Options: {options}")
}

fn time_zone(pairs: &mut BTreeMap<String, String>) -> Result<Option<Zone>, String> {
    let Some(name) = pairs.remove("time_zone") else { return Ok(None) };
    let unknown = || {
        format!(
            "--map time_zone={name} is unknown; try Asia/Ho_Chi_Minh, America/Chicago or +07:00"
        )
    };
    Zone::parse(&name).map(Some).ok_or_else(unknown)
}

fn choose<T: Copy>(
    pairs: &mut BTreeMap<String, String>,
    option: &str,
    choices: &[(&str, T)],
) -> Result<Option<T>, String> {
    let Some(given) = pairs.remove(option) else { return Ok(None) };
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given)) {
        Some(&(_, choice)) => Ok(Some(choice)),
        None => {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            Err(format!("--map {option}={given} is not one of: {}", names.join(" ")))
        }
    }
}
