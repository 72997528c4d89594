//! The columns that the fitted model reads beside the log's own.

use foldhash::HashMap;
use questline_rating::engine::{NO_SLOT, OFFSET_KINDS};

use crate::match_log::Category;
use crate::rating::replay::Prefix;

/// What scores and stats showed, in units of performance. Empty when they are not used.
#[derive(Debug, Clone, Default)]
pub(in crate::rating) struct Performances {
    pub by_team: Vec<f32>,
    pub by_seat: Vec<f32>,
}

/// For modes, for roles and for maps: a number for each pair of a player and a value.
#[derive(Debug, Clone, Default)]
pub(in crate::rating) struct Offsets {
    /// By seat. Empty for a kind that is not used.
    pub slots: [Vec<u32>; OFFSET_KINDS],
    pub counts: [usize; OFFSET_KINDS],
}

impl Offsets {
    /// Numbers the offsets of one kind. Returns whether any player has two, without which they are mere skill.
    pub(in crate::rating) fn number(&mut self, kind: usize, prefix: Prefix) -> bool {
        let log = prefix.log;
        let (column, is_by_seat) =
            [(&log.mode, false), (&log.seats.role, true), (&log.map, false)][kind];
        let Some(column) = column.as_ref().filter(|column| column.names.len() > 1) else {
            return false;
        };
        let mut numbers: HashMap<(u32, u32), u32> = HashMap::default();
        let mut offsets_held = vec![0_u32; prefix.players];
        let mut slots = Vec::with_capacity(prefix.seats().len());
        for match_index in 0..prefix.matches {
            for seat in log.seats_of_match(match_index) {
                let player = log.seat_player[seat];
                let next = numbers.len() as u32;
                let slot = match column.ids[if is_by_seat { seat } else { match_index }] {
                    Category::MISSING => NO_SLOT,
                    value => *numbers.entry((player, value)).or_insert(next),
                };
                offsets_held[player as usize] += u32::from(slot == next);
                slots.push(slot);
            }
        }
        self.slots[kind] = slots;
        self.counts[kind] = numbers.len();
        offsets_held.iter().any(|&held| held > 1)
    }

    pub(in crate::rating) fn clear(&mut self, kind: usize) {
        self.slots[kind] = Vec::new();
        self.counts[kind] = 0;
    }
}
