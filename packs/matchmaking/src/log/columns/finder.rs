//! Finds each field's column, from `--map` or by its name, and records the choice.

use std::collections::BTreeMap;

use questline_input::Compression;
use questline_input::table::{Fault, Row};

use crate::log::columns::keys::key;
use crate::log::columns::vocabulary::{self, Field};
use crate::log::options::Options;
use crate::log::source::nested::{RECORD_NUMBER, SIDE_KEY, TEAM_NUMBER};
use crate::log::source::table::{FILE_NAME, Table};
use crate::log::summary::{Layout, ReadSummary};
use crate::log::warning::Warning;

const LISTED_COLUMNS: usize = 50;

pub(crate) struct Columns<'a> {
    pub(crate) table: &'a Table<'a>,
    pub(crate) options: &'a Options,
    keys: Vec<Vec<String>>,
    mapped: BTreeMap<&'a str, Vec<usize>>,
    used: BTreeMap<String, Vec<usize>>,
    warnings: Vec<Warning>,
}

impl<'a> Columns<'a> {
    pub(crate) fn new(table: &'a Table<'a>, options: &'a Options) -> Result<Self, Fault> {
        let mut keys: Vec<_> = table.header.iter().map(|name| vocabulary::keys_of(name)).collect();
        if let Some(flattener) = table.flattener() {
            for (keys, name) in keys.iter_mut().zip(&table.header) {
                keys.extend(flattener.key_by_structure(name));
            }
        }
        tell_races_apart(table, &mut keys);
        let mut columns = Self {
            table,
            options,
            keys,
            mapped: BTreeMap::new(),
            used: BTreeMap::new(),
            warnings: vec![],
        };
        for (field, value) in &options.columns {
            let named = match columns.named(value) {
                _ if value.is_empty() => Vec::new(),
                Some(column) => vec![column],
                None if options.defaulted.contains(field) => {
                    value.split(',').filter_map(|name| columns.named(name.trim())).collect()
                }
                None => value
                    .split(',')
                    .map(|name| columns.must_be_named(field, name.trim()))
                    .collect::<Result<_, _>>()?,
            };
            columns.mapped.insert(field, named);
        }
        Ok(columns)
    }

    fn named(&self, name: &str) -> Option<usize> {
        let key = key(name);
        let exact = self.table.header.iter().position(|column| column == name);
        exact
            .or_else(|| self.keys.iter().position(|keys| keys[0] == key && !name.contains(',')))
            .or_else(|| {
                self.table.header.iter().position(|column| column.ends_with(&format!(".{name}")))
            })
    }

    fn must_be_named(&self, field: &str, name: &str) -> Result<usize, String> {
        let prefix = self.options.kind.prefix();
        self.named(name).ok_or_else(|| {
            format!("--map {prefix}{field}: there is no column \"{name}\". {}", self.choices())
        })
    }

