//! Joins spans to the trace context that messages carry. With no exporter, none of this does any work.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, UNIX_EPOCH};

use opentelemetry::trace::{
    Span as _, SpanContext, SpanId, TraceContextExt, TraceFlags, TraceId, Tracer,
};
use opentelemetry::{Context, KeyValue};
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

use crate::Timestamp;
use crate::id::Traceparent;

/// Spans with this target are exported, and are not logged.
pub const TARGET: &str = "span";

static DROPPED: AtomicU64 = AtomicU64::new(0);

/// A span that is exported under `name`, with `tracing` fields after it.
#[macro_export]
macro_rules! span {
    ($name:expr $(, $($field:tt)+)?) => {
        tracing::info_span!(target: $crate::trace::TARGET, "span", otel.name = %$name $(, $($field)+)?)
    };
}

fn context(parent: &Traceparent) -> Context {
    let trace = TraceId::from_hex(parent.trace_id()).unwrap_or(TraceId::INVALID);
    let span = SpanId::from_hex(parent.span_id()).unwrap_or(SpanId::INVALID);
    let flags = TraceFlags::default().with_sampled(parent.is_sampled());
    Context::new().with_remote_span_context(SpanContext::new(
        trace,
        span,
        flags,
        true,
        Default::default(),
    ))
}

/// Makes a new span the child of one in another process.
pub fn under(parent: &Traceparent, span: Span) -> Span {
    if !span.is_disabled() {
        // It fails only when nothing exports spans.
        let _ = span.set_parent(context(parent));
    }
    span
}

/// `None` when the span is not exported.
pub fn traceparent(span: &Span) -> Option<Traceparent> {
    let context = Some(span).filter(|span| !span.is_disabled())?.context();
    let span = context.span();
    let ids = Some(span.span_context()).filter(|ids| ids.is_valid())?;
    format!("00-{}-{}-{:02x}", ids.trace_id(), ids.span_id(), ids.trace_flags()).try_into().ok()
}

/// Records a stretch of time in which no code ran, such as a wait in a queue.
pub fn pause(name: &'static str, parent: &Traceparent, skill: &str, [start, end]: [Timestamp; 2]) {
    if !tracing::span_enabled!(target: TARGET, tracing::Level::INFO) {
        return;
    }
    let time = |milliseconds| UNIX_EPOCH + Duration::from_millis(milliseconds);
    let tracer = opentelemetry::global::tracer("questline");
    let span = tracer.span_builder(name).with_start_time(time(start));
    let span = span.with_attributes([KeyValue::new("questline.skill", skill.to_owned())]);
    span.start_with_context(&tracer, &context(parent)).end_with_timestamp(time(end.max(start)));
}

/// Counts spans that will never reach the collector, and gives the total so far.
pub fn count_dropped(spans: u64) -> u64 {
    DROPPED.fetch_add(spans, Ordering::Relaxed) + spans
}
