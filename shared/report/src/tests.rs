//! Each universal gate fails on a broken draft and mends it; users' text stays text.

use std::sync::LazyLock;

use questline_core::gate::Gate;
use questline_core::request::Language;
use serde_json::{Value, json};

use super::*;
use crate::gates::UNIVERSAL;

const HOSTILE: &str = "<script>alert(1)</script> | [x](https://a.example) *b*\n# c";

static OUTPUT: LazyLock<Value> = LazyLock::new(|| {
    let source = |id: &str, tier: u8| {
        json!({"id": id, "tier": tier, "pack": "p", "authors": ["A"], "year": 2000, "title": id,
            "doi_or_url": "javascript:alert(1)", "topics": []})
    };
    json!({
        "share": {"value": 0.25, "low": 0.2, "high": 0.3},
        "wait": null,
        "player": HOSTILE,
        "disclosure": "These are estimates.",
        "sources": [source("a", 1), source("b", 2), source("c", 3), source("d", 4)],
        "notes": [{"title": "Title", "text": "Text.", "sources": ["a", "b"]}],
    })
});

fn output() -> Cursor<'static, Value> {
    Cursor::new("step", Some(&OUTPUT), Language::En)
}

fn place<T>(path: &str) -> Cursor<'static, T> {
    let mut cursor = output();
    cursor.place = cursor.place.at(path);
    cursor.viewed_as()
}

fn line(wording: &'static str) -> Line {
    output().place.line(wording)
}

fn section(id: &'static str, role: Role, block: Block) -> Section {
    Section { id, heading: id, role, blocks: vec![block], detail: Vec::new(), explains: &[] }
}

fn sound_draft() -> Draft<'static> {
    let sections = vec![
        section("found", Role::Finding, Block::Claim(line("Share: {share:%}."))),
        section("disclosure", Role::Disclosure, Block::Remark(line("{disclosure:prose}"))),
        section("advice", Role::Recommendation, Block::Claim(line("Widen.").citing(["c"]))),
        section("reading", Role::Background, Block::Claim(line("Known.").citing(["a", "b"]))),
    ];
    let mut draft = Draft {
        outline: sections.iter().map(Section::emptied).collect(),
        document: Document { sections, ..Document::default() },
        sources: place::<Vec<_>>("sources").each().collect(),
        notes: place::<Vec<_>>("notes").each().collect(),
        disclosure: place("disclosure"),
        outputs: vec![output()],
    };
    draft.list_sources();
    draft
}

fn gate(id: &str) -> &'static dyn Gate<Draft<'static>> {
    UNIVERSAL.iter().find(|gate| gate.id() == id).unwrap()
}

