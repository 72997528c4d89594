//! The section on rating systems.

use questline_messages::{Text, messages};
use questline_report::chart::Shape;
use questline_report::{
    Axis, Block, Cursor, Curve, Curves, Format, Line, Panel, Point, Ranges, Reference, Section,
    Table, at,
};

use super::formats::PERCENT;
use super::{charts, effects};
use crate::labels::SYSTEMS;
use crate::rating::{
    CalibrationBin, RatingFindings, SettingValue, System, SystemScore, UsedColumn,
};

messages! {
    mod text = "rating";
    findings: RatingFindings,
    bin: CalibrationBin,
    score: SystemScore,
    setting: SettingValue,
}

/// With fewer training matches, the quarter of them that chooses the system is too small.
const MIN_MATCHES_TO_RECOMMEND: usize = 100;

pub(super) fn write(rating: &Cursor<RatingFindings>, section: &mut Section) {
    section.blocks.push(Block::Claim(rating.say(text::findings::METHOD)));
    if at!(rating.free_for_all_matches).read() > Some(0) {
        section.blocks.push(Block::Claim(rating.say(text::findings::FREE_FOR_ALL)));
    }
    if at!(rating.drawn_matches).read() > Some(0) {
        section.blocks.push(Block::Claim(rating.say(text::findings::DRAWS)));
    }
    if let Some(recommendation) = recommendation(rating) {
        section.blocks.push(Block::Claim(recommendation));
    }
    section.blocks.extend(systems_chart(rating));
    section.blocks.push(Block::Folded(rating.say(text::SYSTEMS_TABLE), systems_table(rating)));
    if !at!(rating.calibration).is_empty() {
        section.blocks.extend(calibration(rating));
    }
    section.blocks.push(Block::Remark(rating.say(text::SHIPPING)));
    effects::write(rating, section);
    write_columns(rating, section);
    section.detail.push(Block::Subheading(rating.say(text::TUNED_SETTINGS)));
    section.detail.push(Block::Remark(rating.say(text::NEAR_DEFAULT)));
    section.detail.push(settings_table(rating));
    section.detail.push(Block::Remark(rating.say(text::OPENSKILL)));
}

/// Which scores and stats the fitted model learns from.
fn write_columns(rating: &Cursor<RatingFindings>, section: &mut Section) {
    let columns = at!(rating.columns);
    if !columns.is_empty() {
        section.detail.push(Block::Subheading(rating.say(text::COLUMNS)));
        section.detail.push(Block::Remark(rating.say(text::COLUMNS_METHOD)));
        let head = [text::COLUMN, text::AGAINST_TEAMS, text::AGAINST_TEAMMATES];
        section.detail.push(Block::Folded(
            rating.say(text::COLUMNS_TABLE),
            rating.table(&head, columns.each().map(column_row)),
        ));
    }
    if !at!(rating.unused_columns).is_empty() {
        section.detail.push(Block::Claim(rating.say(text::findings::UNUSED_COLUMNS)));
    }
}

fn column_row(column: Cursor<UsedColumn>) -> Vec<Line> {
    let mut name = at!(column.name).plain();
    if at!(column.per_minute).read() == Some(true) {
        name = name + column.say(text::PER_MINUTE);
    }
    let weight = |weight: Cursor<f64>| match weight.read() {
        Some(0.0) => Line::term("—"),
        _ => weight.show(Format::Signed(2)),
    };
    vec![name, weight(at!(column.team_weight)), weight(at!(column.seat_weight))]
}

fn is_tuned(score: &Cursor<SystemScore>) -> bool {
    at!(score.tuned).read() == Some(true)
}

fn recommendation(rating: &Cursor<RatingFindings>) -> Option<Line> {
    if at!(rating.training_matches).read() < Some(MIN_MATCHES_TO_RECOMMEND) {
        return Some(rating.say(text::findings::TOO_FEW));
    }
    let recommended = at!(rating.recommended).read();
    let mut tuned = at!(rating.systems).each().filter(is_tuned);
    let best = tuned.find(|score| at!(score.system).read() == recommended)?;
    let name = at!(best.system).label(SYSTEMS);
    Some(rating.say(text::RECOMMENDED) + name + best.say(text::score::LOWEST_LOSS))
}

