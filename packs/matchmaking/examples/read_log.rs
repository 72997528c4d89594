//! Shows how a file is read, without auditing it.
//!
//! `cargo run -p questline-matchmaking --example read_log -- FILE [--seats | --tickets] [FIELD=COLUMN]...`

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::process::ExitCode;

use questline_core::monitor::Unwatched;
use questline_matchmaking::match_log::MatchLog;
use questline_matchmaking::reading::{read_matches, read_tickets};

fn main() -> ExitCode {
    let Err(error) = show(&std::env::args().skip(1).collect::<Vec<_>>()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    ExitCode::from(2)
}

fn show(arguments: &[String]) -> Result<(), Box<dyn Error>> {
    let (path, options) = arguments.split_first().ok_or("name a file")?;
    let has = |flag| options.iter().any(|option| option == flag);
    let pairs = options.iter().filter_map(|option| option.split_once('='));
    let map: BTreeMap<_, _> = pairs.map(|(field, column)| (field.into(), column.into())).collect();
    let (file, mut out) = (File::open(path)?, io::stdout().lock());
    if has("--tickets") {
        let (tickets, reading) = read_tickets(file, path, &map, &Unwatched)?;
        eprintln!("{}", serde_json::to_string(&reading)?);
        return Ok(writeln!(out, "{:?}\n{:?}", tickets.enqueued_at, tickets.wait_seconds)?);
    }
    let (log, reading) = read_matches(file, path, &map, &Unwatched)?;
    eprintln!("{}", serde_json::to_string(&reading)?);
    if has("--seats") {
        write_seats(&log, out)?;
    }
    Ok(())
}

fn write_seats(log: &MatchLog, out: impl Write) -> csv::Result<()> {
    let mut out = csv::Writer::from_writer(out);
    out.write_record(["match_id", "played_at", "side", "player", "rank", "rating", "wait"])?;
    for index in 0..log.match_count() {
        for team in log.teams_of(index) {
            for seat in log.seats_of(team) {
                let number = |column: &Option<Vec<f32>>| column.as_ref().map(|all| all[seat]);
                out.serialize((
                    &log.match_ids[index],
                    log.played_at[index],
                    log.team_labels.name(log.team_label[team]),
                    log.players.name(log.seat_player[seat]),
                    log.team_rank[team],
                    number(&log.seats.rating_before),
                    number(&log.seats.wait_seconds),
                ))?;
            }
        }
    }
    Ok(out.flush()?)
}
