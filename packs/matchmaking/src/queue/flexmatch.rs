//! Exports the recommended policy as an Amazon GameLift FlexMatch rule set.

use serde_json::{Value, json};

use super::Simulation;

/// Above this FlexMatch needs its `balanced` strategy, which takes no distance rule.
const LARGEST_SMALL_MATCH: usize = 40;
/// FlexMatch has no regions to cross, only latencies. These stand for "own region" and "any region".
const NEAR_LATENCY_MS: u32 = 80;
const FAR_LATENCY_MS: u32 = 250;

impl Simulation {
    /// The rule set, as JSON text. Tickets must carry a `skill` attribute in Elo points.
    pub(crate) fn flexmatch_rule_set(&self) -> String {
        let inputs = &self.inputs;
        let players = inputs.teams * inputs.team_size;
        let is_large = players > LARGEST_SMALL_MATCH;
        let (rules, expansions) = self.rules_and_expansions(is_large);
        let is_free_for_all = inputs.team_size == 1 && inputs.teams > 2;
        let (size, quantity) =
            if is_free_for_all { (players, 1) } else { (inputs.team_size, inputs.teams) };
        let rule_set = json!({
            "name": "questline-recommended",
            "ruleLanguageVersion": "1.0",
            "playerAttributes": [{"name": "skill", "type": "number", "default": 1500}],
            "algorithm": self.algorithm(is_large),
            "teams": [{"name": "team", "minPlayers": size, "maxPlayers": size, "quantity": quantity}],
            "rules": rules,
            "expansions": expansions,
        });
        format!("{rule_set:#}\n")
    }

    fn rules_and_expansions(&self, is_large: bool) -> (Vec<Value>, Vec<Value>) {
        let steps = &self.recommendation.policy.steps;
        let first_band = steps.first().map_or(0.0, |step| step.skill_band);
        let widen = |rule: &str, share: f64| {
            let steps = steps
                .iter()
                .skip(1)
                .map(|step| expansion_step(step.after_seconds, step.skill_band * share));
            json!({"target": format!("rules[{rule}].maxDistance"), "steps": steps.collect::<Vec<_>>()})
        };

        // A rule set has no field for the timeout, which belongs to the matchmaker that uses it.
        let last_wait = steps.last().map_or(0, |step| step.after_seconds as u64);
        let band_rule = format!(
            "The best and worst ticket are within the band. \
             Set the matchmaker's RequestTimeoutSeconds above {last_wait}, the last step's wait"
        );
        let mut rules = vec![json!({
            "name": "SkillBand",
            "description": band_rule,
            "type": "batchDistance",
            "batchAttribute": "skill",
            "maxDistance": first_band,
        })];
        let mut expansions = vec![widen("SkillBand", 1.0)];
        if self.inputs.team_size > 1 && !is_large {
            rules.push(json!({
                "name": "EvenTeams",
                "description": "Each team's mean skill is within a quarter of the band of the match's mean",
                "type": "distance",
                "measurements": ["avg(teams[*].players.attributes[skill])"],
                "referenceValue": "avg(flatten(teams[*].players.attributes[skill]))",
                "maxDistance": first_band / 4.0,
            }));
            expansions.push(widen("EvenTeams", 0.25));
        }
        if let Some(step) = steps.iter().find(|step| step.cross_region) {
            rules.push(json!({
                "name": "NearRegion",
                "description": "Stands in for regions: set both latencies to suit the game. \
                                A ticket with no LatencyInMs is never matched",
                "type": "latency",
                "maxLatency": NEAR_LATENCY_MS,
            }));
            let steps = [expansion_step(step.after_seconds, FAR_LATENCY_MS)];
            expansions.push(json!({"target": "rules[NearRegion].maxLatency", "steps": steps}));
        }

        (rules, expansions)
    }

    fn algorithm(&self, is_large: bool) -> Value {
        let mut algorithm = if is_large {
            json!({"strategy": "balanced", "balancedAttribute": "skill", "batchingPreference": "largestPopulation"})
        } else {
            json!({"strategy": "exhaustiveSearch", "batchingPreference": "sorted", "sortByAttributes": ["skill"]})
        };
        algorithm["expansionAgeSelection"] = "oldest".into();
        if self.inputs.leave_share.is_some() && !is_large {
            algorithm["backfillPriority"] = "high".into();
        }
        algorithm
    }
}

fn expansion_step(after_seconds: f64, value: impl Into<Value>) -> Value {
    json!({"waitTimeSeconds": after_seconds as u64, "value": value.into()})
}
