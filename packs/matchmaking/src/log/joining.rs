//! Joins the raw logs of several files, or of several pieces of one, in their order.

use foldhash::{HashMap, HashSet};
use questline_input::table::Fault;

use crate::log::checks::repeats::hash;
use crate::log::drop_reason::DropReason;
use crate::log::raw_log::{NONE, RawLog, RawMatch, Seat, SeatDetails, append_column, scramble};
use crate::log::source::row_limit::{MAX_ROWS, too_many_rows};
use crate::log::values::times::DAY_MS;
use crate::log::warning::Warning;

/// In two files, matches with one id are two matches if their times are further apart than this.
const SAME_MATCH_MS: i64 = 3_600_000;

/// What it means when a later piece has a match's id again, at about the same time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SameId {
    /// Rows of one match may lie in several pieces.
    OneMatch,
    /// Each piece holds whole matches, and screening counts the copy out.
    Copy,
    /// Each piece holds whole matches, and the later one replaces the earlier.
    Correction,
}

pub(crate) struct Joiner {
    same_id: SameId,
    log: Option<RawLog>,
    /// By a hash of its id, the latest match to have it. It is filled only once a second piece comes.
    latest: HashMap<u64, u32>,
    /// By match, for those that are in `latest`.
    outlines: Vec<Outline>,
    reused_ids: u64,
    /// For corrections: by a hash of its time and its players, the latest match to have them.
    latest_alike: HashMap<u64, u32>,
    /// The matches that a correction replaces.
    replaced: HashSet<u32>,
}

impl Joiner {
    pub(crate) fn new(same_id: SameId) -> Self {
        Self {
            same_id,
            log: None,
            latest: HashMap::default(),
            outlines: Vec::new(),
            reused_ids: 0,
            latest_alike: HashMap::default(),
            replaced: HashSet::default(),
        }
    }

    pub(crate) fn rows(&self) -> u64 {
        self.log.as_ref().map_or(0, |log| log.summary.rows)
    }

    pub(crate) fn add(&mut self, mut piece: RawLog) -> Result<(), Fault> {
        let Some(mut log) = self.log.take() else {
            self.log = Some(piece);
            return Ok(());
        };
        if self.outlines.len() < log.matches.len() {
            self.index(&log);
        }
        let players = log.players.absorb(&piece.players);
        for seat in &mut piece.seats {
            seat.player = renumbered(seat.player, &players);
        }
        let match_indexes = self.add_matches(&mut log, &mut piece);
        add_seats(&mut log, &mut piece, &match_indexes, &players);
        log.results_are_wins &= piece.results_are_wins;
        log.ratings_claim_pre_match &= piece.ratings_claim_pre_match;
        log.summary.absorb(piece.summary);
        self.log = Some(log);
        if self.rows() > MAX_ROWS { Err(too_many_rows().into()) } else { Ok(()) }
    }

    pub(crate) fn finish(self) -> RawLog {
        let mut log = self.log.unwrap_or_default();
        if !self.replaced.is_empty() {
            log.not_played.resize(log.seats.len(), None);
            for (seat, mark) in log.seats.iter().zip(&mut log.not_played) {
                if self.replaced.contains(&seat.match_index) {
                    *mark = Some(DropReason::Duplicate);
                }
            }
        }
        if self.reused_ids > 0 {
            log.summary.warnings.push(Warning::ReusedMatchIds { matches: self.reused_ids });
        }
        let seats = log.details.quit.iter().filter(|quit| quit.is_none()).count() as u64;
        if seats > 0 {
            log.summary.warnings.push(Warning::QuitsNotInEveryFile { seats });
        }
        log
    }

    fn index(&mut self, first_piece: &RawLog) {
        for (game, index) in first_piece.matches.iter().zip(0..) {
            if let Some(id) = &game.id {
                self.latest.insert(hash(id), index);
            }
        }
        self.outlines = outlines(first_piece);
        for (index, game) in first_piece.matches.iter().enumerate() {
            self.replace_alike(&first_piece.matches[..index], game, self.outlines[index]);
        }
    }

    /// A correction may have no id, or one that later days use again. Its time and its players then tell its match.
    fn replace_alike(&mut self, earlier: &[RawMatch], game: &RawMatch, outline: Outline) {
        let Some((time, _)) = game.times.filter(|_| self.same_id == SameId::Correction) else {
            return;
        };
        let has_time_of_day = time % DAY_MS != 0;
        if !has_time_of_day && game.id.is_none() {
            return;
        }
        let looks = hash((time, outline.players, game.id.as_ref().filter(|_| !has_time_of_day)));
        let alike = self.latest_alike.insert(looks, earlier.len() as u32);
        self.replaced.extend(alike.filter(|&alike| earlier[alike as usize].part != game.part));
    }

