//! One file's passages, with everything that is worked out from them once.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use questline_core::monitor::{Cancelled, Monitor};
use serde::{Deserialize, Serialize};

use super::postings::Postings;
use crate::corpus::{Corpus, Passage, Skipped};
use crate::text::terms::{Term, terms};
use crate::text::{lower, names, words};

#[derive(Serialize, Deserialize)]
pub(crate) struct Index {
    pub passages: Vec<Passage>,
    pub skipped: Vec<Skipped>,
    pub postings: Postings,
    /// Pairs of names for one thing.
    pub aliases: Vec<[Vec<Term>; 2]>,
    /// Each proper name, and how often it is used.
    pub names: BTreeMap<String, u32>,
    /// Cipher-like strings: a passage's number, and a byte range in its text.
    pub ciphers: Vec<(usize, Range<usize>)>,
}

impl Index {
    pub(crate) fn build(corpus: Corpus, monitor: &dyn Monitor) -> Result<Self, Cancelled> {
        let Corpus { passages, skipped, mut aliases } = corpus;
        let postings = Postings::build(&passages, monitor)?;
        let mut ciphers = Vec::new();
        for (number, Passage { text, .. }) in passages.iter().enumerate() {
            monitor.advance("looking for ciphers", number as u64, passages.len() as u64)?;
            ciphers.extend(
                questline_ciphers::cipher_like(text).into_iter().map(|range| (number, range)),
            );
            aliases.extend(names::stated_aliases(text));
        }
        let mut aliases: Vec<_> =
            aliases.iter().map(|(alias, name)| [terms(alias), terms(name)]).collect();
        aliases.retain(|[alias, name]| alias != name && !alias.is_empty() && !name.is_empty());
        aliases.sort_unstable();
        aliases.dedup();
        let names = count_names(&passages, monitor)?;
        Ok(Self { passages, skipped, postings, aliases, names, ciphers })
    }
}

/// A capitalised run is a name when it stands inside a sentence, or when the corpus never has its first word in lower case.
fn count_names(
    passages: &[Passage],
    monitor: &dyn Monitor,
) -> Result<BTreeMap<String, u32>, Cancelled> {
    let mut common = HashSet::default();
    // For each run of capitals: all its uses, and those that prove it a name.
    let mut uses = HashMap::<&str, (u32, u32)>::default();
    let mut count = |name, is_proof: bool| {
        let (all, proofs) = uses.entry(name).or_default();
        *all += 1;
        *proofs += u32::from(is_proof);
    };
    for passage in passages {
        monitor.check()?;
        common.extend(words(&passage.text).filter(|word| word.starts_with(char::is_lowercase)));
        for run in names::capitalised(&passage.text) {
            count(run.text, !run.is_opening);
        }
        if let Some(speaker) = &passage.speaker {
            count(speaker, true);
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
    let names = uses.into_iter().filter(|&(name, (all, proofs))| is_name(name, all, proofs));
    Ok(names.map(|(name, (all, _))| (name.to_owned(), all)).collect())
}
