//! U2 and U5: which sections a report has, and their order.

use crate::{Block, Draft, Line, Role, Section, Span};

fn has_text(section: &Section) -> bool {
    section.lines().flat_map(|line| &line.0).any(|span| *span != Span::Unavailable)
}

pub(super) fn disclosure_comes_first(draft: &Draft) -> Result<(), String> {
    let disclosure = draft.position(Role::Disclosure);
    let disclosure = disclosure.filter(|&index| has_text(&draft.document.sections[index]));
    match (disclosure, draft.position(Role::Recommendation)) {
        (None, _) => Err("there is no disclosure".to_owned()),
        (Some(disclosure), Some(advice)) if advice < disclosure => {
            Err("a recommendation comes before the disclosure".to_owned())
        }
        _ => Ok(()),
    }
}

pub(super) fn put_disclosure_first(draft: &mut Draft) {
    let written = draft.disclosure.prose();
    if let Some(section) = draft.section(|section| section.role == Role::Disclosure)
        && !has_text(section)
    {
        section.blocks = vec![Block::Remark(written)];
    }
    if let Some(disclosure) = draft.position(Role::Disclosure)
        && let Some(advice) =
            draft.position(Role::Recommendation).filter(|&advice| advice < disclosure)
    {
        draft.document.sections[advice..=disclosure].rotate_right(1);
    }
}

pub(super) fn follows_outline(draft: &Draft) -> Result<(), String> {
    let ids = |sections: &[Section]| sections.iter().map(|section| section.id).collect::<Vec<_>>();
    let found = ids(&draft.document.sections);
    let declared = ids(&draft.outline);
    if found != declared {
        return Err(format!("the sections are {}, not {}", found.join(", "), declared.join(", ")));
    }
    match draft.document.sections.iter().find(|section| section.blocks.is_empty()) {
        Some(section) => Err(format!("the section {} is empty", section.id)),
        None => Ok(()),
    }
}

/// Puts the sections in the declared order, drops undeclared ones, and marks missing ones as unavailable.
pub(super) fn restore_outline(draft: &mut Draft) {
    let written = std::mem::take(&mut draft.document.sections);
    let restore = |declared: &Section| {
        let mut section =
            written.iter().find(|section| section.id == declared.id).unwrap_or(declared).clone();
        if section.blocks.is_empty() {
            section.blocks.push(Block::Claim(Line::unavailable()));
        }
        section
    };
    draft.document.sections = draft.outline.iter().map(restore).collect();
}
