//! `questline kb`.

use serde_json::json;

use crate::{Desk, said};

#[test]
fn export_and_import_lose_nothing() {
    let desk = Desk::new();
    let awkward = json!({
        "kind": "news", "tier": 3, "pack": "lore", "year": 2026, "authors": ["Smith and Sons, Ltd", "Đặng"], "topics": ["a, b"],
        "title": "50% of {R&D} -- \\x $y_1$ }~", "doi_or_url": "https://example.org/a%20b#c_d", "key_finding": "Two\n lines", "application": "x",
    });
    said(desk.command(&["kb", "add"]), &awkward.to_string()).ok();
    let add = [
        "kb",
        "add",
        "--pack",
        "matchmaking",
        "--title",
        "On win trading",
        "--url",
        "10.1/abc",
        "--year",
        "2025",
    ];
    assert!(
        desk.run(&add).ok().starts_with("1 added") && desk.run(&add).ok().starts_with("0 added")
    );
    assert!(
        desk.run(&["kb", "search", "win trading", "--limit", "1"]).ok().contains("On win trading")
    );
    let listed = desk.run(&["kb", "list", "--json"]).ok();
    for file in ["all.jsonl", "all.bib"] {
        desk.run(&["kb", "export", file]).ok();
        let other = Desk::new();
        assert!(
            other
                .run(&["kb", "import", desk.path(file).to_str().unwrap()])
                .ok()
                .starts_with("2 added")
        );
        assert_eq!(other.run(&["kb", "list", "--json"]).ok(), listed);
    }
    desk.run(&["kb", "export", "SECOND-KNOWLEDGE-BRAIN.md"]).ok();
    assert!(desk.read("SECOND-KNOWLEDGE-BRAIN.md").contains("### On win trading (2025)"));
}

#[test]
fn a_users_bibtex_is_read_and_a_bad_entry_adds_nothing() {
    let desk = Desk::new();
    let entry = "@Article{a,\r\n title = {Caf{\\'e} {Elo}}, author = \"Doe, Jo and Roe, Al\", journal = {Games}, year = 2020, doi = {10.1/a}}\r\n";
    desk.write(
        "bad.bib",
        format!("{entry}@misc{{b, title = {{No year}}, url = {{http://example.org}}}}"),
    );
    desk.run(&["kb", "import", "bad.bib", "--pack", "matchmaking"])
        .refused("entry b: it has no year");
    desk.write("good.bib", format!("\u{feff}% Mine\r\n{entry}"));
    desk.run(&["kb", "import", "good.bib"]).refused("--pack");
    assert!(
        desk.run(&["kb", "import", "good.bib", "--pack", "matchmaking"])
            .ok()
            .starts_with("1 added")
    );
    let found = desk.run(&["kb", "search", "café", "--json", "--limit", "1"]).json();
    assert_eq!(
        json!([found["title"], found["authors"], found["tier"]]),
        json!(["Café Elo", ["Jo Doe", "Al Roe"], 1])
    );
}

#[test]
fn bibtex_loses_its_typesetting_and_keeps_a_users_edit() {
    let desk = Desk::new();
    let entry = |key, doi| {
        format!(r"@article{{{key}, title = {{On \emph{{Zorn}}}}, year = 2020, doi = {{{doi}}}}}")
    };
    desk.write("a.bib", entry("a", r"10.1/a\_1") + &entry("b", "10.1/b"));
    let added = desk.run(&["kb", "import", "a.bib", "--pack", "lore", "--json"]).json();
    assert_eq!(added["known_elsewhere"], json!(["On Zorn"]));
    assert_eq!(
        desk.run(&["kb", "search", "zorn", "--json", "--limit", "1"]).json()["doi_or_url"],
        "10.1/a_1"
    );

    desk.run(&[
        "kb",
        "add",
        "--pack",
        "lore",
        "--title",
        "The {Quarn}",
        "--url",
        "https://example.org/q",
    ])
    .ok();
    let exported = desk.run(&["kb", "export", "--format", "bibtex"]).ok().to_owned();
    let fresh = Desk::new();
    fresh.write("b.bib", exported.replace("The (Quarn)", "The Vex"));
    fresh.run(&["kb", "import", "b.bib"]).ok();
    assert_eq!(
        fresh.run(&["kb", "search", "vex", "--json", "--limit", "1"]).json()["title"],
        "The Vex"
    );
}
