//! `--input` values: what a user says of their game, and what rules of thumb make of it.

use questline_core::context::StepContext;
use questline_core::outcome::{Cause, Failure};
use questline_core::request::Values;
use questline_core::tool::ToolError;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::abuse::tools::SmurfRisk;
use crate::queue::tools::{MatchQuality, QueueWidening};
use crate::queue::{Basis, Simulation};
use crate::rating::tools::EloOutput;

const MAX_VALUES: usize = 100;
const MAX_CHARS: usize = 1000;
/// Even an empty queue sees some players, and the busiest see far fewer than this.
const ARRIVALS_PER_MINUTE: std::ops::RangeInclusive<f64> = 0.001..=1e7;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(super) struct StatedValue {
    pub name: String,
    pub value: String,
}

/// What follows from stated values alone. Each is null unless its inputs were given.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(super) struct RulesOfThumb {
    /// The names of the values that went into a calculation.
    used: Vec<&'static str>,
    /// At the stated `skill_spread`.
    favourite_win_probability: Option<f64>,
    /// The gap, in Elo points, beyond which a match is lopsided.
    largest_fair_gap: Option<f64>,
    /// What that favourite loses in an upset, at the stated `k_factor`.
    upset_points: Option<f64>,
    match_quality: Option<MatchQuality>,
    wait_seconds: Option<f64>,
    queue_widening: Option<QueueWidening>,
    /// By Little's law, from `players_per_minute` and `wait_seconds`.
    players_waiting: Option<f64>,
    /// The same, split evenly among the stated `regions`.
    players_waiting_a_region: Option<f64>,
    smurf_risk: Option<SmurfRisk>,
}

impl RulesOfThumb {
    /// The queue simulator takes stated values too.
    pub(super) fn note_simulation(&mut self, Simulation { inputs, .. }: &Simulation) {
        if inputs.players_per_minute.basis == Basis::Supplied
            && !self.used.contains(&"players_per_minute")
        {
            self.used.push("players_per_minute");
        }
        self.used.extend(inputs.leave_share.map(|_| "backfill"));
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

pub(super) fn list(inputs: &Values) -> Result<Vec<StatedValue>, Failure> {
    let values =
        inputs.iter().map(|(name, value)| StatedValue { name: name.clone(), value: text(value) });
    let values: Vec<_> = values.collect();
    let is_long =
        |value: &StatedValue| value.name.chars().chain(value.value.chars()).count() > MAX_CHARS;
    if values.len() > MAX_VALUES || values.iter().any(is_long) {
        let problem =
            format!("give at most {MAX_VALUES} --input values, of {MAX_CHARS} characters each");
        return Err(Failure::new(Cause::BadInput, problem));
    }
    Ok(values)
}

/// Reads stated values by name.
#[derive(Clone, Copy)]
pub(super) struct Stated<'a>(pub &'a Values);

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

    pub(super) fn players_per_minute(self) -> Result<Option<f64>, Failure> {
        match self.number("players_per_minute")? {
            Some(rate) if !ARRIVALS_PER_MINUTE.contains(&rate) => {
                Err(bad_value("players_per_minute", "it must be from 0.001 to 10000000"))
            }
            rate => Ok(rate),
        }
    }

    pub(super) fn backfill(self) -> Result<bool, Failure> {
        match self.0.get("backfill").map(|value| text(value).trim().to_lowercase()).as_deref() {
            None | Some("false" | "no" | "0") => Ok(false),
            Some("true" | "yes" | "1") => Ok(true),
            Some(_) => Err(bad_value("backfill", "it must be true or false")),
        }
    }

    /// A list of names, or their number.
    fn regions(self) -> Option<f64> {
        let written = text(self.0.get("regions")?);
        let names = written.split(',').filter(|name| !name.trim().is_empty()).count() as f64;
        Some(written.trim().parse::<u16>().map_or(names, f64::from)).filter(|&count| count > 1.0)
    }
}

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
}

pub(super) fn rules_of_thumb(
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
    let k_factor = stated.number("k_factor")?;
    if let Some(gap) = stated.number("skill_spread")? {
        if gap < 0.0 {
            return Err(bad_value("skill_spread", "it must not be negative"));
        }
        let upset = json!({"ratings": [gap, 0], "result": 0, "k_factor": k_factor});
        let upset: EloOutput = calculator.call("elo", &upset)?;
        rules.favourite_win_probability = Some(upset.expected[0]);
        rules.largest_fair_gap = Some(400.0 * libm::log10(lopsided_above / (1.0 - lopsided_above)));
        rules.upset_points = k_factor.map(|_| upset.ratings[1]);
        calculator.used.extend(["skill_spread"].into_iter().chain(k_factor.map(|_| "k_factor")));
    }
    if let Some((rate, wait)) = stated.players_per_minute()?.zip(stated.number("wait_seconds")?) {
        let waiting = rate / 60.0 * wait;
        rules.players_waiting = Some(waiting);
        rules.players_waiting_a_region = stated.regions().map(|regions| waiting / regions);
        calculator
            .used
            .extend(["players_per_minute"].into_iter().chain(stated.regions().map(|_| "regions")));
    }
    rules.used = calculator.used;
    rules.used.sort_unstable();
    rules.used.dedup();
    Ok(rules)
}
