//! The tables of docs/smurfs.md.

use super::*;
use crate::log::read_matches;
use crate::simulate::write_log;

const SEEDS: std::ops::RangeInclusive<u64> = 101..=110;
/// The edges of the calibration table's rows.
const PROBABILITY_EDGES: [f64; 6] = [0.0, 0.02, 0.2, 0.5, 0.9, 1.01];

#[derive(Default)]
struct Score {
    smurfs: usize,
    right: usize,
    wrong: usize,
    most_wrong: usize,
    /// Runs that reached precision 0.9 and recall 0.85.
    on_target: usize,
    /// Each new account's probability, and whether it is a smurf.
    judged: Vec<(f64, bool)>,
}

impl Score {
    /// Audits a ladder for each seed, and prints one row of a table.
    fn of(name: &str, simulate: impl Fn(u64) -> Simulated) -> Self {
        let mut score = Self::default();
        for simulated in SEEDS.map(simulate) {
            let abuse = audit(&through_csv(&simulated));
            let roles = roles(&simulated);
            let (right, wrong) = smurf_hits(&simulated, &abuse);
            let smurfs = roles.values().filter(|&&role| role == Role::Smurf).count();
            score.smurfs += smurfs;
            score.right += right;
            score.wrong += wrong;
            score.most_wrong = score.most_wrong.max(wrong);
            score.on_target += usize::from(right >= 9 * wrong && 100 * right >= 85 * smurfs);
            score.judged.extend(abuse.new_accounts.iter().map(|account| {
                (account.probability, roles[account.player.as_str()] == Role::Smurf)
            }));
        }
        let Self { right, wrong, most_wrong, on_target, .. } = score;
        let precision = score.precision();
        let recall = score.recall();
        println!(
            "| {name} | {right} | {wrong} | {precision:.3} | {recall:.3} | {on_target} | {most_wrong} |"
        );
        score
    }

    fn precision(&self) -> f64 {
        self.right as f64 / (self.right + self.wrong) as f64
    }

    fn recall(&self) -> f64 {
        self.right as f64 / self.smurfs as f64
    }

    fn meets_target(&self) -> bool {
        self.precision() >= 0.9 && self.recall() >= 0.85
    }
}

/// The log as an audit gets it: written to a file and read back, with no trace of the truth.
fn through_csv(simulated: &Simulated) -> MatchLog {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    write_log(simulated, &mut file).unwrap();
    read_matches(file.reopen().unwrap(), "ladder.csv", &BTreeMap::new(), &Unwatched).unwrap().0
}

fn score_ladder(name: &str, ladder: Ladder) -> Score {
    Score::of(name, |seed| Ladder { seed, ..ladder.clone() }.simulate().unwrap())
}

#[test]
#[ignore = "takes minutes"]
fn smurf_benchmark() {
    let base = benchmark_ladder;
    let teams = || Ladder { team_size: 5, players: 5000, ..base() };
    let scores = [
        score_ladder("1v1, gap 550", base()),
        score_ladder("1v1, no smurfs", Ladder { smurfs: 0, ..base() }),
        score_ladder("1v1, gap 450", Ladder { smurf_gap: 450.0, ..base() }),
        score_ladder("1v1, gap 350", Ladder { smurf_gap: 350.0, ..base() }),
        score_ladder("1v1, gap 250", Ladder { smurf_gap: 250.0, ..base() }),
        score_ladder("5v5, gap 550", teams()),
        score_ladder("5v5, gap 550, 100 matches each", Ladder { newcomer_matches: 100, ..teams() }),
        score_ladder("5v5, no smurfs", Ladder { smurfs: 0, ..teams() }),
    ];
    for edges in PROBABILITY_EDGES.windows(2) {
        let judged = scores.iter().flat_map(|score| &score.judged);
        let row: Vec<_> =
            judged.filter(|(chance, _)| (edges[0]..edges[1]).contains(chance)).collect();
        let stated = row.iter().map(|(chance, _)| chance).sum::<f64>() / row.len() as f64;
        let real = row.iter().filter(|(_, is_smurf)| *is_smurf).count() as f64 / row.len() as f64;
        println!("| {edges:?} | {} | {stated:.3} | {real:.3} |", row.len());
    }
    assert!(scores[0].meets_target() && scores[1].most_wrong <= 2);
}

