//! HTTP to the outside, behind the address guard and within limits of size and time.

use std::error::Error as _;
use std::net::IpAddr;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use reqwest::header::{HeaderMap, LOCATION, RETRY_AFTER};
use reqwest::{Client, Method, Request, StatusCode, Url};

use super::WebSettings;
use super::guard::{NotPublic, PublicOnly, is_public};

const MAX_REDIRECTS: usize = 5;
const TIMED_OUT: &str = "did not answer in time";

/// No message holds more of a URL than its host, since a URL can hold a key.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WebError {
    /// Another attempt would end the same way.
    #[error("{0}")]
    Refused(String),
    /// Another attempt may pass, after the wait that the server asked for, if any.
    #[error("{0}")]
    Transient(String, Option<Duration>),
}

impl WebError {
    /// Whether another attempt may pass.
    pub fn is_transient(&self) -> bool {
        matches!(self, Self::Transient(..))
    }

    /// Whether the server may have had the request, and still be working on it.
    pub(crate) fn is_timeout(&self) -> bool {
        matches!(self, Self::Transient(problem, _) if problem.ends_with(TIMED_OUT))
    }

    /// What the server asked for.
    pub fn retry_after(&self) -> Option<Duration> {
        if let Self::Transient(_, wait) = self { *wait } else { None }
    }
}

/// A server's whole reply.
#[derive(Debug)]
pub struct Reply {
    /// After any redirects.
    pub url: Url,
    /// Its HTTP status.
    pub status: StatusCode,
    /// Its headers.
    pub headers: HeaderMap,
    /// Within the limit on size.
    pub body: Vec<u8>,
}

impl Reply {
    /// A header that is text.
    pub fn header(&self, name: impl reqwest::header::AsHeaderName) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// In seconds, with or without a fraction, or as a date.
    pub fn retry_after(&self) -> Option<Duration> {
        let text = self.header(RETRY_AFTER)?.trim();
        let from_date =
            || httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
        text.parse()
            .ok()
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
            .or_else(from_date)
    }

    /// Where a redirect leads.
    pub fn redirect(&self) -> Option<Url> {
        self.url.join(self.header(LOCATION).filter(|_| self.status.is_redirection())?).ok()
    }

    /// The reply, if its status is a success.
    pub fn success(self) -> Result<Self, WebError> {
        let problem =
            format!("{} answered {}", self.url.host_str().unwrap_or_default(), self.status);
        match self.status.as_u16() {
            200..300 => Ok(self),
            408 | 429 | 500.. => Err(WebError::Transient(problem, self.retry_after())),
            _ => Err(WebError::Refused(problem)),
        }
    }

    /// The body, read as JSON.
    pub fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T, WebError> {
        let host = self.url.host_str().unwrap_or_default();
        serde_json::from_slice(&self.body).map_err(|error| match error.is_eof() {
            true => WebError::Transient(format!("the reply from {host} was cut off"), None),
            false => WebError::Refused(format!(
                "the reply from {host} is not the JSON expected (line {})",
                error.line()
            )),
        })
    }
}

#[derive(Clone, Copy)]
enum Route {
    Guarded,
    /// An address that the operator named. The system's proxy applies.
    Trusted,
    Loopback,
}

/// An HTTP client that keeps to the settings' limits on addresses, size and time.
pub struct Http {
    settings: WebSettings,
    clients: [OnceLock<Result<Client, String>>; 3],
}

impl Http {
    /// It opens no connection until a request is sent.
    pub fn new(settings: WebSettings) -> Self {
        Self { settings, clients: Default::default() }
    }

    /// A GET request.
    pub fn get(url: Url) -> Request {
        Request::new(Method::GET, url)
    }

