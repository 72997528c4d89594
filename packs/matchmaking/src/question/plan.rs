//! What is asked, as one typed plan. Flags, the question's words and a language model all fill the same one.

use std::fmt;

use chrono::NaiveDate;
use questline_core::outcome::{Cause, Failure};
use questline_core::request::Values;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::period::day_at;

/// The names of the inputs that choose and compare matches.
pub(crate) const WHERE: &str = "where";
pub(crate) const FROM: &str = "from";
pub(crate) const TO: &str = "to";
pub(crate) const COMPARE: &str = "compare";
pub(crate) const PLAYER: &str = "player";
pub(crate) const MARK: &str = "mark";
pub(crate) const PLAN_INPUTS: [&str; 6] = [WHERE, FROM, TO, COMPARE, PLAYER, MARK];
const MAX_MARKS: usize = 200;

/// What to measure, and on which matches.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Plan {
    /// Empty for a general question, which the verdict answers.
    pub metrics: Vec<Metric>,
    /// The groups among which the best and the worst are asked for.
    pub by: Option<Grouping>,
    /// The column whose values are those groups, if one is.
    pub by_column: Option<String>,
    /// A match must pass all of them.
    pub filters: Vec<Filter>,
    /// The first day, in UTC.
    pub from: Option<NaiveDate>,
    /// The last day, in UTC.
    pub to: Option<NaiveDate>,
    pub compare: Option<Split>,
    pub player: Option<String>,
}

/// Something that a question can ask about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Metric {
    /// The share of lopsided matches.
    Fairness,
    /// How far apart in skill the players of one match are.
    LobbySpread,
    /// Time in the queue.
    Wait,
    /// Quitting during a match.
    Quitting,
    /// Whether players come back.
    Returning,
    Smurfs,
    WinTrading,
    Deranking,
    /// How well rating systems predict.
    Rating,
    /// Inflation of the game's ratings.
    Drift,
    /// The advantage of parties.
    Premades,
    /// The advantage of a side, such as home or white.
    Sides,
    /// How strong heroes are.
    Effects,
    /// New players' first matches.
    Newcomers,
    /// How often a group's players win.
    Winning,
    BestPlayers,
    /// Wins against the odds, in a scheduled competition.
    Upsets,
    /// How many matches and players there are.
    Count,
    /// What to do.
    Advice,
    Risks,
}

/// A way to group matches.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Grouping {
    Skill,
    Hour,
    Month,
    Region,
    Mode,
    Party,
    /// Any other column's values.
    Column,
}

/// Keeps the matches in which a player has one of these values.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Filter {
    pub field: String,
    pub values: Vec<String>,
}

/// The two sides of a comparison.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Split {
    /// Before this day, against this day and later.
    Date(NaiveDate),
    /// Two values of one column.
    Groups { field: String, a: String, b: String },
}

impl Plan {
    /// Reads the flags, which travel as the request's inputs.
    pub(crate) fn of_inputs(inputs: &Values) -> Result<Self, Failure> {
        let one = |name| match &texts(inputs.get(name))[..] {
            [] => Ok(None),
            [text] => Ok(Some(text.clone())),
            _ => Err(bad_flag(name, "give it once")),
        };
        let day = |name| one(name)?.map(|text| day_of_flag(name, &text)).transpose();
        let mut plan = Self {
            from: day(FROM)?,
            to: day(TO)?,
            compare: one(COMPARE)?.map(|text| Split::of_flag(&text)).transpose()?,
            player: one(PLAYER)?,
            ..Self::default()
        };
        for text in texts(inputs.get(WHERE)) {
            let problem = || bad_flag(WHERE, format!("write {text:?} as FIELD=VALUE[,VALUE]"));
            plan.filters.push(Filter::parse(&text).ok_or_else(problem)?);
        }
        if plan.from.zip(plan.to).is_some_and(|(from, to)| from > to) {
            return Err(bad_flag(FROM, "it is later than --to"));
        }
        Ok(plan)
    }

    /// The flags that would give this plan, as they are typed in a shell.
    pub(crate) fn flags(&self) -> Vec<String> {
        let mut flags: Vec<_> = self.filters.iter().map(|filter| flag(WHERE, filter)).collect();
        if let Some(from) = self.from {
            flags.push(flag(FROM, from));
        }
        if let Some(to) = self.to {
            flags.push(flag(TO, to));
        }
        if let Some(split) = &self.compare {
            flags.push(flag(COMPARE, split));
        }
        if let Some(player) = &self.player {
            flags.push(flag(PLAYER, player));
        }
        flags
    }

    /// The day that it compares before and after.
    pub(crate) fn compared_day(&self) -> Option<NaiveDate> {
        match self.compare {
            Some(Split::Date(day)) => Some(day),
            _ => None,
        }
    }

    /// Whether it leaves out any matches.
    pub(crate) fn selects(&self) -> bool {
        !self.filters.is_empty() || self.from.is_some() || self.to.is_some()
    }

