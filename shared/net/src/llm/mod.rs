//! An optional language model. It words and proposes; it never supplies a figure, a quote or a verdict unchecked.

mod checks;
mod client;
mod reply;
mod settings;
mod spending;
mod wire;

pub use self::checks::check_wording;
pub use self::client::{Asked, Llm};
pub use self::settings::{LlmSettings, Provider};
