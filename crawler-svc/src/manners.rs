//! Requests as a host wants them: one at a time over all replicas, at its pace, and within its robots.txt.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use questline_core::port::KeyValueStore;
use questline_net::web::{Http, Reply, WebError, with_retries};
use reqwest::Url;
use reqwest::header::HeaderMap;
use texting_robots::Robot;

use crate::sources::Origin;
use crate::turns::{self, Refusal, Turn};

const RETRIES: usize = 3;
const MAX_REDIRECTS: usize = 5;
const TURN_POLL: Duration = Duration::from_millis(100);
/// A crawl fails, and waits for its next time, sooner than sit out a longer rest.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const LONGEST_REST: Duration = Duration::from_secs(86_400);

/// Lasts for one crawl of one source.
pub(crate) struct Visitor<'a> {
    http: &'a Http,
    key_values: &'a dyn KeyValueStore,
    origin: &'a Origin,
    /// By site. `None` allows everything.
    robots: Mutex<HashMap<String, Option<Arc<Robot>>>>,
    /// Where permanent redirects from the first address led.
    moved_to: Mutex<Option<Url>>,
}

fn unavailable(error: impl ToString) -> WebError {
    WebError::Transient(error.to_string(), None)
}

/// arXiv counts all its hosts together.
fn host_key(url: &Url) -> String {
    let host = url.host_str().unwrap_or_default();
    let port = url.port().unwrap_or_default();
    turns::key(
        "host",
        &if host.ends_with(".arxiv.org") {
            format!("arxiv.org:{port}")
        } else {
            format!("{host}:{port}")
        },
    )
}

/// The rest that a reply asks for: Retry-After, Crossref's rate, or OpenAlex's spent credits.
fn rest_asked(reply: &Reply) -> Duration {
    let number = |name| reply.header(name)?.trim().trim_end_matches('s').parse::<f64>().ok();
    let rate = number("x-rate-limit-interval")
        .zip(number("x-rate-limit-limit"))
        .map(|(seconds, requests)| seconds / requests);
    let refill =
        number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0.0));
    let rests = [rate, refill]
        .into_iter()
        .flatten()
        .flat_map(Duration::try_from_secs_f64)
        .chain(reply.retry_after());
    rests.max().unwrap_or_default().min(LONGEST_REST)
}

impl<'a> Visitor<'a> {
    pub(crate) fn new(
        http: &'a Http,
        key_values: &'a dyn KeyValueStore,
        origin: &'a Origin,
    ) -> Self {
        Self { http, key_values, origin, robots: Mutex::default(), moved_to: Mutex::default() }
    }

    /// `read` judges the reply. A transient failure in either is retried.
    pub(crate) async fn get<T>(
        &self,
        url: &Url,
        headers: &HeaderMap,
        read: impl Fn(Reply) -> Result<T, WebError>,
    ) -> Result<T, WebError> {
        with_retries(RETRIES, || async { read(self.follow(url.clone(), headers).await?) }).await
    }

    pub(crate) fn moved_to(&self) -> Option<Url> {
        self.moved_to.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    async fn follow(&self, mut url: Url, headers: &HeaderMap) -> Result<Reply, WebError> {
        let (first, mut is_permanent) = (url.origin(), true);
        for _ in 0..=MAX_REDIRECTS {
            let delay = self.permission(&url).await?;
            let reply = self.in_turn(&url, delay, async {
                let mut request = Http::get(url.clone());
                if url.origin() == first {
                    *request.headers_mut() = headers.clone();
                }
                self.http.send(request, Some(&self.origin.url)).await
            });
            let reply = reply.await?;
            let Some(next) = reply.redirect() else { return Ok(reply) };
            is_permanent &= matches!(reply.status.as_u16(), 301 | 308);
            if is_permanent {
                *self.moved_to.lock().unwrap_or_else(PoisonError::into_inner) = Some(next.clone());
            }
            url = next;
        }
        Err(WebError::Refused(format!("there were more than {MAX_REDIRECTS} redirects")))
    }

    async fn in_turn(
        &self,
        url: &Url,
        delay: Duration,
        request: impl Future<Output = Result<Reply, WebError>>,
    ) -> Result<Reply, WebError> {
        let turn = loop {
            match Turn::take(self.key_values, host_key(url)).await.map_err(unavailable)? {
                Ok(turn) => break turn,
                Err(Refusal::Held) => tokio::time::sleep(TURN_POLL).await,
                Err(Refusal::Resting(left)) if left <= LONGEST_WAIT => {
                    tokio::time::sleep(left).await
                }
                Err(Refusal::Resting(left)) => {
                    return Err(WebError::Refused(format!(
                        "the host asked for a rest; {} s are left",
                        left.as_secs()
                    )));
                }
            }
        };
        let reply = turn
            .hold(request)
            .await
            .unwrap_or_else(|| Err(unavailable("the turn at the host was lost")));
        let rest = reply
            .as_ref()
            .map(rest_asked)
            .unwrap_or_default()
            .max(delay)
            .max(self.origin.interval());
        turn.end(rest).await.map_err(unavailable)?;
        reply
    }

    /// The site's crawl delay, if its robots.txt allows the address.
    async fn permission(&self, url: &Url) -> Result<Duration, WebError> {
        if !self.origin.obeys_robots() {
            return Ok(Duration::ZERO);
        }
        let site = url.origin().ascii_serialization();
        let known = self.robots.lock().unwrap_or_else(PoisonError::into_inner).get(&site).cloned();
        let robot = if let Some(robot) = known { robot } else { self.read_robots(url).await? };
        self.robots.lock().unwrap_or_else(PoisonError::into_inner).insert(site, robot.clone());
        match robot {
            Some(robot) if !robot.allowed(url.as_str()) => {
                Err(WebError::Refused("the site's robots.txt forbids this address".to_owned()))
            }
            robot => Ok(robot
                .and_then(|robot| Duration::try_from_secs_f32(robot.delay?).ok())
                .unwrap_or_default()
                .min(LONGEST_REST)),
        }
    }

    /// As RFC 9309 has it: a missing file allows everything, and a failing server nothing.
    async fn read_robots(&self, url: &Url) -> Result<Option<Arc<Robot>>, WebError> {
        let address =
            url.join("/robots.txt").map_err(|error| WebError::Refused(error.to_string()))?;
        let reply = self
            .in_turn(
                url,
                Duration::ZERO,
                self.http.follow(Http::get(address), Some(&self.origin.url)),
            )
            .await?;
        match reply.success() {
            Ok(reply) => Ok(Robot::new("Questline", &reply.body).ok().map(Arc::new)),
            Err(error) if error.is_transient() => Err(error),
            Err(_) => Ok(None),
        }
    }
}
