//! How a tool is shown to an assistant.

use std::borrow::Cow;
use std::sync::Arc;

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::Value;

pub(super) fn describe(
    name: &'static str,
    description: impl Into<Cow<'static, str>>,
    schema: &Value,
    is_destructive: bool,
) -> Tool {
    let annotations = ToolAnnotations::new().read_only(!is_destructive).destructive(is_destructive);
    Tool::new(name, description, Arc::new(schema.as_object().cloned().unwrap_or_default()))
        .with_annotations(annotations)
}
