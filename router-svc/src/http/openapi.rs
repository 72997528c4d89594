//! The OpenAPI document. Its schemas come from the types that the routes use.

use questline_api::{
    BackupCounts, BatchPage, BatchRecord, BatchSummary, Check, Dataset, FlagDecision, Identity,
    Info, Listing, LoggedChange, Mark, PackView, Paged, Portfolio, Problem, RunPage, RunQuery,
    RunView, SampleView, TitleFile, TitleSpec, TitleView,
};
use questline_core::event::Event;
use questline_core::id::BlobRef;
use questline_core::port::WorkerCard;
use questline_core::request::RunRequest;
use questline_knowledge::{Added, Found, Source};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::events::Following;
use super::knowledge::{Crawl, Search};
use super::records::DatasetQuery;
use super::routes::{Page, Wait};
use super::titles::{InRole, Running};
use crate::access::ChangeQuery;
use crate::batches::BatchQuery;
use crate::queues::QueueView;
use crate::titles::{PortfolioQuery, Showing};

/// The OpenAPI 3.1 document of every route.
pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut paths = Paths { schemas: settings.into_generator(), by_path: json!({}) };
    paths.add_health();
    paths.add_runs();
    paths.add_cluster();
    paths.add_titles();
    paths.add_records();
    paths.add_operating();
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Questline", "version": env!("CARGO_PKG_VERSION")},
        "security": [{"bearer": []}],
        "paths": paths.by_path,
        "components": {
            "schemas": paths.schemas.take_definitions(true),
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    })
}

/// The operations described so far, and the schemas that they refer to.
struct Paths {
    schemas: SchemaGenerator,
    by_path: Value,
}

impl Paths {
    fn add_health(&mut self) {
        for (path, summary) in [
            ("/healthz", "The process is alive"),
            (
                "/readyz",
                "Every store takes writes, and has room for new work unless ?allow_full=true",
            ),
            ("/metrics", "Prometheus metrics"),
        ] {
            self.add("get", path, summary, Vec::new(), any_text())["security"] = json!([]);
        }
        self.get::<Info>("/v1/info", "The version and limits", Vec::new());
    }

    fn add_runs(&mut self) {
        self.get::<Vec<PackView>>(
            "/v1/packs",
            "The files, inputs and settings of each pack",
            Vec::new(),
        );
        let blob = self.json::<BlobRef>();
        let upload = self.add("post", "/v1/inputs", "Upload a file", Vec::new(), blob);
        upload["requestBody"] = body(json!({"application/octet-stream": {}}));
        self.get::<BlobRef>("/v1/inputs/{hash}", "Whether a file is held", Vec::new());

        let run = self.json::<RunView>();
        let wait = self.query::<Wait>();
        let headers = vec![text("header", "Idempotency-Key"), text("header", "traceparent")];
        let parameters = [wait.clone(), headers].concat();
        let request = body(self.json::<RunRequest>());
        self.add("post", "/v1/runs", "Submit a run", parameters, run.clone())["requestBody"] =
            request;
        let page = self.query::<Page>();
        self.get::<Vec<RunView>>("/v1/runs", "List runs, newest first", page);
        let query = self.query::<RunQuery>();
        self.get::<RunPage>("/v1/runs/search", "Search, count and page over all runs", query);

        self.get::<RunView>("/v1/runs/{id}", "Get a run", wait);
        self.get::<Vec<Event>>("/v1/runs/{id}/events", "Its events so far", Vec::new());
        self.add("get", "/v1/runs/{id}/files/{name}", "One of its files", Vec::new(), any_text());
        self.add("post", "/v1/runs/{id}/cancel", "Cancel it", Vec::new(), run.clone());
        let retry = "Retry a dead letter or a cancelled run";
        self.add("post", "/v1/runs/{id}/retry", retry, Vec::new(), run);
    }

    fn add_cluster(&mut self) {
        self.get::<Vec<QueueView>>("/v1/queues", "Each skill's queue", Vec::new());
        self.get::<Vec<WorkerCard>>("/v1/workers", "The workers that answer now", Vec::new());

        self.get::<Listing>("/v1/knowledge", "Every entry", Vec::new());
        let added = self.json::<Added>();
        let entries = body(self.json::<Vec<Source>>());
        self.add("post", "/v1/knowledge", "Add entries", Vec::new(), added)["requestBody"] =
            entries;
        let search = self.query::<Search>();
        self.get::<Found>("/v1/knowledge/search", "Search the entries", search);
        self.get::<Crawl>("/v1/crawl", "Each source's last crawl, and the open gaps", Vec::new());

        let following = self.query::<Following>();
        self.add(
            "get",
            "/v1/events",
            "Follow events, one JSON object a line",
            following,
            any_text(),
        );
    }