    /// Whether a time, in Unix seconds, is within its dates.
    pub(crate) fn covers(&self, time: i64) -> bool {
        let day = day_at(time);
        self.from.is_none_or(|from| from <= day) && self.to.is_none_or(|to| day <= to)
    }

    /// The values that it keeps of one column. Empty when it does not filter by that column.
    fn values_of(&self, column: &str) -> &[String] {
        let filter = self.filters.iter().find(|filter| filter.field == column);
        filter.map_or(&[], |filter| &filter.values)
    }

    /// The column whose groups it ranks or compares.
    pub(crate) fn grouped_column(&self) -> Option<&str> {
        self.by_column.as_deref().or(self.compared_column())
    }

    fn compared_column(&self) -> Option<&str> {
        match &self.compare {
            Some(Split::Groups { field, .. }) => Some(field),
            _ => None,
        }
    }

    /// The values of one column that it keeps or compares. Empty when it names none.
    pub(crate) fn named_values(&self, column: &str) -> Vec<&str> {
        match &self.compare {
            Some(Split::Groups { field, a, b }) if field == column => vec![a, b],
            _ => self.values_of(column).iter().map(String::as_str).collect(),
        }
    }

    /// Whether it already filters, compares or groups by this column.
    pub(crate) fn uses(&self, column: &str) -> bool {
        self.columns().any(|field| field.eq_ignore_ascii_case(column))
    }

    /// The columns that it filters, compares or groups by.
    pub(super) fn columns(&self) -> impl Iterator<Item = &str> {
        let filtered = self.filters.iter().map(|filter| filter.field.as_str());
        filtered.chain(self.compared_column()).chain(self.by_column.as_deref())
    }
}

impl Filter {
    fn parse(text: &str) -> Option<Self> {
        let (field, values) = text.split_once('=')?;
        let field = field.trim().to_owned();
        let values: Vec<_> = values.split(',').map(|value| value.trim().to_owned()).collect();
        let is_whole = !field.is_empty() && values.iter().all(|value| !value.is_empty());
        is_whole.then_some(Self { field, values })
    }
}

impl Split {
    fn of_flag(text: &str) -> Result<Self, Failure> {
        if !text.contains('=') {
            return day_of_flag(COMPARE, text).map(Self::Date);
        }
        let problem = || bad_flag(COMPARE, format!("write {text:?} as FIELD=A,B, with two values"));
        let Filter { field, values } = Filter::parse(text).ok_or_else(problem)?;
        match <[String; 2]>::try_from(values) {
            Ok([a, b]) if a != b => Ok(Self::Groups { field, a, b }),
            _ => Err(problem()),
        }
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.field, self.values.join(","))
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Date(day) => write!(f, "{day}"),
            Self::Groups { field, a, b } => write!(f, "{field}={a},{b}"),
        }
    }
}

/// The days of `--mark`, each with its label. One with no label is labelled by its date.
pub(crate) fn marked_days(inputs: &Values) -> Result<Vec<(NaiveDate, String)>, Failure> {
    let mark = |text: &String| {
        let (day, label) = text.split_once('=').unwrap_or((text, ""));
        let day = day_of_flag(MARK, day.trim())?;
        Ok((day, if label.trim().is_empty() { day.to_string() } else { label.trim().to_owned() }))
    };
    let marks = texts(inputs.get(MARK));
    if marks.len() > MAX_MARKS {
        return Err(bad_flag(MARK, format!("give at most {MAX_MARKS}")));
    }
    marks.iter().map(mark).collect()
}

/// An input is one value or a list. `--input` reads digits as a number, which a player's name may be.
fn texts(input: Option<&Value>) -> Vec<String> {
    match input {
        None | Some(Value::Null) => Vec::new(),
        Some(Value::String(text)) => vec![text.trim().to_owned()],
        Some(Value::Array(items)) => items.iter().flat_map(|item| texts(Some(item))).collect(),
        Some(other) => vec![other.to_string()],
    }
}

fn day_of_flag(name: &str, text: &str) -> Result<NaiveDate, Failure> {
    let day = NaiveDate::parse_from_str(text, "%Y-%m-%d").ok();
    let has_full_year = text.find('-') == Some(4);
    day.filter(|_| has_full_year)
        .ok_or_else(|| bad_flag(name, format!("{text:?} is not a date such as 2025-03-01")))
}

fn bad_flag(name: &str, problem: impl fmt::Display) -> Failure {
    Failure::new(Cause::BadInput, format!("--{name}: {problem}"))
}

/// Users paste these into a shell, so a name from the log is quoted unless it is plainly safe.
fn flag(name: &str, value: impl ToString) -> String {
    let value = value.to_string();
    let is_safe = |letter: char| letter.is_alphanumeric() || "=,._-".contains(letter);
    if value.chars().all(is_safe) {
        format!("--{name} {value}")
    } else {
        format!("--{name} '{}'", value.replace('\'', r"'\''"))
    }
}
