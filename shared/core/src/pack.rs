//! The registry: packs, their skills, and the tools that they share.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::context::{Product, StepContext, StepInputs};
use crate::id::SkillId;
use crate::manifest::{PackManifest, StepManifest};
use crate::outcome::{Cause, Failure};
use crate::skill::{self, Execute, Skill, SkillManifest};
use crate::tool::{Tool, Tools};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RegistryError {
    #[error("a {what} named {name} is already registered")]
    Duplicate { what: &'static str, name: String },
    #[error("there is no {what} named {name:?}; choose from: {known}")]
    Unknown { what: &'static str, name: String, known: String },
    #[error("pack {pack}: {problem}")]
    BadPack { pack: &'static str, problem: String },
}

impl RegistryError {
    pub fn unknown(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let known: Vec<_> = known.into_iter().map(|name| name.to_string()).collect();
        Self::Unknown { what, name: name.to_owned(), known: known.join(", ") }
    }
}

/// A manifest, and a skill for each of its steps.
pub struct Pack {
    manifest: PackManifest,
    skills: BTreeMap<&'static str, (SkillManifest, Box<Execute>)>,
}

impl Pack {
    pub fn new(manifest: PackManifest) -> Self {
        Self { manifest, skills: BTreeMap::new() }
    }

    pub fn with_skill<S: Skill>(mut self, skill: S) -> Result<Self, RegistryError> {
        match self.skills.insert(S::NAME, skill::checked(self.manifest.name, skill)) {
            Some(_) => Err(RegistryError::Duplicate { what: "skill", name: S::NAME.to_owned() }),
            None => Ok(self),
        }
    }
}

struct RegisteredSkill {
    pack: usize,
    step: usize,
    manifest: SkillManifest,
    execute: Box<Execute>,
}

#[derive(Default)]
pub struct Registry {
    packs: Vec<PackManifest>,
    skills: BTreeMap<SkillId, RegisteredSkill>,
    tools: Tools,
}

impl Registry {
    pub fn add_tool(&mut self, tool: impl Tool) -> Result<(), RegistryError> {
        self.tools.register(tool)
    }

    /// Add the tools that its skills call first.
    pub fn add_pack(
        &mut self,
        Pack { manifest: pack, mut skills }: Pack,
    ) -> Result<(), RegistryError> {
        if self.packs.iter().any(|known| known.name == pack.name) {
            return Err(RegistryError::Duplicate { what: "pack", name: pack.name.to_owned() });
        }
        let bad = |problem: String| RegistryError::BadPack { pack: pack.name, problem };
        pack.graph().map_err(bad)?;
        let mut added = BTreeMap::new();
        for (step, StepManifest { skill, .. }) in pack.steps.iter().enumerate() {
            let id = SkillId::new(pack.name, skill).map_err(|error| bad(error.to_string()))?;
            let (manifest, execute) =
                skills.remove(skill).ok_or_else(|| bad(format!("step {skill} has no skill")))?;
            manifest.tools.iter().try_for_each(|tool| self.tools.resolve(tool).map(drop))?;
            added.insert(id, RegisteredSkill { pack: self.packs.len(), step, manifest, execute });
        }
        if let Some(skill) = skills.keys().next() {
            return Err(bad(format!("skill {skill} has no step")));
        }
        self.skills.append(&mut added);
        self.packs.push(pack);
        Ok(())
    }

    /// Gives each skill the Markdown that `find` has for it.
    pub fn document(&mut self, find: impl Fn(&SkillId) -> Option<&'static str>) {
        for (id, skill) in &mut self.skills {
            skill.manifest.documentation = find(id).unwrap_or(skill.manifest.documentation);
        }
    }

    pub fn packs(&self) -> &[PackManifest] {
        &self.packs
    }

    pub fn tools(&self) -> &Tools {
        &self.tools
    }

    /// By pack, then in the order of the steps.
    pub fn skills(&self) -> Vec<(&SkillId, &SkillManifest)> {
        let mut skills: Vec<_> = self.skills.iter().collect();
        skills.sort_by_key(|(_, skill)| (skill.pack, skill.step));
        skills.into_iter().map(|(id, skill)| (id, &skill.manifest)).collect()
    }

    pub fn resolve(&self, id: &SkillId) -> Result<&StepManifest, RegistryError> {
        self.entry(id).map(|skill| &self.packs[skill.pack].steps[skill.step])
    }

    fn entry(&self, id: &SkillId) -> Result<&RegisteredSkill, RegistryError> {
        self.skills
            .get(id)
            .ok_or_else(|| RegistryError::unknown("skill", id.as_str(), self.skills.keys()))
    }

    /// Runs a skill between the checks on its input and output. It blocks.
    pub fn execute(&self, id: &SkillId, inputs: StepInputs) -> Result<Product, Failure> {
        let skill = self.entry(id).map_err(|error| Failure::new(Cause::Permanent, error))?;
        (skill.execute)(
            StepContext::new(inputs, &self.packs[skill.pack], &self.tools)
                .documented(skill.manifest.documentation),
        )
    }
}
