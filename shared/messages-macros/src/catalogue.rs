//! Reads one topic in every language, and checks that the languages agree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use toml::{Table, Value};

const ENGLISH: &str = "en";

/// One value for each language code, English first.
pub(crate) type ByLanguage<T> = Vec<(String, T)>;

pub(crate) enum Entry {
    Wording(ByLanguage<String>),
    List(ByLanguage<Vec<String>>),
    Table(Entries),
}

pub(crate) type Entries = BTreeMap<String, Entry>;

pub(crate) struct Catalogue {
    pub files: Vec<String>,
    pub entries: Entries,
}

impl Catalogue {
    /// `topic` is `NAME`, or `FOLDER/NAME` for a folder other than `messages`.
    pub(crate) fn read(topic: &str) -> Result<Self, String> {
        let (folder, name) = topic.rsplit_once('/').unwrap_or(("messages", topic));
        let mut files = Vec::new();
        let mut tables = Vec::new();
        for code in language_codes(folder)? {
            let path = in_crate(folder).join(&code).join(format!("{name}.toml"));
            let file = path.display().to_string();
            let text = std::fs::read_to_string(path).map_err(|error| format!("{file}: {error}"))?;
            let table: Table = text.parse().map_err(|error| format!("{file}: {error}"))?;
            files.push(file);
            tables.push((code, table));
        }
        Ok(Self { files, entries: merge(&tables)? })
    }
}

fn in_crate(folder: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join(folder)
}

/// The names of a catalogue's folders, English first.
pub(crate) fn language_codes(folder: &str) -> Result<Vec<String>, String> {
    let entries = in_crate(folder).read_dir().map_err(|error| format!("{folder}: {error}"))?;
    let folders = entries.flatten().filter(|entry| entry.path().is_dir());
    let mut codes: Vec<_> =
        folders.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    codes.sort_by_key(|code| (code != ENGLISH, code.clone()));
    match codes.first() {
        Some(first) if first == ENGLISH => Ok(codes),
        _ => Err(format!("{folder} has no folder `{ENGLISH}`")),
    }
}

fn merge(tables: &ByLanguage<Table>) -> Result<Entries, String> {
    let keys: BTreeSet<_> = tables.iter().flat_map(|(_, table)| table.keys()).collect();
    let mut entries = Entries::new();
    for key in keys {
        let entry = match tables[0].1.get(key) {
            Some(Value::Table(_)) => {
                let inner = merge(&in_each_language(tables, key)?);
                Entry::Table(inner.map_err(|problem| format!("[{key}] {problem}"))?)
            }
            Some(Value::Array(_)) => Entry::List(in_each_language(tables, key)?),
            _ => Entry::Wording(with_same_slots(key, in_each_language(tables, key)?)?),
        };
        entries.insert(key.clone(), entry);
    }
    Ok(entries)
}

fn in_each_language<T: serde::de::DeserializeOwned>(
    tables: &ByLanguage<Table>,
    key: &str,
) -> Result<ByLanguage<T>, String> {
    let mut values = Vec::new();
    for (code, table) in tables {
        let value = table.get(key).ok_or_else(|| format!("`{key}` is missing in {code}"))?;
        let typed = value.clone().try_into().map_err(|error| format!("`{key}` in {code}: {error}"));
        values.push((code.clone(), typed?));
    }
    Ok(values)
}

fn with_same_slots(key: &str, wordings: ByLanguage<String>) -> Result<ByLanguage<String>, String> {
    let english = slots(&wordings[0].1);
    match wordings.iter().find(|(_, wording)| slots(wording) != english) {
        Some((code, _)) => Err(format!("`{key}` has other slots in {code} than in English")),
        None => Ok(wordings),
    }
}

/// What stands in each pair of braces, but for terms and the mark of missing data.
pub(crate) fn slots(wording: &str) -> BTreeSet<&str> {
    let braced = wording.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    braced.filter(|slot| !slot.starts_with('=') && *slot != "?").collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problem(english: &str, other: &str) -> Option<String> {
        let tables = [("en", english), ("xx", other)];
        merge(&tables.map(|(code, text)| (code.to_owned(), text.parse().unwrap())).into()).err()
    }

    #[test]
    fn languages_must_have_the_same_messages_and_slots() {
        assert_eq!(problem("a = '{x} {=5} {y:%}'", "a = '{y:%} {x}'"), None);
        assert_eq!(problem("[t]\na = ''", "[t]").unwrap(), "[t] `a` is missing in xx");
        assert_eq!(problem("", "a = ''").unwrap(), "`a` is missing in en");
        assert!(problem("a = '{x}'", "a = '{y}'").unwrap().contains("other slots in xx"));
        assert!(problem("a = ['x']", "a = 'x'").unwrap().starts_with("`a` in xx"));
    }
}
