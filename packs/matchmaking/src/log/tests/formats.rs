use std::sync::Arc;

use flate2::Compression;
use flate2::write::GzEncoder;
use parquet::column::writer::ColumnWriter;
use parquet::data_type::ByteArray;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;

use super::*;
use crate::log::summary::Format;

const CSV: &str =
    "played_at,winner,loser\n2024-03-31T00:00:07Z,ann,bob\n2024-03-31T00:00:09Z,cy,ann\n";

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

/// The matches of `CSV`. With `repeated`, each side is a list.
fn parquet(repetition: &str) -> Vec<u8> {
    let schema = format!(
        "message log {{ required int64 played_at (TIMESTAMP(MICROS,true)); \
         {repetition} binary winner (STRING); {repetition} binary loser (STRING); }}"
    );
    let schema = Arc::new(parse_message_type(&schema).unwrap());
    let mut writer = SerializedFileWriter::new(Vec::new(), schema, Arc::default()).unwrap();
    for (second, names) in [(7, ["ann", "bob"]), (9, ["cy", "ann"])] {
        let mut group = writer.next_row_group().unwrap();
        let mut names = names.into_iter().map(ByteArray::from);
        while let Some(mut column) = group.next_column().unwrap() {
            match column.untyped() {
                ColumnWriter::Int64ColumnWriter(times) => {
                    times.write_batch(&[(MARCH_31 + second) * 1_000_000], None, None)
                }
                ColumnWriter::ByteArrayColumnWriter(players) => {
                    players.write_batch(&[names.next().unwrap()], Some(&[1]), Some(&[0]))
                }
                _ => unreachable!(),
            }
            .unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.into_inner().unwrap()
}

#[test]
fn every_format_gives_the_same_log() {
    let lines = "{\"played_at\":1711843207,\"winner\":\"ann\",\"loser\":\"bob\"}\n\
                 {\"loser\":\"ann\",\"winner\":\"cy\",\"played_at\":1711843209}";
    let expected = read(CSV).0;
    assert_eq!(results(&expected), "ann > bob; cy > ann");
    for (content, format, is_gzip) in [
        (CSV.replace(',', "\t").into(), Format::Tsv, false),
        (gzip(CSV), Format::Csv, true),
        ([gzip(&CSV[..30]), gzip(&CSV[30..])].concat(), Format::Csv, true),
        (gzip(lines), Format::Json, true),
        (format!("[{}]", lines.replace('\n', ",")).into(), Format::Json, false),
        (parquet("optional"), Format::Parquet, false),
        (parquet("repeated"), Format::Parquet, false),
    ] {
        let (log, summary) = read(content);
        assert_eq!((&log, summary.format, summary.gzip), (&expected, format, is_gzip));
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for whole in [gzip(CSV), parquet("optional")] {
        let outcome = try_read(&whole[..whole.len() - 6], "");
        assert!(matches!(outcome, Err(ReadError::BadInput { .. })), "{outcome:?}");
    }
}

#[test]
fn another_encoding_is_read_when_named() {
    let (log, _) = try_read(b"winner,loser\nJos\xe9,bob", "encoding=windows-1252").unwrap();
    assert_eq!(results(&log), "José > bob");
}
