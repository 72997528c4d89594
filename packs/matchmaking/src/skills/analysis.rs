//! Step 3: reads the files and measures them. It is the only step that opens one.

use std::collections::BTreeMap;
use std::fs::File;

use questline_core::context::StepContext;
use questline_core::degradation::Level;
use questline_core::monitor::Monitor;
use questline_core::outcome::{Cause, Failure};
use questline_core::skill::Skill;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::stated::{self, RulesOfThumb, Stated};
use super::{ANALYSIS, exports, require};
use crate::abuse::{self, AbuseFindings, AbuseSettings};
use crate::findings::{Component, Status};
use crate::log::{ReadError, ReadSummary, read_matches, read_tickets};
use crate::manifest::{MATCHES, TICKETS};
use crate::match_log::{MatchLog, TimePrecision};
use crate::quality::{self, QualityFindings};
use crate::queue::{self, QueueFindings, QueueSettings};
use crate::rating::{self, RatingFindings};
use crate::settings::Settings;
use crate::skill_history::SkillHistory;
use crate::verdict::{self, Decision, Scenarios};

/// Past this, the report opens with a limitation.
const MAX_UNUSABLE_SHARE: f64 = 0.25;

pub(super) struct CoreAnalysis;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Subject {
    object: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Analysis {
    object: String,
    rating_system: Component<RatingFindings>,
    match_quality: Component<QualityFindings>,
    queue_tuning: Component<QueueFindings>,
    smurf_detection: Component<AbuseFindings>,
    scenarios: Scenarios,
    /// The verdict's rule, applied to the figures above.
    decision: Decision,
    log: Option<FileRead>,
    tickets: Option<FileRead>,
    /// From `--input` values. Not measured.
    rules_of_thumb: RulesOfThumb,
}

#[derive(Debug, Serialize, JsonSchema)]
struct FileRead {
    name: String,
    reading: ReadSummary,
    dropped_rows: u64,
    /// The reading's warnings, in English.
    messages: Vec<String>,
    /// The first and the last match, in Unix seconds.
    period: Option<[i64; 2]>,
}

impl Skill for CoreAnalysis {
    type Input = Subject;
    type Output = Analysis;

    const NAME: &'static str = ANALYSIS;
    const DESCRIPTION: &'static str =
        "Measures ratings, match quality, the queue and abuse, and works out the scenarios.";
    const TOOLS: &'static [&'static str] =
        &["elo", "match_quality", "queue_widening", "smurf_detection"];
    const GATE: &'static str = "All five components are present: measured from the log, or with no log marked as unavailable.";

    fn run(&self, context: &mut StepContext, subject: Subject) -> Result<Analysis, Failure> {
        let (settings, monitor) = (Settings::of(context)?, context.monitor());
        let thresholds = settings.thresholds();
        let mut rules_of_thumb = stated::rules_of_thumb(context, settings.lopsided_above)?;
        let stated = Stated(&context.run().spec.request.inputs);
        let queue_settings = QueueSettings {
            wait_target_seconds: settings.wait_target_seconds,
            lopsided_above: settings.lopsided_above,
            players_per_minute: stated.players_per_minute()?,
            backfill: stated.backfill()?,
        };
        let (log, mut log_read) = read(context, MATCHES, read_matches)?.unzip();
        let (tickets, tickets_read) = read(context, TICKETS, read_tickets)?.unzip();
        let analyse_queue = |log: &MatchLog, history: &SkillHistory| {
            queue::analyse(log, history, tickets.as_ref(), &queue_settings, monitor)
        };

        let (mut rating, mut quality, mut queue, mut abuse) = (None, None, None, None);
        if let Some((log, log_read)) = log.as_ref().zip(log_read.as_mut()) {
            log_read.period = period(log);
            let ratings = rating::analyse(log, monitor)?;
            let abuse_settings =
                AbuseSettings { false_discovery_rate: settings.false_discovery_rate };
            let ((balance, predictions), (flags, waits)) = rayon::join(
                || {
                    (
                        quality::analyse(log, &ratings, &thresholds, monitor),
                        exports::predictions(log, &ratings),
                    )
                },
                || {
                    (
                        abuse::analyse(log, &ratings.history, &abuse_settings, monitor),
                        analyse_queue(log, &ratings.history),
                    )
                },
            );
            let flags = flags?;
            context.attach("predictions.csv", predictions?);
            context.attach("ratings.csv", exports::ratings(log, &ratings)?);
            exports::attach_leads(context, &flags)?;
            (rating, quality) = (Some(ratings.findings), Some(balance?));
            (queue, abuse) = (Some(waits?), Some(flags.findings));
        } else if tickets.is_some() {
            queue = Some(analyse_queue(&MatchLog::default(), &SkillHistory::default())?);
        }
        if let Some(simulation) = queue.as_ref().and_then(|queue| queue.simulation.as_ref()) {
            context.attach("flexmatch.json", simulation.flexmatch_rule_set());
            context.attach("widening.csv", simulation.recommendation.policy.widening_table_csv());
            rules_of_thumb.note_simulation(simulation);
        }

        let waits = queue.as_ref().and_then(|queue| queue.waits.as_ref());
        let decision = verdict::decide(quality.as_ref(), waits.map(Into::into), &thresholds);
        Ok(Analysis {
            object: subject.object,
            rating_system: rating.into(),
            match_quality: quality.into(),
            queue_tuning: queue.into(),
            smurf_detection: abuse.into(),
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
        require(
            analysis.log.is_none() || statuses == [Status::Analysed; 4],
            "a component was not analysed",
        )
    }
}

type Reader<T> =
    fn(File, &str, &BTreeMap<String, String>, &dyn Monitor) -> Result<(T, ReadSummary), ReadError>;

fn read<T>(
    context: &mut StepContext,
    role: &str,
    reader: Reader<T>,
) -> Result<Option<(T, FileRead)>, Failure> {
    let Some((input, file)) = context.take_file(role) else { return Ok(None) };
    let map = &context.run().spec.request.map;
    let (content, reading) =
        reader(file, &input.name, map, context.monitor()).map_err(|error| {
            let is_bad = matches!(error, ReadError::BadInput { .. });
            Failure::new(if is_bad { Cause::BadInput } else { Cause::Transient }, error)
        })?;
    let (unusable, rows) = (reading.unusable_rows(), reading.rows);
    if unusable as f64 > MAX_UNUSABLE_SHARE * rows as f64 {
        let english = format!(
            "{unusable} of the {rows} rows of {} could not be used, so the figures may not describe the whole game.",
            input.name
        );
        let vietnamese = format!(
            "Có {unusable} trên {rows} dòng của {} không dùng được, nên số liệu có thể không đại diện cho cả trò chơi.",
            input.name
        );
        context.limit(Level::Partial, context.language().pick(english, vietnamese));
    }
    let read = FileRead {
        name: input.name.clone(),
        dropped_rows: reading.dropped.values().sum(),
        messages: reading.warnings.iter().map(ToString::to_string).collect(),
        reading,
        period: None,
    };
    Ok(Some((content, read)))
}

fn period(log: &MatchLog) -> Option<[i64; 2]> {
    let ends = [*log.played_at.first()?, *log.played_at.last()?];
    (log.time_precision != TimePrecision::None).then_some(ends)
}
