//! Turns the entries of a string table into passages.

use foldhash::HashMap;

use crate::corpus::code;
use crate::corpus::collector::{Collector, Labels};
use crate::corpus::error::ReadError;
use crate::corpus::markup::listed;
use crate::corpus::role::is_prose;

/// The last part of a key whose text names the thing that its neighbours describe.
const NAME_PARTS: &str = "name title t displayname";
const SEPARATORS: [char; 3] = ['.', '_', '-'];

pub(in crate::corpus) struct Entry {
    pub(in crate::corpus) key: String,
    /// Without its markup.
    pub(in crate::corpus) text: String,
    pub(in crate::corpus) location: String,
}

/// The text of `sword.desc` takes its title from `sword.name`, or from `sword`.
pub(in crate::corpus) fn write(entries: &[Entry], out: &mut Collector) -> Result<(), ReadError> {
    let mut names: HashMap<&str, &str> = HashMap::default();
    for entry in entries.iter().filter(|entry| !is_prose(&entry.text)) {
        match entry.key.rsplit_once(SEPARATORS) {
            Some((thing, last)) if listed(NAME_PARTS, &last.to_lowercase()) => {
                names.insert(thing, &entry.text);
            }
            _ => {
                names.entry(&entry.key).or_insert(&entry.text);
            }
        }
    }
    for entry in entries {
        // Two steps up reach `sword` from `sword.lore.1`.
        let mut things =
            entry.key.rmatch_indices(SEPARATORS).take(2).map(|(at, _)| &entry.key[..at]);
        let title = things.find_map(|thing| names.get(thing));
        let labels = Labels {
            key: Some(entry.key.clone()),
            title: title.map(|title| (*title).to_owned()),
            // Dialects differ on whether a comment may follow a text.
            looks_like_code: code::has_comment(&entry.text),
            ..Labels::default()
        };
        out.add(&entry.text, &labels, &entry.location)?;
    }
    Ok(())
}
