//! Turns a screened raw log into a `MatchLog`, one column at a time so that memory stays low.

use std::mem::take;

use foldhash::HashMap;
use questline_core::monitor::Monitor;
use questline_input::table::Fault;

use crate::log::checks::leaks;
use crate::log::checks::near_misses;
use crate::log::checks::screening;
use crate::log::columns::keys::key;
use crate::log::drop_reason::DropReason;
use crate::log::raw_log::{NONE, RawLog, gather, gather_numbers};
use crate::log::summary::ReadSummary;
use crate::log::values::details::party_hash;
use crate::log::values::player_names::PlayerNames;
use crate::log::warning::Warning;
use crate::match_log::{MatchLog, SeatColumns, Stat, TimePrecision};

/// With this many matches and no winner in any, the result column was misread.
const TOO_MANY_DRAWS: usize = 20;

pub(crate) fn assemble(
    mut raw: RawLog,
    monitor: &dyn Monitor,
) -> Result<(MatchLog, ReadSummary), Fault> {
    let kept = screening::screen(&mut raw, monitor)?;
    if kept.matches.is_empty() {
        return Err(raw.summary.nothing_left("matches").into());
    }
    // A result that is one account's, copied to all, makes everyone win or everyone lose.
    let has_conflicts = raw.summary.dropped.contains_key(&DropReason::ConflictingResult);
    let is_telling = kept.matches.len() >= TOO_MANY_DRAWS || has_conflicts;
    if is_telling && kept.team_rank.iter().all(|&rank| rank == 1) {
        return Err(format!("every match reads as a draw. {}", raw.summary.how_read()).into());
    }
    let mut log = MatchLog {
        match_team_end: kept.match_team_end,
        team_rank: kept.team_rank,
        team_seat_end: kept.team_seat_end,
        seat_player: kept.seats.iter().map(|&seat| raw.seats[seat as usize].player).collect(),
        ..MatchLog::default()
    };
    if log.seat_player.iter().all(|&player| player == NONE) {
        return Err(format!("no row names a player. {}", raw.summary.how_read()).into());
    }
    raw.seats = Vec::new();
    raw.opens_row = Vec::new();
    raw.not_played = Vec::new();

    let has_sides = match_columns(&mut log, &mut raw, &kept.matches);
    let has_times = take(&mut raw.matches).iter().any(|game| game.times.is_some());
    log.time_precision = time_precision(has_times, &log.played_at, &mut raw.summary);

    monitor.check()?;
    name_players(&mut log, &mut raw);
    add_seat_columns(&mut log, &mut raw, &kept.seats);
    monitor.check()?;
    let mut summary = raw.summary;
    leaks::label_teams(&mut log, &raw.teams, &kept.team_label, &has_sides, &mut summary.warnings);
    leaks::screen_ratings(&mut log, &mut summary, raw.ratings_claim_pre_match);
    near_misses::warn(&log, &mut summary.warnings);
    for (&reason, &matches) in &summary.not_played {
        summary.warnings.push(match reason {
            DropReason::Remake => Warning::Remakes { matches },
            DropReason::Forfeit => Warning::Forfeits { matches },
            DropReason::Walkover => Warning::Walkovers { matches },
            DropReason::Annulled => Warning::AnnulledMatches { matches },
            _ => Warning::MatchesWithNoWinner { matches },
        });
    }
    summary.matches = log.match_count() as u64;
    summary.players = log.players.len() as u64;
    Ok((log, summary))
}

fn time_precision(has_times: bool, played_at: &[i64], summary: &mut ReadSummary) -> TimePrecision {
    if !has_times {
        summary.warnings.push(Warning::NoTimes);
        return TimePrecision::None;
    }
    let count = |test: &dyn Fn(i64) -> bool| played_at.iter().filter(|&&time| test(time)).count();
    // Local midnight is one hour of the day in UTC, or two with summer time.
    let first_hour = played_at[0].rem_euclid(86_400);
    let is_first_hour =
        |time: i64| matches!((time - first_hour).rem_euclid(86_400), 0 | 3_600 | 82_800);
    let spans_days = played_at[played_at.len() - 1] - played_at[0] > 7 * 86_400;
    if 2 * count(&|time| time % 86_400 == 0) > played_at.len()
        || (spans_days && count(&is_first_hour) == played_at.len())
    {
        return TimePrecision::Day;
    }
    let rounded = count(&|time| time > 100_000_000 && time % 10_000 == 0);
    if rounded >= 10 && 4 * rounded > played_at.len() {
        summary.warnings.push(Warning::RoundedTimes { matches: rounded as u64 });
        return TimePrecision::Day;
    }
    TimePrecision::Time
}

