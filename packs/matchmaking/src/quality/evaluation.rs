//! Match quality on public logs. Their true shares are unknown, so these check what can be seen without the fit.

use std::fs::File;
use std::path::PathBuf;

use questline_core::monitor::Unwatched;

use super::{Yardstick, established};
use crate::competition;
use crate::log::read_matches;
use crate::match_log::MatchLog;
use crate::thresholds::Thresholds;

const WEEK: i64 = 7 * 86_400;

fn read(name: &str) -> MatchLog {
    let folder = PathBuf::from(std::env::var_os("QUESTLINE_EVAL_DIR").expect("QUESTLINE_EVAL_DIR"));
    let file = File::open(folder.join(format!("data/matches/{name}.csv"))).unwrap();
    read_matches(file, name, &Default::default(), &Unwatched).unwrap().0
}

fn yardstick(log: &MatchLog) -> Yardstick {
    Yardstick::fit(log, &Default::default(), &Thresholds::default(), &Unwatched).unwrap()
}

fn all(log: &MatchLog) -> Vec<u32> {
    (0..log.match_count() as u32).collect()
}

/// The season opens with ratings that know little, so gaps are taken between those that the players end with.
#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn the_week_with_the_widest_rating_gaps_is_the_most_lopsided() {
    let log = read("mcsr_2025");
    let mut last_ratings = vec![f32::NAN; log.players.len()];
    for (&player, &rating) in log.seat_player.iter().zip(log.seats.rating_before.as_ref().unwrap())
    {
        last_ratings[player as usize] = rating;
    }
    let rating = |seat: usize| last_ratings[log.seat_player[seat] as usize];
    let week = |game: &u32| (log.played_at[*game as usize] - log.played_at[0]) / WEEK;
    let is_wide = |game: &&u32| {
        let seat = log.seats_of_match(**game as usize).start;
        (rating(seat) - rating(seat + 1)).abs() > 191.0
    };
    let whole = yardstick(&log);
    let mut weeks = Vec::new();
    for matches in all(&log).chunk_by(|a, b| week(a) == week(b)).filter(|week| week.len() > 500) {
        let by_rating = matches.iter().filter(is_wide).count() as f64 / matches.len() as f64;
        let cut_out = log.select(matches);
        let alone = yardstick(&cut_out).balance(&all(&cut_out)).unwrap().lopsided_share.value;
        let in_whole = whole.balance(matches).unwrap().lopsided_share.value;
        println!("by rating {by_rating:.3}, in the whole log {in_whole:.3}, alone {alone:.3}");
        weeks.push([by_rating, in_whole, alone]);
    }
    let worst = |by: usize| (0..weeks.len()).max_by(|&a, &b| weeks[a][by].total_cmp(&weeks[b][by]));
    assert_eq!([worst(1), worst(2)], [worst(0); 2]);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn a_verdict_on_players_who_seldom_recur_rests_on_their_logged_ratings() {
    let log = read("lichess");
    let found = established::measure(&log, &yardstick(&log), &all(&log), 10);
    println!("{found:?}");
    assert!(found.share_of_matches > 0.8);
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn competitions_are_told_from_queues() {
    let queues = ["mcsr_2025", "mcsr_2023", "lichess"];
    let scheduled = ["football", "f1", "melee_1v1", "melee_2v2", "lol_worlds"];
    for name in queues.into_iter().chain(scheduled) {
        let sign = competition::sign(&read(name), false, None);
        println!("{name}: {sign:?}");
        assert_eq!(sign.is_some(), scheduled.contains(&name), "{name}");
    }
}
