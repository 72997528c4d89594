//! Step 3: reads the files and measures them. It is the only step that opens one.

use questline_core::context::StepContext;
use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;
use questline_core::skill::Skill;
use questline_pack::names::ANALYSIS;
use questline_pack::require;
use schemars::JsonSchema;
use serde::Deserialize;

use super::chosen::Chosen;
use super::exports;
use super::files::Files;
use crate::abuse::{self, AbuseFindings, AbuseSettings};
use crate::comparison::{self, Comparison};
use crate::competition::{self, Competition};
use crate::findings::{Analysis, Status};
use crate::lookups::Lookups;
use crate::match_log::MatchLog;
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
use crate::watch::{Audited, Watched, Worsened};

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
    worsened: Vec<Worsened>,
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
        let Files { log, log_read, tickets, tickets_read, watched } = Files::read(context)?;
        let asked = Asked { proposal: brief.proposal, ..Asked::of(&context.run().spec.request)? };
        let settled = asked.settle(log.as_ref());
        let window_days = watched.as_ref().map(Watched::window_days);

        let measured = match (&log, tickets.as_ref()) {
            (Some(log), tickets) => {
                measure_log(context, log, tickets, &settled, (&settings, &queue_settings), watched)?
            }
            (None, Some(tickets)) => measure_tickets(tickets, &queue_settings, context.monitor())?,
            (None, None) => Measured::default(),
        };
        let Measured {
            rating,
            quality,
            queue,
            abuse,
            comparison,
            player,
            lookups,
            competition,
            worsened,
        } = measured;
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
            window_days,
            worsened,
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
    (settings, queue_settings): (&Settings, &QueueSettings),
    watched: Option<Watched>,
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
    let audited =
        Audited { log, tickets, yardstick: &yardstick, abuse: &abuse, thresholds: &thresholds };
    let worsened = watched.map(|watched| watched.finish(context, &audited)).transpose()?;
    let compare = |sides| comparison::compare(log, chosen_tickets, &yardstick, &sides);
    let seats = &settled.selection.seats;
    let describe = |sign| competition::describe(sign, log, &ratings, selected, seats, &thresholds);
    let page = |player| player::page(player, selected, log, &ratings, &yardstick, &abuse);
    let marks = marked_days(&context.run().spec.request.inputs)?;
    let course = Course { log, yardstick: &yardstick, matches: selected, seats };
    let trend = Some(course.trend(settled.plan.compared_day(), &marks));
    Ok(Measured {
        worsened: worsened.unwrap_or_default(),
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
