//! The section on published work and the title's news.

use questline_knowledge::{Note, Source};
use questline_messages::messages;

use crate::at;
use crate::cursor::Cursor;
use crate::document::Block;
use crate::line::Line;

messages! {
    mod text = "background";
    gaps: Vec<String>,
    source: Source,
    note: Note,
}

/// `further` lists ids among the knowledge step's `citations`, and `gaps` its uncovered topics.
pub fn background(
    notes: &[Cursor<Note>],
    news: &Cursor<Vec<Source>>,
    citations: &Cursor<Vec<Source>>,
    further: &Cursor<Vec<String>>,
    gaps: &Cursor<Vec<String>>,
) -> Vec<Block> {
    let is_further =
        |source: &Cursor<Source>| further.each().any(|id| id.str() == at!(source.id).str());
    let news_items: Vec<_> = news.each().map(name).collect();
    let further_reading = citations.each().filter(is_further).map(name).collect();

    let mut blocks = vec![Block::Claims(notes.iter().map(quote_note).collect())];
    for (heading, sources) in [(text::NEWS, news_items), (text::FURTHER_READING, further_reading)] {
        if !sources.is_empty() {
            blocks.push(Block::Subheading(gaps.say(heading)));
            blocks.push(Block::Claims(sources));
        }
    }
    if !gaps.is_empty() {
        blocks.push(Block::Remark(gaps.say(text::gaps::UNCOVERED)));
    }
    blocks
}

/// What a note's sources found, with their cites.
pub(crate) fn quote_note(note: &Cursor<Note>) -> Line {
    let sources = at!(note.sources).each().map(|id| id.str());
    note.say(text::note::FINDING).citing(sources)
}

/// Names a source, and says nothing of what it holds.
fn name(source: Cursor<Source>) -> Line {
    let has_date = at!(source.published).exists();
    let message = if has_date { text::source::DATED } else { text::source::WITH_YEAR };
    source.say(message).citing([at!(source.id).str()])
}
