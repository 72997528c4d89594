//! The pack's functions as tools.

use questline_core::pack::{Registry, RegistryError};
use questline_core::tool::{Tool, ToolError};

use crate::{abuse, queue, rating};

macro_rules! tools {
    ($($tool:ident: $module:ident::$name:ident($input:ident) -> $output:ident, $description:literal;)+) => {
        $(
            struct $tool;

            impl Tool for $tool {
                type Input = $module::tools::$input;
                type Output = $module::tools::$output;

                const NAME: &'static str = stringify!($name);
                const DESCRIPTION: &'static str = $description;

                fn call(&self, input: Self::Input) -> Result<Self::Output, ToolError> {
                    $module::tools::$name(&input)
                        .map_err(|error| ToolError::Invalid(format!("tool[{}].input: {error}", Self::NAME)))
                }
            }
        )+

        pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
            $(registry.add_tool($tool)?;)+
            Ok(())
        }
    };
}

tools! {
    Elo: rating::elo(EloInput) -> EloOutput,
        "Gives two players' expected scores, and their Elo ratings after a match.";
    Glicko2: rating::glicko2(Glicko2Input) -> Glicko2Rating,
        "Gives a player's Glicko-2 rating, deviation and volatility after one rating period.";
    MatchQuality: queue::match_quality(MatchQualityInput) -> MatchQuality,
        "Scores one match from its skill gap, latency and premade imbalance, by a rule of thumb.";
    QueueWidening: queue::queue_widening(QueueWideningInput) -> QueueWidening,
        "Gives a waiting ticket's skill band, and whether to backfill, by a rule of thumb.";
    SmurfDetection: abuse::smurf_detection(SmurfInput) -> SmurfRisk,
        "Scores one account's smurf risk from its age, wins, kills and rating gain, by a rule of thumb.";
}
