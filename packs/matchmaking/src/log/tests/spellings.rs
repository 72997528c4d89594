use super::*;
use crate::match_log::TimePrecision;

#[test]
fn a_file_saved_another_way_gives_the_same_log() {
    let clean = format!(
        "{CANONICAL},rating_before\nm1,2024-03-30T10:00:00Z,red,Đức,1,1500.5\nm1,2024-03-30T10:00:00Z,blue,bob,2,1400.25\n\
         m2,2024-03-31T11:00:00Z,red,bob,1,1390.5\nm2,2024-03-31T11:00:00Z,blue,Đức,2,1510.75\n"
    );
    let lines: Vec<_> = clean.lines().collect();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(bytes).collect()
    };
    let variants: [Vec<u8>; 12] = [
        clean.replace(',', ";").replace('.', ",").into(),
        clean.replace(',', "|").into(),
        clean.replace(',', " , ").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('\n', "\n,,,,,\n\n").into(),
        format!("\u{feff}Season export,,\nMade on 2024-04-01\n\n{clean}").into(),
        format!("sep=;\n{}", clean.replace(',', ";")).into(),
        clean.replace(CANONICAL, "Match ID,PLAYED_AT,Team,Player,Rank").into(),
        [0, 4, 1, 3, 2].map(|line| lines[line]).join("\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let expected = read(&clean).0;
    assert_eq!(values_of(&expected, &expected.seats.rating_before, "Đức"), [1500.5, 1510.75]);
    for variant in variants {
        assert_eq!(read(&variant).0, expected, "{}", String::from_utf8_lossy(&variant));
    }
}

#[test]
fn times_in_any_spelling() {
    let evening = MARCH_31 + 18 * 3_600 + 30 * 60;
    let dates = [
        "2024-03-31",
        "20240331",
        "31/03/2024",
        "3/31/24",
        "31.03.2024",
        "31 Mar 2024",
        "March 31, 2024",
        "45382",
    ];
    let times = [
        "2024-03-31T18:30:00Z",
        "2024-04-01T01:30:00+07:00",
        "2024-03-31 18:30:00.000 UTC",
        "2024-03-31 20:30:00+02",
        "2024/03/31 18:30",
        "3/31/2024 6:30 PM",
        "Sun, 31 Mar 2024 18:30:00 GMT",
        "Sun Mar 31 18:30:00 2024",
        "20240331T183000Z",
        "1711909800",
        "1711909800.0",
        "1711909800000",
        "1711909800000000000",
        "45382.7708333333",
    ];
    let dates = dates.map(|text| (text, MARCH_31, TimePrecision::Day));
    let times = times.map(|text| (text, evening, TimePrecision::Time));
    for (text, seconds, precision) in dates.into_iter().chain(times) {
        let log = read(format!("date,winner,loser\n\"{text}\",ann,bob")).0;
        assert_eq!((log.played_at[0], log.time_precision), (seconds, precision), "{text}");
    }
}

#[test]
fn the_date_order_comes_from_any_row_or_from_the_map() {
    let log = "date,winner,loser\n02/01/2024,ann,bob\n01/02/2024,cy,di\n";
    assert_results(&[
        (log, "date_order=dmy", "ann > bob; cy > di"),
        (log, "date_order=mdy", "cy > di; ann > bob"),
        (&format!("{log}03/13/2024,ed,flo"), "", "cy > di; ann > bob; ed > flo"),
    ]);
}

#[test]
fn ties_in_time_keep_file_order() {
    assert_results(&[(
        "date,winner,loser\n2024-03-31,zed,bob\n2024-03-30,ed,flo\n2024-03-31,ann,di",
        "",
        "ed > flo; zed > bob; ann > di",
    )]);
}

#[test]
fn letter_case_matters_in_ids_and_not_in_names() {
    assert_results(&[
        ("winner,loser\nAnn,bob\nANN,cy", "", "Ann > bob; Ann > cy"),
        ("winner,loser\nAnn,bob\nANN,cy", "player_case=exact", "Ann > bob; ANN > cy"),
        ("winner_id,loser_id\naB,Ab", "", "aB > Ab"),
    ]);
}

#[test]
fn a_player_may_be_named_like_an_empty_cell() {
    assert_results(&[
        ("winner,loser\nNA,bob\nNone,ann\nann,Null", "", "NA > bob; None > ann; ann > Null"),
        ("match_id,player,rank\n1,None,1\n1,nan,2", "", "None > nan"),
        ("p1,p2,winner\nNone,bob,None\ncy,bob,bob", "", "1:None > 2:bob; 2:bob > 1:cy"),
        ("a1,a2,b1,b2,a_won\nann,NA,cy,di,1", "", "a:ann > b:cy+di"),
        ("winner,loser\n7,NA\n7,8", "", "7 > 8"),
        (
            "match_id,team,player,rank\n1,a,ann,1\n1,b,NA,2\n1,b,NA,2",
            "",
            "a:ann > b:(anonymous 1)+(anonymous 2)",
        ),
    ]);
}

#[test]
fn waits_are_seconds_whatever_their_unit() {
    for (column, value) in [
        ("wait_seconds", "90"),
        ("wait_ms", "90000"),
        ("Wait (min)", "1.5"),
        ("queue_time", "1:30"),
    ] {
        let log = read(format!("match_id,player,rank,{column}\n1,ann,1,{value}\n1,bob,2,")).0;
        assert_eq!(values_of(&log, &log.seats.wait_seconds, "ann"), [90.0], "{column}");
    }
}

#[test]
fn stray_marks_totals_and_accents_change_nothing() {
    let rosters = format!("team_a,team_b,winner\n{}a;n|bob,cy,a", "ann|bob,cy|di,a\n".repeat(20));
    assert_eq!(read(rosters).0.players.len(), 5);
    assert_results(&[
        (
            "id,blue1,red1,blue_win\n1,ann,bob,1\n2,cy,di,1\nTotal,,,2",
            "",
            "blue:ann > red:bob; blue:cy > red:di",
        ),
        ("winner,loser\nZo\u{e9},bob\ncy,Zoe\u{301}", "", "Zo\u{e9} > bob; cy > Zo\u{e9}"),
    ]);
}

#[test]
fn letter_case_does_not_reorder_the_teams() {
    let log = "winner,loser\nann,bob\ncy,di\neve,fay\ngus,hal\nivy,jo\nkim,lee";
    assert_eq!(read(log).0.team_rank, read(log.to_uppercase()).0.team_rank);
}
