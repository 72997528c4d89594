//! Code that runs inside the router on each event, and may change the run.

use std::error::Error;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use crate::budget::ContextMode;
use crate::degradation::Limitation;
use crate::event::Event;
use crate::outcome::panic_text;
use crate::state::Run;

/// A change that a hook asks for.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Patch {
    /// Puts a limitation in the report.
    AddLimitation(Limitation),
    /// Shortens what later steps see.
    SetContextMode(ContextMode),
}

/// What a hook answers with.
pub type HookResult = Result<Option<Patch>, Box<dyn Error + Send + Sync>>;

type Handler = dyn Fn(&Event, &Run) -> HookResult + Send + Sync;

/// Hooks run before their event is committed, so one may see an event twice.
#[derive(Clone, Default)]
pub struct Hooks {
    /// A failing hook fails the run.
    pub strict: bool,
    handlers: Vec<(String, Arc<Handler>)>,
}

impl Hooks {
    /// Adds a hook, which errors and logs call by this name.
    pub fn add(
        &mut self,
        name: &str,
        handler: impl Fn(&Event, &Run) -> HookResult + Send + Sync + 'static,
    ) {
        self.handlers.push((name.to_owned(), Arc::new(handler)));
    }

    /// The patches that the hooks ask for or, when strict, why one failed.
    pub fn call(&self, event: &Event, run: &Run) -> Result<Vec<Patch>, String> {
        let mut patches = Vec::new();
        for (name, handler) in &self.handlers {
            let result = catch_unwind(AssertUnwindSafe(|| handler(event, run)));
            match result.unwrap_or_else(|panic| Err(panic_text(panic.as_ref()).into())) {
                Ok(patch) => patches.extend(patch),
                Err(error) if self.strict => {
                    return Err(format!("hook {name} failed on {}: {error}", event.kind.name()));
                }
                Err(error) => {
                    tracing::warn!(hook = name, event = event.id, %error, "a hook failed; the run goes on")
                }
            }
        }
        Ok(patches)
    }
}