/// Breaks a sound draft, sees the gate fail with `problem`, and gives the draft after one fix.
fn mended(id: &str, problem: &str, spoil: impl FnOnce(&mut Draft<'static>)) -> Draft<'static> {
    let mut draft = sound_draft();
    assert_eq!(gate(id).check(&draft), Ok(()));
    spoil(&mut draft);
    let found = gate(id).check(&draft).unwrap_err();
    assert!(found.contains(problem), "{found}");
    gate(id).fix(&mut draft);
    draft
}

fn first_text(draft: &Draft) -> Vec<String> {
    draft.document.sections[0].lines().map(|line| line.text(Language::En)).collect()
}

#[test]
fn u1_counts_only_cited_sources_and_quotes_gathered_notes() {
    let draft = mended("U1", "cites 1 sources", |draft| draft.document.sections[3].blocks.clear());
    assert_eq!(draft.document.cited(), ["c", "a", "b"]);
}

#[test]
fn u1_needs_a_peer_reviewed_source_and_invents_none() {
    let draft = mended("U1", "0 are peer-reviewed", |draft| {
        draft.document.sections[3].blocks = vec![Block::Claim(Line::default().citing(["b", "d"]))];
        draft.notes.clear();
    });
    assert!(gate("U1").check(&draft).is_err());
}

#[test]
fn u1_accepts_a_stated_lack_only_when_no_step_gathered_enough() {
    let mut draft = sound_draft();
    draft.document.sections[3].blocks = vec![Block::Claim(line("There is no source: {?}."))];
    assert!(gate("U1").check(&draft).is_err());
    draft.sources.truncate(2);
    assert_eq!(gate("U1").check(&draft), Ok(()));
    draft.document.sections[3].blocks = vec![Block::Claim(Line::unavailable())];
    assert!(gate("U1").check(&draft).is_err());
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "has no field `finding`")]
fn a_field_that_serde_renames_fails_a_test() {
    let source = place::<questline_knowledge::Source>("sources/0");
    at!(source.finding);
}

#[test]
fn u2_puts_the_disclosure_back_before_the_advice() {
    let late = mended("U2", "comes before", |draft| draft.document.sections.swap(1, 2));
    assert_eq!(late.document, sound_draft().document);
    let missing = mended("U2", "no disclosure", |draft| draft.document.sections[1].blocks.clear());
    assert_eq!(missing.document, sound_draft().document);
}

#[test]
fn u3_restores_a_missing_or_inflated_tier() {
    let unlisted = mended("U3", "not listed", |draft| draft.document.sources.clear());
    assert_eq!(unlisted.document, sound_draft().document);
    let inflated = mended("U3", "c is cited", |draft| {
        draft.document.sources[0].tier = questline_knowledge::Tier::PeerReviewed;
    });
    assert_eq!(inflated.document, sound_draft().document);
}

#[test]
fn u4_marks_a_stray_passage_but_fails_a_report_in_the_wrong_language() {
    let with_english_lines = |count| {
        mended("U4", "another language", |draft| {
            let remark = |words| Block::Remark(line(words));
            let blocks = &mut draft.document.sections[0].blocks;
            blocks.push(remark("Thời gian chờ của người chơi mới quá dài."));
            blocks.extend(vec![remark("The waits of new players are far too long."); count]);
        })
    };
    let stray = with_english_lines(5);
    assert!(first_text(&stray)[1].ends_with("(not translated)"));
    assert_eq!(gate("U4").check(&stray), Ok(()));
    assert!(gate("U4").check(&with_english_lines(0)).is_err());
}

#[test]
fn u5_restores_the_order_and_marks_what_is_missing() {
    let draft = mended("U5", "the sections are", |draft| {
        draft.document.sections.remove(0);
        draft.document.sections.reverse();
    });
    assert_eq!(first_text(&draft), ["DATA UNAVAILABLE"]);
    assert_eq!(draft.document.sections[1..], sound_draft().document.sections[1..]);
}

#[test]
fn u6_reads_an_altered_figure_again() {
    let draft = mended("U6", "0.99 is not what step holds at /share/value", |draft| {
        let line = draft.document.sections[0].blocks[0].lines_mut().remove(0);
        let Span::Figure(figure) = &mut line.0[1] else { panic!("{line:?}") };
        figure.value = json!(0.99);
    });
    assert_eq!(first_text(&draft), ["Share: 25% (20% to 30%)."]);
}

#[test]
fn u6_removes_what_has_no_origin() {
    let cases = [
        (line("Waits fall by 40%."), "no step computed", Some("DATA UNAVAILABLE")),
        (line("Waits: {nowhere}"), "is not what", Some("Waits: DATA UNAVAILABLE")),
        (line("Players love it."), "nothing supports", None),
        (line("Proven.").citing(["made-up"]), "no step gathered", None),
    ];
    for (line, problem, left) in cases {
        let draft = mended("U6", problem, |draft| {
            draft.document.sections[0].blocks.push(Block::Claim(line))
        });
        assert_eq!(first_text(&draft).get(1).map(String::as_str), left);
        assert_eq!(gate("U6").check(&draft), Ok(()));
    }
}

/// A chart of each kind, a key figure and a folded table, all named by the user.
fn pictures() -> Vec<Block> {
    let name = line("{player}");
    let share = place::<f64>("share");
    let axis = Axis { label: "Share", format: Format::Percent };
    let point = Point::at(&share, &share).unwrap().noting(name.clone());
    let curve = Curve::new(name.clone(), chart::Shape::Dots, [point]);
    let mut curves = Curves::new(axis.clone(), axis.clone(), vec![curve]);
    let guide = Guide::at(&share, name.clone());
    (curves.marks, curves.limit, curves.hatched) =
        (Vec::from_iter(guide.clone()), guide.clone(), guide.clone());
    let panel = Panel::new(name.clone(), axis, [(name.clone(), share.measure().unwrap())]);
    let ranges = Ranges::new(vec![panel], Reference::Limit(guide.unwrap()), name.clone());
    let tile = Tile { label: name.clone(), value: name.clone(), note: name.clone() };
    vec![
        curves.clone().titled("", name.clone(), name.clone()),
        ranges.titled("", name.clone(), name.clone()).unwrap(),
        Block::KeyFigures(vec![KeyFigure::new(tile, Some(curves))]),
        Block::Graph(Graph {
            caption: name.clone(),
            nodes: vec![name.clone(); 2],
            edges: vec![(0, 1)],
        }),
        Block::Folded(name.clone(), output().table(&[], [vec![name]])),
    ]
}

#[test]
fn u6_traces_all_that_is_drawn() {
    let counts: Vec<_> = pictures().iter().map(|block| block.drawn_figures().len()).collect();
    assert_eq!(counts, [7, 4, 7, 0, 0]);
    static ALTERED: LazyLock<Value> = LazyLock::new(|| {
        let mut altered = OUTPUT.clone();
        altered["share"]["high"] = json!(0.9);
        altered
    });
    for picture in pictures().into_iter().take(3) {
        let draft = mended("U6", "a plot does not draw what step holds at /share/high", |draft| {
            draft.document.sections[0].blocks = vec![picture];
            draft.outputs = vec![Cursor::new("step", Some(&ALTERED), Language::En)];
        });
        assert!(draft.document.blocks().all(|block| block.drawn_figures().is_empty()));
        assert_eq!(gate("U6").check(&draft), Ok(()));
    }
}

#[test]
fn users_text_stays_text() {
    let mut document = sound_draft().document;
    document.title = HOSTILE.to_owned();
    document.question = HOSTILE.to_owned();
    let point = place::<f64>("share/value").figure(Format::Percent);
    let axis = Axis { label: "Share", format: Format::Percent };
    let name = line("{player}");
    let series = Series {
        name: name.clone(),
        style: SeriesStyle::Dots,
        points: vec![(point.clone(), point)],
    };
    document.sections[0].blocks = vec![
        Block::Table(output().table(&[], [vec![name.clone()]])),
        Block::Plot(Plot {
            caption: name,
            x: axis.clone(),
            y: axis,
            diagonal: true,
            series: vec![series],
        }),
    ];
    document.sections[0].blocks.extend(pictures());
    let page = html::render(&document);
    assert!(page.contains("&lt;script&gt;") && page.contains("<svg"));
    assert!(!page.contains("<script") && !page.contains("href=\"javascript"));
    let row = r"| \<script\>alert(1)\</script\> \| \[x\](https\://a.example) \*b\* \# c |";
    assert!(markdown::render(&document).lines().any(|line| line == row));
}
