//! Builds passages from a page's headings, paragraphs and lists.

use super::collector::{Collector, Labels};
use super::error::ReadError;
use super::markup::{listed, one_line};
use super::split::{LineSpan, MAX_PASSAGE_BYTES};
use super::struck::Strokes;

/// Sections that a wiki fills by itself.
const APPENDICES: &str = "references notes gallery navigation contents";

struct Heading {
    level: usize,
    text: String,
    lines: LineSpan,
    has_text: bool,
    notice: Option<String>,
}

pub(super) struct Page<'a, 'b> {
    pub(super) out: &'a mut Collector<'b>,
    pub(super) title: String,
    /// Set when the file holds many pages, so that locations and ids must name this one.
    pub(super) name_in_file: Option<String>,
    /// What locations count, where it is not lines.
    pub(super) unit: Option<&'static str>,
    strokes: Strokes,
    headings: Vec<Heading>,
    notice: Option<String>,
    /// The passage that is being filled.
    text: String,
    lines: LineSpan,
    takes_items: bool,
    written: usize,
}

impl<'a, 'b> Page<'a, 'b> {
    pub(super) fn new(title: &str, out: &'a mut Collector<'b>) -> Self {
        Self {
            out,
            title: title.to_owned(),
            name_in_file: None,
            unit: None,
            strokes: Strokes::default(),
            headings: Vec::new(),
            notice: None,
            text: String::new(),
            lines: LineSpan::default(),
            takes_items: false,
            written: 0,
        }
    }

    pub(super) fn heading(
        &mut self,
        level: usize,
        text: &str,
        lines: LineSpan,
    ) -> Result<(), ReadError> {
        self.close_sections(level)?;
        let text = Strokes::default().spell_out(&self.strokes.carry_into(text));
        self.headings.push(Heading {
            level,
            text: one_line(&text),
            lines,
            has_text: false,
            notice: None,
        });
        Ok(())
    }

    /// Adds a notice such as "Non-canon" to the titles in the current section, where readers and stances see it.
    pub(super) fn add_notice(&mut self, notice: String) {
        match self.headings.last_mut() {
            Some(heading) => heading.notice = Some(notice),
            None => self.notice = Some(notice),
        }
    }

    pub(super) fn paragraph(&mut self, text: &str, lines: LineSpan) -> Result<(), ReadError> {
        if text.trim().is_empty() {
            return Ok(());
        }
        self.flush()?;
        self.item(text, lines)?;
        // A list makes little sense without the line that introduces it.
        self.takes_items = text.trim_end().ends_with(':');
        Ok(())
    }

    /// A list item or a table row. Neighbours share a passage while there is room.
    pub(super) fn item(&mut self, text: &str, lines: LineSpan) -> Result<(), ReadError> {
        let text = text.trim();
        if text.is_empty() {
            return Ok(());
        }
        if !self.takes_items || self.text.len() + text.len() >= MAX_PASSAGE_BYTES {
            self.flush()?;
        }
        if self.text.is_empty() {
            self.lines = lines;
        } else {
            self.text.push('\n');
        }
        self.text.push_str(text);
        self.lines.last = lines.last;
        self.takes_items = true;
        Ok(())
    }

    /// A passage of its own, such as a quotation or a footnote.
    pub(super) fn aside(
        &mut self,
        text: &str,
        speaker: Option<&str>,
        lines: LineSpan,
    ) -> Result<(), ReadError> {
        self.flush()?;
        self.write(text, speaker, lines, false)
    }

    /// A passage of its own that may be code, and so confirms nothing.
    pub(super) fn code(&mut self, text: &str, lines: LineSpan) -> Result<(), ReadError> {
        self.flush()?;
        self.write(text, None, lines, true)
    }

    pub(super) fn flush(&mut self) -> Result<(), ReadError> {
        let text = std::mem::take(&mut self.text);
        self.write(&text, None, self.lines, false)
    }

    pub(super) fn finish(mut self) -> Result<(), ReadError> {
        self.close_sections(0)
    }

    fn close_sections(&mut self, level: usize) -> Result<(), ReadError> {
        self.flush()?;
        while let Some(heading) = self.headings.pop_if(|heading| heading.level >= level) {
            // With nothing under it, the heading itself may be the message.
            if !heading.has_text && !listed(APPENDICES, &heading.text.to_lowercase()) {
                self.write(&heading.text, None, heading.lines, false)?;
            }
        }
        Ok(())
    }

    fn write(
        &mut self,
        text: &str,
        speaker: Option<&str>,
        lines: LineSpan,
        looks_like_code: bool,
    ) -> Result<(), ReadError> {
        if text.is_empty() {
            return Ok(());
        }
        self.written += 1;
        self.headings.iter_mut().for_each(|heading| heading.has_text = true);
        let sections = self.headings.iter().map(|heading| heading.text.as_str());
        let sections: Vec<_> = sections.filter(|s| !s.is_empty() && *s != self.title).collect();
        let page = self.name_in_file.as_ref();
        let mut location = page.map_or_else(String::new, |page| format!("page \"{page}\", "));
        let mut title = self.title.clone();
        if let Some(innermost) = sections.last() {
            location += &format!("section \"{}\", ", sections.join(" > "));
            title = format!("{title}: {innermost}");
        }
        let notices = self.headings.iter().map(|heading| &heading.notice).chain([&self.notice]);
        if let Some(notice) = notices.flatten().next() {
            title += &format!(" ({notice})");
        }
        let labels = Labels {
            key: page.map(|page| format!("{page}/{}", self.written)),
            title: Some(title),
            speaker: speaker.map(str::to_owned),
            looks_like_code,
            ..Labels::default()
        };
        location += &lines.to_string().replacen("line", self.unit.unwrap_or("line"), 1);
        self.out.add(&self.strokes.carry_into(text), &labels, &location)
    }
}

/// A named value as one line: `born: 1203`.
pub(super) fn fact(name: &str, value: &str) -> String {
    match name.trim().trim_end_matches(':') {
        "" => value.to_owned(),
        name => format!("{}: {value}", name.replace('_', " ")),
    }
}
