//! The registry: packs, their skills, and the tools that they share.

use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::context::{Product, StepContext, StepInputs};
use crate::id::SkillId;
use crate::inspection::{self, Inspection};
use crate::intake::{FileRole, Intake};
use crate::manifest::{PackManifest, StepManifest};
use crate::outcome::{Cause, Failure};
pub use crate::registry_error::RegistryError;
use crate::skill::{self, Execute, Skill, SkillManifest};
use crate::tool::{Tool, Tools};

type SharedInspector = Arc<dyn Fn(&mut StepContext) -> Result<Inspection, Failure> + Send + Sync>;

/// A manifest, and a skill for each of its steps.
pub struct Pack {
    manifest: PackManifest,
    intake: Intake,
    inspector: Option<SharedInspector>,
    skills: BTreeMap<&'static str, (SkillManifest, Box<Execute>)>,
}

impl Pack {
    /// With no skills yet.
    pub fn new(manifest: PackManifest) -> Self {
        let files = manifest.file_roles.iter().map(|role| FileRole::new(role, "").many()).collect();
        let intake = Intake { files, ..Intake::default() };
        Self { manifest, intake, inspector: None, skills: BTreeMap::new() }
    }

    /// Describes its files and inputs. These roles replace the manifest's `file_roles`.
    pub fn with_intake(mut self, intake: Intake) -> Self {
        // The manifest's type asks for static names, and a process registers each pack once.
        let names = intake.files.iter().map(|role| &*role.name.to_string().leak());
        self.manifest.file_roles = names.collect::<Vec<_>>().leak();
        Self { intake, ..self }
    }

    /// Lets it show how it would read its files.
    pub fn with_inspector(
        self,
        inspector: impl Fn(&mut StepContext) -> Result<Inspection, Failure> + Send + Sync + 'static,
    ) -> Self {
        Self { inspector: Some(Arc::new(inspector)), ..self }
    }

    /// Adds the skill for the step of its name.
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
    /// Its pack's, which runs in its place when a request asks for an inspection.
    inspector: Option<SharedInspector>,
}

/// Every pack and tool of this process.
#[derive(Default)]
pub struct Registry {
    packs: Vec<PackManifest>,
    skills: BTreeMap<SkillId, RegisteredSkill>,
    tools: Tools,
    intakes: BTreeMap<&'static str, Intake>,
    provided: Vec<Box<dyn Any + Send + Sync>>,
}

impl Registry {
    /// Adds a tool, under a name that no other has.
    pub fn add_tool(&mut self, tool: impl Tool) -> Result<(), RegistryError> {
        self.tools.register(tool)
    }

    /// Add the tools that its skills call first.
    pub fn add_pack(
        &mut self,
        Pack { manifest: pack, mut intake, inspector, mut skills }: Pack,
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
            let pack = self.packs.len();
            let inspector = inspector.clone();
            added.insert(id, RegisteredSkill { pack, step, manifest, execute, inspector });
        }
        if let Some(skill) = skills.keys().next() {
            return Err(bad(format!("skill {skill} has no step")));
        }
        self.skills.append(&mut added);
        intake.inspects = inspector.is_some();
        self.intakes.insert(pack.name, intake);
        self.packs.push(pack);
        Ok(())
    }

    /// Gives each skill the Markdown that `find` has for it.
    pub fn document(&mut self, find: impl Fn(&SkillId) -> Option<&'static str>) {
        for (id, skill) in &mut self.skills {
            skill.manifest.documentation = find(id).unwrap_or(skill.manifest.documentation);
        }
    }

    /// In the order added.
    pub fn packs(&self) -> &[PackManifest] {
        &self.packs
    }

    /// The files and inputs of the pack with this name.
    pub fn intake(&self, pack: &str) -> Option<&Intake> {
        self.intakes.get(pack)
    }

    /// Keeps a value for the packs that are added later. This crate does no I/O, so it cannot name their types.
    pub fn provide(&mut self, value: impl Any + Send + Sync) {
        self.provided.push(Box::new(value));
    }

    /// The value of this type that [`Registry::provide`] was given.
    pub fn provided<T: Any>(&self) -> Result<&T, RegistryError> {
        let found = self.provided.iter().find_map(|value| value.downcast_ref());
        found.ok_or_else(|| RegistryError::unknown("service", type_name::<T>(), ["none"]))
    }

    /// The tools of all packs.
    pub fn tools(&self) -> &Tools {
        &self.tools
    }

    /// By pack, then in the order of the steps.
    pub fn skills(&self) -> Vec<(&SkillId, &SkillManifest)> {
        let mut skills: Vec<_> = self.skills.iter().collect();
        skills.sort_by_key(|(_, skill)| (skill.pack, skill.step));
        skills.into_iter().map(|(id, skill)| (id, &skill.manifest)).collect()
    }

    /// The step that runs this skill.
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
        let mut context = StepContext::new(inputs, &self.packs[skill.pack], &self.tools)
            .documented(skill.manifest.documentation);
        let request = &context.run().spec.request;
        if let Some(inspect) = skill.inspector.as_ref().filter(|_| inspection::is_asked(request)) {
            return Ok(inspect(&mut context)?.into_product(context));
        }
        if let Some(intake) = self.intake(self.packs[skill.pack].name) {
            intake
                .refuse_lookups(&request.inputs)
                .map_err(|problem| Failure::new(Cause::BadInput, problem))?;
        }
        (skill.execute)(context)
    }
}
