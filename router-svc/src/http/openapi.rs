//! The OpenAPI document. Its schemas come from the types that the routes use.

use questline_api::{Info, Listing, PackView, Problem, RunPage, RunQuery, RunView};
use questline_core::event::Event;
use questline_core::id::BlobRef;
use questline_core::port::WorkerCard;
use questline_core::request::RunRequest;
use questline_knowledge::{Added, Found, Source};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::knowledge::{Crawl, Search};
use super::routes::{Following, Page, Wait};
use crate::queues::QueueView;

/// The OpenAPI 3.1 document of every route.
pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let mut paths = Paths { schemas: settings.into_generator(), by_path: json!({}) };
    paths.add_health();
    paths.add_runs();
    paths.add_cluster();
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
            ("/readyz", "Every store takes writes, and has room for new work"),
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
