//! A typed place in a step's output. A figure gets into a report only by its place, so gate U6 can trace it.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use questline_core::context::StepContext;
use questline_messages::{Format, Labels, Language, Message, Text, check};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::document::{Bar, Row, Table};
use crate::figure::Figure;
use crate::line::Line;
use crate::picture::Measure;
use crate::place::{Place, Statement};

/// Follows fields from a [`Cursor`], through any `Option`: `at!(analysis.decision.thresholds)`.
///
/// The compiler checks each name against the type. Below a null, or in a failed step, every place holds null.
#[macro_export]
macro_rules! at {
    ($cursor:ident $(. $field:ident)+) => {{
        #[allow(unused_imports)]
        use $crate::NotOptional as _;
        $cursor $(.field(stringify!($field), |parent| &parent.$field).inside_option())+
    }};
}

/// A place in a step's output that holds a `T`, or null. [`at!`] moves it.
#[derive(Debug)]
pub struct Cursor<'a, T> {
    pub(crate) place: Place<'a>,
    content: PhantomData<fn() -> T>,
}

impl<T> Clone for Cursor<'_, T> {
    fn clone(&self) -> Self {
        Self::on(self.place.clone())
    }
}

impl<'a, T> Cursor<'a, T> {
    /// At the top of a step's output, which is `None` when the step failed.
    pub fn new(step: &'static str, output: Option<&'a Value>, language: Language) -> Self {
        Self::on(Place::top(step, output, language))
    }

    /// At the top of an earlier step's whole output.
    pub fn of(context: &StepContext<'a>, step: &'static str) -> Self {
        Self::new(step, context.whole_output(step), context.language())
    }

    fn on(place: Place<'a>) -> Self {
        Self { place, content: PhantomData }
    }

    /// The report's language.
    pub fn language(&self) -> Language {
        self.place.language
    }

    /// The JSON pointer of this place.
    pub fn pointer(&self) -> &str {
        &self.place.pointer
    }

    /// The same place, read as a type whose fields it also has, such as one that `T` flattens.
    pub fn viewed_as<U>(&self) -> Cursor<'a, U> {
        Cursor::on(self.place.clone())
    }

    /// A field of the variant here, in an enum that is tagged by its `kind`. It is null for other variants.
    pub fn inside<U>(&self, name: &str) -> Cursor<'a, U> {
        Cursor::on(self.place.at_key(name))
    }

    /// Whether the place holds anything but null.
    pub fn exists(&self) -> bool {
        !self.value().is_null()
    }

    /// What is here, as JSON.
    pub fn value(&self) -> &'a Value {
        self.place.value()
    }

    /// The text here, or an empty one.
    pub fn str(&self) -> &'a str {
        self.value().as_str().unwrap_or_default()
    }

    /// The number here.
    pub fn number(&self) -> Option<f64> {
        self.value().as_f64()
    }

    /// A copy of what is here.
    pub fn read(&self) -> Option<T>
    where
        T: DeserializeOwned,
    {
        T::deserialize(self.value()).ok()
    }

    /// What is here, for a plot or a mark.
    pub fn figure(&self, format: Format) -> Figure {
        self.place.figure(format)
    }

    /// The number or the `{value, low, high}` here, for a chart.
    pub fn measure(&self) -> Option<Measure> {
        let [value, low, high] = self.place.interval(Format::Plain);
        match value.number() {
            Some(_) => Some(Measure { value, interval: Some([low, high]) }),
            None => {
                self.number().map(|_| Measure { value: self.figure(Format::Plain), interval: None })
            }
        }
    }

    /// A bar for the `{value, low, high}` here.
    pub fn bar(&self) -> Option<Bar> {
        let [value, low, high] = self.place.interval(Format::Percent);
        value.number().map(|_| Bar { value, low, high })
    }

    /// What is here as a line. A `{value, low, high}` comes with its interval, and null as DATA UNAVAILABLE.
    pub fn show(&self, format: Format) -> Line {
        Line(self.place.spans(format))
    }

    /// A name or a count, shown as it is.
    pub fn plain(&self) -> Line {
        self.show(Format::Plain)
    }

    /// Sentences that a step wrote in the report's language.
    pub fn prose(&self) -> Line {
        self.show(Format::Prose)
    }

    /// A message, with the figures that its slots lead to from here.
    pub fn say(&self, message: impl Into<Message<T>>) -> Line {
        self.place.line(message.into().wording(self.language()))
    }

    /// A message that a later step will show with [`Cursor::restate`].
    pub fn statement(&self, message: impl Into<Message<T>>) -> Statement {
        self.statement_from(message.into().wording(self.language()))
    }

    /// As [`Cursor::statement`], for wording that is in no catalogue, such as a note's. Never pass a user's text.
    pub fn statement_from(&self, wording: &str) -> Statement {
        self.place.statement(wording)
    }

    /// Words a statement again, from this step's output.
    pub fn restate(&self, statement: &Statement) -> Line {
        self.place.restate(statement)
    }

    /// The label of the variant here: a name, or an object whose `kind` is one.
    pub fn label(&self, labels: Labels<T>) -> Line {
        let variant = self.value().get(check::TAG).unwrap_or(self.value());
        match variant.as_str() {
            Some(name) => self.label_of(labels, name),
            None => Line::unavailable(),
        }
    }

    /// The label of the variant with this JSON name, such as a map's key.
    pub fn label_of<U>(&self, labels: Labels<U>, name: &str) -> Line {
        match labels.named(name) {
            Some(message) => self.place.line(message.wording(self.language())),
            // A newer release wrote this output.
            None => Line::term(name.to_owned()),
        }
    }

    /// A table under these column heads.
    pub fn table<R: Into<Row>>(&self, head: &[Text], rows: impl IntoIterator<Item = R>) -> Table {
        let head = head.iter().map(|text| self.say(*text)).collect();
        Table { head, rows: rows.into_iter().map(Into::into).collect(), mark: None }
    }
}

