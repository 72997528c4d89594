//! Puts a raw log's matches in time order, forms their teams, and counts out what cannot be used.

use foldhash::HashMap;
use questline_core::monitor::Monitor;
use questline_input::table::Fault;

use crate::log::checks::order;
use crate::log::columns::finder::shorten;
use crate::log::raw_log::{NONE, RawLog, RawMatch, Seat, Spellings, folded, scramble, stable_hash};
use crate::log::summary::{DropReason, Layout, ReadSummary};
use crate::log::values::cells::{LOSS, WIN};
use crate::log::values::times::DAY_MS;
use crate::log::warning::Warning;

const MAX_SEATS_A_MATCH: usize = 100_000;
/// A name that is listed twice in this many matches, more than all other names together, is not one player.
const MIN_REPEATS_OF_A_SHARED_NAME: u64 = 10;

/// What is kept, in its final order.
#[derive(Default)]
pub(crate) struct Kept {
    /// Each match's index in the raw log, and its number among all matches in time order.
    pub(crate) matches: Vec<(u32, u32)>,
    pub(crate) match_team_end: Vec<u32>,
    /// The raw log's label, or `NONE`.
    pub(crate) team_label: Vec<u32>,
    pub(crate) team_rank: Vec<u32>,
    pub(crate) team_seat_end: Vec<u32>,
    /// Indexes of the raw log's seats.
    pub(crate) seats: Vec<u32>,
}

/// A seat while its match is screened.
#[derive(Clone, Copy)]
struct Entry {
    index: u32,
    seat: Seat,
    /// Seats with the same value are a team.
    group: u32,
    /// Of the player's name.
    hash: u64,
    opens_row: bool,
}

pub(crate) fn screen(raw: &mut RawLog, monitor: &dyn Monitor) -> Result<Kept, Fault> {
    let (ends, by_match) = seats_by_match(raw);
    let order = order::of_play(raw);
    let hashes: Vec<u64> = raw.players.names().map(|name| stable_hash(&folded(name))).collect();
    let mut screener = Screener {
        has_times: raw.matches.iter().any(|game| game.times.is_some()),
        results_are_wins: raw.results_are_wins,
        summary: &mut raw.summary,
        kept: Kept { seats: Vec::with_capacity(raw.seats.len()), ..Kept::default() },
        entries: Vec::new(),
        teams: Vec::new(),
        repeats: HashMap::default(),
    };
    for (&index, number) in order.iter().zip(1..) {
        if number % 4_096 == 0 {
            monitor.check()?;
        }
        let game = &raw.matches[index as usize];
        let seats = &by_match[ends[index as usize] as usize..ends[index as usize + 1] as usize];
        if seats.len() > MAX_SEATS_A_MATCH {
            let id = shorten(game.id.as_deref().unwrap_or_default());
            let seats = seats.len();
            let cause =
                format!("match \"{id}\" has {seats} players, and the limit is {MAX_SEATS_A_MATCH}");
            return Err(format!("{cause}. {}", screener.summary.how_read()).into());
        }
        screener.entries.clear();
        screener.entries.extend(seats.iter().map(|&index| {
            let seat = raw.seats[index as usize];
            let hash = hashes.get(seat.player as usize).copied().unwrap_or(u64::MAX);
            Entry { index, seat, group: seat.team, hash, opens_row: raw.opens_row[index as usize] }
        }));
        match screener.check(game) {
            Ok(()) => screener.keep(index, number),
            Err(reason) => screener.summary.drop_rows(reason, rows(&screener.entries)),
        }
    }
    screener.warn_of_shared_name(&raw.players);
    Ok(screener.kept)
}

/// A counting sort: where each match's seats begin and end, and the seats.
fn seats_by_match(raw: &RawLog) -> (Vec<u32>, Vec<u32>) {
    let mut ends = vec![0; raw.matches.len() + 2];
    for seat in &raw.seats {
        ends[seat.match_index as usize + 2] += 1;
    }
    for index in 1..ends.len() {
        ends[index] += ends[index - 1];
    }
    let mut seats = vec![0; raw.seats.len()];
    for (seat, index) in raw.seats.iter().zip(0..) {
        let next = &mut ends[seat.match_index as usize + 1];
        seats[*next as usize] = index;
        *next += 1;
    }
    (ends, seats)
}

fn rows(entries: &[Entry]) -> u64 {
    entries.iter().filter(|entry| entry.opens_row).count() as u64
}

struct Team {
    entries: std::ops::Range<usize>,
    standing: f32,
    rank: u32,
}

struct Screener<'a> {
    has_times: bool,
    results_are_wins: bool,
    summary: &'a mut ReadSummary,
    kept: Kept,
    entries: Vec<Entry>,
    teams: Vec<Team>,
    /// By player, the matches in which they were the first to be listed twice.
    repeats: HashMap<u32, u64>,
}

