//! A batch's rows beside those of an earlier batch.

use std::collections::HashMap;

use super::row::Row;

pub(super) struct Comparison<'a> {
    /// The name of each figure, in the order first met.
    pub columns: Vec<&'a str>,
    pub rows: Vec<ComparedRow<'a>>,
    /// The ids that only the earlier batch has.
    pub gone: Vec<&'a str>,
}

pub(super) struct ComparedRow<'a> {
    pub row: &'a Row,
    pub previous: Option<&'a Row>,
    /// `None` when there is no earlier batch.
    pub change: Option<Change>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    Verdict,
    Figures,
    New,
    Unchanged,
}

impl<'a> Comparison<'a> {
    pub(super) fn of(rows: &'a [Row], earlier: Option<&'a [Row]>) -> Self {
        let mut columns = Vec::new();
        for headline in rows.iter().flat_map(|row| &row.headline) {
            if !columns.contains(&headline.name.as_str()) {
                columns.push(headline.name.as_str());
            }
        }
        let earlier_rows = earlier.unwrap_or_default().iter();
        let mut unmatched: HashMap<_, _> = earlier_rows.map(|row| (row.id.as_str(), row)).collect();
        let mut compared = Vec::new();
        for row in rows {
            let previous = unmatched.remove(row.id.as_str());
            let change = earlier.map(|_| Change::between(previous, row));
            compared.push(ComparedRow { row, previous, change });
        }
        let mut gone: Vec<_> = unmatched.into_keys().collect();
        gone.sort_unstable();
        Self { columns, rows: compared, gone }
    }

    /// Whether every job that had a report still has the same one. Mending a failed job makes no new batch.
    pub(super) fn is_rerun(&self) -> bool {
        let is_as_before = |compared: &ComparedRow| {
            compared.change == Some(Change::Unchanged)
                || compared.previous.is_some_and(|row| !row.has_report())
        };
        self.gone.is_empty() && self.rows.iter().all(is_as_before)
    }
}

impl ComparedRow<'_> {
    pub(super) fn figure_change(&self, name: &str) -> Option<f64> {
        Some(self.row.figure(name)?.as_f64()? - self.previous?.figure(name)?.as_f64()?)
    }
}

impl Change {
    fn between(previous: Option<&Row>, row: &Row) -> Self {
        let Some(previous) = previous else { return Self::New };
        let mut headlines = row.headline.iter().chain(&previous.headline);
        if previous.outcome() != row.outcome() {
            Self::Verdict
        } else if headlines
            .any(|headline| previous.figure(&headline.name) != row.figure(&headline.name))
        {
            Self::Figures
        } else {
            Self::Unchanged
        }
    }

    /// As `summary.csv` has it, whatever the language.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Verdict => "verdict changed",
            Self::Figures => "figures changed",
            Self::Unchanged => "unchanged",
        }
    }
}
