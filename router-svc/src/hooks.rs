//! The built-in hooks.

use questline_core::event::{Event, EventKind};
use questline_core::hook::{HookResult, Patch};
use questline_core::state::Run;

/// Logs the end of a run and its troubles at `info`, and every other event at `debug`.
pub fn log_events(event: &Event, run: &Run) -> HookResult {
    let trace_id = run.spec.traceparent.trace_id();
    let run_id = event.run_id.as_str();
    let skill = event.skill.as_deref();
    let kind = event.kind.name();
    match &event.kind {
        EventKind::RunEnd { status, ok, verdict } => {
            tracing::info!(run_id, trace_id, status, ok, verdict, "{kind}")
        }
        EventKind::Error { error, will_retry } => {
            tracing::info!(run_id, trace_id, skill, %error, will_retry, "{kind}")
        }
        detail => tracing::debug!(run_id, trace_id, skill, ?detail, "{kind}"),
    }
    Ok(None)
}

/// Logs each gate that failed or needed a fix.
pub fn audit_gates(event: &Event, run: &Run) -> HookResult {
    let trace_id = run.spec.traceparent.trace_id();
    let run_id = event.run_id.as_str();
    let skill = event.skill.as_deref();
    match &event.kind {
        EventKind::GatePost { gate, passed: false, fixes } => {
            tracing::warn!(run_id, trace_id, gate, fixes, "a gate failed")
        }
        EventKind::GatePost { gate, fixes: fixes @ 1.., .. } => {
            tracing::info!(run_id, trace_id, gate, fixes, "a gate was fixed")
        }
        EventKind::StepPost { ok: true, gate_passed: false, .. } => {
            tracing::warn!(run_id, trace_id, skill, "a skill's gate failed")
        }
        _ => {}
    }
    Ok(None)
}

/// Puts the run in the mode that its context budget calls for.
pub fn compress_context(event: &Event, _run: &Run) -> HookResult {
    Ok(match event.kind {
        EventKind::ContextBudget { mode, .. } => Some(Patch::SetContextMode(mode)),
        _ => None,
    })
}
