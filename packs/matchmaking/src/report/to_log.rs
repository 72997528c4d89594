//! One list of what the log lacks, and what each column would give.

use questline_messages::{Text, messages};
use questline_report::{Block, Cursor, Heading, Line, Role, Section, at};
use schemars::JsonSchema;

use crate::abuse::NewnessSign;
use crate::findings::Analysis;
use crate::quality::{Dimension, Finding, Unsupported};
use crate::question::{HERO, PATCH};

messages!(mod text = "to_log");

pub(super) const HEADING: Heading =
    Heading::new("to_log", text::HEADING).role(Role::Recommendation);

fn cause<T: JsonSchema>(finding: &Cursor<Finding<T>>) -> Option<Unsupported> {
    finding.variant("unsupported", Finding::Unsupported).read()
}

/// Whether this list speaks for the finding, which then needs no note of its own.
pub(super) fn covers<T: JsonSchema>(finding: &Cursor<Finding<T>>) -> bool {
    use Unsupported::{DatesOnly, NoSides, NoTimes, NotLogged};
    matches!(cause(finding), Some(NotLogged | NoTimes | DatesOnly | NoSides))
}

/// The columns to add, the most useful first, each with what it would give.
pub(super) fn wanted(analysis: &Cursor<Analysis>) -> Vec<(&'static str, Text)> {
    let quality = at!(analysis.match_quality.findings);
    if !quality.exists() {
        return Vec::new();
    }
    let breakdown = |dimension| {
        let own = at!(quality.breakdowns)
            .each()
            .find(|own| at!(own.dimension).read() == Some(dimension))?;
        cause(&at!(own.segments))
    };
    let lacks = |dimension| breakdown(dimension) == Some(Unsupported::NotLogged);
    let lacks_column =
        |name| at!(analysis.log.reading.columns).entries().iter().all(|(field, _)| *field != name);
    let smurfs = at!(analysis.smurf_detection.findings.smurfs);
    let newcomers = at!(quality.newcomers).variant("measured", Finding::Measured);
    let lacks_rating =
        at!(quality.uses_logged_rating).read() == Some(false) || covers(&at!(quality.rating_drift));
    let lacks_waits =
        !at!(analysis.queue_tuning.findings.waits).exists() && !at!(analysis.competition).exists();
    let lacks_age = at!(newcomers.by_account_age).read() == Some(false)
        || at!(smurfs.recognised_by).read() == Some(NewnessSign::LateArrival);
    let all = [
        (lacks_rating, "rating_before", text::RATING),
        (breakdown(Dimension::Hour) == Some(Unsupported::NoTimes), "played_at", text::TIMES),
        (
            breakdown(Dimension::Hour) == Some(Unsupported::DatesOnly),
            "played_at",
            text::TIMES_OF_DAY,
        ),
        (lacks_waits, "wait_seconds", text::WAITS),
        (lacks(Dimension::Party) || covers(&at!(quality.premade_advantage)), "party", text::PARTY),
        (at!(smurfs.uses_stats).read() == Some(false), "kills, deaths", text::STATS),
        (lacks_age, "account_created_at", text::ACCOUNT_AGE),
        (covers(&at!(quality.quitting_in_blowouts)), "quit", text::QUIT),
        (lacks(Dimension::Region), "region", text::REGION),
        (lacks(Dimension::Mode), "mode", text::MODE),
        (covers(&at!(quality.side_advantages)), "team", text::SIDES),
        (lacks_column(HERO), HERO, text::HERO),
        (lacks_column(PATCH), PATCH, text::PATCH),
    ];
    all.into_iter()
        .filter(|(is_lacking, ..)| *is_lacking)
        .map(|(_, column, gain)| (column, gain))
        .collect()
}

pub(super) fn write(analysis: &Cursor<Analysis>, section: &mut Section) {
    let rows = wanted(analysis)
        .into_iter()
        .map(|(column, gain)| vec![Line::term(column), analysis.say(gain)]);
    section.blocks.push(Block::Claim(analysis.say(text::LEAD)));
    section.blocks.push(Block::Table(analysis.table(&[text::COLUMN, text::GAIN], rows)));
}
