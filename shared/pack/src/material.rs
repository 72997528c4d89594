//! What a report is made from.

use questline_core::state::Run;
use questline_knowledge::{Note, Source};
use questline_messages::Language;
use questline_report::{Block, Cursor, Document, Draft, Section, at, background};
use serde_json::Value;

use crate::names::{ADVISOR, EVIDENCE, KNOWLEDGE};
use crate::steps::advice::Advice;
use crate::steps::evidence::Evidence;
use crate::steps::knowledge::Literature;

/// The outputs of the first five steps.
#[derive(Clone)]
#[non_exhaustive]
pub struct Material<'a> {
    /// What the report is about.
    pub object: &'a str,
    /// The run that it reports on.
    pub run: &'a Run,
    /// By step. A step that failed has none.
    pub(crate) outputs: Vec<(&'static str, Option<&'a Value>)>,
}

impl<'a> Material<'a> {
    /// The report's language.
    pub fn language(&self) -> Language {
        self.run.spec.decision.language
    }

    /// The top of a step's output. It holds null when the step failed.
    pub fn output<T>(&self, step: &'static str) -> Cursor<'a, T> {
        let output =
            self.outputs.iter().find(|(name, _)| *name == step).and_then(|(_, output)| *output);
        Cursor::new(step, output, self.language())
    }

    /// The knowledge step's notes or, when it failed, the evidence step's.
    pub fn notes(&self) -> Vec<Cursor<'a, Note>> {
        let literature = self.output::<Literature>(KNOWLEDGE);
        let evidence = self.output::<Evidence>(EVIDENCE);
        let notes =
            if literature.exists() { at!(literature.notes) } else { at!(evidence.method_notes) };
        notes.each().collect()
    }

    /// Each source that a step gathered.
    pub(crate) fn sources(&self) -> Vec<Cursor<'a, Source>> {
        let literature = self.output::<Literature>(KNOWLEDGE);
        let evidence = self.output::<Evidence>(EVIDENCE);
        let lists = [
            at!(literature.citations),
            at!(evidence.authoritative_docs),
            at!(evidence.recent_news),
        ];
        lists.iter().flat_map(Cursor::each).collect()
    }

    /// The section on published work. `further` holds the ids of the further reading, and `gaps` the uncovered topics.
    pub fn background(
        &self,
        further: &Cursor<Vec<String>>,
        gaps: &Cursor<Vec<String>>,
    ) -> Vec<Block> {
        let literature = self.output::<Literature>(KNOWLEDGE);
        let evidence = self.output::<Evidence>(EVIDENCE);
        background(
            &self.notes(),
            &at!(evidence.recent_news),
            &at!(literature.citations),
            further,
            gaps,
        )
    }

    /// A draft with these sections. `kind` names the report, as in "Matchmaking audit".
    pub fn draft(&self, kind: &str, sections: Vec<Section>) -> Draft<'a> {
        let advice = self.output::<Advice>(ADVISOR);
        let outline = sections.iter().map(Section::emptied).collect();
        let document = Document {
            language: self.language(),
            title: format!("{kind}: {}", self.object),
            question: self.run.spec.request.query.clone(),
            sections,
            ..Document::default()
        };
        Draft {
            document,
            outline,
            outputs: self.outputs.iter().map(|(step, _)| self.output(step)).collect(),
            sources: self.sources(),
            notes: self.notes(),
            disclosure: at!(advice.disclosure),
        }
    }
}