    /// Returns the index in `log` of each of the piece's matches.
    fn add_matches(&mut self, log: &mut RawLog, piece: &mut RawLog) -> Vec<u32> {
        let outlines = outlines(piece);
        let label_ids: Vec<_> = log
            .match_labels
            .iter_mut()
            .zip(&piece.match_labels)
            .map(|(own, other)| own.absorb(other))
            .collect();
        let mut indexes = Vec::with_capacity(piece.matches.len());
        for (mut game, outline) in piece.matches.drain(..).zip(outlines) {
            for (label, new_ids) in game.labels.iter_mut().zip(&label_ids) {
                *label = renumbered(*label, new_ids);
            }
            indexes.push(self.add_match(&mut log.matches, game, outline));
        }
        indexes
    }

    fn add_match(
        &mut self,
        matches: &mut Vec<RawMatch>,
        mut game: RawMatch,
        outline: Outline,
    ) -> u32 {
        let next = matches.len() as u32;
        self.replace_alike(matches, &game, outline);
        if let Some(id) = &game.id {
            let latest = self.latest.entry(hash(id)).or_insert(next);
            if let Some(earlier) = matches.get_mut(*latest as usize) {
                let earlier_outline = self.outlines[*latest as usize];
                let players_fit = earlier_outline.goes_with(outline);
                // Two regions may count their matches alike, and so use one id at one time.
                let are_strangers = self.same_id != SameId::OneMatch
                    && earlier.part != game.part
                    && !players_fit
                    && !earlier_outline.shares_a_player(outline);
                if are_strangers || !are_one_match(earlier, &game, players_fit) {
                    game.id = Some(format!("{id}#file{}", game.part + 1).into());
                    self.reused_ids += 1;
                } else if self.same_id == SameId::OneMatch {
                    earlier.absorb(&game);
                    return *latest;
                } else if self.same_id == SameId::Correction {
                    self.replaced.insert(*latest);
                }
            }
            *latest = next;
        }
        matches.push(game);
        self.outlines.push(outline);
        next
    }
}

/// What one piece shows of a match.
#[derive(Clone, Copy)]
struct Outline {
    /// A hash of who played.
    players: u64,
    /// The two lowest numbers of its players. One of them outlasts the correction of any one name.
    first_players: [u32; 2],
    best: f32,
    worst: f32,
}

impl Outline {
    fn shares_a_player(self, other: Self) -> bool {
        self.first_players.iter().any(|player| other.first_players.contains(player))
    }

    /// Two that each have a winner and a loser, among different players, are two matches.
    fn goes_with(self, other: Self) -> bool {
        self.players == other.players || self.best >= self.worst || other.best >= other.worst
    }
}

fn outlines(piece: &RawLog) -> Vec<Outline> {
    let mut outlines =
        vec![
            Outline { players: 0, first_players: [NONE; 2], best: f32::MAX, worst: f32::MIN };
            piece.matches.len()
        ];
    for seat in &piece.seats {
        let outline = &mut outlines[seat.match_index as usize];
        outline.players = outline.players.wrapping_add(scramble(u64::from(seat.player) + 1));
        let [first, second] = outline.first_players;
        outline.first_players = [first.min(seat.player), second.min(first.max(seat.player))];
        outline.best = outline.best.min(seat.standing);
        outline.worst = outline.worst.max(seat.standing);
    }
    outlines
}

/// For two matches with one id. Where their times cannot say, their players do.
fn are_one_match(a: &RawMatch, b: &RawMatch, players_fit: bool) -> bool {
    match a.times.zip(b.times) {
        _ if a.part == b.part => true,
        Some(((a, _), (b, _))) if (a - b).abs() > SAME_MATCH_MS => false,
        Some(((a, _), (b, _))) if a == b && a % DAY_MS != 0 => true,
        _ => players_fit,
    }
}

fn renumbered(id: u32, new_ids: &[u32]) -> u32 {
    if id == NONE { NONE } else { new_ids[id as usize] }
}

fn add_seats(log: &mut RawLog, piece: &mut RawLog, match_indexes: &[u32], players: &[u32]) {
    let teams = log.teams.absorb(&piece.teams);
    let lengths = [log.seats.len(), piece.seats.len()];
    log.seats.extend(piece.seats.iter().map(|seat| Seat {
        match_index: match_indexes[seat.match_index as usize],
        team: renumbered(seat.team, &teams),
        ..*seat
    }));
    log.opens_row.append(&mut piece.opens_row);
    append_column(&mut log.not_played, &piece.not_played, lengths, None);
    append_column(&mut log.seat_times, &piece.seat_times, lengths, 0);
    add_details(&mut log.details, &piece.details, lengths);
    log.further.append(std::mem::take(&mut piece.further));
    for (&player, &created) in &piece.account_created_at {
        let earliest = log.account_created_at.entry(renumbered(player, players)).or_insert(created);
        *earliest = created.min(*earliest);
    }
}

fn add_details(details: &mut SeatDetails, more: &SeatDetails, lengths: [usize; 2]) {
    for (values, more) in details.measures.iter_mut().zip(&more.measures) {
        append_column(values, more, lengths, f32::NAN);
    }
    for (labels, more) in details.labels.iter_mut().zip(&more.labels) {
        labels.append(more, lengths);
    }
    append_column(&mut details.party, &more.party, lengths, NONE);
    append_column(&mut details.party_size, &more.party_size, lengths, 1);
    append_column(&mut details.quit, &more.quit, lengths, None);
}
