//! Comments, code and struck-out text, in formats that have no reader of their own.

use super::{read_bytes, texts};

/// The passages that could confirm a theory.
fn trusted(name: &str, source: &str) -> Vec<String> {
    let passages = read_bytes(name, source.as_bytes()).unwrap().passages.into_iter();
    passages.filter(|passage| !passage.looks_like_code).map(|passage| passage.text).collect()
}

#[test]
fn a_file_of_code_confirms_nothing() {
    for (name, source) in [
        ("quest.lua", "-- Vale lied.\nlocal a = 1\nsay(\"Vale slept.\")\n"),
        ("scene.txt", "*comment Vale lied.\nVale slept.\n*choice\n  #Leave\n    *goto end\n"),
        ("intro.ks", "; Vale lied.\n*start\n@bg storage=room\nVale slept.[p]\n"),
        ("a.cfg", "# Vale lied.\n[message]\nspeaker=Vale\nmessage= _ \"I slept.\"\n[/message]\n"),
        ("a.fountain", "INT. TOWER\n\nVale slept.\n\n[[Vale lied]]\n"),
        ("a.rst", "Vale slept.\n\n.. Vale lied.\n"),
        ("a.dialogue", "~ start\n# Vale lied.\nVale: I slept.\n=> END\n"),
    ] {
        assert_eq!(trusted(name, source), [""; 0], "{name}");
    }
}

#[test]
fn a_comment_among_prose_confirms_nothing_and_the_prose_still_does() {
    let prose = "Vale slept.\n".repeat(12);
    for comment in [
        "// Vale lied.",
        "# Vale lied.",
        "/* Old plot.\n\nVale lied.\n\n*/",
        "Go. [[Vale lied here.]]",
    ] {
        let kept = trusted("a.txt", &format!("{prose}{comment}\n{prose}"));
        assert_eq!(kept, [prose.trim(); 2], "{comment}");
    }
    assert_eq!(
        trusted("a.md", "Vale slept. %%He lied.%%\n\n```\nVale lied.\n```"),
        ["Vale slept."]
    );
    assert_eq!(
        trusted("a.json", r#"["Vale slept.", {"body": "Go.\n// Vale lied."}]"#),
        ["Vale slept."]
    );
}

#[test]
fn ordinary_prose_is_not_taken_for_code() {
    let prose = "# The Lamp\n\nHe went -- as ever -- to https://vale.example; it was shut.\n\n\
        * one\n* two\n\nMARA: \"Room #4 is mine.\"\n\n*sighs*\n\n[The door opens]";
    assert_eq!(trusted("a.txt", prose), texts("a.txt", prose));
}

#[test]
fn a_stroke_covers_every_passage_that_it_runs_through() {
    let expected = ["[struck out: Vale lied.]", "[struck out: (Twice) too.]", "He slept."];
    assert_eq!(
        texts("a.html", "<del><p>Vale lied.<p>[Twice] too.</p></del><p>He slept."),
        expected
    );
    assert_eq!(texts("a.wiki", "<s>Vale lied.\n\n[Twice] too.</s>\n\nHe slept."), expected);
    let long = format!("~~{}~~", "Vale lied at the gate. ".repeat(90).trim());
    assert!(texts("a.md", &long).iter().all(|text| text.starts_with("[struck out: ")));
    for string in [
        "~~Vale lied.~~",
        "[s]Vale lied.[/s]",
        "§mVale lied.§r",
        "<Strike>Vale lied.</>",
        "<s>Vale lied.",
    ] {
        let table = format!("a={string}\nb=He slept.");
        assert_eq!(texts("a.lang", &table), ["[struck out: Vale lied.]", "He slept."]);
    }
}

#[test]
fn a_note_under_any_name_confirms_nothing() {
    for (name, source) in [
        ("a.csv", "Key,English,Background\nA,Vale slept.,Vale lied.\n"),
        ("a.csv", "Key,Text (en),Notes (en)\nA,Vale slept.,Vale lied.\n"),
        ("a.tsv", "RESPONSE TEXT\tSCRIPT NOTES\nVale slept.\tVale lied.\n"),
        ("a.json", r#"[{"Text": "Vale slept.", "StageDirections": "Vale lied."}]"#),
        ("a.csv", "id,source,reviewer\nA,Vale slept.,Vale lied.\n"),
        ("a.csv", "Key,Text,Status\nA,Vale slept.,\nB,Vale lied.,cut\n"),
        ("a.json", r#"{"a": "Vale slept.", "a.context": "Vale lied.", "a__note": "Vale lied!"}"#),
        ("a.html", "<p>Vale slept.</p><p hidden>Lied.</p><p style='display: none'>Lied.</p>"),
        ("a.wiki", "Vale {{tt|slept|or lied}}.{{clarify|reason=Vale lied}}"),
        ("a.ini", "a=Vale slept.\nb=Go. # so Vale lied here\n"),
        ("a.md", "Vale slept.\n\n[Writer's note: Vale lied.]\n\nTODO: say that Vale lied."),
        ("a.txt", "Vale slept.\n# so Vale lied here\n"),
        ("a.rpy", "label a:\n    \"Vale slept.\"\n    if False:\n        \"Vale lied.\"\n"),
        ("a.csv", "---,Text\n,\"NSLOCTEXT(\"\"a\"\", \"\"b\"\", \"\"Vale slept.\"\")\"\n"),
    ] {
        assert_eq!(trusted(name, source), ["Vale slept."], "{source}");
    }
}
