//! What a client asks about titles, of a server or of this process.

use std::time::Duration;

use bytes::Bytes;
use chrono::NaiveDate;
use questline_api::{
    Check, ErrorCode, FlagDecision, Mark, Portfolio, Problem, TitleFile, TitleSpec, TitleView,
};
use questline_core::id::RunId;
use questline_core::request::Language;
use reqwest::{Body, Method, RequestBuilder};
use serde::de::DeserializeOwned;

use crate::Error;
use crate::assembly::Assembly;
use crate::client::Service;
use crate::declarations::Declarations;
use crate::files::FolderSources;

const WAIT: Duration = Duration::from_secs(30);
/// For a request that does a whole check, or moves a large file.
const LONG_WAIT: Duration = Duration::from_secs(6 * 3600);

pub(crate) struct TitleClient {
    pub(super) service: Service,
    pub(super) sources: FolderSources,
    /// Where this machine notes which of its files it pushes to which title.
    pub(super) notes: std::path::PathBuf,
    /// Those of the router's packs.
    pub(crate) declarations: Declarations,
    /// The settings' own, for a title that names none.
    pub(super) language: Option<Language>,
}

/// A name that is unknown, or taken, is the user's to mend.
fn as_bad_input(problem: Problem) -> Problem {
    match problem.code {
        ErrorCode::NotFound | ErrorCode::Conflict => {
            Problem { code: ErrorCode::Invalid, ..problem }
        }
        _ => problem,
    }
}

impl TitleClient {
    pub(crate) async fn open(assembly: &Assembly) -> Result<Self, Error> {
        let service = Service::open(assembly).await?;
        let packs = service.server.request(Method::GET, &["packs"]);
        Ok(Self {
            declarations: Declarations::new(service.server.json(packs, Duration::ZERO).await?),
            service,
            sources: FolderSources(assembly.settings.s3.clone()),
            notes: assembly.settings.data_folder().join("pushed-titles"),
            language: assembly.settings.language,
        })
    }

    pub(crate) fn is_in_process(&self) -> bool {
        self.service.is_in_process()
    }

    fn request(&self, method: Method, name: &str, rest: &[&str]) -> RequestBuilder {
        self.service.server.request(method, &[&["titles", name], rest].concat())
    }

    async fn done(&self, request: RequestBuilder) -> Result<(), Problem> {
        self.bytes(request).await.map(drop)
    }

    async fn bytes(&self, request: RequestBuilder) -> Result<Bytes, Problem> {
        self.service.server.bytes(request.timeout(LONG_WAIT)).await.map_err(as_bad_input)
    }

    async fn json<T: DeserializeOwned>(
        &self,
        request: RequestBuilder,
        wait: Duration,
    ) -> Result<T, Problem> {
        self.service.server.json(request, wait).await.map_err(as_bad_input)
    }

    /// Every title, worst first.
    pub(crate) async fn list(
        &self,
        plots: bool,
        language: Option<Language>,
    ) -> Result<Portfolio, Problem> {
        let request = self.service.server.request(Method::GET, &["titles"]);
        let request = request.query(&[("limit", u32::MAX)]).query(&[("plots", plots)]);
        self.json(request.query(&[("language", language)]), WAIT).await
    }

    pub(crate) async fn show(
        &self,
        name: &str,
        plots: bool,
        language: Option<Language>,
    ) -> Result<TitleView, Problem> {
        let request = self.request(Method::GET, name, &[]).query(&[("plots", plots)]);
        self.json(request.query(&[("language", language)]), WAIT).await
    }

    pub(super) async fn store(
        &self,
        name: &str,
        spec: &TitleSpec,
        replaces: bool,
    ) -> Result<TitleView, Problem> {
        let method = if replaces { Method::PUT } else { Method::POST };
        self.json(self.request(method, name, &[]).json(spec), WAIT).await
    }

    pub(crate) async fn remove(&self, name: &str) -> Result<(), Error> {
        self.done(self.request(Method::DELETE, name, &[])).await?;
        self.note_sources(name, Vec::new())
    }

    fn file_request(
        &self,
        method: Method,
        name: &str,
        role: Option<&str>,
        file: &str,
    ) -> RequestBuilder {
        let path: Vec<_> = ["files"].into_iter().chain(file.split('/')).collect();
        self.request(method, name, &path).query(&[("role", role)])
    }

    pub(super) async fn put_file(
        &self,
        name: &str,
        role: Option<&str>,
        file: &str,
        content: Body,
    ) -> Result<TitleFile, Problem> {
        let request = self.file_request(Method::PUT, name, role, file).body(content);
        self.json(request, LONG_WAIT).await
    }

    pub(crate) async fn drop_file(
        &self,
        name: &str,
        role: Option<&str>,
        file: &str,
    ) -> Result<(), Problem> {
        self.done(self.file_request(Method::DELETE, name, role, file)).await
    }

    /// Pushes what this machine has for the title, and has it checked: now, or only if its schedule has made it due.
    pub(crate) async fn run(&self, name: &str, if_due: bool) -> Result<Check, Error> {
        self.push_own_sources(name).await?;
        let waiting = |request: RequestBuilder| request.query(&[("wait", WAIT.as_secs())]);
        let request = self.request(Method::POST, name, &["run"]).query(&[("if_due", if_due)]);
        let mut check: Check = self.json(waiting(request), LONG_WAIT).await?;
        while !check.done {
            let request = self.request(Method::GET, name, &["checks", &check.ticket.to_string()]);
            check = self.json(waiting(request), WAIT).await?;
        }
        Ok(check)
    }

    pub(crate) async fn mark(&self, name: &str, mark: &Mark) -> Result<(), Problem> {
        self.done(self.request(Method::POST, name, &["marks"]).json(mark)).await
    }

    pub(crate) async fn unmark(&self, name: &str, date: NaiveDate) -> Result<(), Problem> {
        self.done(self.request(Method::DELETE, name, &["marks", &date.to_string()])).await
    }

    pub(crate) async fn decide(&self, name: &str, decision: &FlagDecision) -> Result<(), Problem> {
        self.done(self.request(Method::POST, name, &["flags"]).json(decision)).await
    }

    pub(crate) async fn history_csv(&self, name: &str) -> Result<Bytes, Problem> {
        self.bytes(self.request(Method::GET, name, &["history.csv"])).await
    }

    pub(crate) async fn report(
        &self,
        name: &str,
        run: &RunId,
        file: &str,
    ) -> Result<Bytes, Problem> {
        let request = self.request(Method::GET, name, &["reports", run.as_str(), file]);
        self.bytes(request).await
    }
}
