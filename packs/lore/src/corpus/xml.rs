//! XML string tables: Android, XLIFF, .resx, TMX, and whatever a game made up.

use foldhash::HashMap;

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::markup::{listed, one_line};
use super::record::{self, Field, Role};
use super::wiki;
use super::xml_tree::{self, Element, Node};

/// Headers, and notes for translators.
const UNSEEN: &str = "resheader schema assembly metadata context-group alt-trans seg-source prop";
/// XLIFF and TMX keep the original's formatting codes in these.
const NATIVE_CODES: &str = "bpt ept ph it";
const INLINE: &str = "b i u em strong font span color g x pc mrk br bpt ept ph it";
const TRANSLATION_UNITS: &str = "trans-unit unit segment tu tuv";

pub(super) fn read(text: &str, out: &mut Collector) -> Result<(), ReadError> {
    let document = xml_tree::parse(text, out)?;
    if document.child("html").is_some() {
        return super::html::read(text, "", out);
    }
    if let Some(dump) = document.child("mediawiki") {
        return wiki::read_dump(dump, out);
    }
    document.children().try_for_each(|root| walk(root, "", &Labels::default(), out))
}

fn walk(
    element: &Element,
    parent: &str,
    outer: &Labels,
    out: &mut Collector,
) -> Result<(), ReadError> {
    let path = format!("{parent}/{}", element.name);
    let named =
        element.attributes.iter().find(|(name, _)| name == "name" || Role::of(name) == Role::Key);
    let step = named.map_or_else(String::new, |(name, value)| format!("[@{name}=\"{value}\"]"));
    let location = format!("line {}, {path}{step}", element.line);
    let is_text = holds_text(element);

    let mut fields = Vec::new();
    for (name, value) in &element.attributes {
        let role = Role::of(name);
        // Beside a text, or in a translation file, other short attributes are settings.
        let is_setting =
            is_text || parent.is_empty() || path.starts_with("/xliff") || path.starts_with("/tmx");
        if role != Role::Other || !is_setting || record::is_prose(value) {
            fields.push(Field::new(name, role, value, format!("{location}/@{name}")));
        }
    }
    let mut nested = Vec::new();
    if is_text {
        fields.push(Field::new(&element.name, Role::Text, &shown(element), location.clone()));
    } else {
        let mut uses: HashMap<&str, usize> = HashMap::default();
        element.children().for_each(|child| *uses.entry(&child.name).or_default() += 1);
        for child in element.children() {
            let role = role_in(element, child);
            let is_field = holds_text(child)
                && uses[child.name.as_str()] == 1
                && child.attributes.iter().all(|(name, _)| Role::of(name) == Role::Unseen);
            if is_field {
                let location = format!("line {}, {path}{step}/{}", child.line, child.name);
                fields.push(Field::new(&child.name, role, &shown(child), location));
            } else if role != Role::Unseen {
                nested.push(child);
            }
        }
    }
    let labels = record::add(&fields, outer, &location, out)?;
    nested.into_iter().try_for_each(|child| walk(child, &path, &labels, out))
}

fn role_in(parent: &Element, child: &Element) -> Role {
    match child.name.as_str() {
        name if listed(UNSEEN, name) => Role::Unseen,
        "source" | "target" if listed(TRANSLATION_UNITS, &parent.name) => Role::Text,
        "note" | "notes" if listed(TRANSLATION_UNITS, &parent.name) => Role::Unseen,
        name => match Role::of(name) {
            // <context> and <language> may wrap the whole table.
            Role::Unseen if !holds_text(child) => Role::Other,
            role => role,
        },
    }
}

fn holds_text(element: &Element) -> bool {
    let has_words = |node: &Node| matches!(node, Node::Text(text) if !text.trim().is_empty());
    let only_inline = element.children().all(|child| listed(INLINE, &child.name));
    element.content.iter().any(has_words) || (element.children().count() == 1 && only_inline)
}

fn shown(element: &Element) -> String {
    fn gather(element: &Element, lines: &mut Vec<String>) {
        for node in &element.content {
            match (node, lines.last_mut()) {
                (Node::Text(text), Some(line)) => line.push_str(text),
                (Node::Element(child), _) if listed("br p", &child.name) => {
                    lines.push(String::new());
                    gather(child, lines);
                }
                (Node::Element(child), _) if !listed(NATIVE_CODES, &child.name) => {
                    gather(child, lines)
                }
                _ => {}
            }
        }
    }
    let mut lines = vec![String::new()];
    gather(element, &mut lines);
    lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
}
