//! How a tool is shown to an assistant.

use std::borrow::Cow;
use std::sync::Arc;

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::Value;

/// What a call does to the stored data. An assistant may call a tool that only reads without asking its user.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Reads,
    Adds,
    Destroys,
}

pub(super) fn describe(
    name: &'static str,
    description: impl Into<Cow<'static, str>>,
    schema: &Value,
    effect: Effect,
) -> Tool {
    let annotations = ToolAnnotations::new()
        .read_only(effect == Effect::Reads)
        .destructive(effect == Effect::Destroys);
    Tool::new(name, description, Arc::new(schema.as_object().cloned().unwrap_or_default()))
        .with_annotations(annotations)
}
