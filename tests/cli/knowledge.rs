//! `questline kb`.

use serde_json::json;

use crate::{Workdir, execute};

#[test]
fn export_and_import_lose_nothing() {
    let workdir = Workdir::new();
    let awkward = json!({
        "kind": "news", "tier": 3, "pack": "lore", "year": 2026, "authors": ["Smith and Sons, Ltd", "Đặng"], "topics": ["a, b"],
        "title": "50% of {R&D} -- \\x $y_1$ }~", "doi_or_url": "https://example.org/a%20b#c_d", "key_finding": "Two\n lines", "application": "x",
    });
    execute(workdir.command(&["kb", "add"]), &awkward.to_string()).ok();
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
        workdir.run(&add).ok().starts_with("1 added")
            && workdir.run(&add).ok().starts_with("0 added")
    );
    assert!(
        workdir
            .run(&["kb", "search", "win trading", "--limit", "1"])
            .ok()
            .contains("On win trading")
    );
    let listed = workdir.run(&["kb", "list", "--json"]).ok();
    for file in ["all.jsonl", "all.bib"] {
        workdir.run(&["kb", "export", file]).ok();
        let other = Workdir::new();
        assert!(
            other
                .run(&["kb", "import", workdir.path(file).to_str().unwrap()])
                .ok()
                .starts_with("2 added")
        );
        assert_eq!(other.run(&["kb", "list", "--json"]).ok(), listed);
    }
    workdir.run(&["kb", "export", "SECOND-KNOWLEDGE-BRAIN.md"]).ok();
    assert!(workdir.read("SECOND-KNOWLEDGE-BRAIN.md").contains("### On win trading (2025)"));
}

#[test]
fn a_users_bibtex_is_read_and_a_bad_entry_adds_nothing() {
    let workdir = Workdir::new();
    let entry = "@Article{a,\r\n title = {Caf{\\'e} {Elo}}, author = \"Doe, Jo and Roe, Al\", journal = {Games}, year = 2020, doi = {10.1/a}}\r\n";
    workdir.write(
        "bad.bib",
        format!("{entry}@misc{{b, title = {{No year}}, url = {{http://example.org}}}}"),
    );
    workdir
        .run(&["kb", "import", "bad.bib", "--pack", "matchmaking"])
        .refused("entry b: it has no year");
    workdir.write("good.bib", format!("\u{feff}% Mine\r\n{entry}"));
    workdir.run(&["kb", "import", "good.bib"]).refused("--pack");
    assert!(
        workdir
            .run(&["kb", "import", "good.bib", "--pack", "matchmaking"])
            .ok()
            .starts_with("1 added")
    );
    let found = workdir.run(&["kb", "search", "café", "--json", "--limit", "1"]).json();
    assert_eq!(
        json!([found["title"], found["authors"], found["tier"]]),
        json!(["Café Elo", ["Jo Doe", "Al Roe"], 1])
    );
}

#[test]
fn bibtex_loses_its_typesetting_and_keeps_a_users_edit() {
    let workdir = Workdir::new();
    let entry = |key, doi| {
        format!(r"@article{{{key}, title = {{On \emph{{Zorn}}}}, year = 2020, doi = {{{doi}}}}}")
    };
    workdir.write("a.bib", entry("a", r"10.1/a\_1") + &entry("b", "10.1/b"));
    let added = workdir.run(&["kb", "import", "a.bib", "--pack", "lore", "--json"]).json();
    assert_eq!(added["known_elsewhere"], json!(["On Zorn"]));
    assert_eq!(
        workdir.run(&["kb", "search", "zorn", "--json", "--limit", "1"]).json()["doi_or_url"],
        "10.1/a_1"
    );

    workdir
        .run(&[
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
    let exported = workdir.run(&["kb", "export", "--format", "bibtex"]).ok().to_owned();
    let fresh = Workdir::new();
    fresh.write("b.bib", exported.replace("The (Quarn)", "The Vex"));
    fresh.run(&["kb", "import", "b.bib"]).ok();
    assert_eq!(
        fresh.run(&["kb", "search", "vex", "--json", "--limit", "1"]).json()["title"],
        "The Vex"
    );
}
