//! Writes a simulated log and its truth as CSV. Every cell is generated here, so none needs quoting.

use std::io::{self, BufWriter, Write};

use chrono::{DateTime, SecondsFormat};

use super::truth::{Role, Simulated};
use crate::match_log::MatchLog;

/// Writes the canonical layout: one row a player a match.
pub fn write_log(simulated: &Simulated, out: impl Write) -> io::Result<()> {
    let log = &simulated.log;
    let optional = OptionalColumns::of(log);
    let header =
        [&["match_id", "played_at", "team", "player", "rank"][..], &optional.names()].concat();
    let mut out = BufWriter::with_capacity(1 << 16, out);
    writeln!(out, "{}", header.join(","))?;

    for index in 0..log.match_count() {
        let id = &log.match_ids[index];
        let played_at = iso(log.played_at[index]);
        for team in log.teams_of(index) {
            let prefix = format!("{id},{played_at},{}", log.team_labels.name(log.team_label[team]));
            for seat in log.seats_of(team) {
                let player = log.seat_player[seat];
                write!(out, "{prefix},{},{}", log.players.name(player), log.team_rank[team])?;
                optional.write_cells(&mut out, index, team, seat)?;
                writeln!(out)?;
            }
        }
    }
    out.flush()
}

/// The columns that follow the five that every log has.
struct OptionalColumns<'a> {
    log: &'a MatchLog,
    numbers: Vec<(&'a str, &'a [f32])>,
    /// By player, as text.
    created: Option<Vec<String>>,
}

impl<'a> OptionalColumns<'a> {
    fn of(log: &'a MatchLog) -> Self {
        let seats = &log.seats;
        let numbers = [
            ("rating_before", &seats.rating_before),
            ("wait_seconds", &seats.wait_seconds),
            ("latency_ms", &seats.latency_ms),
            ("kills", &seats.kills),
            ("deaths", &seats.deaths),
        ];
        let present =
            numbers.into_iter().filter_map(|(name, column)| Some((name, column.as_deref()?)));
        let as_text = |at: &Option<i64>| at.map(iso).unwrap_or_default();
        let created =
            log.account_created_at.as_ref().map(|times| times.iter().map(as_text).collect());
        Self { log, numbers: present.collect(), created }
    }

    fn names(&self) -> Vec<&'a str> {
        let seats = &self.log.seats;
        let others = [
            ("party", seats.party_size.is_some()),
            ("region", seats.region.is_some()),
            ("mode", self.log.mode.is_some()),
            ("account_created_at", self.created.is_some()),
            ("quit", seats.quit.is_some()),
        ];
        let mut names: Vec<&str> = self.numbers.iter().map(|&(name, _)| name).collect();
        for (name, is_present) in others {
            if is_present {
                names.push(name);
            }
        }
        names
    }

    fn write_cells(
        &self,
        out: &mut impl Write,
        index: usize,
        team: usize,
        seat: usize,
    ) -> io::Result<()> {
        let log = self.log;
        let seats = &log.seats;
        for (_, column) in &self.numbers {
            write!(out, ",{}", column[seat] as i64)?;
        }
        match seats.party_size.as_ref().map(|sizes| sizes[seat]) {
            None => {}
            Some(1) => write!(out, ",")?,
            Some(_) => write!(out, ",party-{}", team + 1)?,
        }
        if let Some(region) = &seats.region {
            write!(out, ",{}", region.names.name(region.ids[seat]))?;
        }
        if let Some(mode) = &log.mode {
            write!(out, ",{}", mode.names.name(mode.ids[index]))?;
        }
        if let Some(created) = &self.created {
            write!(out, ",{}", created[log.seat_player[seat] as usize])?;
        }
        if let Some(quit) = &seats.quit {
            write!(out, ",{}", quit[seat])?;
        }
        Ok(())
    }
}

/// Writes `player,skill,role`.
pub fn write_truth(simulated: &Simulated, out: impl Write) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    writeln!(out, "player,skill,role")?;
    for (player, (skill, role)) in
        simulated.truth.skill.iter().zip(&simulated.truth.role).enumerate()
    {
        let role = match role {
            Role::Established => "established",
            Role::Newcomer => "newcomer",
            Role::Smurf => "smurf",
            Role::Boosted => "boosted",
            Role::Feeder => "feeder",
            Role::Deranker => "deranker",
        };
        writeln!(out, "{},{skill:.1},{role}", simulated.log.players.name(player as u32))?;
    }
    out.flush()
}

fn iso(unix_seconds: i64) -> String {
    DateTime::from_timestamp(unix_seconds, 0)
        .unwrap_or_default()
        .to_rfc3339_opts(SecondsFormat::Secs, true)
}
