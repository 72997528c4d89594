use super::*;
use crate::log::drop_reason::DropReason::*;
use crate::log::warning::Warning;

#[test]
fn every_player_row_is_kept_or_counted() {
    let rows = [
        "ok,2024-03-01,a,ann,1\nok,2024-03-01,b,bob,2\nok,2024-03-01,b,bob,2",
        "self,2024-03-02,a,ann,1\nself,2024-03-02,b,ann,2",
        "open,2024-03-03,a,ann,\nopen,2024-03-03,b,bob,",
        "alone,2024-03-04,a,ann,1",
        "split,2024-03-05,a,ann,1\nsplit,2024-03-05,a,cy,2\nsplit,2024-03-05,b,bob,2",
        "timeless,,a,ann,1\ntimeless,,b,bob,2",
        "reused,2024-03-06,a,ann,1\nreused,2024-03-09,b,bob,2",
        "nobody,2024-03-10,a,ann,1\nnobody,2024-03-10,b,,2",
        "teamless,2024-03-11,a,ann,1\nteamless,2024-03-11,,bob,2",
        ",2024-03-12,a,ann,1",
        CANONICAL,
    ];
    let (log, summary) = read(format!("{CANONICAL}\n{}", rows.join("\n")));
    assert_eq!(results(&log), "a:ann > b:bob");
    let expected = [
        (Duplicate, 1),
        (SelfMatch, 2),
        (MissingResult, 2),
        (OneSided, 1),
        (ConflictingResult, 3),
        (MissingTime, 2),
        (ConflictingTime, 2),
        (MissingPlayer, 2),
        (MissingTeam, 2),
        (MissingMatchId, 1),
        (NotData, 1),
    ];
    assert_eq!(summary.dropped, expected.into());
    assert_eq!(summary.rows, 2 + summary.dropped.values().sum::<u64>());
}

#[test]
fn every_match_row_is_kept_or_counted() {
    let (log, summary) = read(
        "id,home,away,home_score,away_score\n1,ann,bob,1,0\n1,ann,bob,1,0\n2,ann,ann,1,0\n3,ann,bob,NA,NA\n\
         4,ann,,1,0\n1,cy,di,1,0\nTotal,,,,",
    );
    assert_eq!(log.match_ids, ["1".into(), "1#2".into()]);
    let expected = [Duplicate, SelfMatch, MissingResult, OneSided, NotData];
    assert_eq!(summary.dropped, expected.map(|reason| (reason, 1)).into());
    assert!(summary.warnings.contains(&Warning::ReusedMatchIds { matches: 1 }));
}

#[test]
fn a_repeated_row_is_a_rematch_unless_its_time_of_day_repeats_too() {
    let twice = |time| read(format!("date,winner,loser\n{time},ann,bob\n{time},ann,bob")).1;
    assert_eq!(twice("2024-03-31").warnings, [Warning::RepeatedRowsKept { rows: 1 }]);
    assert_eq!(twice("2024-03-31 18:30").dropped, [(Duplicate, 1)].into());
}
