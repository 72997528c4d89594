//! Stands in for the models in a build without them.

use std::sync::Arc;

use questline_core::monitor::Monitor;
use questline_core::outcome::{Cause, Failure};

use super::models::{Entailment, Extract, Models};
use crate::resources::Resources;

struct Absent;

pub(crate) fn models(_: &Resources) -> Arc<dyn Models> {
    Arc::new(Absent)
}

fn absent<T>() -> Result<T, Failure> {
    Err(Failure::new(
        Cause::Permanent,
        "this build has no models; build it with the `semantic` feature",
    ))
}

impl Models for Absent {
    fn embedder(&self) -> &'static str {
        "none"
    }

    fn embed_query(&self, _: &str) -> Result<Vec<f32>, Failure> {
        absent()
    }

    fn embed_passages(&self, _: &[String], _: &dyn Monitor) -> Result<Vec<Vec<f32>>, Failure> {
        absent()
    }

    fn relevance(&self, _: &str, _: &[String], _: &dyn Monitor) -> Result<Vec<f32>, Failure> {
        absent()
    }

    fn entailment(
        &self,
        _: &str,
        _: &[String],
        _: &dyn Monitor,
    ) -> Result<Vec<Entailment>, Failure> {
        absent()
    }

    fn extract(&self, _: &str, _: &[String], _: &dyn Monitor) -> Result<Vec<Extract>, Failure> {
        absent()
    }

    fn embed_words(&self, _: &[String]) -> Result<Vec<Vec<f32>>, Failure> {
        absent()
    }
}
