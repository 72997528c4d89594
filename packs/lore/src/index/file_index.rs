//! One file's passages, with everything that is worked out from them once.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use questline_core::monitor::{Cancelled, Monitor};
use serde::{Deserialize, Serialize};

use super::postings::Postings;
use crate::corpus::{Corpus, Flow, FormatUse, Passage, Skipped};
use crate::text::names::NameUses;
use crate::text::terms::{Term, terms};
use crate::text::{STRUCK_OUT, lower, names, words};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Index {
    pub passages: Vec<Passage>,
    pub skipped: Vec<Skipped>,
    pub formats: Vec<FormatUse>,
    pub postings: Postings,
    /// `(alias, name)`, as the text states them.
    pub stated_aliases: Vec<(String, String)>,
    /// The same pairs, as search terms.
    pub aliases: Vec<[Vec<Term>; 2]>,
    /// Each proper name, and how often it is used.
    pub names: BTreeMap<String, NameUses>,
    /// Cipher-like strings: a passage's number, and a byte range in its text.
    pub ciphers: Vec<(usize, Range<usize>)>,
}

impl Index {
    pub(crate) fn build(corpus: Corpus, monitor: &dyn Monitor) -> Result<Self, Cancelled> {
        let Corpus { passages, skipped, aliases: mut stated_aliases, formats } = corpus;
        let postings = Postings::build(&passages, monitor)?;
        let mut ciphers = Vec::new();
        for (number, passage) in passages.iter().enumerate() {
            monitor.advance("looking for ciphers", number as u64, passages.len() as u64)?;
            ciphers.extend(
                questline_ciphers::cipher_like(&passage.text)
                    .into_iter()
                    .map(|range| (number, range)),
            );
            if !passage.looks_like_code
                && passage.flow != Flow::Choice
                && !passage.text.contains(STRUCK_OUT)
            {
                stated_aliases.extend(names::stated_aliases(&passage.text));
            }
        }
        let mut aliases: Vec<_> =
            stated_aliases.iter().map(|(alias, name)| [terms(alias), terms(name)]).collect();
        aliases.retain(|[alias, name]| alias != name && !alias.is_empty() && !name.is_empty());
        aliases.sort_unstable();
        aliases.dedup();
        let names = count_names(&passages, monitor)?;
        Ok(Self { passages, skipped, formats, postings, stated_aliases, aliases, names, ciphers })
    }
}

/// A capitalised run is a name when it stands inside a sentence, or when the corpus never has its first word in lower case.
fn count_names(
    passages: &[Passage],
    monitor: &dyn Monitor,
) -> Result<BTreeMap<String, NameUses>, Cancelled> {
    let mut common = HashSet::default();
    // For each run of capitals: its uses, and how many of them prove it a name.
    let mut uses = HashMap::<&str, (NameUses, u32)>::default();
    let mut count = |name, is_proof: bool, is_thing: bool| {
        let (own, proofs) = uses.entry(name).or_default();
        own.add(&NameUses { all: 1, as_thing: is_thing.into() });
        *proofs += u32::from(is_proof);
    };
    for passage in passages {
        monitor.check()?;
        common.extend(words(&passage.text).filter(|word| word.starts_with(char::is_lowercase)));
        for run in names::capitalised(&passage.text) {
            count(run.text, !run.is_opening, run.is_thing);
        }
        if let Some(speaker) = &passage.speaker {
            count(speaker, true, false);
        }
    }
    let is_name = |name: &str, all: u32, proofs: u32| {
        let is_common =
            words(name).next().is_none_or(|first| common.contains(lower(first).as_str()));
        match (name.contains(' '), is_common) {
            (true, false) => true,
            (false, true) => proofs * 2 > all,
            _ => proofs > 0,
        }
    };
    let names = uses.into_iter().filter(|(name, (own, proofs))| is_name(name, own.all, *proofs));
    Ok(names.map(|(name, (own, _))| (name.to_owned(), own)).collect())
}
