//! An XML document as a tree whose elements know their lines.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::collector::Collector;
use super::error::{MAX_NESTING, ReadError};
use super::limits;
use super::skip::SkipReason;
use super::split::Lines;

#[derive(Default)]
pub(super) struct Element {
    /// Without its namespace prefix.
    pub(super) name: String,
    /// The line on which its content starts.
    pub(super) line: usize,
    pub(super) attributes: Vec<(String, String)>,
    pub(super) content: Vec<Node>,
}

pub(super) enum Node {
    Text(String),
    Element(Element),
}

impl Element {
    pub(super) fn children(&self) -> impl Iterator<Item = &Element> {
        self.content.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub(super) fn child(&self, name: &str) -> Option<&Element> {
        self.children().find(|child| child.name == name)
    }

    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// The text before its first child.
    pub(super) fn text(&self) -> &str {
        match self.content.first() {
            Some(Node::Text(text)) => text,
            _ => "",
        }
    }

    fn push_text(&mut self, more: &str) {
        match self.content.last_mut() {
            Some(Node::Text(text)) => text.push_str(more),
            _ => self.content.push(Node::Text(more.to_owned())),
        }
    }
}

/// Returns a nameless element that holds the root. Entities that a DTD defines are not expanded.
pub(super) fn parse(text: &str, out: &Collector) -> Result<Element, ReadError> {
    limits::check_xml(text)?;
    let lines = Lines::of(text);
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut current = Element::default();
    let mut open = Vec::new();
    loop {
        let event = reader.read_event();
        let line = lines.at(reader.buffer_position() as usize);
        let invalid = |error: &dyn std::fmt::Display| {
            ReadError::from(SkipReason::InvalidXml { line, cause: error.to_string() })
        };
        match event.map_err(|error| invalid(&error))? {
            Event::Start(_) if open.len() == MAX_NESTING => return Err(ReadError::too_deep()),
            Event::Start(tag) => {
                out.check()?;
                let element = element(&tag, line).map_err(|error| invalid(&error))?;
                open.push(std::mem::replace(&mut current, element));
            }
            Event::End(_) => {
                let parent = open.pop().ok_or_else(|| invalid(&"nothing is open"))?;
                let mut child = std::mem::replace(&mut current, parent);
                child.content.shrink_to_fit();
                child.attributes.shrink_to_fit();
                current.content.push(Node::Element(child));
            }
            Event::Text(text) => current.push_text(&String::from_utf8_lossy(&text)),
            Event::CData(text) => current.push_text(&String::from_utf8_lossy(&text)),
            Event::GeneralRef(name) => {
                current.push_text(&unescape(
                    format!("&{};", String::from_utf8_lossy(&name)).as_bytes(),
                ));
            }
            Event::Eof if open.is_empty() => return Ok(current),
            Event::Eof => return Err(invalid(&format!("<{}> is never closed", current.name))),
            _ => {}
        }
    }
}

fn element(tag: &BytesStart, line: usize) -> Result<Element, quick_xml::Error> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        if attribute.key.as_namespace_binding().is_none() {
            let name = unescape(attribute.key.local_name().as_ref());
            attributes.push((name, unescape(&attribute.value)));
        }
    }
    Ok(Element { name: unescape(tag.local_name().as_ref()), line, attributes, content: Vec::new() })
}

fn unescape(bytes: &[u8]) -> String {
    html_escape::decode_html_entities(&String::from_utf8_lossy(bytes)).into_owned()
}
