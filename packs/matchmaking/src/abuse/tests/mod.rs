mod evaluation;
mod long;
mod stream;

use std::collections::BTreeMap;

use questline_core::monitor::{Cancelled, Monitor, Unwatched};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use self::stream::Stream;
use super::*;
use crate::match_log::MatchLog;
use crate::rating;
use crate::simulate::{Columns, Ladder, Pairing, Role, Simulated};
use crate::skill_history::SkillHistory;

fn audit(log: &MatchLog) -> Abuse {
    let rating::Ratings { history, evidence, .. } = rating::analyse(log, &Unwatched).unwrap();
    analyse(log, &history, &evidence, &AbuseSettings::default(), &Unwatched).unwrap()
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
    assert!(findings.smurfs.flagged <= 2 && !findings.smurfs.cannot_be_seen, "{findings:?}");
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
    let rating::Ratings { history, evidence, .. } =
        rating::analyse(&simulated.log, &Unwatched).unwrap();
    let [abuse, on_three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            analyse(&simulated.log, &history, &evidence, &AbuseSettings::default(), &Unwatched)
        })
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
    assert!(lead.results.contains("WLWLWLWLWLWL"), "{lead:?}");
}

fn push_duel(log: &mut MatchLog, pair: [u32; 2], first_wins: bool) {
    let ranks = if first_wins { [1, 2] } else { [2, 1] };
    let played_at = log.played_at.last().map_or(0, |last| last + 60);
    let teams = [("", ranks[0], &pair[..1]), ("", ranks[1], &pair[1..])];
    log.push_match(&log.match_count().to_string(), played_at, &teams);
}

#[test]
fn two_bots_with_a_steady_winner_are_not_trading() {
    let mut log = Ladder { matches: 4000, players: 200, skill_spread: 80.0, ..Ladder::default() }
        .simulate()
        .unwrap()
        .log;
    let bots = ["hard", "easy"].map(|name| log.players.intern(name));
    for game in 0..300 {
        push_duel(&mut log, bots, game % 40 != 39);
    }
    let trading = audit(&log).findings.win_trading;
    assert!(trading.pairs_examined > 0 && trading.flagged == 0, "{trading:?}");
}

#[test]
fn a_ladder_of_bots_that_each_have_their_victims_is_not_trading() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut log = MatchLog::default();
    let bots: Vec<u32> = (0..30).map(|bot| log.players.intern(&format!("bot{bot}"))).collect();
    let edges: Vec<f64> = (0..900).map(|_| rng.random_range(-4.0..4.0)).collect();
    for _ in 0..8000 {
        let first = rng.random_range(0..29);
        let second =
            if rng.random_bool(0.25) { first + 1 } else { rng.random_range(first + 1..30) };
        let chance = rating::replay::logistic(edges[30 * first + second]);
        push_duel(&mut log, [bots[first], bots[second]], rng.random_bool(chance));
    }
    let trading = audit(&log).findings.win_trading;
    assert!(trading.pairs_examined > 5 && trading.flagged == 0, "{trading:?}");
}

/// The 5v5 benchmark, with kills and deaths.
fn team_ladder(seed: u64, smurfs: usize, pairing: Pairing, rating_before: bool) -> Simulated {
    let columns = Columns { rating_before, ..Columns::default() };
    let ladder = Ladder {
        seed,
        smurfs,
        pairing,
        columns,
        matches: 20_000,
        team_size: 5,
        ..benchmark_ladder()
    };
    let mut simulated = ladder.simulate().unwrap();
    simulated.add_kills_and_deaths(seed + 1000);
    simulated
}

#[test]
fn stats_show_smurfs_in_teams_and_results_alone_are_said_not_to() {
    let mut simulated = team_ladder(1, 25, Pairing::LiveElo, true);
    let abuse = audit(&simulated.log);
    let (right, wrong) = smurf_hits(&simulated, &abuse);
    assert!(right >= 15 && 100 * right >= 85 * (right + wrong), "{right} right, {wrong} wrong");
    let likeliest = abuse.new_accounts[..20].iter().map(|account| &account.player);
    assert!(hits(&simulated, Role::Smurf, likeliest).0 >= 17);
    let smurfs = &abuse.findings.smurfs;
    let lead = &smurfs.leads[0];
    let others = smurfs.other_newcomers.as_ref().unwrap();
    assert!(
        lead.results.len() == 40 && lead.kill_death_ratio > others.kill_death_ratio,
        "{lead:?}"
    );
    assert!(
        lead.skill_by_match[39].skill > others.high_skill_by_match[39].skill,
        "{lead:?} {others:?}"
    );

    simulated.log.seats.stats.clear();
    let smurfs = audit(&simulated.log).findings.smurfs;
    assert!(!smurfs.uses_stats && smurfs.cannot_be_seen, "{smurfs:?}");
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
    assert_eq!(
        analyse(&log, &history, &Default::default(), &AbuseSettings::default(), &CalledOff),
        Err(Cancelled)
    );
}

#[test]
fn a_tight_ladders_starting_rating_is_found_among_whole_numbers() {
    let stream = Stream { candidates: 100, smurfs: 0, ..Stream::default() };
    let mut log = stream.simulate().log;
    log.seats.rating_before.iter_mut().flatten().for_each(|rating| *rating = rating.round());
    let findings = rating::analyse(&log, &Unwatched).unwrap().findings;
    assert_eq!(findings.placeholder_rating, Some(1500.0));
}