    pub(crate) fn name(&self, column: usize) -> &'a str {
        &self.table.header[column]
    }

    pub(crate) fn choices(&self) -> String {
        let names: Vec<_> =
            self.table.header.iter().take(2 * LISTED_COLUMNS).map(|name| shorten(name)).collect();
        let more = if self.table.header.len() > names.len() { ", ..." } else { "" };
        format!("The columns are: {}{more}", names.join(", "))
    }

    pub(crate) fn missing(&self, what: &str, advice: &str) -> Fault {
        let reshaping = self
            .table
            .flattener()
            .map(|flattener| jq_advice(flattener.list_passed_over.as_deref()));
        format!(
            "no column holds {what}; pass {advice}. {}{}",
            reshaping.unwrap_or_default(),
            self.choices()
        )
        .into()
    }

    pub(crate) fn keys_of(&self, column: usize) -> &[String] {
        &self.keys[column]
    }

    /// Every column whose name fits the field, whatever `--map` says.
    pub(crate) fn fitting_any(&self, field: &Field) -> Vec<usize> {
        (0..self.keys.len()).filter(|&column| field.fit(&self.keys[column]).is_some()).collect()
    }

    /// The columns that `--map` gives the field.
    pub(crate) fn mapped(&self, field: &Field) -> Option<&[usize]> {
        self.mapped.get(field.name).map(Vec::as_slice).filter(|columns| !columns.is_empty())
    }

    /// Whether the field is left for us to find.
    pub(crate) fn is_open(&self, field: &Field) -> bool {
        !self.mapped.contains_key(field.name)
    }

    /// The columns whose names fit the field, with how well, best first. Those that `--map` gave away are left out.
    fn fitting(&self, field: &Field) -> Vec<(usize, usize)> {
        // A stat may be a field too, as kills are.
        let given = self.mapped.iter().filter(|(field, _)| **field != vocabulary::STATS.name);
        let is_free = |column: &usize| !given.clone().any(|(_, columns)| columns.contains(column));
        let free = (0..self.keys.len()).filter(is_free);
        let mut fitting: Vec<_> =
            free.filter_map(|column| Some((field.fit(&self.keys[column])?, column))).collect();
        // A column with nothing in it yields to any other.
        fitting.sort_by_cached_key(|&fit| (self.table.sample_values(fit.1).next().is_none(), fit));
        fitting
    }

    pub(crate) fn candidates(&self, field: &Field) -> Vec<usize> {
        let mapped = self.mapped.get(field.name).cloned();
        mapped
            .unwrap_or_else(|| self.fitting(field).into_iter().map(|(_, column)| column).collect())
    }

    /// Whether most of the column's sampled values pass `test`.
    pub(crate) fn mostly(&self, column: usize, test: impl Fn(&str) -> bool) -> bool {
        let values = self.table.sample_values(column);
        2 * values.clone().filter(|value| test(value)).count() >= values.count()
    }

    /// The field's column: the mapped one, or else the best named one that `suits`.
    pub(crate) fn find(
        &self,
        field: &Field,
        suits: impl Fn(usize) -> bool,
    ) -> Result<Option<usize>, Fault> {
        let flag = format!("--map {}{}", self.options.kind.prefix(), field.name);
        if let Some(columns) = self.mapped.get(field.name) {
            return match columns[..] {
                [] | [_] => Ok(columns.first().copied()),
                _ => Err(format!("{flag} takes one column, not a list").into()),
            };
        }
        let mut fitting = self.fitting(field).into_iter().filter(|&(_, column)| suits(column));
        let Some((fit, best)) = fitting.next() else { return Ok(None) };
        let differs = |rival| self.table.sample().any(|row| row.cell(best) != row.cell(rival));
        let is_twin = |rival: usize| self.keys[rival][0] == self.keys[best][0] && differs(rival);
        match fitting.find(|&(rival_fit, rival)| rival_fit == fit && is_twin(rival)) {
            Some((_, rival)) => {
                let best = self.name(best);
                let rival = self.name(rival);
                Err(format!("both \"{best}\" and \"{rival}\" could be the {}; rename one, or pass {flag}=COLUMN", field.name).into())
            }
            None => Ok(Some(best)),
        }
    }

    /// Finds and records a column.
    pub(crate) fn take(&mut self, field: &Field) -> Result<Option<usize>, Fault> {
        self.take_if(field, |_| true)
    }

    /// Finds and records a column whose values mostly pass `test`. Warns if a column fits in name only.
    pub(crate) fn take_if(
        &mut self,
        field: &Field,
        test: impl Fn(&str) -> bool,
    ) -> Result<Option<usize>, Fault> {
        let found = self.find(field, |column| self.mostly(column, &test))?;
        if let (None, Some(&column)) = (found, self.candidates(field).first()) {
            self.warn_unusable(column, test);
        }
        self.record(field.name, found);
        Ok(found)
    }

    /// Finds and records a column that no other field uses, and that the analysis can do without.
    pub(crate) fn take_spare(
        &mut self,
        field: &Field,
        test: impl Fn(&str) -> bool,
    ) -> Result<Option<usize>, Fault> {
        let found = if self.is_open(field) {
            let suits = |&column: &usize| !self.is_used(column) && self.mostly(column, &test);
            self.candidates(field).into_iter().find(suits)
        } else {
            self.find(field, |_| true)?
        };
        self.record(field.name, found);
        Ok(found)
    }

    pub(crate) fn is_used(&self, column: usize) -> bool {
        self.used.values().any(|columns| columns.contains(&column))
    }

    /// The file's columns whose values no field keeps.
    pub(crate) fn not_kept(&self) -> Vec<usize> {
        let only_read = [
            vocabulary::STATUS.name,
            vocabulary::NEUTRAL.name,
            vocabulary::DRAW.name,
            vocabulary::NOT_PLAYED.name,
        ];
        let kept = self.used.iter().filter(|(field, _)| !only_read.contains(&field.as_str()));
        let kept: Vec<_> = kept.flat_map(|(_, columns)| columns).collect();
        let is_ours = |column| {
            ["", RECORD_NUMBER, TEAM_NUMBER, SIDE_KEY, FILE_NAME].contains(&self.name(column))
        };
        (0..self.keys.len()).filter(|column| !kept.contains(&column) && !is_ours(*column)).collect()
    }

    pub(crate) fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    pub(crate) fn warn_unusable(&mut self, column: usize, test: impl Fn(&str) -> bool) {
        let value = self.table.sample_values(column).find(|value| !test(value)).unwrap_or_default();
        self.warnings.push(Warning::UnusableColumn {
            column: shorten(self.name(column)),
            value: shorten(value),
        });
    }

    pub(crate) fn record(&mut self, field: &str, columns: impl IntoIterator<Item = usize>) {
        for column in columns {
            let used = self.used.entry(field.to_owned()).or_default();
            if !used.contains(&column) {
                used.push(column);
            }
        }
    }

    /// The start of the account of how the file was read. A mapped field that found no use is an error.
    pub(crate) fn summary(&self, layout: Layout) -> Result<ReadSummary, Fault> {
        let is_used = |column: &usize| self.is_used(*column);
        let is_users =
            |field: &str| self.options.defaulted.iter().all(|defaulted| defaulted != field);
        if let Some((field, _)) = self
            .mapped
            .iter()
            .find(|(field, columns)| is_users(field) && !columns.iter().all(is_used))
        {
            let used: Vec<_> = self.used.keys().map(String::as_str).collect();
            return Err(format!(
                "--map {field} does not go with the other fields in use: {}",
                used.join(", ")
            )
            .into());
        }
        let mut columns = BTreeMap::new();
        for (field, used) in &self.used {
            let names = used.iter().map(|&column| shorten(self.name(column)));
            columns.insert(field.clone(), names.collect());
        }
        let unused = self.not_kept().into_iter().filter(|column| !is_used(column));
        let ignored = unused.map(|column| self.name(column));
        Ok(ReadSummary {
            format: self.table.format,
            gzip: self.table.parts[0].part.compression == Some(Compression::Gzip),
            files: self.table.parts.len() as u64,
            presets: self.table.preset().map(|preset| preset.name.clone()).into_iter().collect(),
            layout,
            columns,
            ignored_columns: ignored.take(LISTED_COLUMNS).map(shorten).collect(),
            warnings: self.warnings.clone(),
            ..ReadSummary::default()
        })
    }

    /// Reads a cell that may be empty. `parse` says what is wrong with a value, as in "is not a number".
    pub(crate) fn read<'r, T, E: AsRef<str>>(
        &self,
        row: Row<'r>,
        column: usize,
        parse: impl FnOnce(&'r str) -> Result<T, E>,
    ) -> Result<Option<T>, Fault> {
        let Some(value) = row.value(column) else { return Ok(None) };
        parse(value).map(Some).map_err(|problem| self.bad_value(row, column, problem.as_ref()))
    }

    pub(crate) fn bad_value(&self, row: Row<'_>, column: usize, problem: &str) -> Fault {
        let value = shorten(row.cell(column));
        let name = shorten(self.name(column));
        Fault::at(row.number, format!("\"{value}\" in column \"{name}\" {problem}"))
    }
}

