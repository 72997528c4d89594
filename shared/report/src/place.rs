//! A place in a step's JSON output, and the wording of messages from it.

use std::borrow::Cow;

use questline_messages::{Format, Language, Piece, messages, pieces};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::figure::Figure;
use crate::line::{Line, Span};

messages!(mod text = "intervals");

/// A sentence that one step words and a later one shows, with its figures still traceable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Statement {
    /// The sentence as plain text.
    pub text: String,
    /// `text`, with a path in place of each figure.
    pub wording: String,
    /// The JSON pointer from which those paths start.
    pub at: String,
    /// The ids of the sources that bear on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
}

#[derive(Debug, Clone)]
pub(crate) struct Place<'a> {
    pub step: &'static str,
    /// Null when the step failed.
    output: &'a Value,
    pub pointer: String,
    pub language: Language,
}

impl<'a> Place<'a> {
    pub(crate) fn top(step: &'static str, output: Option<&'a Value>, language: Language) -> Self {
        Self { step, output: output.unwrap_or(&Value::Null), pointer: String::new(), language }
    }

    /// Follows a path such as `systems/0/log_loss`. One that starts with `/` starts at the top.
    pub(crate) fn at(&self, path: &str) -> Self {
        let pointer = match path.as_bytes().first() {
            None => self.pointer.clone(),
            Some(b'/') => path.to_owned(),
            Some(_) => [&self.pointer, "/", path].concat(),
        };
        Self { pointer, ..*self }
    }

    /// A key may be a user's text, so its slashes are escaped as in any JSON pointer.
    pub(crate) fn at_key(&self, key: &str) -> Self {
        let escaped = key.replace('~', "~0").replace('/', "~1");
        Self { pointer: format!("{}/{escaped}", self.pointer), ..*self }
    }

    /// What is here. It is null inside a null, and `None` where the output has no such field.
    fn find(&self) -> Option<&'a Value> {
        let mut keys = self.pointer.split('/').skip(1);
        keys.try_fold(self.output, |value, key| match value {
            Value::Null => Some(value),
            Value::Array(items) => items.get(key.parse::<usize>().ok()?),
            _ if key.contains('~') => value.pointer(&format!("/{key}")),
            _ => value.get(key),
        })
    }

    pub(crate) fn value(&self) -> &'a Value {
        self.find().unwrap_or(&Value::Null)
    }

    pub(crate) fn figure(&self, format: Format) -> Figure {
        Figure {
            value: self.value().clone(),
            step: self.step,
            pointer: self.pointer.clone(),
            format,
        }
    }

    pub(crate) fn interval(&self, format: Format) -> [Figure; 3] {
        ["value", "low", "high"].map(|part| self.at(part).figure(format))
    }

    /// A place that the output lacks gives a figure that traces to nothing, which gate U6 catches.
    pub(crate) fn spans(&self, format: Format) -> Vec<Span> {
        let words = |words: &'static str| Span::Words(words.into());
        match self.find() {
            Some(Value::Null) => vec![Span::Unavailable],
            Some(Value::Object(_)) => {
                let [value, low, high] = self.interval(format).map(Span::Figure);
                vec![value, words(" ("), low, words(text::TO.get(self.language)), high, words(")")]
            }
            _ => vec![Span::Figure(self.figure(format))],
        }
    }

    pub(crate) fn line(&self, wording: &'static str) -> Line {
        self.expand(wording, Cow::Borrowed)
    }

    pub(crate) fn statement(&self, wording: &str) -> Statement {
        let text = self.expand(wording, copied).text(self.language);
        Statement {
            text,
            wording: wording.to_owned(),
            at: self.pointer.clone(),
            sources: Vec::new(),
        }
    }

    pub(crate) fn restate(&self, statement: &Statement) -> Line {
        let place = Self { pointer: statement.at.clone(), ..*self };
        place.expand(&statement.wording, copied).citing(&statement.sources)
    }

    fn expand<'w>(&self, wording: &'w str, keep: fn(&'w str) -> Cow<'static, str>) -> Line {
        let mut spans = Vec::new();
        for piece in pieces(wording) {
            match piece {
                Piece::Words(words) => spans.push(Span::Words(keep(words))),
                Piece::Term(term) => spans.push(Span::Term(keep(term))),
                Piece::Unavailable => spans.push(Span::Unavailable),
                Piece::Slot { path, format } => {
                    let format = Format::parse(format).unwrap_or(Format::Plain);
                    spans.extend(self.at(path).spans(format));
                }
            }
        }
        Line(spans)
    }
}

fn copied(words: &str) -> Cow<'static, str> {
    words.to_owned().into()
}
