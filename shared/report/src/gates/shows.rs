//! A pack's gate that asks a section for its key figures.

use questline_core::gate::Gate;

use crate::{Block, Draft, Line, Span};

/// Holds when a section shows each figure or, where the step has none, says DATA UNAVAILABLE.
pub struct Shows {
    pub id: &'static str,
    pub description: &'static str,
    pub section: &'static str,
    pub step: &'static str,
    /// For each figure: its JSON pointer, and the English and Vietnamese wording with which a fix shows it.
    pub figures: &'static [(&'static str, &'static str, &'static str)],
}

impl Shows {
    fn is_shown(&self, pointer: &str, draft: &Draft) -> bool {
        let is_known = draft.output(self.step).is_some_and(|output| output.has(pointer));
        let section = draft.document.sections.iter().filter(|section| section.id == self.section);
        section.flat_map(|section| section.lines()).flat_map(|line| &line.0).any(
            |span| match span {
                Span::Figure(figure) => {
                    is_known && figure.step == self.step && figure.pointer == pointer
                }
                Span::Unavailable => !is_known,
                _ => false,
            },
        )
    }
}

impl Gate<Draft<'_>> for Shows {
    fn id(&self) -> &'static str {
        self.id
    }

    fn check(&self, draft: &Draft) -> Result<(), String> {
        match self.figures.iter().find(|(pointer, ..)| !self.is_shown(pointer, draft)) {
            Some((pointer, ..)) => Err(format!(
                "the section {} neither shows {pointer} nor marks it as unavailable",
                self.section
            )),
            None => Ok(()),
        }
    }

    fn fix(&self, draft: &mut Draft) {
        for (pointer, english, vietnamese) in self.figures {
            if self.is_shown(pointer, draft) {
                continue;
            }
            let output = draft.output(self.step).filter(|output| output.has(pointer));
            let line = output.map_or_else(Line::unavailable, |output| {
                output.at(pointer).say(english, vietnamese)
            });
            if let Some(section) = draft.section(|section| section.id == self.section) {
                section.blocks.push(Block::Claim(line));
            }
        }
    }
}
