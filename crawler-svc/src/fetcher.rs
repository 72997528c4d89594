//! Requests as a host wants them: one at a time over all replicas, at its pace, and within its robots.txt.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use questline_core::port::KeyValueStore;
use questline_net::web::{Http, Reply, WebError, with_retries};
use reqwest::Url;
use reqwest::header::HeaderMap;
use texting_robots::Robot;

use crate::lease::{self, Lease, NotFree};
use crate::sources::CrawlSource;

const RETRIES: usize = 3;
const MAX_REDIRECTS: usize = 5;
const LEASE_POLL: Duration = Duration::from_millis(100);
/// When a host asks for a longer pause, the crawl fails and is tried again later.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// A host that throttles a source gets a rest of this many of its usual ones.
const RESTS_WHEN_THROTTLED: u32 = 10;
const LONGEST_PAUSE: Duration = Duration::from_secs(86_400);

/// Makes the requests of one crawl of one source.
pub(crate) struct Fetcher<'a> {
    http: &'a Http,
    key_values: &'a dyn KeyValueStore,
    source: &'a CrawlSource,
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
    let host = if host.ends_with(".arxiv.org") { "arxiv.org" } else { host };
    lease::key("host", &format!("{host}:{port}"))
}

/// The pause that a reply asks for: Retry-After, Crossref's rate, or OpenAlex's spent credits.
fn pause_asked(reply: &Reply) -> Duration {
    let number = |name| reply.header(name)?.trim().trim_end_matches('s').parse::<f64>().ok();
    let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let mut pause = reply.retry_after().unwrap_or_default();
    if let Some(seconds) = number("x-rate-limit-interval")
        && let Some(requests) = number("x-rate-limit-limit")
    {
        pause = pause.max(duration(seconds / requests));
    }
    if number("x-ratelimit-remaining") == Some(0.0)
        && let Some(seconds) = number("x-ratelimit-reset")
    {
        pause = pause.max(duration(seconds));
    }
    pause.min(LONGEST_PAUSE)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Fetcher<'a> {
    pub(crate) fn new(
        http: &'a Http,
        key_values: &'a dyn KeyValueStore,
        source: &'a CrawlSource,
    ) -> Self {
        Self { http, key_values, source, robots: Mutex::default(), moved_to: Mutex::default() }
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
        lock(&self.moved_to).take()
    }

    async fn follow(&self, mut url: Url, headers: &HeaderMap) -> Result<Reply, WebError> {
        let first_site = url.origin();
        let mut is_permanent = true;
        for _ in 0..=MAX_REDIRECTS {
            let delay = self.check_robots(&url).await?;
            let reply = self.paced(&url, delay, async {
                let mut request = Http::get(url.clone());
                // The headers may hold a key, which another site must not see.
                if url.origin() == first_site {
                    *request.headers_mut() = headers.clone();
                }
                self.http.send(request, Some(&self.source.url)).await
            });
            let reply = reply.await?;
            let Some(next) = reply.redirect() else { return Ok(reply) };
            is_permanent &= matches!(reply.status.as_u16(), 301 | 308);
            if is_permanent {
                *lock(&self.moved_to) = Some(next.clone());
            }
            url = next;
        }
        Err(WebError::Refused(format!("there were more than {MAX_REDIRECTS} redirects")))
    }

    /// Makes a request while holding the host's lease, and leaves the host a pause of at least `delay`.
    async fn paced(
        &self,
        url: &Url,
        delay: Duration,
        request: impl Future<Output = Result<Reply, WebError>>,
    ) -> Result<Reply, WebError> {
        let lease = self.wait_for_host(url).await?;
        let reply = lease.hold(request).await;
        let reply = reply.unwrap_or_else(|| Err(unavailable("the turn at the host was lost")));
        let asked = reply.as_ref().map(pause_asked).unwrap_or_default();
        let is_throttled = reply.as_ref().is_ok_and(|reply| self.source.is_throttled_by(reply));
        let rests = if is_throttled { RESTS_WHEN_THROTTLED } else { 1 };
        let pause = asked.max(delay).max(self.source.interval().saturating_mul(rests));
        lease.release(pause).await.map_err(unavailable)?;
        reply
    }

    async fn wait_for_host(&self, url: &Url) -> Result<Lease<'a>, WebError> {
        loop {
            match Lease::take(self.key_values, host_key(url)).await.map_err(unavailable)? {
                Ok(lease) => return Ok(lease),
                Err(NotFree::Held) => tokio::time::sleep(LEASE_POLL).await,
                Err(NotFree::Paused(left)) if left <= LONGEST_WAIT => {
                    tokio::time::sleep(left).await
                }
                Err(NotFree::Paused(left)) => {
                    let seconds = left.as_secs();
                    let problem = format!("the host asked for a rest; {seconds} s are left");
                    return Err(WebError::Transient(problem, Some(left)));
                }
            }
        }
    }

    /// The site's crawl delay, if its robots.txt allows the address.
    async fn check_robots(&self, url: &Url) -> Result<Duration, WebError> {
        if !self.source.obeys_robots() {
            return Ok(Duration::ZERO);
        }
        let site = url.origin().ascii_serialization();
        let known = lock(&self.robots).get(&site).cloned();
        let robot = if let Some(robot) = known { robot } else { self.read_robots(url).await? };
        lock(&self.robots).insert(site, robot.clone());
        let Some(robot) = robot else { return Ok(Duration::ZERO) };
        if !robot.allowed(url.as_str()) {
            return Err(WebError::Refused("the site's robots.txt forbids this address".to_owned()));
        }
        let delay = robot.delay.and_then(|seconds| Duration::try_from_secs_f32(seconds).ok());
        Ok(delay.unwrap_or_default().min(LONGEST_PAUSE))
    }

    /// As RFC 9309 has it: a missing file allows everything, and a failing server nothing.
    async fn read_robots(&self, url: &Url) -> Result<Option<Arc<Robot>>, WebError> {
        let address =
            url.join("/robots.txt").map_err(|error| WebError::Refused(error.to_string()))?;
        let request = self.http.follow(Http::get(address), Some(&self.source.url));
        let reply = self.paced(url, Duration::ZERO, request).await?;
        match reply.success() {
            Ok(reply) => Ok(Robot::new("Questline", &reply.body).ok().map(Arc::new)),
            Err(error) if error.is_transient() => Err(error),
            Err(_) => Ok(None),
        }
    }
}
