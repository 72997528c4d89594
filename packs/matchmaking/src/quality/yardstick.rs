//! The one measure by which every set of a log's matches is judged.

use questline_core::monitor::{Cancelled, Monitor};

use super::findings::Balance;
use crate::estimate::Estimate;
use crate::hindsight::Hindsight;
use crate::match_log::MatchLog;
use crate::rating::replay::ELO_PER_LOGIT;
use crate::thresholds::Thresholds;

/// Questline's own scale puts the average seat here.
const CENTRE: f64 = 1500.0;

/// Skills fitted to a whole log. A set of matches is given as their indexes, rising.
pub(crate) struct Yardstick {
    pub(crate) hindsight: Hindsight,
    /// The average seat's skill, in log-odds.
    level: f64,
}

impl Yardstick {
    pub(crate) fn fit(
        log: &MatchLog,
        thresholds: &Thresholds,
        monitor: &dyn Monitor,
    ) -> Result<Self, Cancelled> {
        let hindsight = Hindsight::fit(log, thresholds.lopsided_above, monitor)?;
        let seats = log.seat_player.len();
        let total: f64 = (0..seats).map(|seat| f64::from(hindsight.skill(seat).0)).sum();
        Ok(Self { hindsight, level: total / seats.max(1) as f64 })
    }

    /// `None` when there are no matches.
    pub(crate) fn balance(&self, matches: &[u32]) -> Option<Balance> {
        let evenness = self.hindsight.evenness(matches)?;
        let lopsided_share = evenness.lopsided_share.estimate().within(0.0, 1.0);
        Some(Balance {
            matches: matches.len(),
            lopsided_share,
            possibly_lopsided_share: lopsided_share,
            quality: evenness.quality.estimate().within(0.0, 1.0),
            lobby_spread: Some(evenness.lobby_spread.estimate().within(0.0, f64::MAX)),
        })
    }

    /// The chance that a match was lopsided.
    pub(crate) fn lopsided(&self, match_index: usize) -> f64 {
        self.hindsight.judgement(match_index).lopsided.into()
    }

    /// A player's skill at one seat, in Elo points on Questline's scale.
    pub(crate) fn skill(&self, seat: usize) -> Estimate {
        let (mean, deviation) = self.hindsight.skill(seat);
        let skill = CENTRE + (f64::from(mean) - self.level) * ELO_PER_LOGIT;
        Estimate::normal(skill, f64::from(deviation) * ELO_PER_LOGIT)
    }
}
