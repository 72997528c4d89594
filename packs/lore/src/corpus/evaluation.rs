//! Reads the evaluation corpora, and compares the passages with the files' own words.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::markup::pattern;
use super::tests::read_bytes;
use super::{Corpus, Passage};

fn folder(name: &str) -> PathBuf {
    let root = std::env::var_os("QUESTLINE_EVAL_DIR").expect("set QUESTLINE_EVAL_DIR");
    Path::new(&root).join("data/lore").join(name)
}

/// Reads a whole set, and checks that only its licence and the pages that are no articles were left out.
fn read_set(name: &str) -> Corpus {
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_dir_all("", folder(name)).unwrap();
    let corpus = read_bytes("set/", &archive.into_inner().unwrap()).unwrap();
    println!("{name}: {} passages, {} aliases", corpus.passages.len(), corpus.aliases.len());
    for skipped in &corpus.skipped {
        let expected = ["COPYRIGHT", "Lore_talk/", "Project/", "Template/"];
        assert!(expected.iter().any(|name| skipped.name.starts_with(name)), "{skipped:?}");
    }
    corpus
}

fn by_file<'a>(name: &str, corpus: &'a Corpus) -> Vec<(String, Vec<&'a Passage>)> {
    let files = corpus.passages.chunk_by(|a, b| a.source == b.source);
    let text = |passage: &Passage| fs::read_to_string(folder(name).join(&passage.source)).unwrap();
    files.map(|passages| (text(&passages[0]), passages.iter().collect())).collect()
}

/// The words of `source`, outside what `unshown` matches, that no passage or label holds.
fn lost_words(source: &str, unshown: &str, passages: &[&Passage]) -> Vec<String> {
    let label = |p: &&Passage| format!("{} {} {:?}\n", p.text, p.location, p.title);
    let kept: String = passages.iter().map(label).collect();
    let shown = pattern(unshown).replace_all(source, " ");
    let words = shown.split(|c: char| !c.is_alphanumeric());
    let lost = words.filter(|word| !kept.contains(word));
    lost.map(|word| format!("{}: {word}", passages[0].source)).collect()
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn json_lines_keep_their_ids_and_text() {
    for name in ["endless-sky", "fairytaleqa"] {
        let lines = fs::read_to_string(folder(name).join("docs.jsonl")).unwrap();
        let passages = read_bytes("docs.jsonl", lines.as_bytes()).unwrap().passages;
        assert_eq!(passages.len(), lines.lines().count());
        for (passage, line) in passages.iter().zip(lines.lines()) {
            let record: Value = serde_json::from_str(line).unwrap();
            assert_eq!(record["id"], passage.id);
            assert_eq!(record["text"], passage.text);
        }
    }
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn no_markup_is_left() {
    let markup = pattern(
        r"(?m)</?[A-Za-z][^<>]*>|\[\[|\]\]|\{\{|\}\}|\{\||''|^=.*=$|&#?\w+;|\w+=['\x22]|\w\^\w|\[http|\\n",
    );
    for name in ["cataclysm", "cosmatic-drift", "wesnoth-po"] {
        for passage in read_set(name).passages {
            assert!(!markup.is_match(&passage.text), "{passage:?}");
        }
    }
}

#[test]
#[ignore = "needs QUESTLINE_EVAL_DIR"]
fn no_words_are_lost() {
    let mut lost = Vec::new();
    let wiki = read_set("cosmatic-drift");
    for (text, passages) in by_file("cosmatic-drift", &wiki) {
        let unshown = r#"\[\[[^\]|]*\||\[http\S*|<[^>]*>|&#?\w+;|\{\|.*|style="[^"]*"|\{\{\{\d|(?m)^=+ ?(References|Notes) ?=+"#;
        lost.extend(lost_words(&text, unshown, &passages));
    }
    let catalogues = read_set("wesnoth-po");
    for (text, passages) in by_file("wesnoth-po", &catalogues) {
        let entries = text.split_once("\n\n").unwrap().1.replace("\"\n\"", "");
        let unshown = r"(?m)^msg\S+|^#.*|\\n|<[^>]*>|dst='[^']*'|dst=\S+|text=|[\w+ ]+\^|\$\w+";
        lost.extend(lost_words(&entries, unshown, &passages));
    }
    let snippets = read_set("cataclysm");
    for (text, passages) in by_file("cataclysm", &snippets) {
        let unshown =
            r#""(id|type|category|ctxt|//[^"]*)": "[^"]*"|"\w+":|<[^>]*>|\\u\w{4}|\\[nt]"#;
        lost.extend(lost_words(&text, unshown, &passages));
    }
    assert!(lost.is_empty(), "{lost:?}");
}
