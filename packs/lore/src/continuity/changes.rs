//! Which passages were added, cut or changed between two versions of a text.

use foldhash::{HashMap, HashSet};
use questline_core::monitor::Monitor;
use questline_core::outcome::Failure;
use questline_report::{Change, Changes};

use crate::retrieval::{Collection, Place, Query};
use crate::text::terms::terms;
use crate::tier::Tier;

/// The share of their terms that two passages need in common to be one: with the same id, and without.
const ALIKE_BY_ID: f32 = 0.2;
const ALIKE: f32 = 0.5;
/// How many of the closest old passages are compared with a new one.
const COMPARED: usize = 5;

/// The places of a passage that differs, in each version that has it.
pub(super) struct Difference {
    pub old: Option<Place>,
    pub new: Option<Place>,
}

fn likeness(a: &str, b: &str) -> f32 {
    let a: HashSet<_> = terms(a).into_iter().collect();
    let b: HashSet<_> = terms(b).into_iter().collect();
    a.intersection(&b).count() as f32 / a.union(&b).count().max(1) as f32
}

/// Passages are matched by their text first, since an id that counts lines moves with every edit above it.
pub(super) fn differences(
    old: &Collection,
    new: &Collection,
    monitor: &dyn Monitor,
) -> Result<Vec<Difference>, Failure> {
    let mut by_text = HashMap::<&str, Vec<Place>>::default();
    for place in (0..old.len()).rev().filter(|&place| old.tier(place) == Tier::Canon) {
        by_text.entry(&old.passage(place).text).or_default().push(place);
    }
    let mut unmatched = Vec::new();
    for place in 0..new.len() {
        if by_text.get_mut(new.passage(place).text.as_str()).and_then(Vec::pop).is_none() {
            unmatched.push(place);
        }
    }
    let mut left: std::collections::BTreeSet<_> = by_text.into_values().flatten().collect();
    let by_id: HashMap<_, _> = left.iter().map(|&place| (&old.passage(place).id, place)).collect();

    let mut differences = Vec::new();
    for place in unmatched {
        monitor.check()?;
        let passage = new.passage(place);
        let closest =
            old.search(&Query::new(&passage.text, old), COMPARED, |other| left.contains(&other));
        let same_id = by_id
            .get(&passage.id)
            .filter(|other| left.contains(other))
            .map(|&other| (other, ALIKE_BY_ID));
        let candidates = closest.into_iter().map(|(other, _)| (other, ALIKE)).chain(same_id);
        let scored = candidates.map(|(other, needed)| {
            (other, needed, likeness(&passage.text, &old.passage(other).text))
        });
        let earlier = scored
            .filter(|(_, needed, own)| own >= needed)
            .max_by(|a, b| a.2.total_cmp(&b.2))
            .map(|(other, ..)| other);
        if let Some(earlier) = earlier {
            left.remove(&earlier);
        }
        differences.push(Difference { old: earlier, new: Some(place) });
    }
    differences.extend(left.into_iter().map(|place| Difference { old: Some(place), new: None }));
    Ok(differences)
}

pub(super) fn record(
    changes: &mut Changes,
    difference: &Difference,
    old: &Collection,
    new: &Collection,
    contradicts: bool,
) {
    let before = difference.old.map(|place| old.passage(place));
    let after = difference.new.map(|place| new.passage(place));
    let (list, passage) = match (before, after) {
        (None, Some(passage)) => (&mut changes.added, passage),
        (Some(passage), None) => (&mut changes.cut, passage),
        (Some(_), Some(passage)) => (&mut changes.changed, passage),
        (None, None) => return,
    };
    let old_text = before.map(|own| own.text.clone());
    let new_text = after.map(|own| own.text.clone());
    list.push(Change { id: passage.id.clone(), old_text, new_text, contradicts });
}
