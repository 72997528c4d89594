//! Step 3: reads the files and measures them. It is the only step that opens one.

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_messages::{Language, messages};
use questline_pack::names::ANALYSIS;
use questline_pack::require;
use questline_report::label_text;
use schemars::JsonSchema;
use serde::Deserialize;

use super::chosen::Chosen;
use super::exports;
use crate::abuse::{self, AbuseFindings, AbuseSettings};
use crate::comparison::{self, Comparison};
use crate::competition::{self, Competition};
use crate::findings::{Analysis, FileRead, Status};
use crate::log::{NamedFile, ReadError, ReadSummary, Upload, WARNINGS, read_log, read_tickets};
use crate::lookups::Lookups;
use crate::match_log::{MatchLog, TimePrecision};
use crate::names::{MATCHES, PRESET, TICKETS};
use crate::player::{self, PlayerPage};
use crate::quality::{self, Course, QualityFindings, Yardstick};
use crate::question::{Asked, Proposal, Settled, marked_days};
use crate::queue::{self, QueueFindings, QueueSettings};
use crate::rating::{self, RatingFindings};
use crate::settings::Settings;
use crate::skill_history::SkillHistory;
use crate::stated::{self, Stated};
use crate::tickets::Tickets;
use crate::verdict;

messages!(mod text = "analysis");

/// Past this, the report opens with a limitation.
const MAX_UNUSABLE_SHARE: f64 = 0.25;

pub(crate) struct CoreAnalysis;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Brief {
    object: String,
    /// A language model's reading of the question.
    proposal: Option<Proposal>,
}

/// Each part is `None` when the files do not allow it.
#[derive(Default)]
struct Measured {
    rating: Option<RatingFindings>,
    quality: Option<QualityFindings>,
    queue: Option<QueueFindings>,
    abuse: Option<AbuseFindings>,
    comparison: Option<Comparison>,
    player: Option<PlayerPage>,
    lookups: Option<Lookups>,
    competition: Option<Competition>,
}

impl Skill for CoreAnalysis {
    type Input = Brief;
    type Output = Analysis;

    const NAME: &'static str = ANALYSIS;
    const DESCRIPTION: &'static str =
        "Measures ratings, match quality, the queue and abuse, and works out the scenarios.";
    const TOOLS: &'static [&'static str] =
        &["elo", "match_quality", "queue_widening", "smurf_detection"];
    const GATE: &'static str = "All five components are present: measured from the log, or with no log marked as unavailable.";

    fn run(&self, context: &mut StepContext, brief: Brief) -> Result<Analysis, Failure> {
        let settings = Settings::of(context)?;
        let mut rules_of_thumb = stated::rules_of_thumb(context, settings.lopsided_above)?;
        let queue_settings = queue_settings(context, &settings)?;
        let (log, mut log_read) = read(context, MATCHES, read_log)?.unzip();
        let (tickets, tickets_read) = read(context, TICKETS, read_tickets)?.unzip();
        if let Some(log_read) = &mut log_read {
            log_read.period = log.as_ref().and_then(period);
        }

        let asked = Asked { proposal: brief.proposal, ..Asked::of(&context.run().spec.request)? };
        let settled = asked.settle(log.as_ref());

        let measured = match (&log, tickets.as_ref()) {
            (Some(log), tickets) => {
                measure_log(context, log, tickets, &settled, &settings, &queue_settings)?
            }
            (None, Some(tickets)) => measure_tickets(tickets, &queue_settings, context.monitor())?,
            (None, None) => Measured::default(),
        };
        let Measured { rating, quality, queue, abuse, comparison, player, lookups, competition } =
            measured;
        if let Some(simulation) = queue.as_ref().and_then(|queue| queue.simulation.as_ref()) {
            context.attach("flexmatch.json", simulation.flexmatch_rule_set());
            context.attach("widening.csv", simulation.recommendation.policy.widening_table_csv());
            rules_of_thumb.note_simulation(simulation);
        }

        let waits = queue.as_ref().and_then(|queue| queue.waits.as_ref());
        let decision =
            verdict::decide(quality.as_ref(), waits.map(Into::into), &settings.thresholds());
        Ok(Analysis {
            object: brief.object,
            rating_system: rating.into(),
            match_quality: quality.into(),
            queue_tuning: queue.into(),
            smurf_detection: abuse.into(),
            comparison,
            player,
            lookups,
            question: settled.understanding,
            competition,
            scenarios: decision.scenarios,
            decision,
            log: log_read,
            tickets: tickets_read,
            rules_of_thumb,
        })
    }

    fn gate(&self, analysis: &Analysis) -> Result<(), String> {
        let statuses = [
            analysis.rating_system.status,
            analysis.match_quality.status,
            analysis.queue_tuning.status,
            analysis.smurf_detection.status,
        ];
        let is_whole = analysis.log.is_none() || statuses == [Status::Analysed; 4];
        require(is_whole, "a component was not analysed")
    }
}

fn queue_settings(context: &StepContext, settings: &Settings) -> Result<QueueSettings, Failure> {
    let stated = Stated(&context.run().spec.request.inputs);
    Ok(QueueSettings {
        wait_target_seconds: settings.wait_target_seconds,
        lopsided_above: settings.lopsided_above,
        max_lopsided_share: settings.max_lopsided_share,
        lopsided_share: None,
        players_per_minute: stated.players_per_minute()?,
        backfill: stated.backfill()?,
    })
}

