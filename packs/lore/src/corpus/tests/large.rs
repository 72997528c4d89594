//! Documents that are read in pieces, and those that are refused before they are parsed.

use serde_json::{Value, json};

use super::{read_bytes, read_with, refusal, samples};
use crate::corpus::ReadOptions;
use crate::corpus::json_stream::PIECE_BYTES;

/// The same document, with so much space inside its outer lists and objects that each is large.
fn spread(value: &Value, levels: usize) -> String {
    let space = " ".repeat(PIECE_BYTES);
    // Only the first child is spread in turn, which keeps the text short.
    let child = |number, child| spread(child, if number == 0 { levels - 1 } else { 0 });
    match value {
        Value::Array(items) if levels > 0 => {
            let items: Vec<_> = items.iter().enumerate().map(|(n, item)| child(n, item)).collect();
            format!("[{space}{}]", items.join(","))
        }
        Value::Object(members) if levels > 0 => {
            let member = |(n, (name, value))| format!("{}:{}", json!(name), child(n, value));
            let members: Vec<_> = members.iter().enumerate().map(member).collect();
            format!("{{{space}{}}}", members.join(","))
        }
        _ => value.to_string(),
    }
}

#[test]
fn a_large_document_reads_as_a_small_one_does() {
    let line = |text| json!({"code": 401, "parameters": [text]});
    let opening = json!({"code": 101, "parameters": ["", 0, 0, 2, "Vale"]});
    let written = [
        json!([opening, line("The lamp"), line("is lit."), {"code": 0}, line("It went out.")]),
        json!({"choices": [{"text": "Light the lamp."}], "title": "The tower"}),
        json!([{"lines": ["Nobody reads this line."], "cut": true}, {"text": "It is dark."}]),
        json!({"lamp.desc": "It burns all night.", "lamp.name": "Lamp"}),
    ];
    let json_samples = samples().filter(|(name, _)| name.ends_with(".json"));
    let sampled = json_samples.filter_map(|(_, text)| serde_json::from_str(text).ok());
    for document in written.into_iter().chain(sampled) {
        let read = |levels| read_bytes("a.json", spread(&document, levels).as_bytes()).unwrap();
        assert_eq!(read(3), read(0), "{document}");
    }
}

#[test]
fn a_large_list_goes_through_jq_record_by_record() {
    let document = json!([{"says": "The lamp is lit."}, {"says": "It went out."}]);
    let options = ReadOptions::default().with_jq(".says");
    let read =
        |levels| read_with("a.json", spread(&document, levels).as_bytes(), &options).unwrap();
    assert_eq!(read(1), read(0));
}

#[test]
fn a_table_by_id_loses_no_member_between_its_groups() {
    let members = (0..5_000).map(|n| (format!("k{n}"), json!({"text": "The lamp is lit."})));
    let corpus = read_bytes("a.json", spread(&members.collect(), 1).as_bytes()).unwrap();
    assert_eq!(corpus.passages.len(), 5_000);
    assert_eq!(corpus.passages[4_999].location, "$.k4999.text");
}

#[test]
fn what_must_be_parsed_whole_is_refused_by_its_count_of_values() {
    let list = format!("[{}0]", "0,".repeat(2_000_000));
    for (name, text) in [("a.jsonl", format!(r#"{{"a":{list}}}"#)), ("a.toml", format!("a={list}"))]
    {
        assert!(refusal(name, text.as_bytes()).contains("lines or values"), "{name}");
    }
}
