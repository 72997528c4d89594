//! Held-out log loss on public logs, beside figures measured for other libraries.

use std::fs::File;
use std::path::PathBuf;

use super::*;
use crate::log::read_matches;

/// A log, the best library's loss, and the prototype's.
const TWO_TEAM_LOGS: [(&str, f64, f64); 6] = [
    ("mcsr_2025", 0.6462, 0.6400),
    ("mcsr_2023", 0.6436, 0.6351),
    ("melee_1v1", 0.5738, 0.5646),
    ("melee_2v2", 0.5427, 0.5234),
    ("lichess", 0.6804, 0.6858),
    ("football", 0.4823, 0.4647),
];

fn read(name: &str) -> MatchLog {
    let folder =
        PathBuf::from(std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR"))
            .join("data/matches");
    let path = ["csv", "csv.gz"]
        .map(|ending| folder.join(format!("{name}.{ending}")))
        .into_iter()
        .find(|path| path.exists())
        .unwrap();
    read_matches(
        File::open(&path).unwrap(),
        &path.to_string_lossy(),
        &Default::default(),
        &Unwatched,
    )
    .unwrap()
    .0
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn the_fitted_model_beats_every_library() {
    let misses = TWO_TEAM_LOGS.into_iter().filter(|&(name, peer, prototype)| {
        let ratings = rate(&read(name));
        let [fitted, elo, glicko2, weng_lin] = [System::Fitted, System::Elo, System::Glicko2, System::WengLin].map(|system| loss(&ratings, system));
        let validation = ratings.findings.score(System::Fitted, true).unwrap().validation_log_loss.unwrap();
        println!("{name}: fitted {fitted:.4} (validation {validation:.4}), Elo {elo:.4}, Glicko-2 {glicko2:.4}, Weng-Lin {weng_lin:.4}");
        fitted >= peer || fitted > prototype + 0.002
    });
    assert_eq!(misses.collect::<Vec<_>>(), []);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn scores_and_stats_lower_the_loss_and_the_saved_model_reproduces_it() {
    for (name, least_gain) in [("lol_worlds", 0.010), ("raw/football", 0.005)] {
        let mut log = read(name);
        let ratings = rate(&log);
        assert_reproduced(&log, &ratings);
        log.team_score = None;
        log.seats.stats.clear();
        let [with, without] = [&ratings, &rate(&log)].map(|ratings| loss(ratings, System::Fitted));
        println!(
            "{name}: {with:.4}, and {without:.4} from results alone; {:?}",
            ratings.findings.columns
        );
        assert!(with <= without - least_gain);
    }
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn on_lichess_it_is_no_worse_than_the_logged_rating_by_paired_bootstrap() {
    let log = read("lichess");
    let ratings = rate(&log);
    let logged = log.seats.rating_before.as_ref().unwrap();
    let decisive = (ratings.first_held_out..log.match_count())
        .filter(|game| log.team_rank[2 * game] != log.team_rank[2 * game + 1]);
    let gaps: Vec<f64> = decisive
        .map(|game| {
            let winner =
                2 * game + usize::from(log.team_rank[2 * game] > log.team_rank[2 * game + 1]);
            let by_rating =
                1.0 / (1.0 + 10_f64.powf(f64::from(logged[winner ^ 1] - logged[winner]) / 400.0));
            by_rating.ln() - ratings.history.win_probability[winner].ln()
        })
        .collect();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut resample = || {
        (0..gaps.len()).map(|_| gaps[rng.random_range(0..gaps.len())]).sum::<f64>()
            / gaps.len() as f64
    };
    let mut means: Vec<f64> = (0..2000).map(|_| resample()).collect();
    means.sort_by(f64::total_cmp);
    println!(
        "lichess, fitted less logged: {:.4} ({:.4} to {:.4})",
        means[1000], means[50], means[1950]
    );
    assert!(means[1000] <= 0.0);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn free_for_all_fields_are_ordered_better_than_chance() {
    for name in ["f1", "codeforces"] {
        let findings = rate(&read(name)).findings;
        for system in [System::Fitted, System::Elo, System::Glicko2, System::WengLin] {
            let accuracy = findings.score(system, true).unwrap().pairwise_accuracy.unwrap();
            let loss = findings.score(system, true).unwrap().log_loss.unwrap().value;
            println!("{name}, {system:?}: pairwise accuracy {:.3}, loss {loss:.4}", accuracy.value);
            assert!(accuracy.low > 0.5 && loss < std::f64::consts::LN_2);
        }
    }
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn nothing_leaks_from_real_logs() {
    TWO_TEAM_LOGS.into_iter().for_each(|(name, ..)| assert_no_leak(read(name)));
}
