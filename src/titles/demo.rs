//! Simulated titles with a month of history. In one of them, matchmaking breaks in the last three days.

use std::collections::BTreeMap;
use std::path::Path;

use questline_api::Mark;
use questline_matchmaking::simulate::{Columns, Ladder, write_log};

use super::client::TitleClient;
use super::definition::{Definition, Rules};
use crate::{Error, Job};

const DAYS: usize = 30;
const BROKEN_DAYS: usize = 3;
const MATCHES_A_DAY: usize = 150;
/// Each title's name, its seed, and whether its matchmaking breaks.
const TITLES: [(&str, u64, bool); 3] = [
    ("Demo Starfall Arena", 1, true),
    ("Demo Iron Ladder", 2, false),
    ("Demo Pocket Duels", 3, false),
];

/// A season's log as one CSV file a day, by date.
fn daily_files(seed: u64, pairing_noise: f64) -> Result<BTreeMap<String, String>, Error> {
    let mut ladder = Ladder::default();
    ladder.seed = seed;
    ladder.days = DAYS as f64;
    ladder.matches = DAYS * MATCHES_A_DAY;
    ladder.players = 300;
    ladder.pairing_noise = pairing_noise;
    ladder.columns =
        Columns { rating_before: true, wait_seconds: true, quit: true, ..Columns::default() };
    let mut log = Vec::new();
    write_log(&ladder.simulate().map_err(Error::failed)?, &mut log).map_err(Error::failed)?;
    let log = String::from_utf8_lossy(&log);
    let (header, rows) = log.split_once('\n').unwrap_or_default();
    let time_column = header.split(',').position(|name| name == "played_at").unwrap_or_default();
    let mut files = BTreeMap::new();
    for row in rows.lines() {
        let time = row.split(',').nth(time_column).unwrap_or_default();
        let date = time.split('T').next().unwrap_or_default().to_owned();
        let file = files.entry(date).or_insert_with(|| format!("{header}\n"));
        *file += &format!("{row}\n");
    }
    Ok(files)
}

/// Writes the titles' logs below `folder`, adds the titles and runs them. Gives their names.
pub(crate) async fn add(client: &TitleClient, folder: &Path) -> Result<Vec<String>, Error> {
    let mut names = Vec::new();
    for (name, seed, breaks) in TITLES {
        let mut files = daily_files(seed, 30.0)?;
        let mut rules = Rules::default();
        if breaks {
            let broken: Vec<_> =
                daily_files(seed, 250.0)?.into_iter().skip(DAYS - BROKEN_DAYS).collect();
            let date = broken.first().and_then(|(date, _)| date.parse().ok());
            rules.marks.extend(date.map(|date| Mark { date, label: "Patch 1.4".to_owned() }));
            files.extend(broken);
        }
        let logs = folder.join(name.to_lowercase().replace(' ', "-"));
        std::fs::create_dir_all(&logs).map_err(|error| Error::writing(&logs, error))?;
        for (date, content) in files {
            let path = logs.join(format!("{date}.csv"));
            if !path.exists() {
                std::fs::write(&path, content).map_err(|error| Error::writing(&path, error))?;
            }
        }
        client
            .define(
                Definition { name: name.to_owned(), job: Job::default().matches(logs), rules },
                true,
            )
            .await?;
        if let Some(error) = client.run(name, false).await?.error {
            return Err(Error::Failed(format!("{name}: {error}")));
        }
        names.push(name.to_owned());
    }
    Ok(names)
}
