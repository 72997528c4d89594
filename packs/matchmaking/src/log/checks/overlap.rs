//! Counts once a match that several files hold.

use foldhash::HashMap;

use crate::log::checks::repeats::hash;
use crate::log::raw_log::RawMatch;
use crate::log::values::times::DAY_MS;

/// How often the files hold matches that look the same.
#[derive(Default)]
struct Sightings {
    kept: u32,
    /// The file that is being gone through, and how many of them it has had.
    part: u32,
    in_part: u32,
}

#[derive(Default)]
pub(crate) struct Overlap {
    sightings: HashMap<u64, Sightings>,
}

impl Overlap {
    /// Whether an earlier file had this match. `line_up` is a hash of who played and who came first.
    ///
    /// Two such matches in one file are a rematch, so as many are kept as any one file has.
    pub(crate) fn is_copy(&mut self, game: &RawMatch, line_up: u64) -> bool {
        let time = game.times.map(|(first, _)| first.div_euclid(1_000));
        let has_time_of_day = game.times.is_some_and(|(first, _)| first % DAY_MS != 0);
        // Two exports may number one match differently, but its time of day tells it anyway.
        let id =
            game.id.as_deref().filter(|_| !has_time_of_day).and_then(|id| id.split('#').next());
        if time.is_none() && id.is_none() {
            return false;
        }
        let sightings = self.sightings.entry(hash((id, time, line_up))).or_default();
        if sightings.part != game.part {
            sightings.part = game.part;
            sightings.in_part = 0;
        }
        sightings.in_part += 1;
        let is_copy = sightings.in_part <= sightings.kept;
        sightings.kept = sightings.kept.max(sightings.in_part);
        is_copy
    }
}
