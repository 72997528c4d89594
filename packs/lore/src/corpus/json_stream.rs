//! Reads a large JSON document a piece at a time. Parsed whole, it would take 40 times its size.
//!
//! Only small pieces become values, and `json_records` reads those as it reads a small document.

use foldhash::{HashMap, HashSet};
use serde::Deserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use super::collector::{Collector, Labels, MAX_PASSAGES};
use super::error::ReadError;
use super::jq_rows::Rows;
use super::json_records::{self, Holder, ITEMS_SAMPLED, Nested, Walk};
use super::preset::{FieldNames, Preset, Syntax};
use super::skip::SkipReason;
use super::strings::entries;
use super::{limits, rpg_maker};

/// A list or an object with no more text than this is parsed whole.
pub(super) const PIECE_BYTES: usize = 256 << 10;
/// An object with more members is a table by id and no record, so it is read in groups of this many.
const MEMBERS_AT_ONCE: usize = 4_096;
/// A member this short may be a field, such as an author, so it is always parsed with its record.
const FIELD_BYTES: usize = 512;
/// A longer RPG Maker message is read as several.
const MAX_MESSAGE_BYTES: usize = 4 * PIECE_BYTES;
const MAX_FIELD_NAMES: usize = 100_000;

/// Takes each member of an object, or each item of a list with an empty name.
type VisitChild<'a, 't> = &'a mut dyn FnMut(String, Piece<'t>) -> Result<(), ReadError>;

/// One value of a sound document, as text.
#[derive(Clone, Copy)]
pub(super) struct Piece<'t> {
    text: &'t str,
}

impl<'t> Piece<'t> {
    /// Checks the document's syntax, and keeps nothing.
    pub(super) fn document(text: &'t str) -> Result<Self, ReadError> {
        limits::check_nesting(text)?;
        let raw: &RawValue = serde_json::from_str(text)?;
        Ok(Self { text: raw.get() })
    }

    pub(super) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    fn is_list(self) -> bool {
        self.text.starts_with('[')
    }

    pub(super) fn is_large(self) -> bool {
        self.text.len() > PIECE_BYTES && (self.is_list() || self.is_object())
    }

    pub(super) fn parse(self) -> Result<Value, ReadError> {
        limits::check_record(self.text)?;
        Ok(serde_json::from_str(self.text)?)
    }

    fn each_child(self, visit: VisitChild<'_, 't>) -> Result<(), ReadError> {
        let mut stop = None;
        let children = Children { visit, stop: &mut stop };
        let outcome = serde_json::Deserializer::from_str(self.text).deserialize_any(children);
        stop.map_or_else(|| Ok(outcome?), Err)
    }

    /// As [`Self::each_child`], for the first few.
    fn each_sampled_child(self, visit: VisitChild<'_, 't>) -> Result<(), ReadError> {
        let mut seen = 0;
        let outcome = self.each_child(&mut |name, child| {
            seen += 1;
            if seen > ITEMS_SAMPLED { Err(ReadError::Enough) } else { visit(name, child) }
        });
        if seen > ITEMS_SAMPLED { Ok(()) } else { outcome }
    }

    /// Whether one of the object's first members has this name.
    pub(super) fn has_member(self, wanted: &str) -> Result<bool, ReadError> {
        let mut is_found = false;
        self.each_sampled_child(&mut |name, _| {
            is_found |= name == wanted;
            Ok(())
        })?;
        Ok(is_found)
    }
}

struct Children<'a, 't> {
    visit: VisitChild<'a, 't>,
    /// Set when the visitor, and not the JSON, ended the walk.
    stop: &'a mut Option<ReadError>,
}

impl<'t> Children<'_, 't> {
    fn take<E: Error>(&mut self, name: String, raw: &'t RawValue) -> Result<(), E> {
        (self.visit)(name, Piece { text: raw.get() }).map_err(|error| {
            *self.stop = Some(error);
            E::custom("stopped")
        })
    }
}

impl<'t> Visitor<'t> for Children<'_, 't> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'t>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            self.take(String::new(), item)?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut members: A) -> Result<(), A::Error> {
        while let Some((name, value)) = members.next_entry()? {
            self.take(name, value)?;
        }
        Ok(())
    }
}

/// Reads a large document, by a jq expression if there is one, and else by its fields.
pub(super) fn read(document: Piece, out: &mut Collector) -> Result<(), ReadError> {
    let preset = preset_for(document, out)?;
    if let Some(rows) = Rows::new(preset, out)? {
        return read_rows(document, &rows, out);
    }
    let is_table = !preset.is_named() && is_string_table(document)?;
    let mut walk = Walk { preset, out };
    if is_table {
        return read_string_table(document, &mut walk);
    }
    read_piece(
        document,
        Place { holder: Holder::TOP, path: "$", labels: &Labels::default() },
        &mut walk,
    )
}

fn preset_for<'a>(document: Piece, out: &mut Collector<'a>) -> Result<&'a Preset, ReadError> {
    let mut names = HashSet::default();
    list_fields(document, "", &mut names)?;
    let fields = names.iter().map(|(parent, name)| (parent.as_str(), name.as_str())).collect();
    Ok(out.preset_for(Syntax::Json, &fields))
}

