//! The section that says how each file was read.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, Section, at};

use crate::findings::{Analysis, FileRead};
use crate::log::{DROP_REASONS, Format, Layout, TimeSpelling, WARNINGS};

messages! {
    mod text = "files";
    file: FileRead,
    dropped: u64,
    format: enum Format,
    layout: enum Layout,
    time_spelling: enum TimeSpelling,
}

pub(super) fn write(analysis: &Cursor<Analysis>, section: &mut Section) {
    for file in [at!(analysis.log), at!(analysis.tickets)] {
        if file.exists() {
            write_file(&file, section);
        }
    }
}

fn write_file(file: &Cursor<FileRead>, section: &mut Section) {
    let format = at!(file.reading.format).label(text::format::LABELS);
    let layout = at!(file.reading.layout).label(text::layout::LABELS);
    let shape = file.say(text::file::READ_AS) + format + layout;
    section.blocks.push(Block::Claim(shape + file.say(text::file::ROWS)));

    let facts = facts(file);
    if !facts.is_empty() {
        section.blocks.push(Block::Claims(facts));
    }
    for warning in warnings(file) {
        section.blocks.push(Block::Remark(file.say(text::WARNING) + warning));
    }
    let mut rows = Vec::new();
    for (field, columns) in at!(file.reading.columns).entries() {
        rows.push(vec![Line::term(field.to_owned()), columns.plain()]);
    }
    section.detail.push(Block::Table(file.table(&[text::FIELD, text::COLUMN], rows)));
}

fn facts(file: &Cursor<FileRead>) -> Vec<Line> {
    let mut facts = Vec::new();
    if !at!(file.reading.presets).is_empty() {
        facts.push(file.say(text::file::PRESETS));
    }
    if at!(file.reading.files).read() > Some(1) {
        facts.push(file.say(text::file::SEVERAL_FILES));
    }
    if at!(file.reading.query).exists() {
        facts.push(file.say(text::file::QUERY));
    }
    if at!(file.period).exists() {
        let spelling = at!(file.reading.time_spelling).label(text::time_spelling::LABELS);
        facts.push(file.say(text::file::PERIOD) + spelling);
    }
    if !at!(file.reading.ignored_columns).is_empty() {
        facts.push(file.say(text::file::UNUSED_COLUMNS));
    }
    if !at!(file.reading.columns_not_kept).is_empty() {
        facts.push(file.say(text::file::COLUMNS_NOT_KEPT));
    }
    for (reason, rows) in at!(file.reading.dropped).entries() {
        facts.push(rows.label_of(DROP_REASONS, reason) + rows.say(text::dropped::ROWS));
    }
    facts
}

pub(super) fn warnings(file: &Cursor<FileRead>) -> Vec<Line> {
    at!(file.reading.warnings).each().map(|warning| warning.label(WARNINGS)).collect()
}
