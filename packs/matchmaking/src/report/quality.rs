//! The section on match quality.

use questline_messages::messages;
use questline_report::{Block, Cursor, Line, Row, Section, Table, at};
use schemars::JsonSchema;

use super::formats::{HUNDREDTHS, PERCENT};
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
    section.blocks.push(Block::Claims(effects(&quality)));

    let limit = at!(analysis.decision.thresholds.max_lopsided_share).figure(PERCENT);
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
    use text::blowouts::{LEAVING, QUITTING};
    let premades = word(at!(quality.premade_advantage), |edge| edge.say(text::premade::EDGE));
    let sides = word(at!(quality.side_advantages), side_edges);
    let drift = word(at!(quality.rating_drift), |drift| drift.say(text::drift::CHANGE));
    let leaving = word(at!(quality.leaving_after_blowouts), |link| link.say(LEAVING));
    let quitting = word(at!(quality.quitting_in_blowouts), |link| link.say(QUITTING));
    vec![
        quality.say(text::PREMADE_ADVANTAGE) + premades,
        quality.say(text::SIDE_ADVANTAGE) + sides,
        quality.say(text::RATING_DRIFT) + drift,
        quality.say(text::LEAVING) + leaving,
        quality.say(text::QUITTING) + quitting,
    ]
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
            at!(balance.lopsided_share).show(PERCENT),
        ];
        Row { cells, bar: at!(balance.lopsided_share).bar() }
    });
    let mut table = segments.table(&[text::MATCHES, text::QUALITY, text::LOPSIDED], rows);
    table.head.insert(0, name);
    table
}
