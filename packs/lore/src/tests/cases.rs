//! Small files in the shapes of real exports. Each folder's `case.json` says what is right.

use serde::Deserialize;

use super::*;

#[derive(Deserialize)]
struct Case {
    input: String,
    expect: Expected,
}

#[derive(Deserialize)]
struct Expected {
    search: Vec<Search>,
    #[serde(default)]
    confirmed: Vec<String>,
    #[serde(default)]
    never_confirmed: Vec<String>,
}

#[derive(Deserialize)]
struct Search {
    query: String,
    quote_has: String,
    quote_lacks: Vec<String>,
}

fn faults(folder: &Path) -> Vec<String> {
    let case: Case =
        serde_json::from_slice(&std::fs::read(folder.join("case.json")).unwrap()).unwrap();
    let pack = TestPack::empty().add("canon", folder.join(&case.input));
    let searcher = pack.searcher(false, Arc::new(MemoryStore::default()));
    let mut faults = Vec::new();
    for search in &case.expect.search {
        let hits = searcher.search(&search.query, 10).unwrap();
        let quotes: Vec<_> = hits.iter().map(|hit| hit.quote.replace('\n', " ")).collect();
        let is_quoted = |words: &String| quotes.iter().any(|quote| quote.contains(words));
        if !is_quoted(&search.quote_has) || search.quote_lacks.iter().any(is_quoted) {
            faults.push(format!("{}: {:?} finds {quotes:?}", case.input, search.query));
        }
    }
    for (claims, is_canon) in
        [(&case.expect.confirmed, true), (&case.expect.never_confirmed, false)]
    {
        for claim in claims {
            let report = pack.ask(claim);
            if (report.verdict() == "Confirmed") != is_canon {
                faults.push(format!("{}: {claim:?} is {}", case.input, report.verdict()));
            }
        }
    }
    faults
}

#[test]
fn each_export_is_quoted_clean_and_only_its_own_text_confirms() {
    let folders = std::fs::read_dir(in_repository("packs/lore/cases")).unwrap();
    let folders: Vec<_> = folders.map(|entry| entry.unwrap().path()).collect();
    assert_eq!(folders.len(), 14);
    let faults: Vec<_> = folders.iter().flat_map(|folder| faults(folder)).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_choice_or_unknown_code_confirms_nothing() {
    let claim = "Vale burned the mill";
    let script = "label a:\n    menu:\n        \"Vale burned the mill.\":\n            pass\n";
    assert_eq!(
        TestPack::empty().write("canon", "a.rpy", script).ask(claim).verdict(),
        "Undetermined"
    );
    let code = "--[[\nVale burned the mill.\n]]\nlocal a = 1\n";
    let report = TestPack::empty().write("canon", "a.lua", code).ask(claim);
    assert_eq!(report.verdict(), "Undetermined");
    assert!(report.markdown.contains("look like code"));
}

#[test]
fn the_report_names_the_preset_that_a_user_gave() {
    let pack = TestPack::empty()
        .write(
            "canon",
            "a.json",
            r#"[{"said": "Vale lit the lamp.", "why": "Vale burned the mill."}]"#,
        )
        .write("preset", "barks.yaml", "name: barks\nrecognise: [said]\ntext: [said]");
    let report = pack.ask("Vale lit the lamp");
    assert_eq!(report.verdict(), "Confirmed");
    assert!(report.markdown.contains("barks"));
    assert_eq!(pack.ask("Vale burned the mill").verdict(), "Undetermined");
}