impl<'a, T: JsonSchema> Cursor<'a, T> {
    /// The field with this JSON name. Use [`at!`] unless serde renames the field.
    pub fn field<U>(&self, name: &'static str, _: fn(&T) -> &U) -> Cursor<'a, U> {
        self.child(name)
    }

    /// What a variant holds, as in `finding.variant("measured", Finding::Measured)`. It is null for other variants.
    pub fn variant<U>(&self, name: &'static str, _: fn(U) -> T) -> Cursor<'a, U> {
        self.child(name)
    }

    fn child<U>(&self, name: &'static str) -> Cursor<'a, U> {
        #[cfg(debug_assertions)]
        crate::names::assert_written::<T>(name);
        Cursor::on(self.place.at(name))
    }
}

impl<'a, T> Cursor<'a, Option<T>> {
    #[doc(hidden)]
    pub fn inside_option(self) -> Cursor<'a, T> {
        Cursor::on(self.place)
    }
}

/// Lets [`at!`] call `inside_option` on any cursor: the inherent method is preferred where there is an `Option`.
#[doc(hidden)]
pub trait NotOptional: Sized {
    fn inside_option(self) -> Self {
        self
    }
}

impl<T> NotOptional for Cursor<'_, T> {}

impl<'a, T> Cursor<'a, Vec<T>> {
    /// The item at this position.
    pub fn item(&self, position: usize) -> Cursor<'a, T> {
        Cursor::on(self.place.at(&position.to_string()))
    }

    /// Each item of the list.
    pub fn each(&self) -> impl ExactSizeIterator<Item = Cursor<'a, T>> + use<'a, T> {
        let list = self.clone();
        let length = self.value().as_array().map_or(0, Vec::len);
        (0..length).map(move |position| list.item(position))
    }

    /// Whether the list is empty or null.
    pub fn is_empty(&self) -> bool {
        self.each().len() == 0
    }
}

impl<'a, K, T> Cursor<'a, BTreeMap<K, T>> {
    /// Each key of the map, with its value.
    pub fn entries(&self) -> Vec<(&'a str, Cursor<'a, T>)> {
        let keys = self.value().as_object().into_iter().flat_map(|map| map.keys());
        keys.map(|key| (key.as_str(), Cursor::on(self.place.at_key(key)))).collect()
    }
}

/// A value's label as plain text, for what is worded outside a report.
pub fn label_text<T: Serialize>(labels: Labels<T>, value: &T, language: Language) -> String {
    let json = serde_json::to_value(value).ok();
    Cursor::new("", json.as_ref(), language).label(labels).text(language)
}

/// A message about a value as plain text, for what is worded outside a report.
pub fn message_text<T: Serialize>(message: Message<T>, value: &T, language: Language) -> String {
    let json = serde_json::to_value(value).ok();
    Cursor::new("", json.as_ref(), language).say(message).text(language)
}
