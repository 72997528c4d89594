//! Writes a simulated log and its truth as CSV. Every cell is generated here, so none needs quoting.

use std::io::{self, BufWriter, Write};

use chrono::{DateTime, SecondsFormat};

use super::{Role, Simulated};

/// Writes the canonical layout: one row a player a match.
pub fn write_log(simulated: &Simulated, out: impl Write) -> io::Result<()> {
    let (log, seats) = (&simulated.log, &simulated.log.seats);
    let numbers: Vec<(&str, &Vec<f32>)> = [
        ("rating_before", &seats.rating_before),
        ("wait_seconds", &seats.wait_seconds),
        ("latency_ms", &seats.latency_ms),
        ("kills", &seats.kills),
        ("deaths", &seats.deaths),
    ]
    .into_iter()
    .filter_map(|(name, column)| Some((name, column.as_ref()?)))
    .collect();
    let created: Option<Vec<String>> = log
        .account_created_at
        .as_ref()
        .map(|times| times.iter().map(|at| at.map(iso).unwrap_or_default()).collect());

    let mut header = vec!["match_id", "played_at", "team", "player", "rank"];
    header.extend(numbers.iter().map(|(name, _)| name));
    header.extend(seats.party_size.as_ref().map(|_| "party"));
    header.extend(seats.region.as_ref().map(|_| "region"));
    header.extend(log.mode.as_ref().map(|_| "mode"));
    header.extend(created.as_ref().map(|_| "account_created_at"));
    header.extend(seats.quit.as_ref().map(|_| "quit"));
    let mut out = BufWriter::with_capacity(1 << 16, out);
    writeln!(out, "{}", header.join(","))?;

    for index in 0..log.match_count() {
        let (id, played_at) = (&log.match_ids[index], iso(log.played_at[index]));
        for team in log.teams_of(index) {
            let prefix = format!("{id},{played_at},{}", log.team_labels.name(log.team_label[team]));
            for seat in log.seats_of(team) {
                let player = log.seat_player[seat];
                write!(out, "{prefix},{},{}", log.players.name(player), log.team_rank[team])?;
                for (_, column) in &numbers {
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
                if let Some(created) = &created {
                    write!(out, ",{}", created[player as usize])?;
                }
                if let Some(quit) = &seats.quit {
                    write!(out, ",{}", quit[seat])?;
                }
                writeln!(out)?;
            }
        }
    }
    out.flush()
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
