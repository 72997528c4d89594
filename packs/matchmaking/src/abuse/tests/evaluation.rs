//! Real logs have no labels, but nearly all of their players are honest.

use std::fs::File;
use std::path::PathBuf;

use super::*;
use crate::log::read_matches;

const LOGS: [&str; 9] = [
    "mcsr_2025",
    "mcsr_2023",
    "melee_1v1",
    "melee_2v2",
    "lichess",
    "football",
    "f1",
    "codeforces",
    "lol_worlds",
];

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn real_logs_get_few_flags() {
    let folder = PathBuf::from(std::env::var_os("QUESTLINE_EVAL_DIR").expect("QUESTLINE_EVAL_DIR"));
    println!("| Log | Players | New accounts | Smurfs | Trading pairs | Derankers |");
    let crowded = LOGS.into_iter().filter(|name| {
        let file = File::open(folder.join(format!("data/matches/{name}.csv"))).unwrap();
        let (log, _) = read_matches(file, name, &BTreeMap::new(), &Unwatched).unwrap();
        let AbuseFindings { smurfs, win_trading, deranking, .. } = audit(&log).findings;
        let players = log.players.len();
        let new = smurfs.new_accounts;
        let flags = [smurfs.flagged, win_trading.flagged, deranking.flagged];
        println!("| `{name}` | {players} | {new} | {} | {} | {} |", flags[0], flags[1], flags[2]);
        flags.iter().sum::<usize>() > 2.max(players / 200)
    });
    assert_eq!(crowded.collect::<Vec<_>>(), [""; 0]);
}
