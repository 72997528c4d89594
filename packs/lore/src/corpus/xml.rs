//! XML string tables: those that a preset knows, and whatever a game made up.

use std::borrow::Cow;

use foldhash::HashMap;

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::markup::{STRIKE_TAGS, listed, one_line};
use super::preset::{FieldNames, Preset, Syntax};
use super::record::{self, Field};
use super::role::{Role, is_prose};
use super::xml_tree::{self, Element, Node};
use super::{html, struck};
use crate::text::SLOT;

/// XLIFF and TMX keep the original's formatting codes in these.
const NATIVE_CODES: &str = "bpt ept it";
/// They keep its placeholders in these.
const PLACEHOLDERS: &str = "ph x";
const INLINE: &str = "b i u s del strike em strong font span color g x pc mrk br bpt ept ph it";
/// A preset is recognised by this many children of each element.
const CHILDREN_SAMPLED: usize = 200;

pub(super) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let document = xml_tree::parse(text, out)?;
    if document.child("html").is_some() {
        return html::read(text, "", out);
    }
    let mut fields = FieldNames::default();
    list_fields(&document, &mut fields);
    let mut walk = Walk { preset: out.preset_for(Syntax::Xml, &fields), out };
    document.children().try_for_each(|root| walk.element(root, Role::Other, "", &Labels::default()))
}

fn list_fields<'e>(element: &'e Element, fields: &mut FieldNames<'e>) {
    for (name, _) in &element.attributes {
        fields.insert((&element.name, name));
    }
    for child in element.children().take(CHILDREN_SAMPLED) {
        fields.insert((&element.name, &child.name));
        list_fields(child, fields);
    }
}

struct Walk<'a, 'b> {
    preset: &'a Preset,
    out: &'a mut Collector<'b>,
}

impl Walk<'_, '_> {
    fn element(
        &mut self,
        element: &Element,
        role: Role,
        parent: &str,
        outer: &Labels,
    ) -> Result<(), ReadError> {
        if self.preset.skips(|path| value_at(element, path)) {
            self.out.skip_record();
            return Ok(());
        }
        let path = format!("{parent}/{}", element.name);
        let step = naming_step(element);
        let location = format!("line {}, {path}{step}", element.line);
        let is_text = holds_text(element);
        let children: Vec<&Element> = element.children().filter(|_| !is_text).collect();

        let attribute_names = element.attributes.iter().map(|(name, _)| name.as_str());
        let child_names = children.iter().map(|child| child.name.as_str());
        // An element's own words count as a field named "text".
        let names = attribute_names.chain(child_names).chain(Some("text").filter(|_| is_text));
        let roles = self.preset.roles(&element.name, names);
        let (attribute_roles, child_roles) = roles.split_at(element.attributes.len());

        let mut fields =
            self.attributes(element, attribute_roles, is_text || parent.is_empty(), &location);
        if is_text {
            let role = if role.is_read() { Role::Text } else { role };
            fields.push(self.field(element, role, location.clone()));
        }
        let uses = count_names(&children);
        let mut nested = Vec::new();
        for (child, &role) in children.into_iter().zip(child_roles) {
            if role == Role::Note || (uses[child.name.as_str()] == 1 && self.is_field(child)) {
                let location = format!("line {}, {path}{step}/{}", child.line, child.name);
                fields.push(self.field(child, role, location));
            } else {
                nested.push((child, role));
            }
        }
        let labels = record::add(&fields, outer, &location, self.out)?;
        nested.into_iter().try_for_each(|(child, role)| self.element(child, role, &path, &labels))
    }

    fn field<'e>(&self, element: &'e Element, role: Role, location: String) -> Field<'e> {
        Field::new(&element.name, role, &shown(element), location, self.preset)
    }

    /// Beside a text, and at the top of a file, short attributes of unknown names are settings.
    fn attributes<'e>(
        &self,
        element: &'e Element,
        roles: &[Role],
        has_settings: bool,
        location: &str,
    ) -> Vec<Field<'e>> {
        let mut fields = Vec::new();
        for ((name, value), &role) in element.attributes.iter().zip(roles) {
            if !has_settings || role != Role::Other || is_prose(value) {
                fields.push(Field::new(
                    name,
                    role,
                    value,
                    format!("{location}/@{name}"),
                    self.preset,
                ));
            }
        }
        fields
    }

    /// An element that has only words, and no attribute that says more.
    fn is_field(&self, element: &Element) -> bool {
        let is_read =
            |(name, _): &(String, String)| self.preset.role(&element.name, name).is_read();
        holds_text(element) && !element.attributes.iter().any(is_read)
    }
}

fn count_names<'e>(elements: &[&'e Element]) -> HashMap<&'e str, usize> {
    let mut uses = HashMap::default();
    for element in elements {
        *uses.entry(element.name.as_str()).or_default() += 1;
    }
    uses
}

/// `[@name="warn"]`, when an attribute tells the element from its like.
fn naming_step(element: &Element) -> String {
    let mut attributes = element.attributes.iter();
    let named = attributes.find(|(name, _)| name == "name" || Role::of(name) == Role::Key);
    named.map_or_else(String::new, |(name, value)| format!("[@{name}=\"{value}\"]"))
}

/// The attribute or child at `name`, or at `child/name`.
fn value_at<'e>(element: &'e Element, path: &str) -> Option<Cow<'e, str>> {
    let (holder, name) = match path.split_once('/') {
        Some((child, name)) => (element.child(child)?, name),
        None => (element, path),
    };
    holder.attribute(name).or(holder.child(name).map(Element::text)).map(Cow::from)
}

fn holds_text(element: &Element) -> bool {
    let has_words = |node: &Node| matches!(node, Node::Text(text) if !text.trim().is_empty());
    let only_inline = element.children().all(|child| listed(INLINE, &child.name));
    element.content.iter().any(has_words) || (element.children().count() == 1 && only_inline)
}

fn shown(element: &Element) -> String {
    let mut text = String::new();
    gather(element, &mut text);
    text.split('\0').map(one_line).collect::<Vec<_>>().join("\n")
}

/// A zero, which no text holds, stands for a line break. Those of the file are only spaces.
fn gather(element: &Element, text: &mut String) {
    for node in &element.content {
        let child = match node {
            Node::Text(words) => {
                text.push_str(&words.replace("\n\n", "\0"));
                continue;
            }
            Node::Element(child) => child,
        };
        match child.name.as_str() {
            name if listed(NATIVE_CODES, name) || Role::of(name) == Role::Note => {}
            name if listed(PLACEHOLDERS, name) => text.push_str(SLOT),
            name if listed(STRIKE_TAGS, name) => {
                text.push_str(struck::OPEN);
                gather(child, text);
                text.push_str(struck::CLOSE);
            }
            "br" | "p" => {
                text.push('\0');
                gather(child, text);
            }
            _ => gather(child, text),
        }
    }
}
