//! The log of who changed what. Each UTC day has a table, so that old days go at once.

use chrono::{Days, NaiveDate, Utc};
use questline_api::{LoggedChange, Paged};
use questline_core::message::encode;
use questline_core::port::PortResult;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Router;
use crate::paging::{Paging, Search};

const KEPT_DAYS: u64 = 90;
/// Lists the days that have a table.
const DAYS: &str = "change-days";

/// Which changes to list.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ChangeQuery {
    /// Words that the token's name, the request or its detail must hold.
    q: String,
    /// How many UTC days to look at, today included. 7 by default.
    days: Option<u64>,
    offset: usize,
    /// 50 by default, and up to 1,000.
    limit: Option<usize>,
}

fn table_of(day: &str) -> String {
    format!("changes-{day}")
}

/// The names of the log's tables, for a backup.
pub(crate) async fn change_tables(router: &Router) -> PortResult<Vec<String>> {
    let days = router.ports.tables.rows(DAYS).await?;
    Ok(days.iter().map(|(day, _)| table_of(day)).chain([DAYS.to_owned()]).collect())
}

fn days_ago(days: u64) -> NaiveDate {
    Utc::now().date_naive().checked_sub_days(Days::new(days)).unwrap_or_default()
}

impl Router {
    /// The change has been made, so a log that cannot be stored fails nothing. The service's own log has it too.
    pub(crate) async fn log_change(&self, change: &LoggedChange) {
        let LoggedChange { who, what, detail, status, at } = change;
        tracing::info!(who, what, detail, status, "change");
        let day = days_ago(0).to_string();
        let key = format!("{at}-{:08x}", rand::random::<u32>());
        let tables = &self.ports.tables;
        let stored = async {
            tables.set(DAYS, &day, Some(b"true")).await?;
            tables.swap_row(&table_of(&day), &key, None, Some(&encode(change))).await
        };
        if let Err(error) = stored.await {
            tracing::warn!(who, what, %error, "could not store a line of the log of changes");
        }
    }

    /// Newest first.
    pub(crate) async fn changes(
        &self,
        query: &ChangeQuery,
    ) -> Result<Paged<LoggedChange>, crate::RouterError> {
        let search = Search::of(&query.q);
        let mut found = Vec::new();
        for days in 0..query.days.unwrap_or(7).min(KEPT_DAYS) {
            let table = table_of(&days_ago(days).to_string());
            for (_, change) in
                self.ports.tables.read_all::<LoggedChange>(&table).await?.into_iter().rev()
            {
                if search.finds([&change.who, &change.what].into_iter().chain(&change.detail)) {
                    found.push(change);
                }
            }
        }
        Paging::of(query.offset, query.limit).map(|paging| paging.apply(found))
    }

    pub(crate) async fn drop_old_changes(&self) -> PortResult<()> {
        let oldest = days_ago(KEPT_DAYS).to_string();
        for (day, _) in self.ports.tables.rows(DAYS).await? {
            if day < oldest {
                self.ports.tables.drop_table(&table_of(&day)).await?;
                self.ports.tables.set(DAYS, &day, None).await?;
            }
        }
        Ok(())
    }
}
