//! The labels that several steps and sections show in place of names in the analysis.

use questline_messages::messages;

use crate::quality::{Dimension, Group};
use crate::rating::System;

messages! {
    mod text = "labels";
    system: enum System,
    dimension: enum Dimension,
    group: enum Group,
}

pub(crate) use self::text::dimension::LABELS as DIMENSIONS;
pub(crate) use self::text::group::LABELS as GROUPS;
pub(crate) use self::text::system::LABELS as SYSTEMS;
