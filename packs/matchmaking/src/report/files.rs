//! The section that says how each file was read.

use questline_core::request::Language;
use questline_report::{Block, Cursor, Line, Section};

use crate::labels;

pub(super) fn write(analysis: &Cursor, section: &mut Section) {
    for file in ["log", "tickets"].map(|role| analysis.at(role)).iter().filter(|file| file.has(""))
    {
        let reading = file.at("reading");
        section.blocks.push(Block::Claim(
            file.say("{name} was read as", "Tệp {name} được đọc dưới dạng")
                + labels::line(labels::FORMATS, &reading, "format")
                + labels::line(labels::LAYOUTS, &reading, "layout")
                + file.say(
                    "It has {reading/rows} rows, of which {dropped_rows} were left out.",
                    "Tệp có {reading/rows} dòng, trong đó {dropped_rows} dòng bị loại.",
                ),
        ));
        let facts: Vec<_> = facts(file).into_iter().chain(dropped(&reading)).collect();
        section.blocks.extend((!facts.is_empty()).then_some(Block::Claims(facts)));
        section.blocks.extend(
            warnings(file)
                .into_iter()
                .map(|warning| Block::Remark(file.say("Warning:", "Cảnh báo:") + warning)),
        );
        let columns = reading.at("columns");
        let row = |field: &str| vec![Line::term(field.to_owned()), columns.at(field).show("{}")];
        let head = [("Field", "Trường"), ("Column", "Cột")];
        section.detail.push(Block::Table(file.table(&head, keys(&columns).map(row))));
    }
}

fn keys<'a>(object: &Cursor<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    object.value().as_object().into_iter().flat_map(|fields| fields.keys().map(String::as_str))
}

fn facts(file: &Cursor) -> Vec<Line> {
    let mut facts = Vec::new();
    if file.has("period") {
        let period = file.say(
            "It runs from {period/0:date} to {period/1:date}. Times were read as:",
            "Tệp kéo dài từ {period/0:date} đến {period/1:date}. Cách đọc thời gian:",
        );
        facts.push(period + labels::line(labels::TIME_SPELLINGS, file, "reading/time_spelling"));
    }
    if file.has("reading/ignored_columns/0") {
        facts.push(file.say(
            "Columns not used: {reading/ignored_columns}",
            "Các cột không dùng: {reading/ignored_columns}",
        ));
    }
    facts
}

fn dropped(reading: &Cursor) -> Vec<Line> {
    let dropped = reading.at("dropped");
    let line = |reason| {
        labels::of_name(labels::DROP_REASONS, &dropped, reason)
            + dropped.at(reason).say("— rows left out: {}", "— số dòng bị loại: {}")
    };
    keys(&dropped).map(line).collect()
}

pub(super) fn warnings(file: &Cursor) -> Vec<Line> {
    let word = |(warning, message): (Cursor, Cursor)| {
        let translated =
            labels::WARNINGS_IN_VIETNAMESE.iter().find(|(kind, _)| *kind == warning.str("kind"));
        match translated.filter(|_| file.language() == Language::Vi) {
            Some((_, wording)) => warning.show(wording),
            None => message.show("{}"),
        }
    };
    file.each("reading/warnings").zip(file.each("messages")).map(word).collect()
}
