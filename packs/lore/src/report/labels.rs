//! The names of tiers, grades and stances in each language.

use questline_messages::messages;

use crate::theory::evidence::Round;
use crate::theory::judgement::Stance;
use crate::theory::verdict::{Confidence, Verdict};
use crate::tier::Tier;

messages! {
    pub(crate) mod label = "labels";
    tier: enum Tier,
    confidence: enum Confidence,
    gloss: enum Verdict,
    stance: enum Stance,
    round: enum Round,
}
