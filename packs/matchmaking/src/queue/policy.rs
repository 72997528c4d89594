//! A widening policy: how far apart in skill a match's tickets may be, as the oldest of them waits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Each step's band, as a multiple of the first.
const WIDENING: [f64; 6] = [1.0, 1.5, 2.0, 3.0, 5.0, 8.0];
const CROSS_REGION_STEP: usize = 4;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Policy {
    /// The widening table. The first step starts at zero seconds.
    pub steps: Vec<WideningStep>,
    /// Whether players are dealt into even teams, whose mean skills differ by at most half the band.
    pub balances_teams: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct WideningStep {
    pub after_seconds: f64,
    /// The largest distance between a match's best and worst ticket, in Elo points.
    pub skill_band: f64,
    pub cross_region: bool,
}

impl Policy {
    pub(super) fn widening(
        start_band: f64,
        step_seconds: f64,
        regions: usize,
        balances_teams: bool,
    ) -> Self {
        let steps = WIDENING.iter().enumerate().map(|(index, multiple)| WideningStep {
            after_seconds: step_seconds * index as f64,
            skill_band: (start_band * multiple).round(),
            cross_region: regions > 1 && index >= CROSS_REGION_STEP,
        });
        Self { steps: steps.collect(), balances_teams }
    }

    pub(super) fn step_at(&self, waited: f64) -> &WideningStep {
        // The margin keeps rounding from holding back a ticket at the very moment of its step.
        self.steps
            .iter()
            .rfind(|step| step.after_seconds <= waited + 1e-6)
            .unwrap_or(&self.steps[0])
    }

    /// The table as CSV: `after_seconds,skill_band,cross_region`.
    pub(crate) fn widening_table_csv(&self) -> String {
        let mut table = String::from("after_seconds,skill_band,cross_region\n");
        for step in &self.steps {
            table += &format!("{},{},{}\n", step.after_seconds, step.skill_band, step.cross_region);
        }
        table
    }
}
