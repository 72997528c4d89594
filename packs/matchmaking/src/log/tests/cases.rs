//! Small files in the shapes of real exports. Each folder's `case.json` says what is right.

use std::path::Path;

use questline_messages::Language;
use questline_report::label_text;
use serde_json::Value;

use super::*;
use crate::log::WARNINGS;

fn open(path: &Path) -> NamedFile {
    if !path.is_dir() {
        return ("log".to_owned(), File::open(path).unwrap());
    }
    let mut tar = tar::Builder::new(Vec::new());
    tar.append_dir_all(".", path).unwrap();
    ("log/".to_owned(), file(tar.into_inner().unwrap()))
}

/// The player who most outdid the middle of their matches.
fn best_player(log: &MatchLog) -> &str {
    let mut margins = vec![0.0; log.players.len()];
    for index in 0..log.match_count() {
        let ranks = &log.team_rank[log.teams_of(index)];
        let middle = f64::from(ranks.iter().sum::<u32>()) / ranks.len() as f64;
        for team in log.teams_of(index) {
            for &player in log.roster(team) {
                margins[player as usize] += middle - f64::from(log.team_rank[team]);
            }
        }
    }
    let best = (0..margins.len()).max_by(|&a, &b| margins[a].total_cmp(&margins[b])).unwrap();
    log.players.name(best as u32)
}

fn faults(folder: &Path, pairs: &str) -> Vec<String> {
    let case: Value =
        serde_json::from_reader(File::open(folder.join("case.json")).unwrap()).unwrap();
    let expect = &case["expect"];
    let (log, summary) =
        match read_all(vec![open(&folder.join(case["input"].as_str().unwrap()))], pairs) {
            Ok(read) => read,
            Err(error) => return vec![error.to_string()],
        };
    let mut faults = Vec::new();
    let found = [
        ("matches", log.match_count().into()),
        ("players", log.players.len().into()),
        ("top", Value::from(best_player(&log))),
    ];
    for (name, found) in found {
        if expect[name] != found && !expect[name].as_array().is_some_and(|any| any.contains(&found))
        {
            faults.push(format!("{name} is {found}, not {}", expect[name]));
        }
    }
    for name in expect["not_players"].as_array().into_iter().flatten() {
        if (0..log.players.len() as u32).any(|id| name == log.players.name(id)) {
            faults.push(format!("{name} is a player"));
        }
    }
    let duels = (0..log.match_count()).filter(|&index| log.teams_of(index).len() == 2);
    let duels: Value = duels.map(|index| &*log.match_ids[index]).collect();
    if expect.get("predicted").is_some_and(|order| *order != duels) {
        faults.push(format!("the order is {duels}"));
    }
    let warnings: String = summary
        .warnings
        .iter()
        .map(|warning| label_text(WARNINGS, warning, Language::En))
        .collect();
    if expect["mentions"].as_str().is_some_and(|word| !warnings.contains(word)) {
        faults.push(format!("the warnings are: {warnings}"));
    }
    faults
}

fn cases() -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases")
}

#[test]
fn every_case_is_read_as_it_should_be() {
    let folders: Vec<_> = cases().read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(folders.len(), 22);
    let of_folder = |folder: &std::path::PathBuf| {
        faults(folder, "")
            .into_iter()
            .map(|fault| format!("{}: {fault}", folder.display()))
            .collect::<Vec<_>>()
    };
    let all: Vec<_> = folders.iter().flat_map(of_folder).collect();
    assert!(all.is_empty(), "{}", all.join("\n"));
}

#[test]
fn structure_alone_reads_the_shapes_that_need_no_knowledge_of_their_source() {
    for name in [
        "bar-colours-as-players",
        "faceit-factions",
        "startgg-graphql",
        "challonge-forfeits",
        "ogs-lost-flags",
    ] {
        assert_eq!(faults(&cases().join(name), "preset=none"), [""; 0], "{name}");
    }
}

#[test]
fn a_workbook_and_a_database_can_be_told_where_to_look() {
    let read_case = |path: &str, pairs: &[(&str, &str)]| {
        let map =
            pairs.iter().map(|&(field, value)| (field.to_owned(), value.to_owned())).collect();
        read_matches(File::open(cases().join(path)).unwrap(), "log", &map, &Unwatched)
            .map_err(|error| error.to_string())
    };
    assert!(
        read_case("xlsx/ladder.xlsx", &[("sheet", "nowhere")])
            .unwrap_err()
            .contains("The sheets are")
    );
    let database = |option, value| read_case("sqlite/ladder.db", &[(option, value)]);
    assert_eq!(database("table", "match_players").unwrap().1.matches, 16);
    assert_eq!(
        database("query", "SELECT * FROM match_players WHERE match_id <= 3").unwrap().1.matches,
        3
    );
    assert!(database("table", "nowhere").unwrap_err().contains("match_players(id, match_id"));
    for query in [
        "DELETE FROM match_players",
        "ATTACH ':memory:' AS other",
        "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT * FROM n",
    ] {
        let refusal = database("query", query).unwrap_err();
        assert!(refusal.contains("one SELECT"), "{refusal}");
    }
}

#[test]
fn a_merged_cell_holds_for_each_of_its_rows() {
    for name in ["merged.xlsx", "merged.xls"] {
        let bytes = std::fs::read(cases().join("../files").join(name)).unwrap();
        assert_eq!(results(&read(bytes).0), "ann > bob", "{name}");
    }
}

#[test]
fn pgn_reads_the_same_with_any_line_ending() {
    let text = std::fs::read_to_string(cases().join("pgn/league.pgn")).unwrap().replace('\r', "");
    for ending in ["\r", "\r\n"] {
        assert!(read(text.replace('\n', ending)) == read(&text));
    }
}