/// Measures all four parts, and attaches their tables.
fn measure_log(
    context: &mut StepContext,
    log: &MatchLog,
    tickets: Option<&Tickets>,
    settled: &Settled,
    settings: &Settings,
    queue_settings: &QueueSettings,
) -> Result<Measured, Failure> {
    let monitor = context.monitor();
    let abuse_settings = AbuseSettings { false_discovery_rate: settings.false_discovery_rate };
    let thresholds = settings.thresholds();
    let ratings = rating::analyse(log, monitor)?;
    let fit_yardstick = || Yardstick::fit(log, &ratings.evidence, &thresholds, monitor);
    let analyse_abuse =
        || abuse::analyse(log, &ratings.history, &ratings.evidence, &abuse_settings, monitor);
    let (yardstick, abuse) = rayon::join(fit_yardstick, analyse_abuse);
    let yardstick = yardstick?;
    let selected = &settled.selection.matches;
    let chosen = Chosen::of(settled, log, &ratings.history, tickets);
    let chosen_tickets = chosen.tickets.as_deref();
    let is_scheduled = Stated(&context.run().spec.request.inputs).is_scheduled()?;
    let sign = competition::sign(log, tickets.is_some(), is_scheduled);
    let lopsided_share = yardstick.balance(selected).map(|balance| balance.lopsided_share.value);
    let queue_settings = &QueueSettings { lopsided_share, ..*queue_settings };
    let analyse_queue = || match sign {
        Some(_) => Ok(QueueFindings::default()),
        None => {
            queue::analyse(&chosen.log, &chosen.history, chosen_tickets, queue_settings, monitor)
        }
    };
    let analyse_quality =
        || quality::analyse(log, &ratings, &yardstick, selected, &thresholds, monitor);
    let predict =
        || exports::predictions(log, &ratings.history.win_probability, ratings.first_held_out);
    let (quality, (predictions, queue)) =
        rayon::join(analyse_quality, || (predict(), analyse_queue()));

    let abuse = abuse?;
    context.attach("predictions.csv", predictions?);
    exports::attach_ratings(context, log, &ratings)?;
    exports::attach_leads(context, &abuse)?;
    let compare = |sides| comparison::compare(log, chosen_tickets, &yardstick, &sides);
    let seats = &settled.selection.seats;
    let describe = |sign| competition::describe(sign, log, &ratings, selected, seats, &thresholds);
    let page = |player| player::page(player, selected, log, &ratings, &yardstick, &abuse);
    let marks = marked_days(&context.run().spec.request.inputs)?;
    let course = Course { log, yardstick: &yardstick, matches: selected, seats };
    let trend = Some(course.trend(settled.plan.compared_day(), &marks));
    Ok(Measured {
        competition: sign.map(describe),
        comparison: settled.sides().and_then(compare),
        player: settled.selection.player.and_then(page),
        lookups: Some(Lookups::of(settled, log, &ratings, &yardstick, &abuse)),
        rating: Some(ratings.findings),
        quality: Some(QualityFindings { trend, ..quality? }),
        queue: Some(queue?),
        abuse: Some(abuse.findings),
    })
}

/// Tickets alone give the queue, and nothing else.
fn measure_tickets(
    tickets: &Tickets,
    settings: &QueueSettings,
    monitor: &dyn Monitor,
) -> Result<Measured, Failure> {
    let no_log = MatchLog::default();
    let no_skills = SkillHistory::default();
    let queue = queue::analyse(&no_log, &no_skills, Some(tickets), settings, monitor)?;
    Ok(Measured { queue: Some(queue), ..Measured::default() })
}

type Reader<T> = fn(Upload<'_>, &dyn Monitor) -> Result<(T, ReadSummary), ReadError>;

fn take_files(context: &mut StepContext, role: &str) -> Vec<NamedFile> {
    let files = std::iter::from_fn(|| context.take_file(role));
    files.map(|(input, file)| (input.name.clone(), file)).collect()
}

/// `None` when the run has no file in this role.
fn read<T>(
    context: &mut StepContext,
    role: &str,
    reader: Reader<T>,
) -> Result<Option<(T, FileRead)>, Failure> {
    let files = take_files(context, role);
    if files.is_empty() {
        return Ok(None);
    }
    let presets = take_files(context, PRESET);
    let upload = Upload { files, presets, map: &context.run().spec.request.map, row_limit: None };
    let name = upload.name();
    let (content, reading) = reader(upload, context.monitor())?;

    let unusable = reading.unusable_rows();
    if unusable as f64 > MAX_UNUSABLE_SHARE * reading.rows as f64 {
        let limit = text::UnusableRows { unusable: &unusable, rows: &reading.rows, file: &name };
        context.limit(Level::Partial, limit.text(context.language()));
    }
    let in_english = |warning| label_text(WARNINGS, warning, Language::En);
    let read = FileRead {
        name,
        dropped_rows: reading.dropped.values().sum(),
        messages: reading.warnings.iter().map(in_english).collect(),
        reading,
        period: None,
    };
    Ok(Some((content, read)))
}

fn period(log: &MatchLog) -> Option<[i64; 2]> {
    if log.time_precision == TimePrecision::None {
        return None;
    }
    Some([*log.played_at.first()?, *log.played_at.last()?])
}
