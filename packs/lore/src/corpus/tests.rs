use std::fs::File;
use std::io::{Seek, Write};

use questline_core::monitor::{Cancelled, Monitor, Unwatched};

use super::error::CorpusError;
use super::*;

mod code;
mod containers;
mod formats;
mod large;
mod scripts;
mod tables;

fn saved(bytes: &[u8]) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(bytes).unwrap();
    file.rewind().unwrap();
    file
}

pub(super) fn read_bytes(name: &str, bytes: &[u8]) -> Result<Corpus, CorpusError> {
    read_with(name, bytes, &ReadOptions::default())
}

fn read_with(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Corpus, CorpusError> {
    read(saved(bytes), name, options, &Unwatched)
}

fn texts(name: &str, source: &str) -> Vec<String> {
    let corpus = read_bytes(name, source.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    corpus.passages.into_iter().map(|passage| passage.text).collect()
}

/// A file of each format.
fn samples() -> impl Iterator<Item = (&'static str, &'static str)> {
    use scripts::{INK, INK_JSON, RENPY, TWEE, YARN};
    let scripts = [
        ("a.rpy", RENPY),
        ("a.ink", INK),
        ("a.json", INK_JSON),
        ("a.yarn", YARN),
        ("a.twee", TWEE),
    ];
    formats::SAMPLES.into_iter().chain(scripts).chain(tables::TABLES)
}

fn refusal(name: &str, bytes: &[u8]) -> String {
    read_bytes(name, bytes).unwrap_err().to_string()
}

fn folder(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let seen = |name: &str, bytes: &[u8]| -> Vec<_> {
        let passages = read_bytes(name, bytes).unwrap().passages;
        passages.into_iter().map(|p| (p.text, p.title, p.speaker, p.location)).collect()
    };
    for (name, text) in samples() {
        let clean = seen(name, text.as_bytes());
        let marked = format!("\u{feff}{text}");
        let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let (stem, extension) = name.split_once('.').unwrap();
        assert_eq!(seen(name, marked.as_bytes()), clean, "{name}");
        assert_eq!(seen(name, &utf16), clean, "{name}");
        assert_eq!(seen(name, text.replace('\n', "\r\n").as_bytes()), clean, "{name}");
        assert_eq!(seen(&format!("{name}.gz"), &gzip(text.as_bytes())), clean, "{name}");
        assert_eq!(seen(&format!("{stem}.{}", extension.to_uppercase()), text.as_bytes()), clean);
    }
}

#[test]
fn a_folder_lists_what_it_skips() {
    let packed = gzip(&folder(&[("b.txt", b"Packed away."), ("deeper.tar", b"")]));
    let files: [(&str, &[u8]); 8] = [
        ("notes/a.txt", b"The lamp is lit."),
        ("more.tgz", &packed),
        ("map.png", b"\x89PNG"),
        ("save", b"\0\0\0\0\x01"),
        ("old.txt", b"fine\ncaf\xe9"),
        ("bad.json", b"{\"text\": \"cut"),
        ("empty.md", b""),
        ("LICENSE", b"All rights reserved."),
    ];
    let corpus = read_bytes("game/", &folder(&files)).unwrap();
    let ids: Vec<_> = corpus.passages.iter().map(|passage| &passage.id).collect();
    assert_eq!(ids, ["notes/a.txt#1", "more.tgz/b.txt#1"]);
    let expected = [
        ("more.tgz/deeper.tar", "archive inside"),
        ("map.png", "not a supported format"),
        ("save", "binary"),
        ("old.txt", "line 2 is not UTF-8"),
        ("bad.json", "not valid JSON"),
        ("empty.md", "no text"),
        ("LICENSE", "licence"),
    ];
    assert_eq!(corpus.skipped.len(), expected.len());
    for (skipped, (name, reason)) in corpus.skipped.iter().zip(expected) {
        assert!(skipped.name == name && skipped.reason.to_string().contains(reason), "{skipped:?}");
    }
}

#[test]
fn json_lines_are_taken_as_they_are() {
    let lines = r#"{"id":"a","text":" <b>Raw</b>  text "}
{"id":"a","text":"Again"}
not json
{"id":"a~2","text":"Taken"}
{"id":7,"text":"Seven"}"#;
    let corpus = read_bytes("d.jsonl", lines.as_bytes()).unwrap();
    let seen: Vec<_> = corpus.passages.iter().map(|p| (&*p.id, &*p.text)).collect();
    let first = ("a", " <b>Raw</b>  text ");
    assert_eq!(seen, [first, ("a~3", "Again"), ("a~2", "Taken"), ("7", "Seven")]);
    assert_eq!(corpus.skipped[0].name, "d.jsonl, line 3");
}

#[test]
fn long_text_is_cut_between_sentences() {
    let text = "Dr. Vale climbed the stairs of the tower once more. ".repeat(100);
    let passages = read_bytes("a.txt", text.as_bytes()).unwrap().passages;
    let parts: Vec<&str> = passages.iter().map(|passage| &*passage.text).collect();
    assert_eq!(parts.join(" "), text.trim());
    assert!(parts.iter().all(|p| p.len() <= split::MAX_PASSAGE_BYTES && p.ends_with("more.")));
    assert_eq!(passages[1].location, "line 1, part 2 of 5");
}

#[test]
fn bad_files_are_refused_with_the_cause() {
    for (name, opening) in [("a.json", "["), ("a.xml", "<a>"), ("a.wiki", "{{a|")] {
        assert!(refusal(name, opening.repeat(5000).as_bytes()).contains("nested more than 128"));
    }
    assert!(refusal("a.csv", b"id,text\n1,\"Open\n2,Lost\n").contains("line 2 is never closed"));
    assert!(refusal("a.xml", b"<a><b>Cut").contains("<b> is never closed"));
    assert!(refusal("a.txt.gz", &gzip(b"Cut short")[..14]).contains("damaged"));
    assert!(refusal("a.xlsx", b"PK").contains("as CSV"));
    assert!(refusal("game/", &folder(&[("a.png", b"")])).contains("a.png"));
}

#[test]
fn reading_stops_when_cancelled() {
    struct Stopped;
    impl Monitor for Stopped {
        fn check(&self) -> Result<(), Cancelled> {
            Err(Cancelled)
        }
    }
    assert!(matches!(
        read(saved(b"Text."), "a.txt", &ReadOptions::default(), &Stopped),
        Err(CorpusError::Cancelled)
    ));
}

#[test]
fn a_file_with_a_piece_missing_never_panics() {
    for (name, text) in samples() {
        let places: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
        for gap in places.windows(4).step_by(2) {
            for damaged in [text[..gap[0]].to_owned(), [&text[..gap[0]], &text[gap[3]..]].concat()]
            {
                let passages = read_bytes(name, damaged.as_bytes()).unwrap_or_default().passages;
                assert!(passages.iter().all(|passage| !passage.text.trim().is_empty()));
            }
        }
    }
}
