//! Advice on the rating system.

use std::f64::consts::LN_2;

use questline_messages::messages;
use questline_report::{Cursor, at, label_text};

use super::conclusion::Severity;
use super::list::{Advice, slot};
use crate::findings::{Analysis, Findings};
use crate::labels::SYSTEMS;
use crate::quality::{Finding, RatingDrift};
use crate::rating::{RatingFindings, System};

messages! {
    mod text = "rating_advice";
    coin: RatingFindings,
    drift: RatingDrift,
}

/// A smaller gain in log loss is not worth a migration.
const SMALLEST_GAIN: f64 = 0.001;
/// A smaller drift, in the game's own points, is lost among its other changes.
const SMALLEST_DRIFT: f64 = 10.0;

/// A move from one rating system to a better one. Both are positions in the list of systems.
struct Switch {
    old: usize,
    new: usize,
    /// In held-out log loss.
    gain: f64,
}

pub(super) fn advise(advice: &mut Advice, findings: &Findings, analysis: &Cursor<Analysis>) {
    let Some(rating) = findings.rating() else { return };
    let place = at!(analysis.rating_system.findings);
    if let Some(switch) = worthwhile_switch(rating) {
        advise_switch(advice, &switch, rating, &place);
    }
    let best_loss = rating.systems.first().and_then(|best| best.log_loss);
    if best_loss.is_some_and(|loss| loss.high >= LN_2) {
        use text::coin::{EVIDENCE, RISK};
        advice.about("evaluation", &place).risk(Severity::Low, RISK, EVIDENCE);
    }
    let drift = findings.quality().and_then(|quality| quality.rating_drift.measured());
    if let Some(RatingDrift { change, .. }) = drift
        && !change.contains(0.0)
        && change.value.abs() >= SMALLEST_DRIFT
    {
        use text::drift::{EVIDENCE, RISK};
        let finding = at!(analysis.match_quality.findings.rating_drift);
        let drift = finding.variant("measured", Finding::Measured);
        advice.about("uncertainty", &drift).risk(Severity::Low, RISK, EVIDENCE);
    }
}

/// The recommended system is advised only where the held-out matches show that it beats what the game has.
fn worthwhile_switch(rating: &RatingFindings) -> Option<Switch> {
    let position = |system, tuned| {
        rating.systems.iter().position(|score| score.system == system && score.tuned == tuned)
    };
    let old = position(System::Logged, true).or(position(System::Elo, false))?;
    let new = position(rating.recommended, true)?;
    let old_score = &rating.systems[old];
    let new_score = &rating.systems[new];

    let new_behind = new_score.behind_fitted.map_or(0.0, |behind| behind.high);
    let is_clearly_better = old_score.behind_fitted?.low > new_behind;
    let beats_a_coin = new_score.log_loss?.high < LN_2;
    let gain = old_score.log_loss?.value - new_score.log_loss?.value;
    let is_worthwhile = is_clearly_better && beats_a_coin && gain >= SMALLEST_GAIN;
    is_worthwhile.then_some(Switch { old, new, gain })
}

fn advise_switch(
    advice: &mut Advice,
    switch: &Switch,
    rating: &RatingFindings,
    place: &Cursor<RatingFindings>,
) {
    use text::switch::{ACTION, AGAINST_ELO, AGAINST_LOGGED, Change, Effect, Evidence, RISK};
    let language = place.language();
    let old = at!(place.systems).item(switch.old);
    let new = at!(place.systems).item(switch.new);
    let old_loss = &slot(&at!(old.log_loss.value), ".3");
    let new_loss = &slot(&at!(new.log_loss.value), ".3");
    let is_games_own = rating.systems[switch.old].system == System::Logged;

    let mut writer = advice.about("evaluation", place);
    if is_games_own {
        writer.risk(Severity::Medium, RISK, Evidence { old_loss, new_loss }.text(language));
    }
    let change = Change { system: &label_text(SYSTEMS, &rating.recommended, language) };
    let effect = Effect {
        against: &if is_games_own { AGAINST_LOGGED } else { AGAINST_ELO }.get(language),
        old_loss,
        new_loss,
        old_right: &slot(&at!(old.pairwise_accuracy.value), "%"),
        new_right: &slot(&at!(new.pairwise_accuracy.value), "%"),
    };
    // Default Elo only stands in for what the game has, so a gain over it counts for half.
    let priority = if is_games_own { switch.gain } else { switch.gain / 2.0 };
    writer.action(priority, ACTION, change.text(language), effect.text(language));
}
