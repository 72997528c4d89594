//! Turns a script's lines into passages.

use crate::corpus::branches::Branches;
use crate::corpus::collector::{Collector, Labels};
use crate::corpus::error::ReadError;
use crate::corpus::markup::tidy;
use crate::corpus::passage::Flow;
use crate::corpus::plain::speaker_label;
use crate::corpus::split::LineSpan;
use crate::corpus::struck::Strokes;

/// A line as the player reads it. It may hold the marks of [`crate::corpus::branches`].
pub(super) struct Line {
    pub(super) text: String,
    pub(super) speaker: Option<String>,
    pub(super) flow: Flow,
    /// A compiled story has none.
    pub(super) lines: Option<LineSpan>,
}

impl Line {
    /// A line with no speaker, unless it starts with `Name:`.
    pub(super) fn new(text: String, flow: Flow, number: usize) -> Self {
        Self { text, speaker: None, flow, lines: Some(LineSpan::one(number)) }
    }
}

pub(super) struct Script<'a, 'b> {
    pub(super) out: &'a mut Collector<'b>,
    /// The title of lines that are in no scene.
    file_title: &'a str,
    scene: Option<String>,
    branches: Branches,
    strokes: Strokes,
    /// The last line, which the next may still continue.
    last: Option<Line>,
    written_in_scene: usize,
}

impl<'a, 'b> Script<'a, 'b> {
    pub(super) fn new(file_title: &'a str, out: &'a mut Collector<'b>) -> Self {
        Self {
            out,
            file_title,
            scene: None,
            branches: Branches::default(),
            strokes: Strokes::default(),
            last: None,
            written_in_scene: 0,
        }
    }

    pub(super) fn open_scene(&mut self, name: &str) -> Result<(), ReadError> {
        self.flush()?;
        self.scene = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
        self.branches = Branches::default();
        self.strokes = Strokes::default();
        self.written_in_scene = 0;
        Ok(())
    }

    pub(super) fn add(&mut self, line: Line) -> Result<(), ReadError> {
        self.flush()?;
        self.last = Some(line);
        Ok(())
    }

    /// Joins a line to the one before. A choice is joined to nothing.
    pub(super) fn continue_with(&mut self, line: Line) -> Result<(), ReadError> {
        let joins = |last: &&mut Line| last.flow != Flow::Choice && line.flow != Flow::Choice;
        let Some(last) = self.last.as_mut().filter(joins) else { return self.add(line) };
        last.text.push_str(&line.text);
        last.flow = last.flow.max(line.flow);
        if let Some((span, next)) = last.lines.as_mut().zip(line.lines) {
            span.last = next.last;
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<(), ReadError> {
        let Some(line) = self.last.take() else { return self.out.check() };
        for wording in self.branches.wordings(&line.text) {
            let text = tidy(&wording.text);
            let named = speaker_label(&text).filter(|_| line.speaker.is_none());
            let words = named.map_or(text.as_str(), |name| &text[name.len() + 1..]);
            let least = if wording.is_conditional { Flow::Branch } else { Flow::Main };
            let title = self.scene.as_deref().unwrap_or(self.file_title).replace('_', " ");
            let labels = Labels {
                title: Some(title),
                speaker: named.map(str::to_owned).or_else(|| line.speaker.clone()),
                scene: self.scene.clone(),
                flow: line.flow.max(least),
                ..Labels::default()
            };
            self.written_in_scene += 1;
            let words = self.strokes.carry_into(words);
            self.out.add(&words, &labels, &self.location(line.lines))?;
        }
        Ok(())
    }

    fn location(&self, lines: Option<LineSpan>) -> String {
        let place = match lines {
            Some(lines) => lines.to_string(),
            None => format!("text {}", self.written_in_scene),
        };
        match &self.scene {
            Some(scene) => format!("scene \"{scene}\", {place}"),
            None => place,
        }
    }
}
