//! Rows that are kept for some days. Each UTC day has a table, so that old days go without being read.

use chrono::{Days, NaiveDate, Utc};
use questline_core::port::{PortResult, Tables};
use questline_core::seconds::Seconds;
use serde::de::DeserializeOwned;

const SECONDS_A_DAY: u64 = 86_400;

pub(crate) struct DailyTable {
    /// A day's table has this name, followed by the date.
    pub name: &'static str,
    /// The table that lists the days.
    pub days: &'static str,
}

pub(crate) struct DailyRow<T> {
    /// Its day's table.
    pub table: String,
    pub key: String,
    pub value: T,
}

pub(crate) fn days_ago(days: u64) -> NaiveDate {
    Utc::now().date_naive().checked_sub_days(Days::new(days)).unwrap_or_default()
}

impl DailyTable {
    pub(crate) fn of_day(&self, day: impl std::fmt::Display) -> String {
        format!("{}-{day}", self.name)
    }

    /// Stores a row among today's.
    pub(crate) async fn add(&self, tables: &dyn Tables, key: &str, row: &[u8]) -> PortResult<()> {
        let day = days_ago(0).to_string();
        tables.set(self.days, &day, Some(b"true")).await?;
        tables.set(&self.of_day(&day), key, Some(row)).await
    }

    /// The name of each day's table.
    pub(crate) async fn all(&self, tables: &dyn Tables) -> PortResult<Vec<String>> {
        let days = tables.rows(self.days).await?;
        Ok(days.iter().map(|(day, _)| self.of_day(day)).collect())
    }

    /// The rows of every day.
    pub(crate) async fn rows<T: DeserializeOwned>(
        &self,
        tables: &dyn Tables,
    ) -> PortResult<Vec<DailyRow<T>>> {
        let mut rows = Vec::new();
        for table in self.all(tables).await? {
            for (key, value) in tables.read_all(&table).await? {
                rows.push(DailyRow { table: table.clone(), key, value });
            }
        }
        Ok(rows)
    }

    /// For rows about blobs. They stay a day longer, since a run may use a blob long after it was accepted.
    pub(crate) async fn drop_after(
        &self,
        tables: &dyn Tables,
        kept_for: Seconds,
    ) -> PortResult<()> {
        let days = kept_for.duration().as_secs().div_ceil(SECONDS_A_DAY) + 1;
        self.drop_older_than(tables, days).await
    }

    pub(crate) async fn drop_older_than(&self, tables: &dyn Tables, days: u64) -> PortResult<()> {
        let oldest = days_ago(days).to_string();
        for (day, _) in tables.rows(self.days).await? {
            if day < oldest {
                tables.drop_table(&self.of_day(&day)).await?;
                tables.set(self.days, &day, None).await?;
            }
        }
        Ok(())
    }
}