#[test]
#[ignore = "takes minutes"]
fn teams_with_stats() {
    for (name, pairing, logs_ratings) in [
        ("Live Elo, logged", Pairing::LiveElo, true),
        ("Live Elo, not logged", Pairing::LiveElo, false),
        ("Random", Pairing::Random, false),
    ] {
        let score = Score::of(name, |seed| team_ladder(seed, 25, pairing, logs_ratings));
        let clean =
            Score::of("The same, no smurfs", |seed| team_ladder(seed, 0, pairing, logs_ratings));
        assert!(score.precision() >= 0.85 && score.recall() >= 0.6 && clean.most_wrong <= 2);
    }
}

fn streams() -> [(&'static str, Stream); 9] {
    let base = Stream::default();
    let reset = Stream { reset: true, ..base };
    [
        ("K 32, nearest of 20", base),
        (
            "K 16, start 1200, newcomers 1300",
            Stream {
                k_factor: 16.0,
                placement_k_factor: 16.0,
                start_rating: 1200.0,
                newcomer_skill: 1300.0,
                ..base
            },
        ),
        (
            "K 80 in placements, nearest of 100",
            Stream { placement_k_factor: 80.0, candidates: 100, ..base },
        ),
        (
            "Random pairing, no ratings logged",
            Stream { candidates: 1, logs_ratings: false, ..base },
        ),
        ("Everyone starts at 1000", Stream { start_rating: 1000.0, ..reset }),
        (
            "Reset, arrivals from the first day",
            Stream { arrivals: (0.0, 0.95), stay: 0.05, ..reset },
        ),
        (
            "Reset, one late wave",
            Stream { arrivals: (0.6, 0.6), stay: 0.4, newcomer_skill: 1400.0, ..reset },
        ),
        (
            "Reset, new accounts stay to the end",
            Stream { arrivals: (0.1, 0.7), stay: 1.0, ..reset },
        ),
        (
            "Reset, 3,000 veterans of uneven activity",
            Stream { veterans: 3000, activity_spread: 1.0, veteran_spread: 300.0, ..reset },
        ),
    ]
}

#[test]
#[ignore = "takes minutes"]
fn other_ladders() {
    let mut missed = Vec::new();
    for (name, stream) in streams() {
        let score = Score::of(name, |seed| Stream { seed, ..stream }.simulate());
        let honest = Score::of(&format!("{name}; no smurfs"), |seed| {
            Stream { seed, smurfs: 0, ..stream }.simulate()
        });
        if !score.meets_target() || honest.most_wrong > 2 {
            missed.push(name);
        }
    }
    let ladder = Ladder { settled_ratings: false, ..benchmark_ladder() };
    let others = [
        ("Rounds, reset", ladder.clone()),
        ("Rounds, random pairing", Ladder { pairing: Pairing::Random, ..ladder }),
    ];
    for (name, ladder) in others {
        if !score_ladder(name, ladder).meets_target() {
            missed.push(name);
        }
    }
    // A known miss, on recall: see docs/smurfs.md.
    assert_eq!(missed, ["Reset, new accounts stay to the end"]);
}

#[test]
#[ignore = "takes a minute"]
fn staged_matches() {
    let plain = benchmark_ladder().columns;
    let quits = Columns { quit: true, ..plain };
    for (team_size, staged_matches, columns) in
        [(1, 12, plain), (1, 20, plain), (1, 20, quits), (1, 30, plain), (5, 20, plain)]
    {
        let mut traders = 0;
        let mut derankers = 0;
        let mut honest = 0;
        for seed in SEEDS {
            let ladder = Ladder {
                seed,
                matches: 20_000,
                players: 400 * team_size,
                team_size,
                win_trading_pairs: 10,
                derankers: 10,
                staged_matches,
                columns,
                ..Ladder::default()
            };
            let simulated = ladder.simulate().unwrap();
            let abuse = audit(&simulated.log);
            let winners = abuse.trading_pairs.iter().map(|pair| &pair.winner);
            let (right, wrong) = hits(&simulated, Role::Boosted, winners);
            let losers = || abuse.losing_runs.iter().map(|run| &run.player);
            traders += right;
            derankers += hits(&simulated, Role::Deranker, losers()).0;
            honest += wrong + hits(&simulated, Role::Established, losers()).0;
        }
        println!(
            "| {team_size}v{team_size} | {staged_matches} | {} | {traders} | {derankers} | {honest} |",
            columns.quit
        );
        assert!(20 * honest <= traders + derankers);
    }
}
