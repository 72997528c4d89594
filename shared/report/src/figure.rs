//! A value that a report shows, with the place that it came from.

use questline_messages::{Format, Language, messages};
use serde_json::Value;

messages!(mod text = "figures");

/// A number or text copied from a step's output.
#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// Null when the pointer leads nowhere.
    pub value: Value,
    /// The name of that step.
    pub step: &'static str,
    /// A JSON pointer into that step's output.
    pub pointer: String,
    /// How it is shown.
    pub format: Format,
}

impl Figure {
    /// Its value, when that is a number.
    pub fn number(&self) -> Option<f64> {
        self.value.as_f64()
    }

    /// As a reader of this language sees it.
    pub fn text(&self, language: Language) -> String {
        self.show(&self.value, language)
    }

    fn show(&self, value: &Value, language: Language) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Number(number) => {
                self.format.number(number.as_f64().unwrap_or_default(), language)
            }
            Value::Bool(true) => text::YES.get(language).to_owned(),
            Value::Bool(false) => text::NO.get(language).to_owned(),
            Value::Array(items) => {
                items.iter().map(|item| self.show(item, language)).collect::<Vec<_>>().join(", ")
            }
            Value::Null | Value::Object(_) => value.to_string(),
        }
    }
}
