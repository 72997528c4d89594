//! The log of who changed what.

use questline_api::{LoggedChange, Paged};
use questline_core::message::encode;
use questline_core::port::PortResult;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Router;
use crate::daily_table::{DailyTable, days_ago};
use crate::paging::{Paging, Search};

const KEPT_DAYS: u64 = 90;
const CHANGES: DailyTable = DailyTable { name: "changes", days: "change-days" };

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

/// The names of the log's tables, for a backup.
pub(crate) async fn change_tables(router: &Router) -> PortResult<Vec<String>> {
    let mut tables = CHANGES.all(&*router.ports.tables).await?;
    tables.push(CHANGES.days.to_owned());
    Ok(tables)
}

impl Router {
    /// The change has been made, so a log that cannot be stored fails nothing. The service's own log has it too.
    pub(crate) async fn log_change(&self, change: &LoggedChange) {
        let LoggedChange { who, what, detail, status, at } = change;
        tracing::info!(who, what, detail, status, "change");
        let key = format!("{at}-{:08x}", rand::random::<u32>());
        if let Err(error) = CHANGES.add(&*self.ports.tables, &key, &encode(change)).await {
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
            let table = CHANGES.of_day(days_ago(days));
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
        CHANGES.drop_older_than(&*self.ports.tables, KEPT_DAYS).await
    }
}