fn name_players(log: &mut MatchLog, raw: &mut RawLog) {
    let mut players = take(&mut raw.players);
    let warnings = &mut raw.summary.warnings;
    if players.merged > 0 {
        warnings.push(Warning::NamesMergedByCase { names: players.merged });
    }
    warnings.extend(PlayerNames::warning(&players));
    // Leaving an unnamed player out would make the teams look uneven.
    let mut seats = 0;
    for player in log.seat_player.iter_mut().filter(|player| **player == NONE) {
        seats += 1;
        *player = players.intern(&format!("(anonymous {seats})"));
    }
    if seats > 0 {
        warnings.push(Warning::AnonymousPlayers { seats });
    }
    log.players = players.renumber(&mut log.seat_player);
    if !raw.account_created_at.is_empty() {
        let created =
            |id| raw.account_created_at.get(&players.intern(log.players.name(id))).copied();
        log.account_created_at = Some((0..log.players.len() as u32).map(created).collect());
    }
}

/// Fills the columns that are by match. Returns whether each match has sides.
fn match_columns(log: &mut MatchLog, raw: &mut RawLog, kept: &[(u32, u32)]) -> Vec<bool> {
    for &(index, number) in kept {
        let game = &mut raw.matches[index as usize];
        log.match_ids.push(game.id.take().unwrap_or_else(|| number.to_string().into()));
        log.played_at.push(game.times.map_or(0, |(first, _)| first.div_euclid(1_000)));
    }
    let games = || kept.iter().map(|&(index, _)| &raw.matches[index as usize]);
    let labels = |which: usize| {
        raw.match_labels[which].category(games().map(|game| game.labels[which]).collect())
    };
    log.mode = labels(0);
    log.map = labels(1);
    log.patch = labels(2);
    if games().any(|game| !game.duration_seconds.is_nan()) {
        log.duration_seconds = Some(games().map(|game| game.duration_seconds).collect());
    }
    games().map(|game| game.has_sides).collect()
}

fn add_seat_columns(log: &mut MatchLog, raw: &mut RawLog, order: &[u32]) {
    let details = take(&mut raw.details);
    let [rating_before, wait_seconds, latency_ms, kills, deaths, score] =
        details.measures.map(|values| gather_numbers(values, order));
    let [region, hero, role, platform, arm] =
        details.labels.map(|labels| labels.into_category(order));
    let counted = gather(details.party, order).map(|parties| party_sizes(log, &parties));
    let further = take(&mut raw.further);
    let finds_stats = further.adds_kills_and_deaths;
    let (mut stats, others, abandoned) = further.into_columns(order);
    raw.summary.columns_not_kept = abandoned;
    log.team_score = score.as_ref().and_then(|scores| team_scores(log, scores));
    let own_score = if log.team_score.is_none() { score } else { None };
    if finds_stats {
        for (name, values) in [("score", &own_score), ("deaths", &deaths), ("kills", &kills)] {
            if let Some(values) = values {
                stats.insert(0, Stat { name: name.to_owned(), values: values.clone() });
            }
        }
    }
    let logged_quits = gather(details.quit, order);
    let quit: Option<Vec<_>> =
        logged_quits.as_ref().and_then(|quits| quits.iter().copied().collect());
    log.seats = SeatColumns {
        rating_before,
        party_size: counted.or(gather(details.party_size, order)),
        wait_seconds,
        latency_ms,
        region,
        kills,
        deaths,
        partly_logged_quit: logged_quits.filter(|_| quit.is_none()),
        quit,
        hero,
        role,
        platform,
        arm,
        stats,
        others,
    };
    for (field, names) in &raw.summary.columns {
        let others = names.iter().filter(|name| key(name) != key(field));
        log.field_of_column.extend(others.map(|name| (name.clone(), field.clone())));
    }
}

/// The score of each team, unless teammates' scores differ too often for the column to be the team's.
fn team_scores(log: &MatchLog, by_seat: &[f32]) -> Option<Vec<f32>> {
    let mut scores = Vec::with_capacity(log.team_rank.len());
    let mut disputed = 0;
    for team in 0..log.team_rank.len() {
        let mut given = by_seat[log.seats_of(team)].iter().filter(|score| !score.is_nan());
        let first = given.next().copied().unwrap_or(f32::NAN);
        let is_shared = given.all(|&score| score == first);
        disputed += usize::from(!is_shared);
        scores.push(if is_shared { first } else { f32::NAN });
    }
    (100 * disputed <= scores.len()).then_some(scores)
}

/// A party is the teammates who share a party id.
fn party_sizes(log: &MatchLog, parties: &[u32]) -> Vec<u8> {
    let mut sizes = Vec::with_capacity(parties.len());
    let mut members: HashMap<u32, u8> = HashMap::default();
    for team in 0..log.team_rank.len() {
        let team = &parties[log.seats_of(team)];
        members.clear();
        for &party in team.iter().filter(|&&party| party != NONE) {
            members.entry(party).and_modify(|size| *size = size.saturating_add(1)).or_insert(1);
        }
        sizes.extend(team.iter().map(|party| members.get(party).copied().unwrap_or(1)));
    }
    // Where solo players have neither an empty cell nor an id of their own, 0 is how they are marked.
    let zero = party_hash("0");
    if parties.iter().zip(&sizes).all(|(&party, &size)| party == zero || size > 1) {
        for (size, &party) in sizes.iter_mut().zip(parties) {
            if party == zero {
                *size = 1;
            }
        }
    }
    sizes
}