/// A `race` is a match in motor sport. Beside another id, one that each player has for themselves is a pick.
fn tell_races_apart(table: &Table<'_>, keys: &mut [Vec<String>]) {
    let is_race = |keys: &Vec<String>| keys.iter().any(|key| key == "race");
    let Some(race) = keys.iter().position(is_race) else { return };
    let is_id = |&column: &usize| {
        let is_ours = [RECORD_NUMBER, FILE_NAME].contains(&table.header[column].as_str());
        column != race && !is_ours && vocabulary::MATCH_ID.fit(&keys[column]).is_some()
    };
    let holds_several = |id: usize| {
        let mut neighbours = table.sample().zip(table.sample().skip(1));
        neighbours.any(|(a, b)| a.cell(id) == b.cell(id) && a.cell(race) != b.cell(race))
    };
    let is_a_players = keys[race].iter().any(|key| key == "playerrace");
    if (0..keys.len()).filter(is_id).any(|id| is_a_players || holds_several(id)) {
        for key in keys[race].iter_mut().filter(|key| *key == "race") {
            "civilization".clone_into(key);
        }
    }
}

/// How to reshape records, with an expression for the list that was not taken for players, if there is one.
fn jq_advice(list: Option<&str>) -> String {
    // A number in a path is a slot of ours, which jq does not know.
    let is_plain = |key: &str| !key.contains(['\'', '"', '\\']) && key.parse::<u32>().is_err();
    let Some(list) = list.filter(|path| path.split('.').all(is_plain)) else {
        return "Or turn each record into rows with --map jq=EXPRESSION. ".to_owned();
    };
    let path: String = list.split('.').map(|key| format!(".\"{key}\"")).collect();
    format!(
        "If \"{list}\" lists the players, pass --map jq='.. | objects | select(({path})? | arrays) | .players = {path}'. "
    )
}

/// A user's text, cut to a length that suits a message, on one line.
pub(crate) fn shorten(text: &str) -> String {
    let mut letters = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter });
    let short: String = letters.by_ref().take(60).collect();
    if letters.next().is_some() { short + "..." } else { short }
}