impl Screener<'_> {
    fn warn_of_shared_name(&mut self, players: &Spellings) {
        let all_repeats: u64 = self.repeats.values().sum();
        for (&player, &matches) in &self.repeats {
            if matches >= MIN_REPEATS_OF_A_SHARED_NAME && 2 * matches > all_repeats {
                let name = shorten(players.name(player));
                self.summary.warnings.push(Warning::SharedName { name, matches });
            }
        }
    }

    fn check(&mut self, game: &RawMatch) -> Result<(), DropReason> {
        match game.times {
            None if self.has_times => return Err(DropReason::MissingTime),
            Some((first, last)) if last - first > DAY_MS => {
                return Err(DropReason::ConflictingTime);
            }
            _ => {}
        }
        self.drop_repeated_seats()?;
        self.form_teams()?;
        if self.teams.len() < 2 {
            return Err(DropReason::OneSided);
        }
        let is_nameless = |team: &Team, entries: &[Entry]| {
            team.entries.len() == 1 && entries[team.entries.start].seat.player == NONE
        };
        self.drop_teams(DropReason::MissingPlayer, is_nameless)?;
        self.drop_teams(DropReason::MissingResult, |team, _| team.standing.is_nan())?;
        if self.results_are_wins && self.teams.iter().all(|team| team.standing == -WIN) {
            return Err(DropReason::ConflictingResult);
        }
        Ok(())
    }

    fn drop_repeated_seats(&mut self) -> Result<(), DropReason> {
        self.entries.sort_unstable_by_key(|entry| (entry.hash, entry.seat.player, entry.index));
        let is_repeat =
            |a: &Entry, b: &Entry| a.seat.player == b.seat.player && a.seat.player != NONE;
        let repeated = self.entries.windows(2).filter(|pair| is_repeat(&pair[0], &pair[1]));
        if let Some(pair) = repeated.clone().next() {
            *self.repeats.entry(pair[0].seat.player).or_default() += 1;
        }
        for pair in repeated {
            let a = pair[0].seat;
            let b = pair[1].seat;
            let same_result = a.standing.to_bits() == b.standing.to_bits();
            if a.team != b.team
                || self.summary.layout != Layout::RowPerPlayer
                || (a.team == NONE && !same_result)
            {
                return Err(DropReason::SelfMatch);
            }
            if !same_result {
                return Err(DropReason::ConflictingResult);
            }
        }
        let before = rows(&self.entries);
        self.entries.dedup_by(|a, b| is_repeat(a, b));
        self.summary.drop_rows(DropReason::Duplicate, before - rows(&self.entries));
        Ok(())
    }

    fn form_teams(&mut self) -> Result<(), DropReason> {
        let entries = &mut self.entries;
        let count =
            |test: fn(&Seat) -> bool| entries.iter().filter(|entry| test(&entry.seat)).count();
        match count(|seat| seat.team == NONE) {
            0 => {}
            unlabelled if unlabelled < entries.len() => return Err(DropReason::MissingTeam),
            _ => {
                // With no labels, several winners are one team and the losers the other. Else each plays alone.
                let winners = count(|seat| seat.standing == -WIN);
                let losers = count(|seat| seat.standing == LOSS);
                let by_result = self.results_are_wins
                    && winners > 1
                    && winners + losers == entries.len()
                    && losers > 0;
                for (entry, alone) in entries.iter_mut().zip(0..) {
                    entry.group =
                        if by_result { u32::from(entry.seat.standing == LOSS) } else { alone };
                }
            }
        }
        entries.sort_unstable_by_key(|entry| (entry.group, entry.hash, entry.index));
        self.teams.clear();
        let mut start = 0;
        for team in entries.chunk_by(|a, b| a.group == b.group) {
            let mut standings =
                team.iter().map(|entry| entry.seat.standing).filter(|standing| !standing.is_nan());
            let standing = standings.next().unwrap_or(f32::NAN);
            if standings.any(|other| other != standing) {
                return Err(DropReason::ConflictingResult);
            }
            // Adding zero turns -0 into 0, which sort alike only then.
            self.teams.push(Team {
                entries: start..start + team.len(),
                standing: standing + 0.0,
                rank: 0,
            });
            start += team.len();
        }
        Ok(())
    }

    /// Leaves out the teams that are `unusable`, or the whole match if fewer than two remain.
    fn drop_teams(
        &mut self,
        reason: DropReason,
        unusable: impl Fn(&Team, &[Entry]) -> bool,
    ) -> Result<(), DropReason> {
        if self.teams.iter().filter(|team| !unusable(team, &self.entries)).count() < 2 {
            return Err(reason);
        }
        self.teams.retain(|team| {
            let is_unusable = unusable(team, &self.entries);
            if is_unusable {
                let entries = &mut self.entries[team.entries.clone()];
                self.summary.drop_rows(reason, rows(entries).max(1));
                entries.iter_mut().for_each(|entry| entry.opens_row = false);
            }
            !is_unusable
        });
        Ok(())
    }

    fn keep(&mut self, index: u32, number: u32) {
        let kept = &mut self.kept;
        let entries = &self.entries;
        self.teams.sort_unstable_by(|a, b| a.standing.total_cmp(&b.standing));
        let mut rank = 1;
        for tied in self.teams.chunk_by_mut(|a, b| a.standing == b.standing) {
            tied.iter_mut().for_each(|team| team.rank = rank);
            rank += tied.len() as u32;
        }
        // Files often list the winner first. An order drawn from the players' names says nothing of the result.
        let salt = scramble(kept.matches.len() as u64 + 1);
        self.teams.sort_unstable_by_key(|team| {
            let first = &entries[team.entries.start];
            (scramble(first.hash ^ salt), scramble(u64::from(first.index) ^ salt))
        });
        for team in &self.teams {
            let entries = &entries[team.entries.clone()];
            kept.seats.extend(entries.iter().map(|entry| entry.index));
            kept.team_label.push(entries[0].seat.team);
            kept.team_rank.push(team.rank);
            kept.team_seat_end.push(kept.seats.len() as u32);
        }
        kept.matches.push((index, number));
        kept.match_team_end.push(kept.team_rank.len() as u32);
    }
}
