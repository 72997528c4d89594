//! The section on match quality.

use questline_messages::messages;
use questline_report::chart::Shape;
use questline_report::{
    Axis, Block, Cursor, Curve, Curves, Format, Guide, Line, Panel, Point, Ranges, Reference,
    Section, at,
};
use schemars::JsonSchema;

use super::formats::PERCENT;
use super::{breakdowns, charts, newcomers, over_time, to_log};
use crate::findings::Analysis;
use crate::labels::DIMENSIONS;
use crate::quality::{
    Advantage, BlowoutAssociation, ChanceBin, Finding, QualityFindings, RatingDrift, SideAdvantage,
    Unsupported,
};

messages! {
    mod text = "quality";
    findings: QualityFindings,
    bin: ChanceBin,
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
    section.blocks.extend(over_time::blocks(analysis));
    if at!(quality.overall).exists() && !at!(quality.win_chances).is_empty() {
        section.blocks.extend(win_chances(&quality));
    }
    let effects = effects(&quality);
    if !effects.is_empty() {
        section.blocks.push(Block::Subheading(quality.say(text::EFFECTS)));
        section.blocks.push(Block::Claims(effects));
        section.blocks.extend(advantages_chart(&quality));
    }
    section.blocks.push(Block::Subheading(quality.say(newcomers::HEADING)));
    let first_matches = at!(quality.newcomers).variant("measured", Finding::Measured);
    if first_matches.exists() {
        section.blocks.extend(newcomers::blocks(&first_matches));
    } else {
        section.blocks.push(Block::Claim(why_unsupported(&at!(quality.newcomers))));
    }
    write_breakdowns(analysis, section);
}

fn write_breakdowns(analysis: &Cursor<Analysis>, section: &mut Section) {
    section.detail.push(Block::Subheading(analysis.say(text::BREAKDOWNS)));
    section.detail.extend(breakdowns::all(analysis));
    for breakdown in at!(analysis.match_quality.findings.breakdowns).each() {
        let segments = at!(breakdown.segments);
        if !segments.variant("measured", Finding::Measured).exists() && !to_log::covers(&segments) {
            let name = at!(breakdown.dimension).label(DIMENSIONS);
            section.detail.push(Block::Remark(name + Line::term("—") + why_unsupported(&segments)));
        }
    }
}

fn win_chances(quality: &Cursor<QualityFindings>) -> [Block; 2] {
    let bins = at!(quality.win_chances);
    let points =
        bins.each().filter_map(|bin| Point::over(&at!(bin.from), &at!(bin.to), &at!(bin.share)));
    let x = Axis::new(text::FAVOURITES_CHANCE, PERCENT, quality.language());
    let y = Axis::new(text::SHARE_OF_MATCHES, PERCENT, quality.language());
    let mut curves = Curves::new(x, y, vec![Curve::new(Line::default(), Shape::Bars, points)]);
    curves.from_zero = true;
    curves.hatched =
        Guide::at(&at!(quality.lopsided_above), quality.say(text::findings::LOPSIDED_ABOVE));
    let rows = bins.each().map(|bin| {
        vec![bin.say(text::bin::ENDS), at!(bin.matches).plain(), at!(bin.share).show(PERCENT)]
    });
    let table = bins.table(&[text::FAVOURITES_CHANCE, text::MATCHES, text::SHARE_OF_MATCHES], rows);
    [
        curves.titled(
            charts::WIN_CHANCES,
            quality.say(text::CHANCES_TITLE),
            quality.say(text::CHANCES_CAPTION),
        ),
        Block::Folded(quality.say(text::CHANCES_TABLE), table),
    ]
}

fn advantages_chart(quality: &Cursor<QualityFindings>) -> Option<Block> {
    let premades = at!(quality.premade_advantage).variant("measured", Finding::Measured);
    let mut rows = Vec::from_iter(
        at!(premades.win_rate_gain).measure().map(|gain| (quality.say(text::PREMADE_TEAM), gain)),
    );
    for side in at!(quality.side_advantages).variant("measured", Finding::Measured).each() {
        let advantage = side.viewed_as::<Advantage>();
        rows.extend(
            at!(advantage.win_rate_gain).measure().map(|gain| (side.say(text::side::NAME), gain)),
        );
    }
    let panel = Panel::new(
        Line::default(),
        Axis::new(text::POINTS, Format::Points, quality.language()),
        rows,
    );
    let ranges = Ranges::new(
        vec![panel],
        Reference::Zero(quality.say(text::NO_ADVANTAGE)),
        quality.say(text::CLEAR),
    );
    ranges.titled(
        charts::ADVANTAGES,
        quality.say(text::ADVANTAGES_TITLE),
        quality.say(text::ADVANTAGES_CAPTION),
    )
}

fn effects(quality: &Cursor<QualityFindings>) -> Vec<Line> {
    use text::blowouts::QUITTING;
    let all = [
        (
            text::PREMADE_ADVANTAGE,
            word(at!(quality.premade_advantage), |edge| edge.say(text::premade::EDGE)),
        ),
        (text::SIDE_ADVANTAGE, word(at!(quality.side_advantages), side_edges)),
        (
            text::RATING_DRIFT,
            word(at!(quality.rating_drift), |drift| drift.say(text::drift::CHANGE)),
        ),
        (text::LEAVING, word(at!(quality.leaving_after_blowouts), leaving)),
        (text::QUITTING, word(at!(quality.quitting_in_blowouts), |link| link.say(QUITTING))),
    ];
    all.into_iter().filter_map(|(name, finding)| Some(quality.say(name) + finding?)).collect()
}

fn leaving(link: Cursor<BlowoutAssociation>) -> Line {
    use text::blowouts::{BY_FORECAST, BY_SCORE, LEAVING};
    link.say(LEAVING) + link.say(if at!(link.margin).exists() { BY_SCORE } else { BY_FORECAST })
}

fn side_edges(sides: Cursor<Vec<SideAdvantage>>) -> Line {
    let edges = sides.each().map(|edge| edge.say(text::side::EDGE));
    edges.reduce(|all, one| all + one).unwrap_or_else(Line::unavailable)
}

/// Words a finding with `if_measured`, or says why the log cannot give it. `None` when a column would give it.
fn word<T: JsonSchema>(
    finding: Cursor<Finding<T>>,
    if_measured: fn(Cursor<T>) -> Line,
) -> Option<Line> {
    let measured = finding.variant("measured", Finding::Measured);
    if measured.exists() {
        return Some(if_measured(measured));
    }
    (!to_log::covers(&finding)).then(|| why_unsupported(&finding))
}

fn why_unsupported<T: JsonSchema>(finding: &Cursor<Finding<T>>) -> Line {
    finding.variant("unsupported", Finding::Unsupported).label(text::unsupported::LABELS)
}
