//! Searching, counting and paging over all runs.

use questline_api::{RunCounts, RunPage, RunQuery, RunSort, StateFilter};
use questline_core::port::{Order, Search, Standing};
use questline_messages::language;

use crate::{Router, RouterError};

const DEFAULT_PAGE: usize = 50;
const LARGEST_PAGE: usize = 1_000;
const MOST_WORDS: usize = 32;

impl Router {
    /// One page of the runs that match, with counts over them all.
    pub async fn search_runs(&self, query: &RunQuery) -> Result<RunPage, RouterError> {
        let search = search_of(query)?;
        let found = self.ports.runs.search(&search).await?;
        let count = |standing: Standing| found.by_standing[standing as usize];
        let total = match search.standing {
            Some(standing) => count(standing),
            None if search.dead_only => found.dead,
            None => found.by_standing.iter().sum(),
        };
        let counts = RunCounts {
            running: count(Standing::Running),
            ok: count(Standing::Ok),
            not_ok: count(Standing::NotOk),
            failed: count(Standing::Failed),
            cancelled: count(Standing::Cancelled),
            dead: found.dead,
        };
        Ok(RunPage { total, counts, runs: self.views(found.ids).await? })
    }
}

fn search_of(query: &RunQuery) -> Result<Search, RouterError> {
    let limit = query.limit.unwrap_or(DEFAULT_PAGE);
    if limit > LARGEST_PAGE {
        let problem = format!("limit is {LARGEST_PAGE} at most; page with `offset`");
        return Err(RouterError::Invalid(problem));
    }
    let words = language::words(query.q.as_deref().unwrap_or_default());
    if words.len() > MOST_WORDS {
        return Err(RouterError::Invalid(format!("q may have {MOST_WORDS} words at most")));
    }
    let is_allowed = |title: &String| query.titles.as_ref().is_none_or(|all| all.contains(title));
    let titles = match &query.title {
        Some(title) => Some(Vec::from_iter(Some(title.clone()).filter(is_allowed))),
        None => query.titles.clone(),
    };
    Ok(Search {
        words: words.into_iter().map(as_sought).collect(),
        pack: query.pack.clone(),
        batch: query.batch.clone(),
        titles,
        with_inspections: query.title.is_some(),
        standing: query.state.and_then(standing_of),
        dead_only: query.state == Some(StateFilter::Dead),
        order: match query.sort {
            None | Some(RunSort::Newest) => Order::Newest,
            Some(RunSort::Oldest) => Order::Oldest,
            Some(RunSort::Title) => Order::Title,
            Some(RunSort::State) => Order::Standing,
        },
        offset: query.offset.unwrap_or(0),
        limit,
    })
}

fn standing_of(state: StateFilter) -> Option<Standing> {
    match state {
        StateFilter::Running => Some(Standing::Running),
        StateFilter::Ok => Some(Standing::Ok),
        StateFilter::NotOk => Some(Standing::NotOk),
        StateFilter::Failed => Some(Standing::Failed),
        StateFilter::Cancelled => Some(Standing::Cancelled),
        StateFilter::Dead => None,
    }
}

/// A word is sought at the start of a card's words. Only a long one may be a part of the id, which holds most digits by chance.
fn as_sought(word: String) -> String {
    let may_be_id = word.len() >= 6 && word.bytes().all(|letter| letter.is_ascii_hexdigit());
    if may_be_id { word } else { format!(" {word}") }
}
