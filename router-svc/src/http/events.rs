//! Following events over HTTP.

use std::collections::HashMap;
use std::convert::Infallible;
use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use bytes::Bytes;
use futures::StreamExt;
use futures::stream::{self, BoxStream};
use questline_core::event::{Event, EventKind};
use questline_core::id::RunId;
use questline_core::pack::RegistryError;
use questline_core::port::EventFilter;
use schemars::JsonSchema;
use serde::Deserialize;

use super::guard::bearer_token;
use super::refusal::Refusal;
use super::routes::{App, InQuery, Who};
use crate::access::{Access, Caller};
use crate::{Router, RouterError};

const MOST_RUNS_REMEMBERED: usize = 10_000;
const TOKEN_CHECKED_EVERY: Duration = Duration::from_millis(500);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Following {
    run: Option<RunId>,
    kind: Option<String>,
    /// Start from the oldest event kept.
    replay: Option<bool>,
}

pub(super) async fn follow(
    State(router): App,
    Extension(caller): Who,
    Extension(access): Extension<Arc<Access>>,
    headers: HeaderMap,
    following: InQuery<Following>,
) -> Result<impl IntoResponse, Refusal> {
    let Query(Following { run, kind, replay }) = following?;
    let kind = kind.as_deref().map(event_kind).transpose()?;
    let filter = EventFilter { run, kind, replay: replay.unwrap_or(false) };
    let mut events = router.ports.bus.events(filter).await?;
    // The stream ends once its token has been revoked or changed.
    let token = bearer_token(&headers).map(str::to_owned);
    let identity = caller.identity.clone();
    let is_allowed =
        move || access.caller(token.as_deref()).is_some_and(|latest| latest.identity == identity);
    let revoked = until_false(is_allowed.clone());
    events = events.take_while(move |_| ready(is_allowed())).take_until(revoked).boxed();
    if caller.is_limited() {
        let own = OwnEvents { router, caller, events, is_own_run: HashMap::new() };
        events = stream::unfold(own, OwnEvents::next).boxed();
    }
    let lines = events.map(|event| Ok::<_, Infallible>([&event[..], b"\n"].concat()));
    Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)))
}

/// A stream with no events must end too.
async fn until_false(condition: impl Fn() -> bool) {
    while condition() {
        tokio::time::sleep(TOKEN_CHECKED_EVERY).await;
    }
}

fn event_kind(asked: &str) -> Result<&'static str, RouterError> {
    EventKind::all_names().find(|name| *name == asked).ok_or_else(|| {
        let unknown = RegistryError::unknown("event kind", asked, EventKind::all_names());
        RouterError::Invalid(unknown.to_string())
    })
}

/// The events of the titles that a token is limited to.
struct OwnEvents {
    router: Arc<Router>,
    caller: Caller,
    events: BoxStream<'static, Bytes>,
    is_own_run: HashMap<RunId, bool>,
}

impl OwnEvents {
    async fn next(mut self) -> Option<(Bytes, Self)> {
        loop {
            let json = self.events.next().await?;
            if let Ok(event) = serde_json::from_slice(&json)
                && self.is_own(event).await
            {
                return Some((json, self));
            }
        }
    }

    async fn is_own(&mut self, event: Event) -> bool {
        if let EventKind::Alert { title, .. } = &event.kind {
            return self.caller.may_see(Some(title));
        }
        if let Some(&is_own) = self.is_own_run.get(&event.run_id) {
            return is_own;
        }
        let Ok(loaded) = self.router.load(&event.run_id).await else { return false };
        if self.is_own_run.len() >= MOST_RUNS_REMEMBERED {
            self.is_own_run.clear();
        }
        let is_own = self.caller.may_see(loaded.run.spec.request.title.as_deref());
        *self.is_own_run.entry(event.run_id).or_insert(is_own)
    }
}
