//! A batch's `index.html`.

use std::collections::BTreeMap;

use minijinja::{Environment, Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use questline_core::request::Language;
use questline_messages::{Format, messages};

use questline_report::PAGE_STYLE;

use super::compared::{Change, ComparedRow, Comparison};
use super::file_names::INDEX;
use super::row::{Row, Status};

messages!(mod text = "batch");

/// The table below has the rest.
const MOST_NAMED_A_CHANGE: usize = 30;

pub(super) struct Index<'a> {
    pub comparison: &'a Comparison<'a>,
    pub finished_at: &'a str,
    /// When the earlier batch finished.
    pub since: Option<&'a str>,
    pub language: Language,
}

/// The language of the batch's reports, if they have the same one.
pub(super) fn shared_language(rows: &[Row]) -> Option<Language> {
    let mut languages = rows.iter().filter_map(|row| row.language);
    let first = languages.next()?;
    languages.all(|language| language == first).then_some(first)
}

impl Index<'_> {
    pub(super) fn html(&self) -> Result<String, minijinja::Error> {
        let Comparison { columns, rows, gone } = self.comparison;
        let language = self.language;
        let mut counts = BTreeMap::<&str, usize>::new();
        for compared in rows {
            *counts.entry(self.outcome(compared.row)).or_default() += 1;
        }
        let page = context! {
            language => language.code(),
            title => text::TITLE.get(language),
            heading => text::Heading { jobs: &rows.len() }.text(language),
            finished => text::Finished { time: &self.finished_at }.text(language),
            since => self.since.map(|time| text::Since { time: &time }.text(language)),
            job_heading => text::JOB.get(language),
            verdict_heading => text::VERDICT.get(language),
            change_heading => text::CHANGE.get(language),
            gone_heading => text::GONE.get(language),
            columns => columns.iter().map(|column| self.heading(column)).collect::<Vec<_>>(),
            rows => rows.iter().map(|row| self.row(row)).collect::<Vec<_>>(),
            changes_heading => text::WHAT_CHANGED.get(language),
            no_change => text::NO_CHANGE.get(language),
            changes => self.changes(),
            style => Value::from_safe_string(PAGE_STYLE.to_owned()),
            counts,
            gone,
        };
        Environment::new().render_named_str(INDEX, include_str!("index.html"), page)
    }

    /// For each kind of change: how many jobs have it, and the worst of them.
    fn changes(&self) -> Vec<Value> {
        let mut by_change = BTreeMap::<Change, Vec<&ComparedRow>>::new();
        for compared in &self.comparison.rows {
            if let Some(change) = compared.change.filter(|&change| change != Change::Unchanged) {
                by_change.entry(change).or_default().push(compared);
            }
        }
        let group = |(change, rows): (Change, Vec<&ComparedRow>)| {
            let named: Vec<_> =
                rows.iter().take(MOST_NAMED_A_CHANGE).map(|row| self.row(row)).collect();
            context! { name => self.change(change), count => rows.len(), rows => named }
        };
        by_change.into_iter().map(group).collect()
    }

    fn row(&self, compared: &ComparedRow) -> Value {
        let row = compared.row;
        let language = self.language;
        let link = format!("{}/report.html", utf8_percent_encode(&row.id, NON_ALPHANUMERIC));
        let level = row.degradation_level.filter(|&level| level > 0);
        let degraded = level.map(|level| text::Degraded { level: &level }.text(language));
        let previous = compared.previous.filter(|previous| previous.outcome() != row.outcome());
        let figures = self.comparison.columns.iter().map(|column| self.figure(compared, column));
        context! {
            id => row.id,
            title => row.title,
            status => row.status,
            link => row.has_report().then_some(link),
            outcome => self.outcome(row),
            note => row.error.as_deref().or(row.why_unanswered()).or(degraded.as_deref()),
            change => compared.change.map(|change| self.change(change)),
            was => previous.map(|previous| text::Was { verdict: &self.outcome(previous) }.text(language)),
            figures => figures.collect::<Vec<_>>(),
        }
    }

    fn figure(&self, compared: &ComparedRow, name: &str) -> Value {
        let show = |number: f64, format: fn(usize) -> Format| {
            let shown = if is_share(name) { number * 100.0 } else { number };
            let places = if is_share(name) {
                1
            } else if number.fract() == 0.0 {
                0
            } else {
                3
            };
            format(places).number(shown, self.language)
        };
        let value = compared.row.figure(name).and_then(serde_json::Number::as_f64);
        let change = compared.figure_change(name).filter(|&change| change != 0.0);
        context! {
            value => value.map(|value| show(value, Format::Decimals)),
            change => change.map(|change| show(change, Format::Signed)),
        }
    }

    /// The verdict, or what there is in its place.
    fn outcome<'a>(&self, row: &'a Row) -> &'a str {
        let status = match row.status {
            Status::BadInput => text::status::BAD_INPUT,
            Status::Failed => text::status::FAILED,
            Status::NotOk => text::status::NOT_OK,
            Status::Ok => return self.label(row, row.outcome()).unwrap_or(row.outcome()),
        };
        status.get(self.language)
    }

    /// What the row's report calls a verdict or a figure, if it is in the index's language.
    fn label<'a>(&self, row: &'a Row, name: &str) -> Option<&'a str> {
        row.labels.get(name).filter(|_| row.language == Some(self.language)).map(String::as_str)
    }

    fn heading(&self, name: &str) -> String {
        let label = self.comparison.rows.iter().find_map(|compared| self.label(compared.row, name));
        let label = label.map_or_else(|| name.replace('_', " "), str::to_owned);
        if is_share(name) { label + ", %" } else { label }
    }

    fn change(&self, change: Change) -> &'static str {
        let label = match change {
            Change::New => text::changes::NEW,
            Change::Verdict => text::changes::VERDICT,
            Change::Figures => text::changes::FIGURES,
            Change::Unchanged => text::changes::UNCHANGED,
        };
        label.get(self.language)
    }
}

/// A share is shown as a percentage.
fn is_share(name: &str) -> bool {
    name.ends_with("_share")
}
