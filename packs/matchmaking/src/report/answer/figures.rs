//! Answers with one metric's figures, on the chosen matches.

use questline_messages::{Message, Text, messages};
use questline_report::{Cursor, Line, Span, at};
use schemars::JsonSchema;

use super::reply::Reply;
use crate::abuse::AbuseFindings;
use crate::advice::UPSETS;
use crate::competition::{Competition, Upset};
use crate::findings::Analysis;
use crate::labels::SYSTEMS;
use crate::lookups::{BestPlayer, Lookups};
use crate::quality::{
    Advantage, BlowoutAssociation, Finding, Newcomers, QualityFindings, RatingDrift, SideAdvantage,
};
use crate::question::Metric;
use crate::rating::{Effect, RatingFindings, SystemScore};
use crate::report::abuse::are_unseen;
use crate::report::opening;
use crate::report::outputs::Outputs;

messages! {
    pub(super) mod text = "answer_figures";
    findings: QualityFindings,
    analysis: Analysis,
    lookups: Lookups,
    standing: BestPlayer,
    upset: Upset,
    abuse: AbuseFindings,
    rating: RatingFindings,
    score: SystemScore,
    drift: RatingDrift,
    premade: Advantage,
    side: SideAdvantage,
    effect: Effect,
    newcomers: Newcomers,
    blowouts: BlowoutAssociation,
}

/// `Err` says what to supply.
type Worded = Result<Line, Text>;

pub(super) fn answer(metric: Metric, outputs: &Outputs, reply: &mut Reply) {
    let analysis = &outputs.analysis;
    let quality = at!(analysis.match_quality.findings);
    let abuse = at!(analysis.smurf_detection.findings);
    let worded = match metric {
        Metric::Fairness => return verdict(outputs, reply),
        Metric::Advice => return first_action(outputs, reply),
        Metric::Risks => gravest_risk(outputs),
        Metric::LobbySpread => when(&at!(quality.overall.lobby_spread), text::supply::MATCHES)
            .map(|()| quality.say(text::findings::LOBBY_SPREAD)),
        Metric::Wait => waits(analysis),
        Metric::Quitting => quitting(analysis),
        Metric::Returning => returning(&quality),
        Metric::Smurfs => smurfs(analysis),
        Metric::WinTrading => Ok(abuse.say(text::abuse::WIN_TRADING)),
        Metric::Deranking => Ok(abuse.say(text::abuse::DERANKING)),
        Metric::Rating => rating_systems(&at!(analysis.rating_system.findings)),
        Metric::Drift => {
            measured(at!(quality.rating_drift), text::drift::CHANGE, text::supply::RATING)
        }
        Metric::Premades => {
            measured(at!(quality.premade_advantage), text::premade::EDGE, text::supply::PARTIES)
        }
        Metric::Sides if !at!(analysis.lookups.maps).is_empty() => maps(analysis),
        Metric::Sides => {
            let sides = at!(quality.side_advantages).variant("measured", Finding::Measured);
            each(&sides, text::side::EDGE, text::supply::SIDES)
        }
        Metric::Effects => heroes(&at!(analysis.lookups)),
        Metric::Winning => win_rate(analysis),
        Metric::Newcomers => newcomers(&quality),
        Metric::BestPlayers => best_players(analysis),
        Metric::Upsets => upsets(&at!(analysis.competition)),
        Metric::Count => Ok(count(analysis)),
    };
    match worded {
        Ok(line) => reply.found(line),
        Err(supply) => reply.lacks(analysis.say(supply)),
    }
}

fn when<T>(figure: &Cursor<T>, otherwise: Text) -> Result<(), Text> {
    if figure.exists() { Ok(()) } else { Err(otherwise) }
}

fn measured<T: JsonSchema>(
    finding: Cursor<Finding<T>>,
    message: Message<T>,
    supply: Text,
) -> Worded {
    let measured = finding.variant("measured", Finding::Measured);
    when(&measured, supply)?;
    Ok(measured.say(message))
}

fn each<T>(list: &Cursor<Vec<T>>, message: Message<T>, supply: Text) -> Worded {
    list.each().map(|item| item.say(message)).reduce(|all, one| all + one).ok_or(supply)
}

fn is_selection(analysis: &Cursor<Analysis>) -> bool {
    at!(analysis.question.is_selection).read() == Some(true)
}

