//! A document under review, with everything that the gates may mend it from.

use questline_knowledge::{Note, Source};
use serde_json::Value;

use crate::cursor::Cursor;
use crate::document::{Document, Role, Section};
use crate::figure::Figure;

/// A report that has not passed the gates yet.
pub struct Draft<'a> {
    /// What the gates check and mend.
    pub document: Document,
    /// The declared template: the sections that this report must have, in order, with no content.
    pub outline: Vec<Section>,
    /// The top of each earlier step's output.
    pub outputs: Vec<Cursor<'a, Value>>,
    /// Each source that a step gathered.
    pub sources: Vec<Cursor<'a, Source>>,
    /// Each domain note that a step gathered.
    pub notes: Vec<Cursor<'a, Note>>,
    /// The disclosure that the advisor wrote.
    pub disclosure: Cursor<'a, String>,
}

impl<'a> Draft<'a> {
    pub(crate) fn gathered(&self, id: &str) -> Option<&Cursor<'a, Source>> {
        self.sources.iter().find(|source| source.value()["id"] == id)
    }

    /// Lists the sources that the text cites, and no others.
    pub(crate) fn list_sources(&mut self) {
        let cited = self.document.cited().into_iter().filter_map(|id| self.gathered(id));
        self.document.sources = cited.filter_map(Cursor::read).collect();
    }

    pub(crate) fn output(&self, step: &str) -> Option<&Cursor<'a, Value>> {
        self.outputs.iter().find(|output| output.place.step == step)
    }

    /// What the output holds where this figure says that it came from.
    pub(crate) fn original(&self, figure: &Figure) -> Option<&'a Value> {
        let value = self.output(figure.step)?.place.at(&figure.pointer).value();
        Some(value).filter(|value| !value.is_null())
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
