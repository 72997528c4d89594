//! An answer as it is put together.

use questline_messages::Language;
use questline_report::{AnswerStatus, Block, Line, ReportAnswer};

/// What can be said, and what cannot.
#[derive(Default)]
pub(crate) struct Reply {
    /// Each has a figure.
    pub findings: Vec<Line>,
    /// How far the findings can be trusted. These take nothing from the status.
    pub notes: Vec<Line>,
    /// What is left unanswered, and what to supply.
    pub shortfalls: Vec<Line>,
    /// Says at the start that it is no whole answer. Empty when it is one.
    pub warning: Line,
    /// How the question was understood.
    pub understood: Line,
}

impl Reply {
    pub(super) fn found(&mut self, line: Line) {
        self.findings.push(line);
    }

    pub(super) fn lacks(&mut self, line: Line) {
        if !self.shortfalls.contains(&line) {
            self.shortfalls.push(line);
        }
    }

    /// What is left out comes first, so that nobody takes a figure for more than it is. `shown` follows the words.
    pub(crate) fn blocks(self, shown: Vec<Block>) -> Vec<Block> {
        let mut blocks = Vec::new();
        let remark = |blocks: &mut Vec<Block>, line: Line| {
            if !line.0.is_empty() {
                blocks.push(Block::Remark(line));
            }
        };
        remark(&mut blocks, self.warning + joined(self.shortfalls));
        blocks.extend(self.findings.into_iter().map(Block::Claim));
        remark(&mut blocks, joined(self.notes));
        blocks.extend(shown);
        remark(&mut blocks, self.understood);
        blocks
    }

    pub(crate) fn for_json(self, language: Language) -> ReportAnswer {
        let status = self.status();
        let whole =
            self.warning + joined(self.shortfalls) + joined(self.findings) + joined(self.notes);
        ReportAnswer::new(status, whole.text(language))
    }

    pub(crate) fn status(&self) -> AnswerStatus {
        if self.findings.is_empty() {
            AnswerStatus::Cannot
        } else if self.shortfalls.is_empty() {
            AnswerStatus::Answered
        } else {
            AnswerStatus::Partly
        }
    }
}

fn joined(lines: Vec<Line>) -> Line {
    lines.into_iter().fold(Line::default(), |all, line| all + line)
}
