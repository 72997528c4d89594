//! Dialogue scripts. Each reader keeps a line's speaker and scene, and whether it is a choice or
//! in a branch. Comments and code are left out.

pub(super) mod ink;
pub(super) mod ink_json;
pub(super) mod renpy;
mod script;
pub(super) mod twine;
mod twine_macros;
pub(super) mod yarn;
