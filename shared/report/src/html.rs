//! Writes a document as one HTML file, with no script and nothing to fetch.

use crate::document::{Bar, Block, Document, Plot, Table, Tone};
use crate::figure::Figure;
use crate::graph::{self, Graph};
use crate::line::{Line, Span};
use crate::page::{self, reference, web_address};
use crate::plot;
use crate::quote::Passage;

/// The CSS of a report, light and dark, for other offline pages. Charts also need [`crate::chart::STYLE`].
pub const PAGE_STYLE: &str = include_str!("report.css");

const HEAD: &str = concat!(
    "<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:\">\n",
    "<link rel=\"icon\" href=\"data:,\">\n<style>\n",
    include_str!("report.css"),
    "</style>\n"
);

pub(crate) fn render(document: &Document) -> String {
    let mut page = Page { document, html: String::with_capacity(32_768) };
    page.wrap("<!doctype html>\n<html lang=\"", document.language.code(), "\">\n<head>\n");
    page.html += HEAD;
    page.wrap("<title>", &document.title, "</title>\n</head>\n<body>\n<main>\n");
    page.wrap("<h1>", &document.title, "</h1>\n");
    page.wrap("<p class=\"question\">", &document.question, "</p>\n");
    if let Some((title, limitations)) = &document.banner {
        page.wrap("<aside class=\"banner\"><strong>", title, "</strong><ul>");
        limitations.iter().for_each(|limitation| page.wrap("<li>", limitation, "</li>"));
        page.html += "</ul></aside>\n";
    }
    for section in &document.sections {
        page.wrap("<section id=\"", section.id, "\">");
        page.wrap("<h2>", section.heading, "</h2>\n");
        section.all_blocks().for_each(|block| page.block(block));
        page.html += "</section>\n";
    }
    page.sources();
    page.html + "</main>\n</body>\n</html>\n"
}

struct Page<'a> {
    document: &'a Document,
    html: String,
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

    fn block(&mut self, block: &Block) {
        match block {
            Block::Verdict(line, tone) => self.verdict(line, *tone),
            Block::Subheading(line) => self.line("<h3>", line, "</h3>"),
            Block::Remark(line) => self.line("<p class=\"remark\">", line, "</p>"),
            Block::Claim(line) => self.line("<p>", line, "</p>"),
            Block::Claims(lines) => {
                self.html += "<ul>";
                lines.iter().for_each(|line| self.line("<li>", line, "</li>"));
                self.html += "</ul>";
            }
            Block::Tiles(tiles) => {
                self.html += "<dl class=\"tiles\">";
                for tile in tiles {
                    self.line("<div><dt>", &tile.label, "</dt>");
                    self.line("<dd class=\"value\">", &tile.value, "</dd>");
                    self.line("<dd>", &tile.note, "</dd></div>");
                }
                self.html += "</dl>";
            }
            Block::Ranked(items) => {
                self.html += "<ol class=\"ranked\">";
                for (title, body) in items {
                    self.line("<li><strong>", title, "</strong>");
                    self.line("<p>", body, "</p></li>");
                }
                self.html += "</ol>";
            }
            Block::Table(table) => self.table(table),
            Block::Plot(plot) => self.plot(plot),
            Block::Graph(graph) => self.graph(graph),
            Block::Quote(quote) => {
                self.line("<blockquote><p>", &quote.text, "</p>");
                self.line("<footer>", &quote.linked_credit(), "</footer></blockquote>");
            }
            Block::Passage(passage) => self.passage(passage),
        }
        self.html += "\n";
    }

    fn verdict(&mut self, line: &Line, tone: Tone) {
        let class = match tone {
            Tone::Good => "good",
            Tone::Caution => "caution",
            Tone::Bad => "bad",
            Tone::Unknown => "unknown",
        };
        self.line(&format!("<p class=\"verdict {class}\">"), line, "</p>");
    }

    fn graph(&mut self, graph: &Graph) {
        let language = self.document.language;
        self.wrap("<figure><div role=\"img\" aria-label=\"", &graph.caption.text(language), "\">");
        self.html += &graph::svg(graph, language);
        self.line("</div><figcaption>", &graph.caption, "</figcaption></figure>");
    }

    fn passage(&mut self, Passage { number, credit, text, quote }: &Passage) {
        let start =
            format!("<article class=\"passage\" id=\"passage-{number}\"><header>[P{number}] ");
        self.line(&start, credit, "</header>");
        let text = text.text(self.document.language);
        match text.split_once(quote.as_str()) {
            Some((before, after)) => {
                self.wrap("<p dir=\"auto\">", before, "<mark>");
                self.wrap("", quote, "</mark>");
                self.wrap("", after, "</p></article>");
            }
            None => self.wrap("<p dir=\"auto\">", &text, "</p></article>"),
        }
    }

    fn table(&mut self, table: &Table) {
        let ends =
            table.rows.iter().flat_map(|row| &row.bar).map(|bar| &bar.high).chain(&table.mark);
        let scale = ends.filter_map(Figure::number).fold(f64::MIN_POSITIVE, f64::max) * 1.05;
        self.html += "<div class=\"scroll\"><table><thead><tr>";
        table.head.iter().for_each(|cell| self.line("<th>", cell, "</th>"));
        self.html += "</tr></thead><tbody>";
        for row in &table.rows {
            self.html += "<tr>";
            for (column, cell) in row.cells.iter().enumerate() {
                self.line("<td>", cell, "");
                if let Some(bar) = row.bar.as_ref().filter(|_| column + 1 == row.cells.len()) {
                    self.bar(bar, table.mark.as_ref(), scale);
                }
                self.html += "</td>";
            }
            self.html += "</tr>\n";
        }
        self.html += "</tbody></table></div>";
    }

    fn bar(&mut self, bar: &Bar, mark: Option<&Figure>, scale: f64) {
        let place = |figure: &Figure| figure.number().unwrap_or_default().max(0.0) / scale * 100.0;
        let value = place(&bar.value);
        let low = place(&bar.low);
        let high = place(&bar.high);
        let is_over = mark.is_some_and(|mark| low > place(mark));
        let class = if is_over { "bar over" } else { "bar" };
        self.html += &format!(
            r#"<svg class="{class}" aria-hidden="true"><rect width="{value:.1}%" height="12"/><line x1="{low:.1}%" x2="{high:.1}%" y1="6" y2="6"/>"#
        );
        self.html.extend(
            mark.map(place)
                .map(|x| format!(r#"<line class="mark" x1="{x:.1}%" x2="{x:.1}%" y2="12"/>"#)),
        );
        self.html += "</svg>";
    }

    fn plot(&mut self, plot: &Plot) {
        let language = self.document.language;
        self.wrap("<figure><div role=\"img\" aria-label=\"", &plot.caption.text(language), "\">");
        match plot::svg(plot, language) {
            Some(svg) => self.html += &svg,
            None => self.line("", &Line::unavailable(), ""),
        }
        self.html += "</div><figcaption>";
        for (index, series) in plot.series.iter().enumerate() {
            let (colour, symbol) = plot::legend(index, series.style);
            let key =
                format!("<span class=\"key\"><span style=\"color:{colour}\">{symbol}</span> ");
            self.line(&key, &series.name, "</span>");
        }
        self.line("<p>", &plot.caption, "</p></figcaption></figure>");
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
                    self.wrap("<a rel=\"noreferrer\" href=\"", address, "\">");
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
