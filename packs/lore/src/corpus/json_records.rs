//! Finds the records in a JSON document, however they are nested.

use std::borrow::Cow;

use serde_json::{Map, Value};

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::passage::Flow;
use super::preset::{FieldNames, Preset, Syntax};
use super::record::{self, Field};
use super::role::{Role, is_identifier, is_prose};
use super::strings::entries::{self, Entry};
use super::{code, markup, rpg_maker};

/// A preset is recognised by this many items of each list or object.
pub(super) const ITEMS_SAMPLED: usize = 200;

pub(super) fn preset_for<'a>(document: &Value, out: &mut Collector<'a>) -> &'a Preset {
    let mut fields = FieldNames::default();
    list_fields(document, "", &mut fields);
    out.preset_for(Syntax::Json, &fields)
}

pub(super) fn list_fields<'v>(value: &'v Value, parent: &'v str, fields: &mut FieldNames<'v>) {
    for item in value.as_array().into_iter().flatten().take(ITEMS_SAMPLED) {
        list_fields(item, parent, fields);
    }
    for (name, inner) in value.as_object().into_iter().flatten().take(ITEMS_SAMPLED) {
        fields.insert((parent, name));
        list_fields(inner, name, fields);
    }
}

pub(super) struct Walk<'a, 'b> {
    pub(super) preset: &'a Preset,
    pub(super) out: &'a mut Collector<'b>,
}

/// The field that holds a value. The items of a list share the list's.
#[derive(Clone, Copy)]
pub(super) struct Holder<'a> {
    pub(super) name: &'a str,
    role: Role,
}

impl Holder<'_> {
    /// Holds a whole document.
    pub(super) const TOP: Self = Self { name: "", role: Role::Other };
}

/// A list or an object inside a record, which is read after the record's fields.
pub(super) struct Nested<'a> {
    pub(super) value: &'a Value,
    pub(super) holder: Holder<'a>,
    pub(super) path: String,
    pub(super) flow: Flow,
}

impl Walk<'_, '_> {
    pub(super) fn document(&mut self, document: &Value) -> Result<(), ReadError> {
        match document.as_object().filter(|table| !self.preset.is_named() && is_string_table(table))
        {
            Some(table) => self.string_table(table),
            None => self.value(document, Holder::TOP, "$", &Labels::default()),
        }
    }

    fn string_table(&mut self, table: &Map<String, Value>) -> Result<(), ReadError> {
        let entry = |(key, value): (&String, &Value)| self.entry(key, value.as_str()?);
        let found: Vec<_> = table.iter().filter_map(entry).collect();
        entries::write(&found, self.out)
    }

    /// One entry of a string table, unless it is a note or an identifier.
    pub(super) fn entry(&mut self, key: &str, text: &str) -> Option<Entry> {
        if Role::of(key) == Role::Note {
            self.out.leave_out_field(key);
            return None;
        }
        (!is_identifier(text)).then(|| Entry {
            key: key.to_owned(),
            text: markup::strip(text),
            location: member("$", key),
        })
    }

    pub(super) fn value(
        &mut self,
        value: &Value,
        holder: Holder,
        path: &str,
        labels: &Labels,
    ) -> Result<(), ReadError> {
        match value {
            Value::Object(record) => self.record(record, holder.name, path, labels),
            Value::Array(items) => self.list(items, 0, holder, path, labels),
            Value::String(text)
                if holder.role == Role::Text || (holder.role.is_read() && !is_identifier(text)) =>
            {
                let looks_like_code = !self.preset.is_named() && code::has_comment(text);
                self.out.add(
                    &self.preset.shown(text),
                    &Labels { looks_like_code, ..labels.clone() },
                    path,
                )
            }
            _ => Ok(()),
        }
    }

    /// Reads a list's items, from the one whose number is `first`.
    pub(super) fn list(
        &mut self,
        items: &[Value],
        first: usize,
        holder: Holder,
        path: &str,
        labels: &Labels,
    ) -> Result<(), ReadError> {
        let mut index = 0;
        while let Some(item) = items.get(index) {
            let path = format!("{path}[{}]", first + index);
            let message = rpg_maker::message(&items[index..]);
            index += message.as_ref().map_or(1, |message| message.length);
            if let Some(message) = message {
                let speaker = message.speaker.map(markup::strip);
                let labels = Labels { title: labels.title.clone(), speaker, ..Labels::default() };
                self.out.add(&markup::strip(&message.text), &labels, &path)?;
            } else if !rpg_maker::is_comment_or_code(item) {
                self.value(item, holder, &path, labels)?;
            }
        }
        Ok(())
    }

