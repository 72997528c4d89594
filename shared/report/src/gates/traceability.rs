//! U6: each figure traces to a step's output, and each claim to a figure or a source.

use crate::{Block, Draft, Format, Line, Span};

/// A number typed into the wording. Digits inside a name, such as Glicko-2, are not one.
fn has_loose_number(words: &str) -> bool {
    let starts_with_digit = |word: &str| {
        word.chars().find(|letter| letter.is_alphanumeric()).is_some_and(|first| first.is_numeric())
    };
    words.bytes().any(|byte| byte.is_ascii_digit())
        && words.split_whitespace().any(starts_with_digit)
}

/// Prose that a step wrote is no evidence for itself.
fn is_supported(claim: &Line) -> bool {
    claim.0.iter().any(|span| match span {
        Span::Figure(figure) => figure.format != Format::Prose,
        Span::Cite(_) | Span::Passage(_) | Span::Unavailable => true,
        _ => false,
    })
}

fn problem(span: &Span, draft: &Draft) -> Option<String> {
    match span {
        Span::Figure(figure) if !draft.traces(figure) => Some(format!(
            "{} is not what {} holds at {}",
            figure.value, figure.step, figure.pointer
        )),
        Span::Words(words) if has_loose_number(words) => {
            Some(format!("no step computed the number in \"{words}\""))
        }
        Span::Cite(id) if draft.gathered(id).is_none() => {
            Some(format!("no step gathered the source {id}"))
        }
        _ => None,
    }
}

pub(super) fn everything_traces(draft: &Draft) -> Result<(), String> {
    for block in draft.document.blocks() {
        let mut spans = block.lines().into_iter().flat_map(|line| &line.0);
        spans.find_map(|span| problem(span, draft)).map_or(Ok(()), Err)?;
        if let Some(figure) = block.drawn_figures().into_iter().find(|figure| !draft.traces(figure))
        {
            return Err(format!(
                "a plot does not draw what {} holds at {}",
                figure.step, figure.pointer
            ));
        }
        let unsupported = match block {
            Block::Claim(claim) => Some(claim).filter(|claim| !is_supported(claim)),
            Block::Claims(claims) => claims.iter().find(|claim| !is_supported(claim)),
            Block::Ranked(items) => {
                items.iter().map(|(_, body)| body).find(|body| !is_supported(body))
            }
            _ => None,
        };
        if let Some(claim) = unsupported {
            return Err(format!("nothing supports \"{}\"", claim.text(draft.document.language)));
        }
    }
    Ok(())
}

/// Reads wrong figures again from the outputs. What has no origin is marked as unavailable, or removed.
pub(super) fn drop_untraced(draft: &mut Draft) {
    let mut document = std::mem::take(&mut draft.document);
    for block in document.blocks_mut() {
        block.lines_mut().into_iter().for_each(|line| mend(line, draft));
        let is_drawn_right = block.drawn_figures().into_iter().all(|figure| draft.traces(figure));
        match block {
            Block::Claims(claims) => claims.retain(is_supported),
            Block::Ranked(items) => items.retain(|(_, body)| is_supported(body)),
            Block::Plot(_) | Block::Chart(_) if !is_drawn_right => {
                *block = Block::Claim(Line::unavailable())
            }
            Block::KeyFigures(figures) if !is_drawn_right => {
                figures.iter_mut().for_each(|figure| figure.trend = None)
            }
            Block::Table(table) | Block::Folded(_, table) if !is_drawn_right => {
                table.mark = None;
                table.rows.iter_mut().for_each(|row| row.bar = None);
            }
            _ => {}
        }
    }
    for section in &mut document.sections {
        for blocks in [&mut section.blocks, &mut section.detail] {
            blocks.retain(|block| !matches!(block, Block::Claim(claim) if !is_supported(claim)));
        }
    }
    draft.document = document;
}

fn mend(line: &mut Line, draft: &Draft) {
    if line.0.iter().any(|span| matches!(span, Span::Words(words) if has_loose_number(words))) {
        *line = Line::unavailable();
    }
    line.0.retain(|span| !matches!(span, Span::Cite(id) if draft.gathered(id).is_none()));
    for span in &mut line.0 {
        if let Span::Figure(figure) = span {
            match draft.original(figure) {
                Some(value) => figure.value = value.clone(),
                None => *span = Span::Unavailable,
            }
        }
    }
}
