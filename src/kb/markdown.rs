//! `SECOND-KNOWLEDGE-BRAIN.md`: the entries by pack, best tier and newest first.

use questline_core::request::Language;
use questline_knowledge::Source;
use questline_report::markdown_text;

pub(super) fn write(entries: &[Source], version: &str) -> String {
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort_by_key(|entry| (&entry.pack, entry.tier, std::cmp::Reverse(entry.year)));
    let mut page =
        format!("# Second knowledge brain\n\nVersion {version}, with {} entries.\n", entries.len());
    for group in entries.chunk_by(|a, b| (&a.pack, a.tier) == (&b.pack, b.tier)) {
        page += &format!(
            "\n## {}, {}\n",
            markdown_text(&group[0].pack),
            group[0].tier.describe(Language::En)
        );
        for entry in group {
            page += &format!("\n### {} ({})\n\n", markdown_text(&entry.title), entry.year);
            let facts = [
                ("Authors", Some(entry.authors.join(", "))),
                ("Venue", entry.venue.clone()),
                ("Address", Some(entry.doi_or_url.clone())),
                ("Topics", Some(entry.topics.join(", "))),
                ("Key finding", entry.finding.clone()),
                ("Application", entry.application.clone()),
                (
                    "Found",
                    entry.found.as_ref().map(|found| format!("{}, at {}", found.source, found.at)),
                ),
            ];
            for (name, text) in facts {
                if let Some(text) = text
                    && !text.is_empty()
                {
                    page += &format!("- {name}: {}\n", markdown_text(&text));
                }
            }
        }
    }
    page
}
