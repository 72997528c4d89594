//! Exports spans over OTLP/HTTP, as the standard `OTEL_*` variables say.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use opentelemetry::Context;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::trace::{
    BatchConfigBuilder, BatchSpanProcessor, SdkTracerProvider, Span, SpanData, SpanExporter,
    SpanProcessor,
};
use questline_core::trace::count_dropped;

/// The SDK's 2,048 loses spans in any real batch.
const DEFAULT_QUEUE: usize = 65_536;
/// The longest that a collector can delay an exit.
const LAST_FLUSH: Duration = Duration::from_secs(2);

/// The exporter of spans. It flushes when it is dropped.
pub struct Spans {
    pub(super) provider: SdkTracerProvider,
    unsent: Arc<AtomicUsize>,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_lowercase())
        .filter(|value| !value.is_empty())
}

/// `None` unless an endpoint is named.
pub(super) fn start(program: &str) -> Result<Option<Spans>, String> {
    let of_traces = |name| {
        variable(&format!("OTEL_EXPORTER_OTLP_TRACES_{name}"))
            .or(variable(&format!("OTEL_EXPORTER_OTLP_{name}")))
    };
    let is_off = variable("OTEL_SDK_DISABLED").as_deref() == Some("true")
        || variable("OTEL_TRACES_EXPORTER").as_deref() == Some("none");
    if is_off || of_traces("ENDPOINT").is_none() {
        return Ok(None);
    }
    if of_traces("PROTOCOL").is_some_and(|protocol| protocol != "http/protobuf") {
        return Err(
            "only OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf is supported, usually on port 4318"
                .to_owned(),
        );
    }
    crate::use_ring();
    let otlp = opentelemetry_otlp::SpanExporter::builder()
        .with_http()
        .build()
        .map_err(|error| error.to_string())?;
    let capacity = variable("OTEL_BSP_MAX_QUEUE_SIZE")
        .and_then(|size| size.parse().ok())
        .unwrap_or(DEFAULT_QUEUE)
        .max(1);
    let unsent = Arc::<AtomicUsize>::default();
    let batches = BatchSpanProcessor::builder(CountingExporter { otlp, unsent: unsent.clone() });
    let batches = batches
        .with_batch_config(BatchConfigBuilder::default().with_max_queue_size(capacity).build())
        .build();
    let mut resource = Resource::builder();
    let is_named = variable("OTEL_RESOURCE_ATTRIBUTES")
        .is_some_and(|attributes| attributes.contains("service.name="));
    if !is_named && variable("OTEL_SERVICE_NAME").is_none() {
        resource = resource.with_service_name(format!("questline-{program}"));
    }
    let provider = SdkTracerProvider::builder().with_resource(resource.build());
    let provider = provider
        .with_span_processor(CountingQueue { batches, capacity, unsent: unsent.clone() })
        .build();
    opentelemetry::global::set_tracer_provider(provider.clone());
    Ok(Some(Spans { provider, unsent }))
}

impl Drop for Spans {
    fn drop(&mut self) {
        // What the flush could not send is counted below.
        let _ = self.provider.shutdown_with_timeout(LAST_FLUSH);
        let dropped = count_dropped(self.unsent.load(Ordering::Relaxed) as u64);
        if dropped > 0 {
            tracing::warn!(dropped, "some spans did not reach the collector");
        }
    }
}

/// Drops a span before the SDK would, since the SDK does not say how many it drops.
#[derive(Debug)]
struct CountingQueue {
    batches: BatchSpanProcessor,
    capacity: usize,
    unsent: Arc<AtomicUsize>,
}

impl SpanProcessor for CountingQueue {
    fn on_start(&self, span: &mut Span, context: &Context) {
        self.batches.on_start(span, context);
    }

    fn on_end(&self, span: SpanData) {
        let take_room = |unsent| (unsent < self.capacity).then_some(unsent + 1);
        match self.unsent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take_room) {
            Ok(_) => self.batches.on_end(span),
            Err(_) => drop(count_dropped(1)),
        }
    }

    fn force_flush(&self) -> OTelSdkResult {
        self.batches.force_flush()
    }

    fn shutdown_with_timeout(&self, timeout: Duration) -> OTelSdkResult {
        self.batches.shutdown_with_timeout(timeout)
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.batches.set_resource(resource);
    }
}

#[derive(Debug)]
struct CountingExporter {
    otlp: opentelemetry_otlp::SpanExporter,
    unsent: Arc<AtomicUsize>,
}

impl SpanExporter for CountingExporter {
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        let count = batch.len();
        let result = self.otlp.export(batch).await;
        self.unsent.fetch_sub(count, Ordering::Relaxed);
        if result.is_err() {
            count_dropped(count as u64);
        }
        result
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.otlp.set_resource(resource);
    }
}