/// An inconclusive verdict answers in part, and says what would settle it.
fn verdict(outputs: &Outputs, reply: &mut Reply) {
    let Some(conclusion) = &outputs.conclusion else { return };
    let analysis = &outputs.analysis;
    let name = analysis.say(text::VERDICT) + Line::term(outputs.verdict_name() + ".");
    reply.found(name + analysis.restate(&conclusion.reason));
    let to_settle = at!(analysis.decision.to_settle);
    if to_settle.exists() {
        reply.lacks(to_settle.label(opening::TO_SETTLE));
    }
}

/// The knowledge base's topics of the actions that bear on a metric. `None` when any action does.
fn action_topics(metric: Metric) -> Option<&'static [&'static str]> {
    Some(match metric {
        Metric::Wait => &["queue", "population", "wait-vs-quality"],
        Metric::Smurfs => &["smurf"],
        Metric::WinTrading | Metric::Deranking => &["win trading"],
        Metric::Rating | Metric::Drift => &["evaluation"],
        Metric::Premades => &["premades"],
        Metric::Newcomers => &["cold-start", "smurf"],
        _ => return None,
    })
}

fn first_action(outputs: &Outputs, reply: &mut Reply) {
    let Outputs { analysis, advisor, conclusion, .. } = outputs;
    let asked = at!(analysis.question.metrics).read().unwrap_or_default();
    let topics: Vec<_> = asked.into_iter().filter_map(action_topics).flatten().collect();
    let actions = conclusion.iter().flat_map(|conclusion| &conclusion.actions);
    // An action with no priority is general practice, and no finding.
    let first = at!(advisor.actions).each().zip(actions).find(|(_, action)| {
        action.priority > 0.0 && (topics.is_empty() || topics.contains(&&action.topic.as_str()))
    });
    let Some((place, action)) = first else {
        if reply.findings.is_empty() && reply.shortfalls.is_empty() {
            verdict(outputs, reply);
        }
        return reply.notes.push(analysis.say(text::NO_ACTION));
    };
    let title = analysis.say(text::FIRST_ACTION) + at!(place.title).prose() + Line::term("—");
    let effect = analysis.say(text::EXPECTED_EFFECT) + analysis.restate(&action.expected_effect);
    reply.found(title + analysis.restate(&action.change) + effect);
}

fn gravest_risk(outputs: &Outputs) -> Worded {
    let Outputs { analysis, advisor, conclusion, .. } = outputs;
    let risk = conclusion.as_ref().and_then(|conclusion| conclusion.key_risks.first());
    let evidence = analysis.restate(&risk.ok_or(text::supply::MATCHES)?.evidence);
    let place = at!(advisor.key_risks).item(0);
    Ok(analysis.say(text::GRAVEST_RISK) + at!(place.title).prose() + Line::term("—") + evidence)
}

fn waits(analysis: &Cursor<Analysis>) -> Worded {
    let waits = at!(analysis.queue_tuning.findings.waits);
    when(&waits, text::supply::WAITS)?;
    let mut line = analysis.say(text::analysis::WAITS);
    if at!(waits.abandoned_share).exists() {
        line = line + analysis.say(text::analysis::ABANDONED);
    }
    Ok(line)
}

fn quitting(analysis: &Cursor<Analysis>) -> Worded {
    when(&at!(analysis.lookups.quit_rate), text::supply::QUITS)?;
    let blowouts = at!(analysis.match_quality.findings.quitting_in_blowouts);
    let link = measured(blowouts, text::blowouts::QUITTING, text::supply::QUITS);
    Ok(at!(analysis.lookups).say(text::lookups::QUIT_RATE) + link.unwrap_or_default())
}

fn returning(quality: &Cursor<QualityFindings>) -> Worded {
    let newcomers = at!(quality.newcomers).variant("measured", Finding::Measured);
    let leaving = at!(quality.leaving_after_blowouts);
    let leaving = measured(leaving, text::blowouts::LEAVING, text::supply::RETURNS);
    if at!(newcomers.stay).exists() {
        return Ok(leaving.unwrap_or_default() + newcomers.say(text::newcomers::STAY));
    }
    leaving
}

