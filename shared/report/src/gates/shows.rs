//! A pack's gate that asks a section for its key figures.

use questline_core::gate::Gate;
use questline_core::manifest::GateManifest;
use questline_messages::Message;

use crate::document::Block;
use crate::draft::Draft;
use crate::figure::Figure;
use crate::line::{Line, Span};

/// Holds when a section shows each figure or, where the step has none, says DATA UNAVAILABLE. `T` is the step's output.
pub struct Shows<T: 'static> {
    /// Such as `G1`.
    pub id: &'static str,
    /// For the manifest.
    pub description: &'static str,
    /// The section's id.
    pub section: &'static str,
    /// The step that gives the figures.
    pub step: &'static str,
    /// One message for each figure, with that figure as its slot. A fix adds the message.
    pub figures: &'static [Message<T>],
}

impl<T> Shows<T> {
    /// The gate as a manifest lists it.
    pub fn manifest(&self) -> GateManifest {
        GateManifest { id: self.id, description: self.description }
    }

    /// The message with its figure, or DATA UNAVAILABLE alone.
    fn line(&self, message: Message<T>, draft: &Draft) -> Line {
        let line = draft.output(self.step).map(|output| output.viewed_as().say(message));
        let has_figure = |line: &Line| line.figures().any(|figure| !figure.value.is_null());
        line.filter(has_figure).unwrap_or_else(Line::unavailable)
    }

    fn is_shown(&self, wanted: Option<&Figure>, draft: &Draft) -> bool {
        let section = draft.document.sections.iter().filter(|section| section.id == self.section);
        let mut spans = section.flat_map(|section| section.lines()).flat_map(|line| &line.0);
        spans.any(|span| match (span, wanted) {
            (Span::Figure(shown), Some(wanted)) => {
                shown.step == wanted.step && shown.pointer == wanted.pointer
            }
            (Span::Unavailable, None) => true,
            _ => false,
        })
    }

    /// The first line that the section lacks.
    fn missing(&self, draft: &Draft) -> Option<Line> {
        let mut lines = self.figures.iter().map(|message| self.line(*message, draft));
        lines.find(|line| !self.is_shown(line.figures().next(), draft))
    }
}

impl<T> Gate<Draft<'_>> for Shows<T> {
    fn id(&self) -> &'static str {
        self.id
    }

    fn check(&self, draft: &Draft) -> Result<(), String> {
        match self.missing(draft) {
            Some(line) => Err(format!(
                "the section {} lacks \"{}\"",
                self.section,
                line.text(draft.document.language)
            )),
            None => Ok(()),
        }
    }

    fn fix(&self, draft: &mut Draft) {
        while let Some(line) = self.missing(draft)
            && let Some(section) = draft.section(|section| section.id == self.section)
        {
            section.blocks.push(Block::Claim(line));
        }
    }
}
