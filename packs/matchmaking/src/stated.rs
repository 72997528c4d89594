//! `--input` values: what a user says of their game, and what rules of thumb make of it.

use questline_core::context::StepContext;
use questline_core::outcome::{Cause, Failure};
use questline_core::plan::ModelUse;
use questline_core::request::Values;
use questline_core::tool::ToolError;
use questline_pack::Requirements;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::abuse::tools::SmurfRisk;
use crate::question::{MARK, PLAN_INPUTS, Proposal};
use crate::queue::tools::{MatchQuality, QueueWidening};
use crate::queue::{Basis, Simulation};
use crate::rating::tools::EloOutput;

const MAX_VALUES: usize = 100;
const MAX_CHARS: usize = 1000;
/// Even an empty queue sees some players, and the busiest see far fewer than this.
const ARRIVALS_PER_MINUTE: std::ops::RangeInclusive<f64> = 0.001..=1e7;

/// The values that the pack gives meaning to, each with its line of help.
pub(crate) const INPUTS: [(&str, &str); 17] = [
    ("competition", "`queue` or `scheduled`, when the log's calendar tells it wrongly"),
    ("skill_spread", "The usual gap between two sides, in Elo points"),
    ("latency_ms", "The usual latency, in milliseconds"),
    ("premade_imbalance", "How unequal the two sides' parties are"),
    ("k_factor", "Elo's K"),
    ("wait_seconds", "The usual wait in the queue"),
    ("players_per_minute", "How many players join one queue a minute"),
    ("backfill", "Whether seats that are left are filled again"),
    ("regions", "The regions' names, or their number"),
    ("base_band", "The skill band that a search starts with, in Elo points"),
    ("max_band", "The widest skill band, in Elo points"),
    ("queue_size", "How many players are waiting"),
    ("account_age_days", "One account's age"),
    ("games_played", "That account's matches"),
    ("win_rate", "That account's share of wins"),
    ("kd_ratio", "That account's kills for each death"),
    ("rating_velocity", "How fast that account's rating rises"),
];

/// The first step's output.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Requirements")]
pub(crate) struct AuditRequirements {
    #[serde(flatten)]
    pub standard: Requirements,
    /// The `--input` values. None of them is measured.
    pub stated: Vec<StatedValue>,
    /// A language model's reading of the question. Core analysis checks it against the log.
    pub proposal: Option<Proposal>,
    /// What that reading took.
    pub llm: Option<ModelUse>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct StatedValue {
    pub name: String,
    pub value: String,
}

/// What follows from stated values alone. Each is null unless its inputs were given.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct RulesOfThumb {
    /// The names of the values that went into a calculation.
    pub used: Vec<&'static str>,
    /// At the stated `skill_spread`.
    pub favourite_win_probability: Option<f64>,
    /// The gap, in Elo points, beyond which a match is lopsided.
    pub largest_fair_gap: Option<f64>,
    /// What that favourite loses in an upset, at the stated `k_factor`.
    pub upset_points: Option<f64>,
    pub match_quality: Option<MatchQuality>,
    pub wait_seconds: Option<f64>,
    pub queue_widening: Option<QueueWidening>,
    /// By Little's law, from `players_per_minute` and `wait_seconds`.
    pub players_waiting: Option<f64>,
    /// The same, split evenly among the stated `regions`.
    pub players_waiting_a_region: Option<f64>,
    pub smurf_risk: Option<SmurfRisk>,
}

impl RulesOfThumb {
    /// The queue simulator takes stated values too.
    pub(crate) fn note_simulation(&mut self, Simulation { inputs, .. }: &Simulation) {
        if inputs.players_per_minute.basis == Basis::Supplied
            && !self.used.contains(&"players_per_minute")
        {
            self.used.push("players_per_minute");
        }
        if inputs.leave_share.is_some() {
            self.used.push("backfill");
        }
    }
}

fn bad_value(name: &str, problem: impl std::fmt::Display) -> Failure {
    Failure::new(Cause::BadInput, format!("--input {name}: {problem}"))
}

fn text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        _ => value.to_string(),
    }
}

pub(crate) fn list(inputs: &Values) -> Result<Vec<StatedValue>, Failure> {
    let values =
        inputs.iter().map(|(name, value)| StatedValue { name: name.clone(), value: text(value) });
    let mut values: Vec<_> = values.collect();
    let is_long = |value: &StatedValue| {
        value.name != MARK && value.name.chars().chain(value.value.chars()).count() > MAX_CHARS
    };
    if values.len() > MAX_VALUES || values.iter().any(is_long) {
        let problem =
            format!("give at most {MAX_VALUES} --input values, of {MAX_CHARS} characters each");
        return Err(Failure::new(Cause::BadInput, problem));
    }
    // These choose matches, and state nothing about the game.
    values.retain(|value| !PLAN_INPUTS.contains(&value.name.as_str()));
    Ok(values)
}

/// Reads stated values by name.
#[derive(Clone, Copy)]
pub(crate) struct Stated<'a>(pub &'a Values);

