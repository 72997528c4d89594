use super::*;
use crate::log::warning::Warning;
use crate::simulate::Columns;

/// 400 duels, as `row` writes them from a number, the winner and the loser.
fn duels(header: &str, row: fn(usize, usize, usize) -> String) -> (MatchLog, ReadSummary) {
    let rows: Vec<_> = (0..400).map(|id| row(id, id % 20, 20 + id % 23)).collect();
    read(format!("{header}\n{}", rows.join("\n")))
}

#[test]
fn a_winner_first_layout_leaves_no_side_and_no_telling_order() {
    let logs = [
        duels("id,winner,loser", |id, w, l| format!("{id},{w},{l}")),
        duels("id,player1,player2,score1,score2", |id, w, l| format!("{id},{w},{l},2,0")),
        duels("match_id,team,player,rank", |id, w, l| format!("{id},a,{w},1\n{id},b,{l},2")),
        duels("match_id,player,rank", |id, w, l| format!("{id},{w},1\n{id},{l},2")),
    ];
    for (log, _) in &logs {
        assert_eq!((log.team_labels.len(), log.team_labels.name(0)), (1, MatchLog::NO_SIDE));
        let first_wins = log.team_rank.iter().step_by(2).filter(|&&rank| rank == 1).count();
        assert!((160..=240).contains(&first_wins), "{first_wins} of 400");
    }
    let (log, summary) = &logs[2];
    assert!(summary.warnings.contains(&Warning::LabelTellsResult { label: "a".into() }));
    assert!((0..800).all(|team| (log.team_name(team) == "a") == (log.team_rank[team] == 1)));
}

#[test]
fn a_real_side_advantage_keeps_its_labels() {
    let ladder = Ladder { matches: 500, side_advantage: 200.0, ..Ladder::default() };
    let (log, summary) = read(simulated_csv(&ladder));
    assert_eq!((log.team_labels.len(), summary.warnings), (2, vec![]));
}

#[test]
fn neutral_ground_has_no_sides() {
    assert_results(&[(
        "home_team,away_team,home_score,away_score,neutral\nPeru,Chad,1,0,TRUE\nPeru,Mali,1,0,FALSE",
        "",
        "Peru > Chad; home:Peru > away:Mali",
    )]);
}

#[test]
fn a_post_match_rating_is_reported_and_left_out() {
    for (seed, team_size) in (1..=6).zip([1, 5].into_iter().cycle()) {
        let columns = Columns { rating_before: true, ..Columns::default() };
        let ladder =
            Ladder { seed, team_size, matches: 300, players: 40, columns, ..Ladder::default() };
        let honest = simulated_csv(&ladder);
        assert!(read(&honest).0.seats.rating_before.is_some());

        // A player's rating after one match is their rating before the next.
        let mut next = BTreeMap::new();
        let mut rows: Vec<Vec<&str>> = honest.lines().map(|row| row.split(',').collect()).collect();
        for row in rows[1..].iter_mut().rev() {
            row[5] = next.insert(row[3], row[5]).unwrap_or_default();
        }
        let (log, summary) = read(rows.iter().map(|row| row.join(",") + "\n").collect::<String>());
        assert!(matches!(summary.warnings[..], [Warning::PostMatchRating { .. }]));
        assert_eq!(log.seats.rating_before, None);
    }
}

/// A ladder with ratings, as rows of `match_id,played_at,team,player,rank,rating_before`.
fn rated_rows() -> Vec<Vec<String>> {
    let columns = Columns { rating_before: true, ..Columns::default() };
    let ladder = Ladder { matches: 600, players: 20, columns, ..Ladder::default() };
    let file = simulated_csv(&ladder);
    file.lines().skip(1).map(|row| row.split(',').map(str::to_owned).collect()).collect()
}

fn read_rows<'a>(
    header: &str,
    rows: impl Iterator<Item = &'a Vec<String>>,
) -> (MatchLog, ReadSummary) {
    read(rows.fold(header.to_owned(), |file, row| file + "\n" + &row.join(",")))
}

#[test]
fn a_log_that_runs_backwards_is_turned_round_or_loses_its_ratings() {
    let mut rows = rated_rows();
    for (index, row) in rows.iter_mut().enumerate() {
        row[1] = format!("2024-03-{:02}", 1 + index / 100);
    }
    let dated = format!("{CANONICAL},mmr");
    let (log, summary) = read_rows(&dated, rows.iter().rev());
    assert_eq!(
        (log, summary.warnings),
        (read_rows(&dated, rows.iter()).0, vec![Warning::NewestFirst])
    );

    let by_falling_day = rows.chunks(100).rev().flatten().map(|row| {
        [vec![format!("{:x}", crate::log::raw_log::stable_hash(&row[0]))], row[1..].to_vec()]
            .concat()
    });
    let (log, summary) = read_rows(&dated, by_falling_day.collect::<Vec<_>>().iter());
    assert_eq!((log.seats.rating_before.is_some(), summary.warnings), (true, vec![]));

    let undated = dated.replace("played_at", "note");
    assert!(read_rows(&undated, rows.iter()).0.seats.rating_before.is_some());
    let (log, summary) = read_rows(&undated, rows.iter().rev());
    assert!(matches!(
        summary.warnings[..],
        [Warning::NoTimes, Warning::RatingsRunBackwards { .. }]
    ));
    assert_eq!(log.seats.rating_before, None);
}

#[test]
fn a_rating_that_never_changes_is_used_only_if_it_claims_to_come_first() {
    let mut rows = rated_rows();
    let latest: BTreeMap<_, _> = rows.iter().map(|row| (row[3].clone(), row[5].clone())).collect();
    rows.iter_mut().for_each(|row| row[5] = latest[&row[3]].clone());
    let (log, summary) = read_rows(&format!("{CANONICAL},mmr"), rows.iter());
    assert_eq!((log.seats.rating_before, summary.warnings), (None, vec![Warning::FixedRatings]));
    assert!(
        read_rows(&format!("{CANONICAL},rating_before"), rows.iter())
            .0
            .seats
            .rating_before
            .is_some()
    );
}
