//! A model's files, from the Hugging Face cache or else from the hub.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::header::LOCATION;
use reqwest::redirect::Policy;
use reqwest::{Client, Response, Url};
use tempfile::NamedTempFile;

pub(super) type Error = Box<dyn std::error::Error + Send + Sync>;

const HUB: &str = "https://huggingface.co";
/// How long the hub may stay silent.
const READ_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_REDIRECTS: usize = 10;

/// The hub or a mirror of it.
pub(super) struct Hub {
    endpoint: String,
    token: Option<String>,
}

impl Hub {
    /// `variable` reads the hub's usual variables.
    pub(super) fn new(variable: impl Fn(&str) -> Option<String>) -> Self {
        let variable = |name| variable(name).filter(|value| !value.trim().is_empty());
        let endpoint = variable("HF_ENDPOINT");
        let endpoint = endpoint.as_deref().unwrap_or(HUB).trim_end_matches('/').to_owned();
        // A mirror may be anyone's, so it never sees the token.
        let token = variable("HF_TOKEN").filter(|_| endpoint == HUB);
        Self { endpoint, token }
    }

    /// The path of a model's file at one commit, in the layout that the hub's own clients share.
    pub(super) fn fetch(
        &self,
        folder: &Path,
        model: &str,
        commit: &str,
        file: &str,
    ) -> Result<PathBuf, Error> {
        let model_folder = folder.join(format!("models--{}", model.replace('/', "--")));
        let snapshot = model_folder.join("snapshots").join(commit);
        let path = snapshot.join(file);
        if path.exists() {
            return Ok(path);
        }
        let url = format!("{}/{model}/resolve/{commit}/{file}", self.endpoint);
        std::fs::create_dir_all(&snapshot)?;
        let mut partial = NamedTempFile::new_in(&snapshot)?;
        // The caller may or may not be inside a runtime, so the download has a thread of its own.
        let outcome = std::thread::scope(|scope| {
            let download = scope.spawn(|| {
                let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
                runtime.block_on(self.download(&url, &mut partial))
            });
            download.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        outcome.map_err(|error| format!("cannot download {file} ({})", explained(&error)))?;
        partial.persist(&path)?;
        Ok(path)
    }

    /// The client honours `NO_PROXY`.
    async fn download(&self, url: &str, out: &mut NamedTempFile) -> Result<(), Error> {
        // An error means that the process already chose a provider.
        #[allow(deprecated)]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder()
            .user_agent(concat!("Questline/", env!("CARGO_PKG_VERSION")))
            .read_timeout(READ_TIMEOUT)
            .redirect(Policy::none())
            .build()?;
        let mut reply = self.follow(&client, url.parse()?).await?;
        while let Some(chunk) = reply.chunk().await? {
            out.write_all(&chunk)?;
        }
        Ok(())
    }

    /// The client's own redirects would send the token again on a second hop within another host.
    async fn follow(&self, client: &Client, mut url: Url) -> Result<Response, Error> {
        let hub = url.origin();
        for _ in 0..=MAX_REDIRECTS {
            let mut request = client.get(url.clone());
            if let Some(token) = self.token.as_ref().filter(|_| url.origin() == hub) {
                request = request.bearer_auth(token.trim());
            }
            let reply = request.send().await?.error_for_status()?;
            if !reply.status().is_redirection() {
                return Ok(reply);
            }
            let location = reply.headers().get(LOCATION).ok_or("a redirect names no address")?;
            url = url.join(location.to_str()?)?;
        }
        Err(format!("the hub redirects more than {MAX_REDIRECTS} times").into())
    }
}

/// The cause and what to do about it. It holds no address, since a mirror's may hold a password.
fn explained(error: &Error) -> String {
    const ADVICE: &str = "check the network, or set HF_ENDPOINT to a mirror";
    let Some(failure) = error.downcast_ref::<reqwest::Error>() else { return error.to_string() };
    let causes =
        std::iter::successors(std::error::Error::source(failure), |cause| (*cause).source());
    match (failure.status(), causes.last()) {
        (Some(status), _) if matches!(status.as_u16(), 401 | 429) => {
            format!("the hub answered {status}; set HF_TOKEN to a valid token")
        }
        (Some(status), _) => format!("the hub answered {status}; {ADVICE}"),
        (None, Some(cause)) => format!("{cause}; {ADVICE}"),
        (None, None) => ADVICE.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;
    use std::thread::JoinHandle;

    use super::*;

    /// A server that gives each reply in turn, and then the requests that it had.
    fn serve(replies: Vec<String>) -> (String, JoinHandle<Vec<String>>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let answer = move |reply: String| {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request: String = lines.take_while(|line| !line.is_empty()).collect();
            write!(stream, "HTTP/1.1 {reply}\r\nconnection: close\r\ncontent-length: 2\r\n\r\nok")
                .unwrap();
            request
        };
        (address, std::thread::spawn(|| replies.into_iter().map(answer).collect()))
    }

    #[test]
    fn a_renamed_model_is_followed_and_the_token_stays_with_the_hub() {
        let (storage, at_storage) =
            serve(vec!["307 Moved\r\nlocation: /other".to_owned(), "200 OK".to_owned()]);
        let moves = ["/new/name".to_owned(), format!("{storage}/blob")];
        let (endpoint, at_hub) =
            serve(moves.map(|to| format!("307 Moved\r\nlocation: {to}")).into());
        let hub = Hub { endpoint, token: Some("secret".to_owned()) };
        let folder = tempfile::tempdir().unwrap();
        let fetch = || hub.fetch(folder.path(), "old/name", "abc", "config.json").unwrap();
        assert!(fetch().ends_with("models--old--name/snapshots/abc/config.json"));
        let at_hub = at_hub.join().unwrap();
        assert!(at_hub[0].starts_with("GET /old/name/resolve/abc/config.json"));
        assert!(at_hub.iter().all(|request| request.contains("Bearer secret")));
        assert!(!at_storage.join().unwrap().concat().contains("secret"));
        assert_eq!(std::fs::read_to_string(fetch()).unwrap(), "ok");
    }

    #[test]
    fn a_mirror_gets_no_token_and_a_refusal_is_not_kept() {
        let (mirror, at_mirror) = serve(vec!["429 Slow".to_owned(), "200 OK".to_owned()]);
        let hub =
            Hub::new(|name| Some(if name == "HF_TOKEN" { "secret" } else { &mirror }.to_owned()));
        let folder = tempfile::tempdir().unwrap();
        let fetch = || hub.fetch(folder.path(), "a/b", "abc", "config.json");
        assert!(fetch().unwrap_err().to_string().contains("429"));
        fetch().unwrap();
        assert!(!at_mirror.join().unwrap().concat().contains("secret"));
        assert!(Hub::new(|name| (name == "HF_TOKEN").then(|| "secret".to_owned())).token.is_some());
    }
}
