//! A log of some of another's matches.

use crate::match_log::{Category, MatchLog, OtherColumn, SeatColumns, Stat, pick};

impl MatchLog {
    /// The matches at `matches`, which rise, with every column. Players are numbered anew.
    pub(crate) fn select(&self, matches: &[u32]) -> Self {
        let mut log = Self { time_precision: self.time_precision, ..Self::default() };
        let mut teams = Vec::new();
        let mut seats = Vec::new();
        for &index in matches {
            for team in self.teams_of(index as usize) {
                teams.push(team as u32);
                seats.extend(self.seats_of(team).map(|seat| seat as u32));
                log.team_seat_end.push(seats.len() as u32);
            }
            log.match_team_end.push(teams.len() as u32);
        }
        log.match_ids = pick(&self.match_ids, matches);
        log.played_at = pick(&self.played_at, matches);
        log.mode = pick_labels(&self.mode, matches);
        log.map = pick_labels(&self.map, matches);
        log.patch = pick_labels(&self.patch, matches);
        log.duration_seconds = pick_values(&self.duration_seconds, matches);

        log.team_label = pick(&self.team_label, &teams);
        log.team_labels = self.team_labels.renumber(&mut log.team_label);
        log.team_names = pick_labels(&self.team_names, &teams);
        log.team_rank = pick(&self.team_rank, &teams);
        log.team_score = pick_values(&self.team_score, &teams);

        log.seat_player = pick(&self.seat_player, &seats);
        log.players = self.players.renumber(&mut log.seat_player);
        log.seats = pick_seats(&self.seats, &seats);
        let mut old_players = vec![0; log.players.len()];
        for (&seat, &player) in seats.iter().zip(&log.seat_player) {
            old_players[player as usize] = self.seat_player[seat as usize];
        }
        log.account_created_at = pick_values(&self.account_created_at, &old_players);
        log.field_of_column.clone_from(&self.field_of_column);
        log
    }
}

fn pick_values<T: Clone>(column: &Option<Vec<T>>, indexes: &[u32]) -> Option<Vec<T>> {
    column.as_ref().map(|values| pick(values, indexes))
}

fn pick_labels(column: &Option<Category>, indexes: &[u32]) -> Option<Category> {
    let labels = column.as_ref()?.select(indexes);
    (!labels.names.is_empty()).then_some(labels)
}

fn pick_seats(columns: &SeatColumns, seats: &[u32]) -> SeatColumns {
    let stat = |stat: &Stat| Stat { name: stat.name.clone(), values: pick(&stat.values, seats) };
    let other = |other: &OtherColumn| OtherColumn {
        name: other.name.clone(),
        names: other.names.clone(),
        ids: pick(&other.ids, seats),
    };
    SeatColumns {
        rating_before: pick_values(&columns.rating_before, seats),
        party_size: pick_values(&columns.party_size, seats),
        wait_seconds: pick_values(&columns.wait_seconds, seats),
        latency_ms: pick_values(&columns.latency_ms, seats),
        region: pick_labels(&columns.region, seats),
        kills: pick_values(&columns.kills, seats),
        deaths: pick_values(&columns.deaths, seats),
        quit: pick_values(&columns.quit, seats),
        partly_logged_quit: pick_values(&columns.partly_logged_quit, seats),
        hero: pick_labels(&columns.hero, seats),
        role: pick_labels(&columns.role, seats),
        platform: pick_labels(&columns.platform, seats),
        arm: pick_labels(&columns.arm, seats),
        stats: columns.stats.iter().map(stat).collect(),
        others: columns.others.iter().map(other).collect(),
    }
}
