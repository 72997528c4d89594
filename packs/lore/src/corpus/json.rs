//! Nested JSON, and JSON Lines.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::jq_rows::Rows;
use super::json_records::{self, Walk, scalar};
use super::json_stream::{self, Piece};
use super::limits;
use super::markup::pattern;
use super::preset::Preset;
use super::role::Role;
use super::scripts::ink_json;
use super::skip::SkipReason;

pub(super) fn read(text: &str, title: &str, out: &mut Collector) -> Result<(), ReadError> {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let is_record = |line: Option<&str>| {
        line.is_some_and(|line| Piece::document(line).is_ok_and(Piece::is_object))
    };
    let first = lines.next();
    if is_record(lines.next()) && is_record(first) {
        return read_lines(text, out);
    }
    match Piece::document(text) {
        Ok(document) => read_document(document, title, out),
        Err(_) => read_document(Piece::document(&without_extras(text))?, title, out),
    }
}

fn read_document(document: Piece, title: &str, out: &mut Collector) -> Result<(), ReadError> {
    // A story's parts refer to each other, so it is parsed whole.
    if document.is_large() && !document.has_member("inkVersion")? {
        return json_stream::read(document, out);
    }
    let value = document.parse()?;
    if ink_json::is_story(&value) {
        out.name_format("ink-json");
        return ink_json::read(&value, title, out);
    }
    read_value(&value, out)
}

/// Reads a whole document, by a jq expression if there is one, and else by its fields.
pub(super) fn read_value(document: &Value, out: &mut Collector) -> Result<(), ReadError> {
    let preset = json_records::preset_for(document, out);
    match Rows::new(preset, out)? {
        Some(rows) => rows.add_document(document, out),
        None => Walk { preset, out }.document(document),
    }
}

fn record_of(line: &str) -> Option<Value> {
    serde_json::from_str(line).ok().filter(Value::is_object)
}

/// Blanks the comments and trailing commas that game engines allow. Positions stay as they were.
fn without_extras(text: &str) -> String {
    const STRING: &str = r#""(?:[^"\\]|\\.)*""#;
    static EXTRAS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        [r"(//.*|(?s:/\*.*?(?:\*/|\z)))", r"(,)\s*[\]}]"]
            .map(|extra| pattern(&format!("{STRING}|{extra}")))
    });
    let mut text = text.to_owned();
    for extra in EXTRAS.iter() {
        let mut start = 0;
        while let Some(found) = extra.captures_at(&text, start) {
            start = found.get_match().end();
            if let Some(place) = found.get(1).map(|extra| extra.range()) {
                let blank = |byte| if byte == b'\n' { '\n' } else { ' ' };
                let blanks: String = text[place.clone()].bytes().map(blank).collect();
                text.replace_range(place, &blanks);
            }
        }
    }
    text
}

pub(super) fn read_lines(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    text.lines().try_for_each(limits::check_record)?;
    let first = text.lines().find_map(record_of).unwrap_or_default();
    let preset = json_records::preset_for(&first, out);
    let rows = Rows::new(preset, out)?;
    let mut invalid = Vec::new();
    let mut textless = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        out.check()?;
        match (record_of(line), &rows) {
            (Some(record), Some(rows)) => {
                rows.add_record(&record, &format!("line {number}"), out)?
            }
            (Some(Value::Object(record)), None) if has_text(&record, preset) => {
                add_line(&record, number, preset, out)?;
            }
            (Some(_), None) => textless.push(number),
            (None, _) => invalid.push(number),
        }
    }
    out.skip_lines(&invalid, SkipReason::NotAnObject);
    out.skip_lines(&textless, SkipReason::RecordWithoutText);
    Ok(())
}

fn has_text(record: &Map<String, Value>, preset: &Preset) -> bool {
    match record.get("text") {
        _ if preset.is_named() => true,
        Some(Value::String(text)) => !text.trim().is_empty(),
        _ => record.iter().any(|(name, value)| Role::of(name) == Role::Text && !value.is_null()),
    }
}

/// A record in Questline's own shape is taken as it is.
fn add_line(
    record: &Map<String, Value>,
    number: usize,
    preset: &Preset,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let location = format!("line {number}");
    let Some(text) = record.get("text").and_then(Value::as_str).filter(|_| !preset.is_named())
    else {
        return Walk { preset, out }.record(
            record,
            "",
            &format!("{location}, $"),
            &Labels::default(),
        );
    };
    let get = |name| record.get(name).and_then(scalar).map(Cow::into_owned);
    let labels = Labels { title: get("title"), speaker: get("speaker"), ..Labels::default() };
    let id = get("id").filter(|id| !id.is_empty());
    let id = id.unwrap_or_else(|| out.id_for(&number.to_string()));
    out.add_verbatim(id, text, &labels, location)
}
