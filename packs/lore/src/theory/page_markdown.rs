//! Writes the page of a character, place or item as Markdown.

use questline_messages::Language;
use questline_report::markdown_text;

use super::page::EntityPage;
use crate::retrieval::Hit;
use crate::text::names::words::page as words;

impl EntityPage {
    /// The page for a reader.
    pub fn markdown(&self, language: Language) -> String {
        let mut blocks = vec![format!("# {}", markdown_text(&self.name))];
        let listed = |names: &[String]| markdown_text(&names.join(", "));
        if !self.aliases.is_empty() {
            blocks.push(words::Aliases { names: &listed(&self.aliases) }.text(language));
        }
        if !self.see_also.is_empty() {
            blocks.push(words::SeeAlso { names: &listed(&self.see_also) }.text(language));
        }
        let counts = words::Counts { canon: &self.canon_passages, other: &self.other_passages };
        blocks.push(format!("{} {}", counts.text(language), words::CAVEAT.get(language)));

        let statements = self.statements.iter().map(|hit| format!("- {}", cited(hit))).collect();
        let mut relations = Vec::new();
        for relation in &self.relations {
            relations.push(format!("- **{}**", markdown_text(&relation.name)));
            relations.extend(relation.quotes.iter().map(|hit| format!("  - {}", cited(hit))));
        }
        let mut events = Vec::new();
        for event in &self.timeline {
            events.push(format!(
                "- **{}**: {}",
                markdown_text(&event.when),
                cited(&event.evidence)
            ));
        }
        let sections = [
            (words::STATEMENTS, statements),
            (words::RELATIONS, relations),
            (words::TIMELINE, events),
        ];
        for (heading, lines) in sections {
            blocks.push(format!("## {}", heading.get(language)));
            blocks.push(if lines.is_empty() {
                words::NOTHING.get(language).to_owned()
            } else {
                lines.join("\n")
            });
        }
        blocks.join("\n\n") + "\n"
    }
}

fn cited(hit: &Hit) -> String {
    let speaker = hit.speaker.as_ref().map_or_else(String::new, |name| format!("{name}; "));
    markdown_text(&format!("“{}” ({speaker}{}, {})", hit.quote, hit.source, hit.location))
}
