//! Ranking, and what a searcher looks up: passages, quotes and the pages of names.

use questline_core::request::Language;
use serde_json::json;

use super::*;
use crate::QuoteStatus;

fn searcher(name: &str, content: &str) -> Searcher {
    TestPack::empty()
        .write("canon", name, content)
        .searcher(false, Arc::new(MemoryStore::default()))
}

fn of_lines(texts: impl IntoIterator<Item = String>) -> Searcher {
    let lines: Vec<_> = texts.into_iter().map(|text| json!({"text": text}).to_string()).collect();
    searcher("a.jsonl", &lines.join("\n"))
}

fn first(searcher: &Searcher, query: &str) -> String {
    searcher.search(query, 1).unwrap().remove(0).quote
}

#[test]
fn a_real_passage_outranks_short_lines_and_placeholders() {
    let real = "The Heron was built at Saltmere for the war against the river lords, and she carried \
        the last king into exile when that war was lost.";
    let filler = (0..300).map(|n| format!("Line {n}."));
    let short = ["Heron", "The Heron!", "<npc> boards the Heron at <planet>.", "To the <war>!"];
    let searcher = of_lines(filler.chain(short.map(String::from)).chain([real.to_owned()]));
    assert_eq!(first(&searcher, "Heron"), real);
    assert_eq!(searcher.search("planet", 5).unwrap(), []);
}

#[test]
fn an_exact_phrase_comes_first() {
    let exact = format!(
        "{}We are what we keep. So it is the end of the line.",
        "Rain fell on the roof. ".repeat(15)
    );
    let others = (0..200).map(|n| format!("Line {n} will end, and keep the line until its end."));
    let searcher = of_lines(others.chain([exact]));
    for query in
        ["the end of the line", "we are what we keep", "we are what", "\"of the line\" end"]
    {
        assert!(first(&searcher, query).contains("the end of the line"), "{query}");
    }
}

#[test]
fn a_description_belongs_to_its_title_and_outranks_figures() {
    let items = r#"[{"name": "Tide Sword", "damage": 12, "weight": 3, "description": "This blade was forged under the sea."},
        {"name": "Ferry", "description": "A smith once rode it, with a sword that was forged at low tide."}]"#;
    let searcher = searcher("items.json", items);
    for query in ["Tide Sword", "Where was the Tide Sword forged?"] {
        assert_eq!(first(&searcher, query), "This blade was forged under the sea.");
    }
    assert!(first(&searcher, "Tide Sword damage").contains("damage: 12"));
}

#[test]
fn a_number_is_found_however_it_is_grouped() {
    let searcher = of_lines(
        ["Edric led 12,000 men.", "Ana led 3400 men.", "Day 12, 000 left."].map(String::from),
    );
    assert_eq!(searcher.search("12000", 5).unwrap().len(), 1);
    assert_eq!(first(&searcher, "12000"), "Edric led 12,000 men.");
    assert_eq!(first(&searcher, "3,400"), "Ana led 3400 men.");
}

#[test]
fn files_of_one_name_are_cited_apart() {
    let mut pack = TestPack::empty().write("canon", "a.txt", "The bell rang.").write(
        "canon",
        "b.txt",
        "The bell broke.",
    );
    pack.files[1].0.name = "a.txt".into();
    let hits = pack.searcher(false, Arc::new(MemoryStore::default())).search("bell", 5).unwrap();
    let ids: Vec<_> = hits.iter().map(|hit| &hit.id).collect();
    assert_eq!(ids, ["a.txt#1", "a.txt (2)#1"]);
    let report = pack.ask("The bell broke");
    assert_eq!(report.verdict(), "Confirmed");
    assert_eq!(report.json["evidence"][0]["source"], "a.txt (2)");
}

#[test]
fn a_passage_comes_with_its_neighbours() {
    let searcher = searcher("a.txt", "One.\n\nTwo.\n\nThree.\n\nFour.");
    let found = searcher.passage("a.txt#2", None, 2).unwrap();
    let passages = found.before.iter().chain([&found.passage]).chain(&found.after);
    assert_eq!(passages.map(|passage| &*passage.text).collect::<String>(), "One.Two.Three.Four.");
    assert_eq!(searcher.passage("a.txt#9", None, 2).unwrap_err().cause, Cause::BadInput);
}

#[test]
fn a_quote_is_checked_and_shown_in_its_sentence() {
    let searcher = searcher("a.md", "It rained. Nobody says that Vale lied. ~~Mara fled.~~");
    let status = |quote| searcher.verify(quote).unwrap().status;
    assert_eq!(status("Vale lied."), QuoteStatus::Exact);
    assert_eq!(status("“vale  lied”"), QuoteStatus::SameWords);
    assert_eq!(status("Mara fled"), QuoteStatus::StruckOut);
    assert_eq!(status("Vale lies"), QuoteStatus::NotFound);
    assert_eq!(searcher.verify("Vale lied").unwrap().found[0].quote, "Nobody says that Vale lied.");
    assert_eq!(searcher.verify("Vale lies").unwrap().nearest[0].id, "a.md#1");
}

const CHRONICLE: &str = "In 1210 the crew chose Captain Voss. Later they feared Mara.\n\n\
    Mara Voss is the sister of Tobin Reed. We met Mara Voss, known as the Heron.\n\n\
    In 1203 the Heron sailed from Hope with Ana Reed. She had hope, and so had Reed.\n\n\
    They rested on Hope until Hope Day. We saw Lord Orr and Lady Orr. ~~Mara drowned.~~";

#[test]
fn a_page_joins_the_names_of_one_person() {
    let searcher = searcher("a.md", CHRONICLE);
    let page = searcher.entity("the heron").unwrap();
    assert_eq!(searcher.entity("Voss").unwrap(), page);
    assert_eq!(page.name, "Mara Voss");
    assert_eq!(page.aliases, ["Captain Voss", "Heron", "Mara"]);
    assert_eq!(page.statements.len(), 5);
    assert_eq!(page.statements[0].quote, "Mara Voss is the sister of Tobin Reed.");
    assert_eq!(page.relations[0].name, "Tobin Reed");
    let dates: Vec<_> = page.timeline.iter().map(|event| &event.when).collect();
    assert_eq!(dates, ["In 1203", "In 1210"]);
    for &language in Language::ALL {
        assert!(page.markdown(language).contains("sister of Tobin Reed"));
    }
}

#[test]
fn a_page_keeps_namesakes_apart() {
    let searcher = searcher("a.md", CHRONICLE);
    let page = |name| searcher.entity(name).unwrap();
    assert_eq!(page("Reed").see_also, ["Ana Reed", "Tobin Reed"]);
    for name in ["Reed", "Hope", "Lady Orr"] {
        assert_eq!(page(name).aliases, [""; 0], "{name}");
    }
    assert_eq!(page("Hope").statements.len(), 2);
    assert_eq!(searcher.entity("Zed").unwrap_err().cause, Cause::BadInput);
}

#[test]
fn a_name_without_its_title_is_on_the_same_page() {
    let text = "Prince Edric rode out. Edric was born in 390.\n\nThey crowned Prince Edric.";
    let page = searcher("a.md", text).entity("Edric").unwrap();
    assert_eq!(page.timeline[0].evidence.quote, "Edric was born in 390.");
}
