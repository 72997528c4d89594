//! U4: the report's language.

use questline_messages::{Language, language};

use crate::{Block, Draft, Format, Line, Span};

/// Fewer words than this cannot tell the language.
const MIN_WORDS: usize = 6;

/// Names and users' text are not judged.
fn language_of(line: &Line) -> Option<Language> {
    let prose = line.0.iter().filter_map(|span| match span {
        Span::Words(words) => Some(&**words),
        Span::Figure(figure) if figure.format == Format::Prose => figure.value.as_str(),
        _ => None,
    });
    let prose = prose.collect::<Vec<_>>().join(" ");
    let words = prose.split_ascii_whitespace().filter(|word| word.len() > 1);
    if words.count() < MIN_WORDS { None } else { language::recognise(&prose) }
}

fn asked_for(draft: &Draft) -> Language {
    draft.disclosure.language()
}

/// A few lines may stay in another language, when they are marked.
pub(super) fn is_in_language(draft: &Draft) -> Result<(), String> {
    let mut judged = 0;
    let mut foreign = 0;
    for line in draft.document.lines() {
        let Some(language) = language_of(line) else { continue };
        judged += 1;
        if language != asked_for(draft) {
            foreign += 1;
            if !line.0.contains(&Span::Untranslated) {
                return Err(format!("this is in another language: {}", line.text(language)));
            }
        }
    }
    if foreign * 4 > judged {
        return Err(format!("{foreign} of {judged} passages are in another language"));
    }
    Ok(())
}

pub(super) fn mark_untranslated(draft: &mut Draft) {
    let wanted = asked_for(draft);
    for line in draft.document.blocks_mut().flat_map(Block::lines_mut) {
        if language_of(line).is_some_and(|language| language != wanted)
            && !line.0.contains(&Span::Untranslated)
        {
            line.0.push(Span::Untranslated);
        }
    }
}
