//! A document under review, with everything that the gates may mend it from.

use serde::Deserialize;
use serde_json::Value;

use crate::cursor::Cursor;
use crate::document::{Document, Line, Role, Section};
use crate::figure::Figure;
use questline_knowledge::Source;

pub struct Draft<'a> {
    pub document: Document,
    /// The declared template: the sections that this report must have, in order, with no content.
    pub outline: Vec<Section>,
    /// The top of each earlier step's output.
    pub outputs: Vec<Cursor<'a>>,
    /// Each source that a step gathered.
    pub sources: Vec<Cursor<'a>>,
    /// Each domain note that a step gathered.
    pub notes: Vec<Cursor<'a>>,
    /// The disclosure that the advisor wrote.
    pub disclosure: Cursor<'a>,
}

impl<'a> Draft<'a> {
    /// What a note's sources found, with their cites.
    pub(crate) fn quote_note(note: &Cursor) -> Line {
        let sources = note.each("sources").map(|id| id.str(""));
        note.show("{title:prose}. {text:prose}").citing(sources)
    }

    pub(crate) fn gathered(&self, id: &str) -> Option<&'a Value> {
        self.sources.iter().map(Cursor::value).find(|source| source["id"] == id)
    }

    /// Lists the sources that the text cites, and no others.
    pub(crate) fn list_sources(&mut self) {
        let cited = self.document.cited().into_iter().filter_map(|id| self.gathered(id));
        self.document.sources =
            cited.filter_map(|source| Source::deserialize(source).ok()).collect();
    }

    pub(crate) fn output(&self, step: &str) -> Option<&Cursor<'a>> {
        self.outputs.iter().find(|output| output.step() == step)
    }

    /// What the output holds where this figure says that it came from.
    pub(crate) fn original(&self, figure: &Figure) -> Option<&'a Value> {
        let value = super::cursor::resolve(self.output(figure.step)?.value(), &figure.pointer);
        value.filter(|value| !value.is_null())
    }

    pub(crate) fn traces(&self, figure: &Figure) -> bool {
        self.original(figure) == Some(&figure.value)
    }

    /// The document's section that `is_wanted`. A missing one is added, empty, if the outline declares it.
    pub(crate) fn section(&mut self, is_wanted: impl Fn(&Section) -> bool) -> Option<&mut Section> {
        let sections = &mut self.document.sections;
        if !sections.iter().any(&is_wanted) {
            sections.extend(self.outline.iter().find(|section| is_wanted(section)).cloned());
        }
        sections.iter_mut().find(|section| is_wanted(section))
    }

    pub(crate) fn position(&self, role: Role) -> Option<usize> {
        self.document.sections.iter().position(|section| section.role == role)
    }
}