    /// Follows redirects. Each hop is guarded, unless it has the origin of `trusted`.
    pub async fn follow(
        &self,
        mut request: Request,
        trusted: Option<&Url>,
    ) -> Result<Reply, WebError> {
        let deadline = tokio::time::Instant::now() + self.settings.timeout_seconds.duration();
        for _ in 0..=MAX_REDIRECTS {
            let origin = request.url().origin();
            let headers = request.headers().clone();
            *request.timeout_mut() = Some(deadline - tokio::time::Instant::now());
            let reply = self.send(request, trusted).await?;
            let Some(next) = reply.redirect() else { return Ok(reply) };
            request = Self::get(next);
            // A key is only for the server that it was meant for.
            if request.url().origin() == origin {
                *request.headers_mut() = headers;
            }
        }
        Err(WebError::Refused(format!("there were more than {MAX_REDIRECTS} redirects")))
    }

    /// One request, with no redirect followed.
    pub async fn send(
        &self,
        mut request: Request,
        trusted: Option<&Url>,
    ) -> Result<Reply, WebError> {
        let url = request.url().clone();
        let host = url.host_str().unwrap_or_default();
        request.timeout_mut().get_or_insert(self.settings.timeout_seconds.duration());
        let mut response = self
            .client(self.route(&url, trusted)?)?
            .execute(request)
            .await
            .map_err(|error| failed(host, error))?;
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(|error| failed(host, error))? {
            if body.len() + chunk.len() > self.settings.max_bytes {
                return Err(WebError::Refused(format!(
                    "the reply from {host} is over web.max_bytes, {}",
                    self.settings.max_bytes
                )));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Reply {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            url,
            body,
        })
    }

    fn route(&self, url: &Url, trusted: Option<&Url>) -> Result<Route, WebError> {
        let host = url.host_str().filter(|_| matches!(url.scheme(), "http" | "https"));
        let host = host.ok_or_else(|| {
            WebError::Refused("only http and https addresses can be fetched".to_owned())
        })?;
        let literal = host.trim_matches(['[', ']']).parse::<IpAddr>().ok();
        let mut listed = self.settings.allow_hosts.iter().flat_map(|hosts| hosts.split(','));
        let is_allowed = self.settings.allow_private
            || trusted.is_some_and(|trusted| trusted.origin() == url.origin())
            || listed.any(|allowed| {
                [host, url.authority()].iter().any(|name| name.eq_ignore_ascii_case(allowed.trim()))
            });
        match literal {
            _ if is_allowed
                && (host == "localhost"
                    || literal.is_some_and(|address| address.is_loopback())) =>
            {
                Ok(Route::Loopback)
            }
            _ if is_allowed => Ok(Route::Trusted),
            Some(address) if !is_public(address) => {
                Err(WebError::Refused(NotPublic(host.to_owned()).to_string()))
            }
            _ => Ok(Route::Guarded),
        }
    }

    fn client(&self, route: Route) -> Result<&Client, WebError> {
        let build = || {
            let contact = self
                .settings
                .contact
                .as_ref()
                .map(|contact| format!(" ({contact})"))
                .unwrap_or_default();
            let client = Client::builder()
                .user_agent(format!("Questline/{}{contact}", env!("CARGO_PKG_VERSION")));
            let client = match route {
                // A proxy would look the name up itself, unchecked.
                Route::Guarded => client.no_proxy().dns_resolver(PublicOnly),
                Route::Trusted => client,
                Route::Loopback => client.no_proxy(),
            };
            client
                .redirect(reqwest::redirect::Policy::none())
                .build()
                .map_err(|error| format!("cannot set up HTTP: {error:?}"))
        };
        self.clients[route as usize]
            .get_or_init(build)
            .as_ref()
            .map_err(|problem| WebError::Refused(problem.clone()))
    }
}

fn failed(host: &str, error: reqwest::Error) -> WebError {
    let error = error.without_url();
    match std::iter::successors(error.source(), |cause| (*cause).source()).last().unwrap_or(&error)
    {
        cause if cause.is::<NotPublic>() => WebError::Refused(cause.to_string()),
        _ if error.is_timeout() => WebError::Transient(format!("{host} {TIMED_OUT}"), None),
        cause => WebError::Transient(format!("cannot reach {host}: {cause}"), None),
    }
}
