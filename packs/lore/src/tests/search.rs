use serde_json::json;

use super::*;

fn store() -> Arc<MemoryStore> {
    Arc::default()
}

#[test]
fn stems_aliases_and_unmarked_vietnamese_find_their_passage() {
    let texts = [
        "Ilse Marrow, known as the Heron, came from the south.",
        "Ilse Marrow tended the lamps.",
        "Tobin tended the lamps.",
        "Người gác đã tắt ngọn đèn.",
        "Con mèo đen ngủ trên ngọn cây.",
        "Two armies fought.",
    ];
    let lines = texts
        .iter()
        .enumerate()
        .map(|(id, text)| format!("{}\n", json!({"id": id.to_string(), "text": text})));
    let searcher = TestPack::empty()
        .write("canon", "a.jsonl", &lines.collect::<String>())
        .searcher(false, store());
    let ids = |query| {
        searcher.search(query, 9).unwrap().into_iter().map(|hit| hit.id).collect::<String>()
    };
    assert_eq!(ids("army fighting"), "5");
    assert_eq!(ids("the Heron"), "01");
    assert_eq!((ids("ngon den"), ids("đèn"), ids("đen")), ("34".into(), "34".into(), "43".into()));
    assert_eq!((ids(""), ids("zebra")), (String::new(), String::new()));
    assert_eq!(searcher.search(&"a ".repeat(20_000), 1).unwrap_err().cause, Cause::BadInput);
}

#[test]
fn an_index_is_built_once_and_again_only_if_damaged() {
    let pack = TestPack::empty().write("canon", "a.txt", "The bell rang.");
    let store = store();
    let saves_after_search = || {
        assert_eq!(
            pack.searcher(false, store.clone()).search("bell", 1).unwrap()[0].quote,
            "The bell rang."
        );
        *store.saves.lock().unwrap()
    };
    assert_eq!([saves_after_search(), saves_after_search()], [1, 1]);
    store.blobs.lock().unwrap().values_mut().for_each(|blob| blob[9] ^= 1);
    assert_eq!(saves_after_search(), 2);
}

#[test]
fn a_very_long_passage_gives_a_short_quote() {
    let text = format!("{0}The bell rang twice. {0}", "Rain fell on the roof. ".repeat(5_000));
    let pack =
        TestPack::empty().write("canon", "a.jsonl", &json!({"id": "a", "text": text}).to_string());
    let report = pack.ask("The bell rang twice");
    assert_eq!((report.verdict(), report.mended()), ("Confirmed", vec![]));
    assert!(report.html.len() < 40_000);
    let quote = pack.searcher(false, store()).search("bell", 1).unwrap().remove(0).quote;
    assert!(quote.starts_with("The bell rang twice.") && quote.len() < 500);
}
