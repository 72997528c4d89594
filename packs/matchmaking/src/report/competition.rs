//! The section on a scheduled competition: its strongest players and its upsets.

use questline_messages::messages;
use questline_report::{
    Axis, Block, Cursor, Format, Heading, Line, Panel, Ranges, Reference, Section, at,
};

use self::text::head;
use super::charts;
use super::formats::{PERCENT, WHOLE};
use crate::advice::UPSETS;
use crate::competition::{Competition, Sign};

messages! {
    mod text = "competition";
    sign: enum Sign,
}

pub(super) const HEADING: Heading = Heading::new("competition", text::HEADING);

pub(super) fn write(competition: &Cursor<Competition>, section: &mut Section) {
    let sign = at!(competition.sign).label(text::sign::LABELS);
    section.blocks.push(Block::Remark(sign + competition.say(text::NO_MATCHMAKER)));
    if !at!(competition.strongest).is_empty() {
        section.blocks.extend(standings_chart(competition));
        section.blocks.push(standings_table(competition));
    }
    section.blocks.push(Block::Subheading(competition.say(text::UPSETS)));
    if at!(competition.upset_share).exists() {
        section.blocks.push(Block::Claim(competition.say(UPSETS)));
    }
    section.blocks.push(upsets_table(competition));
}

fn standings_chart(competition: &Cursor<Competition>) -> Option<Block> {
    let strongest = at!(competition.strongest).each();
    let rows =
        strongest.filter_map(|own| Some((at!(own.player).plain(), at!(own.rating).measure()?)));
    let panel = Panel::new(Line::default(), Axis { label: "", format: WHOLE }, rows);
    let ranges = Ranges::new(vec![panel], Reference::None, Line::default());
    ranges.titled(
        charts::STANDINGS,
        competition.say(text::STRONGEST),
        competition.say(head::RATING),
    )
}

fn standings_table(competition: &Cursor<Competition>) -> Block {
    let rows = at!(competition.strongest).each().map(|standing| {
        vec![
            at!(standing.player).plain(),
            at!(standing.rating).show(WHOLE),
            at!(standing.matches).plain(),
        ]
    });
    Block::Folded(
        competition.say(text::STANDINGS_TABLE),
        competition.table(&[head::PLAYER, head::RATING, head::MATCHES], rows),
    )
}

fn upsets_table(competition: &Cursor<Competition>) -> Block {
    let rows = at!(competition.upsets).each().map(|upset| {
        vec![
            at!(upset.played_at).show(Format::Date),
            at!(upset.winner).plain(),
            at!(upset.favourite).plain(),
            at!(upset.chance).show(PERCENT),
        ]
    });
    let head = [head::DATE, head::WINNER, head::FAVOURITE, head::CHANCE];
    Block::Table(competition.table(&head, rows))
}
