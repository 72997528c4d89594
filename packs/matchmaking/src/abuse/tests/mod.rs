mod evaluation;
mod long;
mod stream;

use std::collections::BTreeMap;

use questline_core::monitor::{Cancelled, Monitor, Unwatched};

use self::stream::Stream;
use super::*;
use crate::match_log::MatchLog;
use crate::rating;
use crate::simulate::{Columns, Ladder, Role, Simulated};
use crate::skill_history::SkillHistory;

fn audit(log: &MatchLog) -> Abuse {
    let history = rating::analyse(log, &Unwatched).unwrap().history;
    analyse(log, &history, &AbuseSettings::default(), &Unwatched).unwrap()
}

fn roles(simulated: &Simulated) -> BTreeMap<&str, Role> {
    (0..)
        .zip(&simulated.truth.role)
        .map(|(id, &role)| (simulated.log.players.name(id), role))
        .collect()
}

/// How many of the named players have the role, and how many do not.
fn hits<'a>(
    simulated: &Simulated,
    role: Role,
    names: impl Iterator<Item = &'a String>,
) -> (usize, usize) {
    let roles = roles(simulated);
    let (right, wrong): (Vec<_>, Vec<_>) = names.partition(|name| roles[name.as_str()] == role);
    (right.len(), wrong.len())
}

fn smurf_hits(simulated: &Simulated, abuse: &Abuse) -> (usize, usize) {
    hits(simulated, Role::Smurf, abuse.flagged_smurfs().iter().map(|account| &account.player))
}

fn benchmark_ladder() -> Ladder {
    Ladder {
        matches: 60_000,
        players: 1000,
        newcomers: 400,
        smurfs: 25,
        columns: Columns { rating_before: true, ..Columns::default() },
        ..Ladder::default()
    }
}

#[test]
fn the_benchmark_smurfs_are_flagged_with_their_evidence() {
    let simulated = benchmark_ladder().simulate().unwrap();
    let abuse = audit(&simulated.log);
    let (right, wrong) = smurf_hits(&simulated, &abuse);
    assert!(right >= 22 && wrong <= 2, "{right} right, {wrong} wrong");

    let smurfs = &abuse.findings.smurfs;
    assert_eq!(
        (smurfs.recognised_by, smurfs.leads.len()),
        (NewnessSign::StartingRating, MAX_LISTED)
    );
    assert!(smurfs.expected_false_flags <= 0.05 * smurfs.flagged as f64);
    let population = smurfs.population.unwrap();
    assert!(population.smurf_share.contains(25.0 / 425.0), "{population:?}");
    assert!((population.skill_spread - 120.0).abs() < 25.0, "{population:?}");
    let lead = &smurfs.leads[0];
    assert!(lead.matches == 40 && lead.win_rate > lead.expected_win_rate + 0.3, "{lead:?}");
    assert!(lead.skill_above_newcomers > 400.0 && lead.rating_gain > Some(200.0), "{lead:?}");
    assert_eq!((abuse.trading_pairs.len(), abuse.losing_runs.len()), (0, 0));
}

#[test]
fn an_honest_ladder_of_another_make_gets_at_most_two_flags() {
    let stream = Stream {
        matches: 30_000,
        smurfs: 0,
        reset: true,
        start_rating: 1200.0,
        ..Stream::default()
    };
    let findings = audit(&stream.simulate().log).findings;
    assert!(findings.smurfs.new_accounts >= 380, "{findings:?}");
    assert!(findings.smurfs.flagged <= 2, "{findings:?}");
    assert_eq!((findings.win_trading.flagged, findings.deranking.flagged), (0, 0));
}

#[test]
fn win_traders_and_derankers_are_flagged_on_any_number_of_threads() {
    let ladder = Ladder {
        matches: 15_000,
        players: 300,
        newcomers: 40,
        win_trading_pairs: 5,
        derankers: 5,
        staged_matches: 30,
        columns: Columns::ALL,
        ..Ladder::default()
    };
    let simulated = ladder.simulate().unwrap();
    let history = rating::analyse(&simulated.log, &Unwatched).unwrap().history;
    let [abuse, on_three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| analyse(&simulated.log, &history, &AbuseSettings::default(), &Unwatched))
            .unwrap()
    });
    assert_eq!(abuse, on_three);
    assert_eq!(abuse.findings.smurfs.recognised_by, NewnessSign::CreationDate);

    let winners = abuse.trading_pairs.iter().map(|pair| &pair.winner);
    let (traders, wrong_traders) = hits(&simulated, Role::Boosted, winners);
    // Wins handed to a player who is far stronger anyway leave no trace, so not every pair can be found.
    assert!(traders >= 3 && wrong_traders == 0, "{:?}", abuse.trading_pairs);
    let losers = || abuse.losing_runs.iter().map(|run| &run.player);
    assert!(hits(&simulated, Role::Deranker, losers()).0 >= 4, "{:?}", abuse.losing_runs);
    assert_eq!(hits(&simulated, Role::Established, losers()).0, 0);
}

#[test]
fn friends_who_take_turns_to_win_are_flagged_and_those_who_really_play_are_not() {
    let mut log =
        Ladder { matches: 2000, players: 100, ..Ladder::default() }.simulate().unwrap().log;
    let examined_before = audit(&log).findings.win_trading.pairs_examined;
    let end = log.played_at[log.match_count() - 1];
    for (index, result) in "WWLWLLLWWLWWWLLWLLWLWWLLLWLWWL".chars().enumerate() {
        let mut play = |pair: [u32; 2], first_wins: bool| {
            let ranks = if first_wins { [1, 2] } else { [2, 1] };
            let teams = [("blue", ranks[0], &pair[..1]), ("red", ranks[1], &pair[1..])];
            log.push_match(&format!("{pair:?}{index}"), end + index as i64, &teams);
        };
        play([0, 1], index % 2 == 0);
        play([2, 3], result == 'W');
    }
    let trading = audit(&log).findings.win_trading;
    assert_eq!((trading.pairs_examined, trading.flagged), (examined_before + 2, 1), "{trading:?}");
    let lead = &trading.leads[0];
    assert!(["p1", "p2"].contains(&lead.winner.as_str()), "{lead:?}");
    assert_eq!(lead.pattern, TradingPattern::TakingTurns);
}

#[test]
fn tiny_logs_judge_nobody() {
    let ladder =
        |matches| Ladder { matches, players: 4, columns: Columns::ALL, ..Ladder::default() };
    let logs = [1, 2, 30].map(|matches| ladder(matches).simulate().unwrap().log);
    for log in logs.iter().chain([&MatchLog::default()]) {
        let abuse = audit(log);
        assert_eq!((abuse.findings.smurfs.population, abuse.new_accounts.len()), (None, 0));
    }
}

#[test]
fn a_cancelled_analysis_stops() {
    struct CalledOff;
    impl Monitor for CalledOff {
        fn check(&self) -> Result<(), Cancelled> {
            Err(Cancelled)
        }
    }
    let log = MatchLog::default();
    let history = SkillHistory::default();
    assert_eq!(analyse(&log, &history, &AbuseSettings::default(), &CalledOff), Err(Cancelled));
}
