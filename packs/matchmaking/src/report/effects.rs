//! The part of the rating section on heroes, maps and sides.

use questline_messages::{Text, messages};
use questline_report::{Axis, Block, Cursor, Format, Line, Plot, Section, Series, SeriesStyle, at};

use super::formats::{TENTHS, WHOLE};
use crate::rating::{Effect, EffectField, RatingFindings};

messages! {
    mod text = "effects";
    effect: Effect,
    field: enum EffectField,
}

/// The table shows this many effects over the whole log.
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
    let listed = effects.each().filter(|effect| is_clear(effect) && !is_side(effect));
    let mut rows: Vec<Vec<Line>> = listed.take(MAX_ROWS).map(row).collect();
    rows.extend(at!(rating.patch_effects).each().filter(is_clear).map(row));
    if rows.is_empty() {
        blocks.push(Block::Remark(rating.say(text::NONE_CLEAR)));
    } else {
        blocks.push(Block::Table(rating.table(&[text::WHAT, text::MATCHES, text::POINTS], rows)));
    }
    blocks.push(plot(&effects));
}

/// Whether its interval leaves out zero.
fn is_clear(effect: &Cursor<Effect>) -> bool {
    at!(effect.points).read().is_some_and(|points| !points.contains(0.0))
}

fn row(effect: Cursor<Effect>) -> Vec<Line> {
    let mut name = at!(effect.field).label(text::field::LABELS) + at!(effect.value).plain();
    if !at!(effect.side).str().is_empty() {
        name = name + effect.say(text::effect::FOR_SIDE);
    }
    if at!(effect.patch).exists() {
        name = name + effect.say(text::effect::IN_PATCH);
    }
    vec![name, at!(effect.matches).plain(), at!(effect.points).show(Format::Signed(1))]
}

fn plot(effects: &Cursor<Vec<Effect>>) -> Block {
    let series = |name: Text, clear: bool| {
        let members = effects.each().filter(|effect| is_clear(effect) == clear);
        let point = |effect: Cursor<Effect>| {
            (at!(effect.matches).figure(WHOLE), at!(effect.points.value).figure(TENTHS))
        };
        Series {
            name: effects.say(name),
            style: SeriesStyle::Dots,
            points: members.map(point).collect(),
        }
    };
    let mut series = vec![series(text::MAY_BE_EVEN, false), series(text::CLEAR, true)];
    series.retain(|series| !series.points.is_empty());
    let language = effects.language();
    Block::Plot(Plot {
        caption: effects.say(text::PLOT),
        x: Axis { label: text::MATCHES.get(language), format: WHOLE },
        y: Axis { label: text::POINTS.get(language), format: TENTHS },
        diagonal: false,
        series,
    })
}