pub(super) fn systems_table(rating: &Cursor<RatingFindings>) -> Table {
    let head = [text::SYSTEM, text::LOG_LOSS, text::BEHIND_FITTED, text::RIGHT_CALLS];
    rating.table(&head, at!(rating.systems).each().map(system_row))
}

fn systems_chart(rating: &Cursor<RatingFindings>) -> Option<Block> {
    let rows = at!(rating.systems)
        .each()
        .filter_map(|score| Some((variant_name(&score), at!(score.behind_fitted).measure()?)));
    let axis = Axis::new(text::LOSS_AXIS, Format::Signed(3), rating.language());
    let fitted = Reference::Zero(system_name(System::Fitted, rating));
    let ranges = Ranges::new(
        vec![Panel::new(Line::default(), axis, rows)],
        fitted,
        rating.say(text::CLEARLY_DIFFERS),
    );
    ranges.titled(
        charts::SYSTEMS,
        rating.say(text::SYSTEMS_TITLE),
        rating.say(text::SYSTEMS_CAPTION),
    )
}

fn variant_name(score: &Cursor<SystemScore>) -> Line {
    let system = at!(score.system).read();
    let variant = match (system, is_tuned(score)) {
        (Some(System::Fitted), _) => Line::default(),
        (Some(System::Logged), true) => score.say(text::RESCALED),
        (Some(System::Logged), false) => score.say(text::READ_AS_ELO),
        (_, true) => score.say(text::TUNED),
        (_, false) => score.say(text::DEFAULTS),
    };
    at!(score.system).label(SYSTEMS) + variant
}

fn system_row(score: Cursor<SystemScore>) -> Vec<Line> {
    let behind_fitted = match at!(score.system).read() {
        Some(System::Fitted) => Line::term("—"),
        _ => at!(score.behind_fitted).show(Format::Signed(4)),
    };
    vec![
        variant_name(&score),
        at!(score.log_loss).show(Format::Decimals(4)),
        behind_fitted,
        at!(score.pairwise_accuracy.value).show(PERCENT),
    ]
}

fn settings_table(rating: &Cursor<RatingFindings>) -> Block {
    let mut rows = Vec::new();
    for score in at!(rating.systems).each().filter(is_tuned) {
        let mut settings = Line::default();
        for setting in at!(score.settings).each() {
            settings = settings + setting.say(text::setting::VALUE);
        }
        rows.push(vec![at!(score.system).label(SYSTEMS), settings]);
    }
    Block::Folded(
        rating.say(text::SETTINGS_TABLE),
        rating.table(&[text::SYSTEM, text::SETTINGS], rows),
    )
}

fn calibration(rating: &Cursor<RatingFindings>) -> [Block; 2] {
    let bins = at!(rating.calibration);
    let axis = |title: Text| Axis::new(title, PERCENT, rating.language());
    let point = |bin: Cursor<CalibrationBin>| {
        Some(Point::at(&at!(bin.predicted), &at!(bin.observed))?.noting(at!(bin.forecasts).plain()))
    };
    let curve =
        Curve::new(system_name(System::Fitted, rating), Shape::Dots, bins.each().filter_map(point));
    let mut curves =
        Curves::new(axis(text::FORECAST_CHANCE), axis(text::FAVOURITE_WON), vec![curve]);
    curves.diagonal = true;
    let rows = bins.each().map(|bin| {
        vec![
            bin.say(text::bin::CHANCE),
            at!(bin.forecasts).plain(),
            at!(bin.observed).show(PERCENT),
        ]
    });
    let table = bins.table(&[text::FORECAST_CHANCE, text::FORECASTS, text::FAVOURITE_WON], rows);
    [
        curves.titled(
            charts::OTHER,
            rating.say(text::CALIBRATION_TITLE),
            rating.say(text::CALIBRATION),
        ),
        Block::Folded(rating.say(text::CALIBRATION_TABLE), table),
    ]
}

/// The name of a system that the wording, and not the analysis, chooses.
pub(super) fn system_name<T>(system: System, report: &Cursor<T>) -> Line {
    Line::term(questline_report::label_text(SYSTEMS, &system, report.language()))
}