fn newcomers(quality: &Cursor<QualityFindings>) -> Worded {
    let newcomers = at!(quality.newcomers).variant("measured", Finding::Measured);
    when(&newcomers, text::supply::NEW_ACCOUNTS)?;
    Ok(newcomers.say(text::newcomers::SUMMARY) + newcomers.say(text::newcomers::STAY))
}

fn smurfs(analysis: &Cursor<Analysis>) -> Worded {
    let abuse = at!(analysis.smurf_detection.findings);
    when(&at!(abuse.smurfs.population), text::supply::NEW_ACCOUNTS)?;
    if are_unseen(&at!(abuse.smurfs)) {
        return Err(text::supply::SMURFS_UNSEEN);
    }
    let whole_log = abuse.say(text::abuse::SMURFS);
    if is_selection(analysis) {
        return Ok(at!(analysis.lookups).say(text::lookups::SMURFS) + whole_log);
    }
    Ok(whole_log)
}

/// `Err` with `supply` when there are none.
fn effects(list: &Cursor<Vec<Effect>>, message: Message<Effect>, supply: Text) -> Worded {
    let word = |effect: Cursor<Effect>| match at!(effect.patch).exists() {
        true => effect.say(text::effect::IN_PATCH) + effect.say(message),
        false => effect.say(message),
    };
    list.each().map(word).reduce(|all, one| all + one).ok_or(supply)
}

fn heroes(lookups: &Cursor<Lookups>) -> Worded {
    let strongest = at!(lookups.heroes);
    let weakest = at!(lookups.weakest_heroes);
    let mut line = effects(&strongest, text::effect::HERO, text::supply::HEROES)?;
    if let Ok(others) = effects(&weakest, text::effect::HERO, text::supply::HEROES) {
        line = lookups.say(text::STRONGEST) + line + lookups.say(text::WEAKEST) + others;
    }
    let is_unclear =
        |hero: Cursor<Effect>| at!(hero.points).read().is_none_or(|gain| gain.contains(0.0));
    if strongest.each().chain(weakest.each()).all(is_unclear) {
        return Ok(lookups.say(text::NO_CLEAR_EFFECT) + line);
    }
    Ok(line)
}

pub(super) fn maps(analysis: &Cursor<Analysis>) -> Worded {
    effects(&at!(analysis.lookups.maps), text::effect::MAP, text::supply::SIDES)
}

/// All players together win half of their matches, so this needs a group.
fn win_rate(analysis: &Cursor<Analysis>) -> Worded {
    if !is_selection(analysis) {
        return Err(text::supply::GROUP);
    }
    Ok(at!(analysis.lookups).say(text::lookups::WIN_RATE) + analysis.say(text::RAW_WIN_RATES))
}

fn rating_systems(rating: &Cursor<RatingFindings>) -> Worded {
    let best = at!(rating.systems).item(0);
    when(&at!(best.log_loss), text::supply::MATCHES)?;
    let mut line = rating.say(text::RECOMMENDED) + at!(rating.recommended).label(SYSTEMS);
    line.0.push(Span::Term(".".into()));
    line = line + rating.say(text::rating::SCORES);
    for score in at!(rating.systems).each().filter(|score| at!(score.tuned).read() == Some(true)) {
        line = line + at!(score.system).label(SYSTEMS) + score.say(text::score::LOSS);
    }
    Ok(line)
}

fn count(analysis: &Cursor<Analysis>) -> Line {
    let whole_log = analysis.say(text::analysis::COUNT);
    if is_selection(analysis) {
        return at!(analysis.lookups).say(text::lookups::PLAYERS) + whole_log;
    }
    whole_log
}

/// A competition's own list leaves out those who have retired.
fn best_players(analysis: &Cursor<Analysis>) -> Worded {
    let standings = at!(analysis.competition.strongest);
    let best = if standings.is_empty() {
        at!(analysis.lookups.best_players)
    } else {
        standings.viewed_as()
    };
    Ok(analysis.say(text::BEST_PLAYERS)
        + each(&best, text::standing::RATING, text::supply::MATCHES)?)
}

fn upsets(competition: &Cursor<Competition>) -> Worded {
    let greatest = at!(competition.upsets).item(0);
    when(&greatest, text::supply::UPSETS)?;
    let mut line = greatest.say(text::upset::GREATEST);
    if at!(competition.upset_share).exists() {
        line = line + competition.say(UPSETS);
    }
    Ok(line)
}
