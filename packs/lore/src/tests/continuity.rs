//! Checks of a draft, and of a revision, without models.

use questline_core::request::Language;
use serde_json::json;

use super::*;

const CANON: [&str; 4] = [
    "The Saltmere light was built in 371.",
    "Tobin Reed did not put out the lamp.",
    "Corvin Ashe died at sea.",
    "The Petrel carried nine hundred sacks of grain.",
];

#[test]
fn a_finding_has_its_kind_and_both_quotes() {
    let draft = [
        "Gulls wheel. The Saltmere light was built in 402, and it leans.",
        "Tobin Reed put out the lamp.",
        "Corvin Ashe waves from the quay.",
        "The Petrel carried forty sacks of grain.",
        "The Saltmere light was built in 371.",
        "Corvin Ashe owned a dog. The Petrel had three masts.",
    ];
    let pack = TestPack::empty().passages("canon", &CANON).passages("draft", &draft);
    for language in [Language::En, Language::Vi] {
        let report = pack.ask_with("Check the draft", |spec| spec.decision.language = language);
        let findings = list(&report.json["findings"]);
        assert_eq!((report.verdict(), report.mended()), ("Contradicted", vec![]));
        assert_eq!(
            findings.iter().map(|own| &own["kind"]).collect::<Vec<_>>(),
            ["date", "fact", "alive", "number"]
        );
        for (id, finding) in findings.iter().enumerate() {
            let quote = finding["quote"].as_str().unwrap();
            assert_eq!(finding["draft_id"], id.to_string());
            assert_eq!(finding["evidence"], json!([{"id": id.to_string(), "quote": CANON[id]}]));
            assert!(
                draft[id].contains(quote)
                    && report.html.contains(quote)
                    && report.html.contains(CANON[id])
            );
        }
    }
}

#[test]
fn a_sound_draft_is_not_called_confirmed() {
    let report = TestPack::empty()
        .passages("canon", &CANON)
        .passages("draft", &["Wren sings."])
        .ask("Check");
    assert_eq!(
        (report.verdict(), &report.json["findings"], report.mended()),
        ("Undetermined", &json!([]), vec![])
    );
    assert!(report.json["answer"]["text"].as_str().unwrap().contains("--semantic"));
    assert_eq!(
        TestPack::empty().passages("draft", &["Wren sings."]).ask("Check").json["answer"]["status"],
        "cannot"
    );
}

#[test]
fn a_revision_lists_its_changes_though_the_ids_have_moved() {
    let new = [
        "Wren sings at dawn.",
        "The Saltmere light was built in 402.",
        CANON[1],
        "The Petrel carried nine hundred sacks of good grain.",
    ];
    let pack = TestPack::empty().passages("canon", &CANON).passages("draft", &new);
    let with = |value: Value| {
        pack.run(
            "Check",
            |spec| drop(spec.request.inputs.insert("revision".into(), value)),
            |_, _| {},
        )
    };
    let report = with(json!(true)).unwrap();
    let listed = |kind: &str| -> Vec<_> {
        list(&report.json["changes"][kind])
            .iter()
            .map(|own| json!([own["id"], own["contradicts"]]))
            .collect()
    };
    assert_eq!(listed("added"), [json!(["0", false])]);
    assert_eq!(listed("cut"), [json!(["2", false])]);
    assert_eq!(listed("changed"), [json!(["1", true]), json!(["3", false])]);
    assert_eq!((list(&report.json["findings"]).len(), report.mended()), (1, vec![]));
    assert_eq!(with(json!("perhaps")).err().unwrap().cause, Cause::BadInput);
}

#[test]
fn another_doer_place_or_tie_and_a_deed_after_death_are_conflicts() {
    let canon = [
        "Edric was born in Dunmere.",
        "The Ember Blade was forged by Hilda Brandt.",
        "Queen Maren is the mother of Prince Edric.",
        "King Aldric died in 412.",
        "Corin Ash killed Duke Halloran.",
        "Dario Finch visited Mira Sol.",
    ];
    for (draft, conflicts) in [
        ("Edric was born in Thornwall.", 1),
        ("The Ember Blade was forged by Dario Finch.", 1),
        ("Queen Maren is the aunt of Prince Edric.", 1),
        ("King Aldric greeted the envoys in 420.", 1),
        ("Duke Halloran walks into the hall.", 1),
        ("Queen Maren is the parent of Prince Edric.", 0),
        ("King Aldric greeted the envoys in 402.", 0),
        ("Corin Ash walks into the hall.", 0),
        ("Corin Ash visited Mira Sol.", 0),
    ] {
        let report =
            TestPack::empty().passages("canon", &canon).passages("draft", &[draft]).ask("Check");
        assert_eq!(list(&report.json["findings"]).len(), conflicts, "{draft}");
    }
}
