//! The answer of a dossier that is made without models.

use questline_core::request::Language;
use questline_pack::names::ANALYSIS;
use serde_json::json;

use super::*;

#[test]
fn every_dossier_answers_or_says_what_it_lacks() {
    let pack = TestPack::mystery();
    for (question, status, short, words) in [
        ("Corvin Ashe owned the Petrel", "answered", Value::Null, "Yes."),
        ("Did Tobin Reed put out the lamp?", "answered", Value::Null, "No."),
        (
            "Who owned the Petrel?",
            "answered",
            json!("Corvin Ashe"),
            "Corvin Ashe owned the Petrel.",
        ),
        ("Who put out the lamp?", "partly", json!("Corvin Ashe"), "a solved cipher"),
        ("Why did the lamp go dark?", "partly", Value::Null, "--semantic"),
        ("How do zebras yodel?", "cannot", Value::Null, "does not say"),
    ] {
        let report = pack.ask(question);
        let answer = &report.json["answer"];
        assert_eq!((&answer["status"], &answer["short"]), (&json!(status), &short), "{question}");
        assert!(answer["text"].as_str().unwrap().contains(words), "{answer}");
        assert_eq!(list(&answer["evidence"]).is_empty(), status == "cannot");
        let vietnamese = pack.ask_with(question, |spec| spec.decision.language = Language::Vi);
        assert!(report.mended().is_empty() && vietnamese.mended().is_empty(), "{question}");
    }
    let unanswered = TestPack::empty().ask("Who rang?");
    assert!(unanswered.json["answer"]["text"].as_str().unwrap().contains("--corpus"));
    let fail = |skill: &str, output: &mut Value| drop((skill == ANALYSIS).then(|| output.take()));
    assert_eq!(pack.run("Who rang?", |_| {}, fail).unwrap().json["answer"]["status"], "cannot");
}

#[test]
fn a_characters_words_are_shown_with_what_takes_them_back() {
    for (later, verdict) in [
        ("The harvest was good.", "Confirmed"),
        ("The gate opens, and Aldric is alive.", "Contested"),
        ("I was mistaken to call Aldric dead.", "Contested"),
        ("Aldric is not alive to see it.", "Confirmed"),
    ] {
        let lines = format!(
            "id,speaker,text\na,Wren,Aldric is dead.\nb,Oda,Rain fell. It was late.\nc,Oda,\"{later}\"\n"
        );
        let report = TestPack::empty().write("canon", "a.csv", &lines).ask("Aldric is dead");
        let answer = &report.json["answer"];
        assert_eq!(
            (report.verdict(), report.mended(), &answer["status"]),
            (verdict, vec![], &json!("partly")),
            "{later}"
        );
        assert_eq!(answer["text"].as_str().unwrap().contains(later), verdict == "Contested");
    }
}

#[test]
fn words_with_no_speaker_are_taken_back_only_by_later_ones() {
    let dead = "Aldric is dead.";
    let alive = "The gate opens, and Aldric is alive.";
    for (texts, verdict) in [([dead, alive], "Contested"), ([alive, dead], "Confirmed")] {
        let report = TestPack::empty().passages("canon", &texts).ask("Aldric is dead");
        assert_eq!((report.verdict(), report.mended()), (verdict, vec![]), "{texts:?}");
    }
}
