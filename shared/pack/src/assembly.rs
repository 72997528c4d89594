//! Joins a pack's own skills and the standard steps.

use questline_core::context::StepContext;
use questline_core::inspection::Inspection;
use questline_core::outcome::Failure;
use questline_core::pack::{Pack, Registry, RegistryError};
use questline_core::skill::Skill;
use questline_report::Review;

use crate::manifest::Manifest;
use crate::material::Material;
use crate::services::Services;
use crate::steps::{EvidenceCollector, GatherRequirements, KnowledgeUpdater, QualityReview};

/// A pack's six steps. Requirements, evidence and knowledge are the standard ones unless the pack gives its own.
pub struct Steps {
    manifest: Manifest,
    services: Services,
    pack: Pack,
    given: Vec<&'static str>,
}

impl Steps {
    /// With no skill of the pack's own yet.
    pub fn new(manifest: Manifest, services: &Services) -> Self {
        let pack = Pack::new(manifest.pack.clone()).with_intake(manifest.intake.clone());
        Self { manifest, services: services.clone(), pack, given: Vec::new() }
    }

    /// Uses this skill for the step of its name.
    pub fn with<S: Skill>(mut self, skill: S) -> Result<Self, RegistryError> {
        self.given.push(S::NAME);
        self.pack = self.pack.with_skill(skill)?;
        Ok(self)
    }

    /// Lets `questline inspect` and the console show how the pack would read its files.
    #[must_use]
    pub fn with_inspector(
        mut self,
        inspector: impl Fn(&mut StepContext) -> Result<Inspection, Failure> + Send + Sync + 'static,
    ) -> Self {
        self.pack = self.pack.with_inspector(inspector);
        self
    }

    /// The last step calls `write`, which makes a draft from the material and ends with `questline_report::publish`.
    pub fn with_review(
        self,
        write: impl Fn(&mut StepContext, &Material) -> Result<Review, Failure> + Send + Sync + 'static,
    ) -> Result<Self, RegistryError> {
        let gates = self.manifest.pack.gates.clone();
        self.with(QualityReview { write: Box::new(write), gates })
    }

    /// Adds the pack to a registry.
    pub fn register(self, registry: &mut Registry) -> Result<(), RegistryError> {
        let manifest = self.manifest.clone();
        let services = self.services.clone();
        let steps = self
            .unless_given(GatherRequirements(manifest.clone()))?
            .unless_given(EvidenceCollector(manifest.clone(), services.clone()))?
            .unless_given(KnowledgeUpdater(manifest, services))?;
        registry.add_pack(steps.pack)
    }

    fn unless_given<S: Skill>(self, standard: S) -> Result<Self, RegistryError> {
        if self.given.contains(&S::NAME) { Ok(self) } else { self.with(standard) }
    }
}
