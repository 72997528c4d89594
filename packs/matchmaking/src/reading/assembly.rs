//! Turns a screened draft into a `MatchLog`, one column at a time so that memory stays low.

use std::mem::take;

use foldhash::HashMap;
use questline_core::monitor::Monitor;

use super::details::party_hash;
use super::draft::{Draft, NONE, Spellings};
use super::error::Fault;
use super::summary::Reading;
use super::warning::Warning;
use super::{leaks, screening};
use crate::match_log::{Category, MatchLog, SeatColumns, TimePrecision};

/// With this many matches and no winner in any, the result column was misread.
const TOO_MANY_DRAWS: usize = 20;

pub(super) fn assemble(
    mut draft: Draft,
    monitor: &dyn Monitor,
) -> Result<(MatchLog, Reading), Fault> {
    let kept = screening::screen(&mut draft, monitor)?;
    if kept.matches.is_empty() {
        return Err(draft.reading.nothing_left("matches").into());
    }
    if kept.matches.len() >= TOO_MANY_DRAWS && kept.team_rank.iter().all(|&rank| rank == 1) {
        return Err(format!("every match reads as a draw. {}", draft.reading.how_read()).into());
    }
    let mut log = MatchLog {
        match_team_end: kept.match_team_end,
        team_rank: kept.team_rank,
        team_seat_end: kept.team_seat_end,
        seat_player: kept.seats.iter().map(|&seat| draft.seats[seat as usize].player).collect(),
        ..MatchLog::default()
    };
    if log.seat_player.iter().all(|&player| player == NONE) {
        return Err(format!("no row names a player. {}", draft.reading.how_read()).into());
    }
    (draft.seats, draft.opens_row) = Default::default();

    let (mut modes, mut has_sides) = (Vec::new(), Vec::new());
    for &(index, number) in &kept.matches {
        let game = &mut draft.matches[index as usize];
        log.match_ids.push(game.id.take().unwrap_or_else(|| number.to_string().into()));
        log.played_at.push(game.times.map_or(0, |(first, _)| first.div_euclid(1_000)));
        modes.push(game.mode);
        has_sides.push(game.has_sides);
    }
    log.mode = category(&draft.modes, modes);
    let has_times = take(&mut draft.matches).iter().any(|game| game.times.is_some());
    log.time_precision = time_precision(has_times, &log.played_at, &mut draft.reading);

    monitor.check()?;
    name_players(&mut log, &mut draft);
    log.seats = seat_columns(&log, &mut draft, &kept.seats);
    monitor.check()?;
    let mut reading = draft.reading;
    leaks::label_teams(&mut log, &draft.teams, &kept.team_label, &has_sides, &mut reading.warnings);
    leaks::screen_ratings(&mut log, &mut reading, draft.ratings_claim_pre_match);
    (reading.matches, reading.players) = (log.match_count() as u64, log.players.len() as u64);
    Ok((log, reading))
}

/// A text column, unless it is all empty.
pub(super) fn category(spellings: &Spellings, mut ids: Vec<u32>) -> Option<Category> {
    let names = spellings.renumber(&mut ids);
    (!names.is_empty()).then_some(Category { names, ids })
}

/// A column in the order of `order`, unless the file lacks it.
pub(super) fn gather<T: Copy>(values: Vec<T>, order: &[u32]) -> Option<Vec<T>> {
    (!values.is_empty()).then(|| order.iter().map(|&index| values[index as usize]).collect())
}

pub(super) fn gather_numbers(values: Vec<f32>, order: &[u32]) -> Option<Vec<f32>> {
    gather(values, order).filter(|values| values.iter().any(|value| !value.is_nan()))
}

fn time_precision(has_times: bool, played_at: &[i64], reading: &mut Reading) -> TimePrecision {
    if !has_times {
        reading.warnings.push(Warning::NoTimes);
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
        reading.warnings.push(Warning::RoundedTimes { matches: rounded as u64 });
        return TimePrecision::Day;
    }
    TimePrecision::Time
}

fn name_players(log: &mut MatchLog, draft: &mut Draft) {
    let mut players = take(&mut draft.players);
    let warnings = &mut draft.reading.warnings;
    warnings.extend(
        (players.merged > 0).then_some(Warning::NamesMergedByCase { names: players.merged }),
    );
    // Leaving an unnamed player out would make the teams look uneven.
    let mut seats = 0;
    for player in log.seat_player.iter_mut().filter(|player| **player == NONE) {
        seats += 1;
        *player = players.intern(&format!("(anonymous {seats})"));
    }
    warnings.extend((seats > 0).then_some(Warning::AnonymousPlayers { seats }));
    log.players = players.renumber(&mut log.seat_player);
    if !draft.account_created_at.is_empty() {
        let created =
            |id| draft.account_created_at.get(&players.intern(log.players.name(id))).copied();
        log.account_created_at = Some((0..log.players.len() as u32).map(created).collect());
    }
}

fn seat_columns(log: &MatchLog, draft: &mut Draft, order: &[u32]) -> SeatColumns {
    let details = take(&mut draft.details);
    let [rating_before, wait_seconds, latency_ms, kills, deaths] =
        details.measures.map(|values| gather_numbers(values, order));
    let counted = gather(details.party, order).map(|parties| party_sizes(log, &parties));
    SeatColumns {
        rating_before,
        party_size: counted.or(gather(details.party_size, order)),
        wait_seconds,
        latency_ms,
        region: gather(details.region, order).and_then(|ids| category(&draft.regions, ids)),
        kills,
        deaths,
        quit: gather(details.quit, order),
    }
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
        sizes
            .iter_mut()
            .zip(parties)
            .filter(|(_, party)| **party == zero)
            .for_each(|(size, _)| *size = 1);
    }
    sizes
}
