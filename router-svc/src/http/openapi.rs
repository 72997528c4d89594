//! The OpenAPI document. Its schemas come from the types that the routes use.

use questline_core::event::Event;
use questline_core::id::BlobRef;
use questline_core::port::WorkerCard;
use questline_core::request::RunRequest;
use questline_knowledge::{Added, Found, Source};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::knowledge::{Crawl, Listing, Search};
use super::routes::{Following, Page, Wait};
use super::{Info, Problem};
use crate::RunView;
use crate::census::QueueView;

pub fn document() -> Value {
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.definitions_path = "/components/schemas".into());
    let schemas = &mut settings.into_generator();
    let (problem, run) = (json_of::<Problem>(schemas), json_of::<RunView>(schemas));
    let any = json!({"*/*": {"schema": {"type": "string"}}});
    let operation = |summary: &str, parameters: Vec<Value>, answer: &Value| {
        let responses = json!({
            "2XX": {"description": "Success", "content": answer},
            "default": {"description": "A refusal. 429 and 503 come with Retry-After.", "content": problem},
        });
        json!({"summary": summary, "parameters": parameters, "responses": responses})
    };
    let with_body = |mut operation: Value, content: Value| {
        operation["requestBody"] = json!({"required": true, "content": content});
        operation
    };
    let open = |summary| {
        let mut operation = operation(summary, Vec::new(), &any);
        operation["security"] = json!([]);
        json!({"get": operation})
    };
    let id = || vec![text("path", "id")];
    let submit = [
        in_query::<Wait>(schemas),
        vec![text("header", "Idempotency-Key"), text("header", "traceparent")],
    ]
    .concat();
    let bytes = json!({"application/octet-stream": {}});
    let paths = json!({
        "/healthz": open("The process is alive"),
        "/readyz": open("NATS and Redis both answer"),
        "/metrics": open("Prometheus metrics"),
        "/v1/info": {"get": operation("The version and limits", Vec::new(), &json_of::<Info>(schemas))},
        "/v1/inputs": {"post": with_body(operation("Upload a file", Vec::new(), &json_of::<BlobRef>(schemas)), bytes)},
        "/v1/inputs/{hash}": {
            "get": operation("Whether a file is held", vec![text("path", "hash")], &json_of::<BlobRef>(schemas)),
        },
        "/v1/runs": {
            "post": with_body(operation("Submit a run", submit, &run), json_of::<RunRequest>(schemas)),
            "get": operation("List runs, newest first", in_query::<Page>(schemas), &json_of::<Vec<RunView>>(schemas)),
        },
        "/v1/runs/{id}": {"get": operation("Get a run", [id(), in_query::<Wait>(schemas)].concat(), &run)},
        "/v1/runs/{id}/events": {"get": operation("Its events so far", id(), &json_of::<Vec<Event>>(schemas))},
        "/v1/runs/{id}/files/{name}": {"get": operation("One of its files", vec![text("path", "id"), text("path", "name")], &any)},
        "/v1/runs/{id}/cancel": {"post": operation("Cancel it", id(), &run)},
        "/v1/runs/{id}/retry": {"post": operation("Retry a dead letter or a cancelled run", id(), &run)},
        "/v1/queues": {"get": operation("Each skill's queue", Vec::new(), &json_of::<Vec<QueueView>>(schemas))},
        "/v1/workers": {"get": operation("The workers that answer now", Vec::new(), &json_of::<Vec<WorkerCard>>(schemas))},
        "/v1/knowledge": {
            "get": operation("Every entry", Vec::new(), &json_of::<Listing>(schemas)),
            "post": with_body(operation("Add entries", Vec::new(), &json_of::<Added>(schemas)), json_of::<Vec<Source>>(schemas)),
        },
        "/v1/knowledge/search": {"get": operation("Search the entries", in_query::<Search>(schemas), &json_of::<Found>(schemas))},
        "/v1/crawl": {"get": operation("Each source's last crawl, and the open gaps", Vec::new(), &json_of::<Crawl>(schemas))},
        "/v1/events": {"get": operation("Follow events, one JSON object a line", in_query::<Following>(schemas), &any)},
    });
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Questline", "version": env!("CARGO_PKG_VERSION")},
        "security": [{"bearer": []}],
        "paths": paths,
        "components": {
            "schemas": schemas.take_definitions(true),
            "securitySchemes": {"bearer": {"type": "http", "scheme": "bearer"}},
        },
    })
}

fn json_of<T: JsonSchema>(schemas: &mut SchemaGenerator) -> Value {
    json!({"application/json": {"schema": schemas.subschema_for::<T>()}})
}

fn text(place: &str, name: &str) -> Value {
    json!({"in": place, "name": name, "required": place == "path", "schema": {"type": "string"}})
}

fn in_query<T: JsonSchema>(schemas: &mut SchemaGenerator) -> Vec<Value> {
    let schema = T::json_schema(schemas).to_value();
    let fields = schema["properties"].as_object().into_iter().flatten();
    fields.map(|(name, schema)| json!({"in": "query", "name": name, "schema": schema})).collect()
}
