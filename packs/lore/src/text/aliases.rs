//! Joins the names of one character, place or item. A name that could be two things joins neither.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::names::{NameUses, words};
use super::words::lower;

/// The names of a corpus, in groups.
#[derive(Default)]
pub(crate) struct Aliases {
    /// For each name in lower case, the fullest name of its group.
    main_names: HashMap<String, String>,
    /// For each of those, every name of its group.
    groups: BTreeMap<String, BTreeSet<String>>,
}

/// `Captain Mara Voss` is the title `Captain` and the name `Mara Voss`.
pub(crate) fn split_title(name: &str) -> (Option<&str>, &str) {
    let mut title = None;
    let mut rest = name;
    while let Some((first, after)) = rest.split_once(' ').filter(|(first, _)| is_title(first)) {
        title = Some(first);
        rest = after;
    }
    (title, rest)
}

fn is_title(word: &str) -> bool {
    let word = lower(word);
    [words::RANKS, words::MEN, words::WOMEN].iter().any(|list| list.all().contains(&word.as_str()))
}

/// Whether the titles that go with a name are those of a man and of a woman.
fn are_two_people(titles: &[&str]) -> bool {
    let has_one_of =
        |list: &[&str]| titles.iter().any(|title| list.contains(&lower(title).as_str()));
    has_one_of(words::MEN.all()) && has_one_of(words::WOMEN.all())
}

impl Aliases {
    /// `stated` holds the `(alias, name)` pairs that the text itself gives.
    pub(crate) fn new<'n>(
        names: &BTreeMap<&'n str, NameUses>,
        stated: &[(&'n str, &'n str)],
    ) -> Self {
        let mut links = links_by_form(names);
        let mut targets: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for &(alias, name) in stated {
            let alias = alias.strip_prefix("the ").or(alias.strip_prefix("The ")).unwrap_or(alias);
            targets.entry(alias).or_default().insert(follow(&links, name));
        }
        let named: BTreeSet<&str> = targets.values().flatten().copied().collect();
        let is_stated: BTreeSet<&str> = targets.keys().chain(&named).copied().collect();
        for (alias, names) in targets {
            // A wiki's link may show the name of another page.
            if let ([name], false) = (&Vec::from_iter(names)[..], named.contains(alias)) {
                links.entry(alias).or_insert(name);
            }
        }
        let mut aliases = Self::default();
        for &name in names.keys().chain(links.keys()).chain(links.values()) {
            let main = follow(&links, name);
            aliases.main_names.entry(lower(name)).or_insert_with(|| main.to_owned());
            // "Voss" finds "Captain Voss", but is listed only if the text has it alone.
            if names.contains_key(name) || is_stated.contains(name) {
                aliases.groups.entry(main.to_owned()).or_default().insert(name.to_owned());
            }
        }
        aliases
    }

    /// The fullest name of the thing that a name stands for, in any case.
    pub(crate) fn main_name<'n>(&'n self, name: &'n str) -> &'n str {
        self.main_names.get(&lower(name)).map_or(name, String::as_str)
    }

    /// Every name of the thing with this main name.
    pub(crate) fn group(&self, main_name: &str) -> impl Iterator<Item = &str> {
        self.groups.get(main_name).into_iter().flatten().map(String::as_str)
    }
}

/// The longest chain is a title, a short name, a full name and an alias.
fn follow<'n>(links: &BTreeMap<&'n str, &'n str>, name: &'n str) -> &'n str {
    const LONGEST_CHAIN: usize = 4;
    let chain = std::iter::successors(Some(name), |name| links.get(name).copied());
    chain.take(LONGEST_CHAIN).last().unwrap_or(name)
}

/// Links `Captain Voss` to `Voss`, and `Voss` to `Mara Voss`.
fn links_by_form<'n>(names: &BTreeMap<&'n str, NameUses>) -> BTreeMap<&'n str, &'n str> {
    let mut titles: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for name in names.keys() {
        let (title, bare) = split_title(name);
        titles.entry(bare).or_default().extend(title);
    }
    // "Earth" is not short for "Earth Day", nor "the Hai" for "Hai Home".
    let is_personal =
        |bare: &str| names.get(bare).is_none_or(NameUses::is_personal) && !is_title(bare);
    let is_one_person = |bare: &str| is_personal(bare) && !are_two_people(&titles[bare]);
    let mut full_names: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for bare in titles.keys().filter(|bare| is_personal(bare)) {
        if let Some(((first, _), (_, last))) = bare.split_once(' ').zip(bare.rsplit_once(' ')) {
            full_names.entry(first).or_default().push(bare);
            full_names.entry(last).or_default().push(bare);
        }
    }
    let mut links = BTreeMap::new();
    for &name in names.keys() {
        let (title, bare) = split_title(name);
        let namesakes = full_names.get(bare).map_or(&[][..], Vec::as_slice);
        if !is_one_person(bare) || namesakes.len() > 1 {
            continue;
        }
        let has_one_form =
            namesakes.is_empty() && !names.contains_key(bare) && titles[bare].len() == 1;
        if has_one_form {
            links.insert(bare, name);
        } else if title.is_some() {
            links.insert(name, bare);
        }
        if let [full] = namesakes
            && !are_two_people(&[&titles[bare][..], &titles[full][..]].concat())
        {
            links.insert(bare, *full);
        }
    }
    links
}
