//! Writes a document as one HTML file, with no script and nothing to fetch.

mod blocks;
mod quotes;
mod table;

use crate::chart;
use crate::document::{Block, Document, Section};
use crate::figure::Figure;
use crate::line::{Line, Span};
use crate::page::{self, reference, web_address};

/// The CSS of a report, light and dark, for other offline pages. Charts also need [`chart::STYLE`].
pub const PAGE_STYLE: &str = include_str!("../report.css");

const HEAD: &str = concat!(
    "<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n",
    "<link rel=\"icon\" href=\"data:,\">\n",
);

pub(crate) fn render(document: &Document) -> String {
    let html = String::with_capacity(65_536);
    let mut page = Page { document, html, links_evidence: false, is_on_timeline: false };
    page.wrap("<!doctype html>\n<html lang=\"", document.language.code(), "\">\n<head>\n");
    page.html.extend([HEAD, "<style>\n", PAGE_STYLE, chart::STYLE, "</style>\n"]);
    page.wrap("<title>", &document.title, "</title>\n</head>\n<body>\n<main class=\"report\">\n");
    page.header();
    for (position, section) in document.sections.iter().enumerate() {
        page.section(section);
        // On a narrow screen the answer comes before the contents.
        if position == 0 {
            page.contents();
        }
    }
    page.sources();
    page.html + "</main>\n</body>\n</html>\n"
}

struct Page<'a> {
    document: &'a Document,
    html: String,
    /// The section being written is not itself evidence, so its findings link to theirs.
    links_evidence: bool,
    /// The last block that was no quote was a date.
    is_on_timeline: bool,
}

impl Page<'_> {
    fn wrap(&mut self, before: &str, text: &str, after: &str) {
        self.html += before;
        html_escape::encode_double_quoted_attribute_to_string(text, &mut self.html);
        self.html += after;
    }

    fn line(&mut self, before: &str, line: &Line, after: &str) {
        self.html += before;
        for span in &line.0 {
            let text = span.text(self.document.language);
            match span {
                Span::Cite(id) => {
                    let link = |number| {
                        format!(" <a class=\"cite\" href=\"#source-{number}\">[{number}]</a>")
                    };
                    self.html.extend(self.document.source_number(id).map(link));
                }
                Span::Passage(number) => self.wrap(
                    &format!("<a class=\"cite\" href=\"#passage-{number}\">"),
                    &text,
                    "</a>",
                ),
                Span::Unavailable => self.wrap("<span class=\"unavailable\">", &text, "</span>"),
                // Isolated, so that a right-to-left name cannot reorder the figures beside it.
                Span::Figure(figure) if figure.value.is_string() => {
                    self.wrap("<bdi>", &text, "</bdi>")
                }
                _ => self.wrap("", &text, ""),
            }
        }
        self.html += after;
    }

    fn header(&mut self) {
        let document = self.document;
        self.wrap("<header><div><h1>", &document.title, "</h1>\n");
        self.wrap("<p class=\"question\">", &document.question, "</p></div>\n");
        let verdict = document.sections.iter().find_map(|section| {
            section.all_blocks().find_map(|block| match block {
                Block::Verdict(line, tone) => Some((section, line, *tone)),
                _ => None,
            })
        });
        // Key figures that are kept off the first screen do not answer the question, and nor does their verdict.
        let mut later = document.sections.iter().skip(1).flat_map(Section::all_blocks);
        let is_beside_the_point = later.any(|block| matches!(block, Block::KeyFigures(_)));
        if let Some((section, line, tone)) = verdict.filter(|_| !is_beside_the_point) {
            let start = format!("<a class=\"badge {}\" href=\"#", blocks::class(tone));
            self.wrap(&start, section.id, "\">");
            self.wrap("<small>", section.heading, "</small> ");
            self.wrap("", &line.text(document.language), "</a>");
        }
        self.html += "</header>\n";
        if let Some((title, limitations)) = &document.banner {
            self.wrap("<aside class=\"banner\"><strong>", title, "</strong><ul>");
            limitations.iter().for_each(|limitation| self.wrap("<li>", limitation, "</li>"));
            self.html += "</ul></aside>\n";
        }
    }

    fn section(&mut self, section: &Section) {
        self.links_evidence = section.explains.is_empty();
        self.is_on_timeline = false;
        self.wrap("<section id=\"", section.id, "\">");
        self.wrap("<h2>", section.heading, "</h2>\n");
        section.all_blocks().for_each(|block| self.block(block));
        self.html += "</section>\n";
    }

    fn contents(&mut self) {
        let Document { language, sections, sources, .. } = self.document;
        let title = page::text::CONTENTS.get(*language);
        self.wrap("<nav aria-label=\"", title, "\">");
        self.wrap("<strong>", title, "</strong><ol>");
        let last = sources.first().map(|_| ("sources", page::text::SOURCES.get(*language)));
        for (id, heading) in
            sections.iter().map(|section| (section.id, section.heading)).chain(last)
        {
            self.wrap("<li><a href=\"#", id, "\">");
            self.wrap("", heading, "</a></li>");
        }
        self.html += "</ol></nav>\n";
    }

    /// The sections that are the evidence for these figures.
    fn evidence_for<'f>(
        &self,
        figures: impl Iterator<Item = &'f Figure>,
    ) -> Vec<(&'static str, &'static str)> {
        let pointers: Vec<_> = figures.map(|figure| figure.pointer.as_str()).collect();
        let is_shown = |start: &&str| pointers.iter().any(|pointer| pointer.starts_with(start));
        let sections = self.document.sections.iter().filter(|_| self.links_evidence);
        let explaining = sections.filter(|section| section.explains.iter().any(is_shown));
        explaining.map(|section| (section.id, section.heading)).collect()
    }

    fn evidence_links<'f>(&mut self, figures: impl Iterator<Item = &'f Figure>) {
        for (id, heading) in self.evidence_for(figures) {
            self.wrap(" <a class=\"evidence\" href=\"#", id, "\">");
            self.wrap(page::text::EVIDENCE.get(self.document.language), heading, "</a>");
        }
    }

    fn sources(&mut self) {
        let document = self.document;
        if document.sources.is_empty() {
            return;
        }
        let heading = page::text::SOURCES.get(document.language);
        self.wrap("<section id=\"sources\"><h2>", heading, "</h2><ol>\n");
        for (index, source) in document.sources.iter().enumerate() {
            self.wrap(&format!("<li id=\"source-{}\">", index + 1), &reference(source), " ");
            match web_address(source) {
                Some(address) => {
                    self.wrap("<a target=\"_blank\" rel=\"noreferrer\" href=\"", address, "\">");
                    self.wrap("", address, "</a>");
                }
                None => self.wrap("", &source.doi_or_url, ""),
            }
            self.wrap(
                " <span class=\"tier\">",
                source.tier.describe(document.language),
                "</span></li>\n",
            );
        }
        self.html += "</ol></section>\n";
    }
}
