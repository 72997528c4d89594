//! Match quality over time, with its marked dates.

use questline_messages::{Text, messages};
use questline_report::chart::Shape;
use questline_report::{Axis, Block, Cursor, Curve, Curves, Format, Guide, Line, Point, at};

use super::charts::{self, LOBBY_SPREAD, TREND};
use super::formats::{PERCENT, WHOLE};
use crate::findings::Analysis;
use crate::quality::{Balance, Cause, Mark, Period, Step, Trend};
use crate::question::Metric;
use crate::queue::WaitSource;

messages! {
    mod text = "over_time";
    trend: Trend,
    step: Step,
    mark: Mark,
    cause: enum Cause,
}

/// The middles of neighbouring steps are at most one step apart, and a gap makes that one and a half or more.
const LONGEST_STEP_SECONDS_A_DAY: f64 = 86_400.0 * 1.25;

type Figure<'a, T> = fn(&Cursor<'a, Step>) -> Cursor<'a, T>;

/// One figure of each step. `None` when fewer than two steps have it.
fn course<'a, T>(
    analysis: &Cursor<'a, Analysis>,
    figure: Figure<'a, T>,
    y: Axis,
) -> Option<Curves> {
    let trend = at!(analysis.match_quality.findings.trend);
    let language = trend.language();
    let (x, shape) = match at!(trend.step_days).number() {
        Some(days) => (dates(), Shape::Line { longest_step: days * LONGEST_STEP_SECONDS_A_DAY }),
        None => (Axis::new(text::MATCH_NUMBER, WHOLE, language), Shape::JOINED),
    };
    let point =
        |step: Cursor<'a, Step>| Point::over(&at!(step.start), &at!(step.end), &figure(&step));
    let curve = Curve::new(Line::default(), shape, at!(trend.steps).each().filter_map(point));
    curve.points.get(1)?;
    let mut curves = Curves::new(x, y, vec![curve]);
    curves.from_zero = true;
    Some(curves)
}

fn dates() -> Axis {
    Axis { label: "", format: Format::Date }
}

fn untitled(format: Format) -> Axis {
    Axis { label: "", format }
}

pub(super) fn lopsided_share(analysis: &Cursor<Analysis>) -> Option<Curves> {
    let mut curves = course(analysis, |step| at!(step.lopsided_share), untitled(PERCENT))?;
    curves.limit = charts::lopsided_limit(analysis);
    Some(curves)
}

pub(super) fn lobby_spread(analysis: &Cursor<Analysis>) -> Option<Curves> {
    course(analysis, |step| at!(step.lobby_spread), untitled(WHOLE))
}

/// `None` also when the report's waits are the tickets', which the log's need not match.
pub(super) fn waits(analysis: &Cursor<Analysis>) -> Option<Curves> {
    let source = at!(analysis.queue_tuning.findings.waits.source).read();
    source.filter(|source| *source == WaitSource::MatchLog)?;
    let mut curves = course(analysis, |step| at!(step.wait_p90_seconds), untitled(WHOLE))?;
    curves.limit = charts::wait_target(analysis);
    Some(curves)
}

pub(super) fn matches_a_day(analysis: &Cursor<Analysis>) -> Option<Curves> {
    course(analysis, |step| at!(step.matches_a_day), untitled(WHOLE))
}

/// The charts over time, their table, and a list of the marks.
pub(super) fn blocks(analysis: &Cursor<Analysis>) -> Vec<Block> {
    let trend = at!(analysis.match_quality.findings.trend);
    let has_days = at!(trend.step_days).exists();
    let chart = |id, title: Text, mut curves: Curves| {
        curves.marks = marks(&trend, |mark| at!(mark.position));
        let caption =
            if has_days { trend.say(text::trend::BY_DAYS) } else { trend.say(text::BY_MATCHES) };
        curves.titled(id, trend.say(title), caption)
    };
    let mut blocks =
        Vec::from_iter(lopsided_share(analysis).map(|own| chart(TREND, text::TITLE, own)));
    if at!(analysis.question.metrics)
        .read()
        .is_some_and(|asked| asked.contains(&Metric::LobbySpread))
    {
        blocks
            .extend(lobby_spread(analysis).map(|own| chart(LOBBY_SPREAD, text::SPREAD_TITLE, own)));
    }
    if !blocks.is_empty() {
        blocks.push(table(&trend, waits(analysis).is_some()));
    }
    if !at!(trend.marks).is_empty() {
        let rows = at!(trend.marks).each().map(|mark| {
            let place = if at!(mark.date).exists() { text::mark::DATE } else { text::mark::AFTER };
            vec![mark.say(place), at!(mark.cause).label(text::cause::LABELS)]
        });
        blocks.push(Block::Folded(
            trend.say(text::MARKS),
            trend.table(&[text::WHEN, text::MARKED], rows),
        ));
    }
    if !at!(trend.days_not_marked).is_empty() {
        blocks.push(Block::Remark(trend.say(text::trend::NOT_MARKED)));
    }
    blocks
}

fn marks<'a>(
    trend: &Cursor<'a, Trend>,
    place: fn(&Cursor<'a, Mark>) -> Cursor<'a, i64>,
) -> Vec<Guide> {
    let guide = |mark: Cursor<'a, Mark>| {
        Guide::at(&place(&mark), at!(mark.cause).label(text::cause::LABELS))
    };
    at!(trend.marks).each().filter_map(guide).collect()
}

fn table(trend: &Cursor<Trend>, has_waits: bool) -> Block {
    let name = if at!(trend.step_days).exists() { text::step::DATES } else { text::step::MATCHES };
    let rows = at!(trend.steps).each().map(|step| {
        let is_one_day = at!(trend.step_days).read() == Some(1);
        let mut cells = vec![
            step.say(if is_one_day { text::step::DAY } else { name }),
            at!(step.matches).plain(),
            at!(step.lopsided_share).show(PERCENT),
            at!(step.lobby_spread).show(WHOLE),
        ];
        cells.extend(has_waits.then(|| at!(step.wait_p90_seconds).show(WHOLE)));
        cells
    });
    let mut head = vec![text::PERIOD, text::MATCHES, text::LOPSIDED, text::LOBBY_SPREAD];
    head.extend(has_waits.then_some(text::WAIT));
    Block::Folded(trend.say(text::TABLE), trend.table(&head, rows))
}

/// The lopsided share of each of two named runs of periods.
pub(super) fn of_sides(
    analysis: &Cursor<Analysis>,
    runs: [(Line, Cursor<Vec<Period>>); 2],
) -> Curves {
    let first = runs[0].1.item(0);
    let has_times = at!(first.from).exists();
    let point = |period: Cursor<Period>| {
        let balance = period.viewed_as::<Balance>();
        let share = at!(balance.lopsided_share);
        Point::over(&at!(period.from), &at!(period.to), &share)
            .or(Point::at(&at!(period.position), &share))
    };
    let curves = runs
        .map(|(name, periods)| Curve::new(name, Shape::JOINED, periods.each().filter_map(point)));
    let x =
        if has_times { dates() } else { Axis::new(text::MATCH_NUMBER, WHOLE, first.language()) };
    let mut curves = Curves::new(x, untitled(PERCENT), curves.into());
    curves.from_zero = true;
    curves.limit = charts::lopsided_limit(analysis);
    curves.marks = marks(&at!(analysis.match_quality.findings.trend), |mark| at!(mark.date));
    curves
}