fn list_fields(
    piece: Piece,
    parent: &str,
    names: &mut HashSet<(String, String)>,
) -> Result<(), ReadError> {
    if names.len() > MAX_FIELD_NAMES {
        return Ok(());
    }
    if !piece.is_large() {
        let value: Value = serde_json::from_str(piece.text)?;
        let mut fields = FieldNames::default();
        json_records::list_fields(&value, parent, &mut fields);
        names.extend(fields.into_iter().map(|(parent, name)| (parent.to_owned(), name.to_owned())));
        return Ok(());
    }
    piece.each_sampled_child(&mut |name, child| {
        if piece.is_list() {
            return list_fields(child, parent, names);
        }
        names.insert((parent.to_owned(), name.clone()));
        list_fields(child, &name, names)
    })
}

/// An expression needs a whole record: each item of a list, or else the document.
fn read_rows(document: Piece, rows: &Rows, out: &mut Collector) -> Result<(), ReadError> {
    if !document.is_list() {
        return rows.add_record(&document.parse()?, "$", out);
    }
    let mut count = 0;
    document.each_child(&mut |_, record| {
        count += 1;
        rows.add_record(&record.parse()?, &format!("$[{}]", count - 1), out)
    })
}

fn is_string_table(document: Piece) -> Result<bool, ReadError> {
    if !document.is_object() {
        return Ok(false);
    }
    let (mut members, mut dotted, mut strings) = (0_usize, 0, 0);
    document.each_child(&mut |key, value| {
        members += 1;
        dotted += usize::from(json_records::is_dotted(&key));
        strings += usize::from(value.text.starts_with('"'));
        Ok(())
    })?;
    Ok(dotted * 2 > members && strings == members)
}

/// An entry may take its title from any other, so all are kept.
fn read_string_table(table: Piece, walk: &mut Walk) -> Result<(), ReadError> {
    let mut found = Vec::new();
    table.each_child(&mut |key, value| {
        if found.len() == MAX_PASSAGES {
            return Err(SkipReason::TooMany { limit: MAX_PASSAGES as u64 }.into());
        }
        found.extend(walk.entry(&key, &serde_json::from_str::<String>(value.text)?));
        walk.out.check()
    })?;
    entries::write(&found, walk.out)
}

/// Where a value stands in its document.
#[derive(Clone, Copy)]
struct Place<'a> {
    holder: Holder<'a>,
    path: &'a str,
    labels: &'a Labels,
}

fn read_piece(piece: Piece, place: Place, walk: &mut Walk) -> Result<(), ReadError> {
    if !piece.is_large() {
        let value = serde_json::from_str(piece.text)?;
        walk.value(&value, place.holder, place.path, place.labels)
    } else if piece.is_list() {
        read_list(piece, place, walk)
    } else {
        read_object(piece, place, walk)
    }
}

fn read_list(list: Piece, place: Place, walk: &mut Walk) -> Result<(), ReadError> {
    let Place { holder, path, labels } = place;
    // The lines of one RPG Maker message wait here, to be read together.
    let mut waiting = Vec::new();
    let mut waiting_bytes = 0;
    let mut count = 0;
    list.each_child(&mut |_, piece| {
        let is_parsed = !piece.is_large() || is_command(piece)?;
        let item = is_parsed.then(|| piece.parse()).transpose()?;
        if !item.as_ref().is_some_and(rpg_maker::is_line) || waiting_bytes > MAX_MESSAGE_BYTES {
            walk.list(&waiting, count - waiting.len(), holder, path, labels)?;
            waiting.clear();
            waiting_bytes = 0;
        }
        match item {
            Some(item) => waiting.push(item),
            None => read_piece(piece, Place { path: &format!("{path}[{count}]"), ..place }, walk)?,
        }
        waiting_bytes += piece.text.len();
        count += 1;
        walk.out.check()
    })?;
    walk.list(&waiting, count - waiting.len(), holder, path, labels)
}

/// An RPG Maker command is read by its code, so it is needed whole.
fn is_command(piece: Piece) -> Result<bool, ReadError> {
    Ok(piece.is_object() && piece.has_member("code")? && piece.has_member("parameters")?)
}

fn read_object(object: Piece, place: Place, walk: &mut Walk) -> Result<(), ReadError> {
    let mut members = Vec::new();
    object.each_child(&mut |name, value| {
        if members.len() == MEMBERS_AT_ONCE {
            read_members(std::mem::take(&mut members), place, walk)?;
        }
        members.push((name, value));
        walk.out.check()
    })?;
    read_members(members, place, walk)
}

fn read_members(
    members: Vec<(String, Piece)>,
    place: Place,
    walk: &mut Walk,
) -> Result<(), ReadError> {
    let mut record = Map::new();
    let mut unparsed = HashMap::default();
    let mut room = PIECE_BYTES;
    for (name, piece) in members {
        let size = piece.text.len();
        let is_nested = piece.is_list() || piece.is_object();
        if is_nested && size > room.max(FIELD_BYTES) {
            // It stands in the record as a value of its kind that cannot be taken for a field.
            record.insert(name.clone(), if piece.is_list() { json!([null]) } else { json!({}) });
            unparsed.insert(name, piece);
        } else {
            room = room.saturating_sub(size);
            unparsed.remove(&name);
            record.insert(name, serde_json::from_str(piece.text)?);
        }
    }
    let (labels, nested) = walk.fields(&record, place.holder.name, place.path, place.labels)?;
    for Nested { value, holder, path, flow } in nested {
        let labels = &Labels { flow, ..labels.clone() };
        match unparsed.get(holder.name) {
            Some(piece) => read_piece(*piece, Place { holder, path: &path, labels }, walk)?,
            None => walk.value(value, holder, &path, labels)?,
        }
    }
    Ok(())
}