impl Stated<'_> {
    /// A number, as JSON or as text. `65%` is 0.65.
    fn number(self, name: &str) -> Result<Option<f64>, Failure> {
        let Some(written) = self.0.get(name).map(text) else { return Ok(None) };
        let number = match written.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse::<f64>().map(|percent| percent / 100.0),
            None => written.trim().parse(),
        };
        let problem =
            || bad_value(name, format!("{written:?} is not a plain number, such as 1500 or 0.6"));
        number.ok().filter(|number| number.is_finite()).map(Some).ok_or_else(problem)
    }

    pub(crate) fn players_per_minute(self) -> Result<Option<f64>, Failure> {
        match self.number("players_per_minute")? {
            Some(rate) if !ARRIVALS_PER_MINUTE.contains(&rate) => {
                Err(bad_value("players_per_minute", "it must be from 0.001 to 10000000"))
            }
            rate => Ok(rate),
        }
    }

    pub(crate) fn backfill(self) -> Result<bool, Failure> {
        match self.0.get("backfill").map(|value| text(value).trim().to_lowercase()).as_deref() {
            None | Some("false" | "no" | "0") => Ok(false),
            Some("true" | "yes" | "1") => Ok(true),
            Some(_) => Err(bad_value("backfill", "it must be true or false")),
        }
    }

    /// Whether the user says that the log is a scheduled competition, or that it is a queue.
    pub(crate) fn is_scheduled(self) -> Result<Option<bool>, Failure> {
        match self.0.get("competition").map(|value| text(value).trim().to_lowercase()).as_deref() {
            None => Ok(None),
            Some("scheduled") => Ok(Some(true)),
            Some("queue") => Ok(Some(false)),
            Some(_) => Err(bad_value("competition", "it must be queue or scheduled")),
        }
    }

    /// A list of names, or their number.
    fn regions(self) -> Option<f64> {
        let written = text(self.0.get("regions")?);
        let names = written.split(',').filter(|name| !name.trim().is_empty()).count() as f64;
        let count = written.trim().parse::<u16>().map_or(names, f64::from);
        (count > 1.0).then_some(count)
    }
}

/// Calls tools on stated values, and notes which values it used.
struct Calculator<'c, 'a> {
    context: &'c mut StepContext<'a>,
    stated: Stated<'a>,
    used: Vec<&'static str>,
}

impl Calculator<'_, '_> {
    fn call<T: DeserializeOwned>(&mut self, tool: &str, input: &Value) -> Result<T, Failure> {
        self.context.call_tool(tool, input).map_err(|error| match error {
            ToolError::Invalid(problem) => bad_value("values", problem),
            other => other.into(),
        })
    }

    /// Calls a tool on the stated values that its fields name, if the first `required` of them are all there.
    fn apply<T: DeserializeOwned>(
        &mut self,
        tool: &str,
        fields: &[&'static str],
        required: usize,
    ) -> Result<Option<T>, Failure> {
        let numbers: Vec<_> =
            fields.iter().map(|name| self.stated.number(name)).collect::<Result<_, _>>()?;
        if numbers[..required].contains(&None) {
            return Ok(None);
        }
        let mut input = json!({});
        for (&name, number) in fields.iter().zip(numbers) {
            let Some(number) = number else { continue };
            // Counts must reach the tool as whole numbers.
            input[name] = if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
            self.used.push(name);
        }
        self.call(tool, &input).map(Some)
    }

    fn apply_elo(&mut self, rules: &mut RulesOfThumb, lopsided_above: f64) -> Result<(), Failure> {
        let k_factor = self.stated.number("k_factor")?;
        let Some(gap) = self.stated.number("skill_spread")? else { return Ok(()) };
        if gap < 0.0 {
            return Err(bad_value("skill_spread", "it must not be negative"));
        }
        let upset = json!({"ratings": [gap, 0], "result": 0, "k_factor": k_factor});
        let upset: EloOutput = self.call("elo", &upset)?;
        rules.favourite_win_probability = Some(upset.expected[0]);
        rules.largest_fair_gap = Some(400.0 * libm::log10(lopsided_above / (1.0 - lopsided_above)));
        self.used.push("skill_spread");
        if k_factor.is_some() {
            rules.upset_points = Some(upset.ratings[1]);
            self.used.push("k_factor");
        }
        Ok(())
    }

    fn apply_littles_law(&mut self, rules: &mut RulesOfThumb) -> Result<(), Failure> {
        let Some(rate) = self.stated.players_per_minute()? else { return Ok(()) };
        let Some(wait) = rules.wait_seconds else { return Ok(()) };
        let waiting = rate / 60.0 * wait;
        rules.players_waiting = Some(waiting);
        self.used.push("players_per_minute");
        if let Some(regions) = self.stated.regions() {
            rules.players_waiting_a_region = Some(waiting / regions);
            self.used.push("regions");
        }
        Ok(())
    }
}

pub(crate) fn rules_of_thumb(
    context: &mut StepContext,
    lopsided_above: f64,
) -> Result<RulesOfThumb, Failure> {
    let stated = Stated(&context.run().spec.request.inputs);
    let mut calculator = Calculator { context, stated, used: Vec::new() };
    let quality_fields = ["skill_spread", "latency_ms", "premade_imbalance"];
    let queue_fields = ["wait_seconds", "base_band", "max_band", "queue_size"];
    let smurf_fields =
        ["account_age_days", "games_played", "win_rate", "kd_ratio", "rating_velocity"];
    let mut rules = RulesOfThumb {
        match_quality: calculator.apply("match_quality", &quality_fields, 2)?,
        queue_widening: calculator.apply("queue_widening", &queue_fields, 1)?,
        smurf_risk: calculator.apply("smurf_detection", &smurf_fields, 2)?,
        wait_seconds: stated.number("wait_seconds")?,
        ..RulesOfThumb::default()
    };
    calculator.apply_elo(&mut rules, lopsided_above)?;
    calculator.apply_littles_law(&mut rules)?;
    rules.used = calculator.used;
    rules.used.sort_unstable();
    rules.used.dedup();
    Ok(rules)
}