    pub(super) fn record(
        &mut self,
        record: &Map<String, Value>,
        parent: &str,
        path: &str,
        outer: &Labels,
    ) -> Result<(), ReadError> {
        let (labels, nested) = self.fields(record, parent, path, outer)?;
        for Nested { value, holder, path, flow } in nested {
            self.value(value, holder, &path, &Labels { flow, ..labels.clone() })?;
        }
        Ok(())
    }

    /// Adds a record's own fields. It gives what is nested in it, and the labels for that.
    pub(super) fn fields<'v>(
        &mut self,
        record: &'v Map<String, Value>,
        parent: &str,
        path: &str,
        outer: &Labels,
    ) -> Result<(Labels, Vec<Nested<'v>>), ReadError> {
        let value_at = |path: &str| match path.split_once('/') {
            Some((child, name)) => scalar(&record.get(child)?[name]),
            None => match record.get(path)? {
                Value::Bool(flag) => Some(flag.to_string().into()),
                value => scalar(value),
            },
        };
        if self.preset.skips(value_at) {
            self.out.skip_record();
            return Ok(Default::default());
        }
        let roles = self.preset.roles(parent, record.keys().map(String::as_str));
        let mut fields = Vec::new();
        let mut nested = Vec::new();
        for ((name, value), role) in record.iter().zip(roles) {
            let location = member(path, name);
            match as_field(value, role) {
                Some(text) => fields.push(Field::new(name, role, &text, location, self.preset)),
                None if role != Role::Note => {
                    let flow = flow_within(name, value, outer.flow);
                    nested.push(Nested {
                        value,
                        holder: Holder { name, role },
                        path: location,
                        flow,
                    });
                }
                None => self.out.leave_out_field(name),
            }
        }
        Ok((record::add(&fields, outer, path, self.out)?, nested))
    }
}

/// A list of options is offered to the player, and what an option holds in turn follows from choosing it.
fn flow_within(name: &str, value: &Value, outer: Flow) -> Flow {
    if value.is_array() && markup::listed("choices options", &name.to_lowercase()) {
        Flow::Choice
    } else if outer == Flow::Choice {
        Flow::Branch
    } else {
        outer
    }
}

/// A flat object whose keys are ids such as `item.sword.name`, and not the names of fields.
fn is_string_table(object: &Map<String, Value>) -> bool {
    let dotted = object.keys().filter(|key| is_dotted(key)).count();
    dotted * 2 > object.len() && object.values().all(Value::is_string)
}

pub(super) fn is_dotted(key: &str) -> bool {
    key.contains('.') && !key.contains(' ')
}

/// A value that reads as one field: a scalar, a name in an object, or a short list of names.
fn as_field(value: &Value, role: Role) -> Option<Cow<'_, str>> {
    match value {
        Value::Object(forms) if matches!(role, Role::Title | Role::Speaker) => {
            // An account, as chat exports give a message's author.
            let is_account = role == Role::Speaker && forms.contains_key("id");
            let is_short = |form: &Value| form.as_str().is_some_and(|text| !is_prose(text));
            let is_name = forms.len() <= 3 && forms.values().all(is_short);
            let holds_prose = forms
                .values()
                .filter_map(Value::as_str)
                .any(|text| text.contains(' ') && is_prose(text));
            if !is_name && (!is_account || holds_prose) {
                return None;
            }
            let mut stated = ["nickname", "name", "username"]
                .into_iter()
                .filter_map(|name| forms.get(name)?.as_str());
            stated
                .next()
                .or(forms.values().next().filter(|_| is_name).and_then(Value::as_str))
                .map(Cow::from)
        }
        Value::Array(items) if role == Role::Other && items.len() <= 5 => {
            let name = |item| Value::as_str(item).filter(|name| !is_prose(name));
            let mut names = items.iter().map(name).collect::<Option<Vec<_>>>()?;
            names.retain(|name| !is_identifier(name));
            Some(names.join(", ").into())
        }
        _ => scalar(value),
    }
}

pub(super) fn scalar(value: &Value) -> Option<Cow<'_, str>> {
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
