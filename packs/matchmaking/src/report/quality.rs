//! The section on match quality.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, Row, Section, Table, at};
use schemars::JsonSchema;

use super::formats::{HUNDREDTHS, PERCENT, WHOLE};
use super::{newcomers, over_time};
use crate::findings::Analysis;
use crate::labels::{DIMENSIONS, GROUPS};
use crate::quality::{
    Advantage, Balance, BlowoutAssociation, Finding, QualityFindings, RatingDrift, Segment,
    SideAdvantage, Unsupported,
};

messages! {
    mod text = "quality";
    findings: QualityFindings,
    premade: Advantage,
    side: SideAdvantage,
    drift: RatingDrift,
    blowouts: BlowoutAssociation,
    unsupported: enum Unsupported,
}

pub(super) fn write(analysis: &Cursor<Analysis>, section: &mut Section) {
    let quality = at!(analysis.match_quality.findings);
    section.blocks.push(Block::Claim(quality.say(text::findings::OVERALL)));
    section.blocks.push(Block::Claim(quality.say(text::findings::LOBBY_SPREAD)));
    let uses_rating = at!(quality.uses_logged_rating).read() == Some(true);
    let method = if uses_rating { text::WITH_RATING } else { text::WITHOUT_RATING };
    section.blocks.push(Block::Remark(quality.say(text::HINDSIGHT) + quality.say(method)));
    let limit = at!(analysis.decision.thresholds.max_lopsided_share).figure(PERCENT);
    if at!(quality.periods).each().len() > 1 {
        let periods = over_time::table(&at!(quality.periods));
        section.blocks.push(Block::Table(Table { mark: Some(limit.clone()), ..periods }));
    }
    section.blocks.push(Block::Claims(effects(&quality)));
    section.blocks.push(Block::Subheading(quality.say(newcomers::HEADING)));
    let first_matches = at!(quality.newcomers).variant("measured", Finding::Measured);
    if first_matches.exists() {
        section.blocks.extend(newcomers::blocks(&first_matches));
    } else {
        section.blocks.push(Block::Claim(why_unsupported(&at!(quality.newcomers))));
    }

    section.detail.push(Block::Subheading(quality.say(text::BREAKDOWNS)));
    let mut unsupported = Vec::new();
    for breakdown in at!(quality.breakdowns).each() {
        let name = at!(breakdown.dimension).label(DIMENSIONS);
        let segments = at!(breakdown.segments).variant("measured", Finding::Measured);
        if segments.exists() {
            let table = Table { mark: Some(limit.clone()), ..segments_table(&segments, name) };
            section.detail.push(Block::Table(table));
        } else {
            unsupported.push(name + Line::term("—") + why_unsupported(&at!(breakdown.segments)));
        }
    }
    if !unsupported.is_empty() {
        section.detail.push(Block::Subheading(quality.say(text::UNSUPPORTED_BREAKDOWNS)));
        section.detail.push(Block::Claims(unsupported));
    }
}

fn effects(quality: &Cursor<QualityFindings>) -> Vec<Line> {
    use text::blowouts::QUITTING;
    let premades = word(at!(quality.premade_advantage), |edge| edge.say(text::premade::EDGE));
    let sides = word(at!(quality.side_advantages), side_edges);
    let drift = word(at!(quality.rating_drift), |drift| drift.say(text::drift::CHANGE));
    let leaving = word(at!(quality.leaving_after_blowouts), leaving);
    let quitting = word(at!(quality.quitting_in_blowouts), |link| link.say(QUITTING));
    vec![
        quality.say(text::PREMADE_ADVANTAGE) + premades,
        quality.say(text::SIDE_ADVANTAGE) + sides,
        quality.say(text::RATING_DRIFT) + drift,
        quality.say(text::LEAVING) + leaving,
        quality.say(text::QUITTING) + quitting,
    ]
}

fn leaving(link: Cursor<BlowoutAssociation>) -> Line {
    use text::blowouts::{BY_FORECAST, BY_SCORE, LEAVING};
    link.say(LEAVING) + link.say(if at!(link.margin).exists() { BY_SCORE } else { BY_FORECAST })
}

fn side_edges(sides: Cursor<Vec<SideAdvantage>>) -> Line {
    let edges = sides.each().map(|edge| edge.say(text::side::EDGE));
    edges.reduce(|all, one| all + one).unwrap_or_else(Line::unavailable)
}

/// Words a finding with `if_measured`, or says why the log cannot give it.
fn word<T: JsonSchema>(finding: Cursor<Finding<T>>, if_measured: fn(Cursor<T>) -> Line) -> Line {
    let measured = finding.variant("measured", Finding::Measured);
    if measured.exists() { if_measured(measured) } else { why_unsupported(&finding) }
}

fn why_unsupported<T: JsonSchema>(finding: &Cursor<Finding<T>>) -> Line {
    finding.variant("unsupported", Finding::Unsupported).label(text::unsupported::LABELS)
}

fn segments_table(segments: &Cursor<Vec<Segment>>, name: Line) -> Table {
    let rows = segments.each().map(|segment| {
        let balance = segment.viewed_as::<Balance>();
        let cells = vec![
            at!(segment.group).label(GROUPS),
            at!(balance.matches).plain(),
            at!(balance.quality).show(HUNDREDTHS),
            at!(balance.lobby_spread.value).show(WHOLE),
            at!(balance.lopsided_share).show(PERCENT),
        ];
        Row { cells, bar: at!(balance.lopsided_share).bar() }
    });
    let mut table =
        segments.table(&[text::MATCHES, text::QUALITY, text::LOBBY_SPREAD, text::LOPSIDED], rows);
    table.head.insert(0, name);
    table
}
