use super::*;
use crate::log::drop_reason::DropReason;
use crate::log::warning::Warning;

fn tar_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, path, *content).unwrap();
    }
    tar.into_inner().unwrap()
}

fn try_folder(files: &[(&str, &str)]) -> Result<(MatchLog, ReadSummary), ReadError> {
    let files: Vec<_> = files.iter().map(|(path, text)| (*path, text.as_bytes())).collect();
    read_all(vec![("logs/".to_owned(), file(tar_of(&files)))], "")
}

#[track_caller]
fn folder(files: &[(&str, &str)]) -> (MatchLog, ReadSummary) {
    try_folder(files).unwrap()
}

#[test]
fn a_match_that_several_files_hold_counts_once() {
    let first = format!(
        "{CANONICAL}\n1,2024-03-01 10:00,a,ann,1\n1,2024-03-01 10:00,a,,1\n1,2024-03-01 10:00,b,bob,2"
    );
    let second = format!("{first}\n2,2024-03-02 10:00,a,cy,1\n2,2024-03-02 10:00,b,bob,2");
    let other_shape = r#"{"id":"x","time":"2024-03-02T10:00:00Z","winner":"cy","loser":"bob"}
                         {"id":"y","time":"2024-03-03T10:00:00Z","winner":"di","loser":"cy"}"#;
    let named = |text: &str| ("log".to_owned(), file(text));
    let (log, summary) =
        read_all(vec![named(&first), named(&second), named(other_shape)], "").unwrap();
    assert_eq!(results(&log), "a:(anonymous 1)+ann > b:bob; a:cy > b:bob; di > cy");
    assert_eq!(summary.dropped, [(DropReason::Duplicate, 4)].into());
    assert_eq!(summary.files, 3);
}

#[test]
fn rematches_within_a_file_survive_an_overlap() {
    let twice = "date,winner,loser\n2024-03-01,ann,bob\n2024-03-01,ann,bob";
    let (log, _) = folder(&[("a.csv", twice), ("b.csv", &format!("{twice}\n2024-03-02,cy,bob"))]);
    assert_eq!(results(&log), "ann > bob; ann > bob; cy > bob");
}

#[test]
fn files_that_each_count_from_one_hold_different_matches() {
    let day = |day| {
        format!(
            "{CANONICAL}\n1,2024-03-0{day} 10:00,a,ann,{day}\n1,2024-03-0{day} 10:00,b,bob,{}",
            3 - day
        )
    };
    let (log, summary) = folder(&[("1.csv", &day(1)), ("2.csv", &day(2))]);
    assert_eq!(results(&log), "a:ann > b:bob; b:bob > a:ann");
    assert_eq!(summary.warnings, [Warning::ReusedMatchIds { matches: 1 }]);
    let timeless =
        |winner, loser| format!("match_id,team,player,won\n1,a,{winner},1\n1,b,{loser},0");
    let files = [timeless("ann", "bob"), timeless("ann", "bob"), timeless("cy", "di")];
    let (log, _) = folder(&[("1.csv", &files[0]), ("2.csv", &files[1]), ("3.csv", &files[2])]);
    assert_eq!(results(&log), "a:ann > b:bob; a:cy > b:di");
}

#[test]
fn partitions_become_columns_and_may_divide_a_match() {
    let (log, _) = folder(&[
        ("dt=2024-03-31/region=eu/0.csv", "match_id,player,won\n1,ann,1"),
        ("dt=2024-03-31/region=na/0.csv", "match_id,player,won\n1,bob,0"),
        ("_SUCCESS", ""),
    ]);
    assert_eq!(results(&log), "ann > bob");
    assert_eq!(log.played_at, [MARCH_31]);
    assert_eq!(log.seats.region.unwrap().names.len(), 2);
}

#[test]
fn one_file_a_match_needs_no_id_and_what_else_lies_there_is_named() {
    let (log, summary) = folder(&[
        ("game-10.csv", "player,place\ncy,1\nann,2"),
        ("game-2.csv", "player,place\nann,1\nbob,2"),
        ("players.csv", "id,name,rank\n1,ann,1\n2,bob,2"),
        ("README.md", "Our ladder"),
    ]);
    assert_eq!(results(&log), "ann > bob; cy > ann");
    assert!(
        summary
            .warnings
            .contains(&Warning::FilesSkipped { files: 2, names: "README.md, players.csv".into() })
    );
}

#[test]
fn a_fault_names_its_own_file() {
    let files = [("a.json", r#"{"winner":"ann","loser":"bob"}"#), ("b.json", r#"{"winner":"#)];
    let error = try_folder(&files).unwrap_err().to_string();
    assert!(error.starts_with("logs/b.json, row 1: the JSON is not valid"), "{error}");
    assert!(try_folder(&[]).unwrap_err().to_string().contains("no file with data"));
}

#[test]
fn containers_may_hold_containers_up_to_a_limit() {
    let csv = b"winner,loser\nann,bob";
    let mut packed = zstd::encode_all(
        &tar_of(&[("log.csv.zst", &zstd::encode_all(&csv[..], 1).unwrap())])[..],
        1,
    )
    .unwrap();
    assert_eq!(results(&read(&packed).0), "ann > bob");
    for _ in 0..4 {
        packed = tar_of(&[("inner.tar", &packed)]);
    }
    assert_refused(packed, "", "nest deeper than the limit");
}

#[test]
fn a_large_file_read_in_pieces_gives_the_same_log() {
    let mut text = format!("{CANONICAL},hero,gold,cup\n");
    for row in 0..16_000 {
        let game = row / 4;
        let team = row % 4 / 2;
        let player = (game * 7 + row % 4 * 131) % 997;
        let name = if game % 50 == 0 { "Player" } else { "player" };
        let time = MARCH_31 + game * 61;
        text += &format!(
            "m{game},{time},t{team},{name}{player},{},h{},{row},c{}\n",
            (game / 3 + team) % 2 + 1,
            row % 11,
            game / 500
        );
    }
    assert!(text.len() > 512 << 10);
    // Compressed text is read in one piece.
    let whole = read(zstd::encode_all(text.as_bytes(), 1).unwrap());
    assert!(read(&text) == whole);
    assert_refused(format!("{text}m9,0,t0,ann,first,,,"), "", "row 16002");
    let with_line_break = read(format!("{text}m0,{MARCH_31},t0,ann,1,,,\"two\nlines\""));
    assert_eq!(with_line_break.1.rows, 16_001);

    let files = vec![("log".to_owned(), file(&text))];
    let start = Upload { files, presets: Vec::new(), map: &map(""), row_limit: Some(10_000) };
    let (_, summary) = read_log(start, &Unwatched).unwrap();
    assert_eq!(summary.matches, 2_500);
    assert!(summary.is_cut_short);
}
