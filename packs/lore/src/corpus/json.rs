//! Nested JSON, and JSON Lines.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Map, Value};

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::markup::{self, pattern};
use super::record::{self, Field, Role};
use super::rpg_maker;
use super::skip::SkipReason;

pub(super) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let is_record = |line| serde_json::from_str::<Map<String, Value>>(line).is_ok();
    if let (Some(first), Some(second)) = (lines.next(), lines.next())
        && is_record(first)
        && is_record(second)
    {
        return read_lines(text, out);
    }
    let value = serde_json::from_str(text).or_else(|_| serde_json::from_str(&without_extras(text)));
    let value = value.map_err(|error| match error.to_string() {
        message if message.starts_with("recursion limit") => ReadError::too_deep(),
        cause => SkipReason::InvalidJson { cause }.into(),
    })?;
    walk(&value, "$", Role::Other, &Labels::default(), out)
}

/// Blanks the comments and trailing commas that game engines allow. Positions stay as they were.
fn without_extras(text: &str) -> String {
    const STRING: &str = r#""(?:[^"\\]|\\.)*""#;
    static EXTRAS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"(//.*|(?s:/\*.*?(?:\*/|\z)))()", r"(,)(\s*[\]}])"]
            .map(|extra| pattern(&format!("{STRING}|{extra}")))
    });
    let blank = |found: &Captures| match found.get(1) {
        Some(extra) => extra.as_str().replace(|c| c != '\n', " ") + &found[2],
        None => found[0].to_owned(),
    };
    EXTRAS.iter().fold(text.to_owned(), |text, extra| extra.replace_all(&text, blank).into_owned())
}

pub(super) fn read_lines(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let mut invalid = Vec::new();
    let mut textless = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        out.check()?;
        let Ok(record) = serde_json::from_str::<Map<String, Value>>(line) else {
            invalid.push(number);
            continue;
        };
        let get = |name| record.get(name).and_then(scalar).map(Cow::into_owned);
        let location = format!("line {number}");
        match record.get("text") {
            Some(Value::String(text)) if text.trim().is_empty() => textless.push(number),
            Some(Value::String(text)) => {
                let labels = Labels { key: None, title: get("title"), speaker: get("speaker") };
                let id = get("id").filter(|id| !id.is_empty());
                let id = id.unwrap_or_else(|| out.id_for(&number.to_string()));
                out.add_verbatim(id, text, &labels, location)?;
            }
            _ if record.iter().any(|(name, v)| Role::of(name) == Role::Text && !v.is_null()) => {
                walk_record(&record, &format!("{location}, $"), &Labels::default(), out)?;
            }
            _ => textless.push(number),
        }
    }
    out.skip_lines(&invalid, SkipReason::NotAnObject);
    out.skip_lines(&textless, SkipReason::RecordWithoutText);
    Ok(())
}

fn walk(
    value: &Value,
    path: &str,
    role: Role,
    labels: &Labels,
    out: &mut Collector,
) -> Result<(), ReadError> {
    match value {
        Value::Object(record) => walk_record(record, path, labels, out),
        Value::Array(items) => walk_list(items, path, role, labels, out),
        Value::String(text) if role == Role::Text || !record::is_identifier(text) => {
            out.add(&markup::strip(text), labels, path)
        }
        _ => Ok(()),
    }
}

fn walk_list(
    items: &[Value],
    path: &str,
    role: Role,
    labels: &Labels,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let mut index = 0;
    while let Some(item) = items.get(index) {
        let path = format!("{path}[{index}]");
        let message = rpg_maker::message(&items[index..]);
        index += message.as_ref().map_or(1, |message| message.length);
        match message {
            Some(message) => {
                let speaker = message.speaker.map(markup::strip);
                let labels = Labels { key: None, title: labels.title.clone(), speaker };
                out.add(&markup::strip(&message.text), &labels, &path)?;
            }
            None => walk(item, &path, role, labels, out)?,
        }
    }
    Ok(())
}

fn walk_record(
    record: &Map<String, Value>,
    path: &str,
    outer: &Labels,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let mut fields = Vec::new();
    let mut nested = Vec::new();
    for (name, value) in record {
        let role = Role::of(name);
        let path = member(path, name);
        match as_field(value, role) {
            Some(text) => fields.push(Field::new(name, role, &text, path)),
            None if role == Role::Unseen && !value.is_object() => {}
            None => nested.push((value, path, role)),
        }
    }
    let labels = record::add(&fields, outer, path, out)?;
    nested.iter().try_for_each(|(value, path, role)| walk(value, path, *role, &labels, out))
}

/// A value that reads as one field: a scalar, `{"str": "name"}`, or a short list of names.
fn as_field(value: &Value, role: Role) -> Option<Cow<'_, str>> {
    match value {
        Value::Object(forms) if matches!(role, Role::Title | Role::Speaker) => {
            let is_short = |form: &Value| form.as_str().is_some_and(|s| !record::is_prose(s));
            if forms.len() > 3 || !forms.values().all(is_short) {
                return None;
            }
            forms.values().next()?.as_str().map(Cow::from)
        }
        Value::Array(items) if role == Role::Other && items.len() <= 5 => {
            let name = |item| Value::as_str(item).filter(|name| !record::is_prose(name));
            let mut names = items.iter().map(name).collect::<Option<Vec<_>>>()?;
            names.retain(|name| !record::is_identifier(name));
            Some(names.join(", ").into())
        }
        _ => scalar(value),
    }
}

fn scalar(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Number(number) => Some(number.to_string().into()),
        _ => None,
    }
}

fn member(path: &str, name: &str) -> String {
    if name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        format!("{path}.{name}")
    } else {
        format!("{path}[{}]", Value::from(name))
    }
}
