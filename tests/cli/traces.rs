//! Spans, decoded from the OTLP that separate processes send.

use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::trace::v1::Span;
use prost::Message;
use questline_servers::{Cluster, Nats, Redis, Signal, eventually};

use crate::stand_in::{StandIn, reply};
use crate::{QUESTLINE, Workdir, execute};

async fn traced(collector: &StandIn, variables: &[(&str, &str)]) -> Cluster {
    let mut cluster =
        Cluster::on(QUESTLINE, vec![Nats::start(&[]).await], vec![Redis::start(&[]).await]);
    let endpoint =
        [("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url.as_str()), ("NO_PROXY", "127.0.0.1")];
    cluster.variables.extend(
        endpoint.iter().chain(variables).map(|&(name, value)| (name.to_owned(), value.to_owned())),
    );
    cluster.grow(1, 1).await;
    cluster
}

fn collected_spans(collector: &StandIn) -> Vec<Span> {
    let mut spans = Vec::new();
    for asked in collector.asked("/v1/traces") {
        let export = ExportTraceServiceRequest::decode(asked.body).unwrap();
        let scopes = export.resource_spans.into_iter().flat_map(|resource| resource.scope_spans);
        spans.extend(scopes.flat_map(|scope| scope.spans));
    }
    spans
}

/// The names of a span and of its ancestors.
fn lineage(span: &Span, all: &[Span]) -> String {
    let parent = |span: &&Span| all.iter().find(|other| other.span_id == span.parent_span_id);
    let names: Vec<_> = std::iter::successors(Some(span), parent)
        .map(|span| span.name.replace("questline.step.matchmaking.", ""))
        .collect();
    names.join(" < ")
}

#[tokio::test]
async fn a_run_is_one_trace_across_processes_and_shutdown_flushes_it() {
    let collector = StandIn::start(|_| reply(200, &[], ""));
    let mut cluster = traced(&collector, &[("OTEL_BSP_SCHEDULE_DELAY", "600000")]).await;
    let report = execute(cluster.client(&["run", "Review our queue", "--json"]), "").json();
    for service in cluster.workers.iter_mut().chain(&mut cluster.routers) {
        service.process.signal(Signal::TERM);
        service.process.exited().await;
    }
    let trace = report["trace_id"].as_str().unwrap();
    assert!(cluster.routers[0].process.log().contains(trace));

    let spans = collected_spans(&collector);
    for span in &spans {
        let id = u128::from_be_bytes(span.trace_id[..].try_into().unwrap());
        assert_eq!(format!("{id:032x}"), trace);
    }
    let lineages: Vec<_> = spans.iter().map(|span| lineage(span, &spans)).collect();
    assert!(
        lineages.iter().all(|line| line == "run" || line.ends_with("accept run < run")),
        "{lineages:#?}"
    );
    for expected in [
        "queue wait < send sub-advisor <",
        "tool knowledge_query < process sub-knowledge-updater < send sub-knowledge-updater <",
        "gate U6 < process sub-quality-review <",
        "process questline.done < process sub-advisor <",
    ] {
        assert!(
            lineages.iter().any(|line| line.starts_with(expected)),
            "{expected}: {lineages:#?}"
        );
    }
    let step = spans.iter().find(|span| span.name.starts_with("process questline.step")).unwrap();
    assert!(
        step.kind().as_str_name() == "SPAN_KIND_CONSUMER"
            && step.attributes.iter().any(|pair| pair.key == "messaging.destination.name")
    );
}

#[tokio::test]
async fn a_collector_that_hangs_holds_up_no_run_and_drops_are_counted() {
    let collector = StandIn::start(|_| {
        loop {
            std::thread::park();
        }
    });
    let cluster = traced(
        &collector,
        &[("OTEL_BSP_MAX_QUEUE_SIZE", "4"), ("OTEL_EXPORTER_OTLP_TIMEOUT", "600000")],
    )
    .await;
    let outcome = execute(cluster.client(&["run", "Review our queue"]), "");
    assert!(
        outcome.code == 0 && outcome.stderr.contains("did not reach the collector"),
        "{}",
        outcome.stderr
    );
    eventually("drops are counted", async || {
        (cluster.workers[0].metric("questline_dropped_spans_total").await > 0.0).then_some(())
    })
    .await;
}

#[test]
fn a_protocol_that_is_not_spoken_loses_only_the_traces() {
    let collector = StandIn::start(|_| reply(200, &[], ""));
    let workdir = Workdir::new();
    let mut command = workdir.command(&["kb", "search", "latency"]);
    command.env("OTEL_EXPORTER_OTLP_ENDPOINT", &collector.url);
    command.env("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc");
    let outcome = execute(command, "");
    assert!(outcome.stderr.contains("http/protobuf"), "{}", outcome.stderr);
    assert!(outcome.ok().contains("atency"));
}
