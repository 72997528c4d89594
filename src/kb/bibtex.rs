//! BibTeX. Whatever its usual fields cannot carry exactly goes in one more field, `questline`.

use std::sync::LazyLock;

use biblatex::{Bibliography, ChunksExt, Entry, EntryType};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use questline_knowledge::{Kind, Source, Tier};
use regex::Regex;
use serde_json::{Map, Value, json};

const REST: &str = "questline";

fn escaped(text: &str) -> String {
    let escape = |letter| match letter {
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '&' | '%' | '$' | '#' | '_' => format!("\\{letter}"),
        // BibTeX counts even escaped braces.
        '{' => "(".to_owned(),
        '}' => ")".to_owned(),
        other => other.to_string(),
    };
    text.chars().map(escape).collect()
}

fn usual_fields(source: &Source) -> String {
    let key = source
        .id
        .replace(|letter: char| !(letter.is_ascii_alphanumeric() || "-_:.".contains(letter)), "-");
    let is_article = source.kind == Kind::Paper && source.tier == Tier::PeerReviewed;
    let address = source.doi_or_url.replace(['{', '}', '\\'], "");
    let fields = [
        ("title", Some(escaped(&source.title))),
        ("author", Some(escaped(&source.authors.join(" and ")))),
        ("year", Some(source.year.to_string())),
        (if is_article { "journal" } else { "howpublished" }, source.venue.as_deref().map(escaped)),
        (if address.starts_with("10.") { "doi" } else { "url" }, Some(address)),
        ("abstract", source.finding.as_deref().map(escaped)),
        ("keywords", Some(escaped(&source.topics.join(", ")))),
        ("pack", Some(source.pack.clone())),
        ("tier", Some(u8::from(source.tier).to_string())),
    ];
    let lines = fields.into_iter().filter_map(|(name, text)| {
        Some(format!("  {name} = {{{}}},\n", text.filter(|text| !text.is_empty())?))
    });
    format!(
        "@{}{{{key},\n{}",
        if is_article { "article" } else { "misc" },
        lines.collect::<String>()
    )
}

/// The entry as its usual fields alone give it back.
fn carried(usual: &str) -> Value {
    json!(read(&format!("{usual}}}"), None).unwrap_or_default().first())
}

/// Without commands such as `\emph{..}`, which only choose a typeface.
fn unstyled(text: &str) -> String {
    static STYLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\(?:emph|text(?:it|bf|sc|tt|sl))\{([^{}]*)\}").expect("the pattern is valid")
    });
    STYLE.replace_all(text, "$1").into_owned()
}

pub(super) fn write(source: &Source) -> String {
    let usual = usual_fields(source);
    let whole = json!(source);
    let carried = carried(&usual);
    let names = [&whole, &carried].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
    let rest: Map<_, _> = names
        .filter(|name| whole[name] != carried[name])
        .map(|name| (name.clone(), whole[name].clone()))
        .collect();
    if rest.is_empty() {
        return format!("{usual}}}\n\n");
    }
    // To TeX a percent sign starts a comment.
    let encoded = utf8_percent_encode(&Value::Object(rest).to_string(), NON_ALPHANUMERIC)
        .to_string()
        .replace('%', "+");
    format!("{usual}  {REST} = {{{encoded}}},\n}}\n\n")
}

pub(super) fn read(text: &str, pack: Option<&str>) -> Result<Vec<Source>, String> {
    let line = |offset| text.get(..offset).unwrap_or_default().matches('\n').count() + 1;
    let entries = Bibliography::parse(text)
        .map_err(|error| format!("line {}: {}", line(error.span.start), error.kind))?;
    if entries.is_empty() {
        return Err("it holds no BibTeX entry".to_owned());
    }
    entries
        .iter()
        .map(|entry| {
            source(entry, pack).map_err(|problem| format!("entry {}: {problem}", entry.key))
        })
        .collect()
}

/// The text of the first of these fields that the entry has.
fn field(entry: &Entry, names: &[&str]) -> Option<String> {
    names.iter().find_map(|name| Some(unstyled(&entry.get(name)?.format_verbatim())))
}

/// A number, or the year of a date.
fn number(entry: &Entry, names: &[&str]) -> Option<u16> {
    field(entry, names)?.split('-').next()?.trim().parse().ok()
}

fn address(entry: &Entry) -> String {
    match field(entry, &["doi", "url"]) {
        // Reference managers escape these in verbatim fields too.
        Some(address) => {
            address.replace("\\_", "_").replace("\\%", "%").replace("\\&", "&").replace("\\#", "#")
        }
        None => field(entry, &["eprint"]).map(|id| format!("arXiv:{id}")).unwrap_or_default(),
    }
}

fn tier(entry: &Entry, venue: Option<&str>) -> Result<Tier, String> {
    if let Some(tier) = number(entry, &["tier"]) {
        return Ok(Tier::try_from(tier.min(255) as u8)?);
    }
    let is_preprint = venue.is_none_or(|venue| venue.to_lowercase().contains("rxiv"));
    Ok(match entry.entry_type {
        EntryType::Article | EntryType::InProceedings if !is_preprint => Tier::PeerReviewed,
        EntryType::Misc | EntryType::Online => Tier::Community,
        _ => Tier::OfficialOrPreprint,
    })
}

fn source(entry: &Entry, pack: Option<&str>) -> Result<Source, String> {
    let pack = field(entry, &["pack"]).or(pack.map(str::to_owned));
    let pack = pack.ok_or("it names no pack; pass --pack")?;
    let title = field(entry, &["title"]).unwrap_or_default();
    let venue =
        field(entry, &["journal", "journaltitle", "booktitle", "howpublished", "publisher"]);
    let keywords = field(entry, &["keywords"]).unwrap_or_default();
    let topics = keywords.split([',', ';']).map(str::trim).filter(|topic| !topic.is_empty());
    let mut whole = json!(Source {
        id: entry.key.clone(),
        tier: tier(entry, venue.as_deref())?,
        authors: entry.author().unwrap_or_default().iter().map(ToString::to_string).collect(),
        year: number(entry, &["year", "date"]).ok_or("it has no year")?,
        venue,
        topics: topics.map(str::to_owned).collect(),
        finding: field(entry, &["abstract"]),
        ..Source::new(&pack, &title, &address(entry))
    });
    if let Some(encoded) = field(entry, &[REST]) {
        restore_exact_values(&mut whole, &encoded)?;
    }
    serde_json::from_value(whole).map_err(|error| error.to_string())
}

/// Puts back the values that the export kept in the `questline` field.
fn restore_exact_values(whole: &mut Value, encoded: &str) -> Result<(), String> {
    let decoded: Vec<u8> = percent_decode_str(&encoded.replace('+', "%")).collect();
    let rest: Map<String, Value> =
        serde_json::from_slice(&decoded).map_err(|_| format!("its {REST} field is damaged"))?;
    let mut exact = whole.clone();
    for (name, value) in &rest {
        exact[name] = value.clone();
    }
    let exact = serde_json::from_value(exact).map_err(|error| error.to_string())?;
    let exported = carried(&usual_fields(&exact));
    // A usual field that no longer reads as it was exported has been edited, and the edit stands.
    for (name, value) in rest {
        if exported.is_null() || whole[&name] == exported[&name] {
            whole[name] = value;
        }
    }
    Ok(())
}
