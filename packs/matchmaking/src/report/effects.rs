//! The part of the rating section on heroes, maps and sides.

use questline_messages::messages;
use questline_report::{Axis, Block, Cursor, Format, Line, Panel, Ranges, Reference, Section, at};

use super::charts;
use crate::rating::{Effect, EffectField, RatingFindings};

messages! {
    mod text = "effects";
    effect: Effect,
    field: enum EffectField,
}

/// The chart shows this many heroes, and as many maps.
const MAX_ROWS: usize = 15;

pub(super) fn write(rating: &Cursor<RatingFindings>, section: &mut Section) {
    let effects = at!(rating.effects);
    // A side's advantage over the whole log is in the section on match quality.
    let is_side = |effect: &Cursor<Effect>| at!(effect.field).read() == Some(EffectField::Side);
    if effects.each().all(|effect| is_side(&effect)) {
        return;
    }
    let blocks = &mut section.blocks;
    blocks.push(Block::Subheading(rating.say(text::HEADING)));
    blocks.push(Block::Remark(rating.say(text::METHOD)));
    let listed: Vec<_> =
        [EffectField::Hero, EffectField::Map].map(|field| clearest(&effects, field)).into();
    let in_patches: Vec<_> = at!(rating.patch_effects).each().filter(is_clear).collect();
    if !listed.iter().flatten().any(is_clear) && in_patches.is_empty() {
        blocks.push(Block::Remark(rating.say(text::NONE_CLEAR)));
    }
    let panels = listed.iter().filter_map(|own| panel(own)).collect();
    let ranges =
        Ranges::new(panels, Reference::Zero(rating.say(text::EVEN)), rating.say(text::CLEAR));
    blocks.extend(ranges.titled(charts::EFFECTS, rating.say(text::TITLE), rating.say(text::PLOT)));
    let head = [text::WHAT, text::MATCHES, text::POINTS];
    blocks.push(Block::Folded(
        rating.say(text::TABLE),
        rating.table(&head, listed.iter().flatten().map(row)),
    ));
    if !in_patches.is_empty() {
        blocks.push(Block::Remark(rating.say(text::IN_PATCHES)));
        blocks.push(Block::Table(rating.table(&head, in_patches.iter().map(row))));
    }
}

/// The clearest effects of one field, strongest first.
fn clearest<'a>(effects: &Cursor<'a, Vec<Effect>>, field: EffectField) -> Vec<Cursor<'a, Effect>> {
    let of_field = effects.each().filter(|effect| at!(effect.field).read() == Some(field));
    let mut chosen: Vec<_> = of_field.take(MAX_ROWS).collect();
    let points = |effect: &Cursor<Effect>| at!(effect.points.value).number().unwrap_or_default();
    chosen.sort_by(|a, b| points(b).total_cmp(&points(a)));
    chosen
}

/// Whether its interval leaves out zero.
fn is_clear(effect: &Cursor<Effect>) -> bool {
    at!(effect.points).read().is_some_and(|points| !points.contains(0.0))
}

fn name(effect: &Cursor<Effect>) -> Line {
    let mut name = at!(effect.value).plain();
    if !at!(effect.side).str().is_empty() {
        name = name + effect.say(text::effect::FOR_SIDE);
    }
    if at!(effect.patch).exists() {
        name = name + effect.say(text::effect::IN_PATCH);
    }
    name
}

fn row(effect: &Cursor<Effect>) -> Vec<Line> {
    let name = at!(effect.field).label(text::field::LABELS) + name(effect);
    vec![name, at!(effect.matches).plain(), at!(effect.points).show(Format::Signed(1))]
}

fn panel(effects: &[Cursor<Effect>]) -> Option<Panel> {
    let first = effects.first()?;
    let rows =
        effects.iter().filter_map(|effect| Some((name(effect), at!(effect.points).measure()?)));
    let axis = Axis::new(text::POINTS, Format::Signed(1), first.language());
    Some(Panel::new(at!(first.field).label(text::field::LABELS), axis, rows))
}
