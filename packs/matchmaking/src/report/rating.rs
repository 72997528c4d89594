//! The section on rating systems.

use questline_messages::{Text, messages};
use questline_report::{Axis, Block, Cursor, Format, Line, Plot, Section, Series, SeriesStyle, at};

use super::effects;
use super::formats::PERCENT;
use crate::labels::SYSTEMS;
use crate::rating::{
    CalibrationBin, RatingFindings, SettingValue, System, SystemScore, UsedColumn,
};

messages! {
    mod text = "rating";
    findings: RatingFindings,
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
    section.blocks.push(systems_table(rating));
    if let Some(recommendation) = recommendation(rating) {
        section.blocks.push(Block::Claim(recommendation));
    }
    section.blocks.push(Block::Remark(rating.say(text::SHIPPING)));
    effects::write(rating, section);
    write_columns(rating, section);
    if !at!(rating.calibration).is_empty() {
        section.detail.push(calibration_plot(rating));
    }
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
        section.detail.push(Block::Table(rating.table(&head, columns.each().map(column_row))));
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

pub(super) fn systems_table(rating: &Cursor<RatingFindings>) -> Block {
    let head = [text::SYSTEM, text::LOG_LOSS, text::BEHIND_FITTED, text::RIGHT_CALLS];
    Block::Table(rating.table(&head, at!(rating.systems).each().map(system_row)))
}

fn system_row(score: Cursor<SystemScore>) -> Vec<Line> {
    let system = at!(score.system).read();
    let variant = match (system, is_tuned(&score)) {
        (Some(System::Fitted), _) => Line::default(),
        (Some(System::Logged), true) => score.say(text::RESCALED),
        (Some(System::Logged), false) => score.say(text::READ_AS_ELO),
        (_, true) => score.say(text::TUNED),
        (_, false) => score.say(text::DEFAULTS),
    };
    let behind_fitted = match system {
        Some(System::Fitted) => Line::term("—"),
        _ => at!(score.behind_fitted).show(Format::Signed(4)),
    };
    vec![
        at!(score.system).label(SYSTEMS) + variant,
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
    Block::Table(rating.table(&[text::SYSTEM, text::SETTINGS], rows))
}

fn calibration_plot(rating: &Cursor<RatingFindings>) -> Block {
    let language = rating.language();
    let axis = |label: Text| Axis { label: label.get(language), format: PERCENT };
    let point = |bin: Cursor<CalibrationBin>| {
        (at!(bin.predicted).figure(PERCENT), at!(bin.observed.value).figure(PERCENT))
    };
    Block::Plot(Plot {
        caption: rating.say(text::CALIBRATION),
        x: axis(text::FORECAST_CHANCE),
        y: axis(text::FAVOURITE_WON),
        diagonal: true,
        series: vec![Series {
            name: system_name(System::Fitted, rating),
            style: SeriesStyle::Joined,
            points: at!(rating.calibration).each().map(point).collect(),
        }],
    })
}

/// The name of a system that the wording, and not the analysis, chooses.
pub(super) fn system_name<T>(system: System, report: &Cursor<T>) -> Line {
    Line::term(questline_report::label_text(SYSTEMS, &system, report.language()))
}
