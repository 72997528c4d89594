//! Each kind of block as HTML.

use super::Page;
use crate::document::{Block, Tile, Tone};
use crate::draw;
use crate::line::Line;
use crate::picture::{Chart, Curves};

pub(super) fn class(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Caution => "caution",
        Tone::Bad => "bad",
        Tone::Unknown => "unknown",
    }
}

impl Page<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        let language = self.document.language;
        if !matches!(block, Block::Quote(_)) {
            self.is_on_timeline = matches!(block, Block::Milestone(_));
        }
        match block {
            Block::Verdict(line, tone) => {
                self.line(&format!("<p class=\"verdict {}\">", class(*tone)), line, "</p>")
            }
            Block::Subheading(line) => self.line("<h3>", line, "</h3>"),
            Block::Remark(line) => self.line("<p class=\"remark\">", line, "</p>"),
            Block::Milestone(line) => self.line("<p class=\"milestone\">", line, "</p>"),
            Block::Claim(line) => self.finding("<p>", line, "</p>"),
            Block::Claims(lines) => {
                self.html += "<ul>";
                lines.iter().for_each(|line| self.finding("<li>", line, "</li>"));
                self.html += "</ul>";
            }
            Block::Ranked(items) => {
                self.html += "<ol class=\"ranked\">";
                for (title, body) in items {
                    self.line("<li><strong>", title, "</strong>");
                    self.finding("<p>", body, "</p></li>");
                }
                self.html += "</ol>";
            }
            Block::Tiles(tiles) => self.tiles(tiles.iter().map(|tile| (tile, None))),
            Block::KeyFigures(figures) => {
                self.tiles(figures.iter().map(|figure| (&figure.tile, figure.trend.as_ref())))
            }
            Block::Table(table) => self.table(table),
            Block::Folded(title, table) => self.folded(title, table),
            Block::Chart(chart) => self.chart(chart),
            Block::Plot(plot) => self.chart(&plot.into()),
            Block::Graph(graph) => {
                self.html += &format!("<figure>{}", draw::graph(graph, language));
                self.line("<figcaption>", &graph.caption, "</figcaption></figure>");
            }
            Block::Quote(quote) => self.quote(quote),
            Block::Passage(passage) => self.passage(passage),
        }
        self.html += "\n";
    }

    /// A line, and links to its evidence.
    fn finding(&mut self, before: &str, line: &Line, after: &str) {
        self.line(before, line, "");
        self.evidence_links(line.figures());
        self.html += after;
    }

    fn tiles<'t>(&mut self, tiles: impl Iterator<Item = (&'t Tile, Option<&'t Curves>)>) {
        self.html += "<dl class=\"tiles\">";
        for (tile, trend) in tiles {
            match self.evidence_for(tile.value.figures().chain(tile.note.figures())).first() {
                Some((id, _)) => {
                    self.wrap("<div><dt><a href=\"#", id, "\">");
                    self.line("", &tile.label, "</a></dt>");
                }
                None => self.line("<div><dt>", &tile.label, "</dt>"),
            }
            self.line("<dd class=\"value\">", &tile.value, "</dd>");
            self.line("<dd>", &tile.note, "</dd>");
            if let Some(trend) = trend {
                let sparkline = draw::sparkline(trend, self.document.language);
                self.html += &format!("<dd class=\"trend\">{sparkline}</dd>");
            }
            self.html += "</div>";
        }
        self.html += "</dl>";
    }

    fn chart(&mut self, chart: &Chart) {
        self.html += "<figure>";
        if !chart.title.0.is_empty() {
            self.line("<p class=\"title\">", &chart.title, "</p>");
        }
        self.html += &draw::chart(chart, self.document.language);
        self.line("<figcaption>", &chart.caption, "");
        self.evidence_links(chart.figures().into_iter().take(1));
        self.html += "</figcaption></figure>";
    }
}