    fn add_titles(&mut self) {
        let title = "/v1/titles/{title}";
        let below = |rest: &str| format!("{title}/{rest}");
        let query = self.query::<PortfolioQuery>();
        self.get::<Portfolio>("/v1/titles", "The titles, worst and most changed first", query);
        let showing = self.query::<Showing>();
        self.get::<TitleView>(title, "A title, with its history and alerts", showing);
        self.send::<TitleSpec, TitleView>("post", title, "Add a title");
        self.send::<TitleSpec, TitleView>(
            "put",
            title,
            "Add a title, or change it and keep its history",
        );
        self.act("delete", title, "Delete a title, and every run and data set under its name");

        let role = self.query::<InRole>();
        let file = self.json::<TitleFile>();
        let push = self.add(
            "put",
            &below("files/{name}"),
            "Push a file. Its name may have slashes",
            role.clone(),
            file,
        );
        push["requestBody"] = body(json!({"application/octet-stream": {}}));
        self.add("delete", &below("files/{name}"), "Take a file out", role, json!({}));
        self.act("post", &below("datasets/{dataset}"), "Push a data set's files");

        let running = self.query::<Running>();
        let check = self.json::<Check>();
        self.add("post", &below("run"), "Look for new data now, and analyse it", running, check);
        let wait = self.query::<Wait>();
        self.get::<Check>(&below("checks/{ticket}"), "A check that was not done yet", wait);
        self.add("get", &below("history.csv"), "Its history", Vec::new(), any_text());
        let report = "A file of a kept report. The run may be `latest`";
        self.add("get", &below("reports/{run}/{name}"), report, Vec::new(), any_text());
        self.act("post", &below("marks"), "Mark a date")["requestBody"] = body(self.json::<Mark>());
        self.act("delete", &below("marks/{date}"), "Take a mark away");
        self.act("post", &below("flags"), "Decide on a flagged account")["requestBody"] =
            body(self.json::<FlagDecision>());
    }

    fn add_records(&mut self) {
        let query = self.query::<BatchQuery>();
        self.get::<Paged<BatchSummary>>("/v1/batches", "The batches, newest first", query.clone());
        self.get::<BatchPage>("/v1/batches/{batch}", "A batch's rows", query);
        self.send::<BatchRecord, BatchSummary>("put", "/v1/batches/{batch}", "Tell of a batch");

        let dataset = "/v1/datasets/{dataset}";
        let query = self.query::<DatasetQuery>();
        self.get::<Paged<Dataset>>("/v1/datasets", "The data sets, newest first", query);
        self.send::<Dataset, Dataset>(
            "post",
            "/v1/datasets",
            "Keep uploaded files, or change how they are read",
        );
        self.get::<Dataset>(dataset, "A data set", Vec::new());
        self.act("delete", dataset, "Delete a data set");
        let answer = self.json::<Dataset>();
        self.add(
            "post",
            &format!("{dataset}/provide"),
            "Put its files back among the uploads",
            Vec::new(),
            answer.clone(),
        );
        self.get::<Vec<SampleView>>("/v1/samples", "The example data", Vec::new());
        self.add("post", "/v1/samples/{sample}", "Make a data set of a sample", Vec::new(), answer);
    }

    fn add_operating(&mut self) {
        self.get::<Identity>("/v1/me", "The caller's name and role", Vec::new());
        self.get::<RunRequest>("/v1/runs/{id}/request", "What a run was asked", Vec::new());
        self.act("delete", "/v1/runs/{id}", "Delete a run, with its reports");
        self.act("delete", "/v1/inputs/{hash}", "Delete an upload");
        let query = self.query::<ChangeQuery>();
        self.get::<Paged<LoggedChange>>("/v1/changes", "Who changed what, newest first", query);
        let archive = json!({"application/x-tar": {}});
        self.add("post", "/v1/backup", "Make a backup", Vec::new(), archive.clone());
        let counts = self.json::<BackupCounts>();
        self.add("post", "/v1/restore", "Add what a backup holds", Vec::new(), counts)["requestBody"] =
            body(archive);
    }

    /// Adds an operation that answers with nothing.
    fn act(&mut self, method: &str, path: &str, summary: &str) -> &mut Value {
        self.add(method, path, summary, Vec::new(), json!({}))
    }

    /// Adds an operation that takes JSON and answers with JSON.
    fn send<Request: JsonSchema, Answer: JsonSchema>(
        &mut self,
        method: &str,
        path: &str,
        summary: &str,
    ) {
        let request = body(self.json::<Request>());
        let answer = self.json::<Answer>();
        self.add(method, path, summary, Vec::new(), answer)["requestBody"] = request;
    }

    /// Adds a GET that answers with JSON.
    fn get<Answer: JsonSchema>(&mut self, path: &str, summary: &str, parameters: Vec<Value>) {
        let answer = self.json::<Answer>();
        self.add("get", path, summary, parameters, answer);
    }

    /// Adds an operation, and returns it. The parameters that the path names are added to the others.
    fn add(
        &mut self,
        method: &str,
        path: &str,
        summary: &str,
        others: Vec<Value>,
        answer: Value,
    ) -> &mut Value {
        let in_path = path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let parameters: Vec<_> = in_path.map(|name| text("path", name)).chain(others).collect();
        let responses = json!({
            "2XX": {"description": "Success", "content": answer},
            "default": {
                "description": "A refusal. 429 and 503 come with Retry-After.",
                "content": self.json::<Problem>(),
            },
        });
        let operation = &mut self.by_path[path][method];
        *operation = json!({"summary": summary, "parameters": parameters, "responses": responses});
        operation
    }

    fn json<T: JsonSchema>(&mut self) -> Value {
        json!({"application/json": {"schema": self.schemas.subschema_for::<T>()}})
    }

    /// A query parameter for each field.
    fn query<T: JsonSchema>(&mut self) -> Vec<Value> {
        let schema = T::json_schema(&mut self.schemas).to_value();
        let fields = schema["properties"].as_object().into_iter().flatten();
        fields
            .map(|(name, schema)| json!({"in": "query", "name": name, "schema": schema}))
            .collect()
    }
}

fn any_text() -> Value {
    json!({"*/*": {"schema": {"type": "string"}}})
}

fn body(content: Value) -> Value {
    json!({"required": true, "content": content})
}

fn text(place: &str, name: &str) -> Value {
    json!({"in": place, "name": name, "required": place == "path", "schema": {"type": "string"}})
}
