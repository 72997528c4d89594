//! Deliberate deranking: a run of losses that the player's earlier skill cannot explain.

use std::ops::Range;

use questline_core::monitor::{Cancelled, Monitor};
use statrs::function::beta::ln_beta;

use super::careers::{Careers, map_players};
use super::discovery::{keep_by_evidence, log_mean};
use super::findings::LosingRun;
use crate::rating::replay::{LOGIT_PER_POINT, logistic};

/// A run counts only after this many decided matches, which show the player's honest skill.
const EARLIER_MATCHES: usize = 15;
const MIN_RUN: i32 = 8;
/// Within a run, one win cancels this many losses.
const WIN_COST: i32 = 4;
const THROWN_LOSS_CHANCE: f64 = 0.96;
/// An honest slump, in Elo points, on top of the model's own doubt.
const FORM_DEVIATION: f64 = 50.0;
/// Standard scores at which an honest player's skill is tried.
const SKILL_SCORES: [f64; 13] =
    [-5.0, -4.25, -3.5, -2.75, -2.0, -1.25, -0.5, 0.25, 1.0, 1.75, 2.5, 3.25, 4.0];

/// A decided two-team match.
#[derive(Clone, Copy)]
struct Game {
    team: u32,
    won: bool,
}

/// Returns how many players were examined, and each flagged player's worst run.
pub(super) fn find(
    careers: &Careers,
    rate: f64,
    monitor: &dyn Monitor,
) -> Result<(usize, Vec<LosingRun>), Cancelled> {
    let examined = map_players(&careers.players(), monitor, |player| {
        let decided = |&team: &u32| careers.appearance(team).won.map(|won| Game { team, won });
        let games: Vec<Game> = careers.teams_of(player).iter().filter_map(decided).collect();
        let starts = (games.len() + 1).saturating_sub(EARLIER_MATCHES + MIN_RUN as usize);
        let runs = losing_runs(&games).into_iter().map(|run| examine(careers, player, &games, run));
        (starts, runs.max_by(|a, b| a.log10_evidence.total_cmp(&b.log10_evidence)))
    })?;
    let players = examined.iter().filter(|(starts, _)| *starts > 0).count();
    // Every match at which a run could have started is one test.
    let tested = examined.iter().map(|(starts, _)| starts).sum();
    let mut leads = examined.into_iter().filter_map(|(_, worst)| worst).collect();
    keep_by_evidence(&mut leads, |lead| lead.log10_evidence, tested, rate);
    Ok((players, leads))
}

/// The stretches where losses most outweigh wins.
fn losing_runs(games: &[Game]) -> Vec<Range<usize>> {
    let mut runs = Vec::new();
    let mut run = EARLIER_MATCHES..EARLIER_MATCHES;
    let mut score = 0;
    let mut peak = 0;
    for (index, game) in games.iter().enumerate().skip(EARLIER_MATCHES) {
        score += if game.won { -WIN_COST } else { 1 };
        if score > peak {
            peak = score;
            run.end = index + 1;
        }
        if score <= 0 || index + 1 == games.len() {
            if peak >= MIN_RUN {
                runs.push(run);
            }
            run = index + 1..index + 1;
            score = 0;
            peak = 0;
        }
    }
    runs
}

fn examine(careers: &Careers, player: u32, games: &[Game], run: Range<usize>) -> LosingRun {
    let log = careers.log;
    let played = &games[run.clone()];
    let (honest, expected_losses) = if_honest(careers, player, played);
    let losses = played.iter().filter(|game| !game.won).count();
    let thrown = losses as f64 * libm::log(THROWN_LOSS_CHANCE)
        + (played.len() - losses) as f64 * libm::log(1.0 - THROWN_LOSS_CHANCE);

    let quits = log.seats.quit.as_ref().map(|quit| {
        let count = |games: &[Game]| {
            let lost = games.iter().filter(|game| !game.won);
            (
                lost.clone().filter(|game| quit[careers.seat(game.team, player)]).count(),
                lost.count(),
            )
        };
        (count(played), count(&games[run.start.saturating_sub(200)..run.start]))
    });
    let evidence =
        thrown - honest + quits.map_or(0.0, |(during, before)| quitting_evidence(during, before));
    LosingRun {
        player: careers.name(player),
        first_match_id: log.match_ids[careers.appearance(played[0].team).match_index as usize]
            .to_string(),
        matches: played.len(),
        losses,
        expected_losses,
        quits: quits.map(|((quits, _), _)| quits),
        log10_evidence: evidence / std::f64::consts::LN_10,
    }
}

/// The log likelihood of the results, and the losses expected, at the skill shown before the run.
fn if_honest(careers: &Careers, player: u32, played: &[Game]) -> (f64, f64) {
    let log = careers.log;
    let history = careers.history;
    let first_seat = careers.seat(played[0].team, player);
    let deviation = f64::from(history.deviation[first_seat]).hypot(FORM_DEVIATION);
    // The model marks the player down during the run. Undo that, to ask what the earlier skill would have won.
    let odds: Vec<(f64, f64)> = played
        .iter()
        .map(|game| {
            let chance = careers.win_chance(game.team);
            let slope = LOGIT_PER_POINT / log.roster(game.team as usize).len() as f64;
            let marked_down =
                history.skill[first_seat] - history.skill[careers.seat(game.team, player)];
            (libm::log(chance / (1.0 - chance)) + slope * f64::from(marked_down), slope)
        })
        .collect();
    let honest = SKILL_SCORES.map(|score| {
        let results = played.iter().zip(&odds).map(|(game, (logit, slope))| {
            let logit = logit + slope * score * deviation;
            libm::log(logistic(if game.won { logit } else { -logit }))
        });
        results.sum::<f64>() - score * score / 2.0
    });
    let honest = log_mean(&honest) - log_mean(&SKILL_SCORES.map(|score| -score * score / 2.0));
    let expected_losses = odds.iter().map(|(logit, _)| logistic(-logit)).sum();
    (honest, expected_losses)
}

/// Compares `(quits, losses)` in the run with the player's own habit. Half of throwers are taken to play matches out.
fn quitting_evidence(during: (usize, usize), before: (usize, usize)) -> f64 {
    let [(quit, stayed), (habit_quit, habit_stayed)] =
        [during, before].map(|(quits, losses)| (quits as f64, (losses - quits) as f64));
    let chance = |quit_prior: f64, stay_prior: f64| {
        ln_beta(quit_prior + quit, stay_prior + stayed) - ln_beta(quit_prior, stay_prior)
    };
    log_mean(&[0.0, chance(1.0, 1.0) - chance(habit_quit + 0.5, habit_stayed + 5.0)])
}
