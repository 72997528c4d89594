//! Words a report from step outputs. A figure gets into a line only by its place in an output.

use std::borrow::Cow;

use questline_core::context::StepContext;
use questline_core::request::Language;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::document::{Bar, Block, Line, Row, Span, Table};
use crate::figure::{Figure, Format};

/// A place in a step's output.
#[derive(Debug, Clone)]
pub struct Cursor<'a> {
    step: &'static str,
    /// Null when the step failed.
    output: &'a Value,
    pointer: String,
    language: Language,
}

/// A sentence that one step words and a later one shows, with its figures still traceable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Statement {
    pub text: String,
    /// `text`, with a path in place of each figure.
    pub wording: String,
    /// The JSON pointer from which those paths start.
    pub at: String,
    /// The ids of the sources that bear on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
}

impl<'a> Cursor<'a> {
    pub fn new(step: &'static str, output: Option<&'a Value>, language: Language) -> Self {
        Self { step, output: output.unwrap_or(&Value::Null), pointer: String::new(), language }
    }

    /// At the top of an earlier step's whole output.
    pub fn of(context: &StepContext<'a>, step: &'static str) -> Self {
        Self::new(step, context.whole_output(step), context.language())
    }

    pub fn step(&self) -> &'static str {
        self.step
    }

    pub fn language(&self) -> Language {
        self.language
    }

    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// Follows a path such as `systems/0/log_loss`. One that starts with `/` starts at the top.
    pub fn at(&self, path: &str) -> Self {
        let pointer = match path.as_bytes().first() {
            None => self.pointer.clone(),
            Some(b'/') => path.to_owned(),
            Some(_) => [&self.pointer, "/", path].concat(),
        };
        Self { pointer, ..*self }
    }

    /// What is here. It is null inside a null, and `None` where the output has no such field.
    pub(crate) fn find(&self) -> Option<&'a Value> {
        resolve(self.output, &self.pointer)
    }

    pub fn value(&self) -> &'a Value {
        self.find().unwrap_or(&Value::Null)
    }

    pub fn has(&self, path: &str) -> bool {
        !self.at(path).value().is_null()
    }

    /// The text at `path`, or nothing.
    pub fn str(&self, path: &str) -> &'a str {
        self.at(path).value().as_str().unwrap_or_default()
    }

    pub fn number(&self, path: &str) -> Option<f64> {
        self.at(path).value().as_f64()
    }

    /// Each item of the list at `path`.
    pub fn each(&self, path: &str) -> impl Iterator<Item = Self> + use<'a> {
        let list = self.at(path);
        (0..list.value().as_array().map_or(0, Vec::len))
            .map(move |index| list.at(&index.to_string()))
    }

    pub fn figure(&self, path: &str, format: Format) -> Figure {
        let place = self.at(path);
        Figure { value: place.value().clone(), step: self.step, pointer: place.pointer, format }
    }

    /// A bar for the `{value, low, high}` at `path`.
    pub fn bar(&self, path: &str) -> Option<Bar> {
        let estimate = self.at(path);
        let part = |name| estimate.figure(name, Format::Percent);
        estimate.has("value").then(|| Bar {
            value: part("value"),
            low: part("low"),
            high: part("high"),
        })
    }

    /// A line in the report's language. See [`Cursor::show`] for the braces.
    pub fn say(&self, english: &'static str, vietnamese: &'static str) -> Line {
        self.show(self.language.pick(english, vietnamese))
    }

    /// A line that reads alike in both languages.
    ///
    /// `{path}` or `{path:format}` is the figure there: `{value, low, high}` comes with its interval,
    /// and null as DATA UNAVAILABLE. `{=text}` is a term, and `{?}` is DATA UNAVAILABLE.
    pub fn show(&self, wording: &'static str) -> Line {
        self.expand(wording, Cow::Borrowed)
    }

    pub fn statement(&self, english: &str, vietnamese: &str) -> Statement {
        let wording = self.language.pick(english, vietnamese);
        let text = self.expand(wording, |words| words.to_owned().into()).text(self.language);
        Statement {
            text,
            wording: wording.to_owned(),
            at: self.pointer.clone(),
            sources: Vec::new(),
        }
    }

    /// Words a statement again, from this step's output.
    pub fn restate(&self, statement: &Statement) -> Line {
        let place = Self { pointer: statement.at.clone(), ..*self };
        place.expand(&statement.wording, |words| words.to_owned().into()).citing(&statement.sources)
    }

    /// A table under `(English, Vietnamese)` column heads.
    pub fn table<R: Into<Row>>(
        &self,
        head: &[(&'static str, &'static str)],
        rows: impl IntoIterator<Item = R>,
    ) -> Table {
        let head = head.iter().map(|(english, vietnamese)| self.say(english, vietnamese)).collect();
        Table { head, rows: rows.into_iter().map(Into::into).collect(), mark: None }
    }

    /// A row for each item of the list at `path`. A column is its English head, its Vietnamese head and its cell.
    pub fn list(
        &self,
        path: &str,
        columns: &[(&'static str, &'static str, &'static str)],
    ) -> Block {
        let head: Vec<_> = columns.iter().map(|column| (column.0, column.1)).collect();
        let row = |item: Self| columns.iter().map(|column| item.show(column.2)).collect::<Vec<_>>();
        Block::Table(self.table(&head, self.each(path).map(row)))
    }

    fn expand<'w>(&self, wording: &'w str, keep: impl Fn(&'w str) -> Cow<'static, str>) -> Line {
        let mut spans = Vec::new();
        let mut rest = wording;
        while let Some((words, after)) = rest.split_once('{')
            && let Some((slot, after)) = after.split_once('}')
        {
            spans.extend((!words.is_empty()).then(|| Span::Words(keep(words))));
            match slot.strip_prefix('=') {
                Some(term) => spans.push(Span::Term(keep(term))),
                None if slot == "?" => spans.push(Span::Unavailable),
                None => self.fill(slot, &mut spans),
            }
            rest = after;
        }
        spans.extend((!rest.is_empty()).then(|| Span::Words(keep(rest))));
        Line(spans)
    }

    fn fill(&self, slot: &str, spans: &mut Vec<Span>) {
        let (path, code) = slot.split_once(':').unwrap_or((slot, ""));
        // A slot that cannot be read becomes a figure that traces to nothing, which gate U6 catches.
        let (place, format) = match Format::parse(code) {
            Some(format) => (self.at(path), format),
            None => (self.at(slot), Format::Plain),
        };
        let figure = |part| Span::Figure(place.figure(part, format));
        let words = |text: &'static str| Span::Words(text.into());
        match place.find() {
            Some(Value::Null) => spans.push(Span::Unavailable),
            Some(Value::Object(_)) => {
                let to = words(self.language.pick(" to ", " đến "));
                spans.extend([
                    figure("value"),
                    words(" ("),
                    figure("low"),
                    to,
                    figure("high"),
                    words(")"),
                ]);
            }
            _ => spans.push(figure("")),
        }
    }
}

pub(crate) fn resolve<'a>(output: &'a Value, pointer: &str) -> Option<&'a Value> {
    pointer.split('/').skip(1).try_fold(output, |value, key| match value {
        Value::Null => Some(value),
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        _ => value.get(key),
    })
}
