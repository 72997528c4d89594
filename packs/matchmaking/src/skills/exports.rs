//! The tables that core analysis hands back as CSV.

use questline_core::context::StepContext;
use questline_core::outcome::{Cause, Failure};
use questline_report::spreadsheet::text_cell;
use serde::Serialize;

use crate::abuse::Abuse;
use crate::match_log::MatchLog;
use crate::rating::{Effect, EffectField, PlayerRating, Ratings};

fn table(header: &str, rows: impl Iterator<Item = impl Serialize>) -> Result<String, Failure> {
    let write = || -> Result<String, Box<dyn std::error::Error>> {
        let start = format!("{header}\n").into_bytes();
        let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(start);
        for row in rows {
            writer.serialize(row)?;
        }
        Ok(String::from_utf8(writer.into_inner()?)?)
    };
    write().map_err(|error| Failure::new(Cause::Permanent, error))
}

fn rounded(number: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (number * scale).round() / scale
}

/// `chances` is by team.
pub(crate) fn predictions(
    log: &MatchLog,
    chances: &[f64],
    first_held_out: usize,
) -> Result<String, Failure> {
    let two_sided = (0..log.match_count()).filter(|&game| log.teams_of(game).len() == 2);
    let rows = two_sided.flat_map(|game| {
        log.teams_of(game).map(move |team| {
            // Rounding must not turn a long shot into an impossibility.
            let chance = rounded(chances[team], 6).clamp(1e-6, 0.999_999);
            let held_out = game >= first_held_out;
            (text_cell(&log.match_ids[game]), text_cell(log.team_name(team)), chance, held_out)
        })
    });
    table("match_id,team,win_probability,held_out", rows)
}

/// Best first. `ratings` is by player.
pub(crate) fn ratings(log: &MatchLog, ratings: &[PlayerRating]) -> Result<String, Failure> {
    let mut players: Vec<_> = (0..).zip(ratings).filter(|(_, player)| player.matches > 0).collect();
    players.sort_by(|a, b| b.1.rating.total_cmp(&a.1.rating));
    let rows = players.into_iter().map(|(id, player)| {
        (
            text_cell(log.players.name(id)),
            rounded(player.rating, 2),
            rounded(player.deviation, 2),
            player.matches,
        )
    });
    table("player,rating,deviation,matches", rows)
}

/// ratings.csv, rating-model.json, and effects.csv if the log has heroes or sides.
pub(super) fn attach_ratings(
    context: &mut StepContext,
    log: &MatchLog,
    fitted: &Ratings,
) -> Result<(), Failure> {
    context.attach("ratings.csv", ratings(log, &fitted.players)?);
    context.attach("rating-model.json", fitted.model.to_json());
    if !fitted.effects.is_empty() {
        context.attach("effects.csv", effects(&fitted.effects)?);
    }
    Ok(())
}

/// A patch's rows have a field such as `hero@14.1`, so that those with the field `hero` name each hero once.
fn effects(effects: &[Effect]) -> Result<String, Failure> {
    let rows = effects.iter().map(|effect| {
        let mut field = String::from(match effect.field {
            EffectField::Hero => "hero",
            EffectField::Map => "map",
            EffectField::Side => "side",
        });
        if let Some(patch) = &effect.patch {
            field = format!("{field}@{patch}");
        }
        let mut value = text_cell(&effect.value).to_string();
        if let Some(side) = effect.side.as_ref().filter(|side| !side.is_empty()) {
            value = format!("{value} ({side})");
        }
        let points = [effect.points.value, effect.points.low, effect.points.high];
        (field, value, effect.matches, points.map(|points| rounded(points, 3)))
    });
    table("field,value,matches,effect,low,high", rows)
}

/// flagged.csv always, and a file for each other kind of lead that was found.
pub(super) fn attach_leads(context: &mut StepContext, abuse: &Abuse) -> Result<(), Failure> {
    context.attach("flagged.csv", smurfs(abuse)?);
    if !abuse.trading_pairs.is_empty() {
        context.attach("win_trading.csv", trading_pairs(abuse)?);
    }
    if !abuse.losing_runs.is_empty() {
        context.attach("deranking.csv", losing_runs(abuse)?);
    }
    Ok(())
}

fn smurfs(abuse: &Abuse) -> Result<String, Failure> {
    let rows = abuse.flagged_smurfs().iter().map(|account| {
        let rates = [account.win_rate, account.expected_win_rate, account.skill_above_newcomers];
        let logged = [
            account.rating_gain,
            account.kill_death_ratio,
            account.account_age_days,
            account.stats_above_newcomers,
        ];
        (
            text_cell(&account.player),
            rounded(account.probability, 6),
            account.matches,
            rates.map(|figure| rounded(figure, 3)),
            logged.map(|figure| figure.map(|figure| rounded(figure, 2))),
            &account.results,
        )
    });
    let header = "player,probability,matches,win_rate,expected_win_rate,skill_above_newcomers,rating_gain,kill_death_ratio,account_age_days,stats_above_newcomers,results";
    table(header, rows)
}

fn trading_pairs(abuse: &Abuse) -> Result<String, Failure> {
    let rows = abuse.trading_pairs.iter().map(|pair| {
        let players = [text_cell(&pair.winner), text_cell(&pair.loser)];
        let figures = [pair.expected_wins, pair.log10_evidence].map(|figure| rounded(figure, 2));
        (players, pair.pattern, pair.meetings, pair.wins, figures, &pair.results)
    });
    table("winner,loser,pattern,meetings,wins,expected_wins,log10_evidence,results", rows)
}

fn losing_runs(abuse: &Abuse) -> Result<String, Failure> {
    let rows = abuse.losing_runs.iter().map(|run| {
        let names = [text_cell(&run.player), text_cell(&run.first_match_id)];
        let figures = [run.expected_losses, run.log10_evidence].map(|figure| rounded(figure, 2));
        (names, run.matches, run.losses, run.quits, figures)
    });
    table("player,first_match_id,matches,losses,quits,expected_losses,log10_evidence", rows)
}
