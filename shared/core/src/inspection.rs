//! A quick look at how a pack would read a request's files.
//!
//! It is a run of one step, so that it waits for a worker and has its limits, as any reading of a user's files does.

use serde::Serialize;
use serde_json::{Value, json};

use crate::context::{Product, StepContext};
pub use crate::lookup::{Lookup, LookupItem, LookupLink};
use crate::manifest::OnFailure;
use crate::outcome::{Cause, Failure};
use crate::request::RunRequest;
use crate::step_graph::PlannedStep;

/// The input that, when it is `true`, asks for an inspection in place of a report.
pub const INPUT: &str = "inspect";
/// The file that holds the details, with `pack` and `is_likely`.
pub const JSON_FILE: &str = "inspection.json";
/// The file that says the same in words.
pub const TEXT_FILE: &str = "inspection.txt";

/// Reads the start of a request's files, or answers a look-up. A closure of this form serves too.
pub type Inspector = fn(&mut StepContext) -> Result<Inspection, Failure>;

/// What an [`Inspector`] found.
#[derive(Debug, Clone)]
#[must_use]
pub struct Inspection {
    details: Value,
    text: String,
}

impl Inspection {
    /// `details` is a struct. `is_likely` is false for files that can be read, but look like another pack's.
    pub fn new(
        details: &impl Serialize,
        lines: &[String],
        is_likely: bool,
    ) -> Result<Self, Failure> {
        let mut details =
            serde_json::to_value(details).map_err(|error| Failure::new(Cause::Permanent, error))?;
        details["is_likely"] = is_likely.into();
        // Names from a file must not steer a terminal.
        let text = lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect();
        Ok(Self { details, text })
    }

    /// The answer to a look-up, under the key `lookup`.
    pub fn of_lookup(lookup: &Lookup) -> Result<Self, Failure> {
        Self::new(&json!({ "lookup": lookup }), &lookup.lines(), true)
    }

    pub(crate) fn into_product(mut self, mut context: StepContext) -> Product {
        self.details["pack"] = context.run().spec.decision.pack.as_str().into();
        context.attach(JSON_FILE, format!("{:#}\n", self.details));
        context.attach(TEXT_FILE, self.text);
        context.finish(self.details, None)
    }
}

/// Whether the request asks for an inspection.
pub fn is_asked(request: &RunRequest) -> bool {
    request.inputs.get(INPUT) == Some(&Value::Bool(true))
}

/// The graph of an inspection: the first of the pack's steps that reads files.
pub fn graph(of_pack: Vec<PlannedStep>) -> Vec<PlannedStep> {
    let alone = |step| PlannedStep { after: Vec::new(), on_failure: OnFailure::FailRun, ..step };
    of_pack.into_iter().filter(|step| step.reads_files).take(1).map(alone).collect()
}
